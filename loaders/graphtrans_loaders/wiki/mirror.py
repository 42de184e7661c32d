"""A polite HTTP client for Wikimedia's dump server and its mirrors: one connection, which waits when told to."""

import os
import time
from collections.abc import Iterator
from importlib.metadata import version
from itertools import count
from urllib.parse import urlsplit

import requests
import urllib3

from graphtrans_loaders.errors import GraphtransError, UsageError
from graphtrans_loaders.limits import MAX_LINE_BYTES
from graphtrans_loaders.progress import Reporter

WIKIMEDIA = "https://dumps.wikimedia.org"
WAITS = (1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0)
"""Seconds between attempts that bring nothing."""

_LONGEST_WAIT = 900
_BUSY = (429, 500, 502, 503, 504)
_DROPPED = (requests.RequestException, urllib3.exceptions.HTTPError)


class DownloadError(GraphtransError):
    """A server cannot be reached, lacks a file or sends a wrong one."""


class Mirror:
    def __init__(self, url: str | None, reporter: Reporter) -> None:
        self.url, self.reporter = _checked(url or WIKIMEDIA), reporter
        contact = os.environ.get("GRAPHTRANS_CONTACT", "").encode("ascii", "ignore").decode().strip()
        if not contact and self.url == WIKIMEDIA:
            reporter.note(
                "Wikimedia asks downloaders for a contact: set GRAPHTRANS_CONTACT to an e-mail or URL."
            )
        about = contact or "builds bilingual dictionaries from dumps"
        self._session = requests.Session()
        self._session.headers["User-Agent"] = (
            f"graphtrans/{version('graphtrans')} ({about}) python-requests/{requests.__version__}"
        )
        self._session.headers["Accept-Encoding"] = "identity"
        self._has_answered = False

    def close(self) -> None:
        self._session.close()

    def text(self, path: str) -> str | None:
        """A listing or a status file; None if the server has none."""
        for failures in count():
            with self._open("GET", path) as response:
                if response.status_code in (403, 404):
                    return None
                try:
                    content = response.raw.read(MAX_LINE_BYTES, decode_content=True)
                    if not response.raw.read(1, decode_content=True):  # fails if the first read was cut
                        return content.decode(errors="replace")
                except _DROPPED:
                    self._wait(failures, f"{self.url}/{path} was cut off")
                    continue
            break
        raise DownloadError(f"{self.url}/{path} is longer than the limit of 32 MiB. Check --mirror.")

    def size(self, path: str) -> int:
        with self._open("HEAD", path) as response:
            length = response.headers.get("Content-Length", "")
            if not response.ok or not length.isdecimal():
                raise self._refusal(path, response)
            return int(length)

    def stream(self, path: str, start: int, size: int) -> Iterator[bytes]:
        """The file's bytes from `start` to `size`, over as many connections as it takes."""
        failures = 0
        while start < size:
            before = start
            with self._open("GET", path, start) as response:
                at = self._first_byte(path, response, start)
                try:
                    while start < size and (chunk := response.raw.read1(2**18, decode_content=False)):
                        new, at = chunk[max(start - at, 0) : size - at], at + len(chunk)
                        start += len(new)
                        yield new
                except _DROPPED:
                    pass
            failures = 0 if start > before else failures + 1
            if failures:
                self._wait(failures - 1, f"{self.url}/{path} stops after {start:,} of {size:,} bytes")

    def _first_byte(self, path: str, response: requests.Response, start: int) -> int:
        if response.status_code == 200:  # a server may ignore Range
            return 0
        if response.status_code == 206 and response.headers.get("Content-Range", "").startswith(
            f"bytes {start}-"
        ):
            return start
        raise self._refusal(path, response)

    def _open(self, method: str, path: str, start: int = 0) -> requests.Response:
        headers = {"Range": f"bytes={start}-"} if start else {}
        failures = 0
        while True:
            try:
                response = self._session.request(
                    method, f"{self.url}/{path}", headers=headers, stream=True, timeout=(15, 60)
                )
            except _DROPPED as error:
                problem = f"{self.url} cannot be reached ({type(error).__name__})"
                if failures and not self._has_answered:
                    raise DownloadError(f"{problem}. Check the network, or choose a --mirror.") from error
                self._wait(failures, problem)
            else:
                self._has_answered = True
                if response.ok or response.status_code in (403, 404):
                    return response
                response.close()
                if response.status_code not in _BUSY:
                    raise self._refusal(path, response)
                self._wait(
                    failures, f"{self.url} is busy (HTTP {response.status_code})", _retry_after(response)
                )
            failures += 1

    def _wait(self, failures: int, problem: str, asked: float = 0) -> None:
        if failures >= len(WAITS) or asked > _LONGEST_WAIT:
            raise DownloadError(
                f"{problem}. Run the same command later to resume, or choose another --mirror."
            )
        seconds = max(WAITS[failures], asked)
        self.reporter.note(f"{problem}; trying again in {seconds:g} s.")
        time.sleep(seconds)

    def _refusal(self, path: str, response: requests.Response) -> DownloadError:
        return DownloadError(
            f"{self.url}/{path} cannot be fetched (HTTP {response.status_code} {response.reason}). "
            "Choose another --date or --mirror."
        )


def _checked(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound or parts.query or parts.username:
        raise UsageError(
            f"--mirror is the address of the folder that holds the wikis' folders, like {WIKIMEDIA}."
        )
    return url.rstrip("/")


def _retry_after(response: requests.Response) -> float:
    try:
        return urllib3.Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except urllib3.exceptions.InvalidHeader:
        return 0

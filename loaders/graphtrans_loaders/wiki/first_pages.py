"""Fetches only the start of a dump, and saves its first articles as a whole dump of their own."""

import bz2
import gzip
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from pathlib import Path

from graphtrans_loaders.limits import MAX_LINE_BYTES
from graphtrans_loaders.progress import Advance
from graphtrans_loaders.wiki.fetch import chunks, partial
from graphtrans_loaders.wiki.mirror import DownloadError, Mirror
from graphtrans_loaders.wiki.runs import Dump

SAMPLE_MARK = "-first-pages-"


def sample_path(dump: Dump, count: int, folder: Path) -> Path:
    return folder / f"{dump.wiki}-{dump.date}{SAMPLE_MARK}{count}.xml.gz"


def fetch_sample(mirror: Mirror, dump: Dump, count: int, folder: Path, advance: Advance) -> Path:
    """`count` articles and the redirects among them. `advance` hears of each article."""
    path = sample_path(dump, count, folder)
    if path.exists():
        return path
    with partial(path).open("wb") as raw, gzip.GzipFile("", "wb", 1, raw, mtime=0) as out:
        with closing(_pages(mirror, dump, folder)) as pages:
            out.write(next(pages, b""))
            for page in pages:
                facts = page[: page.find(b"<revision>")]
                if b"<ns>0</ns>" not in facts:
                    continue
                out.write(page)
                if b"<redirect" not in facts:
                    advance(1)
                    if (count := count - 1) == 0:
                        break
        out.write(b"\n</mediawiki>\n")
    partial(path).replace(path)
    return path


def _pages(mirror: Mirror, dump: Dump, folder: Path) -> Generator[bytes]:
    """The first part's header, then the XML of each page of each part."""
    has_header = False
    for part in dump.parts:
        pending = b""
        with closing(chunks(mirror, part, folder, lambda _done: None)) as source:
            for xml in _unpacked(source):
                *pages, pending = (pending + (xml or b"")).split(b"</page>")
                if xml is None or len(pending) > 2 * MAX_LINE_BYTES:
                    source.close()
                    for spoilt in (folder / part.name, partial(folder / part.name)):
                        spoilt.unlink(missing_ok=True)
                    raise DownloadError(
                        f"{mirror.url}/{part.path} is not a sound dump, and was deleted. "
                        "Run the same command again, or choose another --mirror."
                    )
                for page in pages:
                    header, _, content = page.partition(b"<page>")
                    if not has_header:
                        has_header = True
                        yield header
                    yield b"\n<page>" + content + b"</page>"


def _unpacked(source: Iterable[bytes]) -> Iterator[bytes | None]:
    """All the streams of a bzip2 file; None for a block that fails its own checksum."""
    unpacker = bz2.BZ2Decompressor()
    for chunk in source:
        while chunk or not unpacker.needs_input:
            try:
                xml = unpacker.decompress(chunk, 2**23)
            except OSError:
                yield None
                return
            yield xml
            chunk = unpacker.unused_data
            if unpacker.eof:
                unpacker = bz2.BZ2Decompressor()

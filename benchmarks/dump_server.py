"""A loopback stand-in for Wikimedia's dump server, in both layouts and with faults to order."""

import hashlib
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class DumpServer(ThreadingHTTPServer):
    """`faults` maps a file's name to what its next requests meet: a status, "drop", "garble" or "no-range"."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/dumps"
        self.files, self.faults, self.requests = {}, {}, []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *exception):
        self.shutdown()
        super().__exit__(*exception)

    def classic(self, wiki, date, **jobs):
        """Each job is a status, or its files' content by name less `wiki-date-`."""
        listed = {}
        for job, files in jobs.items():
            listed[job] = {"status": files} if isinstance(files, str) else {"status": "done", "files": {}}
            for name, content in {} if isinstance(files, str) else files.items():
                path = f"/{wiki}/{date}/{wiki}-{date}-{name}"
                self.files[path] = content
                facts = {"size": len(content), "url": path, "sha1": hashlib.sha1(content).hexdigest()}
                listed[job]["files"][path.rpartition("/")[2]] = facts
        self.files[f"/{wiki}/{date}/dumpstatus.json"] = json.dumps({"jobs": listed}).encode()

    def export(self, wiki, date, parts, is_complete=True):
        folder = f"/other/mediawiki_content_current/{wiki}/{date}/xml/bzip2"
        named = {f"{wiki}-{date}-{pages}.xml.bz2": content for pages, content in parts.items()}
        self.files |= {f"{folder}/{name}": content for name, content in named.items()}
        if is_complete:
            sums = [f"{hashlib.sha256(content).hexdigest()}  {name}\n" for name, content in named.items()]
            self.files[f"{folder}/SHA256SUMS"] = "".join(sums).encode()

    def content(self, path):
        if not path.endswith("/"):
            return self.files.get(path)
        below = {name.removeprefix(path).partition("/")[0] for name in self.files if name.startswith(path)}
        return "".join(f'<a href="{name}/">{name}/</a>\n' for name in sorted(below)).encode() or None


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.rpartition("/")[2]
        content = self.server.content(self.path.removeprefix("/dumps"))
        faults = self.server.faults.get(name) if self.command == "GET" else None
        fault = faults.pop(0) if faults else None
        self.server.requests.append((self.command, name, self.headers))
        if content is None or isinstance(fault, int):
            self.send_response(fault if content else 404)
            if fault == 429:
                self.send_header("Retry-After", "1")
            self.end_headers()
            return
        start = 0 if fault == "no-range" else int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.send_response(206 if start else 200)
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(content) - 1}/{len(content)}")
        body = content[start:]
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        body = {"drop": lambda: body[: len(body) // 2], "garble": lambda: body[::-1]}.get(
            fault, lambda: body
        )()
        with suppress(ConnectionError):
            self.wfile.write(body if self.command == "GET" else b"")

    do_HEAD = do_GET

    def log_message(self, *_arguments):
        pass

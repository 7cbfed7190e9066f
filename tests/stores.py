"""Stand-ins for remote stores: a bucket that treats keys as S3 does, and a web server on loopback."""

import hashlib
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import ClassVar

import fsspec


class Bucket(fsspec.AbstractFileSystem):
    """It answers as s3fs does. `before(action, key)` is called ahead of each read and write."""

    protocol = "bucket"
    objects: ClassVar[dict[str, bytes]] = {}

    @staticmethod
    def before(action, key):
        pass

    def ls(self, path, detail=True, **_):
        prefix = path.rstrip("/") + "/"
        splits = {key.removeprefix(prefix).partition("/")[:2] for key in list(self.objects) if key.startswith(prefix)}
        found = [{"name": prefix + name, "type": "directory" if deeper else "file"} for name, deeper in splits]
        return found if detail else [entry["name"] for entry in found]

    def find(self, path, detail=False, prefix="", **_):
        return {key: self.info(key) for key in list(self.objects) if key.startswith(f"{path}/{prefix}")}

    def info(self, path, **_):
        if path in self.objects:
            content = self.objects[path]
            return {"name": path, "type": "file", "size": len(content), "ETag": hashlib.sha256(content).hexdigest()}
        if not self.ls(path):
            raise FileNotFoundError(path)
        return {"name": path, "type": "directory", "size": 0}

    def cat_file(self, path, **_):
        self.before("read", path)
        if path not in self.objects:
            raise FileNotFoundError(path) from KeyError("NoSuchKey")
        return self.objects[path]

    def pipe_file(self, path, value, **_):
        self.before("write", path)
        self.objects[path] = value


fsspec.register_implementation("bucket", Bucket)


@contextmanager
def website(pages):
    """The address of a server that has `pages`, by path and query as they are requested."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            content = pages.get(self.path, b"")
            self.send_response(200 if self.path in pages else 404)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()

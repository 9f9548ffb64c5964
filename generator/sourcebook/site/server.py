"""Serves a preview on loopback, watches its files, and tells the browser when to reload."""

import json
import mimetypes
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import watchfiles

from sourcebook.base.files import File
from sourcebook.base.reporting import as_text
from sourcebook.site.preview import Preview

_STATUS, _SCRIPT = "/__sourcebook/status", "/__sourcebook/preview.js"
_LONG_POLL_SECONDS = 20
_BLANK = b'<!doctype html><meta charset="utf-8"><title>Sourcebook</title><body></body>'


class Server(ThreadingHTTPServer):
    def __init__(self, preview: Preview, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.preview = preview
        # Guards the preview, and wakes the browsers that wait for a new version.
        self.changed = threading.Condition()
        self.version = time.time_ns()  # So that a page from an earlier server reloads too.

    def watch(self, after_change: Callable[[float], None]) -> None:
        """Refresh on each change, until interrupted. `after_change` gets the seconds it took."""
        while True:
            folders = self._folders()
            stamps: list[object] | None = None  # A new watch has missed what came before it.
            for changes in watchfiles.watch(
                *folders,
                watch_filter=self._is_input,
                step=5,
                rust_timeout=200,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            ):
                earlier, stamps = stamps, self._stamps()
                if changes or stamps != earlier:
                    self._refresh(after_change)
                if self._folders() != folders:
                    break

    def _refresh(self, after_change: Callable[[float], None]) -> None:
        started = time.monotonic()
        with self.changed:
            if self.preview.refresh():
                self.version += 1
                self.changed.notify_all()
                after_change(time.monotonic() - started)

    def _folders(self) -> dict[Path, int]:
        """Each with its inode, since a folder that is replaced must be watched anew."""
        found = {
            path: File("", str(path)).stamp() for path in self.preview.watched if path.is_dir()
        }
        return {path: stamp[-1] for path, stamp in found.items() if stamp} or {
            Path(__file__).parent: 0
        }

    def _stamps(self) -> list[object]:
        """Single files, and folders that do not exist yet, are polled."""
        return [path.is_dir() or File("", str(path)).stamp() for path in self.preview.watched]

    def _is_input(self, change: watchfiles.Change, path: str) -> bool:
        inside = Path(path.removeprefix(f"{self.preview.folder.root}/"))
        is_ours = Path(path).is_relative_to(self.preview.scratch) or inside.parts[:1] == ("site",)
        return not (is_ours or inside.name.startswith(".") or inside.name.endswith("~"))


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        # A page elsewhere could point a name of its own at loopback, and read the draft.
        if self.headers.get("Host", "").rsplit(":", 1)[0] not in ("127.0.0.1", "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN, "The preview answers at 127.0.0.1 and localhost")
        elif url.path == _STATUS:
            self._send(self._status(url.query), "status.json")
        elif url.path == _SCRIPT:
            self._send((Path(__file__).parent / "preview.js").read_bytes(), _SCRIPT)
        else:
            with self.server.changed:
                self._site_file(url.path)

    def log_message(self, format: str, *args: object) -> None:
        """The terminal is for diagnostics."""

    def _status(self, seen: str) -> bytes:
        server = self.server
        with server.changed:
            server.changed.wait_for(lambda: str(server.version) != seen, _LONG_POLL_SECONDS)
            mistakes = as_text(server.preview.log, server.preview.folder.root)
            return json.dumps({"version": str(server.version), "mistakes": mistakes}).encode()

    def _site_file(self, address: str) -> None:
        preview = self.server.preview
        mount = urlsplit(preview.site_url).path.rstrip("/")
        path = unquote(address.removeprefix(f"{mount}/").lstrip("/")).replace("\0", "")
        path += "index.html" if address.endswith("/") else ""
        content, status = preview.file(path), HTTPStatus.OK
        if content is None and not address.endswith("/") and preview.file(f"{path}/index.html"):
            self.send_response(HTTPStatus.FOUND)
            self.send_header("Location", f"/{address.lstrip('/')}/")
            self.end_headers()
            return
        if content is None:
            path, status = "404.html", HTTPStatus.NOT_FOUND
            content = preview.file(path) or _BLANK
        if path.endswith(".html"):
            script = f'<script src="{_SCRIPT}" data-version="{self.server.version}"></script>'
            end = content.rfind(b"</body>") if b"</body>" in content else len(content)
            content = content[:end] + script.encode() + content[end:]
        self._send(content, path, status)

    def _send(self, content: bytes, name: str, status: HTTPStatus = HTTPStatus.OK) -> None:
        with suppress(ConnectionError):  # The browser has moved on.
            self.send_response(status)
            self.send_header(
                "Content-Type", mimetypes.guess_type(name)[0] or "application/octet-stream"
            )
            self.send_header("Content-Length", str(len(content)))
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(content)

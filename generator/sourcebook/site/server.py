"""Serves a preview on loopback, watches its files, and tells the browser when to reload."""

import gc
import json
import math
import mimetypes
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import watchfiles

from sourcebook.base.diagnostics import Log, Problem
from sourcebook.base.files import File
from sourcebook.base.reporting import as_text
from sourcebook.base.spans import Span
from sourcebook.site.preview import Preview

_STATUS, _SCRIPT = "/__sourcebook/status", "/__sourcebook/preview.js"
_LONG_POLL_SECONDS, _QUIET_SECONDS = 20, 3
_BLANK = b'<!doctype html><meta charset="utf-8"><title>Sourcebook</title><body></body>'
# Python's own table. The system's, such as the registry of Windows, may call a script plain text,
# and a browser then refuses to run it.
_TYPES = mimetypes.MimeTypes().types_map[True] | {
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".map": "application/json",
    ".webp": "image/webp",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
}


class Server(ThreadingHTTPServer):
    """The preview's HTTP server. `on_fault` is called with errors found in rendering a page."""

    def __init__(self, preview: Preview, port: int, on_fault: Callable[[Log], None]) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.preview, self.on_fault = preview, on_fault
        # Guards the preview, and wakes the browsers that wait for a new version.
        self.changed = threading.Condition()
        self.version = time.time_ns()  # So that a page from an earlier server reloads too.

    def watch(self, after_change: Callable[[float], None]) -> None:
        """Refresh on each change, until interrupted. `after_change` gets the seconds it took."""
        retry_at, read_all_at = 0.0, math.inf
        while True:
            folders = self._folders()
            stamps: list[object] | None = None  # Forces a refresh, for changes between two watches.
            for changes in watchfiles.watch(
                *folders,
                watch_filter=self._is_input,
                step=5,
                rust_timeout=200,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            ):
                earlier, stamps = stamps, self._stamps()
                # An error may be a missing file, which cannot be watched, so retry regularly.
                is_due = self._has_mistake() and time.monotonic() > retry_at
                is_due = is_due or stamps != earlier or time.monotonic() > read_all_at
                if changes or is_due:
                    started = time.monotonic()
                    self._refresh(after_change, None if is_due else _edited(changes))
                    # A watcher can miss a change, so a quick reading is followed by a full one.
                    read_all_at = math.inf if is_due else time.monotonic() + _QUIET_SECONDS
                    retry_at = time.monotonic() + max(1, 10 * (time.monotonic() - started))
                else:
                    gc.enable()
                if self._folders() != folders:
                    break

    def _has_mistake(self) -> bool:
        with self.changed:
            log = self.preview.log
            return log.fails() or any(one.code == "dangling-link" for one in log)

    def _refresh(self, after_change: Callable[[float], None], edited: list[Path] | None) -> None:
        started = time.monotonic()
        gc.disable()  # Until the files are quiet. Collecting would add a quarter to the wait.
        with self.changed:
            if self.preview.refresh(edited=edited):
                self.version += 1
                self.changed.notify_all()
                after_change(time.monotonic() - started)

    def _folders(self) -> dict[Path, int | str]:
        """The folders to watch, with their inodes: a replaced folder needs a new watch."""
        watched = self.preview.inputs.watched
        found = {path: File("", str(path)).stamp() for path in watched if path.is_dir()}
        return {path: stamp[-1] for path, stamp in found.items() if stamp} or {
            Path(__file__).parent: 0
        }

    def _stamps(self) -> list[object]:
        """Single files, and folders that do not exist yet, are polled."""
        watched = self.preview.inputs.watched
        return [path.is_dir() or File("", str(path)).stamp() for path in watched]

    def _is_input(self, change: watchfiles.Change, path: str) -> bool:
        inside = Path(path.removeprefix(f"{self.preview.folder.root}/"))
        is_ours = Path(path).is_relative_to(self.preview.scratch) or inside.parts[:1] == ("site",)
        return not (is_ours or inside.name.startswith(".") or inside.name.endswith("~"))


def _edited(changes: set[tuple[watchfiles.Change, str]]) -> list[Path]:
    """The paths, without the temporary files through which many editors save."""
    added = {path for change, path in changes if change == watchfiles.Change.added}
    gone = {path for path in added if not os.path.lexists(path)}
    return [Path(path) for path in {path for _, path in changes} - gone]


class _Handler(BaseHTTPRequestHandler):
    """Answers one request: a file of the site, the reload script, or the status that it polls."""

    server: Server

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        # Refuse other host names, or a web page could read the draft through DNS rebinding.
        if self.headers.get("Host", "").rsplit(":", 1)[0] not in ("127.0.0.1", "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN, "The preview answers at 127.0.0.1 and localhost")
        elif url.path == _STATUS:
            self._send(self._status(url.query), "status.json")
        elif url.path == _SCRIPT:
            self._send((Path(__file__).parent / "preview.js").read_bytes(), _SCRIPT)
        else:
            with self.server.changed:
                try:
                    self._site_file(url.path)
                except Problem as problem:
                    self._fault(problem, url.path)

    def log_message(self, format: str, *args: object) -> None:
        """Print no access log, which would bury the diagnostics."""

    def _status(self, seen: str) -> bytes:
        server = self.server
        with server.changed:
            server.changed.wait_for(lambda: str(server.version) != seen, _LONG_POLL_SECONDS)
            mistakes = as_text(server.preview.log, server.preview.folder.root)
            return json.dumps({"version": str(server.version), "mistakes": mistakes}).encode()

    def _site_file(self, address: str) -> None:
        preview = self.server.preview
        # The site is served at the root. The 404 page alone links through the path of `site_url`.
        mount = urlsplit(preview.site_url).path.rstrip("/")
        for form in dict.fromkeys([address, address.removeprefix(f"{mount}/")]):
            path = unquote(form.lstrip("/")).replace("\0", "")
            path += "index.html" if address.endswith("/") else ""
            if (content := preview.file(path)) is not None:
                self._send_file(content, path, HTTPStatus.OK)
                return
            if not address.endswith("/") and preview.file(f"{path}/index.html"):
                self.send_response(HTTPStatus.FOUND)
                self.send_header("Location", f"/{address.lstrip('/')}/")
                self.end_headers()
                return
        self._send_file(preview.file("404.html") or _BLANK, "404.html", HTTPStatus.NOT_FOUND)

    def _fault(self, problem: Problem, address: str) -> None:
        """Print the error once, and send a blank page on which the reload script shows it."""
        log, fault = self.server.preview.log, Log()
        fault.add(problem, Span(address))
        if not set(fault) <= set(log):
            log.extend(fault)
            self.server.on_fault(fault)
        self._send_file(_BLANK, "500.html", HTTPStatus.INTERNAL_SERVER_ERROR)

    def _send_file(self, content: bytes, path: str, status: HTTPStatus) -> None:
        if path.endswith(".html"):
            script = f'<script src="{_SCRIPT}" data-version="{self.server.version}"></script>'
            end = content.rfind(b"</body>") if b"</body>" in content else len(content)
            content = content[:end] + script.encode() + content[end:]
        self._send(content, path, status)

    def _send(self, content: bytes, name: str, status: HTTPStatus = HTTPStatus.OK) -> None:
        with suppress(ConnectionError):  # The browser has moved on.
            self.send_response(status)
            kind = _TYPES.get(Path(name).suffix.lower(), "application/octet-stream")
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(content)))
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(content)

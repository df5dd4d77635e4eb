"""The local server. Its routes are private to the page that it serves.

It listens on loopback, and answers only under a secret path, for its own host name and origin. So no other
site in the browser, and no other user of the machine, can read the pages or write the files.
"""

from __future__ import annotations

import json
import secrets
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from pathlib import PurePosixPath
from typing import Any

from ..errors import TreeWrapperError
from .api import Api, BadRequest

MAX_REQUEST_BYTES = 2**20

_CONTENT_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_BASE_POLICY = "default-src 'none'; form-action 'none'; frame-ancestors 'self'; "
_APP_POLICY = _BASE_POLICY + (
    "script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; frame-src 'self'"
)
# The scraped page is built inside one of these two frames. Neither can run a script.
_FRAME_POLICIES = {
    "frame.html": _BASE_POLICY + "style-src 'self' 'unsafe-inline'; img-src data:; font-src data:",
    "frame.html?site": _BASE_POLICY
    + "style-src http: https: 'unsafe-inline'; img-src http: https: data:; font-src http: https: data:",
}


class LabelServer(ThreadingHTTPServer):
    request_queue_size = 32

    def __init__(self, api: Api, port: int = 0) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise TreeWrapperError(
                f"Cannot listen on port {port}: {error.strerror}. Give another --port, or none."
            ) from None
        self.api = api
        self.secret = secrets.token_urlsafe(16)
        self.hosts = {f"{name}:{self.server_port}" for name in ("127.0.0.1", "localhost")}
        self.static = {
            file.name: file.read_bytes()
            for file in files(f"{__package__}.static").iterdir()
            if PurePosixPath(file.name).suffix in _CONTENT_TYPES
        }

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/{self.secret}/"


class _Handler(BaseHTTPRequestHandler):
    server: LabelServer
    timeout = 30

    def handle(self) -> None:
        with suppress(ConnectionError):  # The tab was closed.
            super().handle()

    def do_GET(self) -> None:
        if (route := self._route()) is None:
            return
        name = route.partition("?")[0] or "index.html"
        if name not in self.server.static:
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such file.")
            return
        policy = _FRAME_POLICIES.get(route, _APP_POLICY)
        content_type = _CONTENT_TYPES[PurePosixPath(name).suffix]
        self._send(HTTPStatus.OK, self.server.static[name], content_type, policy)

    def do_POST(self) -> None:
        if (route := self._route()) is None:
            return
        try:
            self._send_json(HTTPStatus.OK, self.server.api.call(route, self._arguments()))
        except BadRequest as error:
            self._refuse(HTTPStatus.BAD_REQUEST, str(error))
        except TreeWrapperError as error:
            self._refuse(HTTPStatus.CONFLICT, str(error))
        except Exception:
            self._refuse(HTTPStatus.INTERNAL_SERVER_ERROR, "The labeller failed. The terminal says where.")
            raise

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _route(self) -> str | None:
        """The path below the secret, or None once the request has been refused."""
        host = self.headers.get("Host", "")
        secret, slash, route = self.path.removeprefix("/").partition("/")
        if (
            host in self.server.hosts
            and self.headers.get("Origin", f"http://{host}") == f"http://{host}"
            and self.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
            and secrets.compare_digest(secret.encode(), self.server.secret.encode())
            and slash
        ):
            return route
        self._refuse(HTTPStatus.FORBIDDEN, "Open the whole address that the label command printed.")
        return None

    def _arguments(self) -> dict[str, Any]:
        try:
            size = int(self.headers.get("Content-Length", ""))
            if self.headers.get_content_type() == "application/json" and 0 <= size <= MAX_REQUEST_BYTES:
                return dict(json.loads(self.rfile.read(size)))
        except (ValueError, TypeError, RecursionError):
            pass
        raise BadRequest(f"A request must be a JSON object of at most {MAX_REQUEST_BYTES // 2**20} MB.")

    def _refuse(self, status: HTTPStatus, message: str) -> None:
        self._send(status, message.encode(errors="replace"), "text/plain")

    def _send_json(self, status: HTTPStatus, content: object) -> None:
        self._send(status, json.dumps(content, separators=(",", ":")).encode(), "application/json")

    def _send(self, status: HTTPStatus, body: bytes, content_type: str, policy: str = _APP_POLICY) -> None:
        self.send_response(status)
        for name, value in {
            "Content-Type": f"{content_type}; charset=utf-8",
            "Content-Length": str(len(body)),
            "Content-Security-Policy": policy,
            "Cache-Control": "no-store",
            "Referrer-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
        }.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

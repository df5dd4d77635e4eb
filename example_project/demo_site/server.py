"""Serves the pages on loopback."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, parse_qsl, urlsplit

from . import pagers, sessions
from .pages import not_found, render
from .sitemaps import sitemap
from .visits import Answer, Visit

DEFAULT_PORT = 8765
ROUTES = pagers.ROUTES | sessions.ROUTES
CONTENT_TYPES = {"api": "application/json", "image": "image/svg+xml"}


class Design:
    """Says when the shop changes to its new design."""

    def __init__(self, old_pages: int | None) -> None:
        #: How many more result and product pages are served in the old design. None is all of them.
        self.old_pages = old_pages
        self._lock = threading.Lock()

    def next_page_is_new(self) -> bool:
        with self._lock:
            if self.old_pages:
                self.old_pages -= 1
                return False
            return self.old_pages == 0


class Handler(BaseHTTPRequestHandler):
    server: "Server"

    def do_GET(self) -> None:
        address, design = urlsplit(self.path), self.server.design
        has_two_designs = address.path.startswith(("/search", "/product/"))
        if address.path == "/robots.txt":
            self.reply(200, "text/plain", "User-agent: *\nDisallow: /basket\n")
        elif address.path == "/design/old":
            design.old_pages = None
            self.reply(200, "text/plain", "The shop has its old design.\n")
        elif address.path == "/design/new":
            after = parse_qs(address.query).get("after", [""])[0]
            design.old_pages = pages = int(after) if after.isdecimal() else 0
            when = f"after {pages} more pages" if pages else "now"
            self.reply(200, "text/plain", f"The shop changes to its new design {when}.\n")
        elif address.path in ROUTES:
            self.send(ROUTES[address.path](self.visit()))
        elif answer := sitemap(address.path, f"http://{self.headers['Host']}"):
            self.send(answer)
        elif page := render(self.path, has_two_designs and design.next_page_is_new()):
            self.reply(200, CONTENT_TYPES.get(address.path.split("/")[1], "text/html"), page)
        else:
            self.reply(404, "text/html", not_found())

    def do_POST(self) -> None:
        self.do_GET()

    def visit(self) -> Visit:
        address = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        sent = json.loads(body) if "json" in self.headers.get("Content-Type", "") else dict(parse_qsl(body))
        cookies = {name: one.value for name, one in SimpleCookie(self.headers.get("Cookie", "")).items()}
        return Visit(address.path, dict(parse_qsl(address.query)) | sent, cookies, self.command == "POST")

    def reply(self, status: int, content_type: str, text: str) -> None:
        self.send(Answer(text, content_type, status))

    def send(self, answer: Answer) -> None:
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        self.send_response(answer.status)
        usual = {"Content-Type": f"{answer.content_type}; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in (usual | answer.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 64
    design: Design


@contextmanager
def serving(port: int = 0, new_design_after: int | None = None) -> Iterator[str]:
    """Serve in the background, on any free port by default. Yields the address, with no final slash.

    With `new_design_after`, the design changes once so many result and product pages have been served.
    """
    with Server(("127.0.0.1", port), Handler) as server:
        server.design = Design(new_design_after)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()

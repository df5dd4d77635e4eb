import threading
from contextlib import ExitStack

import pytest

from scrapy_treewrapper.crawling.fetching.pagefiles import read_page
from scrapy_treewrapper.labeller.api import Api
from scrapy_treewrapper.labeller.examples import marks_from
from scrapy_treewrapper.labeller.server import LabelServer
from scrapy_treewrapper.labeller.sheet import Sheet
from scrapy_treewrapper.labeller.workspace import Workspace
from tests.labeller.desk import Desk
from tests.support.browser import chromium


@pytest.fixture(scope="session")
def shared_browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def browser(shared_browser):
    yield shared_browser
    assert [entry for entry in shared_browser.get_log("browser") if entry["source"] == "javascript"] == []


@pytest.fixture
def workspace(tmp_path):
    """Opens the pages whose HTML it is given."""

    def opened(*pages, origin="http://shop.example"):
        sheets = []
        for number, html in enumerate(pages, 1):
            path, url = tmp_path / f"{number}.html", f"{origin}/search?page={number}"
            path.write_text(html, encoding="utf-8")
            sheets.append(Sheet(path.name, read_page(path, url), url))
        marks = marks_from([None] * len(pages), sheets)
        return Workspace(sheets, marks, tmp_path / "labels.jsonl", tmp_path / "wrapper.json")

    return opened


@pytest.fixture
def desk(workspace):
    return lambda *pages: Desk(workspace(*pages))


@pytest.fixture
def serve(workspace):
    """Starts a labeller in this process."""
    with ExitStack() as stack:

        def start(*pages, **options):
            server = stack.enter_context(LabelServer(Api(workspace(*pages, **options))))
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(server.shutdown)
            return server

        yield start

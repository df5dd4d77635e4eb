import threading
from contextlib import ExitStack

import pytest

from scrapy_treewrapper.labeller.api import Api
from scrapy_treewrapper.labeller.marks import Marks
from scrapy_treewrapper.labeller.server import LabelServer
from scrapy_treewrapper.labeller.sheet import Sheet
from scrapy_treewrapper.labeller.workspace import Workspace
from scrapy_treewrapper.pagefiles import read_page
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
def serve(tmp_path):
    """Starts a labeller in this process, on the pages whose HTML it is given."""
    with ExitStack() as stack:

        def start(*pages):
            sheets = []
            for number, html in enumerate(pages, 1):
                path, url = tmp_path / f"{number}.html", f"http://shop.example/search?page={number}"
                path.write_text(html, encoding="utf-8")
                sheets.append(Sheet(path.name, read_page(path, url), url))
            marks = Marks.from_examples([None] * len(pages))
            workspace = Workspace(sheets, marks, tmp_path / "labels.jsonl", tmp_path / "wrapper.json")
            server = stack.enter_context(LabelServer(Api(workspace)))
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(server.shutdown)
            return server

        yield start

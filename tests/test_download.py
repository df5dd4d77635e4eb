import gzip
import signal

from scrapy.settings import Settings

from scrapy_treewrapper.crawling.fetching.download import download
from scrapy_treewrapper.errors import PageError
from tests.support.crawl import start_child
from tests.support.server import Reply, Site


def downloaded(urls, any_text=False, **settings):
    def run():
        handler = signal.getsignal(signal.SIGINT)
        results = download(urls, Settings({"RETRY_ENABLED": False, **settings}), any_text=any_text)
        assert signal.getsignal(signal.SIGINT) is handler
        return [page if isinstance(page, PageError) else page.text for page in results.values()]

    return start_child(run)()


def test_the_projects_ways_of_fetching_apply(site, tmp_path):
    site.pages["/"] = lambda request: f"<p>{request.headers['User-Agent']}</p>"
    settings = {"USER_AGENT": "shopbot", "HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": str(tmp_path)}
    assert downloaded([site.url()], **settings) == downloaded([site.url()], **settings) == ["<p>shopbot</p>"]
    assert site.requested == ["/"]


def test_the_projects_outputs_and_state_are_left_alone(site, tmp_path):
    class OtherAddon:
        def update_settings(self, settings):
            settings["ITEM_PIPELINES"]["not.Installed"] = 1

    site.pages = {"/1": "<p>1</p>", "/2": "<p>2</p>"}
    pages = downloaded(
        [site.url("/1"), site.url("/2")],
        ADDONS={"scrapy_treewrapper.Addon": 500, OtherAddon: 600},
        TREEWRAPPER_WRAPPERS=["not/learned/yet.json"],
        TREEWRAPPER_SAMPLE_DIR=str(tmp_path / "sample"),
        FEEDS={str(tmp_path / "feed.json"): {"format": "json"}},
        JOBDIR=str(tmp_path / "job"),
        LOG_FILE=str(tmp_path / "log"),
        SCHEDULER="not.Installed",
        SPIDER_MODULES=["not.installed"],
        CLOSESPIDER_PAGECOUNT=1,
        CONCURRENT_REQUESTS=1,
    )
    assert pages == ["<p>1</p>", "<p>2</p>"]
    assert list(tmp_path.iterdir()) == []


def test_each_failure_is_explained(site):
    with Site() as closed:
        refused = closed.url()
    site.pages = {
        "/robots.txt": Reply("User-agent: *\nDisallow: /private", content_type="text/plain"),
        "/data": Reply("Tea", content_type="text/plain"),
        "/gone": Reply("<p>Gone</p>", 410),
    }
    expected = {
        site.url("/missing"): "status 404",
        site.url("/gone"): "status 410",
        site.url("/data"): "not an HTML page: the server sent text/plain",
        **{site.url(f"/private/{number}"): "robots.txt forbids" for number in range(5)},
        refused: "connection was refused",
        "http://[broken": "not a valid address",
        "ftp://127.0.0.1/": "must start with http",
    }
    errors = downloaded(list(expected), ROBOTSTXT_OBEY=True, HTTPERROR_ALLOWED_CODES=[410])
    for (url, reason), error in zip(expected.items(), errors, strict=True):
        assert url in str(error)
        assert reason in str(error)
    assert not [path for path in site.requested if path.startswith("/private")]


def test_a_page_that_broke_off_is_refused_unless_the_user_wants_it(site):
    page = "<html><body><div><p>Tea</p><b>$12.50</b></div></body></html>"
    site.pages["/closed"] = Reply(page[:30], headers={"Content-Length": None})
    site.pages["/gzip"] = Reply(gzip.compress(page.encode(), 0)[:45], headers={"Content-Encoding": "gzip"})
    urls = list(map(site.url, site.pages))
    assert ["the page broke off" in str(error) for error in downloaded(urls)] == [True, True]
    assert downloaded(urls, DOWNLOAD_FAIL_ON_DATALOSS=False) == [page[:30]] * 2


def test_json_is_a_page_and_other_text_is_accepted_on_request(site):
    site.pages["/data"] = Reply("{}", content_type="application/json")
    site.pages["/text"] = Reply("Tea", content_type="text/plain")
    assert downloaded([site.url("/data")]) == ["{}"]
    assert downloaded([site.url("/text")], any_text=True) == ["Tea"]


def test_an_unknown_host_is_explained(monkeypatch):
    import socket

    def fail(*arguments):
        raise socket.gaierror(socket.EAI_NONAME, "unknown")

    monkeypatch.setattr(socket, "gethostbyname", fail)
    monkeypatch.setattr(socket, "getaddrinfo", fail)
    assert "host name was not found" in str(downloaded(["http://shop.invalid/"], HTTPPROXY_ENABLED=False)[0])

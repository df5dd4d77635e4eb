import gc

import pytest
from scrapy.settings import Settings

import scrapy_treewrapper as tw
from scrapy_treewrapper.crawling.settings.options import Options, check_names
from tests.support.bookshop import save_wrapper, stock
from tests.support.cli import scrapy
from tests.support.crawl import QUIET, Plain, crawl, crawl_here, start_child

SPIDER = """
import scrapy

class Spider(scrapy.Spider):
    name = "books"
    start_urls = [{url!r}]
"""


def make_project(folder, url):
    settings = {
        **QUIET,
        "LOG_ENABLED": True,
        "SPIDER_MODULES": ["spiders"],
        "TREEWRAPPER_WRAPPERS": ["wrappers/"],
    }
    settings["ADDONS"] = {"scrapy_treewrapper.Addon": 500}
    (folder / "scrapy.cfg").write_text("[settings]\ndefault = settings\n")
    (folder / "settings.py").write_text("".join(f"{name} = {value!r}\n" for name, value in settings.items()))
    (folder / "spiders.py").write_text(SPIDER.format(url=url))


@pytest.mark.parametrize(
    "command",
    [
        "crawl books -O feed.jsonl",
        "crawl books -O feed.jsonl -s FORCE_CRAWLER_PROCESS=1",
        "crawl books -O feed.jsonl -s TWISTED_REACTOR=twisted.internet.selectreactor.SelectReactor",
        "crawl books -O feed.jsonl -s TWISTED_REACTOR_ENABLED=0",
        "runspider spiders.py -O feed.jsonl -s FORCE_CRAWLER_PROCESS=1",
        "shell -c 1",
        "shell -c 1 -s TWISTED_REACTOR_ENABLED=0",
    ],
)
def test_a_corrupt_wrapper_stops_the_crawl_before_it_touches_anything(site, tmp_path, command):
    make_project(tmp_path, stock(site))
    save_wrapper(tmp_path / "wrappers", "books")
    (tmp_path / "wrappers" / "cut.json").write_text('{"format": "treewrapper-wrap')
    (tmp_path / "feed.jsonl").write_text("yesterday")

    done = scrapy(*command.split(), cwd=tmp_path)

    assert done.returncode == 1
    assert "wrappers/cut.json, line 1" in done.stderr
    assert "Traceback" not in done.stderr
    assert site.requested == []
    assert (tmp_path / "feed.jsonl").read_text() == "yesterday"


def test_an_error_of_the_project_keeps_its_traceback(site, tmp_path):
    make_project(tmp_path, stock(site))
    save_wrapper(tmp_path / "wrappers", "books")
    options = ["-s", 'ITEM_PIPELINES={"absent.Pipeline": 1}', "-s", "FORCE_CRAWLER_PROCESS=1"]
    for command in (["crawl", "books", "--nolog"], ["shell", "-c", "1"]):
        done = scrapy(*command, *options, cwd=tmp_path)
        assert done.returncode == 1
        assert "Traceback" in done.stderr


def test_the_shell_works_in_a_project_with_the_add_on(site, tmp_path):
    make_project(tmp_path, stock(site))
    save_wrapper(tmp_path / "wrappers", "books")
    done = scrapy("shell", site.url("/list/1"), "-c", "len(response.css('.book'))", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "3\n"), done.stderr


def test_wrappers_are_found_from_anywhere_in_the_project(site, tmp_path):
    make_project(tmp_path, stock(site))
    save_wrapper(tmp_path / "wrappers", "books")
    done = scrapy("crawl", "books", "-o", "-:jsonl", cwd=tmp_path / "wrappers")
    assert len(done.stdout.splitlines()) == 3


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"wrappers": ["absent.json"]}, "Cannot read the wrapper file absent.json: No such file"),
        ({"wrappers": ["empty"]}, "holds no wrapper files"),
        ({"wrappers": ["books.json", "other/books.json"]}, 'both named "books"'),
        ({"wrappers": ["pkg://absent/books.json"]}, '"absent" is not a package'),
        ({"wrappers": ["pkg://json/wrappers"]}, "package_data"),
        ({"wrappers": ["books.json"], "url_field": "link"}, '"link" is a field of the wrapper'),
        ({"item_class": "absent.Book"}, "cannot import 'absent.Book'"),
        ({"item_class": "decimal.Decimal"}, "is not a dict, scrapy.Item"),
        ({"item_loader": "scrapy.Item"}, "is not an ItemLoader class"),
        ({"merge_into": {"book": dict}}, "TREEWRAPPER_MERGE_INTO names the wrapper 'book'"),
        ({"wrapper": ["books.json"]}, 'Did you mean "TREEWRAPPER_WRAPPERS"?'),
    ],
)
def test_a_crawl_that_cannot_work_does_not_start(tmp_path, monkeypatch, settings, said):
    monkeypatch.chdir(tmp_path)
    save_wrapper(tmp_path, "books")
    save_wrapper(tmp_path / "other", "detail")
    (tmp_path / "other" / "detail.json").rename(tmp_path / "other" / "books.json")
    (tmp_path / "empty").mkdir()
    error = crawl(**settings).start_error
    assert isinstance(error, tw.TreeWrapperError)
    assert said in str(error)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("KEYWORDS", "ten"),
        ("KEYWORDS", -1),
        ("KEYWORDS", True),
        ("MAX_PAGES", 2.5),
        ("CLOSE_ON_FAILURES", 101),
        ("OUTPUT", "item"),
        ("WRAPPERS", {"books": "books.json"}),
        ("WRAPPERS", "[books.json"),
        ("FOLLOW", "books.link=detail"),
        ("URL_FIELD", True),
        ("RANK_FIELD", "keywords"),
    ],
)
def test_a_bad_value_is_refused_by_name(name, value):
    with pytest.raises(tw.TreeWrapperError, match=f"TREEWRAPPER_{name}"):
        Options.read(Settings({f"TREEWRAPPER_{name}": value}))


@pytest.mark.parametrize("name", ["TREEWRAPPER_KEYWORD", "treewrapper_keywords", "TREE_WRAPPER_KEYWORDS"])
def test_a_mistyped_name_is_refused(name):
    with pytest.raises(tw.TreeWrapperError, match=r'Did you mean "TREEWRAPPER_KEYWORDS"\?'):
        check_names(Settings({name: 5}))


def test_values_given_as_text_mean_the_same():
    as_objects = {"WRAPPERS": ["a.json", "b"], "MAX_PAGES": 0, "FOLLOW": {"a.link": "b"}, "OUTPUT": "items"}
    as_text = {"WRAPPERS": "a.json, b", "MAX_PAGES": "0", "FOLLOW": '{"a.link": "b"}', "OUTPUT": "Items"}
    first, second = (
        Options.read(Settings({f"TREEWRAPPER_{name}": value for name, value in values.items()}))
        for values in (as_objects, as_text)
    )
    assert first == second
    assert (first.wrappers, first.max_pages) == (["a.json", "b"], 0)


def test_the_users_components_and_exporters_win():
    middleware = "scrapy_treewrapper.crawling.middlewares.extract.ExtractMiddleware"
    settings = Settings(
        {"SPIDER_MIDDLEWARES": {middleware: None}, "FEED_EXPORTERS": {"csv": "mine.Csv", "xml": None}}
    )
    tw.Addon().update_settings(settings)
    assert dict(settings["SPIDER_MIDDLEWARES"]) == {middleware: None}
    assert (settings["FEED_EXPORTERS"]["csv"], settings["FEED_EXPORTERS"]["xml"]) == ("mine.Csv", None)
    assert settings["FEED_EXPORTERS"]["json"].startswith("scrapy_treewrapper.")


@pytest.mark.parametrize("is_frozen_before", [False, True])
def test_the_collector_is_left_as_it_was_found(site, is_frozen_before):
    url = stock(site)

    class Spider(Plain):
        def parse(self, response):
            self.noted.append(gc.get_freeze_count())

    def counts():
        if is_frozen_before:
            gc.freeze()
        settings = {"ADDONS": {"scrapy_treewrapper.Addon": 500}, **QUIET}
        return crawl_here(Spider, [url], settings).noted[0], gc.get_freeze_count()

    during, after = start_child(counts)()
    assert during > 10_000
    assert (after > 10_000) == is_frozen_before

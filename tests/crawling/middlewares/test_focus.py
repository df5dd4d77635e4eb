import importlib
import json
from pathlib import Path

import pytest
import scrapy

import scrapy_treewrapper as tw
from tests.support.cli import scrapy as run_scrapy
from tests.support.crawl import crawl
from tests.support.topics import labelled_pages, page_on

PROJECT = Path(__file__).parents[3] / "example_project"
LINKS = (
    '<nav><a href="/a?y=1&x=ü#top">The <b>comet</b> and its orbit</a> <a href="/b">A kettle and a teapot</a>'
    '<a href="/c"><img alt="Comet orbit"></a> <a href="/comet-orbit">Next</a> <a href="http://[">Broken</a></nav>'
)


class Priorities(scrapy.Spider):
    name = "priorities"

    def parse(self, response):
        for link in response.css("a::attr(href)").getall()[:4]:
            yield response.follow(link, priority=100)

    def note(self, request):
        self.noted.append(request.priority)

    @classmethod
    def from_crawler(cls, crawler, **arguments):
        spider = super().from_crawler(crawler, **arguments)
        crawler.signals.connect(spider.note, scrapy.signals.request_scheduled)
        return spider


def priorities(site, topic_of_page, **settings):
    site.pages["/"] = page_on(topic_of_page, extra=LINKS)
    result = crawl(Priorities, [site.url()], **settings)
    assert result.errors == []
    return result.noted[1:]


def test_relevant_anchors_and_pages_raise_the_priority(site):
    topic = ["comet", "galaxy", "planet"]
    assert priorities(site, "tea", topic=topic, focus=True) == [112, 100, 112, 112]
    first, second, *_ = priorities(site, "stars", topic=topic, focus=True)
    assert 100 < second < 112 < first <= 120


@pytest.mark.parametrize("focus", [False, "False"])
def test_off(site, focus):
    assert priorities(site, "stars", topic="comet", focus=focus) == [100] * 4


def test_a_wanted_class(site, tmp_path):
    tw.train_classifier(labelled_pages()).save(tmp_path / "model.json")
    settings = {"classifier": tmp_path / "model.json", "topic_class": "stars", "focus": True}
    comet, kettle, *_ = priorities(site, "tea", **settings)
    assert comet > kettle + 5
    assert priorities(site, "stars", **settings)[1] > kettle + 5


def test_the_example_reaches_its_topic_in_fewer_requests(monkeypatch):
    monkeypatch.syspath_prepend(PROJECT)
    guides = importlib.import_module("demo_site.catalogue").GUIDES
    requests = {}
    with importlib.import_module("demo_site").serving() as address:
        for focus in (True, False):
            arguments = ["-a", f"site={address}", "-s", f"TREEWRAPPER_FOCUS={focus}", "-o", "-:jsonl"]
            done = run_scrapy("crawl", "focused", *arguments, cwd=PROJECT)
            items = [json.loads(line) for line in done.stdout.splitlines()]
            assert {guides[int(item["url"].rpartition("/")[2]) - 1].section for item in items} == {
                "astronomy"
            }
            requests[focus] = items[19]["request"]
    assert requests[True] * 2 < requests[False]

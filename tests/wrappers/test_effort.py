"""A stranger's wrapper cannot keep the processor busy. Unchecked, each of these would take many seconds."""

import time

import pytest

import scrapy_treewrapper as tw
from scrapy_treewrapper.documents import effort
from scrapy_treewrapper.documents.inputs import as_page
from tests.wrappers.written import written

PAGE = ("<div class='a'>" * 12 + "<p>some text 12</p><b>x</b>" + "</div>" * 12) * 50


@pytest.fixture(autouse=True)
def low_limit(monkeypatch):
    monkeypatch.setattr(effort, "MAX_SECONDS", 0.05)
    monkeypatch.setattr(effort, "MAX_SECONDS_PER_MEGABYTE", 0)


def many(path, **keys):
    return {f"field{n}": {"rules": [{"path": path}] * 50, **keys} for n in range(90)}


def nested(depth):
    inner = nested(depth - 1) if depth else {"value": {"rules": [{"path": "."}]}}
    return {"inner": {"list": True, "records": {"each": "element", "paths": ["*"]}, "fields": inner}}


@pytest.mark.parametrize(
    ("fields", "layout"),
    [
        (many("*", list=True), ["page"]),
        (many("*", list=True), ["order"]),
        (many("*", list=True), ["run", "*"]),
        (many("*:has(nothing)"), ["element", "*"]),
        (many("*:form('nothing')"), ["element", "*"]),
        (many("*", gives="count"), ["element", "*"]),
        (nested(20), ["page"]),
        ({"all": {"list": True, "rules": [{"path": "*", "without": ["* * * * * *"] * 500}]}}, ["page"]),
    ],
)
def test_extraction_stops_at_the_limit(fields, layout):
    with pytest.raises(tw.TreeWrapperError, match=r"past the limit of .* seconds of work for https://shop"):
        written(fields, *layout).extract(PAGE, url="https://shop.example/")


def test_diagnosis_stops_at_the_limit():
    field = {"list": True, "rules": [{"path": "b"}], "rivals": [{"path": "* " * 60 + "nothing"}] * 5}
    wrapper = written({f"field{n}": field for n in range(30)})
    assert wrapper.extract(PAGE * 2)
    with pytest.raises(tw.TreeWrapperError, match="past the limit"):
        wrapper.diagnose(PAGE * 2)


def test_the_next_link_stops_at_the_limit():
    wrapper = written({"text": "p"}, next_page={"rules": [{"path": "*", "without": ["* * * * * *"] * 500}]})
    with pytest.raises(tw.TreeWrapperError, match="past the limit"):
        wrapper.next_page(PAGE)


def test_a_shared_list_cannot_square_the_page(monkeypatch):
    monkeypatch.setattr(effort, "MAX_SECONDS", 60)
    fields = {"own": ".", "all": {"shared": True, "list": True, "rules": [{"path": "b"}]}}
    with pytest.raises(tw.TreeWrapperError, match=r'shared list "all" would put more than 5,000,000'):
        written(fields, "element", "b").extract("<b>x</b>" * 3000)


def test_a_long_pause_is_not_taken_for_work():
    page = as_page(PAGE)
    with effort.Effort(page):
        for _ in range(3):
            until = time.thread_time() + 0.1
            while time.thread_time() < until:
                pass
            page.check_effort()
    assert written({"text": "p"}).extract(page) == [{"text": "some text 12"}]

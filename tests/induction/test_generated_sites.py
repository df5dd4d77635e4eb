"""Random templates and records: what is learned from a few examples must give every other page exactly."""

import pytest

import scrapy_treewrapper as tw
from benchmarks.generated import DETAIL_LAYOUTS, LIST_LAYOUTS, Site
from tests.support.learning import response


def example(page, records=None, complete=False):
    return tw.Example(page.html, page.records[:records], url=page.url, complete=complete)


def assert_right_on_other_pages(site, examples, tmp_path):
    tw.learn(examples).save(tmp_path / "wrapper.json")
    wrapper = tw.load(tmp_path / "wrapper.json")
    for page in map(site.page, range(3, 8)):
        assert wrapper.extract(response(page.html, page.url)) == page.records


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("layout", LIST_LAYOUTS)
def test_three_records_give_the_whole_list(layout, seed, tmp_path):
    site = Site(seed * 31 + len(layout), layout)
    assert_right_on_other_pages(site, [example(site.page(0), records=3)], tmp_path)


@pytest.mark.parametrize("seed", range(100, 103))
@pytest.mark.parametrize("layout", LIST_LAYOUTS)
def test_two_complete_pages(layout, seed, tmp_path):
    site = Site(seed, layout)
    assert_right_on_other_pages(site, [example(site.page(n), complete=True) for n in (0, 1)], tmp_path)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("layout", DETAIL_LAYOUTS)
def test_three_single_record_pages(layout, seed, tmp_path):
    site = Site(seed, layout)
    assert_right_on_other_pages(site, [example(site.page(n), complete=True) for n in range(3)], tmp_path)

import re

import pytest
import scrapy

from tests.support.bookshop import list_page, save_wrapper, stock, titles
from tests.support.crawl import Plain, crawl
from tests.support.server import Reply

NO_FILTER = {"DUPEFILTER_CLASS": "scrapy.dupefilters.BaseDupeFilter"}


@pytest.fixture
def paged(tmp_path):
    return [save_wrapper(tmp_path, "paged")]


def test_records_carry_their_page_and_their_rank_across_pages(site, paged):
    result = crawl(urls=[stock(site)], wrappers=paged, url_field="page", rank_field="rank")
    assert result.column("title") == titles(9)
    assert result.column("rank") == list(range(1, 10))
    assert result.column("page")[3] == site.url("/list/2")
    assert result.stats["request_depth_max"] == result.stats["treewrapper/paged/next_pages"] == 2
    assert result.warnings == []


def test_the_next_page_needs_no_matching_url_pattern(site, paged):
    site.pages = {"/list/1": list_page(1, "/more?from=4"), "/more?from=4": list_page(2)}
    assert crawl(urls=[site.url("/list/1")], wrappers=paged).column("title") == titles(6)


@pytest.mark.parametrize(("limit", "records", "warnings"), [(1, 3, 0), (2, 6, 1), (3, 9, 0), (0, 9, 0)])
def test_the_page_limit_is_kept_and_reported(site, paged, limit, records, warnings):
    result = crawl(urls=[stock(site)], wrappers=paged, max_pages=limit)
    assert (len(result.items), len(result.warnings)) == (records, warnings)


@pytest.mark.parametrize("link", ["/list/1", "/list/2", "/list/3#top", "javascript:void(0)"])
def test_a_link_that_leads_back_ends_the_list(site, paged, link):
    first = stock(site)
    site.pages["/list/3"] = list_page(3, link)
    result = crawl(urls=[first], wrappers=paged, **NO_FILTER)
    assert site.requested == ["/list/1", "/list/2", "/list/3"]
    assert result.errors == []


def test_a_site_that_repeats_its_last_page_for_ever_gives_it_once(site, paged):
    site.pages = {f"/list/{page}": list_page(min(page, 2), f"/list/{page + 1}") for page in range(1, 20)}
    result = crawl(urls=[site.url("/list/1")], wrappers=paged)
    assert result.column("title") == titles(6)
    assert len(site.requested) == 3


def test_a_page_cannot_lead_the_crawl_to_a_local_file(site, paged, tmp_path):
    (tmp_path / "local.html").write_text(list_page(2))
    site.pages["/list/1"] = list_page(1, (tmp_path / "local.html").as_uri())
    assert len(crawl(urls=[site.url("/list/1")], wrappers=paged).items) == 3


def test_pages_that_the_spider_asks_for_itself_are_not_fetched_twice(site, paged):
    class Own(Plain):
        def parse(self, response):
            if response.url.endswith("/2"):
                yield response.follow("/list/3", dont_filter=True)

    result = crawl(Own, [stock(site, 4), site.url("/list/2")], wrappers=paged)
    assert sorted(site.requested) == ["/list/1", "/list/2", "/list/3", "/list/4"]
    assert len(result.items) == 12


def test_the_next_page_keeps_the_callback_and_the_session(site, paged):
    seen = []

    def second(request):
        seen.extend(request.headers[name] for name in ("Cookie", "X-Key", "Referer"))
        return list_page(2)

    site.pages = {"/list/1": Reply(list_page(1, "/list/2"), headers={"Set-Cookie": "a=1"}), "/list/2": second}

    class Own(Plain):
        async def start(self):
            options = {"cb_kwargs": {"word": "w"}, "meta": {"cookiejar": 7}, "headers": {"X-Key": "k"}}
            yield scrapy.Request(site.url("/list/1"), self.listing, **options)

        def listing(self, response, word):
            self.noted.append((word, response.meta["cookiejar"]))

    assert crawl(Own, wrappers=paged).noted == [("w", 7), ("w", 7)]
    assert seen == ["a=1", "k", site.url("/list/1")]


@pytest.mark.parametrize("link", ["http://[broken/2", "http://127.0.0.1:port/2", "htp://127.0.0.1/2"])
def test_a_next_link_that_is_no_address_is_a_problem(site, paged, link):
    site.pages["/list/1"] = list_page(1, link)
    result = crawl(urls=[site.url("/list/1")], wrappers=paged)
    assert result.column("title") == titles(3)
    assert result.stats["treewrapper/paged/problems/bad_next_link"] == 1
    assert link in result.warnings[0]


def with_books(numbers, next_link=None):
    books = [
        re.findall(r"<div class='book'>.*?</div>", list_page((n + 2) // 3))[(n - 1) % 3] for n in numbers
    ]
    return re.sub(r"(<div class='book'>.*?</div>)+", "".join(books), list_page(1, next_link))


def test_a_last_page_that_is_mostly_featured_records_keeps_its_own(site, paged):
    featured = [91, 92, 93, 94]
    site.pages = {
        "/list/1": with_books([*featured, 1, 2, 3], "/list/2"),
        "/list/2": with_books([*featured, 4]),
    }
    assert crawl(urls=[site.url("/list/1")], wrappers=paged).column("title")[-1] == titles(4)[-1]


def test_a_list_that_grows_with_each_page_gives_each_record_once(site, paged):
    for page in range(1, 9):
        site.pages[f"/list/{page}"] = with_books(range(1, 3 * page + 1), page < 8 and f"/list/{page + 1}")
    result = crawl(urls=[site.url("/list/1")], wrappers=paged)
    assert (result.column("title"), result.stats["treewrapper/verdict"]) == (titles(24), "whole")


@pytest.mark.parametrize(("other", "times"), [("?page=1", 1), ("?s=1", 2)])
def test_a_first_page_with_and_without_its_number_is_one_page(site, paged, other, times):
    site.pages = {"/list/all": list_page(1), f"/list/all{other}": list_page(1)}
    assert crawl(urls=list(map(site.url, site.pages)), wrappers=paged).column("title") == times * titles(3)

"""The requests that we make, beside those of `response.follow`."""

import time

import pytest
import scrapy
from scrapy.downloadermiddlewares.robotstxt import RobotsTxtMiddleware

import scrapy_treewrapper as tw
from scrapy_treewrapper.crawling.following.links import address_of, request_after
from tests.support.bookshop import detail_page, isbn, list_page, save_wrapper, stock
from tests.support.crawl import Plain, crawl
from tests.support.server import Reply, Site


@pytest.fixture
def joining(tmp_path):
    wrappers = [save_wrapper(tmp_path, "paged"), save_wrapper(tmp_path, "detail")]
    return {"wrappers": wrappers, "follow": {"paged.link": "detail"}}


def encoded(html, encoding):
    return Reply(html.encode(encoding), content_type=f"text/html; charset={encoding}")


@pytest.mark.parametrize(("encoding", "word"), [("windows-1251", "чай"), ("gbk", "茶"), ("utf-8", "thé")])
def test_links_are_encoded_as_scrapy_does(site, joining, encoding, word):
    class Following(Plain):
        def parse(self, response):
            yield from response.follow_all(css="main a")

    page = list_page(1, f"/list/{word}?q={word}", links={1: f"/book/{word}?q={word}"})
    site.pages["/list/1"] = encoded(page, encoding)
    crawl(Following, [site.url("/list/1")])
    expected, site.requested = sorted(site.requested), []

    result = crawl(urls=[site.url("/list/1")], **joining)

    assert sorted(site.requested) == expected
    assert site.url(f"/book/{word}?q={word}") in result.column("link")


def test_each_link_of_a_record_keeps_the_encoding_of_the_page_that_had_it(site, joining, tmp_path):
    stock(site)
    page = "<h1>Tea</h1><a class='a' href='/book/1'>Old</a><p><a class='b' href='/b?q=чай'>New</a></p>"
    site.pages |= {"/pair": encoded(page, "windows-1251"), "/b?q=%F7%E0%E9": detail_page(2)}
    example = tw.Example(page, [{"a": "/book/1", "b": "/b?q=чай"}], url=site.url("/pair"))
    tw.learn([example]).save(tmp_path / "pair.json")
    wrappers = [tmp_path / "pair.json", joining["wrappers"][1]]
    result = crawl(
        urls=[site.url("/pair")], wrappers=wrappers, follow={"pair.a": "detail", "pair.b": "detail"}
    )
    assert (result.column("isbn"), result.column("detail_isbn")) == ([isbn(1)], [isbn(2)])


def test_a_utf_16_page_and_a_character_that_the_encoding_lacks_give_utf_8(site, joining):
    site.pages["/list/1"] = encoded(list_page(1, "/list/2?q=é"), "utf-16")
    site.pages["/list/2?q=%C3%A9"] = encoded(list_page(2, "/list/3?q=&#233;"), "windows-1251")
    site.pages["/list/3?q=%C3%A9"] = list_page(3)
    assert len(crawl(urls=[site.url("/list/1")], wrappers=joining["wrappers"]).items) == 9


@pytest.mark.parametrize("link", ["http://[broken", "http://a.example:port/", "https://", "mailto:a@b", 5])
def test_what_is_no_web_address_is_not_requested(link):
    assert address_of(link, "http://shop.example/") is None


def test_a_redirect_does_not_lead_a_join_out_of_the_allowed_domains(site, joining):
    first = stock(site, 1)
    with Site() as other:
        outside = other.url("/book/1").replace("127.0.0.1", "localhost")
        site.pages["/book/1"] = Reply(status=302, headers={"Location": outside})
        site.pages["/book/2"] = f'<meta http-equiv="refresh" content="0; url={outside}">'
        own = type("Own", (Plain,), {"allowed_domains": ["127.0.0.1"]})
        result = crawl(own, [first], ROBOTSTXT_OBEY=True, **joining)
    assert other.requested == []
    assert sorted(result.column("isbn"), key=str) == [isbn(3), None, None]
    assert "outside the spider's allowed_domains" in result.warnings[0]


class OwnRobots(RobotsTxtMiddleware):
    pass


@pytest.mark.parametrize("middlewares", [{}, {RobotsTxtMiddleware: None, OwnRobots: 100}])
def test_joins_obey_the_robots_txt_of_a_second_host(site, joining, middlewares):
    def slowly(request):
        time.sleep(0.3)  # So that the other requests have to wait for it.
        return Reply("User-agent: *\nDisallow: /book", content_type="text/plain")

    with Site() as other:
        other.pages["/robots.txt"] = slowly
        links = {number: other.url(f"/book/{number}") for number in range(1, 10)}
        site.pages = {f"/list/{page}": list_page(page, links=links) for page in (1, 2, 3)}
        urls = list(map(site.url, site.pages))
        result = crawl(urls=urls, ROBOTSTXT_OBEY=True, DOWNLOADER_MIDDLEWARES=middlewares, **joining)
    assert other.requested == ["/robots.txt"]
    assert len(result.items) == result.stats["treewrapper/detail/failed_links"] == 9


@pytest.mark.parametrize(
    ("meta", "slots"), [({"download_slot": "slow"}, {"slow"}), ({}, {"127.0.0.1", "localhost"})]
)
def test_a_slot_that_the_user_chose_is_kept_and_one_that_scrapy_chose_is_not(site, joining, meta, slots):
    class Own(Plain):
        async def start(self):
            self.crawler.signals.connect(self.note, scrapy.signals.request_reached_downloader)
            yield scrapy.Request(site.url("/list/1"), meta=meta)

        def note(self, request):
            self.noted.append(request.meta["download_slot"])

    stock(site, 2)
    site.pages["/list/2"] = list_page(2, links={4: site.url("/book/4").replace("127.0.0.1", "localhost")})
    result = crawl(Own, **joining)
    assert (len(result.noted), set(result.noted)) == (8, slots)


def test_a_permission_for_one_site_is_not_carried_to_another():
    parent = scrapy.Request("http://a.example/", meta={"allow_offsite": True, "dont_obey_robotstxt": True})
    kept = [
        request_after(parent, link, "utf-8", same_template=False).meta.keys() & parent.meta.keys()
        for link in ("/2", "http://b.example/")
    ]
    assert kept == [parent.meta.keys(), set()]


@pytest.mark.parametrize("by_redirect", [False, True])
def test_another_site_gets_no_key_from_default_headers_or_the_referer(site, tmp_path, by_redirect):
    heard = {}

    def listening(reply):
        def answer(request):
            heard[request.path] = dict(request.headers)
            return reply

        return answer

    with Site() as other:
        other.pages = {"/book/1": listening(detail_page(1)), "/robots.txt": listening("")}
        site.pages = {
            "/list/1?key=hush": list_page(1, links={1: "/out" if by_redirect else other.url("/book/1")}),
            "/out": Reply(status=302, headers={"Location": other.url("/book/1")}),
            "/book/2": listening(detail_page(2)),
        }
        crawl(
            urls=[site.url("/list/1?key=hush")],
            wrappers=[save_wrapper(tmp_path, "books"), save_wrapper(tmp_path, "detail")],
            follow={"books.link": "detail"},
            ROBOTSTXT_OBEY=True,
            DEFAULT_REQUEST_HEADERS={
                "Authorization": "Bearer hush",
                "X-Key": "hush",
                "Accept-Language": "de",
            },
        )
    assert heard["/book/2"]["Authorization"] == "Bearer hush"
    assert "hush" not in str([heard["/book/1"], heard["/robots.txt"]])
    assert (heard["/book/1"]["Accept-Language"], heard["/book/1"]["Referer"]) == ("de", site.url("/"))

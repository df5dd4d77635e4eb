import pytest
import scrapy

import scrapy_treewrapper as tw
from scrapy_treewrapper.crawling.following.joins import plan_joins
from tests.support.bookshop import detail_page, isbn, list_page, save_wrapper, stock, title, titles
from tests.support.crawl import Plain, crawl
from tests.support.server import Reply, Site


@pytest.fixture
def joining(tmp_path):
    wrappers = [save_wrapper(tmp_path, "books"), save_wrapper(tmp_path, "detail")]
    return {"wrappers": wrappers, "follow": {"books.link": "detail"}, "rank_field": "rank"}


def by_rank(result):
    return sorted(result.items, key=lambda item: item["rank"])


def test_the_second_wrappers_fields_join_the_record(site, joining):
    items = by_rank(crawl(urls=[stock(site)], **joining))
    assert [item["isbn"] for item in items] == [isbn(1), isbn(2), isbn(3)]
    assert list(items[0]) == ["title", "link", "price", "tags", "detail_title", "isbn", "rank", "keywords"]
    assert (items[0]["title"], items[0]["detail_title"]) == (title(1), f"{title(1)}, second edition")


def test_records_that_share_a_link_are_all_completed(site, joining):
    first = stock(site)
    site.pages["/list/1"] = list_page(1, links={2: "/book/1", 3: "/moved"})
    site.pages["/moved"] = Reply(status=302, headers={"Location": "/book/1"})
    assert crawl(urls=[first], **joining).column("isbn") == [isbn(1)] * 3


def test_a_record_is_emitted_whatever_becomes_of_its_link(site, joining, tmp_path):
    with Site() as closed:
        refused = closed.url("/book/1")
    (tmp_path / "local.html").write_text(detail_page(1))
    links = [
        *("/missing", "/allowed-error", "/data", "/private", "/foreign", refused, "/" + "x" * 3000),
        *(site.url("/book/1").replace("127.0.0.1", "localhost"), (tmp_path / "local.html").as_uri()),
    ]
    for page in (1, 2, 3):
        site.pages[f"/list/{page}"] = list_page(page, links=dict(enumerate(links, 1)))
    site.pages |= {
        "/allowed-error": Reply(detail_page(1), 410),
        "/data": Reply("{}", content_type="application/json"),
        "/robots.txt": Reply("User-agent: *\nDisallow: /private", content_type="text/plain"),
        "/private": detail_page(1),
        "/book/1": detail_page(1),
        "/foreign": "<p>Down for maintenance</p>",
    }
    own = type("Own", (Plain,), {"allowed_domains": ["127.0.0.1"], "handle_httpstatus_list": [410]})

    result = crawl(own, [site.url(f"/list/{page}") for page in (1, 2, 3)], ROBOTSTXT_OBEY=True, **joining)

    assert sorted(result.column("title")) == sorted(titles(9))
    assert result.column("isbn") == [None] * 9
    assert all(item["keywords"] for item in result.items)
    assert result.stats["treewrapper/detail/failed_links"] == 8
    assert result.stats["treewrapper/detail/empty_pages"] == 1


def test_the_depth_limit_loses_no_record(site, joining):
    class Own(Plain):
        def parse(self, response):
            yield response.follow("/list/2")

    result = crawl(Own, [stock(site)], DEPTH_LIMIT=1, **joining)
    assert len(result.items) == 6
    assert result.column("isbn").count(None) == 3


def test_a_login_is_not_sent_to_another_site(site, joining):
    class Own(Plain):
        async def start(self):
            yield scrapy.Request(site.url("/list/1"), headers={"Authorization": "Bearer mine"})

    received = {}

    def book(number):
        return lambda request: (
            received.update({number: request.headers["Authorization"]}) or detail_page(number)
        )

    with Site() as other:
        site.pages = {"/list/1": list_page(1, links={2: other.url("/book/2")}), "/book/1": book(1)}
        other.pages["/book/2"] = book(2)
        crawl(Own, **joining)
    assert received == {1: "Bearer mine", 2: None}


def test_links_chain_and_a_list_gives_an_item_for_each_of_its_records(site, joining, tmp_path):
    stock(site)
    site.pages["/shelf"] = "<h1>Nature</h1><a class='all' href='/list/2'>All books</a>"
    example = tw.Example(
        site.pages["/shelf"], [{"shelf": "Nature", "all": "/list/2"}], url=site.url("/shelf")
    )
    tw.learn([example]).save(tmp_path / "shelf.json")
    joining["wrappers"].append(tmp_path / "shelf.json")
    joining["follow"]["shelf.all"] = "books"

    result = crawl(urls=[site.url("/shelf")], **joining)

    assert sorted((item["shelf"], item["isbn"]) for item in result.items) == [
        ("Nature", isbn(n)) for n in (4, 5, 6)
    ]


@pytest.mark.parametrize(
    ("follow", "said"),
    [
        ({"books.lnk": "detail"}, 'Did you mean "books.link"?'),
        ({"books.link": "details"}, 'Did you mean "detail"?'),
        ({"books.tags": "detail"}, "holds a list"),
        ({"books.link": "detail", "detail.isbn": "books"}, "books to detail to books"),
    ],
)
def test_a_plan_that_cannot_work_is_refused(joining, follow, said):
    wrappers = dict(zip(("books", "detail"), map(tw.load, joining["wrappers"]), strict=True))
    with pytest.raises(tw.TreeWrapperError) as refusal:
        plan_joins(follow, wrappers)
    assert said in str(refusal.value)

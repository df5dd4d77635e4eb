"""A crawl is whole, or says that it is not."""

import json
import re

import pytest
import scrapy

import scrapy_treewrapper as tw
from tests.support.bookshop import detail_page, frame, isbn, list_page, save_wrapper, stock, title, titles
from tests.support.crawl import Plain, crawl
from tests.support.server import Reply

LOGIN = (
    "<title>Sign in</title><nav><ul>" + "".join(f"<li><a href='/m/{n}'>Menu {n}</a></li>" for n in range(10))
) + "</ul></nav><form><input name='user'><input type='password'></form>"
NO_RESULTS = frame("Catalogue", "<div class='books'>No results</div><nav class='pager'>{}</nav>")


def page(number, pager="", says=""):
    return list_page(number).replace("<nav class='pager'>", f"<p>{says}</p><nav class='pager'>{pager}")


def onward(number):
    return f"<a class='next' href='/list/{number}'>Next</a>"


def redirect(path):
    return Reply(status=302, headers={"Location": path})


def as_json(answer, status=200):
    return Reply(json.dumps(answer), status, "application/json")


def verdict_of(result):
    stat = result.stats["treewrapper/verdict"]
    assert result.verdict.startswith(f"The crawl is {stat}")
    return stat


@pytest.fixture
def paged(tmp_path):
    return {"wrappers": [save_wrapper(tmp_path, "paged")], "keywords": 0}


@pytest.fixture
def joining(tmp_path, paged):
    wrappers = [*paged["wrappers"], save_wrapper(tmp_path, "detail")]
    return {**paged, "wrappers": wrappers, "follow": {"paged.link": "detail"}}


THIRD_PAGES_THAT_STOP = {
    "pager": (page(3, "<a href='/list/4' aria-label='Go to next page'></a>"), 9, "Repair the wrapper"),
    "script": (page(3, "<a href='javascript:go(4)'>Next</a>"), 9, 'offers more with "next"'),
    "button": (page(3, "<button>Load more</button>"), 9, "load more"),
    "span": (page(3, says="7-9 of 15"), 9, "7-9 of 15"),
    "pages": (page(3, "<a href='#'>Next</a>", "Page 3 of 5"), 9, "page 3 of 5"),
    "redesign": (list_page(3).replace("class=", "data-was="), 6, "repair the wrapper"),
    "one field": (list_page(3).replace("span", "b").replace("price", "cost"), 9, '"price" is missing'),
    "login": (redirect("/login"), 6, "asks for a login"),
    "block": ("<h1>Are you a robot?</h1>", 6, "refuse the crawler"),
    "rate limit": (as_json({"error": "rate limit"}), 6, "rate limit"),
    "error": (Reply(status=503), 6, "status 503"),
    "gone": (Reply(status=404), 6, "status 404"),
    "blank": ("", 6, "it is empty"),
    "breakdown": (frame("Catalogue", "Something went wrong."), 6, "reports a fault"),
    "drop-down": (
        page(3, "<select><option>1<option>2<option selected>3<option>4</select>"),
        9,
        'offers more with "4"',
    ),
    "to itself": (redirect("/list/3"), 6, "given already"),
    "to the first": (redirect("/list/1"), 6, "given already"),
    "cut": (list_page(3, "/list/4").partition("<nav")[0], 9, "cut short"),
    "long address": (list_page(3, "/list/4?" + "x" * 3000), 9, "URLLENGTH_LIMIT"),
}


@pytest.mark.parametrize("kind", THIRD_PAGES_THAT_STOP)
def test_a_list_that_stops_for_no_known_reason(site, paged, kind):
    first = stock(site, 5)
    site.pages["/list/3"], records, said = THIRD_PAGES_THAT_STOP[kind]
    site.pages["/login"] = LOGIN
    result = crawl(urls=[first], **paged)
    assert result.column("title") == titles(records)
    assert (verdict_of(result), result.stats["treewrapper/lists/stopped"]) == ("incomplete", 1)
    assert f"The list at {first} was read to page" in result.verdict
    assert said in result.verdict


LAST_PAGES = {
    "plain": page(3),
    "idle link": page(3, "<a class='next' href='#'>Next</a>"),
    "drop-down": page(3, "<select name='page'><option>1<option>2<option selected>3</select>"),
    "page sizes": page(3, "<select name='size'><option>3<option>6<option>9</select>"),
    "disabled button": page(3, "<button disabled>Next</button>"),
    "button, but all are read": page(3, "<button>Next</button>", "7-9 of 9"),
    "gone, but all are read": page(3, onward(4), "9 results"),
    "rounded": page(3, says="7-9 of about 15"),
    "lower bound": page(3, says="7-9 of 100+"),
    "capped": page(3, "<a href='/list/2'>Previous</a>", "7-9 of 10,000"),
    "no results after it": page(3, onward(5)),
    "redirect to the last": page(3, onward(6)),
}


@pytest.mark.parametrize("kind", LAST_PAGES)
def test_a_list_that_ends(site, paged, kind):
    first = stock(site)
    site.pages |= {
        "/list/3": LAST_PAGES[kind],
        "/list/5": NO_RESULTS.format(""),
        "/list/6": redirect("/list/3"),
    }
    if kind.startswith("gone"):
        site.pages["/list/1"] = page(1, onward(2), "9 results")
    result = crawl(urls=[first], **paged)
    assert (result.column("title"), verdict_of(result)) == (titles(9), "whole")
    assert result.warnings == result.errors == []


@pytest.mark.parametrize(
    ("only_page", "expected"),
    [
        (NO_RESULTS.format(""), "whole"),
        (page(1, says="3 results"), "whole"),
        (page(1, says="Basket: 12 items"), "whole"),
        (page(1, "<a href='#'>Previous</a> <b>1</b> <a class='next' href='#'>Next</a>"), "whole"),
        (page(1).replace("</main>", "<div><button aria-label='Next'></button></div></main>"), "whole"),
        (page(1, says="47 results"), "incomplete"),
        (page(1, says="About 1,000 results"), "incomplete"),
        (page(1, "<a class='next' href='#'>Next</a>"), "incomplete"),
    ],
    ids=["no results", "all", "basket", "one number", "carousel", "more", "many more", "idle link"],
)
def test_a_list_of_one_page(site, paged, only_page, expected):
    site.pages["/list/1"] = only_page
    assert verdict_of(crawl(urls=[site.url("/list/1")], **paged)) == expected


def test_a_link_that_skips_pages_is_found_out_by_the_count(site, paged):
    site.pages = {"/list/1": page(1, onward(5), "Page 1 of 5"), "/list/5": page(5, says="Page 5 of 5")}
    assert "its pages end at 2" in crawl(urls=[site.url("/list/1")], **paged).verdict


def test_empty_pages_are_passed_and_endless_ones_end_the_list(site, paged):
    site.pages = {f"/list/{n}": NO_RESULTS.format(onward(n + 1)) for n in range(30)}
    site.pages |= {"/list/1": page(1, onward(2)), "/list/4": page(2, onward(5))}
    result = crawl(urls=[site.url("/list/1")], **paged)
    assert (result.column("title"), verdict_of(result), len(site.requested)) == (titles(6), "whole", 9)


@pytest.mark.parametrize("limit", [{"max_pages": 2}, {"DEPTH_LIMIT": 1}, {"CLOSESPIDER_ITEMCOUNT": 4}])
def test_a_limit_that_the_user_set_is_no_failure(site, paged, limit):
    result = crawl(urls=[stock(site, 20)], **paged, **limit)
    assert (verdict_of(result), result.stats["treewrapper/lists/limit"]) == ("whole", 1)


def test_the_default_page_limit_is_one(site, paged):
    site.pages = {f"/list/{n}": list_page(n, f"/list/{n + 1}") for n in range(1, 1002)}
    result = crawl(urls=[site.url("/list/1")], **paged)
    assert (len(result.items), verdict_of(result)) == (3000, "incomplete")
    assert "limit of 1000 pages" in result.verdict


def test_two_searches_that_share_a_next_address_are_not_taken_for_one(site, paged):
    site.pages = {f"/list/find-{n}": list_page(n, "/list/more") for n in (1, 2)} | {
        "/list/more": list_page(3)
    }
    result = crawl(urls=[site.url("/list/find-1"), site.url("/list/find-2")], **paged)
    assert "in 1 of 2 lists" in result.verdict
    assert "session" in result.verdict


class DropsRequests:
    async def process_spider_output(self, response, result):
        async for entry in result:
            if not isinstance(entry, scrapy.Request):
                yield entry


class Breaks:
    def process_item(self, item):
        raise KeyError("the pipeline's own fault")


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"SPIDER_MIDDLEWARES": {DropsRequests: 500}}, "never came"),
        ({"ITEM_PIPELINES": {Breaks: 500}}, "item was lost"),
        ({"FEEDS": {"/dev/full": {"format": "jsonl"}}}, "feed could not be written"),
    ],
)
def test_what_the_project_loses_counts_too(site, paged, settings, said):
    result = crawl(urls=[stock(site)], **paged, **settings)
    assert (verdict_of(result), said in result.verdict) == ("incomplete", True)


def test_a_wrapper_with_no_next_link_is_whole_if_the_spider_pages(site, tmp_path):
    class Pages(Plain):
        def parse(self, response):
            yield from response.follow_all(css="a.next")

    first, books = stock(site), [save_wrapper(tmp_path, "books")]
    assert "--next-page" in crawl(urls=[first], wrappers=books).verdict
    assert verdict_of(crawl(Pages, [first], wrappers=books)) == "whole"
    assert verdict_of(crawl(urls=[site.url(f"/list/{n}") for n in (3, 1, 2)], wrappers=books)) == "whole"


def test_a_start_page_that_is_redirected_past_the_wrapper(site, paged):
    site.pages = {"/list/1": redirect("/login"), "/login": LOGIN}
    assert "which no wrapper applies to" in crawl(urls=[site.url("/list/1")], **paged).verdict


@pytest.mark.parametrize(
    ("reply", "books", "expected"),
    [
        (Reply(status=404), [2, 7], "whole"),
        (Reply(status=404), range(1, 10), "incomplete"),
        (Reply(status=403), [2], "incomplete"),
        (redirect("/login"), [2], "incomplete"),
        (redirect("/list/1"), [2], "whole"),
        ("<h1>Page not found</h1>", [2], "whole"),
    ],
)
def test_a_few_dead_links_are_data_and_a_refused_join_is_not(site, joining, reply, books, expected):
    first = stock(site)
    site.pages |= {f"/book/{number}": reply for number in books} | {"/login": LOGIN}
    result = crawl(urls=[first], **joining)
    assert (len(result.items), verdict_of(result)) == (9, expected)


@pytest.mark.parametrize(
    ("lacking", "expected"), [([2, 5], "whole"), ([1, 2, 3], "whole"), (range(1, 10), "incomplete")]
)
def test_a_field_that_some_pages_lack_is_optional_and_one_that_all_lack_is_lost(
    site, joining, lacking, expected
):
    first = stock(site)
    site.pages |= {
        f"/book/{n}": detail_page(n).replace(f"<p class='isbn'>{isbn(n)}</p>", "") for n in lacking
    }
    assert verdict_of(crawl(urls=[first], **joining)) == expected


def test_a_page_of_another_template_gives_no_records(site, tmp_path):
    items = "".join(f"<li><a href='/b/{n}'>{title(n)}</a></li>" for n in range(1, 6))
    labels = [{"title": title(n)} for n in range(1, 6)]
    marked = (
        f"<body class='shop-page list-view'><main><ul>{items}</ul></main><p class='small-print site-footer'>"
    )
    login = LOGIN.replace("nav>", "main>").replace("/m/", "/b/")
    for name, html in ("bare", f"<main><ul>{items}</ul></main>"), ("marked", marked):
        wrapper = tw.learn([tw.Example(html, labels, complete=True)])
        assert len(wrapper.extract(login)) == 10
        wrapper.save(tmp_path / f"{name}.json")
    site.pages["/"] = login
    result = crawl(urls=[site.url()], wrappers=[tmp_path])
    assert (result.items, verdict_of(result)) == ([], "incomplete")


def serve_offsets(site, folder, count, past_the_end, **about):
    """An API that counts from 1, with four books to a page."""

    def books(first):
        return [
            {"title": title(n), "price": n + 0.5, "shelf": f"Row {n}"}
            for n in range(first, min(first + 4, count + 1))
        ]

    site.pages = {f"/api?startIndex={n}": as_json({**about, "books": books(n)}) for n in range(1, count + 1)}
    site.pages |= {f"/api?startIndex={n}": past_the_end for n in range(count + 1, count + 6)}
    site.pages["/api"] = site.pages["/api?startIndex=1"]
    example = tw.Example(
        site.pages["/api"].body, books(1), url=site.url("/api"), next_page="/api?startIndex=5"
    )
    tw.learn([example], url_patterns=["*/api*"]).save(folder / "api.json")
    return {"urls": [site.url("/api")], "wrappers": [folder / "api.json"]}


@pytest.mark.parametrize(
    ("past_the_end", "about", "expected"),
    [
        (as_json({"books": []}), {}, "whole"),
        (as_json([]), {"total": 18}, "whole"),
        (as_json({}, 404), {}, "whole"),
        (as_json({}, 400), {"total": 18}, "whole"),
        (as_json({}, 404), {"total": 10000}, "whole"),
        (as_json({}, 404), {"total": 47}, "incomplete"),
        (as_json({}, 404), {"has_more": True}, "incomplete"),
        (as_json({"books": [], "total": 0}), {"total": 47}, "incomplete"),
        (as_json({"books": []}), {"total": 1234}, "incomplete"),
        (as_json({"books": []}), {"total": 47}, "incomplete"),
        (as_json({"books": [], "error": "quota used up"}), {}, "incomplete"),
        (as_json({"message": "rate limit"}), {}, "incomplete"),
        (as_json({"message": "Internal server error"}), {}, "incomplete"),
        (Reply("<html><h1>We will be back soon</h1></html>"), {}, "incomplete"),
    ],
)
def test_an_api_that_counts_from_one(site, tmp_path, past_the_end, about, expected):
    result = crawl(**serve_offsets(site, tmp_path, 18, past_the_end, **about), keywords=0)
    assert (result.column("title"), verdict_of(result)) == (titles(18), expected)


def test_a_stored_step_that_skips_records_is_found_out(site, tmp_path):
    options = serve_offsets(site, tmp_path, 18, as_json({"books": []}))
    stored = json.loads((tmp_path / "api.json").read_text())
    (tmp_path / "api.json").write_text(
        json.dumps(stored | {"next_page": {"parameter": "startIndex", "step": 5}})
    )
    assert "skipped or repeated" in crawl(**options).verdict


@pytest.mark.parametrize("link", ["#", "javascript:void(0)", "javascript:go(2)"])
def test_a_next_link_that_only_a_script_follows_is_not_learned(link):
    example = tw.Example(
        list_page(1, link), [{"title": title(1)}], url="http://shop.example/", next_page="Next"
    )
    with pytest.raises(tw.TreeWrapperError, match="only a script"):
        tw.learn([example])


def test_a_redesigned_pager_is_diagnosed_and_repaired(site, paged, tmp_path):
    first = stock(site)
    for n in (1, 2):
        site.pages[f"/list/{n}"] = page(n, f"<a href='/list/{n + 1}' aria-label='Go to next page'></a>")
    wrapper, changed = (
        tw.load(paged["wrappers"][0]),
        scrapy.http.HtmlResponse(first, body=site.pages["/list/1"].encode()),
    )
    assert [problem.kind for problem in wrapper.diagnose(changed)] == ["next_link_missed"]
    assert tw.repair(wrapper, [changed]).next_page(site.pages["/list/2"], site.url("/list/2")) == site.url(
        "/list/3"
    )

    result = crawl(urls=[first], **paged, repair="use", failed_pages_dir=tmp_path / "failed")
    assert (result.column("title"), verdict_of(result)) == (titles(9), "whole")


@pytest.mark.parametrize("path", ["/list/42", "/list/maps?start_year=2020", "/list/maps?page=3"])
@pytest.mark.parametrize("more", [{"pager": "<button>Load more</button>"}, {"says": "1-3 of 47"}])
def test_no_address_excuses_a_list_that_offers_more(site, paged, path, more):
    site.pages[path] = page(1, **more)
    assert verdict_of(crawl(urls=[site.url(path)], **paged)) == "incomplete"


@pytest.mark.parametrize(("last", "expected"), [(5, "whole"), (3, "incomplete")])
def test_a_spider_that_names_the_pages_must_name_the_last(site, paged, last, expected):
    site.pages = {f"/list/all?page={n}": page(n, says=f"Page {n} of 5") for n in range(1, last + 1)}
    assert verdict_of(crawl(urls=map(site.url, site.pages), **paged)) == expected


@pytest.mark.parametrize("third", [redirect("/list/2"), NO_RESULTS.format("")], ids=["repeat", "no results"])
@pytest.mark.parametrize("by_numbers", [False, True])
def test_what_the_first_page_promised_is_remembered(site, paged, third, by_numbers):
    first = stock(site, 5)
    numbers = "<b>1</b> " + " ".join(f"<a href='/list/{n}'>{n}</a>" for n in range(2, 6))
    site.pages["/list/1"] = page(1, numbers + onward(2)) if by_numbers else page(1, onward(2), "1-3 of 1234")
    site.pages["/list/3"] = third
    assert verdict_of(crawl(urls=[first], **paged)) == "incomplete"


def test_repeated_records_do_not_make_up_for_missing_ones(site, paged):
    first = stock(site)
    site.pages["/list/1"] = page(1, onward(2), "9 results")
    books = [re.findall(r"<div class='book'>.*?</div>", list_page(n)) for n in (2, 3)]
    site.pages["/list/3"] = list_page(3).replace(books[1][0], books[0][0])
    assert "its pages end at 8" in crawl(urls=[first], **paged).verdict


def test_a_page_that_says_it_is_the_last_is_not_left_by_its_link(site, paged):
    site.pages = {f"/list/{n}": page(n, onward(n + 1), f"Page {min(n, 2)} of 2") for n in range(1, 9)}
    result = crawl(urls=[site.url("/list/1")], **paged)
    assert (len(result.items), verdict_of(result)) == (6, "whole")


@pytest.mark.parametrize(
    ("query", "headers"),
    [("?per_page=3", {}), ("", {"Link": '</api?page=2>; rel="next"'}), ("", {"X-Total-Count": 47})],
)
def test_a_bare_array_can_show_that_there_is_more(site, tmp_path, query, headers):
    books = [{"title": title(n), "price": n + 0.5} for n in (1, 2, 3)]
    tw.learn([tw.Example(json.dumps(books), books)]).save(tmp_path / "api.json")
    site.pages[f"/api{query}"] = Reply(json.dumps(books), content_type="application/json", headers=headers)
    assert verdict_of(crawl(urls=[site.url(f"/api{query}")], wrappers=[tmp_path])) == "incomplete"

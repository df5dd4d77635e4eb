"""Which form a search is typed into, and what is sent."""

from urllib.parse import parse_qsl

import pytest
from scrapy import Request
from scrapy.http import HtmlResponse

import scrapy_treewrapper as tw
from tests.support.cli import treewrapper

SEARCH = '<form action="/find"><input name="q"><button>Search</button></form>'
NEVER = {
    "login": '<form method="post"><input name="q"><input type="password" name="p"></form>',
    "login by GET": '<form action="/login"><input name="name"></form>',
    "sign-up": '<form method="post"><input name="text"><input type="submit" value="Sign up"></form>',
    "newsletter": '<form><input name="email" placeholder="Your e-mail"><button>Go</button></form>',
    "basket": '<form action="/cart/add" method="post"><input name="q" value="1"></form>',
    "comment": '<form method="post"><input name="keywords"><textarea name="body"></textarea></form>',
    "any other POST": '<form method="post" action="/x"><input name="name"><button>OK</button></form>',
}


def request_on(markup, query="green tea", encoding="utf-8", **options):
    url = "https://shop.example/en/home?lang=en"
    response = HtmlResponse(url, body=f"<body>{markup}", encoding=encoding, request=Request(url))
    return tw.search_request(response, query, **options)


@pytest.mark.parametrize("other", NEVER.values(), ids=NEVER)
def test_a_form_that_changes_something_is_never_sent(other):
    assert request_on(other + SEARCH).url == "https://shop.example/find?q=green+tea"
    for options in ({}, {"form": "form"}):
        with pytest.raises(tw.TreeWrapperError, match="has no"):
            request_on(other, **options)


def test_it_sends_what_a_browser_would():
    request = request_on("""<form id="f" method="POST" action="results?v=2">
        <input type="hidden" name="token" value="a&b"><input name="place" placeholder="Location">
        <input type="search" name="words"><input type="checkbox" name="new" checked>
        <input type="checkbox" name="used"><input name="off" value="1" disabled>
        <input type="submit" name="save" value="Save"><input type="submit" name="go" value="Search"></form>
        <select name="sort" form="f"><option>date<option selected>price</select>""")
    assert (request.method, request.url) == ("POST", "https://shop.example/en/results?v=2")
    assert dict(parse_qsl(request.body.decode(), keep_blank_values=True)) == {
        "token": "a&b",
        "place": "",
        "words": "green tea",
        "new": "on",
        "go": "Search",
        "sort": "price",
    }


def test_the_words_are_in_the_encoding_of_the_page():
    assert request_on(SEARCH, "thé", "cp1252").url.endswith("?q=th%E9")
    assert request_on(SEARCH, "a&b=#é").url.endswith("?q=a%26b%3D%23%C3%A9")


def test_another_form_and_other_fields():
    page = SEARCH + '<form id="jobs" action="/jobs"><input name="role"><input name="town"></form>'
    request = request_on(page, form="#jobs", fields={"role": "cook", "town": "{query}"}, priority=3)
    assert (request.url, request.priority) == ("https://shop.example/jobs?town=green+tea&role=cook", 3)
    with pytest.raises(tw.TreeWrapperError, match=r'no field "city"\. It has: role, town'):
        request_on(page, form="#jobs", fields={"city": "Oslo"})
    with pytest.raises(tw.TreeWrapperError, match="CSS selector"):
        request_on(page, form="[")


def test_a_box_with_no_form_needs_javascript():
    with pytest.raises(tw.TreeWrapperError, match="needs JavaScript"):
        request_on('<div><input type="search" id="box"></div>')


def test_a_form_that_only_a_script_heeds_gives_no_records(site, tmp_path):
    offers = "".join(f'<li><h3><a href="/p/{n}">Offer number {n}</a></h3><b>${n}.50</b>' for n in range(9))
    site.pages["/"] = site.pages["/?q=kettle"] = (
        f'<form><input type="search" name="q"></form><ul>{offers}</ul>'
    )
    done = treewrapper("crawl", site.url(), "--query", "kettle", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert "JavaScript" in done.stderr

"""Whether a site has heeded a search whose form may be sent by a script."""

import pytest
from scrapy import Request
from scrapy.http import HtmlResponse

from scrapy_treewrapper import search_request
from scrapy_treewrapper.crawling.following.searches import why_unheeded

FORM = '<form action="#"><input type="search" name="q"><button>Search</button></form>'
IDLE_NOTICE = "<footer>No results? Ask us.</footer>"


def response_to(request, html):
    return HtmlResponse(request.url, body=html, encoding="utf-8", request=request)


@pytest.mark.parametrize("footer", ["", IDLE_NOTICE])
@pytest.mark.parametrize(
    ("answer", "is_heeded"),
    [("Another advert", False), ("We found no products.", True), ("Results for oolong", True)],
)
def test_only_a_new_notice_or_the_words_show_that_a_search_was_made(footer, answer, is_heeded):
    home = response_to(Request("https://shop.example/"), f"{FORM}<p>An advert</p>{footer}")
    answered = response_to(search_request(home, "oolong"), f"{FORM}<p>{answer}</p>{footer}")
    assert (why_unheeded(answered) is None) == is_heeded

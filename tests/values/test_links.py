"""Addresses of links and pictures."""

import pytest

from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.values.links import absolute
from scrapy_treewrapper.values.pictures import largest_in_srcset, picture_address, srcset_candidates


@pytest.mark.parametrize(
    ("link", "address"),
    [
        ("\x01 /a\n/b\tc \x1f", "https://shop.example/a/bc"),
        ("\\a\\b?c=\\d", "https://shop.example/a/b?c=\\d"),
        ("\\\\cdn.example\\a", "https://cdn.example/a"),
        ("ht\ntps://other.example/a", "https://other.example/a"),
        ("https://other.example/a/../b/./c?d=/../e", "https://other.example/b/c?d=/../e"),
        ("https://other.example/.well-known/a?", "https://other.example/.well-known/a?"),
        ("чай?q=é", "https://shop.example/list/чай?q=é"),
        ("mailto:a\\b@shop.example", "mailto:a\\b@shop.example"),
        ("//[broken", "//[broken"),
    ],
)
def test_links_are_cleaned(link, address):
    assert absolute("https://shop.example/list/1", link) == address


def test_srcset():
    assert srcset_candidates(" a.jpg, w_9,h_9/b.jpg 1.5x,c.jpg  2x , d.jpg 2q, e.jpg (a, b),,") == [
        *(("a.jpg", 1), ("w_9,h_9/b.jpg", 1.5), ("c.jpg", 2))
    ]
    assert [largest_in_srcset(text) for text in ("b 1200w, a 600w", "a 200w", "a", "", " , ")] == [
        *"baa",
        "",
        "",
    ]


@pytest.mark.parametrize(
    "html",
    [
        '<img id=x src="/a.jpg" data-src="/zoom.jpg">',
        '<img id=x src="data:image/gif;base64,R0lG" data-src="/a.jpg">',
        '<img id=x class="lazyload" src="/blurred.jpg" data-src="/a.jpg">',
        '<img id=x src="/img/blank.gif" data-original="/a.jpg">',
        '<img id=x data-lazy="true" data-big-picture="/a.jpg">',
        '<img id=x src="" data-srcset="/small.jpg 100w, /a.jpg 900w">',
        '<img id=x src="/spinner.svg"><noscript><img src="/a.jpg"></noscript>',
        '<picture id=x><source srcset="/a.jpg"><img></picture>',
        "<div id=x style=\"color: red; background: #fff url('/a.jpg') no-repeat\"></div>",
        '<div id=x style="background-image: linear-gradient(red, blue), url(/a.jpg)"></div>',
        '<div id=x data-bg="url(/a.jpg)"></div>',
    ],
)
def test_the_picture_that_is_shown(html):
    assert picture_address(as_page(html).root.find(".//*[@id='x']")) == "/a.jpg"


def test_a_picture_with_nothing_better():
    images = as_page(
        '<img src="data:,"><img src="/placeholder.png"><img src="/grey-shirt.jpg" data-hover="/back.jpg">'
    ).root.iter("img")
    assert [picture_address(image) for image in images] == ["", "/placeholder.png", "/grey-shirt.jpg"]

import pytest

from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.labeller.choices import choices_for, part_of
from scrapy_treewrapper.labeller.sheet import Sheet

HERE = "http://shop.example/tea/"


def offered(html, **click):
    sheet = Sheet("page.html", as_page(html, HERE))
    [element] = sheet.page.root.xpath("//*[@id='it']")
    return [(choice.title, choice.value) for choice in choices_for(sheet, element, **click)]


def test_text_comes_first_then_the_link_then_attributes():
    assert offered('<a href="1" title="All of it" onclick="go()"><span id="it">Green\n tea</span></a>') == [
        ("Text", "Green tea"),
        ("Link", "http://shop.example/tea/1"),
        ("@id", "it"),
        ("@title", "All of it"),
        ("Yes", "yes"),
        ("No", "no"),
    ]


@pytest.mark.parametrize(
    ("html", "click", "first"),
    [
        ('<h2><a>Green <b id="it">tea</b></a></h2>', {}, ("Text", "Green tea")),
        ('<p>Price: <b id="it">4.50</b></p>', {}, ("Text", "4.50")),
        ('<p id="it">93 points</p>', {"selected": "93 "}, ("Selection", "93")),
        ('<p id="it">Ann Road<br>Leeds</p>', {"run": "Leeds"}, ("This line", "Leeds")),
        ('<a href="/"><img id="it" src="a.png"></a>', {}, ("Image", "http://shop.example/tea/a.png")),
        ('<meta id="it" name="author" content="Kew">', {}, ("@content", "Kew")),
        ('<meta id="it" property="og:image" content="a.png">', {}, ("Image", f"{HERE}a.png")),
        (
            '<img id="it" class="lazy" src="data:image/gif;base64,R0" data-src="a.png">',
            {},
            ("Image", f"{HERE}a.png"),
        ),
        ('<img id="it" src="/blank.gif" data-srcset="a.png 1x, b.png 2x">', {}, ("Image", f"{HERE}b.png")),
        (
            '<p id="it"><img class="lazy"><noscript><img src="a.png"></noscript></p>',
            {},
            ("Image", f"{HERE}a.png"),
        ),
        ('<div id="it" style="background: url(a.png)"></div>', {}, ("Image", f"{HERE}a.png")),
        ('<a href="2"><i id="it" class="arrow"></i></a>', {}, ("Link", f"{HERE}2")),
        ('<p><i id="it" class="on"></i><i class="on"></i><i class="off"></i></p>', {}, ("Count", "2")),
        ('<p><span id="it" class="r4" aria-label="4 of 5"></span></p>', {}, ("@aria-label", "4 of 5")),
        ('<p id="it"><del>$40</del> $30</p>', {}, ("Text", "$30")),
    ],
)
def test_the_first_choice_is_what_a_click_most_likely_means(html, click, first):
    assert offered(html, **click)[0] == first


def test_a_selection_is_spelled_as_extraction_spells_it():
    assert part_of("Ann Road Leeds LS1", "RoadLeeds\n") == ("Road Leeds", 3)
    assert part_of("Ann Road", "York") == part_of("Ann Road", " ") == ("", 0)
    assert part_of("2 colours, 2 days", "2", near=9) == ("2", 9)

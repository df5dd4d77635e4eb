import pytest

from scrapy_treewrapper.documents.page import as_page
from scrapy_treewrapper.labeller.choices import choices_for, part_of
from scrapy_treewrapper.labeller.sheet import Sheet


def offered(html, **click):
    sheet = Sheet("page.html", as_page(html, "http://shop.example/tea/"))
    [element] = sheet.page.root.xpath("//*[@id='it']")
    return [(choice.title, choice.value) for choice in choices_for(sheet, element, **click)]


def test_text_comes_first_then_the_link_then_attributes():
    assert offered('<a href="1" title="All of it" onclick="go()"><span id="it">Green\n tea</span></a>') == [
        ("Text", "Green tea"),
        ("Link", "http://shop.example/tea/1"),
        ("@id", "it"),
        ("@title", "All of it"),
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
    ],
)
def test_the_first_choice_is_what_a_click_most_likely_means(html, click, first):
    assert offered(html, **click)[0] == first


def test_a_selection_is_spelled_as_extraction_spells_it():
    assert part_of("Ann Road Leeds LS1", "RoadLeeds\n") == "Road Leeds"
    assert part_of("Ann Road", "York") == part_of("Ann Road", " ") == ""

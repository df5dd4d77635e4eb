"""The text that a visitor sees."""

import pytest

from scrapy_treewrapper.documents import text
from scrapy_treewrapper.documents.amounts import amount_of
from scrapy_treewrapper.documents.captions import caption_key
from scrapy_treewrapper.documents.inputs import as_page


def marked(html):
    return as_page(html).root.find(".//*[@id='x']")


@pytest.mark.parametrize(
    ("html", "seen"),
    [
        ('<i style="DISPLAY: none">009</i>9<b hidden>1</b><!-- c -->', "9"),
        ('<span class="a sr-only">Price</span>9<i class="u-visually-hidden">!</i>', "9"),
        ("<template>a</template><noscript>b</noscript>9", "9"),
        ('<del><b>$40.00</b></del> <i style="text-decoration: line-through">was 1 299 kr</i> $9', "$9"),
        ("It was <s>good</s> fine", "It was good fine"),
        ('<i class="sr-only md:not-sr-only">a</i> <i class="not-sr-only">b</i>', "a b"),
        ('<span class="sr-only">Only this</span>', "Only this"),
    ],
)
def test_hidden_parts_are_left_out(html, seen):
    element = marked(f"<div id=x>{html}</div>")
    assert text.seen_text(element) == text.text_of(element, text.hidden_parts(element)) == seen


def test_every_way_of_reading_can_leave_parts_out():
    element = marked("<p id=x><u>Size:</u> a<i hidden>?</i>b<br>c<b><i hidden>?</i></b></p>")
    hidden = text.hidden_parts(element)
    assert text.lines_of(element, hidden) == ["Size: ab", "c"]
    assert text.text_nodes_of(element, hidden) == ["ab", "c"]
    assert text.own_text_of(element, hidden) == "Size: ab c"
    assert text.text_after(element[0], hidden) == "ab"


def test_unseen_elements_of_a_page():
    page = as_page(
        '<template><a></a></template><s><b>€5</b></s><s><u>word</u></s><i style="text-decoration:line-through">$4</i>'
    )
    assert [element.tag for element in page.root.iter() if element in page.unseen] == [
        "template",
        "a",
        "s",
        "b",
        "i",
    ]


def test_paragraphs_keep_breaks_and_code():
    element = marked(
        "<div id=x>One\n <a>link</a><p>Two<br>lines<br><br>apart</p><blockquote>Quoted</blockquote>"
        "<pre>\nif a:\n    <b>b</b>()<br>end\n</pre>after<ul><li>x</li><li>y</li></ul></div>"
    )
    assert text.paragraphs_of(element, set(element.iter("blockquote"))) == (
        "One link\n\nTwo\nlines\n\napart\n\nif a:\n    b()\nend\n\nafter\n\nx\ny"
    )


@pytest.mark.parametrize(
    "html",
    [
        "<h2 id=x>Plot</h2><p>A</p><h3>B</h3>C<h2>Cast</h2><p>D</p>",
        "<h3 id=x>Plot</h3>A<p>B</p><p>C</p><section><h2>Cast</h2><p>D</p></section>",
        "<div><h2 id=x>Plot</h2><span>[edit]</span></div><p>A</p><div><h3>B</h3></div><p>C</p><div><h2>Cast</h2></div>D",
        "<h2><span id=x>Plot</span><span>[edit]</span></h2><p>A</p><h3>B</h3><p>C</p><h2>Cast</h2>",
        "<div><h2 id=x>Plot</h2><p>A</p><p>B</p><p>C</p></div><p>D</p>",
        "<dl><dt id=x>Plot</dt><dd><p>A</p><p>B</p><p>C</p></dd><dt class=last>Cast</dt><dd>D</dd></dl>",
        "<p><b id=x>Plot</b></p><p>A</p><p>B</p><p>C</p><p><b>Cast</b></p><p>D</p>",
        "<div><b id=x>Plot</b>A<br><br>B<br><br>C<b>Cast</b>D</div>",
    ],
)
def test_the_section_after_a_heading(html):
    assert text.section_after(marked(html)) == "A B C"
    assert text.section_after(marked(html), paragraphs=True) == "A\n\nB\n\nC"


def test_a_section_does_not_leave_its_heading_s_own_box():
    assert text.section_after(marked("<div><h2 id=x>Colour</h2><span>Red</span></div><p>Other</p>")) == "Red"


@pytest.mark.parametrize(
    ("html", "amount"),
    [
        ("€23<sup>95</sup>", "€23.95"),
        ("<i>$</i><b>1,299</b> <small>00</small>", "$1299.00"),
        ("<b>1.299<i>,</i></b><sup>95 €</sup>", "1299.95 €"),
        ("23<sup>,95</sup>", "23.95"),
        ("23.50 <b>12</b>", "23.50 12"),
        ("23 <b>20%</b>", "23 20%"),
        ("23 m<sup>2</sup>", "23 m2"),
        ("<p>23</p><p>95</p>", "23 95"),
    ],
)
def test_cents_in_an_element_of_their_own(html, amount):
    assert amount_of(marked(f"<div id=x>{html}</div>")) == amount


def test_captions_compare_without_case_and_colons():
    assert caption_key(" Largest\xa0 Town :") == caption_key("largest town：") == "largest town"


def test_deep_trees_need_no_recursion():
    element = marked("<div id=x>" + "<span>" * 2000 + "5")
    assert {read(element) for read in (text.seen_text, text.paragraphs_of, amount_of)} == {"5"}

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_treewrapper import TreeWrapperError
from scrapy_treewrapper.rewriting import learn_rules, markup

HTML = learn_rules([("<b>a</b>", "<i>a</i>")])
XML = learn_rules([("<r><b>a</b></r>", "<r><i>a</i></r>")])


@pytest.mark.parametrize(
    "source",
    [
        "text <b>a</b> tail",
        "<title>t</title><td><b>a</b></td>",
        '<b title="&quot;&amp;">a</b><br><img src="é x.png"><!-- c --><pre>\n\n x</pre>',
        "<script>if (a < b && c) {}</script><b>a</b><textarea>&lt;p&gt;</textarea>",
        '<video><source src="a"><source src="b"></video>x<wbr>y<b>a</b><o:p></o:p>',
        '<!DOCTYPE html>\n<html lang="en"><head><title>t</title></head><body><b>a</b></body></html>',
    ],
)
def test_html_is_otherwise_unchanged(source):
    assert HTML.apply(source) == source.replace("<b>", "<i>").replace("<b ", "<i ").replace("</b>", "</i>")


def test_xml_is_otherwise_unchanged():
    source = (
        '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE r SYSTEM "r.dtd">\n<?style a?>\n'
        '<r xmlns="urn:a" xmlns:N="urn:n" N:k="a&#10;b"><b>é &amp;</b><N:b/><B/><!--c--></r>'
    )
    assert XML.apply(source) == source.replace("<b>", "<i>").replace("</b>", "</i>")


def test_markup_that_no_rule_touches_comes_back_as_it_was():
    assert HTML.apply("<P CLASS=a>&eacute; & <u>") == "<P CLASS=a>&eacute; & <u>"


def test_text_after_the_end_of_the_document_is_kept():
    assert HTML.apply("<b>a</b></body></html> b <b>c</b>") == "<i>a</i> b <i>c</i>"


def test_text_stays_text():
    unwrap = learn_rules([("<div><xmp>a</xmp></div>", "<div>a</div>")])
    assert unwrap.apply("<xmp><img src=x></xmp>") == "&lt;img src=x&gt;"
    to_style = learn_rules([("<b>a</b>", "<style>a</style>")])
    assert to_style.apply("<b>&lt;/style&gt;&lt;img&gt;</b>") == "<style><\\/style><img></style>"


def test_external_entities_are_never_read(tmp_path, site):
    (tmp_path / "local.txt").write_text("local")
    for address in ((tmp_path / "local.txt").as_uri(), site.url("/entity")):
        with pytest.raises(TreeWrapperError, match="defined outside the document"):
            XML.apply(f'<!DOCTYPE r [<!ENTITY e SYSTEM "{address}">]><r><b>&e;</b></r>')
        assert XML.apply(f'<!DOCTYPE r [<!ENTITY % e SYSTEM "{address}"> %e;]><r><b/></r>').endswith(
            "<r><i/></r>"
        )
        assert XML.apply(f'<!DOCTYPE r SYSTEM "{address}"><r><b/></r>').endswith("<r><i/></r>")
    assert site.requested == []


def test_internal_entities_are_expanded_within_bounds():
    assert XML.apply('<!DOCTYPE r [<!ENTITY e "tea">]><r><b>&e;</b></r>').endswith("<r><i>tea</i></r>")
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    with pytest.raises(TreeWrapperError):
        XML.apply(f'<!DOCTYPE r [<!ENTITY e0 "{"x" * 1000}">{levels}]><r>&e10;</r>')


def test_xml_that_would_come_out_broken_is_refused():
    unwrap = learn_rules([("<all><r>a</r></all>", "<r>a</r>")])
    with pytest.raises(TreeWrapperError, match="would not be well-formed XML"):
        unwrap.apply("<all><r>a</r><r>b</r></all>")
    with pytest.raises(TreeWrapperError, match="would not be well-formed XML"):
        unwrap.apply('<all xmlns:n="urn:n"><r><n:t/></r></all>')


@pytest.mark.parametrize("rules", [HTML, XML])
def test_limits(rules, monkeypatch):
    assert rules.apply("<b>" * 2040 + "a" + "</b>" * 2040) == "<i>" * 2040 + "a" + "</i>" * 2040
    with pytest.raises(TreeWrapperError, match="limit of 2,048 levels"):
        rules.apply("<b>" * 3000 + "a" + "</b>" * 3000)
    monkeypatch.setattr(markup, "MAX_NODES", 100)
    with pytest.raises(TreeWrapperError, match="limit of 100 elements"):
        rules.apply("<r>" + "<b>a</b>" * 100 + "</r>")


def test_a_huge_text_is_whole():
    text = "x" * 12_000_000
    assert HTML.apply(f"<b>{text}</b>") == f"<i>{text}</i>"


PIECES = [
    "<b>",
    "</b>",
    "<r>",
    "</r>",
    "<html>",
    "</html>",
    "<!--",
    "-->",
    "<?x",
    "<!DOCTYPE",
    ">",
    "&",
    "\0",
    "\ud800",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join), st.sampled_from([HTML, XML]))
def test_any_text_gives_a_result_or_our_error(source, rules):
    try:
        assert isinstance(rules.apply(source), str)
    except TreeWrapperError:
        assert rules is XML

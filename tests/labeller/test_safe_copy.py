import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.errors import PageError
from scrapy_treewrapper.labeller.sheet import MAX_ELEMENTS, Sheet
from scrapy_treewrapper.labeller.view import Styling, safe_copy

STYLED = """<link rel="stylesheet" href="/a.css"><link rel="preload" href="/b.js">
<style>p {color: red}</style>
<p class="x" hidden>Tea <img src="/c.png" srcset="/d.png 2x"></p>"""


def copy_of(html, look=Styling.EMBEDDED):
    return safe_copy(Sheet("page.html", as_page(html, "http://shop.example/")), look)


def test_no_address_is_copied_unless_the_user_allows_it():
    for look in (Styling.EMBEDDED, Styling.PLAIN):
        assert not any(part in json.dumps(copy_of(STYLED, look)) for part in (".css", ".png", ".js", "http"))
    allowed = json.dumps(copy_of(STYLED, Styling.SITE))
    assert "http://shop.example/a.css" in allowed
    assert "http://shop.example/c.png" in allowed
    assert "b.js" not in allowed


def test_a_missing_address_is_not_the_pages_own():
    nodes = copy_of('<link rel="stylesheet"><p><img><img src=" "></p>', Styling.SITE)["nodes"]
    assert "shop.example" not in json.dumps(nodes)


def test_the_plain_look_hides_nothing():
    assert "color" in json.dumps(copy_of(STYLED))
    assert not any(
        part in json.dumps(copy_of(STYLED, Styling.PLAIN)) for part in ("color", "hidden", "class")
    )


ACTIVE_TAGS = ["script", "iframe", "object", "embed", "meta", "base", "link", "svg", "video", "area"]
ACTIVE_ATTRIBUTES = ["onclick", "onerror", "href", "src", "action", "formaction", "name", "srcdoc", "ping"]


@given(
    st.lists(
        st.tuples(
            st.sampled_from(
                [*ACTIVE_TAGS, "form", "a", "img", "input", "button", "/a", "/form", "x:y", "math"]
            ),
            st.sampled_from(ACTIVE_ATTRIBUTES),
        ),
        max_size=8,
    ),
    st.sampled_from(Styling),
)
def test_nothing_active_survives(tags, look):
    html = "".join(f'<{tag} {attribute}="javascript:run()">' for tag, attribute in tags)
    for _, tag, attributes, _ in (node for node in copy_of(html, look)["nodes"] if len(node) == 4):
        assert tag not in ACTIVE_TAGS
        assert not set(attributes) & set(ACTIVE_ATTRIBUTES)


def test_a_form_leads_nowhere_and_its_controls_name_nothing():
    html = '<form class="card" action="/buy" method="post"><input id="matches" name="parentNode"></form>'
    assert [node[1:3] for node in copy_of(html)["nodes"][-2:]] == [["form", {"class": "card"}], ["input", {}]]


def test_text_after_comments_scripts_and_the_end_of_the_page_is_kept():
    nodes = copy_of("<p>a<!-- b -->c<script>d</script>e</p></body></html><p>f</p>")["nodes"]
    assert [node[1] for node in nodes if len(node) == 2] == ["a", "c", "e", "f"]


def test_a_page_past_the_limit_is_refused():
    with pytest.raises(PageError, match="too many to show"):
        copy_of("<br>" * MAX_ELEMENTS)

"""The Tree-Wrapper as Sakamoto, Arimura and Arikawa define it."""

from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

import scrapy_treewrapper as tw
from scrapy_treewrapper.documents.page import Page
from scrapy_treewrapper.induction.papers.classic import compose, compose_labels, path_of
from scrapy_treewrapper.wrappers.grouping import tuples
from scrapy_treewrapper.wrappers.notation import read_path, write_path
from scrapy_treewrapper.wrappers.selecting import compiled
from tests.support.learning import URL, example, extract


def classic(*examples):
    return tw.learn(examples, method="tree-classic")


def label(text):
    return read_path(f"> {text}")[0]


def test_example_2_groups_nodes_into_tuples():
    name, address, phone = range(3)
    nodes = [(name, 3), (address, 4), (phone, 5), (phone, 6), (name, 8), (phone, 9)]
    assert tuples(nodes, [True] * 3) == [[[3], [4], [5, 6]], [[8], [], [9]]]


def address_list(*entries):
    parts = (
        f"<p><b>{e['name']}</b>{''.join(f'<i>{a}</i>' for a in [e.get('address')] if a)}"
        + "".join(f"<tt>{phone}</tt>" for phone in e["phone"])
        + "</p>"
        for e in entries
    )
    return "".join(parts)


def test_example_2_has_a_field_with_two_values_and_one_with_none():
    entries = [
        {"name": "Bakery", "address": "1 Mill Lane", "phone": ["555-01", "555-02"]},
        {"name": "Garage", "phone": ["555-03"]},
    ]
    wrapper = classic(example(address_list(*entries), *entries))
    others = [{"name": "Inn", "phone": ["1", "2", "3"]}, {"name": "Library", "phone": ["4"]}]
    assert extract(wrapper, address_list(*entries)) == entries
    assert extract(wrapper, address_list(*others)) == others


def paper(title, cellpadding):
    return f'<table cellpadding="{cellpadding}"><tr><td>{title}</td></tr></table>'


def test_the_page_that_fails_because_cellpadding_changes():
    examples = [example(paper(title, 0), {"title": title}) for title in ("On trees", "On words")]
    assert extract(classic(*examples), paper("On paths", 0)) == [{"title": "On paths"}]
    assert extract(classic(*examples), paper("On paths", 1)) == []
    mended = classic(*examples, example(paper("On paths", 1), {"title": "On paths"}))
    assert extract(mended, paper("On graphs", 7)) == [{"title": "On graphs"}]
    assert extract(tw.learn(examples), paper("On paths", 1)) == [{"title": "On paths"}]


def test_labels_compose_into_wildcards():
    one, other = (
        label("td:nth-of-type(1)[a='1'][b='2'][c='3']"),
        label("td:nth-of-type(2)[a='1'][b='9'][d='4']"),
    )
    assert compose_labels(one, other) == label("td[a='1'][b]")
    assert compose_labels(one, one) == one
    assert compose_labels(one, label("th")) is None


def test_paths_compose_from_the_leaf():
    assert write_path(compose(read_path("body > div > p > b"), read_path("body > td > p > b"))) == "p > b"
    assert compose(read_path("p > b"), read_path("p > i")) == ()


NODES = st.tuples(
    st.sampled_from(["div", "p"]),
    st.dictionaries(st.sampled_from("abc"), st.sampled_from(["", "1", "'\" x"])),
    st.integers(0, 2),
)


@given(st.lists(st.lists(NODES, max_size=5), min_size=1, max_size=4))
def test_a_composed_path_matches_every_path_that_it_came_from(lines):
    leaves = []
    for line in lines:
        node = etree.Element("html")
        for tag, attributes, left_siblings in [*line, ("b", {}, len(line) % 2)]:
            node.extend(etree.Element(tag) for _ in range(left_siblings))
            node = etree.SubElement(node, tag, attributes)
        leaves.append(node)
    composed = read_path(write_path(reduce(compose, map(path_of, leaves))))
    pages = [Page(leaf.getroottree().getroot(), URL) for leaf in leaves]
    assert all(
        leaf in compiled(composed).all(page.root, page) for leaf, page in zip(leaves, pages, strict=True)
    )


def test_values_in_text_nodes_whole_texts_and_attributes():
    def page(*rows):
        return "".join(
            f'<p>{code}<a href="/{code}">{name} <b>tea</b></a>{price}</p>' for code, name, price in rows
        )

    labels = [
        {"price": price, "link": f"/{code}", "name": f"{name} tea", "code": code}
        for code, name, price in (("a1", "Red", 3), ("b2", "Green", 4.5))
    ]
    wrapper = classic(example(page(("a1", "Red", "$3"), ("b2", "Green", "$4.50")), *labels))
    assert extract(wrapper, page(("c3", "White", "$7"), ("d4", "Black", "$1"))) == [
        {"price": 7, "link": "https://shop.example/c3", "name": "White tea", "code": "c3"},
        {"price": 1, "link": "https://shop.example/d4", "name": "Black tea", "code": "d4"},
    ]


def test_a_part_of_a_text_is_refused_by_name():
    with pytest.raises(tw.TreeWrapperError, match=r'record 1, field "points".*only a part of a text'):
        classic(example("<p>93 points</p>", {"points": "93"}))

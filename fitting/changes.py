"""A site's pages are all of one day, and show no change. These make some under which the labels hold."""

from __future__ import annotations

import re
from random import Random

from lxml import etree
from scrapy.http import TextResponse

from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.documents.text import text_of
from scrapy_treewrapper.wrappers.model import PAGE, Group
from scrapy_treewrapper.wrappers.paths import tests_in
from scrapy_treewrapper.wrappers.tree import TreeWrapper

#: In a list, this share of the records is changed.
_SHARE = 0.3


def changed(response: TextResponse, wrapper: TreeWrapper, seed: str) -> list[TextResponse]:
    random = Random(seed)
    pages = _with_a_class_renamed(response, wrapper.group, random), _with_decoys(response, wrapper, random)
    return [page for page in pages if page is not None]


def _with_decoys(response: TextResponse, wrapper: TreeWrapper, random: Random) -> TextResponse | None:
    """Before some values of one field, a new element of their tag, with another text of the page."""
    page, name = as_page(response.replace()), random.choice(wrapper.fields)
    matches = [match for match in wrapper.matches(page) if match.sources.get(name)]
    sources = [match.sources[name][0] for match in matches if match.sources[name][0] not in match.elements]
    if page.is_json or not sources or sources[0].getroottree().getroot() is not page.root:
        return None
    texts = [text_of(element) for element in (sources if sources[1:] else page.root.iter("a"))]
    for source in sources:
        if texts and random.random() < _SHARE and source is not page.root:
            decoy = source.makeelement(source.tag)
            decoy.text = "".join(filter(str.isprintable, random.choice(texts)))
            source.addprevious(decoy)
    return response.replace(body=etree.tostring(page.root, method="html", encoding="utf-8"), encoding="utf-8")


def _with_a_class_renamed(response: TextResponse, group: Group, random: Random) -> TextResponse | None:
    """One of the classes that the group's own rules lean on. None if there is none."""
    paths = [*group.layout.paths, *(rule.path for field in group.fields for rule in field.rules)]
    names = sorted({test.name for path in paths for test in tests_in(path) if test.kind == "class"})
    if not names:
        return None
    name, share = random.choice(names), 1.0 if group.layout.kind == PAGE else _SHARE
    in_a_class = rf"""(class=["']?(?:[^"'<>]*\s)?){re.escape(name)}(?![\w-])"""
    text = re.sub(
        in_a_class, lambda at: f"{at[1]}renamed" if random.random() < share else at[0], response.text
    )
    return response.replace(body=text.encode(), encoding="utf-8")

"""Chooses the scripts, attributes and comments whose trees the learner looks into."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from lxml import etree

from ...documents.json_trees import source_of
from ...documents.page import Element, Page
from ...examples.example import Label
from ...template.forest import EmbeddedTrees
from ...values.texts import folded
from ...wrappers.paths import COMMENT, HTML, JSON, Step, opening

LINKED_DATA = "application/ld+json"
_JSON_ATTRIBUTES = etree.XPath(".//@*[starts-with(., '{') or starts-with(., '[')][string-length() > 8]")
_WITH_MARKUP = etree.XPath(
    "descendant-or-self::*[not(node()[2])][contains(text(), '</') or contains(text(), '<img ')]"
)
_ESCAPED_TAG = re.compile(r"(?:<|\\u003[cC])\\*(?:/|u002[fF])\w").search
_PLAIN_RUN = re.compile(r"[A-Za-z0-9]+")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d").match


class Host(NamedTuple):
    """An element that may hold a tree as text."""

    element: Element
    step: Step
    source: str

    @property
    def signature(self) -> tuple[object, ...]:
        """Equal for the hosts of the same tree on other pages."""
        element = self.element
        if self.step.tag == HTML and element.tag != "script":
            return element.tag, element.get("class"), self.step
        if element.tag != "script" or self.step.tests:
            return element.tag, self.step
        name = element.get("id") or re.sub(r"[\d\s]+", "", re.split(r"[{\[(\"']", self.source[:200])[0])
        return element.get("type"), name, self.step

    def tree(self, page: Page) -> Element | None:
        if self.step.tag != JSON:
            return page.markup_in(self.element)
        return page.json_in(self.element, self.step.tests[0].name if self.step.tests else "")


def hosts_in(page: Page) -> Iterator[Host]:
    if page.kind != HTML:
        yield from _markup_hosts(page.root)
    if not page.is_json:
        for root in page.roots():
            for element in root.iter("script", "textarea"):
                if element.text and ("{" in element.text or "[" in element.text):
                    yield Host(element, opening(JSON), source := source_of(element))
                    if _ESCAPED_TAG(source):
                        yield Host(element, opening(HTML), source)
            for value in _JSON_ATTRIBUTES(root):  # type: ignore[union-attr]
                yield Host(value.getparent(), opening(JSON, value.attrname), str(value))  # type: ignore[union-attr, arg-type]
            comments: dict[Element, str] = {}
            for comment in root.iter(etree.Comment):
                if "</" in (comment.text or "") and (parent := comment.getparent()) is not None:
                    comments[parent] = comments.get(parent, "") + str(comment.text)
            yield from (Host(element, opening(COMMENT), text) for element, text in comments.items())


def _markup_hosts(tree: Element) -> Iterator[Host]:
    """The strings of JSON, or the texts of XML, that are markup."""
    for element in cast("list[Element]", _WITH_MARKUP(tree)):
        yield Host(element, opening(HTML), element.text or "")


def linked_data(pages: Sequence[Page]) -> EmbeddedTrees:
    """JSON-LD is small, and says again what a page of one record shows."""
    scripts = ((page, s) for page in pages for root in page.roots() for s in root.iter("script"))
    trees = ((s, page.json_in(s)) for page, s in scripts if s.get("type") == LINKED_DATA)
    return {script: [(opening(JSON), tree)] for script, tree in trees if tree is not None}


def trees_with(labels: Sequence[Sequence[Label]], pages: Sequence[Page]) -> EmbeddedTrees:
    """The trees that hold any of the labels of each of the first pages, and their like on all pages."""
    hosts = [list(hosts_in(page)) for page in pages]
    wanted = set()
    for page, on_page, needed in zip(pages, hosts, labels, strict=False):
        if needed:
            for host in on_page:
                if host.signature not in wanted and _holds_any(host, page, needed):
                    wanted.add(host.signature)
    pairs = zip(pages, hosts, strict=True)
    return trees_in([(host, page) for page, found in pairs for host in found if host.signature in wanted])


def trees_in(hosts: Sequence[tuple[Host, Page]]) -> EmbeddedTrees:
    embedded_trees: EmbeddedTrees = {}
    for host, page in hosts:
        if (tree := host.tree(page)) is not None:
            embedded_trees.setdefault(host.element, []).append((host.step, tree))
    return embedded_trees


def _holds_any(host: Host, page: Page, labels: Sequence[Label]) -> bool:
    # Escapes change all but letters and digits, so only those can be looked for before the parse.
    likely = [label for label in labels if _probe(label) in host.source]
    if not likely or (tree := host.tree(page)) is None:
        return False
    texts = [folded(str(text)) for text in tree.itertext()]
    if host.step.tag != JSON:
        texts += [folded(value) for element in tree.iter("*") for value in map(str, element.values())]
    whole, everything = set(texts), "".join(texts)
    is_in_cents = any(type(label) is float and f"{label * 100:.0f}" in whole for label in likely)
    return is_in_cents or any(
        spelling in whole or (len(spelling) > 3 and spelling in everything) or _ISO_DATE(spelling)
        for spelling in (folded(_spelling(label)) for label in likely)
    )


def _spelling(label: Label) -> str:
    if isinstance(label, str):
        return re.sub(r"^https?://[^/]+(?=/.)", "", label)
    return str(label).lower().removesuffix(".0")


def _probe(label: Label) -> str:
    return max(_PLAIN_RUN.findall(_spelling(label)), key=len, default="")

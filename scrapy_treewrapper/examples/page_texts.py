"""Everything that is written on a page, for loose searches that need no learner."""

from __future__ import annotations

import html
import re
from functools import cached_property

from lxml import etree

from ..documents.page import Page, attributes_of
from ..values.dates import Date
from ..values.texts import folded, locate

_INLINE = frozenset(
    {"a", "b", "strong", "i", "em", "u", "mark", "span", "small", "sub", "sup", "code", "font"}
)


class PageTexts:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.attributes: list[tuple[str, str]] = []
        #: With the escapes of their strings undone.
        self.scripts: list[str] = []
        self.comments: list[str] = []
        runs: list[list[str]] = [[]]
        for root in page.roots():
            for event, node in etree.iterwalk(root, events=("start", "end", "comment")):
                if event == "comment":
                    self.comments.append(node.text or "")
                elif node.tag not in _INLINE:
                    runs.append([])
                if event != "start":
                    runs[-1].append(node.tail or "")
                elif node.tag == "script":
                    self.scripts.append(unescaped(node.text or ""))
                elif node.tag != "style":
                    runs[-1].append(node.text or "")
                    self.attributes += attributes_of(node)
        #: Runs of text, unbroken by inline markup.
        self.runs = [text for run in runs if (text := " ".join("".join(run).split()))]

    @cached_property
    def pieces(self) -> list[str]:
        """Each text node by itself, since inline markup may be all that stands between two words."""
        return [str(piece) for root in self.page.roots() for piece in root.itertext()]

    def has_text(self, text: str) -> bool:
        """Whether the page's text or an attribute spells `text`, from word edge to word edge."""
        exact = re.search(rf"(?<!\w){re.escape(text)}(?!\w)", self._markup_text)
        return bool(exact or locate(self._markup_text, folded(text)))

    @cached_property
    def dates(self) -> set[str]:
        """Every date that the page may mean, in each ISO form."""
        texts = {
            *self.runs,
            *self.pieces,
            *(value for _, value in self.attributes),
            *self.scripts,
            *self.comments,
        }
        found = (Date.occurrences(" ".join(text.split()), self.page) for text in texts)
        return {str(occurrence.value) for some in found for occurrence in some}

    @cached_property
    def _markup_text(self) -> str:
        return " ".join([*self.runs, *self.pieces, *(value for _, value in self.attributes)])


def unescaped(script: str) -> str:
    script = re.sub(r"\\u([0-9a-fA-F]{4})", lambda escape: chr(int(escape[1], 16)), script)
    return html.unescape(re.sub(r"\\[nrt]|\\", "", script))

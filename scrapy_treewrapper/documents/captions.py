"""The few words by which a page says what a value is."""

from __future__ import annotations

from itertools import islice

from .json_trees import TAG as JSON
from .parser import Element
from .text import collapse, text_of

CAPTION_TAGS = frozenset(("th", "dt", "label", "legend", "caption", "summary"))

_LONGEST_CAPTION = 30


def caption_key(text: str) -> str:
    """Equal for captions that differ only in case, spaces or colons."""
    return " ".join(text.replace(":", " ").replace("：", " ").lower().split())


def caption_before(element: Element) -> str:
    """The few words that stand before a value, or its key in JSON."""
    if element.tag == JSON:
        return element.get("class", "")
    for node in (element, *islice(element.iterancestors(), 2)):
        before, parent = node.getprevious(), node.getparent()
        text = collapse(before.tail if before is not None else parent.text if parent is not None else "")
        if (
            not any(map(str.isalnum, text))
            and before is not None
            and isinstance(before.tag, str)
            and len(before) < 4
        ):
            text = text_of(before)
        if any(map(str.isalnum, text)):
            return text if len(text) <= _LONGEST_CAPTION else ""
    return ""

"""When a label and a value are the same, although people copy values imperfectly."""

from __future__ import annotations

from collections.abc import Hashable
from urllib.parse import unquote

from ..wrappers.values import absolute
from .example import Label

_LOOK_ALIKES = str.maketrans(
    {
        **dict.fromkeys("‘’‚‛", "'"),
        **dict.fromkeys("“”„‟", '"'),
        "…": "...",
        **dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"),  # Invisible.
    }
)


def squeezed(text: str) -> str:
    text = "".join(text.split())
    return text if text.isascii() else text.translate(_LOOK_ALIKES)


def folded(text: str) -> str:
    """`text` without what a browser or an editor may have changed: spaces, quotes and letter case."""
    return squeezed(text).casefold()


def link_key(base_url: str, link: str) -> str:
    return squeezed(unquote(absolute(base_url, link)))


def value_key(value: Label) -> Hashable:
    """Equal for an extracted value and any of the `label_keys` of its label."""
    if not isinstance(value, str):
        return value
    return folded(unquote(value) if "://" in value[:8] else value)


def label_keys(label: Label, base_url: str) -> tuple[Hashable, ...]:
    if not isinstance(label, str) or not base_url or (" " in label.strip() and "/" not in label):
        return (value_key(label),)
    return value_key(label), value_key(absolute(base_url, label))

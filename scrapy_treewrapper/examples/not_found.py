"""Why a label is not on its page: the likely cause, and the nearest text that is there."""

from __future__ import annotations

import heapq
import html
import re
import unicodedata
from collections import Counter
from datetime import date
from difflib import SequenceMatcher

from ..documents.page import Page
from ..errors import LabelError
from ..privacy.masking import masked
from ..values.dates import is_iso_date
from .example import Label
from .page_texts import PageTexts
from .spreadsheet_damage import spreadsheet_damage

_VALUE_ATTRIBUTES = ("href", "src", "alt", "title", "content", "value", "datetime")
_QUOTED_LENGTH = 160
_COMPARED_LENGTH = 300
_SHORTLIST = 30
_NEAR_ENOUGH = 0.5
_LITTLE_TEXT = 200


def not_found_error(page: Page, label: Label, place: str) -> LabelError:
    """The error for a label that the learner cannot find. `place` names the file, line and field."""
    if isinstance(label, bool):
        return LabelError(
            f"{place}: nothing on the page shows {str(label).lower()}. A boolean is read from a word, or "
            "from a mark that only some records have. Label a true record and a false one."
        )
    shown = quoted(label) if isinstance(label, str) else f"the number {label}"
    sentences = _explanation(page, " ".join(str(label).split()), isinstance(label, str))
    return LabelError("\n  ".join([f"{place}: {shown} is not on the page.", *sentences]))


def quoted(text: str, length: int = _QUOTED_LENGTH) -> str:
    text = masked(" ".join(text.split()))
    return f'"{text}"' if len(text) <= length else f'"{text[: length - 1]}…"'


def _explanation(page: Page, label: str, is_text: bool) -> list[str]:
    parts = PageTexts(page)
    texts, scripts, comments = parts.runs, parts.scripts, parts.comments
    attributes = [value for name, value in parts.attributes if name in _VALUE_ATTRIBUTES]
    if is_text and (damage := spreadsheet_damage(label, [*texts, *attributes])):
        return [damage]
    if is_iso_date(label):
        return [_about_dates(label, parts)]
    wanted, visible = _folded(label), _folded("".join(texts))
    likeness, nearest = _nearest(label, [*texts, *attributes])
    hint = [f"The nearest text on the page is {quoted(nearest)}."] if nearest else []
    if wanted in visible:
        if any(wanted in _folded(text) for text in texts):
            return [*hint, "The label is only a part of that, and cannot be cut out: label more of it."]
        return ["Its words run across separate elements. Label one of them, or give each a field.", *hint]
    if wanted in _folded("".join(scripts)):
        return [
            "A script has those characters, but not as a value in its JSON. Label a whole value of the JSON. "
            "If the script only builds the text, label a page that a browser has rendered (as with "
            "scrapy-playwright).",
            *hint,
        ]
    if wanted in _folded("".join(comments)):
        return ["An HTML comment has those characters, but not as the text of an element in it.", *hint]
    if _folded(html.unescape(re.sub(r"<[^<>]*>", "", label))) in visible:
        return ["It was copied from the page's source. Label the text as a browser shows it.", *hint]
    if likeness < _NEAR_ENOUGH and scripts and len(visible) < _LITTLE_TEXT:
        return ["The page has scripts but hardly any text: it may need JavaScript, or be a block page."]
    if likeness < _NEAR_ENOUGH:
        return [*hint, "No text is a close match. Check that this is the right page, and that it is whole."]
    return [*hint, "Copy the value as the page has it."]


def _about_dates(label: str, parts: PageTexts) -> str:
    days = {found for found in parts.dates if len(found) == len(label[:10])}
    if not days:
        return "It is taken for a date, and the page has no date in any spelling that is known."
    if label[:10] in days:
        return "The page has that day, but not at that time. Label the time that it shows, or the day alone."
    nearest = min(sorted(days), key=lambda day: abs(date.fromisoformat(day) - date.fromisoformat(label[:10])))
    return f"It is taken for a date, written year first. The nearest date on the page is {nearest}."


def _folded(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def _nearest(label: str, texts: list[str]) -> tuple[float, str]:
    """The text that is most like `label`. Shared letter pairs pick a few texts for the costly comparison."""
    wanted = label.casefold()[:_COMPARED_LENGTH]
    pairs = {wanted[start : start + 2] for start in range(max(1, len(wanted) - 1))}

    def shared_pairs(text: str) -> tuple[int, int]:
        lowered = text.casefold()
        return sum(pair in lowered for pair in pairs), -len(text)

    # Long texts share pairs with anything, so those of the label's own size get a shortlist too.
    distinct = list(dict.fromkeys(texts))
    short = [text for text in distinct if len(text) <= 2 * len(label) + 20]
    shortlist = [
        text for some in (short, distinct) for text in heapq.nlargest(_SHORTLIST, some, shared_pairs)
    ]
    compared = [_likeness(wanted, text) for text in dict.fromkeys(shortlist)]
    return max(compared, key=lambda pair: pair[0], default=(0.0, ""))


def _likeness(wanted: str, text: str) -> tuple[float, str]:
    """How like `wanted` the text is, or the best part of it, and the words to show for that."""
    whole = SequenceMatcher(None, wanted, text.casefold()[:_COMPARED_LENGTH], autojunk=False).ratio()
    if len(text) <= len(wanted):
        return whole, text
    lowered = text.lower()
    step = max(1, min(4, len(wanted) // 4))
    pieces = [
        (at, wanted[at : at + size]) for size in (2 * step, step + 1) for at in range(0, len(wanted), step)
    ]
    starts = Counter(max(0, found - at) for at, piece in pieces if (found := lowered.find(piece)) >= 0)
    best = whole, text
    for start, _ in starts.most_common(3):
        part = SequenceMatcher(None, wanted, lowered[start : start + len(wanted)], autojunk=False).ratio()
        before, after = max(0, start - 30), start + len(wanted) + 30
        excerpt = ("…" if before > 0 else "") + text[before:after] + ("…" if after < len(text) else "")
        best = max(best, (0.9 * part, excerpt), key=lambda pair: pair[0])
    return best

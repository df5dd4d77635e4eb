"""The values that a click can mean: a text or a part of it, a link, a picture, an attribute, yes or no."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from ..documents import json_trees
from ..documents.page import Element, attributes_of
from ..documents.text import HEADINGS, collapse, seen_text, text_of
from ..forms.searching import boxes_in
from ..values.links import absolute
from ..values.pictures import picture_address
from .marks import Pick
from .sheet import Sheet

MAX_VALUE_LENGTH = 100_000
BOOLEAN_CHOICE, COUNT_CHOICE = "boolean", "count"
YES, NO = "yes", "no"

_MAX_ATTRIBUTES = 12
#: Fewer are no stars, and their title or label is likelier to hold the value.
_ROW_OF_ICONS = 3
_EMPHASIS = ("b", "em", "i", "mark", "strong", "u")
_HEADLINES = ("a", *HEADINGS)
_PARTS = ("Selection", "This line", "This part")
_WHOLE_PAGE = ("html", "head", "body")
_NAMES_AN_ADDRESS = re.compile(
    r"(image|img|photo|thumbnail|logo)(:url|:src|:secure_url)?$|(url)$", re.IGNORECASE
)
_BOOLEAN_NOTE = "For a badge or a word such as “In stock”. The table lets you switch the other records."


class Choice(NamedTuple):
    #: "text", "link", "image", "attribute", "count" or "boolean".
    kind: str
    title: str
    value: str
    source: Element
    attribute: str = ""
    start: int = 0
    #: What the value means, if it is not a text that a part can be taken from.
    note: str = ""
    #: Whether it is an example already, and otherwise the field that it most likely is.
    taken: bool = False
    field: str | None = None


def choices_for(
    sheet: Sheet, element: Element, run: str = "", selected: str = "", start: int = 0
) -> list[Choice]:
    """The likeliest first. `run` is the text under the pointer, and `selected` that dragged over."""
    choices: dict[tuple[str, str], Choice] = {}
    for found in _candidates(element, run, selected, start, sheet.page.base_url):
        if found.value and len(found.value) <= MAX_VALUE_LENGTH:
            sort = "address" if found.kind in ("link", "image", "attribute") else found.kind
            choices.setdefault((sort, found.value), found)
    return list(choices.values())


def with_likely_fields(sheet: Sheet, choices: Sequence[Choice], picks: Sequence[Pick]) -> Iterator[Choice]:
    earlier: dict[int, list[Choice]] = {}

    def title_taken_by(pick: Pick, node: int) -> str | None:
        if node not in earlier:
            earlier[node] = choices_for(sheet, sheet.elements[node])
        if isinstance(pick.value, str):
            return next((other.title for other in earlier[node] if other.value == pick.value), None)
        return "Text" if text_of(sheet.elements[node]) else "Count"  # It was a number.

    def is_like(choice: Choice, pick: Pick, node: int) -> bool:
        if isinstance(pick.value, bool):  # Another word in the same place most likely says the opposite.
            is_same_word = text_of(sheet.elements[node]) == text_of(choice.source)
            return choice.kind == BOOLEAN_CHOICE and (choice.value == YES) == (pick.value == is_same_word)
        title = title_taken_by(pick, node)
        return choice.title == title or (title is None and choice.title in _PARTS)

    for choice in choices:
        node = sheet.numbers[choice.source]
        here = [pick for pick in picks if pick.node == node]
        if any(_gives(choice, pick) for pick in here):
            yield choice._replace(taken=True)
            continue
        # A field takes the same thing from look-alike elements: their whole text, say, or their link.
        alike = {pick.field: pick for pick in _picks_like(sheet, node, picks)}
        for pick in here:
            alike.pop(pick.field, None)
        fields = (p.field for p in alike.values() if p.node is not None and is_like(choice, p, p.node))
        yield choice._replace(field=next(fields, None))


def _picks_like(sheet: Sheet, node: int, picks: Sequence[Pick]) -> list[Pick]:
    """Those from the node's slot, or from its very place if like siblings serve several fields."""
    if not picks:
        return []
    candidates = sheet.candidates(node)
    alike = [pick for pick in picks if pick.node is not None and sheet.candidates(pick.node) is candidates]
    for by_place in (False, True):
        slot = candidates.slot_of(sheet.elements[node], by_place)
        alike = [one for one in alike if candidates.slot_of(sheet.elements[one.node or 0], by_place) is slot]
        if len({pick.field for pick in alike}) < 2:
            break
    return alike


def wider(element: Element) -> Element | None:
    """The nearest ancestor that holds more text, short of the whole page. For an icon, just its parent."""
    text = text_of(element)
    for ancestor in element.iterancestors():
        if ancestor.tag in _WHOLE_PAGE:
            break
        if not text or text_of(ancestor) != text:
            return ancestor
    return None


def button_at(element: Element) -> str:
    """The words of the button, or of the link with no address, that was clicked."""
    for one in (element, *islice(element.iterancestors(), 2)):
        is_link = one.tag == "a" and one.get("href", "#").strip().lower().startswith(("#", "javascript:"))
        is_button = one.tag == "button" or one.get("type") in ("submit", "button")
        if is_link or is_button or "data-url" in one.attrib:
            return seen_text(one) or one.get("aria-label") or one.get("value", "")
    return ""


def search_box_at(element: Element) -> str:
    """The name of the text box that was clicked, or of the one in the form around a button."""
    boxes = [box.field for box in boxes_in(list(islice(element.iterancestors("form"), 1)))]
    if element.tag not in ("input", "button") or not boxes:
        return ""
    return (element if element in boxes else boxes[0]).get("name", "")


def part_of(text: str, part: str, near: int = 0) -> tuple[str, int]:
    """`part` as `text` spells it, or nothing, and its start. Browsers put spaces elsewhere."""
    wanted, whole = "".join(part.split()), "".join(text.split())
    starts = [
        found
        for found in (whole.find(wanted, near), whole.rfind(wanted, 0, near + len(wanted)))
        if found >= 0
    ]
    if not wanted or not starts:
        return "", 0
    start = min(starts, key=lambda found: abs(found - near))
    places = [place for place, character in enumerate(text) if not character.isspace()]
    return text[places[start] : places[start + len(wanted) - 1] + 1], start


def _gives(choice: Choice, pick: Pick) -> bool:
    if isinstance(pick.value, bool):
        return choice.kind == BOOLEAN_CHOICE and (choice.value == YES) == pick.value
    return str(pick.value) == choice.value and pick.start == choice.start


def _candidates(element: Element, run: str, selected: str, start: int, base_url: str) -> Iterator[Choice]:
    text = seen_text(element)
    around = wider(element)
    if element.tag == json_trees.TAG and text in ("true", "false"):
        yield _boolean(element, text == "true")
    yield from _texts(element, around, run, selected, start)
    yield from _addresses(element, text, base_url)
    # An icon has its meaning in its own attributes, or in those of the boxes around it.
    boxes = takewhile(lambda box: box.tag not in _WHOLE_PAGE and not text_of(box), element.iterancestors())
    holders = [element, *([] if text else [*islice(boxes, 2), _picture_in(element)]), _link_at(element)]
    count = list(_count(element, text))
    yield from (one for one in count if len(one.source.findall(str(element.tag))) >= _ROW_OF_ICONS)
    for source in dict.fromkeys(one for one in holders if one is not None and one.tag != json_trees.TAG):
        # What is said to screen readers is the likeliest.
        written = sorted(
            attributes_of(source), key=lambda pair: bool(text) or pair[0] not in ("aria-label", "title")
        )
        for name, value in islice(written, _MAX_ATTRIBUTES):
            if name not in ("href", "src") and not name.startswith("on") and not (name == "style" and text):
                yield Choice("attribute", f"@{name}", collapse(value), source, name)
    yield from count
    if around is not None and element.tag != json_trees.TAG:
        yield Choice("text", "Text around", seen_text(around), around)
    yield _boolean(element, True)
    yield _boolean(element, False)


def _texts(element: Element, around: Element | None, run: str, selected: str, start: int) -> Iterator[Choice]:
    text, whole = seen_text(element), text_of(element)

    def part(title: str, piece: str) -> Choice:
        value, found = part_of(whole, piece, start)
        if value not in text and (seen := part_of(text, piece)[0]):
            value = seen
        return Choice("text", title, value, element, start=found)

    yield part("Selection", selected)
    if text and around is not None and _is_highlighted_word(element, around):
        yield Choice("text", "Text", seen_text(around), around)
        yield Choice("text", "These words", text, element)
    # Text that lies loose among line breaks or blocks is rarely meant together with them.
    if any(child.tag in ("br", "div", "p", "ul", "table") for child in element):
        yield part("This line", run)
    yield Choice("text", "Text", text, element)
    yield part("This part", run)
    yield Choice("text", "With hidden text", whole, element)


def _addresses(element: Element, text: str, base_url: str) -> Iterator[Choice]:
    if element.tag in ("meta", json_trees.TAG):
        attribute = "content" if element.tag == "meta" else ""
        written = collapse(element.get(attribute)) if attribute else "" if len(element) else text
        name = next(filter(None, map(element.get, ("property", "itemprop", "name", "class"))), "")
        said = _NAMES_AN_ADDRESS.search(name)
        if (said or written.startswith("/")) and " " not in written:
            kind = "image" if said and said[1] else "link"
            yield Choice(kind, kind.title(), _address(written, base_url), element, attribute)
        if attribute:
            yield Choice("attribute", "@content", written, element, attribute)
        return
    # A picture can also be the background of the element, or of a box close around it.
    own = [element] if text else [_picture_in(element), element]
    shown = next((one for one in own if one is not None and picture_address(one)), None)
    boxes = (box for box in islice(element.iterancestors(), 3) if box.tag not in _WHOLE_PAGE)
    behind = next(filter(picture_address, boxes), None)
    link = _link_at(element)
    for source in dict.fromkeys(one for one in (shown, link, behind) if one is not None):
        if source is not link or source is shown:
            yield Choice("image", "Image", _address(picture_address(source), base_url), source)
        if source is link:
            yield Choice("link", "Link", _address(source.get("href", ""), base_url), source, "href")


def _count(element: Element, text: str) -> Iterator[Choice]:
    """Stars: one of a row of icons, of which those with one class are counted."""
    row = element.getparent()
    if row is None or row.tag in _WHOLE_PAGE or len(text) > 1 or text.isalnum():
        return
    icons = list(row.iterchildren(element.tag))
    if len(icons) > 1 or not text_of(row):
        look = element.get("class"), element.get("src"), text
        count = sum((one.get("class"), one.get("src"), text_of(one)) == look for one in icons)
        yield Choice(COUNT_CHOICE, "Count", str(count), row, note="How many icons like this one are here.")


def _boolean(element: Element, value: bool) -> Choice:
    word = YES if value else NO
    return Choice(BOOLEAN_CHOICE, word.title(), word, element, note=_BOOLEAN_NOTE)


def _is_highlighted_word(element: Element, around: Element) -> bool:
    """Search sites emphasise the query inside a title. The title is what is meant."""
    in_headline = around.tag in _HEADLINES or next(around.iterancestors(*_HEADLINES), None) is not None
    return element.tag == "mark" or (element.tag in _EMPHASIS and in_headline)


def _link_at(element: Element) -> Element | None:
    around = next((a for a in (element, *element.iterancestors("a")) if a.tag == "a"), None)
    inside = list(islice(element.iter("a"), 2))
    return inside[0] if around is None and len(inside) == 1 else around


def _picture_in(element: Element) -> Element | None:
    """Its only picture. A lazy one often has a twin for browsers without scripts."""
    found = list(islice(element.iter("img"), 3))
    shown = [image for image in found if next(image.iterancestors("noscript"), None) is None] or found
    return shown[0] if len(shown) == 1 else None


def _address(written: str, base_url: str) -> str:
    written = written.strip()
    return absolute(base_url, written) if written and not written.startswith("data:") else ""

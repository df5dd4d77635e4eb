"""The values that a click can mean: the element's text, a part of it, a link, an image or an attribute."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from ..documents.page import Element
from ..documents.text import collapse, text_of
from ..values.links import absolute
from .marks import Pick
from .sheet import Sheet

MAX_VALUE_LENGTH = 100_000
_MAX_ATTRIBUTES = 12
_EMPHASIS = ("b", "em", "i", "mark", "strong", "u")
_HEADLINES = ("a", "h1", "h2", "h3", "h4", "h5", "h6")
_PARTS = ("Selection", "This line", "This part")
_WHOLE_PAGE = ("html", "head", "body")


@dataclass(frozen=True)
class Choice:
    #: "text", "link", "image" or "attribute".
    kind: str
    title: str
    value: str
    node: int


def choices_for(sheet: Sheet, element: Element, run: str = "", selected: str = "") -> list[Choice]:
    """The likeliest first. `run` is the text node under the pointer, and `selected` what was dragged over."""
    choices: dict[tuple[bool, str], Choice] = {}
    for kind, title, value, source in _candidates(element, run, selected, sheet.page.base_url):
        if value and len(value) <= MAX_VALUE_LENGTH:
            choices.setdefault((kind == "text", value), Choice(kind, title, value, sheet.numbers[source]))
    return list(choices.values())


def likely_field(sheet: Sheet, choice: Choice, alike: Sequence[Pick]) -> str | None:
    """The field that took the same thing from a look-alike element: its whole text, say, or its link."""
    for pick in {pick.field: pick for pick in alike}.values():
        earlier = [] if pick.node is None else choices_for(sheet, sheet.elements[pick.node])
        title = next((other.title for other in earlier if other.value == pick.value), None)
        if choice.title == title or (title is None and choice.title in _PARTS):
            return pick.field
    return None


def wider(element: Element) -> Element | None:
    """The nearest ancestor that holds more text, short of the whole page."""
    text = text_of(element)
    for ancestor in element.iterancestors():
        if ancestor.tag in _WHOLE_PAGE:
            break
        if text_of(ancestor) != text:
            return ancestor
    return None


def part_of(text: str, part: str) -> str:
    """`part` as `text` spells it, or nothing. Browsers and extraction put spaces in different places."""
    wanted = "".join(part.split())
    places = [place for place, character in enumerate(text) if not character.isspace()]
    start = "".join(text.split()).find(wanted)
    return text[places[start] : places[start + len(wanted) - 1] + 1] if wanted and start >= 0 else ""


def _candidates(
    element: Element, run: str, selected: str, base_url: str
) -> Iterator[tuple[str, str, str, Element]]:
    text = text_of(element)
    around = wider(element)
    yield "text", "Selection", part_of(text, selected), element
    if around is not None and _is_highlighted_word(element, around):
        yield "text", "Text", text_of(around), around
        yield "text", "These words", text, element
    # Text that lies loose among line breaks or blocks is rarely meant together with them.
    if any(child.tag in ("br", "div", "p", "ul", "table") for child in element):
        yield "text", "This line", part_of(text, run), element
    yield "text", "Text", text, element
    yield "text", "This part", part_of(text, run), element

    if element.tag == "meta":
        yield "attribute", "@content", collapse(element.get("content")), element
    image = _only(element, "img")
    if image is not None and not text:
        yield "image", "Image", _address(image, "src", base_url), image
    link = next((a for a in (element, *element.iterancestors("a")) if a.tag == "a"), _only(element, "a"))
    if link is not None:
        yield "link", "Link", _address(link, "href", base_url), link
    for source in dict.fromkeys(e for e in (element, link, None if text else image) if e is not None):
        for name, value in islice(source.attrib.items(), _MAX_ATTRIBUTES):
            if name not in ("href", "src", "style") and not str(name).startswith("on"):
                yield "attribute", f"@{name!s}", collapse(str(value)), source
    if around is not None:
        yield "text", "Text around", text_of(around), around


def _is_highlighted_word(element: Element, around: Element) -> bool:
    """Search sites emphasise the query inside a title. The title is what is meant."""
    in_headline = around.tag in _HEADLINES or next(around.iterancestors(*_HEADLINES), None) is not None
    return element.tag == "mark" or (element.tag in _EMPHASIS and in_headline)


def _only(element: Element, tag: str) -> Element | None:
    found = list(islice(element.iter(tag), 2))
    return found[0] if len(found) == 1 else None


def _address(element: Element, attribute: str, base_url: str) -> str:
    written = element.get(attribute, "").strip()
    return absolute(base_url, written) if written and not written.startswith("data:") else ""

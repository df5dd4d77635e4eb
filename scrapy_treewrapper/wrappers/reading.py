"""How a matched element becomes values: read its text or an attribute, cut, split and convert."""

from __future__ import annotations

import re
from collections.abc import Callable, Container
from functools import lru_cache
from typing import NamedTuple, TypeAlias, TypeVar

from ..documents import extras, text
from ..documents.amounts import amount_of, number_text
from ..documents.json_trees import is_compound
from ..documents.page import Element, Page
from ..documents.text import collapse
from ..documents.visibility import STRUCK
from ..values.base import Value, ValueType
from ..values.booleans import Boolean
from ..values.dates import Date
from ..values.days_above import time_under_its_day
from ..values.links import DEAD_LINKS, Link, absolute
from ..values.numbers import Number
from ..values.pictures import is_filler, largest_in_srcset, picture_address, with_absolute_links
from ..values.texts import Text, value_key
from .cuts import Cut, apply_cuts, split_pattern
from .paths import JSON, Path
from .selecting import compiled

T = TypeVar("T")

Read: TypeAlias = Callable[[Element, Page], list[Value]]
_Without: TypeAlias = Container[Element]

#: Sources that give one text, and those that give several. An attribute is "@name".
ONE_TEXT: dict[str, Callable[[Element, _Without], str]] = {
    "text": text.text_of,
    "unclipped text": text.unclipped_text_of,
    "own text": text.own_text_of,
    "text after": text.text_after,
    "paragraphs": text.paragraphs_of,
    "section": text.section_after,
    "section paragraphs": lambda heading, without: text.section_after(heading, without, paragraphs=True),
    "amount": amount_of,
}
SEVERAL_TEXTS: dict[str, Callable[[Element, _Without], list[str]]] = {
    "lines": text.lines_of,
    "text nodes": text.text_nodes_of,
}
#: Sources that are not the text that a visitor sees.
MARKUP: dict[str, Callable[[Element, Page], str]] = {
    "html": lambda element, page: with_absolute_links(element, page.base_url),
    "markdown": lambda element, page: _markdown(with_absolute_links(element, page.base_url)),
    "picture": picture_address,
    "largest picture": lambda image, _: largest_in_srcset(
        image.get("srcset") or image.get("data-srcset") or ""
    ),
    "time under its day": time_under_its_day,
}
_WHOLE = ("text", "unclipped text", "amount", "picture")
_LONGEST_PRICE = 16
#: Some APIs write one of these for a text that a record lacks.
_FLAGS = ("true", "false")
_MAY_BE_NO_TEXT = (*text.ELLIPSES, *_FLAGS)
_DIGIT = re.compile(r"\d").search
#: The sources that read what follows their element.
BESIDE = ("text after", "section", "section paragraphs")


class Reading(NamedTuple):
    source: str = "text"
    #: Parts of the element that are not part of its text.
    without: tuple[Path, ...] = ()
    #: Which of several texts, from 1 or from -1; 0 is all of them.
    pick: int = 0
    #: Also read what a visitor does not see: hidden parts, templates and struck-out prices.
    hidden: bool = False
    cuts: tuple[Cut, ...] = ()
    split: tuple[str, ...] = ()
    type: ValueType = Text()
    #: Values that the user rejected, and that nothing in the markup tells from the others.
    excepted: tuple[Value, ...] = ()
    #: Pass over a former price, what waits to be shown, a filler picture, and JSON of another shape. Leave
    #: out badges and the marks of footnotes.
    bare: bool = False

    @property
    def bared(self) -> Reading:
        """Only the whole text of an element, and its picture, have a bare form."""
        return self._replace(bare=self.source in _WHOLE and not (self.without or self.hidden))

    @property
    def has_variants(self) -> bool:
        """Shops hold a price or a state ready for each variant. A text that is held ready is a copy."""
        return isinstance(self.type, Number | Boolean)

    @property
    def raw(self) -> Reading:
        """The texts that this reading starts from."""
        return Reading(self.source, self.without, self.pick, self.hidden)


def _markdown(markup: str) -> str:
    from markdownify import markdownify  # Slow to import.

    try:
        return markdownify(markup, heading_style="atx", bullets="-", escape_misc=True).strip()
    except RecursionError:  # Markdown may hold HTML.
        return markup


def picked(number: int) -> slice:
    if number > 0:
        return slice(number - 1, number)
    return slice(number, number + 1 or None) if number else slice(None)


@lru_cache(maxsize=4096)
def reader(reading: Reading, keeps_unclear: bool = False) -> Read:
    """The function that gives an element's values. Empty texts are no values."""
    if reading.bare and reading.source == "picture":
        shown = reader(reading._replace(bare=False))
        return lambda element, page: [one for one in shown(element, page) if not is_filler(str(one))]
    if reading.bare:
        carefully = _bare(reader(reading._replace(bare=False), keeps_unclear), reading.type)
        is_text = reading in (Reading(bare=True), Reading("unclipped text", bare=True))
        return _bare_text(carefully) if is_text else carefully
    if reading == Reading(hidden=reading.hidden):  # Plain texts and links are most values.
        text_of = text.text_of if reading.hidden else text.seen_text
        return lambda element, _: [found] if (found := text_of(element)) else []
    if reading.source.startswith("@") and reading == reading.raw._replace(type=Link()):
        name = reading.source[1:]
        return lambda element, page: (
            [absolute(page.base_url, link)]
            if (link := element.get(name, "").strip()) and link not in DEAD_LINKS
            else []
        )
    texts_of, cuts, convert = _source(reading), reading.cuts, reading.type.read
    if keeps_unclear and isinstance(reading.type, Number | Date):
        convert = reading.type.read_or_doubt
    split = re.compile(split_pattern(reading.split)).split if reading.split else None
    excepted = set(map(value_key, reading.excepted))

    def read(element: Element, page: Page) -> list[Value]:
        values = []
        for whole in texts_of(element, page):
            kept = apply_cuts(whole, cuts) if cuts else whole
            for one in map(str.strip, split(kept)) if split else (kept,):
                if one and (value := convert(one, page)) is not None:
                    values.append(value)
        return [value for value in values if value_key(value) not in excepted] if excepted else values

    return read


def _bare_text(carefully: Read) -> Read:
    """Most values are plain texts with no extras."""

    def read(element: Element, page: Page) -> list[Value]:
        found = extras.plain_text(element) if len(element) else collapse(element.text)
        if found is None or found.endswith(_MAY_BE_NO_TEXT):
            return carefully(element, page)
        may_be_a_price = len(found) < _LONGEST_PRICE and _DIGIT(found)
        return [] if not found or (may_be_a_price and extras.is_former_price(element)) else [found]

    return read


def _bare(whole: Read, kind: ValueType) -> Read:
    is_text, is_boolean = isinstance(kind, Text | Link), isinstance(kind, Boolean)

    def read(element: Element, page: Page) -> list[Value]:
        if element.tag == JSON and (is_compound(element) or (is_text and element.text in _FLAGS)):
            return []
        former, marks = extras.extras_in(element) if len(element) else ([], [])
        if is_boolean:
            former += element.iterdescendants(*STRUCK)
        values = whole(extras.without(element, former + marks), page) if marks else []
        if not (values and any(map(str.isalnum, str(values[0])))):  # A badge may be all that there is.
            values = whole(extras.without(element, former) if former else element, page)
        may_be_a_price = values and (not isinstance(values[0], str) or len(values[0]) < _LONGEST_PRICE)
        return [] if may_be_a_price and extras.is_former_price(element) else values

    return read


def _source(reading: Reading) -> Callable[[Element, Page], list[str]]:
    source = reading.source
    if source.startswith("@"):
        return lambda element, _: [collapse(element.get(source[1:]))]
    if source in MARKUP:
        return lambda element, page: [MARKUP[source](element, page)]
    if reading.raw == Reading():
        is_number = isinstance(reading.type, Number) and not reading.cuts
        whole = number_text if is_number else text.seen_text
        return lambda element, _: [whole(element)]
    if reading.raw == Reading("unclipped text"):
        return lambda element, _: [text.unclipped(element, text.seen_text(element))]
    selects = [compiled(path).all for path in reading.without]

    def texts(read: Callable[[Element, _Without], T], element: Element, page: Page) -> T:
        parts: set[Element] = set()
        for select in selects:
            page.check_effort()
            parts.update(select(element, page))
        around = element.getparent() if source in BESIDE else element
        if reading.hidden or around is None:
            return read(element, parts)
        return text.seen_by(read, element, around, parts)

    if source in SEVERAL_TEXTS:
        several, part = SEVERAL_TEXTS[source], picked(reading.pick)
        return lambda element, page: texts(several, element, page)[part]
    one = ONE_TEXT[source]
    return lambda element, page: [texts(one, element, page)]

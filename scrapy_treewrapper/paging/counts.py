"""Reads how long a page says that its list is: "1-10 of 47", "Page 1 of 5", "47 results", a JSON total."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from lxml import etree

from ..documents.boilerplate import FRAME_TAGS
from ..documents.page import Element, Page
from ..documents.text import lines_of
from ..documents.visibility import is_hidden
from .continuing import facts_of
from .json_facts import JsonFacts

_NUMBER = r"\d{1,3}(?:[,.' ’]\d{3}){1,4}(?!\d)|\d{1,12}"
_OF = r"(?:out of|of|von|sur|de|di|van|av|af|z|из)(?: (?:the|a total of|total|insgesamt))?"
_TOTAL = (
    r"(?P<rough>(?:about|approx\S*|around|roughly|over|more than|at least|up to|top|first|ca\.|etwa|ungefähr"
    r"|über|environ|plus de|más de|около) |[~>] ?)?"
    rf"(?<![\d.,$€£-])(?P<total>{_NUMBER})(?P<plus> ?\+|k\b)?"
)
_SPAN = re.compile(
    rf"(?<![\d.,])(?P<first>{_NUMBER}) ?(?:[-–—]|to|through|bis|à|a) ?(?P<last>{_NUMBER})"
    rf"(?: \w+)? \(?{_OF} {_TOTAL}"
)
_PAGES = re.compile(
    rf"\b(?:page|seite|página|pagina|side|sida|strona|страница):? (?P<page>\d{{1,6}}) ?(?:{_OF}|/) ?{_TOTAL}"
)
_SHOWN = re.compile(rf"\b(?:showing|displaying|viewed|viewing) (?P<shown>{_NUMBER})(?: \w+)? {_OF} {_TOTAL}")
_FOUND = re.compile(
    rf"{_TOTAL} (?:(?:search |matching |total )?(?:results|matches|hits|products|items|listings|jobs|records"
    r"|ergebnisse|treffer|résultats|resultados|risultati|resultaten)|\w+ found)"
    r"\b(?! (?:per|a|each|in your)\b|/)"
)
_OF_THE_SHOP = re.compile(
    r"\b(basket|cart|bag|wish ?list|warenkorb|panier|in stock)\b|(over|more than) \S+ (products|items)"
)
_LONGEST_LINE = 200
#: A bare number of results says little, so it is not believed in running text or in these elements.
_LONGEST_BARE = 80
_BESIDE_THE_LIST = FRAME_TAGS | {"a", "select", "label", "button", "header"}
_JSON_TOTAL = (
    r"total(count|results?|items|records|hits|elements|entries|size|products)?|total\.value"
    r"|(results?|items?|records?)(count|total)|numfound|nbhits"
)


class Count(NamedTuple):
    total: int
    #: Whether all three numbers count pages, and not records.
    of_pages: bool
    #: It is said to be an estimate, or a lower bound.
    is_rough: bool
    #: As the page puts it.
    words: str
    #: How many come before this page, and how many have come at its end, if it says so.
    before: int | None = None
    reached: int | None = None


def count_on(page: Page, records: Sequence[Element], size: int) -> Count | None:
    """`records` are the elements of the page's list, which has `size` entries here."""
    if facts := facts_of(page):
        return _count_in_json(facts, size)
    parts = [part for root in page.roots() for part in root.iter(etree.Element)]
    skipped = {*records, *(part for part in parts if part.tag == "head" or (part.attrib and is_hidden(part)))}
    lines = _lines(page, skipped, _LONGEST_LINE)
    for found in filter(None, map(_SPAN.search, lines)):
        first, last = _number(found["first"]), min(_number(found["last"]), _number(found["total"]))
        # Other lists on the page have counts too. Adverts and sloppy sites keep ours from being exact.
        if size / 2 <= last - first + 1 <= 2 * size + 1:
            return _count(found, before=max(first - 1, 0), reached=last)
    for found in filter(None, map(_PAGES.search, lines)):
        return _count(found, of_pages=True, before=int(found["page"]) - 1, reached=int(found["page"]))
    for found in filter(None, map(_SHOWN.search, lines)):
        if _number(found["shown"]) >= size / 2:
            return _count(found)
    skipped.update(part for part in parts if part.tag in _BESIDE_THE_LIST)
    lines = [line for line in _lines(page, skipped, _LONGEST_BARE) if not _OF_THE_SHOP.search(line)]
    bare = [_count(found) for line in lines for found in _FOUND.finditer(line)]
    return bare[0] if len({count.total for count in bare}) == 1 and bare[0].total >= size / 2 else None


def _lines(page: Page, skipped: set[Element], longest: int) -> list[str]:
    lines = (line for root in page.roots() for line in lines_of(root, skipped))
    return [line.lower() for line in lines if len(line) <= longest and any(map(str.isdigit, line))]


def _count(
    found: re.Match[str], of_pages: bool = False, before: int | None = None, reached: int | None = None
) -> Count:
    is_rough = bool(found["rough"] or found["plus"])
    return Count(_number(found["total"]), of_pages, is_rough, found[0].strip(), before, reached)


def _number(text: str) -> int:
    return int(re.sub(r"\D", "", text))


def _count_in_json(facts: JsonFacts, size: int) -> Count | None:
    total = facts.number(_JSON_TOTAL)
    if total is None and (count := facts.number("count")) != size:  # It may count only this page.
        total = count
    if total is not None:
        is_rough = facts.text("total.relation") == "gte" or facts.text("exhaustivenbhits") == "false"
        return Count(total, False, is_rough, f"a total of {total}")
    if (pages := facts.number("totalpages|nbpages|numpages|pagecount|lastpage|pages")) is not None:
        return Count(pages, True, False, f"{pages} pages")
    return None

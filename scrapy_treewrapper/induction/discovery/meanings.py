"""What a column holds, going by its values and by the words around it: its role, its type and its name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from ...documents.captions import CAPTION_TAGS, caption_before
from ...documents.names import words_of
from ...documents.page import XML
from ...health.shapes import form_of, shape_of
from ...judgement.sampling import spread
from ...values.currencies import Currency
from ...values.dates import Date
from ...values.links import Link
from ...values.numbers import Number
from ...values.texts import folded
from ...wrappers.paths import JSON
from .findings import FoundColumn, Survey
from .vocabulary import FACTS

#: What a column's values are.
LINK, PICTURE, AMOUNT, DAY, COUNT, SCORE, PROSE = (
    "link",
    "picture",
    "amount",
    "day",
    "number",
    "score",
    "prose",
)

_MOST = 0.8
_NO_CAPTIONS = frozenset(("a", "button", "cite", "input", "select", "h1"))
_LONGEST_ENTRY = 40
_LONGEST_DATE = 45
_LONGEST_AMOUNT = 40
_PROSE = 70
_PICTURE = re.compile(r"\.(jpe?g|png|webp|gif|avif)\b", re.IGNORECASE)
#: Its letters may happen to be those of a currency.
_CODE = re.compile(r"[A-Z]-\d+-\w").search
_CENTS = frozenset(("cent", "cents", "pence", "minor"))
_COUNTED = re.compile(r"\(?9\)? ?(a\.?|%)?").fullmatch


def role_of(finding: FoundColumn, survey: Survey) -> str:
    """One of the roles above, or nothing for a short text."""
    texts, page = [str(value) for value in spread(finding.firsts, 12)], survey.forest.page_of(finding.seed)

    def most(flags: Iterator[object]) -> bool:
        return sum(map(bool, flags)) >= _MOST * len(texts)

    if finding.reading.source == "picture":
        return PICTURE
    if finding.reading.source == "@href" or most(shape_of(text) == "link" for text in texts):
        return PICTURE if finding.reading.source != "@href" and most(map(_PICTURE.search, texts)) else LINK
    figures = [text for text in texts if any(map(str.isdigit, text))]
    is_priced = all(len(text) <= _LONGEST_AMOUNT and Currency().read(text, page) for text in figures)
    if len(figures) > max(2, len(texts) / 2) and is_priced:
        texts = figures  # The others say "Sold out" or "Ask us".
    if not most(any(map(str.isdigit, text)) for text in texts) or finding.length > _LONGEST_DATE:
        return (
            PROSE
            if finding.length > _PROSE and most(" " in text or not text.isascii() for text in texts)
            else ""
        )
    if finding.length <= _LONGEST_AMOUNT and most(
        Currency().read(text, page) and not _CODE(text) for text in texts
    ):
        return AMOUNT
    if most(
        not text.isdigit()
        and any(3 * (stop - start) > 2 * len(text) - 6 for _, start, stop, _ in Date.occurrences(text, page))
        for text in texts
    ):
        return DAY
    return (
        COUNT
        if most((_COUNTED(form_of(text)) and not text.startswith("0")) or text == "0" for text in texts)
        and finding.length < 25
        and most(len(re.findall(r"[^\W\d]+", text)) < 2 for text in texts)
        else ""
    )


def typed(finding: FoundColumn, role: str, survey: Survey) -> FoundColumn | None:
    """The column as addresses, numbers or dates, if nearly all of its texts are such."""
    texts, page, reading = finding.texts[:100], survey.forest.page_of(finding.seed), finding.reading
    units = {re.sub(r"[\W\d]", "", text).lower()[:4] for text in texts if any(map(str.isdigit, text))}
    if role in (LINK, PICTURE):
        return as_address(finding, survey)
    if role == DAY:
        has_time = all(re.search(r"\d:\d\d", text) for text in texts)
        date = Date.fitted([], texts, page)
        if date.is_open:
            return None
        reading = reading._replace(
            type=replace(date, with_time=has_time, time_offset=("page" if has_time else ""))
        )
    elif role in (AMOUNT, SCORE) or (
        # A long number is a code.
        role == COUNT
        and _needs_no_unit(finding, units, survey)
        and max(sum(map(str.isdigit, text)) for text in texts) < 10
    ):
        if role == AMOUNT and reading.source == "text" and not reading.cuts:
            amounts = survey.reread(finding, reading._replace(source="amount"))
            if amounts and amounts.texts != finding.texts:  # The cents stand in an element of their own.
                texts, reading = amounts.texts[:100], amounts.reading
        if role == AMOUNT and any(re.search(r"\d \d\d\b", text) for text in texts):
            return None
        is_data = reading.source == "@content" or survey.forest.tags[finding.seed] == JSON
        number = Number.fitted([], texts, page)
        mark = number.decimal_mark or ("." if is_data else "")
        per = 100 if role == AMOUNT and is_in_cents(finding, survey) else 1
        reading = reading._replace(type=replace(number, decimal_mark=mark, currency=role == AMOUNT, per=per))
    else:
        return None
    other = survey.reread(finding, reading)
    # Some records say "Free" or "Ask us" in place of a price.
    figures = sum(any(map(str.isdigit, text)) for text in finding.texts)
    least = _MOST * figures if role == AMOUNT else 0.95 * len(finding.values)
    return other if other and len(other.values) >= least else None


def is_in_cents(finding: FoundColumn, survey: Survey) -> bool:
    """Whether it holds whole numbers under a key such as `priceCents`."""
    is_named_so = not _CENTS.isdisjoint(words_of(caption_of(finding, survey)))
    return is_named_so and all(map(str.isdecimal, finding.texts))


def _needs_no_unit(finding: FoundColumn, units: set[str], survey: Survey) -> bool:
    """A unit can go only if it names the column, as in "35 points"."""
    name = name_of(finding, COUNT, survey)
    return len(units) <= 1 and all(unit in name for unit in units)


def as_address(finding: FoundColumn, survey: Survey) -> FoundColumn | None:
    if finding.reading.type == Link():
        return finding
    is_address = all(" " not in text and ("/" in text or "." in text) for text in finding.texts)
    return survey.reread(finding, finding.reading._replace(type=Link())) if is_address else None


def caption_of(finding: FoundColumn, survey: Survey) -> str:
    """The template's words for a column: a caption, a column's heading, a key or a property."""
    if finding not in survey.captions:
        survey.captions[finding] = _caption_of(finding, survey)
    return survey.captions[finding]


def _caption_of(finding: FoundColumn, survey: Survey) -> str:
    forest = survey.forest
    members = spread(list(finding.column.members.values()), 3)
    elements = [forest.elements[nodes[0]] for nodes in members]
    element = elements[0]
    if finding.caption:
        return finding.caption
    if element.tag == JSON:
        return next((key for node in (element, *element.iterancestors()) if (key := node.get("class"))), "")
    if forest.page_of(finding.seed).kind == XML:
        return str(element.tag)
    if finding.reading.source == "text after":
        return forest.text.raw[pieces[0]] if (pieces := forest.text.pieces_in(finding.seed)) else ""
    if name := element.get("itemprop") or (element.get("property") or "").rpartition(":")[2]:
        return name
    if heading := heading_of(finding, survey):
        return heading
    boxes = [forest.elements[_opened_by(nodes[0], survey)[-1]] for nodes in members]
    captions = {caption_before(one) or caption_before(box) for one, box in zip(elements, boxes, strict=True)}
    caption = captions.pop() if len(captions) == 1 else ""
    before = forest.previous[finding.seed]
    is_sure = (
        len(elements) > 1 or caption.endswith(":") or (before >= 0 and forest.tags[before] in CAPTION_TAGS)
    )
    return caption if is_sure and sum(map(str.isalpha, caption)) > 1 and len(caption.split()) <= 4 else ""


def heading_of(finding: FoundColumn, survey: Survey) -> str:
    """The heading of the table's column that a finding fills."""
    forest = survey.forest
    for node in (finding.seed, *forest.ancestors(finding.seed, 2)):
        tests = (feature.test for feature in survey.study.tests.words(node))
        headings = [test.texts[0] for test in tests if test.kind == "column" and test.texts]
        if headings and forest.text.length(node) <= 2 * forest.text.length(finding.seed):
            return headings[0]
    return ""


def cell_of(finding: FoundColumn, survey: Survey) -> int | None:
    """Where the records are the rows of a table of data: the number of the cell whose whole text this is."""
    forest = survey.forest
    line = [finding.seed, *forest.ancestors(finding.seed)]
    if not survey.study.in_record or forest.tags[line[-1]] != "tr" or len(line) < 2:
        return None
    cells = forest.children(line[-1])
    is_whole = forest.text.length(line[-2]) == forest.text.length(finding.seed)
    return cells.index(line[-2]) if is_whole and (len(cells) > 3 or heading_of(finding, survey)) else None


def _opened_by(node: int, survey: Survey) -> list[int]:
    """The node and those around it whose text it starts, as the first entry does that of its list."""
    starts = survey.forest.text.starts
    return [one for one in (node, *survey.forest.ancestors(node, 3)) if starts[one] == starts[node]]


def is_captioned(finding: FoundColumn, survey: Survey) -> bool:
    """Whether the words before a value are set apart as a caption."""
    forest, line = survey.forest, _opened_by(finding.seed, survey)
    before = {forest.tags[forest.previous[node]] for node in line if forest.previous[node] >= 0}
    is_paired = not before.isdisjoint(CAPTION_TAGS) or (
        "td" in before and len(forest.children(forest.parents[line[-1]])) <= 3
    )
    has_colon = caption_of(finding, survey).rstrip().endswith((":", "："))
    if finding.reading.source == "text after":
        return has_colon or forest.tags[finding.seed] not in _NO_CAPTIONS
    return is_paired or has_colon or any(_is_second_of_a_pair(node, finding, survey) for node in line)


def _is_second_of_a_pair(node: int, finding: FoundColumn, survey: Survey) -> bool:
    """Whether a box holds only a few plain words, the same on each page, and then what varies."""
    forest, box = survey.forest, survey.forest.parents[node]
    before = int(forest.previous[node])
    if survey.study.in_record or before != box + 1 or forest.ends[node] != forest.ends[box]:
        return False
    is_plain = all(forest.tags[inner] not in _NO_CAPTIONS for inner in range(before, node))
    return (
        is_plain and len(finding.values) > 1 and forest.text.of(before) == folded(caption_of(finding, survey))
    )


def name_of(finding: FoundColumn, role: str, survey: Survey) -> str:
    """For a column that has no standard name: the page's own word for it, if it has one."""
    caption = _as_name(caption_of(finding, survey))
    is_declared = survey.forest.elements[finding.seed].get("itemprop") or survey.forest.tags[
        finding.seed
    ] in (JSON, "meta")
    if not (is_declared or survey.study.in_record or is_captioned(finding, survey)):
        caption = ""  # On a page, the words before a value are often only its neighbour.
    if role == PROSE and not heading_of(finding, survey) and not is_captioned(finding, survey):
        is_key = survey.forest.tags[finding.seed] == JSON
        caption = caption if is_key else ""  # What stands before a long text is seldom about it.
    unit = re.fullmatch(r"[\d.,() ]+([^\W\d]{3,})", finding.texts[0]) if role == COUNT else None
    said = caption or (unit[1].lower() if unit else fact_in(finding, survey))
    if said and role in (LINK, PICTURE) and not said.endswith((noun_for(role), "url")):
        return f"{said}_{noun_for(role)}"
    return said


def fact_in(finding: FoundColumn, survey: Survey) -> str:
    """The kind of fact that its classes name, or the folder that it links to, as `/genre/comedy` does."""
    element = survey.forest.elements[finding.seed]
    line = [element, *islice(element.iterancestors(), 5)]
    names = (f"{one.get('class', '')} {one.get('id', '')} {one.get('aria-label', '')}" for one in line)
    if finding.is_list and any("breadcrumb" in name.lower() for name in names):
        return "breadcrumbs"
    # The last word of a class says what a thing is: `shoe-size` is a size, and `size-small` is none.
    nouns = [
        word for one in line[:2] for name in one.get("class", "").split() for word in words_of(name)[-1:]
    ]
    if element.tag == "a" and finding.reading.source == "text" and finding.length < _LONGEST_ENTRY:
        links = (
            survey.forest.elements[nodes[-1]].get("href", "") for nodes in finding.column.members.values()
        )
        nouns += sorted(set.intersection(*(set(link.lower().split("/")[:-1]) for link in links)))
    facts = (word + "s" if finding.is_list and word + "s" in FACTS else word for word in nouns)
    return next((word for word in facts if word in FACTS), "")


def _as_name(caption: str) -> str:
    """A word with an accent stays whole, where `words_of` parts it."""
    words = re.findall(r"[^\W_]+", caption)
    return "_".join(part for word in words for part in (words_of(word) if word.isascii() else [word.lower()]))


def noun_for(role: str) -> str:
    """What a column is called if nothing else is known of it."""
    return {LINK: "link", PICTURE: "image", AMOUNT: "amount", DAY: "date", COUNT: "number"}.get(role, "text")

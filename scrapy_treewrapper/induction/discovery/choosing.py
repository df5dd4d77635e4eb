"""Makes a table of the columns that a person would want: one for each fact, under a name that is true."""

from __future__ import annotations

from ... import judgement
from ...judgement import Features
from ...values.links import Link
from .findings import FoundColumn
from .meanings import cell_of, noun_for
from .naming import Naming
from .overlaps import adds_words, is_an_echo, is_within, without_sums
from .signs import Signs
from .vocabulary import FACTS, MEANINGS

#: The chance that somebody wants a column, from which it is shown. A page has far more of them than a record.
_WANTED_IN_RECORD, _WANTED_IN_PAGE = 0.004, 0.012
_SURELY_WANTED = 0.6
#: The most columns of which nothing is known but their values.
_NAMELESS_IN_RECORD, _NAMELESS_IN_PAGE = 6, 5
#: A page's captioned facts, such as its specifications, may fill a table up to this width.
_WITH_FACTS = 24
_CONSIDERED = 120


def features_of(finding: FoundColumn, signs: Signs) -> Features:
    words = signs.words(finding)
    known, box = signs.of(finding), signs.survey.forest.elements[finding.seed].getparent()
    name = signs.name(finding)
    said = {
        "bias": 1.0,
        "a known fact": not FACTS.isdisjoint({words.key, *words.own, *words.caption}),
        "has a name": bool(name),
        "has a long name": name.count("_") > 1,
        "a list of links": finding.is_list and "in a" in known and finding.reading.type != Link(),
        "a captioned list": finding.is_list and "plainly captioned" in known,
        "named as a fact": name in FACTS and "unseen" not in known,
        "beside a control": box is not None and next(box.iter("input", "select", "button"), None) is not None,
        "a picture's measure": words.key in ("width", "height") and "unseen" in known,
    }
    return judgement.in_setting(known | said, "page" if signs.is_page else "record")


def chosen_columns(naming: Naming, most: int) -> dict[str, FoundColumn]:
    """By name: the standard ones, all that a real table has, and then the likeliest others."""
    signs, columns = naming.signs, dict(naming.columns)

    def typed(finding: FoundColumn) -> FoundColumn | None:
        return naming.claims.typed(finding, signs.role(finding))

    def add(finding: FoundColumn) -> None:
        name = signs.name(finding) or noun_for(signs.role(finding))
        columns[_unused(name, columns)] = typed(finding) or finding

    for finding in _other_cells(naming):
        add(finding)
    nameless = _NAMELESS_IN_PAGE if signs.is_page else _NAMELESS_IN_RECORD
    for finding, chance in _likeliest(signs).items():
        is_a_fact = signs.is_page and _is_a_fact(finding, signs)
        name, shown = signs.name(finding), [one.untyped for one in columns.values()]
        if name in columns.keys() - MEANINGS.keys() and _is_fuller(finding, columns[name].untyped):
            columns[name] = typed(finding) or finding
            continue
        # A page calls many things by one word, and only the likeliest of them is the fact.
        is_named_twice = signs.is_page and (f"{name}_2" if name in MEANINGS else name) in columns
        if is_named_twice or len(columns) >= (_WITH_FACTS if is_a_fact else most):
            continue
        # Such as a brand, which has an element of its own within the title.
        stands_out = bool(name) or (chance >= _SURELY_WANTED and finding.whole is None)
        if any(is_an_echo(finding, one, stands_out) for one in shown):
            continue
        if (as_typed := typed(finding)) and any(is_within(as_typed, one) for one in columns.values()):
            continue
        if name or (nameless and (stands_out or adds_words(finding, shown))):
            add(finding)
            nameless -= not name
    return columns


def _likeliest(signs: Signs) -> dict[FoundColumn, float]:
    """With their chances. Without the constant ones, and each without the template's words."""
    least = _WANTED_IN_PAGE if signs.is_page else _WANTED_IN_RECORD
    chances = {one: judgement.chance(judgement.COLUMN, features_of(one, signs)) for one in signs.findings}
    bare = {one.whole: one for one in signs.findings if one.whole and one.caption and not one.is_list}
    bare |= signs.bare_forms
    # A few pages, or the records of one list, can agree by chance in what a caption marks as a value.
    are_few = len(signs.survey.forest.ranges) <= 3 or not signs.is_page
    likely = [
        bare.get(finding, finding)
        for finding in sorted(signs.findings, key=lambda finding: -chances[finding])
        if chances[finding] >= least
        and not (signs.is_page and finding.reading.cuts and not finding.caption)
        and (not finding.is_constant or (are_few and not finding.is_list and _is_captioned(finding, signs)))
        and (len(finding.values) >= signs.survey.least or _is_captioned(finding, signs))
    ]
    kept = without_sums(list(dict.fromkeys(likely))[:_CONSIDERED], signs.survey.forest)
    return {finding: chances[finding] for finding in kept}


def _is_fuller(finding: FoundColumn, other: FoundColumn) -> bool:
    return len(finding.values) > len(other.values) and is_within(other, finding)


def _is_a_fact(finding: FoundColumn, signs: Signs) -> bool:
    is_named = signs.name(finding) in FACTS and "unseen" not in signs.of(finding)
    return _is_captioned(finding, signs) or (is_named and _is_short_content(finding, signs))


def _is_captioned(finding: FoundColumn, signs: Signs) -> bool:
    return "plainly captioned" in signs.of(finding) and _is_short_content(finding, signs)


def _is_short_content(finding: FoundColumn, signs: Signs) -> bool:
    known = signs.of(finding)
    is_aside = "in an inner record" in known or known.get("in the frame", 0) > 0.8
    is_short = finding.length < 100 and not finding.texts[0].endswith(":") and finding.reading.type != Link()
    return is_short and not is_aside


def _other_cells(naming: Naming) -> list[FoundColumn]:
    """Where the records are a table's rows: the whole text of each column that has no standard name."""
    survey, widest = naming.signs.survey, dict[int, FoundColumn]()
    wholes = (one for one in naming.columns.values() if not one.reading.cuts and one.reading.type != Link())
    named = {cell_of(one, survey) for one in wholes}
    for finding in naming.signs.findings:
        is_text = finding.reading.source in ("text", "unclipped text")
        if is_text and finding.whole is None and not finding.is_list:
            cell = cell_of(finding, survey)
            if cell is not None and cell not in named:
                widest.setdefault(cell, finding)
    return [widest[cell] for cell in sorted(widest)]


def _unused(name: str, taken: dict[str, FoundColumn]) -> str:
    """A standard name is given only by its election."""
    names = (f"{name}_{number}" for number in range(2, len(taken) + 3))
    is_free = name not in taken and name not in MEANINGS
    return name if is_free else next(other for other in names if other not in taken)

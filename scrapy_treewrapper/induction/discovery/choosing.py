"""Makes a table of the columns that a person would want: one for each fact, under a name that is true."""

from __future__ import annotations

from itertools import islice

from ... import judgement
from ...judgement import Features
from ...values.links import Link
from .findings import Finding
from .meanings import cell_of, name_of, noun_for, typed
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


def features_of(finding: Finding, signs: Signs) -> Features:
    words = signs.words(finding)
    known, element = signs.of(finding), signs.survey.forest.elements[finding.seed]
    name = name_of(finding, signs.role(finding), signs.survey)
    said = {
        "bias": 1.0,
        "a known fact": not FACTS.isdisjoint({words.key, *words.own, *words.caption}),
        "has a name": bool(name),
        "has a long name": name.count("_") > 1,
        "a list of links": finding.is_list and "in a" in known and finding.reading.type != Link(),
        "a captioned list": finding.is_list and "plainly captioned" in known,
        "beside a control": any(
            next(one.iter("input", "select", "button"), None) is not None
            for one in islice(element.iterancestors(), 1)
        ),
        "a picture's measure": words.key in ("width", "height") and "unseen" in known,
    }
    return judgement.in_setting(known | said, "page" if signs.is_page else "record")


def chosen_columns(naming: Naming, most: int) -> dict[str, Finding]:
    """By name: the standard ones, all that a real table has, and then the likeliest others."""
    signs, survey, columns = naming.signs, naming.signs.survey, dict(naming.columns)

    def add(finding: Finding, name: str) -> None:
        role = signs.role(finding)
        columns[_unused(name or noun_for(role), columns)] = typed(finding, role, survey) or finding

    for finding in _other_cells(naming):
        add(finding, name_of(finding, signs.role(finding), survey))
    nameless = _NAMELESS_IN_PAGE if signs.is_page else _NAMELESS_IN_RECORD
    for finding, chance in _likeliest(signs).items():
        is_a_fact = signs.is_page and _is_a_fact(finding, signs)
        if len(columns) >= (_WITH_FACTS if is_a_fact else most):
            continue
        name, shown = name_of(finding, signs.role(finding), survey), [one.untyped for one in columns.values()]
        # Such as a brand, which has an element of its own within the title.
        stands_out = bool(name) or (chance >= _SURELY_WANTED and finding.whole is None)
        if any(is_an_echo(finding, one, stands_out) for one in shown):
            continue
        as_typed = typed(finding, signs.role(finding), survey)
        if as_typed and any(is_within(as_typed, one) for one in columns.values()):
            continue
        if name or (nameless and (stands_out or adds_words(finding, shown))):
            add(finding, name)
            nameless -= not name
    return columns


def _likeliest(signs: Signs) -> dict[Finding, float]:
    """With their chances. Without the constant ones, and each without its caption."""
    least = _WANTED_IN_PAGE if signs.is_page else _WANTED_IN_RECORD
    chances = {one: judgement.chance(judgement.COLUMN, features_of(one, signs)) for one in signs.findings}
    uncaptioned = {one.whole: one for one in signs.findings if one.caption and not one.is_list}
    # A few pages, or the records of one list, can agree by chance in what a caption marks as a value.
    are_few = len(signs.survey.forest.ranges) <= 3 or not signs.is_page
    likely = [
        uncaptioned.get(finding, finding)
        for finding in sorted(signs.findings, key=lambda finding: -chances[finding])
        if chances[finding] >= least
        and not (signs.is_page and finding.reading.cuts and not finding.caption)
        and (not finding.is_constant or (are_few and _is_a_fact(finding, signs)))
    ]
    kept = without_sums(list(dict.fromkeys(likely))[:_CONSIDERED], signs.survey.forest)
    return {finding: chances[finding] for finding in kept}


def _is_a_fact(finding: Finding, signs: Signs) -> bool:
    """A short value under a caption of the page's own."""
    known = signs.of(finding)
    is_aside = "in an inner record" in known or known.get("in the frame", 0) > 0.8
    is_short = finding.length < 100 and not finding.texts[0].endswith(":") and finding.reading.type != Link()
    return "plainly captioned" in known and is_short and not is_aside


def _other_cells(naming: Naming) -> list[Finding]:
    """Where the records are a table's rows: the whole text of each column that has no standard name."""
    survey, widest = naming.signs.survey, dict[int, Finding]()
    wholes = (one for one in naming.columns.values() if not one.reading.cuts and one.reading.type != Link())
    named = {cell_of(one, survey) for one in wholes}
    for finding in naming.signs.findings:
        is_text = finding.reading.source in ("text", "unclipped text")
        if is_text and finding.whole is None and not finding.is_list:
            cell = cell_of(finding, survey)
            if cell is not None and cell not in named:
                widest.setdefault(cell, finding)
    return [widest[cell] for cell in sorted(widest)]


def _unused(name: str, taken: dict[str, Finding]) -> str:
    """A standard name is given only by its election."""
    names = (f"{name}_{number}" for number in range(2, len(taken) + 3))
    is_free = name not in taken and name not in MEANINGS
    return name if is_free else next(other for other in names if other not in taken)

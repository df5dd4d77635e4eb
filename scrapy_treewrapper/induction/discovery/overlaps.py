"""Finds the columns that only say again what other columns say."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ...documents.names import words_of
from ...judgement.sampling import spread
from ...template.forest import Forest
from ...values.links import Link
from ...values.texts import folded, value_key
from .findings import FoundColumn

_SAMPLE = 8
_NEAR = 8


def is_within(finding: FoundColumn, other: FoundColumn) -> bool:
    """Whether all of one column's values are the other's too."""
    return len(finding.values) <= len(other.values) and all(
        scope in other.values
        and (
            values == other.values[scope]
            or list(map(value_key, values)) == list(map(value_key, other.values[scope]))
        )
        for scope, values in finding.values.items()
    )


def bare_forms(findings: Sequence[FoundColumn]) -> dict[FoundColumn, FoundColumn]:
    """For a text that always has the same words beside a part of it, such as "Map", that part."""
    texts = [
        one
        for one in findings
        if one.reading.source in ("text", "own text", "text after")
        and not (one.reading.cuts or one.is_list or one.is_constant)
        # Beside a bare number, the words are its unit.
        and len(one.values) > 1
        and any(map(str.isalpha, one.texts[0]))
    ]
    bare = {}
    for number, whole in enumerate(texts):
        for part in texts[max(number - _NEAR, 0) : number + _NEAR]:
            if 0 <= part.seed - whole.seed < _NEAR and whole.values.keys() == part.values.keys():
                rests = {a.replace(b, "", 1) for a, b in zip(whole.texts, part.texts, strict=True)}
                if len(rests) == 1 and any(rests):
                    bare[whole] = part
    return bare


def without_sums(findings: Sequence[FoundColumn], forest: Forest) -> list[FoundColumn]:
    """Without a text that is only its parts joined, such as a whole card, or a list as one string."""
    plain = [finding for finding in findings if finding.whole is None or finding.caption]
    sums = {finding for finding in findings if _is_sum(finding, plain, forest)}
    return [finding for finding in findings if finding not in sums and finding.whole not in sums]


def _is_sum(whole: FoundColumn, others: Sequence[FoundColumn], forest: Forest) -> bool:
    if not whole.is_composite or whole.whole is not None:
        return False
    seed = whole.seed
    if all(forest.tags[child] == "p" and not forest.kind(child)[1] for child in forest.children(seed)):
        return False  # Paragraphs are one text.
    scopes = spread(list(whole.values), _SAMPLE)
    explained = 0
    for scope in scopes:
        node, rest = whole.column.members[scope][0], str(whole.values[scope][0])
        parts = [
            str(value)
            for other in others
            if scope in other.values and node < other.column.members[scope][0] < forest.ends[node]
            for value in other.values[scope]
        ]
        for part in sorted(parts, key=len, reverse=True):
            rest = rest.replace(part, "", 1)
        # Among many parts there are also constant words, which are no column.
        allowed = len(str(whole.values[scope][0])) / (10 if len(parts) < 4 else 3)
        explained += sum(map(str.isalnum, rest)) <= allowed
    return explained >= 0.75 * len(scopes) and _has_named_parts(whole, others, forest)


def _has_named_parts(whole: FoundColumn, others: Sequence[FoundColumn], forest: Forest) -> bool:
    """Bare pieces of one line, such as a price's whole and its fraction, mean nothing alone."""
    inner = [
        other
        for other in others
        if (scope := forest.scope_of(other.seed)) in whole.values
        and whole.column.members[scope][0] < other.seed < forest.ends[whole.column.members[scope][0]]
    ]
    return any(other.is_list for other in inner) or sum(other.length > 4 for other in inner) > 1


def is_an_echo(finding: FoundColumn, shown: FoundColumn, is_named: bool) -> bool:
    """Whether it says again what a column does, with other words or not. A part with a name is a fact."""
    if is_within(finding, shown) or is_within(shown, finding):
        return True
    if finding.caption and finding.whole is shown:
        return True
    scopes = spread([scope for scope in finding.values if scope in shown.values], _SAMPLE)
    is_link = finding.reading.type == Link()
    if 2 * len(scopes) < min(len(finding.values), _SAMPLE) or is_link or shown.reading.type == Link():
        return False
    return sum(_says_the_same(finding, shown, scope, is_named) for scope in scopes) >= 0.75 * len(scopes)


def _says_the_same(finding: FoundColumn, shown: FoundColumn, scope: int, is_named: bool) -> bool:
    own, known = (folded("".join(map(str, one.values[scope]))).rstrip(".…") for one in (finding, shown))
    node, other = (one.column.members[scope][0] for one in (finding, shown))
    # A short text is inside another by chance, unless its element is too.
    is_close = abs(node - other) < _NEAR
    if known in own:
        return (len(known) > 8 or is_close) and 5 * len(known) > len(own)
    if shown.is_list:
        return is_close and own in known
    return own in known and not is_named and (len(own) > 3 or len(known) < 12)


def adds_words(finding: FoundColumn, shown: Iterable[FoundColumn]) -> bool:
    """Whether it says anything that the other columns together do not."""
    others, new, total = list(shown), 0, 0
    for scope in spread(list(finding.values), _SAMPLE):
        known = {
            word for one in others for value in one.values.get(scope, ()) for word in words_of(str(value))
        }
        own = [word for value in finding.values[scope] for word in words_of(str(value))]
        new, total = new + sum(word not in known for word in own), total + len(own)
    return 4 * new > total or total < 3 * min(len(finding.values), _SAMPLE)

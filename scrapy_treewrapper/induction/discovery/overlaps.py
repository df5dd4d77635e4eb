"""Finds the columns that only say again what other columns say."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ...sampling import spread
from ...template.forest import Forest
from ...values.texts import value_key
from .findings import Finding
from .meanings import DESCRIPTION, TITLE

_SAMPLE = 8


def is_within(finding: Finding, other: Finding) -> bool:
    """Whether all of one column's values are the other's too."""
    return len(finding.values) <= len(other.values) and all(
        scope in other.values
        and (
            values == other.values[scope]
            or list(map(value_key, values)) == list(map(value_key, other.values[scope]))
        )
        for scope, values in finding.values.items()
    )


def without_sums(findings: Sequence[Finding], forest: Forest) -> list[Finding]:
    """Without a text that is only its parts joined, such as a whole card, or a list as one string."""
    plain = [finding for finding in findings if finding.whole is None or finding.caption]
    sums = {finding for finding in findings if _is_sum(finding, plain, forest)}
    return [finding for finding in findings if finding not in sums and finding.whole not in sums]


def _is_sum(whole: Finding, others: Sequence[Finding], forest: Forest) -> bool:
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


def _has_named_parts(whole: Finding, others: Sequence[Finding], forest: Forest) -> bool:
    """Bare pieces of one line, such as a price's whole and its fraction, mean nothing alone."""
    inner = [
        other
        for other in others
        if (scope := forest.scope_of(other.seed)) in whole.values
        and whole.column.members[scope][0] < other.seed < forest.ends[whole.column.members[scope][0]]
    ]
    return any(other.is_list for other in inner) or sum(other.length > 4 for other in inner) > 1


def without_echoes(
    findings: Sequence[Finding], leading: Mapping[Finding, str], forest: Forest
) -> list[Finding]:
    """Without the first entry of a list, the title's last words, and the description's bare parts."""
    title, description = (
        next((finding for finding, name in leading.items() if name == role), None)
        for role in (TITLE, DESCRIPTION)
    )
    lists = {finding for finding in findings if finding.is_list}

    def is_echo(finding: Finding) -> bool:
        if finding.whole is not None and finding.whole in lists:
            return True
        if finding.whole is not None and finding.whole is title:
            return bool(finding.caption)
        if forest.tags[finding.seed] == "title":
            return title is not None
        holders = description.column.members.get(forest.scope_of(finding.seed), ()) if description else ()
        return (
            any(node < finding.seed < forest.ends[node] for node in holders)
            and finding.reading.type.name == "text"
            and not forest.kind(finding.seed)[1]
            and forest.tags[finding.seed] in ("p", "b", "i", "em", "strong", "font")
        )

    return [finding for finding in findings if finding in leading or not is_echo(finding)]

"""Scores and misses, in words and tables."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from os.path import commonprefix

from tabulate import tabulate

from ...examples.example import Label
from ...examples.not_found import quoted
from ...examples.scoring import NEXT_PAGE, Cause, Miss, Score, Tally
from ...privacy.masking import masked
from .terminal import counted, printable

COLUMNS = ("labelled", "right", "missed", "wrong", "unlabelled", "F1")
_SHOWN_LENGTH = 70
_SHOWN_VALUES = 4
_UNWANTED_RECORD = {
    Cause.REJECTED_RECORD: "this record is rejected",
    Cause.EXTRA_RECORD: "the page is complete, and this record is not labelled",
    Cause.ABSENT_RECORD: "the labels say that there is no such record",
}


def figure(share: float) -> str:
    """Rounded down, so that 1.000 means no miss at all."""
    return f"{math.floor(share * 1000 + 1e-9) / 1000:.3f}"


def cells(tally: Tally) -> list[str]:
    counts = (tally.labelled, tally.right, tally.missed, tally.wrong, tally.unlabelled)
    return [*map(str, counts), figure(tally.f1) if tally.is_judged else "-"]


def score_table(score: Score) -> list[str]:
    tallies = [*score.fields.items(), ("(all values)", score.values), ("(whole records)", score.records)]
    return aligned([["field", *COLUMNS], *([name, *cells(tally)] for name, tally in tallies)], numbers=True)


def aligned(rows: Sequence[Sequence[str]], numbers: bool = False) -> list[str]:
    """A table's lines. With `numbers`, all columns but the first are set to the right."""
    sides = ["left", *["right" if numbers else "left"] * (len(rows[0]) - 1)]
    cells = [list(map(printable, row)) for row in rows]
    return tabulate(cells, tablefmt="plain", colalign=sides, disable_numparse=True).split("\n")


def verdict(score: Score, threshold: float) -> str:
    if failing := score.fields_under(threshold):
        return f"Failed: F1 is under {threshold:g} for {', '.join(failing)}."
    return f"Passed: every labelled field has an F1 of at least {threshold:g}."


def miss_lines(misses: Sequence[Miss], limit: int) -> list[str]:
    """A line for each miss, and one for all the misses of a record that is unwanted as a whole."""
    groups: list[list[Miss]] = []
    for record in by_record(misses):
        groups += [record] if record[0].cause in _UNWANTED_RECORD else [[miss] for miss in record]
    lines = [_line(group) for group in groups[:limit]]
    if len(groups) > limit:
        lines.append(f"... and {len(groups) - limit} more. `check --report FILE.html` lists them.")
    return lines


def by_record(misses: Sequence[Miss]) -> list[list[Miss]]:
    records: dict[tuple[str, str, int | None, bool], list[Miss]] = defaultdict(list)
    for miss in misses:
        records[miss.page, miss.place, miss.record, miss.field == NEXT_PAGE].append(miss)
    return list(records.values())


def _line(misses: list[Miss]) -> str:
    miss = misses[0]
    if miss.cause in _UNWANTED_RECORD:
        values = listed([value for one in misses for value in one.found], _SHOWN_LENGTH // 2)
        return f"{miss.place}: {_UNWANTED_RECORD[miss.cause]}: {values}"
    remark = ", and the labels reject that value" if miss.cause is Cause.REJECTED_VALUE else ""
    return f'{miss.place}, field "{miss.field}": {_contrast(miss)}{remark}'


def spelled(value: Label) -> str:
    """As a label file has it, but with keys masked, before it is cut short and they cannot be told."""
    return str(value).lower() if isinstance(value, bool) else masked(str(value))


def listed(values: Sequence[Label], length: int = _SHOWN_LENGTH) -> str:
    shown = [quoted(v, length) if isinstance(v, str) else spelled(v) for v in values[:_SHOWN_VALUES]]
    return ", ".join(shown + (["…"] if len(values) > _SHOWN_VALUES else [])) or "nothing"


def shared_start(text: str, other: str) -> int:
    return len(commonprefix([text, other]))  # noqa: RUF071  These are no paths.


def _contrast(miss: Miss) -> str:
    """Both sides, cut so that the place where they differ stays in view."""
    wanted, found = list(miss.wanted), list(miss.found)
    if max(len(wanted), len(found)) > _SHOWN_VALUES:
        shared = set(wanted) & set(found)
        wanted, found = ([value for value in side if value not in shared] for side in (wanted, found))
        if shared:
            return (
                f"besides {counted(len(shared), 'right value')}, wanted {listed(wanted)}, got {listed(found)}"
            )
    if len(wanted) == len(found) == 1:
        texts = [spelled(wanted[0]), spelled(found[0])]
        if (skipped := shared_start(*texts) - _SHOWN_LENGTH // 2) > 10:
            wanted, found = ["…" + texts[0][skipped:]], ["…" + texts[1][skipped:]]
    return f"wanted {listed(wanted)}, got {listed(found)}"

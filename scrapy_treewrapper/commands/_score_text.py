"""Scores and misses, in words and tables."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ..examples.example import Label
from ..examples.not_found import quoted
from ..examples.scoring import Miss, Score, Tally
from ._terminal import counted

COLUMNS = ("labelled", "right", "missed", "wrong", "unlabelled", "F1")
_SHOWN_LENGTH = 70
_SHOWN_VALUES = 4


def figure(share: float) -> str:
    """Rounded down, so that 1.000 means no miss at all."""
    return f"{math.floor(share * 1000 + 1e-9) / 1000:.3f}"


def cells(tally: Tally) -> list[str]:
    counts = (tally.labelled, tally.right, tally.missed, tally.wrong, tally.unlabelled)
    return [*map(str, counts), figure(tally.f1) if tally.is_judged else "-"]


def score_table(score: Score) -> list[str]:
    tallies = [*score.fields.items(), ("(all values)", score.values), ("(whole records)", score.records)]
    return aligned([["field", *COLUMNS], *([name, *cells(tally)] for name, tally in tallies)], numbers=True)


def aligned(rows: list[list[str]], numbers: bool = False) -> list[str]:
    """A table's lines. With `numbers`, all columns but the first are set to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell.rjust(width) if numbers and column else cell.ljust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    ]


def verdict(score: Score, threshold: float) -> str:
    if failing := score.fields_under(threshold):
        return f"Failed: F1 is under {threshold:g} for {', '.join(failing)}."
    return f"Passed: every labelled field has an F1 of at least {threshold:g}."


def miss_lines(misses: Sequence[Miss], limit: int) -> list[str]:
    lines = [f'{miss.place}, field "{miss.field}": {_contrast(miss)}' for miss in misses[:limit]]
    if len(misses) > limit:
        lines.append(f"... and {len(misses) - limit} more. `check --report FILE.html` lists them.")
    return lines


def listed(values: Sequence[Label], length: int = _SHOWN_LENGTH) -> str:
    shown = [quoted(v, length) if isinstance(v, str) else str(v) for v in values[:_SHOWN_VALUES]]
    return ", ".join(shown + ["…"] * (len(values) > _SHOWN_VALUES)) or "nothing"


def shared_start(text: str, other: str) -> int:
    differing = (at for at, (one, two) in enumerate(zip(text, other, strict=False)) if one != two)
    return next(differing, min(len(text), len(other)))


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
        texts = [str(wanted[0]), str(found[0])]
        if (skipped := shared_start(*texts) - _SHOWN_LENGTH // 2) > 10:
            wanted, found = ["…" + texts[0][skipped:]], ["…" + texts[1][skipped:]]
    return f"wanted {listed(wanted)}, got {listed(found)}"

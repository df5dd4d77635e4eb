"""What an action did to records that it was not about."""

from __future__ import annotations

from collections import Counter

from ..errors import PageError
from .marks import dotted
from .preview import Preview

#: Fewer changes than this are seen at a glance.
_MANY = 3


def effect_of(before: Preview, after: Preview) -> str:
    """Empty unless many values were emptied or changed, or many records lost."""
    if before.wrapper is None or after.wrapper is None:
        return ""
    fields = [name for name, one in after.marks.fields.items() if before.marks.fields.get(name) == one]
    emptied, changed, lost, total = Counter[str](), Counter[str](), 0, 0
    for index in before.marks.open_pages:
        try:
            old_rows, new_rows = before.rows(index), after.rows(index)
        except PageError:
            continue
        row_at = {node: row for row in new_rows for span in row.spans for node in span}
        total += len(old_rows)
        for old in old_rows:
            holders = (row_at.get(node or -1) for node in (*old.nodes, *(pick.node for pick in old.picks)))
            new = next(filter(None, holders), None) if old.spans else next(iter(new_rows), None)
            lost += new is None
            if new:
                for name in fields:
                    was, now = (
                        [pick.value for pick in row.picks if pick.field == name] for row in (old, new)
                    )
                    emptied[name] += bool(was) and not now
                    changed[name] += bool(was and now) and was != now
    parts = [f"removed {lost} of {total} records"] if lost >= _MANY else []
    for verb, counts in (("emptied", emptied), ("changed", changed)):
        parts += [
            f'{verb} "{dotted(name)}" in {n} of {total} records' for name, n in counts.items() if n >= _MANY
        ]
    return f"That {', and '.join(parts[:3])}." if parts else ""

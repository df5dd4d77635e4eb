"""Drops the known values that cannot be learned from any more, and says which they are."""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress

from ...errors import LabelError
from ...examples.example import Example
from ...examples.left_out import Learner
from ...examples.pairing import links_named
from ...labels.changes import (
    Survivors,
    are_there_by_chance,
    learnable_part,
    survivors,
    without_unreadable_booleans,
)
from ...labels.entry import revised
from ..reports.scores import listed
from ..reports.terminal import counted, report, show_status

_CHANGES_SHOWN = 10


def without_changed(
    examples: list[Example], options: argparse.Namespace, learner: Learner, repairable: Collection[str]
) -> list[Example]:
    """Drop and report what the pages no longer show. A repair will look for the `repairable` fields."""
    is_one_crawl = options.feed and options.pages and not options.refetch
    show_status("Checking the known values")
    result = survivors(examples, learner, pages_are_newer=not is_one_crawl)
    if not result.examples or are_there_by_chance(result, repairable):
        return []
    _report_losses(result, options, repairable)
    if options.feed and not options.field:
        result = without_unreadable_booleans(result.examples, learner)
        _report_losses(result, options, repairable)
    return [_without_lost_link(example, learner) for example in result.examples]


def all_gone(examples: Sequence[Example]) -> LabelError:
    return LabelError(
        f"None of the known records is on its page any more ({counted(len(examples), 'page')} tried, "
        f"such as {examples[0].page.url or examples[0].origin}). The site may block crawlers or now need "
        "JavaScript, or its records have moved on: label a page afresh."
    )


def without_contradictions(
    examples: list[Example], options: argparse.Namespace, learner: Learner, repairable: Collection[str]
) -> list[Example]:
    """Drop and report what stops the learner, although the pages show it."""
    result = learnable_part(examples, learner)
    _report_losses(result, options, repairable)
    return result.examples


def _report_losses(result: Survivors, options: argparse.Namespace, repairable: Collection[str]) -> None:
    for line in _change_lines(result):
        report(line)
    for name in result.lost_fields:
        if name in repairable:
            report(f'No place on the pages holds the known values of "{name}", so a repair is tried.')
        elif name in (options.field or ()) or not options.feed:
            raise LabelError(
                f'No place on the pages holds the known values of "{name}", so it is lost. Correct '
                "one of its labels, or name the other fields with --field."
            )
        else:
            report(
                f'warning: the field "{name}" is left out, because no place on the pages holds its values.'
            )


def _change_lines(result: Survivors) -> list[str]:
    lines = [
        f"warning: {origin} shows none of its known records, and is left out." for origin in result.gone_pages
    ]
    if gone := result.gone_records:
        lines.append(f"{counted(len(gone), 'known record')} no longer on the pages, such as {gone[0]}.")
    if changes := result.changes:
        fields = Counter(change.field for change in changes)
        summary = ", ".join(f"{count} of {name}" for name, count in fields.items())
        lines.append(f"Values that have changed, and are not learned from: {summary}.")
        lines += [f'  {c.place}, field "{c.field}": was {listed(c.old)}' for c in changes[:_CHANGES_SHOWN]]
        if len(changes) > _CHANGES_SHOWN:
            lines.append(f"  ... and {len(changes) - _CHANGES_SHOWN} more.")
    return lines


def _without_lost_link(example: Example, learner: Learner) -> Example:
    if example.next_page is None or links_named(example.page, example.next_page):
        return example
    if example.page.is_json:  # It has no links, so only learning tells whether it leads to that address.
        with suppress(LabelError):
            learner([example])
            return example
    report(f'warning: {example.origin}: the link "{example.next_page}" is gone.')
    return revised(example, next_page=None)

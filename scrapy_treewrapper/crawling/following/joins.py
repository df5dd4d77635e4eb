"""Follows a record's link to a second wrapper, whose fields join the record.

The waiting record travels in `Request.meta`, so any worker, or a resumed job, can finish it.
"""

from __future__ import annotations

import re
import secrets
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse
from twisted.python.failure import Failure

from ...errors import did_you_mean
from ...health.notices import error_in, visible_text
from ...wrappers import Problem, Wrapper
from ...wrappers.base import Record
from ..fetching.responses import GONE, has_no_server, is_successful, status_of, why_it_failed, why_not_a_page
from ..items.marks import RecordMarks, as_mark, combined
from ..items.rows import Row
from ..notices import Notices
from ..reading.catalogue import can_read, check_name, dotted_fields
from ..reading.monitor import AccountPlace
from ..reading.outcomes import CUT_SHORT, Outcome
from ..reading.reader import Reader
from ..settings.options import SettingError
from ..verdict.account import Gap
from ..verdict.auditor import Auditor
from .links import (
    ENTRY,
    OFFSITE,
    TOO_DEEP,
    WAITING,
    is_at_home,
    link_encoding,
    request_after,
    why_out_of_bounds,
)

FAILED_LINK = "failed_link"
_NOT_FOUND = re.compile("found|404|gefunden|introuvable|encontrada|найдена")


@dataclass(frozen=True)
class JoinStep:
    """Follow the address in the field `link`, and apply the wrapper `target` there."""

    #: The wrapper that finds the link.
    source: str
    #: The fields of inner records that lead to the link, from the outside in.
    within: tuple[str, ...]
    link: str
    target: str
    #: For each field of the target, its name in the joined record.
    names: dict[str, str]


def plan_joins(follow: dict[str, str], wrappers: dict[str, Wrapper]) -> dict[str, list[JoinStep]]:
    """For each wrapper, the steps that complete one of its records."""
    links: dict[str, dict[str, str]] = {name: {} for name in wrappers}
    for key, target in follow.items():
        source, field = _source_of(key, wrappers)
        check_name(target, wrappers, "TREEWRAPPER_FOLLOW")
        links[source][field] = target

    def steps_from(
        trail: list[str],
        outer: tuple[str, ...],
        names: dict[str, str],
        taken: dict[tuple[str, ...], set[str]],
    ) -> Iterator[JoinStep]:
        """`names` are those of the last wrapper's fields, in the record at `outer` that they joined."""
        for field, target in links[trail[-1]].items():
            if target in trail:
                raise SettingError(f"TREEWRAPPER_FOLLOW goes in a circle: {' to '.join([*trail, target])}.")
            path = _path_of(field, wrappers[trail[-1]])
            full = (*outer, names[path[0]], *path[1:])
            within, link = full[:-1], full[-1]
            beside = taken.setdefault(within, _fields_at(path[:-1], wrappers[trail[-1]]))
            joined = {}
            for name in wrappers[target].fields:
                joined[name] = name
                while joined[name] in beside:
                    joined[name] = f"{target}_{joined[name]}"
                beside.add(joined[name])
            yield JoinStep(trail[-1], within, link, target, joined)
            yield from steps_from([*trail, target], within, joined, taken)

    return {
        name: list(steps_from([name], (), {field: field for field in wrapper.fields}, {}))
        for name, wrapper in wrappers.items()
    }


def _path_of(field: str, wrapper: Wrapper) -> list[str]:
    return [field] if field in wrapper.fields else field.split(".")


def _fields_at(path: list[str], wrapper: Wrapper) -> set[str]:
    prefix = "".join(f"{name}." for name in path)
    return {name.removeprefix(prefix) for name in dotted_fields(wrapper) if name.startswith(prefix)}


def _source_of(key: str, wrappers: dict[str, Wrapper]) -> tuple[str, str]:
    choices = {
        f"{name}.{field}": (name, field, is_list)
        for name, wrapper in wrappers.items()
        for field, is_list in dotted_fields(wrapper).items()
    }
    if key not in choices:
        raise SettingError(f'Cannot follow "{key}": it is not a WRAPPER.FIELD. {did_you_mean(key, choices)}')
    name, field, is_list = choices[key]
    if is_list:
        raise SettingError(
            f'Cannot follow "{key}": it holds a list. Label a field with one link for each record.'
        )
    return name, field


def _next_holder(record: Record, step: JoinStep) -> tuple[list[Any], int] | None:
    """The first record that the step is for and has not joined yet: the list that it is in, and its index."""
    lists: list[list[Any]] = [[record]]
    for name in step.within:
        values = (one.get(name) for ones in lists for one in ones)
        lists = [value if isinstance(value, list) else [value] for value in values if value]
    added = next(iter(step.names.values()))
    return next(((ones, n) for ones in lists for n, one in enumerate(ones) if added not in one), None)


def _why_gone(response: TextResponse, outcome: Outcome) -> str | None:
    """Many sites answer a dead link with the status 200: they say so in words, or lead somewhere else."""
    if outcome.matches or any(problem.kind in ("block_page", CUT_SHORT) for problem in outcome.problems):
        return None
    if "redirect_urls" in response.meta:
        return "it is where the link was redirected to, and has no record."
    words = error_in(outcome.page, visible_text(outcome.page)) or ""
    return f'the page says "{words}".' if _NOT_FOUND.search(words) else None


class Joiner:
    def __init__(
        self,
        crawler: Crawler,
        plans: dict[str, list[JoinStep]],
        wrappers: dict[str, Wrapper],
        reader: Reader,
        as_item: Callable[[Row, Response | None], Any],
    ) -> None:
        self._plans, self._wrappers, self._reader, self._as_item = plans, wrappers, reader, as_item
        self._notices = Notices(crawler)
        self._crawler, self._auditor = crawler, Auditor.of(crawler)
        crawler.signals.connect(self._name_callbacks, signals.spider_opened)  # `scrapy shell` has none yet.

    def _name_callbacks(self, spider: Spider) -> None:
        """Queues store a callback by its name on the spider, and refuse one that has none."""
        vars(spider).update(_treewrapper_join=self._join, _treewrapper_join_failed=self._join_failed)

    def awaited_wrapper(self, request: Request) -> str | None:
        """The one that reads the page that a record is waiting for."""
        row, number = request.meta[WAITING]
        steps = self._plans.get(row["wrapper"], [])
        return steps[number].target if number < len(steps) else None

    def complete(self, row: Row, parent: Request, response: Response | None, done: int = 0) -> Any:
        """The finished item, if it is to be emitted, or else the request for the row's next page."""
        steps = self._plans.get(row["wrapper"], [])
        for number in range(done, len(steps)):
            step = steps[number]
            while place := _next_holder(row["record"], step):
                marks = combined([])
                if (link := place[0][place[1]].get(step.link)) is not None:
                    request = self._request(link, row["encodings"].get(step.source, "utf-8"), parent)
                    if request is None:
                        marks = self._give_up(step, str(link), "it is not a web address.", is_dead=True)
                    elif bound := why_out_of_bounds(self._crawler, request):
                        marks = self._give_up(step, str(link), f"it {bound}.")
                    else:
                        request.meta[WAITING] = (row, number)
                        # The key also keeps Redis from taking the requests of two equal rows for one.
                        self._auditor.expect(request, secrets.token_hex(8))
                        return request
                row = self._joined(row, step, [{}], marks)
        return self._as_item(row, response)

    def _request(self, link: object, encoding: str, parent: Request) -> Request | None:
        # Two records may share a link, and the duplicate filter would drop the second with its request.
        # The higher priority keeps few records waiting.
        return request_after(
            parent,
            link,
            encoding,
            same_template=False,
            callback=self._join,
            errback=self._join_failed,
            dont_filter=True,
            priority=parent.priority + 1,
        )

    def _join(self, response: Response) -> list[Any]:
        assert response.request is not None
        return self._finish(response.request, response)

    def _join_failed(self, failure: Any) -> list[Any]:
        return self._finish(failure.request, failure)

    def _finish(self, request: Request, outcome: Response | Failure) -> list[Any]:
        row, number = request.meta.pop(WAITING)
        row.setdefault("encodings", {})  # A job that was paused by an earlier version lacks these.
        row.setdefault("marks", combined([]))
        response = None if isinstance(outcome, Failure) else outcome
        steps = self._plans.get(row["wrapper"], [])
        key = request.meta.pop(ENTRY, "")
        self._auditor.account.close(key)
        if number >= len(steps):
            why = "The job was resumed with other links to follow, so some records lack their joined fields."
            self._auditor.account.gaps["other links"] = Gap(why)
            return [self._as_item(row, response)]
        step, records = steps[number], []
        if isinstance(outcome, Failure) or not is_successful(outcome):
            # Another site may have closed down. If the list's own does not answer, the crawl has failed.
            is_dead = status_of(outcome) in GONE or (has_no_server(outcome) and not is_at_home(request))
            marks = [self._give_up(step, request.url, why_it_failed(outcome), is_dead)]
        elif can_read(outcome, self._wrappers[step.target]):
            found = self._reader.outcome(step.target, outcome, for_a_join=True)
            if isinstance(found, Outcome) and (reason := _why_gone(outcome, found)):
                marks = [self._give_up(step, request.url, reason, is_dead=True)]
            else:
                result = self._reader.read(step.target, outcome, found, AccountPlace(key), for_a_join=True)
                records, marks = result.records, result.marks()
                row = {**row, "encodings": row["encodings"] | {step.target: link_encoding(outcome)}}
                self._auditor.account.note_link(step.target)
        else:  # A file is a link of another kind, but text in place of a page is how an API refuses.
            is_file = not isinstance(outcome, TextResponse)
            marks = [self._give_up(step, request.url, f"it {why_not_a_page(outcome)}", is_file)]
        if step.within:  # Its item stays one, and the inner record is repeated.
            rows = [self._joined(row, step, records or [{}], combined(marks))]
        else:
            rows = [
                self._joined(row, step, [one], its) for one, its in zip(records or [{}], marks, strict=True)
            ]
        entries = (self.complete(one, request, response, number) for one in rows)
        return [entry for entry in entries if entry is not None]

    def _joined(self, row: Row, step: JoinStep, records: list[Record], marks: RecordMarks) -> Row:
        lists, whole = self._wrappers[step.target].list_fields, deepcopy(row["record"])
        added = [
            {name: record.get(field, [] if field in lists else None) for field, name in step.names.items()}
            for record in records
        ]
        if place := _next_holder(whole, step):
            holders, index = place
            holders[index + 1 : index + 1] = [deepcopy(holders[index]) | more for more in added[1:]]
            holders[index].update(added[0])
        marks = combined([marks])
        for mark in marks["problems"]:
            field, dot, inner = (mark["field"] or "").partition(".")
            mark["field"] = (
                ".".join([*step.within, step.names.get(field, field) + dot + inner]) if field else None
            )
        return {**row, "record": whole, "marks": combined([row["marks"], marks])}

    def _give_up(self, step: JoinStep, link: str, reason: str, is_dead: bool = False) -> RecordMarks:
        """A dead link is data, and a bound is the user's own wish. Anything else leaves a gap."""
        said, account = f"Cannot follow {link[:200]}: {reason}", self._auditor.account
        if is_dead:
            account.note_link(step.target, said)
        elif reason not in (f"it {OFFSITE}.", f"it {TOO_DEEP}."):
            why = f'{said} Such records lack the fields of "{step.target}".'
            account.gaps.setdefault(f"{step.target} {reason[:40]}", Gap(why))
        stat = f"{step.target}/failed_links"
        self._notices.count(stat)
        self._notices.warn_once(
            (step.target, reason[:40]),
            f"{said} Its record is emitted without the fields of "
            f'"{step.target}". More such links are only counted, in the stat treewrapper/{stat}.',
        )
        return {"problems": [as_mark(Problem(FAILED_LINK, said))], "repaired": False}

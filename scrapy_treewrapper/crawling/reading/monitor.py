"""Keeps watch over what wrappers give: stats, warnings, the signal, saved pages, and closing the spider."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from pathlib import Path
from typing import NamedTuple

from scrapy.crawler import Crawler
from scrapy.http import TextResponse
from scrapy.signals import spider_closed

from ... import signals
from ...errors import StoredFileError
from ...health.problems import FIELD_MISSING
from ...wrappers import Problem, Wrapper
from ...wrappers.base import Record
from ..fetching.pagefiles import save_another_copy
from ..notices import Notices, close_spider
from ..settings.options import FAILURE_WINDOW, Options
from ..verdict.account import Gap
from ..verdict.auditor import Auditor
from .absences import Absences
from .outcomes import ERROR, is_failure

CLOSE_REASON = "treewrapper_failures"
SAVED_PAGES = 10


class AccountPlace(NamedTuple):
    """Where the crawl's account has a page."""

    key: str
    list_key: str = ""


class Monitor:
    def __init__(self, crawler: Crawler, options: Options, wrappers: dict[str, Wrapper]) -> None:
        self._crawler = crawler
        self._account = Auditor.of(crawler).account
        self._absences = {name: Absences(wrapper.setting.profile) for name, wrapper in wrappers.items()}
        self._notices = Notices(crawler)
        self._folder = Path(options.failed_pages_dir).expanduser() if options.failed_pages_dir else None
        self._most_failures = options.close_on_failures
        self._latest: dict[str, deque[bool]] = defaultdict(lambda: deque(maxlen=FAILURE_WINDOW))
        self._kinds: dict[str, set[str]] = defaultdict(set)
        self._saved: Counter[str] = Counter()
        self._closing = False
        crawler.signals.connect(self._tell_empty_fields, spider_closed)

    def observe(
        self,
        name: str,
        response: TextResponse,
        records: list[Record],
        problems: list[Problem],
        place: AccountPlace,
    ) -> bool:
        """Whether the page has failed."""
        count, absences = self._notices.count, self._absences[name]
        count(f"{name}/pages")
        count(f"{name}/records", len(records))
        count(f"{name}/empty_pages", 0 if records else 1)
        if records:
            for field in records[0]:
                filled = sum([record[field] not in (None, []) for record in records])
                count(f"{name}/fields/{field}", filled)
                absences.note(field, filled, len(records))
                if filled:
                    self._account.close(f"{name} lacks {field}")
        problems = [*problems, *absences.unreported(records, problems)]
        failures = [
            problem
            for problem in filter(is_failure, problems)
            if problem.kind != FIELD_MISSING or absences.is_lost(problem.field or "", records[0])
        ]
        if problems:
            named = {number for problem in problems for number in problem.records or range(len(records))}
            count(f"{name}/doubtful_records", len(named))
            self._report(name, response, problems, bool(failures))
        if failures:
            self._note_gap(name, response, records, failures, place)
        self._weigh(name, bool(failures))
        return bool(failures)

    def observe_error(self, name: str, response: TextResponse, error: Exception, place: AccountPlace) -> None:
        problems = [Problem(ERROR, str(error))]
        self._notices.count(f"{name}/pages")
        self._notices.failure(f"{name}/errors", f'apply the wrapper "{name}" to {response.url}', error)
        self._report(name, response, problems, failed=True)
        self._note_gap(name, response, [], problems, place)
        self._weigh(name, failed=True)

    def _tell_empty_fields(self) -> None:
        for name, absences in self._absences.items():
            for field in absences.never_found():
                self._notices.warn_once(
                    (name, "never found", field),
                    f'The wrapper "{name}" found the field "{field}" in no record. Check its rules.',
                )

    def _note_gap(
        self,
        name: str,
        response: TextResponse,
        records: list[Record],
        failures: list[Problem],
        place: AccountPlace,
    ) -> None:
        asked = response.meta.get("redirect_urls")
        page = f"{asked[0]}, which led to {response.url}," if asked else response.url
        why = f"{page} failed: {' '.join(map(str, failures))}"
        if all(problem.field for problem in failures):
            why += " If the site has changed, repair the wrapper. If not, label such a page too."
        if self._absences[name].may_return(failures, records):
            for problem in failures:
                self._account.gaps.setdefault(f"{name} lacks {problem.field}", Gap(why, place.list_key))
        else:
            self._account.gaps[place.key] = Gap(why, place.list_key)

    def _report(self, name: str, response: TextResponse, problems: list[Problem], failed: bool) -> None:
        self._notices.count(f"{name}/failed_pages" if failed else f"{name}/doubtful_pages")
        messages = defaultdict(list)
        for problem in problems:
            messages[problem.kind].append(problem.message)
            if problem.field:
                self._notices.count(f"{name}/problems/{problem.kind}/{problem.field}")
        is_new = not self._kinds[name].issuperset(messages)
        self._kinds[name].update(messages)
        # Doubts can be many, and must leave room for the pages of a redesign.
        copy = self._save(name, response) if is_new or (failed and self._saved[name] < SAVED_PAGES) else ""
        self._saved[name] += failed
        verdict = "may be broken" if failed else "has a doubt"
        for kind, said in messages.items():
            self._notices.count(f"{name}/problems/{kind}")
            if kind == ERROR:  # It has been logged already.
                continue
            self._notices.warn_once(
                (name, kind),
                f'The wrapper "{name}" {verdict} on {response.url}: {" ".join(said)} {copy}'
                f"More such pages are only counted, in the stat treewrapper/{name}/problems/{kind}.",
            )
        if failed:
            self._crawler.signals.send_catch_log(
                signals.page_failed,
                response=response,
                wrapper=name,
                problems=problems,
                spider=self._crawler.spider,
            )

    def _save(self, name: str, response: TextResponse) -> str:
        """Keep a copy of the page, and say where it is."""
        if self._folder is None:
            return "Set TREEWRAPPER_FAILED_PAGES_DIR to keep a copy. "
        try:
            return f"A copy is in {save_another_copy(response, self._folder / name)}. "
        except StoredFileError as error:
            self._notices.warn_once("saving", f"TREEWRAPPER_FAILED_PAGES_DIR: {error}")
            return ""

    def _weigh(self, name: str, failed: bool) -> None:
        latest = self._latest[name]
        latest.append(failed)
        if failed and 0 < self._most_failures <= sum(latest) and not self._closing:
            self._closing = True
            self._notices.warn_once(
                "closing",
                f'Closing the spider: the wrapper "{name}" failed on {sum(latest)} of its last '
                f"{len(latest)} pages (TREEWRAPPER_CLOSE_ON_FAILURES).",
            )
            close_spider(self._crawler, CLOSE_REASON)

"""Follows each list from page to page, up to a limit and never in a loop, and accounts for how it ends."""

from __future__ import annotations

from dataclasses import dataclass
from zlib import crc32

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import TextResponse

from ...documents.page import Page
from ...health.problems import RECORD_MISSED
from ...paging.addresses import (
    is_first_page,
    names_a_later_page,
    position_of,
    without_page_one,
    without_position,
)
from ...paging.continuing import facts_of
from ...paging.counts import Count, count_on
from ...paging.fragments import frame_of
from ...paging.pager import Onward, Pager
from ...paging.parameters import as_address
from ...wrappers import Wrapper
from ...wrappers.base import count_entries, elements_in
from ...wrappers.next_link import NEXT_LINK_MISSED
from ..notices import Notices
from ..reading.outcomes import BAD_NEXT_LINK, CUT_SHORT, Outcome, cut_short, is_failure
from ..settings.options import Options
from ..verdict.account import CONTINUED, LIMIT, STOPPED, Gap, ListAccount
from ..verdict.auditor import Auditor
from .endings import Ending, Evidence
from .links import CONSTANTS, ENTRY, OURS, SESSION, TOO_DEEP, link_encoding, request_for, why_out_of_bounds
from .progress import PROGRESS, Progress, after_page, before_first_page, digest_of
from .repeats import keep_only_additions, repeats

# Loops lead back to the start or to a recent page. Scrapy's duplicate filter knows the addresses between.
_REMEMBERED = 50
#: Some sites offer a next page for ever. So many in a row with no records are taken for the end.
_MOST_EMPTY = 5
_DOCUMENT, _FRAGMENT, _DATA = "document", "fragment", "data"


@dataclass
class Turn:
    """What follows from one page of a list."""

    #: The list up to the page, without it.
    before: Progress
    #: The list has given the page's records already.
    is_repeat: bool = False
    request: Request | None = None
    #: The key of the gap that says that the list goes on, which the spider may close by paging it itself.
    open_end: str | None = None


class Lists:
    def __init__(self, crawler: Crawler, options: Options, wrappers: dict[str, Wrapper]) -> None:
        self._crawler, self._options, self._wrappers = crawler, options, wrappers
        self._fingerprint = crawler.request_fingerprinter.fingerprint
        self._notices = Notices(crawler)
        self._auditor = Auditor.of(crawler)
        self._account = self._auditor.account
        self._unfiltered: set[bytes] = set()
        #: For each next page that was asked for, the address and the records of the page that led to it.
        self._led_from: dict[str, tuple[set[bytes], object]] = {}
        #: For each list under way that has a count, hashes of its entries' texts.
        self._texts: dict[str, set[int]] = {}
        #: For lists whose pages the spider names itself, the highest page number or offset that was read.
        self._positions: dict[str, int] = {}
        #: For each list and the records of its first page, a hash of the address that it was read at.
        self._first_pages: dict[tuple[int, bytes], int] = {}
        crawler.signals.connect(self._dropped, signals.request_dropped)

    def note(self, request: Request) -> None:
        """Remember a spider's request that bypasses the duplicate filter, as start requests do."""
        if request.dont_filter and SESSION not in request.meta:
            self._unfiltered.add(self._fingerprint(request))

    def progress_in(self, meta: dict[str, Progress]) -> Progress | None:
        if (stored := meta.get(PROGRESS)) is None or stored["wrapper"] not in self._wrappers:
            return None
        return before_first_page("", "", "") | stored  # A job that an earlier version paused has fewer keys.

    def turn(
        self, name: str, response: TextResponse, key: str, outcome: Outcome, before: Progress | None
    ) -> Turn:
        """Takes from `outcome` the problems that the list's end explains."""
        assert response.request is not None
        records = [match.record for match in outcome.matches]
        if before is None or before["wrapper"] != name:
            before = before_first_page(name, f"{name} {key}", response.url)
            self._note_position(name, response.url)
        written = [repr(record).encode(errors="replace") for record in records]
        turn, digest, digests = Turn(before), digest_of(written), list(map(crc32, written))
        repeats_the_last = digest in before["seen"][-1:] or repeats(digests, before["latest"])
        if records and (repeats_the_last or digest in before["seen"]):
            turn.is_repeat = True
            self._end(before, key, self._evidence(before).on_a_repeat(response.url, repeats_the_last))
        elif records and not before["pages"]:
            turn.is_repeat = self._was_read_as(name, response, digest)
        if turn.is_repeat:
            self._notices.count(f"{name}/repeated_pages")
            return turn
        keep_only_additions(outcome, digests, before["latest"])
        progress, count = self._advanced(before, response, outcome)
        progress["latest"] = digests
        progress["form"] = form = _form_of(outcome.page)
        progress["seen"] = [*before["seen"], self._fingerprint(response.request), digest]
        del progress["seen"][2:-_REMEMBERED]
        evidence = self._evidence(progress, count)
        is_at_limit = self._options.is_page_limit_chosen and 0 < self._options.max_pages <= progress["pages"]
        excused = {NEXT_LINK_MISSED} if is_at_limit or evidence.has_all else set()
        # Past a guessed end, a fragment is empty. One with text may have records in another form.
        is_like_the_others = form != _FRAGMENT and before["form"] in (form, "")
        if not records and evidence.has_all:
            excused |= {"no_records", "foreign_template", "block_page"}
        elif not records and (evidence.looks_finished or (before["is_guess"] and is_like_the_others)):
            excused.add("no_records")
        outcome.problems = [problem for problem in outcome.problems if problem.kind not in excused]
        if not evidence.has_all and _is_blank_in_error(response, outcome, before):
            outcome.problems.append(cut_short("it is empty"))
        has_failed = any(
            is_failure(problem)
            and (not records or problem.kind in (CUT_SHORT, BAD_NEXT_LINK, NEXT_LINK_MISSED))
            for problem in outcome.problems
        )
        is_done = evidence.has_all and (not records or (count is not None and count.reached is not None))
        if outcome.next_page and progress["empty"] < _MOST_EMPTY and not is_done:
            progress["is_guess"] = outcome.next_page.is_guess
            turn.request = self._next_request(response, outcome.next_page, progress, key, evidence)
        elif is_at_limit:
            self._end(progress, key, Ending(LIMIT))
        elif not has_failed:  # The failure of a page has a gap of its own.
            ending = (
                evidence.after_the_last_page()
                if outcome.next_page
                else evidence.on_a_last_page(outcome.page, elements_in(outcome.matches))
            )
            turn.open_end = self._end_openly(response, progress, ending)
        return turn

    def _evidence(self, progress: Progress, last_count: Count | None = None) -> Evidence:
        return Evidence(self._wrappers[progress["wrapper"]], progress, last_count)

    def _was_read_as(self, name: str, response: TextResponse, digest: bytes) -> bool:
        """Whether this first page was read under its other address: `/list?page=1` is `/list`."""
        meta, url = response.meta, response.url
        if response.request is None or response.request.body:
            return False
        key = hash((name, without_page_one(url), repr(meta.get(CONSTANTS)), meta.get(SESSION)))
        return self._first_pages.setdefault((key, digest), hash(url)) != hash(url)

    def _advanced(
        self, before: Progress, response: TextResponse, outcome: Outcome
    ) -> tuple[Progress, Count | None]:
        """The list with this page, and the page's count, which is dear and so read only near an end."""
        wrapper, matches, page = self._wrappers[before["wrapper"]], outcome.matches, outcome.page
        is_missing_some = any(problem.kind == RECORD_MISSED for problem in outcome.problems)
        entries = len(matches) if is_missing_some else count_entries(matches)
        progress = after_page(before, len(matches), entries, wrapper.setting.profile)
        self._account.lists[progress["key"]] = _account_of(progress)
        if self._options.max_pages == 1:
            return progress, None
        count = None
        if not before["pages"]:
            pager = Pager(page, elements_in(matches))
            count = _count_of(response, outcome, entries, pager)
            progress["count"] = tuple(count) if count else None
            progress["promised"] = 1 + pager.pages_ahead if outcome.next_page else 0
            progress["frame"] = frame_of(page, elements_in(matches)) if outcome.next_page else []
            self._account.lists[progress["key"]] = _account_of(progress)
        if progress["count"]:  # A record that comes twice must not make up for one that never comes.
            known = self._texts.setdefault(progress["key"], set())
            texts = {
                hash(tuple(part for e in m.elements for part in e.itertext())) for m in matches if m.elements
            }
            progress["entries"] -= len(texts & known)
            known |= texts
        if before["pages"] and (not outcome.next_page or self._evidence(progress).has_all):
            count = _count_of(response, outcome, entries, None)
        if matches and (facts := facts_of(page)) and facts.says_more():
            progress["promised"] = progress["pages"] + 1
        return progress, count

    def yield_to(self, own: Request, turn: Turn) -> None:
        """If the spider asks for the next page itself, its request takes the place of ours."""
        if turn.request and self._fingerprint(turn.request) == self._fingerprint(own):
            progress = own.meta[PROGRESS] = turn.request.meta[PROGRESS]
            self._auditor.expect(own, self._auditor.key_of(own), progress["key"])
            turn.request = None

    def leave_to_spider(self, turn: Turn) -> None:
        if turn.open_end:
            self._account.close(turn.open_end)
            self._account.lists[turn.before["key"]].ending = CONTINUED

    def allows(self, request: Request) -> bool:
        """Whether to send our request for a next page. Either way, it is accounted for."""
        progress: Progress = request.meta[PROGRESS]
        name, key, limit = progress["wrapper"], self._auditor.key_of(request), self._options.max_pages
        if 0 < limit <= progress["pages"]:
            self._end(progress, key, self._at_the_page_limit(request))
            return False
        if bound := why_out_of_bounds(self._crawler, request):
            said = f"Its next page, {request.url[:200]}, {bound}. Change that setting to go on."
            self._end(progress, key, Ending(LIMIT) if bound == TOO_DEEP else Ending(STOPPED, said))
            return False
        source, constants = set(progress["seen"][-2:]), request.meta.get(CONSTANTS)
        first_source, first_constants = self._led_from.setdefault(key, (source, constants))
        if source.isdisjoint(first_source) or constants != first_constants:
            said = (
                f"Another list has the same next page, {request.url}: the site keeps the search in a "
                "session, or takes the two for one. Run each search in a crawl of its own."
            )
            self._end(progress, progress["key"], Ending(STOPPED, said))
            return False
        gap = self._account.gaps.get(key)
        is_known = key in self._account.read or (gap is not None and gap.is_awaited)
        if is_known or self._fingerprint(request) in self._unfiltered:
            self._account.lists[progress["key"]].ending = CONTINUED
            if not is_known and gap is None:
                self._auditor.expect(request, key, progress["key"])
            return False
        self._notices.count(f"{name}/next_pages")
        self._auditor.expect(request, key, progress["key"])
        return True

    def not_read(self, request: Request, key: str, why: str, status: int = 0) -> None:
        """A start page or a next page could not be downloaded, or is no page for its wrapper."""
        progress, gap = self.progress_in(request.meta), self._account.gaps.get(key)
        if gap is None or not gap.is_awaited:  # A failure can be told twice.
            return
        self._account.close(key)
        if progress and (evidence := self._evidence(progress)).is_past_the_end(status):
            self._end(progress, key, evidence.after_the_last_page())
            return
        self._notices.count("unread_pages")
        self._account.gaps[key] = Gap(why, progress["key"] if progress else gap.list_key)
        self._auditor.retry_when_resumed(key, request)

    def _next_request(
        self, response: TextResponse, onward: Onward, progress: Progress, key: str, evidence: Evidence
    ) -> Request | None:
        """It goes to the same callback."""
        parent = response.request
        assert parent is not None and onward.call is not None
        request = request_for(
            onward.call,
            parent,
            link_encoding(response),
            dont_filter=SESSION in parent.meta,  # In another session, the same address is another page.
            callback=parent.callback,
            errback=parent.errback,
            cb_kwargs=parent.cb_kwargs,
            priority=parent.priority,
        )
        if request is None:  # That is a problem of the page.
            return None
        if self._fingerprint(request) in progress["seen"]:
            self._end(progress, f"after {key}", evidence.on_a_repeat(request.url, repeats_the_last=False))
            return None
        request.meta[PROGRESS] = progress
        return request

    def _at_the_page_limit(self, request: Request) -> Ending:
        name, limit = request.meta[PROGRESS]["wrapper"], self._options.max_pages
        if limit == 1:
            return Ending(LIMIT)
        self._notices.count(f"{name}/page_limit_reached")
        said = (
            f"Stopped at the limit of {limit} pages, before {request.url}. "
            "For more, raise --max-pages or TREEWRAPPER_MAX_PAGES; 0 is no limit."
        )
        if not self._options.is_page_limit_chosen:
            return Ending(STOPPED, said)
        self._notices.warn_once(name, said)
        return Ending(LIMIT)

    def _dropped(self, request: Request) -> None:
        """Scrapy's duplicate filter has seen the request, or the one that it was redirected to."""
        if (key := request.meta.get(ENTRY)) is None:
            return
        progress, target = self.progress_in(request.meta), self._auditor.key_of(request)
        self._account.close(key)
        if progress and "redirect_urls" in request.meta:
            is_last = self._fingerprint(request) == progress["seen"][-2]
            ending = self._evidence(progress).on_a_repeat(request.meta["redirect_urls"][0], is_last)
            self._end(progress, key, ending)
            if ending.kind == STOPPED:
                self._auditor.retry_when_resumed(key, request)
        elif target not in self._account.read:
            why = (
                f"Scrapy's duplicate filter dropped {request.url}, which no wrapper has read in this crawl. "
                "If the filter is kept from an earlier crawl, clear it."
            )
            self._account.gaps[target] = Gap(why, progress["key"] if progress else "", is_awaited=True)

    def _end(self, progress: Progress, key: str, ending: Ending) -> None:
        self._texts.pop(progress["key"], None)
        known = _account_of(progress)
        if ending.kind == STOPPED:
            self._account.gaps[key] = Gap(ending.words, progress["key"])
        else:
            known.remark = ending.words
        # If its gap is ever closed, something else has gone on with the list.
        known.ending = CONTINUED if ending.kind == STOPPED else ending.kind
        self._account.lists[progress["key"]] = known

    def _end_openly(self, response: TextResponse, progress: Progress, ending: Ending) -> str | None:
        """The gap is under a key that is closed if the next page is read in some other way."""
        key = f"{progress['wrapper']} {without_position(response.url)}"
        assert response.request is not None
        if offer := ending.offer and request_for(ending.offer, response.request, link_encoding(response)):
            key = self._auditor.key_of(offer)
        is_passed = offer is None and position_of(response.url) < self._positions.get(key, 0)
        if ending.kind == STOPPED and (is_passed or key in self._account.read):
            ending = Ending(CONTINUED)
        self._end(progress, key, ending)
        return key if ending.kind == STOPPED else None

    def _note_position(self, name: str, url: str) -> None:
        """A later page answers an earlier one that said only that there is more."""
        key, position = f"{name} {without_position(url)}", position_of(url)
        if position > self._positions.get(key, 1):
            self._positions[key] = position
            self._account.close(key)


def _account_of(progress: Progress) -> ListAccount:
    count = Count(*progress["count"]) if progress["count"] else None
    total = count.total * (progress["size"] if count.of_pages else 1) if count else 0
    return ListAccount(progress["start"], progress["pages"], progress["records"], total=total)


def _form_of(page: Page) -> str:
    return _FRAGMENT if page.answer else _DATA if page.is_json else _DOCUMENT


def _is_blank_in_error(response: TextResponse, outcome: Outcome, before: Progress) -> bool:
    """An empty answer is how "Load more" says that there is no more. A link to a whole page does not."""
    answer, headers = outcome.page.answer, response.request.headers if response.request else {}
    if answer is None or answer.source.strip() or before["is_guess"] or before["is_short"]:
        return False
    is_by_script = "X-Requested-With" in headers or "HX-Request" in headers
    return before["form"] == _DOCUMENT and (before["pages"] > 1 or not is_by_script)


def _count_of(response: TextResponse, outcome: Outcome, entries: int, pager: Pager | None) -> Count | None:
    """`pager` is given for the page that a list starts at."""
    if not entries and not outcome.page.is_json:
        return None
    count = count_on(outcome.page, elements_in(outcome.matches), entries)
    total = response.headers.get("X-Total-Count") or b""
    if count is None and total.isdigit() and len(total) < 15:
        count = Count(int(total), False, False, f"a total of {int(total)}")
    if count is None or count.before is not None or pager is None:
        return count
    # A bare total can be checked only against a list that is read from its start.
    url = as_address(outcome.page.call)
    is_plain = outcome.page.call.method == "GET" or OURS in response.meta  # A spider's POST may turn a page.
    is_start = is_plain and not names_a_later_page(url) and (is_first_page(url) or not pager.leads_back)
    return count._replace(before=0) if is_start else count

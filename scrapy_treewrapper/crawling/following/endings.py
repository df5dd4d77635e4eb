"""Why a list ends where it does. It is whole only if the reason is known."""

from __future__ import annotations

from typing import NamedTuple

from ...documents.exchange import Call
from ...documents.page import Element, Page
from ...paging.addresses import page_number, page_size_of
from ...paging.continuing import facts_of
from ...paging.counts import Count
from ...paging.pager import Pager
from ...paging.parameters import as_address
from ...wrappers import Wrapper
from ..fetching.responses import GONE
from ..verdict.account import CAPPED, LAST_PAGE, NO_RESULTS, STOPPED
from .progress import Progress

#: Records come and go during a crawl, so this share of a total may be missing.
_DRIFT = 0.01
#: Sites round or cap totals from this size on, and serve at least this many records before they stop.
_ROUND = 100
_NO_CONTENT = 204


class Ending(NamedTuple):
    kind: str
    #: For STOPPED, why and what to do. Otherwise a remark, if there is one.
    words: str = ""
    #: The next page that the last one offers, which the spider may yet ask for itself.
    offer: Call | None = None


class Evidence:
    """What is known of a list at what may be its end. `progress` covers all that has been read."""

    def __init__(self, wrapper: Wrapper, progress: Progress, last_count: Count | None = None) -> None:
        self._wrapper, self._progress = wrapper, progress
        self._pages = progress["pages"] - progress["empty"]
        first = Count(*progress["count"]) if progress["count"] else None
        #: Each count that can be checked, with how far the list has got by it.
        self._counts: list[tuple[Count, int]] = []
        if last_count and last_count.reached is not None:
            self._counts.append((last_count, last_count.reached))
        if first and first.before is not None:
            is_comparable = last_count and last_count.of_pages == first.of_pages
            if last_count and is_comparable and 0.9 * first.total <= last_count.total < first.total:
                first = last_count._replace(before=first.before)
            read = self._pages if first.of_pages else progress["entries"]
            self._counts.append((first, (first.before or 0) + read))

    @property
    def has_all(self) -> bool:
        """Whether the site's own count says so."""
        return bool(self._counts) and all(not c.is_rough and got >= c.total for c, got in self._counts)

    @property
    def looks_finished(self) -> bool:
        """Whether it is no surprise if the next page does not exist."""
        return self.has_all or (self._progress["is_short"] and self._pages > 1)

    def on_a_last_page(self, page: Page, records: list[Element]) -> Ending:
        """The wrapper has found no way on."""
        if not self._progress["records"]:
            return self.by_count() if self._counts and not self.has_all else Ending(NO_RESULTS)
        if self.has_all:
            return Ending(LAST_PAGE)
        if self._progress["empty"] and self._progress["is_guess"]:
            return self.after_the_last_page()
        pager = Pager(page, records)
        if (onward := pager.onward) and onward.call:
            return Ending(STOPPED, f"It goes on at {onward.call}. {self._how_to_page()}", onward.call)
        # After real links, an idle one is how a pager says that this is the end.
        if onward and not (onward.is_idle and (self._pages > 1 or self._progress["is_short"])):
            way = "that needs JavaScript" if onward.needs_script else "not as a link to the next page"
            return Ending(
                STOPPED,
                f'{page.url} offers more with "{onward.wording}", but {way}. In your browser, copy the '
                "request that it makes as cURL, and crawl that with --curl. If one page is enough, limit the "
                "pages to 1.",
            )
        if self._progress["empty"]:
            return self.after_the_last_page()
        has_more = facts.has_more() if (facts := facts_of(page)) else None
        is_full = (
            page.is_json
            and not self._counts
            and page_size_of(as_address(page.call)) == self._progress["entries"]
        )
        if has_more or (has_more is None and is_full):
            said = (
                "says that there is more" if has_more else "is as full as was asked for, so there may be more"
            )
            return Ending(STOPPED, f"{page.url} {said}. {self._how_to_page()}")
        # If the site itself shows this as the last page, it may well serve only a part of what it counts.
        is_orderly = has_more is False or pager.leads_back
        return self.by_count(may_be_capped=page.is_json or is_orderly, is_orderly=is_orderly)

    def after_the_last_page(self, may_be_capped: bool = True) -> Ending:
        """A next link has led to no more records."""
        if self._pages < self._progress["promised"] and not self.has_all:
            return Ending(
                STOPPED,
                f"The site had announced page {self._progress['promised']}, but gave no records after page "
                f"{self._pages}. It may refuse crawlers past there: check that in a browser, and try again "
                "later.",
            )
        return self.by_count(may_be_capped)

    def on_a_repeat(self, url: str, repeats_the_last: bool) -> Ending:
        """Past its last page, many a site shows that page again, or its first one."""
        was_first = self._pages == 1 and page_number(url) == 1  # Its first address just had no number.
        link = self._wrapper.setting.next_link
        # A parameter that the site has never answered may be one that it ignores.
        is_past_a_count = self._progress["is_guess"] and (self._pages > 1 or not (link and link.step))
        if (
            self.has_all
            or is_past_a_count
            or self._progress["is_short"]
            or (repeats_the_last and (self._pages > 1 or was_first))
        ):
            return self.after_the_last_page(may_be_capped=self._progress["records"] >= _ROUND)
        return Ending(
            STOPPED,
            f"Its next link, {url}, leads to records that it has given already. The site may want cookies, "
            "or refuse crawlers past this page: check that address in a browser.",
        )

    def is_past_the_end(self, status: int) -> bool:
        """Whether this answer to a request for the next page only says that there is none."""
        is_counted = self._progress["is_guess"]
        if status == _NO_CONTENT:
            return True
        if status in GONE:
            return self.looks_finished or is_counted
        return status in (400, 416, 422) and (self.has_all or (is_counted and self._progress["is_short"]))

    def by_count(self, may_be_capped: bool = True, is_orderly: bool = False) -> Ending:
        """The list shows no way on, so only a count can say that something is missing."""
        link, size = self._wrapper.setting.next_link, self._progress["size"]
        if link and link.step > 1 and link.step != size and self._pages > 1:
            return Ending(
                STOPPED,
                f'The wrapper raises "{link.parameter}" by {link.step}, but a page has {size} records, so '
                "some were skipped or repeated. Learn its next page again, from this list's first address.",
            )
        for count, got in self._counts:
            if got >= (1 - _DRIFT) * count.total or self._is_rounded(count, got):
                continue
            said = f'The site says "{count.words}", but its pages end at {got}.'
            if self._pages > 1 and (
                count.is_rough or (may_be_capped and self._is_cap(count, got, is_orderly))
            ):
                return Ending(CAPPED, f"The list at {self._progress['start']} is capped. {said}")
            return Ending(STOPPED, f"{said} {self._how_to_page()}")
        return Ending(LAST_PAGE)

    def _is_rounded(self, count: Count, got: int) -> bool:
        if count.is_rough:
            return count.total <= 2 * got
        unit = 10 ** (len(str(count.total)) - len(str(count.total).rstrip("0")))
        lacks_no_page = self._progress["is_short"] or count.total - got < self._progress["size"]
        return count.total >= _ROUND and 2 * (count.total - got) <= unit and lacks_no_page

    def _is_cap(self, count: Count, got: int, is_orderly: bool) -> bool:
        """Whether the total is a ceiling like 10,000, or the site serves only so many of its records."""
        entries, pages = self._progress["entries"], self._pages
        total = count.total * self._progress["size"] if count.of_pages else count.total
        is_ceiling = total >= 10 * _ROUND and (_is_round(total) or (is_orderly and total >= 10 * entries))
        served = self._progress["records"] if count.reached is None or count.of_pages else got
        return is_ceiling or (served >= _ROUND and _is_round(served)) or pages in (50, 100)

    def _how_to_page(self) -> str:
        link = self._wrapper.setting.next_link
        if link and link.by_pager and not link.field.rules:
            return (
                "No way to a next page was found, so it may need JavaScript. In your browser, copy the "
                "request for it as cURL and crawl that with --curl, or use `learn` with --next-page and its "
                "address."
            )
        if link:
            return "Check the last page in a browser, and repair the wrapper or learn its next link again."
        return (
            "The wrapper knows no next-page link: learn it again with --next-page. If one page is enough, "
            "limit the pages to 1."
        )


def _is_round(number: int) -> bool:
    digits = str(number).rstrip("0")
    return len(digits) == 1 or digits == "25"

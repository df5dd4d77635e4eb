"""One account of a crawl: what each list gave, why it ended, and what is missing.

The summary, the stats and the exit status all come from it. A page counts as missing from the moment that it
is asked for until it has been read, so a request that is lost in any way leaves a gap.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

#: A list that ended for one of these reasons is whole, unless a page of it has a gap.
LAST_PAGE, NO_RESULTS, CAPPED, LIMIT, CONTINUED = "last_page", "no_results", "capped", "limit", "continued"
STOPPED = "stopped"

_LINES = 10
# This many dead links are data, and so is this share of them.
_FEW_LINKS, _FEW_OF_ALL = 3, 0.25


@dataclass
class ListAccount:
    start: str
    pages: int = 0
    records: int = 0
    ending: str = LAST_PAGE
    #: Something to tell although the list is whole.
    remark: str = ""
    #: The records that the site says it has; 0 if it does not say.
    total: int = 0


@dataclass
class Gap:
    #: Sentences that say what is missing, and what to do.
    why: str
    #: The key of the list that it is in.
    list_key: str = ""
    #: The page was asked for, and has neither come nor failed.
    is_awaited: bool = False


@dataclass
class Links:
    """Those that led to the pages of one wrapper."""

    tried: int = 0
    dead: int = 0
    example: str = ""
    #: Of the pages in a sitemap: those of another template, and the address of one.
    foreign: int = 0
    foreign_example: str = ""

    @property
    def are_too_often_dead(self) -> bool:
        return self.dead > max(_FEW_LINKS, _FEW_OF_ALL * self.tried) or 0 < self.dead == self.tried


@dataclass(frozen=True)
class Verdict:
    #: What is missing, and what to do. The crawl is whole if there is nothing.
    faults: list[str]
    remarks: list[str]
    #: The number of lists by why they ended. Any that has a gap counts as STOPPED.
    endings: Counter[str]

    @property
    def is_whole(self) -> bool:
        return not self.faults

    def headline(self) -> str:
        lists = sum(self.endings.values())
        if self.is_whole:
            return "The crawl is whole."
        if lists > 1 and self.endings[STOPPED]:
            return f"The crawl is incomplete, in {self.endings[STOPPED]} of {lists} lists."
        return "The crawl is incomplete."

    def first_faults(self) -> list[str]:
        more = len(self.faults) - _LINES
        return self.faults if more <= 1 else [*self.faults[:_LINES], f"... and {more} more."]


@dataclass
class Account:
    """A key is the fingerprint of a page's request, or else a name that the caller chooses."""

    lists: dict[str, ListAccount] = field(default_factory=dict)
    gaps: dict[str, Gap] = field(default_factory=dict)
    links: dict[str, Links] = field(default_factory=dict)
    #: The start pages and the pages of lists that have been read.
    read: set[str] = field(default_factory=set)

    @property
    def is_blank(self) -> bool:
        return not (self.lists or self.gaps or self.links or self.read)

    def close(self, key: str) -> None:
        self.gaps.pop(key, None)

    def note_link(self, wrapper: str, why_dead: str | None = None) -> None:
        links = self.links.setdefault(wrapper, Links())
        links.tried += 1
        if why_dead:
            links.dead += 1
            links.example = links.example or why_dead

    def note_foreign(self, wrapper: str, url: str) -> None:
        self.note_link(wrapper)
        links = self.links[wrapper]
        links.foreign, links.foreign_example = links.foreign + 1, links.foreign_example or url

    def verdict(self, early_end: str | None, by_limit: bool) -> Verdict:
        """`early_end` says why the crawl closed before it was done, and `by_limit` if that was wished."""
        gaps = [gap for gap in self.gaps.values() if not (gap.is_awaited and early_end)]
        awaited = [gap for gap in self.gaps.values() if gap.is_awaited and early_end]
        faults = list(dict.fromkeys(map(self._sentences, gaps)))
        faults += [
            f'{links.dead} of the {links.tried} links to pages for "{name}" are dead. {links.example}'
            for name, links in self.links.items()
            if links.are_too_often_dead
        ]
        remarks = list(dict.fromkeys(one.remark for one in self.lists.values() if one.remark))[:_LINES]
        for name, links in self.links.items():
            if links.foreign:
                said = (
                    f"{links.foreign} of the {links.tried} pages in the sitemap are not of the template "
                    f'of "{name}", such as {links.foreign_example}. They gave no records.'
                )
                (faults if links.foreign + links.dead == links.tried else remarks).append(said)
        if early_end:
            unread = f" Pages that were still to be read: {len(awaited)}." if awaited else ""
            (remarks if by_limit else faults).append(early_end + unread)
        endings = {key: one.ending for key, one in self.lists.items()}
        endings |= {gap.list_key: LIMIT if by_limit else STOPPED for gap in awaited if gap.list_key}
        endings |= {gap.list_key: STOPPED for gap in gaps if gap.list_key}
        return Verdict(faults, remarks, Counter(endings.values()))

    def _sentences(self, gap: Gap) -> str:
        known = self.lists.get(gap.list_key)
        if known is None or not known.pages:
            return gap.why
        return f"The list at {known.start} was read to page {known.pages}, record {known.records}. {gap.why}"

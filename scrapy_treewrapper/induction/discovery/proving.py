"""Proves the way to a list's next page by fetching it, and tries the usual ways where a page shows none."""

from __future__ import annotations

import re
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple, TypeAlias

from ...documents.exchange import Call
from ...documents.page import Page
from ...errors import PageError
from ...paging.addresses import page_size_of
from ...paging.continuing import facts_of, has_link_header
from ...paging.counts import count_on
from ...paging.fragments import frame_of, framed, is_document
from ...paging.pager import Pager
from ...paging.parameters import CURSOR, OFFSET, PAGE, as_address, parameters_of, role_of, with_parameter
from ...wrappers import Wrapper
from ...wrappers.base import count_entries, elements_in
from ...wrappers.next_link import NextLink

#: Gives the page, or raises a PageError.
Fetch: TypeAlias = Callable[[Call], Awaitable[Page]]

MOST_GUESSES = 8
_USUAL = ("page", "offset", "p", "start", "skip", "pg", "/page/")
_USUAL_FOR_CURSORS = ("cursor", "after", "page_token", "pageToken")


class Proof(NamedTuple):
    link: NextLink | None
    call: Call
    #: What came, and how many of its records are new.
    page: Page | None = None
    records: int = 0
    failure: str = ""


async def prove(wrapper: Wrapper, page: Page, fetch: Fetch) -> Proof | None:
    """None if the page is the last, or if no way on was found."""
    trial = _Trial(wrapper, page, fetch)
    link, proof = wrapper.setting.next_link, None
    if onward := wrapper.onward(page):
        assert onward.call is not None
        proof = await trial.of(link, onward.call)
        if proof.records or not (onward.is_guess or onward.call.headers):
            return proof
        proof = None if onward.is_guess else proof
    if trial.says_more():
        for guess in islice(trial.guesses(), MOST_GUESSES):
            if proven := await trial.of_guess(guess):
                return proven
    return proof


class _Trial:
    def __init__(self, wrapper: Wrapper, page: Page, fetch: Fetch) -> None:
        self._wrapper, self._page, self._fetch = wrapper, page, fetch
        matches = wrapper.matches(page)
        self._elements, self._size = elements_in(matches), count_entries(matches)
        self._known = [repr(match.record) for match in matches]
        self._frame = frame_of(page, self._elements)
        self._is_offered = Pager(page, self._elements).onward is not None
        self._proofs: dict[Call, Proof] = {}

    def says_more(self) -> bool:
        page, size = self._page, self._size
        facts, count = facts_of(page), count_on(page, self._elements, size)
        if not size or has_link_header(page) or (facts and facts.has_more() is False):
            return False
        if count:
            return count.total > (count.reached or (1 if count.of_pages else size)) or self._is_offered
        # An answer that was not written for people seldom says so, but a round size gives it away.
        is_full = size == page_size_of(as_address(page.call)) or (size >= 5 and 0 in (size % 5, size % 6))
        is_signalled = bool(facts and (facts.has_more() or facts.cursor()))
        return self._is_offered or is_signalled or (is_full and not is_document(page))

    def guesses(self) -> Iterator[NextLink]:
        """First with the names that the request and the page use themselves."""
        own, facts = parameters_of(self._page.call), facts_of(self._page)
        seen = facts.keys() if facts else re.findall(r"[?&]([\w-]{1,20})=", self._page.source)
        # The key for the next request is mostly that of the answer without its "next".
        seen = [re.sub(r"^(?:next|current)_?(\w)", lambda found: found[1].lower(), name) for name in seen]
        has_cursor = bool(facts and facts.cursor())
        inside = next((name.rpartition(".")[0] + "." for name in own if "variables." in name), "")
        others = (*filter(role_of, seen), *(_USUAL_FOR_CURSORS if has_cursor else ()), *_USUAL)
        for name in dict.fromkeys([*own, *(inside + name for name in others)]):
            role = PAGE if name.startswith("/") else role_of(name)
            if role == CURSOR and has_cursor:
                yield NextLink(parameter=name, by_pager=True)
            elif role == PAGE:
                yield NextLink(parameter=name, step=1, start=1)
            elif role == OFFSET:
                yield NextLink(parameter=name, step=self._size)

    async def of(self, link: NextLink | None, call: Call) -> Proof:
        if call not in self._proofs:
            self._proofs[call] = await self._fetched(call)
        return self._proofs[call]._replace(link=link)

    async def _fetched(self, call: Call) -> Proof:
        try:
            page = framed(await self._fetch(call), self._frame)
        except PageError as error:
            return Proof(None, call, failure=str(error))
        new = [one for one in self._records_on(page) if one not in self._known]
        # Adverts can make a part of the same page new.
        size = len(self._wrapper.matches(page))
        is_another = 2 * len(new) > size or size >= 1.5 * len(self._known)  # Or it has all records so far.
        return Proof(None, call, page, len(new) if is_another else 0)

    async def of_guess(self, link: NextLink) -> Proof | None:
        """A shuffled list has new records at any address, so the first page must come again too."""
        proof, first = await self._of_link(link), self._page.call
        if (
            link.step
            and not parameters_of(first).get(link.parameter)
            and not await self._is_first(proof.call)
        ):
            link = replace(link, start=await self._start_of(link, proof))
            proof, first = await self._of_link(link), with_parameter(first, link.parameter, link.start)
        if not (proof.page and proof.records and await self._is_first(first)):
            return None
        is_offered = bool(link.step) and self._is_offered and proof.page.answer is None
        return proof._replace(link=replace(link, while_offered=is_offered))

    async def _start_of(self, link: NextLink, proof: Proof) -> int:
        """Pages and offsets may both count from 0 or from 1."""
        if link.start:
            return int(await self._is_first(with_parameter(self._page.call, link.parameter, 1)))
        return int(proof.page is not None and self._records_on(proof.page)[:1] == self._known[-1:])

    async def _of_link(self, link: NextLink) -> Proof:
        onward = link.find(self._page, self._elements, self._size)
        return await self.of(link, onward.call) if onward and onward.call else Proof(link, self._page.call)

    async def _is_first(self, call: Call) -> bool:
        page = (await self.of(None, call)).page
        again = set(self._records_on(page)) if page else set()
        return 2 * len(again.intersection(self._known)) > len(set(self._known))

    def _records_on(self, page: Page) -> list[str]:
        matches = self._wrapper.matches(page)
        kinds = {problem.kind for problem in self._wrapper.problems(page, matches)}
        return [] if kinds & {"foreign_template", "block_page"} else [repr(match.record) for match in matches]

"""Tries to repair one wrapper from its failing pages, and tells what came of it."""

from __future__ import annotations

import json
from collections import deque
from copy import deepcopy
from itertools import count
from pathlib import Path

from scrapy.crawler import Crawler
from scrapy.http import TextResponse
from scrapy.utils.asyncio import run_in_thread

from ... import signals
from ...errors import StoredFileError, TreeWrapperError
from ...wrappers import Wrapper
from ...wrappers.base import Record
from ..fetching.pagefiles import save_another_copy
from ..notices import Notices, logger
from ..settings.options import Options
from .outcomes import Outcome
from .reader import Reader
from .repairs import Repair, make_repair

#: A repair starts as soon as it has this many failing pages.
_ENOUGH_PAGES = 5
#: Fewer failing pages were only odd ones if the wrapper goes on to read this many.
_HEALTHY_PAGES = 10
MAX_ATTEMPTS = 5
#: Attempts that odd pages have used up are given back after this many healthy pages in a row.
_RESTORING_PAGES = 100
_MAX_REPAIRS = 5
_MAX_PAGES = 10
_MAX_BYTES = 16 * 2**20
_KNOWN_RECORDS, _KNOWN_OF_A_PAGE = 100, 10


class Healer:
    def __init__(
        self, crawler: Crawler, options: Options, name: str, wrapper: Wrapper, reader: Reader
    ) -> None:
        self._crawler, self._options, self._notices = crawler, options, Notices(crawler)
        self._name, self._wrapper, self._reader = name, wrapper, reader
        self._folder = Path(options.failed_pages_dir or "").expanduser() / name
        self._pages: dict[str, TextResponse] = {}
        self._known: deque[Record] = deque(maxlen=_KNOWN_RECORDS)
        self._attempts = self._repairs = 0
        #: The latest repair, if it was only proposed.
        self._proposal: Repair | None = None
        self._healthy_in_a_row = 0

    @property
    def may_try(self) -> bool:
        is_settled = self._proposal is not None and not self._proposal.lost
        return not is_settled and self._attempts < MAX_ATTEMPTS and self._repairs < _MAX_REPAIRS

    @property
    def has_pages(self) -> bool:
        return bool(self._pages)

    @property
    def has_enough(self) -> bool:
        return len(self._pages) >= _ENOUGH_PAGES

    def note_healthy(self, outcome: Outcome) -> None:
        self._healthy_in_a_row += 1
        if self._healthy_in_a_row >= _HEALTHY_PAGES and not self.has_enough:
            self._pages.clear()
        if self._healthy_in_a_row >= _RESTORING_PAGES:
            self._attempts = 0
        if not outcome.is_repaired:  # Copies, because a pipeline may change the records.
            self._known += (deepcopy(match.record) for match in outcome.matches[:_KNOWN_OF_A_PAGE])

    def note_failing(self, response: TextResponse) -> None:
        self._healthy_in_a_row = 0
        if not self.may_try:
            return
        self._pages[response.url] = response.replace(request=None)  # The copy has no tree.
        while len(self._pages) > _MAX_PAGES or (
            len(self._pages) > 1 and sum(len(page.body) for page in self._pages.values()) > _MAX_BYTES
        ):
            del self._pages[next(iter(self._pages))]

    async def attempt(self) -> None:
        pages = list(self._pages.values())
        if self.has_enough:  # Fewer are kept, to be tried again together with the next ones.
            self._pages.clear()
        self._attempts += 1
        self._notices.count(f"{self._name}/repair/attempts")
        try:
            repair = await run_in_thread(make_repair, self._wrapper, pages, list(self._known))
        except TreeWrapperError as error:
            self._refuse(pages, str(error))
        except Exception as error:
            self._notices.failure(f"{self._name}/repair/errors", f'repair the wrapper "{self._name}"', error)
            self._refuse(pages, "The repair ran into an error.")
        else:
            self._consider(repair, pages)

    def _consider(self, repair: Repair, pages: list[TextResponse]) -> None:
        if self._proposal and len(repair.lost) >= len(self._proposal.lost):
            lost = ", ".join(repair.lost)
            self._refuse(pages, f"It would lose {lost}, and is no better than the one that was proposed.")
            return
        self._repairs += 1
        allowed = [f"{name}." for name in self._options.repair_may_lose]
        needed = [f"{self._name}.{field}" for field in repair.lost]
        needed = [name for name in needed if not f"{name}.".startswith(tuple(allowed))]
        is_used = self._options.repair == "use" and not needed
        self._proposal = None if is_used else repair
        path = self._save(repair, pages)
        said = [f'Repaired the wrapper "{self._name}" from {_described(pages)}.', *repair.warnings]
        if is_used:
            self._pages.clear()
            self._reader.adopt(self._name, repair)
            said.append("The repair now reads the pages that your wrapper fails on.")
        elif self._options.repair == "use":
            said.append(
                "The repair is not used, because it loses a field. "
                f"To allow that, set TREEWRAPPER_REPAIR_MAY_LOSE = {json.dumps(needed, ensure_ascii=False)}."
            )
        if path:
            said.append(f"It is saved as {path}. Check it, and then copy it over your wrapper's file.")
        self._tell("used" if is_used else "proposed", " ".join(said), path, repair.fields)

    def _save(self, repair: Repair, pages: list[TextResponse]) -> Path | None:
        paths = (self._folder / f"repaired-{number}.json" for number in count(1))
        try:
            path = next(path for path in paths if not path.exists())
            repair.wrapper.save(path)
            for page in pages:
                save_another_copy(page, self._folder)
        except (StoredFileError, OSError) as error:
            self._notices.failure(f"{self._name}/repair/errors", "save the repair", StoredFileError(error))
            return None
        return path

    def _refuse(self, pages: list[TextResponse], reason: str) -> None:
        last = "" if self.may_try else f" That was the last of {MAX_ATTEMPTS} attempts."
        message = f'Cannot repair the wrapper "{self._name}" from {_described(pages)}: {reason}{last}'
        self._tell("refused", message, None, {})

    def _tell(self, result: str, message: str, path: Path | None, fields: dict[str, str]) -> None:
        self._notices.count(f"{self._name}/repair/{result}")
        logger.warning("%s", message, extra={"spider": self._crawler.spider})
        self._crawler.signals.send_catch_log(
            signals.repair_finished,
            wrapper=self._name,
            result=result,
            message=message,
            path=path,
            fields=dict(fields),
            spider=self._crawler.spider,
        )


def _described(pages: list[TextResponse]) -> str:
    return pages[0].url if len(pages) == 1 else f"{len(pages)} pages, such as {pages[0].url}"

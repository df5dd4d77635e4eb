"""A crawl's wrappers, by name, and the choice among them for a response."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from pathlib import PurePath
from typing import Any, TypeGuard

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse

from ...errors import did_you_mean
from ...wrappers import Wrapper, loads
from ...wrappers.base import WRAPPER_FILE
from ...wrappers.tree import TreeWrapper
from ...wrappers.urls import host_of
from ..fetching.responses import is_data, is_html, is_json
from ..following.links import SEARCH
from ..following.progress import PROGRESS
from ..notices import Notices
from ..settings.locations import read_all_stored
from ..settings.options import SettingError

#: In `Request.meta`: the name of a wrapper, a list of names, or False.
CHOICE = "treewrapper"


def name_of(location: str) -> str:
    return PurePath(location).stem


def load_wrappers(locations: Iterable[str]) -> dict[str, Wrapper]:
    wrappers: dict[str, Wrapper] = {}
    seen: dict[str, tuple[bytes, str]] = {}
    for location in locations:
        for data, origin in read_all_stored(location, WRAPPER_FILE):
            name = name_of(origin)
            first_data, first_origin = seen.setdefault(name, (data, origin))
            if data != first_data:
                raise SettingError(f'{first_origin} and {origin} are both named "{name}". Rename one file.')
            wrappers[name] = loads(data, origin)
    return wrappers


def check_name(name: object, wrappers: Collection[str], place: str) -> None:
    if not isinstance(name, str) or name not in wrappers:
        raise SettingError(
            f"{place} names the wrapper {name!r}, which is not in TREEWRAPPER_WRAPPERS. "
            f"A wrapper's name is its file's, without .json. {did_you_mean(str(name), wrappers)}"
        )


def dotted_fields(wrapper: Wrapper) -> dict[str, bool]:
    """Its fields at every level, and whether each holds a list."""
    if isinstance(wrapper, TreeWrapper):
        return {name: field.is_list for name, field in wrapper.group.all_fields()}
    return {name: name in wrapper.list_fields for name in wrapper.fields}


def check_fields(names: Iterable[str], wrappers: dict[str, Wrapper], place: str) -> None:
    """Each of `names` must be a wrapper, or a WRAPPER.FIELD with as many dots as it takes."""
    known = list(wrappers)
    known += [f"{name}.{field}" for name, wrapper in wrappers.items() for field in dotted_fields(wrapper)]
    for name in names:
        if name not in known:
            raise SettingError(f'{place}: "{name}" is not a WRAPPER.FIELD. {did_you_mean(name, known)}')


def takes_any_text(wrapper: Wrapper) -> bool:
    """An LR-Wrapper reads the source. An API may declare any type, and should be heard if it refuses us."""
    return wrapper.method == "lr" or wrapper.setting.reads_data


def can_read(response: Response, wrapper: Wrapper) -> TypeGuard[TextResponse]:
    return is_html(response) or (takes_any_text(wrapper) and isinstance(response, TextResponse))


class Chooser:
    """`reserved` wrappers are reached by links from records, and never by their URL patterns."""

    def __init__(self, crawler: Crawler, wrappers: dict[str, Wrapper], reserved: Collection[str]) -> None:
        self._wrappers = wrappers
        self._by_url = {name: wrapper for name, wrapper in wrappers.items() if name not in reserved}
        self._notices = Notices(crawler)
        self._expects_data = any(wrapper.setting.reads_data for wrapper in wrappers.values())
        self._unmatched_url: str | None = None
        self._matched_any = False
        crawler.signals.connect(self._warn_if_unused, signals.spider_closed)

    def names_at(self, url: str, meta: Mapping[str, Any]) -> list[str]:
        """The wrappers for an address, whose request has `meta`."""
        wanted = meta.get(CHOICE)
        if wanted is None or wanted is True:
            names = [name for name, wrapper in self._by_url.items() if wrapper.applies_to(url)]
            return names if names or SEARCH not in meta else self._lists_of_site(url)
        if wanted is False:
            return []
        names = list(wanted) if isinstance(wanted, list | tuple) else [wanted]
        for name in names:
            check_name(name, self._wrappers, f'meta["{CHOICE}"]')
        return names

    def _lists_of_site(self, url: str) -> list[str]:
        """A form may be answered at another address than the one that its results were learned from."""
        return [
            name
            for name, wrapper in self._by_url.items()
            if wrapper.reads_lists and host_of(url) in map(host_of, wrapper.url_patterns)
        ]

    def names_for(self, response: Response, continuing: str | None) -> list[str]:
        """The wrappers for this response. `continuing` is the one whose next-page link led to it."""
        names = self.names_at(response.url, response.meta)
        names = [name for name in names if can_read(response, self._wrappers[name])]
        if continuing is not None and continuing in self._wrappers:
            has_frame = response.meta[PROGRESS].get("frame")
            if can_read(response, self._wrappers[continuing]) or (has_frame and is_json(response)):
                names.append(continuing)
        return list(dict.fromkeys(names))

    def choose(self, response: Response, continuing: str | None) -> list[str]:
        """`names_for`, and it takes note of a page that has none."""
        names = self.names_for(response, continuing)
        self._matched_any |= bool(names)
        if self._wrappers and not names and (is_html(response) or (self._expects_data and is_data(response))):
            self._notices.count("unmatched_pages")
            self._unmatched_url = response.url
        return names

    def _warn_if_unused(self) -> None:
        if self._unmatched_url and not self._matched_any:
            patterns = "; ".join(
                f'"{name}" applies to {", ".join(wrapper.url_patterns)}'
                for name, wrapper in self._by_url.items()
            )
            self._notices.warn_once(
                "unused",
                f"No wrapper applied to any page, such as {self._unmatched_url}: {patterns}. "
                f'Edit "urls" in the wrapper file, or name the wrapper in meta["{CHOICE}"].',
            )

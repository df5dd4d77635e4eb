"""A crawl's wrappers, by name, and the choice among them for a response."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from pathlib import PurePath

from scrapy.http import Response

from ..locations import read_all_stored
from ..settings import SettingError, suggestion
from ..wrappers import Wrapper, loads
from ..wrappers.base import WRAPPER_FILE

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
            f"A wrapper's name is its file's, without .json. {suggestion(str(name), wrappers)}"
        )


def choose(response: Response, wrappers: dict[str, Wrapper], reserved: Collection[str]) -> list[str]:
    """The wrappers that the request names, or else those, not `reserved`, whose URL patterns match."""
    wanted = response.meta.get(CHOICE)
    if wanted is None or wanted is True:
        return [
            name
            for name, wrapper in wrappers.items()
            if name not in reserved and wrapper.applies_to(response.url)
        ]
    names = list(wanted) if isinstance(wanted, list | tuple) else [wanted]
    for name in names:
        check_name(name, wrappers, f'meta["{CHOICE}"]')
    return list(dict.fromkeys(names))

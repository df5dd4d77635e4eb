"""How the address of a page and that of a link relate."""

from __future__ import annotations

import re
from contextlib import suppress
from urllib.parse import parse_qsl, urlsplit

_NUMBER = re.compile(r"(\d{1,15})")
_PAGE_KEY = re.compile(r"(?i:page|pagina|seite)(?![_-]?(?i:size|len|id))|^(?i:p|pg|pn|pgn|_pgn)$")
_SIZE_KEY = re.compile(r"per|size|max|limit", re.IGNORECASE)
_OFFSET_KEY = re.compile(
    r"(offset|start|skip|first)[_:-]?(index|at|row|item|record|result|pos|int)?$|^(from|b|o|s|index|pos)$",
    re.IGNORECASE,
)
_CURSOR_KEY = re.compile(r"cursor|token$|continu|(after|before|next)([_-]?(id|result))?$", re.IGNORECASE)
_SIZE_OF_PAGE = re.compile(
    r"(per[_-]?page|page[_-]?size|limit|size|rows|count|max[_-]?results)$", re.IGNORECASE
)
_PAGE_IN_PATH = re.compile(r"(?<![a-z])(?:page|pagina|seite|pg|p)[/=_:-]?(\d{1,6})(?!\d)", re.IGNORECASE)
_NUMBER_AT_END = re.compile(r"(?<![\dv])(\d{1,4})(?:\.\w+)?/?$")
_CALENDAR_KEY = re.compile(r"month|year|week|date|day|^cal", re.IGNORECASE)
_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d[/-][01]?\d(?:[/-][0-3]?\d)?/?$")
_SLUG = re.compile(r"[^\W\d_]{2,}(?:[-_][^\W_]+)+(?:\.\w+)?/?$")


def page_step(url: str, link: str) -> int:
    """By how much the one number in which two addresses differ rises; 0 if they differ otherwise."""
    here, there = _NUMBER.split(url), _NUMBER.split(link.partition("#")[0])
    if here[::2] != there[::2]:
        return 0
    steps = [int(b) - int(a) for a, b in zip(here[1::2], there[1::2], strict=True) if a != b]
    return steps[0] if len(steps) == 1 else 0


def is_start_of(url: str, link: str) -> bool:
    """Whether `link` is `url` without its page number."""
    start = link.rstrip("/?&")
    return url.startswith(start) and bool(re.fullmatch(r"[/?&_-]\D{0,12}\d+\D{0,6}", url[len(start) :]))


def page_number(url: str) -> int | None:
    """The one that the address names as such, as in `?page=3` or `/page/3`."""
    path, query = _parts(url)
    for key, value in query.items():
        if _PAGE_KEY.search(key) and not _SIZE_KEY.search(key) and _NUMBER.fullmatch(value):
            return int(value)
    found = _PAGE_IN_PATH.search(path)
    return int(found[1]) if found else None


def names_a_later_page(url: str) -> bool:
    return (page_number(url) or 0) > 1 or any(_is_position(*pair) for pair in _parts(url)[1].items())


def is_first_page(url: str) -> bool:
    """False if the address has any sign of being a later page of its list, such as a number at its end."""
    return not names_a_later_page(url) and all(int(n) <= 1 for n in _NUMBER_AT_END.findall(_parts(url)[0]))


def position_of(url: str) -> int:
    """The page number or the offset that the address names as such; 1 if it names none."""
    offsets = (value for key, value in _parts(url)[1].items() if _OFFSET_KEY.search(key))
    return page_number(url) or int(next(filter(_NUMBER.fullmatch, offsets), 1)) or 1


def page_size_of(url: str) -> int | None:
    sizes = (value for key, value in _parts(url)[1].items() if _SIZE_OF_PAGE.search(key))
    return next(map(int, filter(_NUMBER.fullmatch, sizes)), None)


def without_position(url: str) -> str:
    """The same for all pages of one list, as far as their addresses show."""
    path, query = _parts(url)
    positions = (_PAGE_KEY, _OFFSET_KEY, _CURSOR_KEY)
    kept = sorted(pair for pair in query.items() if not any(key.search(pair[0]) for key in positions))
    return _PAGE_IN_PATH.sub("", path).rstrip("/") + repr(kept)


def without_page_one(url: str) -> str:
    """The same for `/list`, `/list?page=1` and `/list/page/1`."""
    path, query = _parts(url)
    kept = sorted((key, value) for key, value in query.items() if value != "1" or not _PAGE_KEY.search(key))
    path = _PAGE_IN_PATH.sub(lambda found: "" if found[1] == "1" else found[0], path)
    return "/".join(url.split("/", 3)[:3]).partition("?")[0] + path.rstrip("/") + repr(kept)


def turns_a_page(url: str, link: str) -> bool:
    """Whether `link` differs from `url` in a page number, an offset or a cursor."""
    if page_number(link) not in (None, page_number(url)):
        return True
    return any(_is_position(key, value) for key, value in _changes(url, link).items())


def stays_in_place(url: str, link: str) -> bool:
    """Whether the two differ only in their queries, or in a number."""
    return _parts(url)[0] == _parts(link)[0] or bool(page_step(url, link)) or is_start_of(link, url)


def turns_a_calendar(url: str, link: str) -> bool:
    path = _parts(link)[0]
    if path != _parts(url)[0] and _DATE.search(path):
        return True
    return any(_CALENDAR_KEY.search(key) or _DATE.match(value) for key, value in _changes(url, link).items())


def names_an_article(url: str, link: str) -> bool:
    """Whether `link` leads to another path, whose end is a title such as `how-to-brew`."""
    return not stays_in_place(url, link) and bool(_SLUG.search(_parts(link)[0]))


def _is_position(key: str, value: str) -> bool:
    if _OFFSET_KEY.search(key) and _NUMBER.fullmatch(value):
        return int(value) > 1
    return bool(_CURSOR_KEY.search(key))


def _changes(url: str, link: str) -> dict[str, str]:
    before = _parts(url)[1]
    return {key: value for key, value in _parts(link)[1].items() if before.get(key) != value}


def _parts(url: str) -> tuple[str, dict[str, str]]:
    with suppress(ValueError):
        parts = urlsplit(url)
        return parts.path, dict(parse_qsl(parts.query))
    return url, {}

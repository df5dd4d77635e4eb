"""How much a class or an id can be trusted, judged by its spelling alone."""

from __future__ import annotations

import re
from enum import Enum
from functools import lru_cache

from ..documents.names import WORD, words_of
from ..documents.page import Element
from ..documents.text import HIGHLIGHTS
from ..wrappers.paths import Path, tests_in


class Quality(Enum):
    MEANINGFUL = "meaningful"
    #: Says how an element looks, and so is shared by unrelated ones.
    STYLING = "styling"
    #: Made by a build tool, and changed by the site's next release.
    HASHED = "hashed"
    NUMBERED = "numbered"
    #: Differs from record to record: zebra stripes, the first, the selected.
    STATE = "state"


_STATES = frozenset(
    "odd even alt alternate first last active inactive selected current hover focus open closed expanded "
    "collapsed visited loaded loading lazy lazyload lazyloaded featured highlighted enabled disabled "
    "new sale".split()
)
_LOOKS = frozenset(
    "align all auto bg big black block blue bold border bottom break center clear clearfix col color "
    "column container dark ellipsis flex float fluid font full gap gray green grey grid hidden inline "
    "inner italic items justify large leading left lg light margin md medium middle mini muted none "
    "normal nowrap outer overflow pad padding primary pull quiet red regular relative right rounded row "
    "secondary semibold shadow size sm small spacing subdued tertiary tiny top truncate underline "
    "uppercase weight white wrap wrapper xl xs".split()
)
_PROPERTIES = frozenset("align bg border col color font margin padding size spacing text weight".split())
_COMMONPLACE = frozenset("body box button btn content data icon info item label link list text value".split())
_FILLERS = frozenset(("text", "base", "no", "is", "has", "with", "and"))
_SPACING = re.compile(r"-?(?:[mp][trblxyse]?|[whdz]|fs|fw|span)-?(?:\d.*|auto)|.*[:\[/!].*")
_NUMBER = re.compile(r"\d+")
_ZEBRA = re.compile(r"odd|even|alt|first|last|active|selected|current", re.IGNORECASE)
#: Says whether a picture has been fetched yet, and nothing of what it shows.
_LOADING = re.compile(r"lazy(?:-?load(?:ed|ing)?)?", re.IGNORECASE)
_HIGHLIGHT = re.compile(r"highl|hili|searchmatch|\b(hl|match|keyword|query)\b", re.IGNORECASE)


@lru_cache(maxsize=8192)
def quality_of(name: str) -> Quality:
    words = words_of(name)
    if _SPACING.fullmatch(name):
        return Quality.STYLING
    if name.startswith(("css-", "sc-", "jsx-", "svelte-")) or any(map(_is_random, re.split(r"[-_]+", name))):
        return Quality.HASHED
    if _STATES.intersection(words[-1:]) or words[:1] in (["is"], ["has"]):
        return Quality.STATE
    letters = [word for word in words if not word.isdigit()]
    if _LOOKS.intersection(letters) and all(w in _LOOKS or w in _FILLERS or len(w) < 3 for w in letters):
        return Quality.STYLING
    if _PROPERTIES.intersection(words[:-1]) and (
        words[-1] in _LOOKS or "base" in words or words[-1].isdigit()
    ):
        return Quality.STYLING
    return Quality.NUMBERED if len(letters) < len(words) else Quality.MEANINGFUL


@lru_cache(maxsize=16384)
def lasting_names(classes: str) -> frozenset[str]:
    """The classes that elements of one kind share: no states, and no numbers of their own."""
    names = [name for name in classes.split() if not _LOADING.fullmatch(name)]
    return frozenset(
        _NUMBER.sub("#", name) if quality is Quality.NUMBERED else name
        for name in names
        if (quality := quality_of(name)) is not Quality.STATE or (len(names) == 1 and not is_zebra(name))
    )


def generated_names(path: Path, qualities: tuple[Quality, ...] = (Quality.HASHED,)) -> list[str]:
    """The classes and ids in a path that a build tool made."""
    names = (
        t.name if t.kind == "class" else t.texts[0]
        for t in tests_in(path)
        if t.kind == "class" or (t.kind, t.name) == ("equals", "id")
    )
    return [name for name in names if quality_of(name) in qualities]


def is_an_id(key: str) -> bool:
    """Whether a key of JSON stands for one entry of a list, as no key at all does."""
    return not any(map(str.isalpha, key)) or sum(map(str.isdigit, key)) > 2


def is_zebra(name: str) -> bool:
    """Whether a state only says where among its siblings an element stands."""
    return bool(_ZEBRA.search(name))


def is_commonplace(name: str) -> bool:
    """Whether a name would suit almost any element."""
    return all(word in _COMMONPLACE or len(word) < 3 for word in words_of(name))


def is_highlight(element: Element) -> bool:
    return element.tag in HIGHLIGHTS or bool(_HIGHLIGHT.search(element.get("class", "")))


def stem_of(name: str) -> str:
    """The lasting start of a name that ends in a hash or a number: `Card_title__` of `Card_title__x7Gq2`."""
    found = re.fullmatch(r"(.{3,}?(?:__|--))[\w-]{5,8}|(.{3,}[-_])[A-Za-z0-9]+|(\D{4,})\d+", name)
    stem = next(filter(None, found.groups())) if found else ""
    is_lasting = (
        quality_of(name) in (Quality.HASHED, Quality.NUMBERED) and quality_of(stem) is Quality.MEANINGFUL
    )
    return stem if is_lasting else ""


def _is_random(part: str) -> bool:
    if len(part) < 5 or not part.isascii():
        return False
    words = WORD.findall(part)
    letters = [word for word in words if not word.isdigit()]
    if len(words) - len(letters) > 1 or (len(letters) > 1 and len(words) > len(letters) and len(part) < 9):
        return True
    unspoken = [word for word in letters if len(word) < 3 or not re.search("[aeiouyAEIOUY]", word)]
    if len(letters) > 1:
        return len(part) < 10 and sum(map(len, unspoken)) * 5 >= len(part) * 2
    return bool(letters) and not re.search("[aeiouyAEIOUY]", part) and len(letters[0]) > 5

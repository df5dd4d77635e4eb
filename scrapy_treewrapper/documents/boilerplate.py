"""The marks of what frames a page's content: menus, footers, filters and adverts."""

from __future__ import annotations

from functools import lru_cache

from .names import words_of
from .parser import Element

FRAME_TAGS = frozenset(("nav", "footer", "aside", "dialog"))
FRAME_ROLES = frozenset("navigation banner contentinfo complementary menu menubar dialog listbox".split())
ADVERT_WORDS = frozenset(
    "ad ads advert adverts advertisement advertising sponsor sponsored promoted promo anzeige werbung".split()
)
_FRAME_WORDS = ADVERT_WORDS | frozenset(
    "nav navbar navigation mainnav topnav subnav menu submenu megamenu dropdown masthead footer sidebar "
    "filter filters facet facets refinements pagination pager modal popup overlay cookie consent newsletter "
    "related recommendations recommended similar carousel suggestions share sharing social "
    "skeleton placeholder".split()
)


@lru_cache(maxsize=8192)
def names_a_frame(name: str) -> bool:
    """For a class or an id. That is less sure than a tag: `has-sidebar` can stand on the content itself."""
    return not _FRAME_WORDS.isdisjoint(words_of(name))


def is_in_frame(element: Element, *more_tags: str) -> bool:
    return next(element.iterancestors(*FRAME_TAGS, *more_tags), None) is not None

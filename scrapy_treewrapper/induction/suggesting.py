"""Wrappers for pages with no labels: with the columns that they seem to have, or with another wrapper's."""

from __future__ import annotations

import warnings
from collections.abc import Iterable

from ..documents.inputs import PageLike
from ..errors import TreeWrapperError
from ..health.notices import gate_in
from ..health.profile import Profile
from ..wrappers import Wrapper
from ..wrappers.tree import TreeWrapper
from .discovery.matching import LOST, Mender
from .discovery.suggestion import distinct_pages, suggested, surveyed, wrapper_for


def suggest(pages: Iterable[PageLike], like: Wrapper | None = None) -> list[Wrapper]:
    """Wrappers learned from no labels, best first. There are none if the pages seem to have no records.

    With `like`, it gives one wrapper with the fields of that one, which may be of another site. A field that
    has no sure place on these pages stays empty, with a warning.
    """
    if like is None:
        return list(suggested(pages))
    wrappers, said = carried_over(like, pages)
    for warning in said:
        warnings.warn(warning, stacklevel=2)
    return wrappers


def carried_over(like: Wrapper, pages: Iterable[PageLike]) -> tuple[list[Wrapper], list[str]]:
    """`suggest` with `like`, with its warnings returned."""
    if not isinstance(like, TreeWrapper):
        raise TreeWrapperError(
            'Only the fields of a wrapper of the method "tree" or "tree-classic" can be carried to other '
            "pages."
        )
    if not (given := [page for page in distinct_pages(pages) if not gate_in(page)]):
        return [], []
    lists = surveyed(given)
    mender = Mender(like.setting.profile or Profile(0, 0, {}), {}, is_elsewhere=True)
    group, outcomes = mender.mended(like.group, lists)
    studied = [page for page, _ in lists.study.forest.regions]
    if group is None or (wrapper := wrapper_for(group, given, studied, is_main=True)) is None:
        return [], []
    lost = [name for name, outcome in outcomes.items() if outcome == LOST]
    return [wrapper], [f'Field "{name}" has no sure place on these pages, and stays empty.' for name in lost]

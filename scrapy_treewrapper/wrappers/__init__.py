"""Wrappers: their model, their file, extraction and diagnosis."""

from __future__ import annotations

from typing import Any

from ..checked_json import Section
from ..health.diagnosis import Problem
from ..health.profile import Profile
from ..storage import PathLike
from .base import WRAPPER_FILE, Wrapper
from .lr import LRWrapper
from .next_link import NextLink
from .tree import TreeWrapper
from .urls import UrlPatterns

__all__ = ["METHODS", "Problem", "Wrapper", "load", "loads"]

METHODS = ("tree", "tree-classic", "lr")


def load(path: PathLike) -> Wrapper:
    """Read a wrapper file."""
    return _from_json(WRAPPER_FILE.read(path), str(path))


def loads(data: bytes, origin: str) -> Wrapper:
    return _from_json(WRAPPER_FILE.parse(data, origin), origin)


def _from_json(content: dict[str, Any], origin: str) -> Wrapper:
    common = {key: content.pop(key) for key in ("method", "urls", "next_page", "profile") if key in content}
    section = Section(common, origin, common)
    method = section.choice("method", METHODS, "tree")
    wrapper: Wrapper
    if method == "lr":
        wrapper = LRWrapper.from_json(content, origin)
    else:
        wrapper = TreeWrapper.from_json(content, method, origin)
    wrapper._urls = UrlPatterns(section.texts("urls"))
    if "next_page" in common:
        wrapper._next_link = NextLink.from_json(common["next_page"], f'{origin}, "next_page"')
    if "profile" in common:
        wrapper._profile = Profile.from_json(common["profile"], f'{origin}, "profile"')
    return wrapper

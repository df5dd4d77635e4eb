"""Wrappers: their model, their file, extraction and the cross-check of its results."""

from __future__ import annotations

from ..documents.page import HTML, KINDS
from ..health.problems import Problem
from ..health.profile import Profile
from ..storage.checked_json import Section
from ..storage.files import PathLike
from .base import WRAPPER_FILE, Setting, Wrapper
from .lr import LRWrapper
from .migrations import from_version
from .next_link import NextLink
from .tree import TreeWrapper
from .tree_file import GROUP_KEYS, group_from_json

__all__ = ["METHODS", "Problem", "Wrapper", "load", "loads"]

METHODS = ("tree", "tree-classic", "lr")
_COMMON_KEYS = ("method", "urls", "pages", "next_page", "doubts", "profile")


def load(path: PathLike) -> Wrapper:
    """Read a wrapper file."""
    return loads(WRAPPER_FILE.bytes_of(path), str(path))


def loads(data: bytes, origin: str) -> Wrapper:
    version, content = WRAPPER_FILE.parse_with_version(data, origin)
    from_version(content, version)
    if content.get("method") != "lr":
        Section(content, origin, (*GROUP_KEYS, *_COMMON_KEYS))
    common = {key: content.pop(key) for key in _COMMON_KEYS if key in content}
    section = Section(common, origin, common)
    method = section.choice("method", METHODS, "tree")
    setting = Setting(
        section.texts("urls"),
        NextLink.from_json(common["next_page"], f'{origin}, "next_page"') if "next_page" in common else None,
        Profile.from_json(common["profile"], f'{origin}, "profile"') if "profile" in common else None,
        section.choice("pages", KINDS, HTML),
        section.get("doubts", True),
    )
    if method == "lr":
        return LRWrapper.from_json(content, origin, setting)
    group = group_from_json(content, origin)
    ruleless = [name for name, field in group.all_fields() if not (field.rules or field.group)]
    if setting.profile:
        setting = setting._replace(profile=setting.profile.expecting_none_of(ruleless))
    return TreeWrapper(method, group, setting)

"""The TREEWRAPPER_ settings: which exist, and readers that refuse a bad value by name.

Values come as Python objects from settings.py, and as text from `-s NAME=VALUE`.
"""

from __future__ import annotations

import json
import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

from ...errors import TreeWrapperError, did_you_mean

AnySettings: TypeAlias = Mapping[Any, Any]

PREFIX = "TREEWRAPPER_"
KNOWN = (
    "TREEWRAPPER_WRAPPERS",
    "TREEWRAPPER_OUTPUT",
    "TREEWRAPPER_ITEM_CLASS",
    "TREEWRAPPER_ITEM_LOADER",
    "TREEWRAPPER_MERGE_INTO",
    "TREEWRAPPER_URL_FIELD",
    "TREEWRAPPER_RANK_FIELD",
    "TREEWRAPPER_CSV_ROWS",
    "TREEWRAPPER_MAX_PAGES",
    "TREEWRAPPER_FOLLOW",
    "TREEWRAPPER_CURL_FILE",
    "TREEWRAPPER_CHANGES",
    "TREEWRAPPER_CHANGES_KEY",
    "TREEWRAPPER_CHANGES_MAY_SHRINK",
    "TREEWRAPPER_FAILED_PAGES_DIR",
    "TREEWRAPPER_CLOSE_ON_FAILURES",
    "TREEWRAPPER_PROBLEMS_FIELD",
    "TREEWRAPPER_REPAIR",
    "TREEWRAPPER_REPAIRED_FIELD",
    "TREEWRAPPER_REPAIR_MAY_LOSE",
    "TREEWRAPPER_SAMPLE_DIR",
    "TREEWRAPPER_SAMPLE_SIZE",
    "TREEWRAPPER_REWRITE",
    "TREEWRAPPER_KEYWORDS",
    "TREEWRAPPER_KEYWORDS_FIELD",
    "TREEWRAPPER_KEYWORDS_METHOD",
    "TREEWRAPPER_KEYWORDS_LANGUAGE",
    "TREEWRAPPER_KEYWORDS_STOP_WORDS",
    "TREEWRAPPER_KEYWORDS_RULES",
    "TREEWRAPPER_KEYWORDS_COEFFICIENTS",
    "TREEWRAPPER_CLASSIFIER",
    "TREEWRAPPER_CLASS_FIELD",
    "TREEWRAPPER_CONFIDENCE_FIELD",
    "TREEWRAPPER_TOPIC",
    "TREEWRAPPER_TOPIC_CLASS",
    "TREEWRAPPER_TOPIC_FIELD",
    "TREEWRAPPER_TOPIC_MATCH_FIELD",
    "TREEWRAPPER_TOPIC_QUERY_FIELD",
    "TREEWRAPPER_TOPIC_THRESHOLD",
    "TREEWRAPPER_FOCUS",
)
OUTPUTS = ("items", "merge", "callback")
CHANGE_FIELD, OLD_FIELD = "change", "old_values"
REPAIRS = ("off", "propose", "use")
#: TREEWRAPPER_CLOSE_ON_FAILURES counts among this many of a wrapper's latest pages.
FAILURE_WINDOW = 100


class SettingError(TreeWrapperError):
    """A setting is unknown, or has a value that it cannot take."""


@dataclass(frozen=True)
class Options:
    """The settings that say how wrappers are applied."""

    wrappers: list[str]
    output: str
    #: Classes or their import paths, by wrapper name; `*` stands for every other wrapper.
    item_classes: dict[str, Any]
    item_loaders: dict[str, Any]
    merge_into: dict[str, Any]
    url_field: str | None
    rank_field: str | None
    keywords: int
    keywords_field: str
    #: The project has asked for vectors, or for a topic, which is scored by them. Its own items then get one.
    are_keywords_chosen: bool
    max_pages: int
    #: A list that reaches the default limit is incomplete. One that reaches the user's is not.
    is_page_limit_chosen: bool
    follow: dict[str, str]
    changes: str | None
    changes_key: list[str]
    changes_may_shrink: bool
    failed_pages_dir: str | None
    close_on_failures: int
    problems_field: str | None
    repair: str
    #: None unless repairs are used.
    repaired_field: str | None
    repair_may_lose: list[str]

    @property
    def added_fields(self) -> dict[str, str]:
        """By setting, the fields that records gain besides their keywords."""
        named = {
            "TREEWRAPPER_URL_FIELD": self.url_field,
            "TREEWRAPPER_RANK_FIELD": self.rank_field,
            "TREEWRAPPER_PROBLEMS_FIELD": self.problems_field,
            "TREEWRAPPER_REPAIRED_FIELD": self.repaired_field,
        }
        return {setting: name for setting, name in named.items() if name}

    @classmethod
    def read(cls, settings: AnySettings) -> Options:
        is_off = str(settings.get("TREEWRAPPER_REPAIR")).strip().lower() in ("false", "0")
        repair = "off" if is_off else choice(settings, "TREEWRAPPER_REPAIR", REPAIRS, "off")
        repaired_field = text(settings, "TREEWRAPPER_REPAIRED_FIELD", "repaired")
        options = cls(
            wrappers=text_list(settings, "TREEWRAPPER_WRAPPERS"),
            output=choice(settings, "TREEWRAPPER_OUTPUT", OUTPUTS, "items"),
            item_classes=_classes(settings, "TREEWRAPPER_ITEM_CLASS"),
            item_loaders=_classes(settings, "TREEWRAPPER_ITEM_LOADER"),
            merge_into=_classes(settings, "TREEWRAPPER_MERGE_INTO"),
            url_field=text(settings, "TREEWRAPPER_URL_FIELD"),
            rank_field=text(settings, "TREEWRAPPER_RANK_FIELD"),
            keywords=whole_number(settings, "TREEWRAPPER_KEYWORDS", 10),
            keywords_field=keywords_field(settings),
            are_keywords_chosen=_given(settings, "TREEWRAPPER_KEYWORDS") is not None
            or any(map(settings.get, ("TREEWRAPPER_TOPIC", "TREEWRAPPER_TOPIC_QUERY_FIELD"))),
            is_page_limit_chosen=_given(settings, "TREEWRAPPER_MAX_PAGES") is not None,
            max_pages=whole_number(settings, "TREEWRAPPER_MAX_PAGES", 1000),
            follow=mapping(settings, "TREEWRAPPER_FOLLOW"),
            changes=text(settings, "TREEWRAPPER_CHANGES"),
            changes_key=text_list(settings, "TREEWRAPPER_CHANGES_KEY"),
            changes_may_shrink=flag(settings, "TREEWRAPPER_CHANGES_MAY_SHRINK", False),
            failed_pages_dir=text(settings, "TREEWRAPPER_FAILED_PAGES_DIR"),
            close_on_failures=whole_number(settings, "TREEWRAPPER_CLOSE_ON_FAILURES", 0, most=FAILURE_WINDOW),
            problems_field=text(settings, "TREEWRAPPER_PROBLEMS_FIELD"),
            repair=repair,
            repaired_field=repaired_field if repair == "use" else None,
            repair_may_lose=text_list(settings, "TREEWRAPPER_REPAIR_MAY_LOSE"),
        )
        if repair != "off" and not options.failed_pages_dir:
            raise SettingError(
                "TREEWRAPPER_REPAIR needs a folder for the repaired wrappers and their pages. "
                'Set TREEWRAPPER_FAILED_PAGES_DIR, for example to "failed".'
            )
        if options.follow and options.output != "items":
            raise SettingError(
                'TREEWRAPPER_FOLLOW needs TREEWRAPPER_OUTPUT = "items": a record is complete only '
                "after its link has been followed, when the callback has long returned."
            )
        taken = {options.keywords_field: "TREEWRAPPER_KEYWORDS_FIELD"}
        for setting, name in options.added_fields.items():
            if taken.setdefault(name, setting) != setting:
                raise SettingError(
                    f'{setting} and {taken[name]} must name different fields, not both "{name}".'
                )
        return options


def check_names(settings: AnySettings) -> None:
    for name in map(str, settings):
        if name.upper().replace("TREE_WRAPPER", "TREEWRAPPER").startswith(PREFIX) and name not in KNOWN:
            raise SettingError(
                f"{name} is not a setting of scrapy-treewrapper. {did_you_mean(name.upper(), KNOWN)}"
            )


def keywords_field(settings: AnySettings) -> str:
    return text(settings, "TREEWRAPPER_KEYWORDS_FIELD") or "keywords"


def whole_number(settings: AnySettings, name: str, default: int, most: int | None = None) -> int:
    value = _given(settings, name)
    if value is None:
        return default
    with suppress(ValueError):
        number = 0 if value is False else int(str(value))
        if number >= 0 and (most is None or number <= most):
            return number
    raise _refusal(
        name, value, "a whole number, 0 or more" if most is None else f"a whole number from 0 to {most}"
    )


def fraction(settings: AnySettings, name: str, default: float) -> float:
    value = _given(settings, name)
    if value is None:
        return default
    with suppress(ValueError):
        if 0 <= (number := float(str(value))) <= 1:
            return number
    raise _refusal(name, value, "a number from 0 to 1")


def flag(settings: AnySettings, name: str, default: bool) -> bool:
    value = _given(settings, name)
    if value is None:
        return default
    if (word := str(value).strip().lower()) in ("true", "1", "false", "0"):
        return word in ("true", "1")
    raise _refusal(name, value, "True or False")


def text(settings: AnySettings, name: str, default: str | None = None) -> str | None:
    value = _given(settings, name)
    if value is None:
        return default
    if isinstance(value, str | os.PathLike):
        return str(os.fspath(value))
    raise _refusal(name, value, "text")


def choice(settings: AnySettings, name: str, choices: Collection[str], default: str) -> str:
    value = _given(settings, name)
    if value is None:
        return default
    if (word := str(value).strip().lower()) in choices:
        return word
    raise _refusal(name, value, "one of " + ", ".join(f'"{word}"' for word in choices))


def text_list(settings: AnySettings, name: str) -> list[str]:
    """A list, one path, or text that is a JSON list or has commas between its entries."""
    entries = value = _given(settings, name)
    if value is None:
        return []
    if isinstance(value, os.PathLike):
        entries = [value]
    elif isinstance(value, str):
        entries = _json(value) if value.lstrip().startswith("[") else value.split(",")
    if isinstance(entries, list | tuple) and all(isinstance(entry, str | os.PathLike) for entry in entries):
        return [stripped for entry in entries if (stripped := str(os.fspath(entry)).strip())]
    raise _refusal(name, value, 'a list of texts, such as ["first", "second"]')


def mapping(settings: AnySettings, name: str) -> dict[str, Any]:
    value = _given(settings, name)
    if value is None:
        return {}
    entries = _json(value) if isinstance(value, str) else value
    if isinstance(entries, Mapping) and all(isinstance(key, str) for key in entries):
        return dict(entries)
    raise _refusal(name, value, "a dict with text keys (with -s, as JSON)")


def _classes(settings: AnySettings, name: str) -> dict[str, Any]:
    value = _given(settings, name)
    if isinstance(value, type) or (isinstance(value, str) and not value.lstrip().startswith("{")):
        return {"*": value}
    return mapping(settings, name)


def _given(settings: AnySettings, name: str) -> Any:
    value = settings.get(name)
    return None if isinstance(value, str) and not value.strip() else value


def _json(source: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(source)
    return None


def _refusal(name: str, value: object, wanted: str) -> SettingError:
    return SettingError(f"{name} must be {wanted}, not {value!r}.")

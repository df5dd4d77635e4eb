"""The choices that shape a relevance vector, checked once."""

from __future__ import annotations

import json
import math
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..errors import TreeWrapperError
from .languages import checked_languages, detect_languages, stop_words_of
from .paper import COEFFICIENTS
from .rule_files import RULES_FILE, RuleBase, built_in_rules, parse_rules
from .words import looks_japanese, split_words

METHODS = ("fuzzy", "fuzzy-classic", "analytical")


@dataclass(frozen=True)
class KeywordOptions:
    method: str
    #: Empty when each page's languages are detected.
    languages: tuple[str, ...]
    stop_words: frozenset[str]
    #: None for the analytical method.
    rules: RuleBase | None
    coefficients: Mapping[str, float]

    @classmethod
    def checked(
        cls,
        method: Any = "fuzzy",
        language: Any = None,
        stop_words: Any = None,
        rules: Any = None,
        coefficients: Any = None,
    ) -> KeywordOptions:
        """`rules` is a path or a RuleBase. The others may be text, as a command line gives them."""
        if method not in METHODS:
            raise TreeWrapperError(
                f"There is no relevance method {method!r}. Use one of: {', '.join(METHODS)}."
            )
        if coefficients and method != "analytical":
            raise TreeWrapperError(f'Coefficients belong to the method "analytical", but it is "{method}".')
        extra = " ".join(text_list(stop_words, "The stop words"))
        return cls(
            method,
            checked_languages(text_list(language, "The language")),
            frozenset(split_words(extra, looks_japanese(extra)) + split_words(extra, True) if extra else ()),
            _rules(rules, method),
            _coefficients(coefficients) if coefficients else COEFFICIENTS,
        )

    def stop_words_for(self, words: Iterable[str], declared_language: str) -> frozenset[str]:
        return stop_words_of(self.languages or detect_languages(words, declared_language), self.stop_words)

    def to_json(self) -> dict[str, Any]:
        """Includes built-in rules too, so that a stored classifier keeps the ones it was trained with."""
        content = {"method": self.method, "language": self.languages, "stop_words": sorted(self.stop_words)}
        if self.rules is None:
            return {**content, "coefficients": dict(self.coefficients)}
        return {**content, "rules": self.rules.source}

    @classmethod
    def from_json(cls, content: Mapping[str, Any]) -> KeywordOptions:
        rules = parse_rules(content["rules"], '"rules"') if "rules" in content else None
        return cls.checked(
            content.get("method"),
            content.get("language"),
            content.get("stop_words"),
            rules,
            content.get("coefficients"),
        )


def text_list(value: Any, what: str) -> list[str]:
    """A list of strings, given as one or as text with commas."""
    if isinstance(value, str):
        value = re.split("[,;，、]", value)
    if value is None:
        return []
    if isinstance(value, Iterable):
        texts = list(value)
        if all(isinstance(text, str) for text in texts):
            return [text.strip() for text in texts if text.strip()]
    raise TreeWrapperError(f"{what} must be text or a list of texts, not {value!r:.60}.")


def _rules(rules: Any, method: str) -> RuleBase | None:
    if rules is None:
        return None if method == "analytical" else built_in_rules(method)
    if isinstance(rules, str | os.PathLike):
        rules = parse_rules(RULES_FILE.read(rules), str(rules))
    if not isinstance(rules, RuleBase):
        raise TreeWrapperError(f"The rules must be the path of a file, not {type(rules).__name__}.")
    if rules.method != method:
        raise TreeWrapperError(
            f'The rules are for the method "{rules.method}", not "{method}". Choose that one.'
        )
    return rules


def _coefficients(given: Any) -> dict[str, float]:
    """Scaled to add up to 1, which keeps relevance in 0..1. A criterion that is left out counts for 0."""
    with suppress(ValueError, TypeError, OverflowError, RecursionError):
        if isinstance(given, str):
            is_json = given.lstrip().startswith("{")
            given = json.loads(given) if is_json else dict(pair.split("=") for pair in text_list(given, ""))
        weights = {str(name).strip().lower(): float(weight) for name, weight in dict(given).items()}
        total = math.fsum(weights.values())
        if set(weights) <= set(COEFFICIENTS) and 0 < total < math.inf and min(weights.values()) >= 0:
            return {name: weights.get(name, 0) / total for name in COEFFICIENTS}
    raise TreeWrapperError(
        "The coefficients must give numbers, not negative and not all 0, to some of "
        f"{', '.join(COEFFICIENTS)}; for example frequency=0.7,title=0.3. Got {given!r:.80}."
    )

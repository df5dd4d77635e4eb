"""Rewriting rules as JSON. In a pattern, an element is `[tag, {attributes}, child, ...]`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..errors import StoredFileError
from ..storage.checked_json import Section
from ..storage.files import Format
from .erasing import ANY_TAG, ErasingRules
from .erasing_solver import MAX_LABELS
from .markup import SYNTAXES
from .patterns import (
    MAX_RULE_DEPTH,
    OTHER_ATTRIBUTES,
    RewriteRule,
    as_literal,
    check,
    literal_text,
    names_variable,
)
from .terms import COMMENT, TEXT, Term, is_layout, text_node
from .translation import TranslationRules

RULES_FILE = Format("rules", version=1, noun="rules")

_DELETIONS = ("unwrap", "unwrap_with_space", "remove")
_KEYS = {"erasing": ("rename", *_DELETIONS, "attributes"), "translation": ("rules",)}
# Names are written into markup, so they may hold nothing that ends a name.
_TAG = re.compile(r"[^\W\d][^\s<>/=\"'\0]*")
_ATTRIBUTE = re.compile(r"[^\s<>/=\"'\0]+")


def to_json(rules: ErasingRules | TranslationRules, syntax: str) -> dict[str, Any]:
    if isinstance(rules, TranslationRules):
        return {
            "kind": "translation",
            "syntax": syntax,
            "rules": [_rule_to_json(rule) for rule in rules.rules],
        }
    content = {
        "rename": dict(sorted(rules.rename.items())),
        **{key: sorted(getattr(rules, key)) for key in _DELETIONS},
        "attributes": {tag: dict(sorted(fates.items())) for tag, fates in sorted(rules.attributes.items())},
    }
    return {"kind": "erasing", "syntax": syntax, **{key: value for key, value in content.items() if value}}


def from_json(content: dict[str, Any], origin: str) -> tuple[ErasingRules | TranslationRules, str]:
    """The rules, and their syntax."""
    any_key = ("kind", "syntax", *_KEYS["erasing"], *_KEYS["translation"])
    implied = "translation" if "rules" in content else "erasing"
    kind = Section(content, origin, any_key).choice("kind", _KEYS, implied)
    section = Section(content, origin, ("kind", "syntax", *_KEYS[kind]))
    syntax = section.choice("syntax", SYNTAXES, "html")
    if kind == "erasing":
        return _erasing(section, syntax), syntax
    entries: list[Any] = section.get("rules", [])
    rules = (_rule(entry, f"{origin}, rule {number}", syntax) for number, entry in enumerate(entries, 1))
    return TranslationRules(tuple(rules)), syntax


def _erasing(section: Section, syntax: str) -> ErasingRules:
    @contextmanager
    def entries(key: str, empty: Any) -> Iterator[Any]:
        try:
            yield section.get(key, empty, MAX_LABELS)
        except ValueError as error:
            section.fail(key, f"is wrong: {error}.")

    with entries("rename", {}) as names:
        rename = {_old(tag, syntax): _new(name, _TAG) for tag, name in names.items()}
    if any(tag.startswith("#") for tag in rename):
        section.fail("rename", "can only hold tags.")
    deletions: dict[str, frozenset[str]] = {}
    for key in _DELETIONS:
        with entries(key, []) as written:
            tags = frozenset(_old(tag, syntax) for tag in written)
            for tag in sorted(tags):
                if tag in rename or any(tag in earlier for earlier in deletions.values()):
                    raise ValueError(f'"{tag}" already has a rule')
                if tag.startswith("#") and (key, tag) != ("remove", COMMENT):
                    raise ValueError(f'"{tag}" is not a tag')
            deletions[key] = tags
    with entries("attributes", {}) as by_tag:
        attributes = {_old(tag, syntax): _fates(fates, syntax) for tag, fates in by_tag.items()}
    return ErasingRules(rename, attributes=attributes, **deletions)


def _fates(fates: object, syntax: str) -> dict[str, str | None]:
    if not isinstance(fates, dict):
        raise ValueError(
            f'each tag, or "{ANY_TAG}", needs an object such as {{"style": null, "data-src": "src"}}'
        )
    return {_old(old, syntax): None if new is None else _new(new, _ATTRIBUTE) for old, new in fates.items()}


def _old(name: object, syntax: str) -> str:
    """A name to look for, spelled as the parser gives it."""
    if not isinstance(name, str) or len(name.split()) != 1 or name.strip().startswith("<"):
        raise ValueError(f"{name!r} is not the bare name of a tag or attribute")
    return name.strip().lower() if syntax == "html" else name.strip()


def _new(name: object, form: re.Pattern[str]) -> str:
    if not isinstance(name, str) or not form.fullmatch(name):
        raise ValueError(f"{name!r} cannot be written as the name of a tag or attribute")
    return name


def _rule_to_json(rule: RewriteRule) -> dict[str, Any]:
    return {
        **({"in": rule.parent} if rule.parent else {}),
        "from": [_pattern_to_json(pattern) for pattern in rule.before],
        "to": [_pattern_to_json(pattern) for pattern in rule.after],
    }


def _pattern_to_json(pattern: Term) -> Any:
    if pattern.label == TEXT or pattern.is_variable:
        return pattern.label if pattern.is_variable else as_literal(pattern.text)
    attributes = [dict(pattern.attributes)] if pattern.attributes else []
    return [pattern.label, *attributes, *map(_pattern_to_json, pattern.children)]


def _rule(entry: object, place: str, syntax: str) -> RewriteRule:
    section = Section(entry, place, ("in", "from", "to"))
    for key in ("from", "to"):
        if not isinstance(section.content.get(key), list):
            section.fail(key, 'must be a list of patterns, such as [["title", "$1*"]].')
    try:
        rule = RewriteRule(
            _patterns(section.content["from"], syntax, is_output=False),
            _patterns(section.content["to"], syntax, is_output=True),
            _old(section.content["in"], syntax) if "in" in section.content else None,
        )
        check(rule)
    except ValueError as error:
        raise StoredFileError(f"{place}: {error}.") from None
    return rule


def _patterns(entries: list[Any], syntax: str, is_output: bool, depth: int = 1) -> tuple[Term, ...]:
    if entries and depth > MAX_RULE_DEPTH:
        raise ValueError(f"it is nested past the limit of {MAX_RULE_DEPTH} levels")

    def name(written: object, form: re.Pattern[str]) -> str:
        return _new(written, form) if is_output else _old(written, syntax)

    patterns = []
    for entry in entries:
        if isinstance(entry, str):
            pattern = Term(entry) if names_variable(entry) else text_node(literal_text(entry))
            if entry and (is_output or not is_layout(pattern)):
                patterns.append(pattern)
            continue
        if not isinstance(entry, list) or not entry or str(entry[0]).strip().startswith(("#", "$")):
            raise ValueError(
                'a pattern is a text, a variable such as "$1", or a list such as ["title", "$1*"]'
            )
        tag, *children = entry
        attributes = children.pop(0) if children and isinstance(children[0], dict) else {}
        if not all(isinstance(value, str) for value in attributes.values()):
            raise ValueError(
                f'an attribute, and "{OTHER_ATTRIBUTES}" too, needs a text or a variable in quotes'
            )
        named = tuple((name(key, _ATTRIBUTE), value) for key, value in attributes.items())
        patterns.append(Term(name(tag, _TAG), _patterns(children, syntax, is_output, depth + 1), named))
    return tuple(patterns)

"""Rewriting rules for markup, as users hold them."""

from __future__ import annotations

from typing import Any, overload

from ..documents.effort import collector_paused
from ..errors import PageError
from ..storage.files import PathLike
from . import rules_file
from .budget import OverBudgetError
from .erasing import ANY_TAG, ErasingRules
from .markup import parse, serialize, xml_flaw
from .patterns import RewriteRule
from .rules_file import RULES_FILE
from .systems import TranslationSystem
from .terms import COMMENT, TOP, Term, is_layout
from .translation import TranslationRules


class Rules:
    """Rewrites HTML or XML. Get them from `learn_rules` or `load_rules`; `str` gives them in words."""

    def __init__(self, rules: ErasingRules | TranslationRules, syntax: str) -> None:
        self.rule_set = rules
        self.syntax = syntax

    @classmethod
    def from_system(cls, system: TranslationSystem, syntax: str = "xml") -> Rules:
        """Rules for markup whose tags are the system's symbols. A variable is one element or text."""
        return cls.from_json(rules_file.to_json(system.as_translation(), syntax), "The system")

    @property
    def kind(self) -> str:
        """Either "erasing" or "translation"."""
        return "erasing" if isinstance(self.rule_set, ErasingRules) else "translation"

    def apply(self, markup: str) -> str:
        """Rewrite a document or a fragment. If no rule changes it, it comes back exactly as it was."""
        return self.rewrite(markup, "The markup")

    @overload
    def __call__(self, value: str) -> str: ...
    @overload
    def __call__(self, value: Any) -> Any: ...
    def __call__(self, value: Any) -> Any:
        """As an ItemLoader processor: rewrite a string, or each string of a list. Other values pass."""
        if isinstance(value, list | tuple):
            values = [self.apply(entry) if isinstance(entry, str) else entry for entry in value]
            return values if isinstance(value, list) else tuple(values)
        return self.apply(value) if isinstance(value, str) else value

    def save(self, path: PathLike) -> None:
        RULES_FILE.write(path, rules_file.to_json(self.rule_set, self.syntax))

    def __str__(self) -> str:
        if isinstance(self.rule_set, TranslationRules):
            return "\n".join(map(_in_words, self.rule_set.rules))
        return "\n".join(_erasing_in_words(self.rule_set))

    def __repr__(self) -> str:
        return f"<Rules {self.kind}, for {self.syntax}>"

    @classmethod
    def from_json(cls, content: dict[str, Any], origin: str) -> Rules:
        return cls(*rules_file.from_json(content, origin))

    @collector_paused
    def rewrite(self, markup: str, origin: str) -> str:
        if not markup.strip():
            return markup
        tree = parse(markup, self.syntax, origin)
        try:
            rewritten = self.rule_set.apply(tree)
        except OverBudgetError as error:
            raise PageError(f"{origin}: {error}") from None
        if rewritten == tree:
            return markup
        result = serialize(rewritten, self.syntax)
        if self.syntax == "xml" and (flaw := xml_flaw(result)) and not xml_flaw(markup):
            raise PageError(
                f"{origin} would not be well-formed XML after rewriting ({flaw}). "
                "The rules must leave one root element, and the declaration of each prefix in use."
            )
        return result


def load_rules(path: PathLike) -> Rules:
    """Read a rules file."""
    return Rules.from_json(RULES_FILE.read(path), str(path))


def _erasing_in_words(rules: ErasingRules) -> list[str]:
    lines = [f"rename <{tag}> to <{name}>" for tag, name in sorted(rules.rename.items())]
    lines += [f"unwrap <{tag}>" for tag in sorted(rules.unwrap)]
    lines += [f"unwrap <{tag}>, keeping words apart" for tag in sorted(rules.unwrap_with_space)]
    lines += [
        "remove comments" if tag == COMMENT else f"remove <{tag}> with its content"
        for tag in sorted(rules.remove)
    ]
    for tag, fates in sorted(rules.attributes.items()):
        where = "every tag" if tag == ANY_TAG else f"<{tag}>"
        for old, new in sorted(fates.items()):
            lines.append(f"rename {old}= to {new}= on {where}" if new else f"drop {old}= from {where}")
    return lines


def _in_words(rule: RewriteRule) -> str:
    def written(patterns: tuple[Term, ...]) -> str:
        return " ".join(_written(pattern) for pattern in patterns if not is_layout(pattern))

    where = (
        "anywhere" if rule.parent is None else "at the top" if rule.parent == TOP else f"in <{rule.parent}>"
    )
    return f"{where}: {written(rule.before)} -> {written(rule.after) or 'nothing'}"


def _written(pattern: Term) -> str:
    if pattern.is_variable or pattern.text:
        return " ".join((pattern.text or pattern.label).split())
    attributes = "".join(f' {name}="{value}"' for name, value in pattern.attributes if name != "*")
    inside = " ".join(_written(child) for child in pattern.children if not is_layout(child))
    return f"<{pattern.label}{attributes}>{inside}</{pattern.label}>"

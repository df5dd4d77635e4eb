"""Builds what the keyword, classifier and topic settings describe, for crawls and commands alike."""

from __future__ import annotations

from typing import NamedTuple

from ...errors import TreeWrapperError, did_you_mean
from ...relevance.classifier import CLASSIFIER_FILE, Classifier, ClassName, parse_classifier
from ...relevance.options import METHODS, KeywordOptions
from ...relevance.rule_files import RULES_FILE, parse_rules
from ...relevance.topics import Topic
from ...relevance.vectors import Vectorizer
from .locations import read_stored
from .options import AnySettings, SettingError, choice, text, text_list, whole_number


class TopicFields(NamedTuple):
    """The names of the fields that scoring reads and writes."""

    score: str
    match: str | None
    query: str | None
    page_class: str
    problems: str | None

    @property
    def unread(self) -> tuple[str | None, ...]:
        """Fields that are not the item's own text. Every result would match the query that it carries."""
        return self.query, self.page_class, self.problems


def topic_fields(settings: AnySettings) -> TopicFields:
    query = text(settings, "TREEWRAPPER_TOPIC_QUERY_FIELD")
    fields = TopicFields(
        score=text(settings, "TREEWRAPPER_TOPIC_FIELD") or "topic_score",
        match=text(settings, "TREEWRAPPER_TOPIC_MATCH_FIELD") or ("topic_match" if query else None),
        query=query,
        page_class=text(settings, "TREEWRAPPER_CLASS_FIELD") or "page_class",
        problems=text(settings, "TREEWRAPPER_PROBLEMS_FIELD"),
    )
    if fields.score == fields.match:
        raise SettingError(
            "TREEWRAPPER_TOPIC_FIELD and TREEWRAPPER_TOPIC_MATCH_FIELD must name different fields."
        )
    return fields


def vectorizer(settings: AnySettings) -> Vectorizer:
    return Vectorizer(relevance_options(settings), whole_number(settings, "TREEWRAPPER_KEYWORDS", 10))


def relevance_options(settings: AnySettings) -> KeywordOptions:
    rules = None
    if location := text(settings, "TREEWRAPPER_KEYWORDS_RULES"):
        rules = parse_rules(RULES_FILE.parse(*read_stored(location, RULES_FILE)), location)
    return KeywordOptions.checked(
        choice(settings, "TREEWRAPPER_KEYWORDS_METHOD", METHODS, rules.method if rules else "fuzzy"),
        text_list(settings, "TREEWRAPPER_KEYWORDS_LANGUAGE"),
        text_list(settings, "TREEWRAPPER_KEYWORDS_STOP_WORDS"),
        rules,
        settings.get("TREEWRAPPER_KEYWORDS_COEFFICIENTS"),
    )


def classifier(settings: AnySettings) -> Classifier | None:
    if location := text(settings, "TREEWRAPPER_CLASSIFIER"):
        return parse_classifier(CLASSIFIER_FILE.parse(*read_stored(location, CLASSIFIER_FILE)), location)
    return None


def topic(settings: AnySettings, options: KeywordOptions) -> Topic | None:
    terms = text_list(settings, "TREEWRAPPER_TOPIC")
    try:
        return Topic(terms, options) if terms else None
    except TreeWrapperError as error:
        raise SettingError(f"TREEWRAPPER_TOPIC: {error}") from None


def wanted_classes(settings: AnySettings, model: Classifier | None) -> list[ClassName]:
    name = "TREEWRAPPER_TOPIC_CLASS"
    value = settings.get(name)
    as_text = [str(entry) for entry in value] if isinstance(value, list | tuple) else str(value)
    wanted = text_list({name: as_text}, name) if value is not None else []
    if wanted and model is None:
        raise SettingError(f"{name} needs TREEWRAPPER_CLASSIFIER, the file of a classifier with that class.")
    known = {str(each): each for each in model.classes} if model else {}
    for each in wanted:
        if each not in known:
            raise SettingError(f'{name}: the classifier has no class "{each}". {did_you_mean(each, known)}')
    return [known[each] for each in dict.fromkeys(wanted)]

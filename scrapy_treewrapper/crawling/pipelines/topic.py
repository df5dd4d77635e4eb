"""Scores each item against the topic or its own query, and drops those under the threshold."""

from __future__ import annotations

from functools import lru_cache, partial
from typing import Any

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from ...relevance.items import item_vector
from ...relevance.topics import Topic, topic_of_query
from ..component import Component
from ..items.fields import FieldWriter, value_of
from ..items.judge import PageJudge
from ..settings.options import SettingError, fraction
from ..settings.relevance import topic_fields


class TopicPipeline(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        settings = crawler.settings
        self._judge = judge = PageJudge.of(crawler)
        self._fields = topic_fields(settings)
        if not self._fields.query:
            if self._fields.match and judge.topic is None:
                raise SettingError(
                    "TREEWRAPPER_TOPIC_MATCH_FIELD needs words to match. Set TREEWRAPPER_TOPIC or "
                    "TREEWRAPPER_TOPIC_QUERY_FIELD."
                )
            judge.require_topic("TREEWRAPPER_TOPIC_THRESHOLD")
        self._writer = FieldWriter(crawler)
        self._threshold = fraction(settings, "TREEWRAPPER_TOPIC_THRESHOLD", 0)
        self._topic_of = lru_cache(maxsize=256)(partial(topic_of_query, options=judge.vectorizer.options))
        if judge.topic:
            for term in judge.topic.doubtful_terms:
                message = (
                    f'TREEWRAPPER_TOPIC: "{term}" is a stop word, which vectors leave out. Add other words.'
                )
                self._notices.warn_once(term, message)

    def process_item(self, item: Any) -> Any:
        probabilities = self._judge.probabilities_for(item) if self._judge.wanted_classes else {}
        topics = [topic for topic in (self._judge.topic, self._query_of(item)) if topic]
        score = match = None
        if topics or probabilities:
            vector = self._vector(item) if topics else {}
            score = max([self._judge.score({}, probabilities), *(round(t.score(vector), 4) for t in topics)])
            if score < self._threshold:
                self._notices.count("topic/dropped_items")
                raise DropItem(f"Its topic score, {score}, is under {self._threshold}.", log_level="DEBUG")
            if self._fields.match:
                match = max((topic.match(vector) for topic in topics), default=None)
        # Nothing to go by is no reason to lose an item.
        self._notices.count("topic/unscored_items" if score is None else "topic/kept_items")
        self._writer.add(item, self._fields.score, score, "TREEWRAPPER_TOPIC_FIELD")
        if self._fields.match:
            self._writer.add(item, self._fields.match, match, "TREEWRAPPER_TOPIC_MATCH_FIELD")
        return item

    def _query_of(self, item: Any) -> Topic | None:
        if not (field := self._fields.query):
            return None
        query = value_of(item, field)
        if not isinstance(query, str):
            message = f'TREEWRAPPER_TOPIC_QUERY_FIELD: some items have no text in "{field}" to be scored by.'
            self._notices.warn_once("no query", message)
            return None
        if (topic := self._topic_of(query)) is None:
            message = f'The query "{query[:80]}" has only stop words, and cannot score its items.'
            self._notices.warn_once("wordless query", message)
        return topic

    def _vector(self, item: Any) -> dict[str, float]:
        names = [name for name in ItemAdapter(item).field_names() if name not in self._fields.unread]
        return item_vector((value_of(item, name) for name in names), self._judge.vectorizer)

"""Scores each item against the topic, and drops those under the threshold."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from ..crawling.judge import Judge
from ..items import FieldWriter, value_of
from ..notices import Notices
from ..pagefiles import is_url
from ..settings import fraction, keywords_field, text

_MAX_TEXT = 100_000


class TopicPipeline:
    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        self._judge = Judge.of(crawler)
        self._judge.require_topic("TREEWRAPPER_TOPIC_THRESHOLD")
        self._notices = Notices(crawler)
        self._writer = FieldWriter(crawler)
        self._threshold = fraction(settings, "TREEWRAPPER_TOPIC_THRESHOLD", 0)
        self._field = text(settings, "TREEWRAPPER_TOPIC_FIELD") or "topic_score"
        self._keywords_field = keywords_field(settings)
        self._class_field = text(settings, "TREEWRAPPER_CLASS_FIELD") or "page_class"
        for term in self._judge.topic.doubtful_terms if self._judge.topic else ():
            message = f'TREEWRAPPER_TOPIC: "{term}" is a stop word, which vectors leave out. Add other words.'
            self._notices.warn_once(term, message)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> TopicPipeline:
        return cls(crawler)

    def process_item(self, item: Any) -> Any:
        probabilities = self._judge.probabilities_for(item)
        if self._judge.topic is None and not probabilities:  # Nothing to go by is no reason to lose it.
            self._notices.count("topic/unscored_items")
            self._writer.add(item, self._field, None, "TREEWRAPPER_TOPIC_FIELD")
            return item
        score = self._judge.score(self._vector(item) if self._judge.topic else {}, probabilities)
        if score < self._threshold:
            self._notices.count("topic/dropped_items")
            raise DropItem(f"Its topic score, {score}, is under {self._threshold}.", log_level="DEBUG")
        self._notices.count("topic/kept_items")
        self._writer.add(item, self._field, score, "TREEWRAPPER_TOPIC_FIELD")
        return item

    def _vector(self, item: Any) -> dict[str, float]:
        """The item's keywords, which are only its top few, filled out with the words of its text fields."""
        vector = self._judge.vector_of_text(list(self._texts(item)))
        entries = value_of(item, self._keywords_field)
        for entry in entries if isinstance(entries, list) else ():
            if isinstance(entry, Mapping) and isinstance(relevance := entry.get("relevance"), float):
                word = str(entry.get("word"))
                vector[word] = max(vector.get(word, 0), relevance)
        return vector

    def _texts(self, item: Any) -> Iterator[str]:
        for name in ItemAdapter(item).field_names():
            value = value_of(item, name) if name != self._class_field else None
            for each in value if isinstance(value, list | tuple) else [value]:
                if isinstance(each, str) and not is_url(each[:8]):
                    yield each[:_MAX_TEXT]

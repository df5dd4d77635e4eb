"""One crawl's classifier and topic, shared by the middlewares and pipelines that use them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary, WeakValueDictionary

from scrapy.crawler import Crawler
from scrapy.http import Response

from ...documents.inputs import as_page
from ...relevance.classifier import ClassName
from ...relevance.vectors import Vectorizer
from ..settings import relevance as relevance_settings
from ..settings.options import AnySettings, SettingError

Probabilities: TypeAlias = Mapping[ClassName, float]

_JUDGES: WeakKeyDictionary[Crawler, PageJudge] = WeakKeyDictionary()


@dataclass
class _Origin:
    #: Held until the item is through the pipelines, so that no other object can take its id.
    item: Any
    probabilities: Probabilities


class PageJudge:
    def __init__(self, settings: AnySettings) -> None:
        self.classifier = relevance_settings.classifier(settings)
        self.wanted_classes = relevance_settings.wanted_classes(settings, self.classifier)
        self.vectorizer = Vectorizer(relevance_settings.relevance_options(settings), top=None)
        self.topic = relevance_settings.topic(settings, self.vectorizer.options)
        # A pipeline is given an item but not its response. Each origin lives as long as that response,
        # so nothing is left behind whatever becomes of the item.
        self._pages: WeakKeyDictionary[Response, tuple[Probabilities, list[_Origin]]] = WeakKeyDictionary()
        self._origins: WeakValueDictionary[int, _Origin] = WeakValueDictionary()

    @classmethod
    def of(cls, crawler: Crawler) -> PageJudge:
        if crawler not in _JUDGES:
            _JUDGES[crawler] = cls(crawler.settings)
        return _JUDGES[crawler]

    def require_topic(self, setting: str) -> None:
        if self.topic is None and not self.wanted_classes:
            raise SettingError(f"{setting} needs a topic. Set TREEWRAPPER_TOPIC or TREEWRAPPER_TOPIC_CLASS.")

    def classify(self, response: Response) -> Probabilities:
        """Empty without a classifier. Each response is classified once."""
        if self.classifier is None:
            return {}
        if response not in self._pages:
            self._pages[response] = (self.classifier.probabilities(as_page(response)), [])
        return self._pages[response][0]

    def note_origin(self, item: Any, response: Response) -> None:
        if response in self._pages:
            probabilities, origins = self._pages[response]
            origins.append(_Origin(item, probabilities))
            self._origins[id(item)] = origins[-1]

    def probabilities_for(self, item: Any) -> Probabilities:
        """Those of the page that `item` came from; empty if that is not known."""
        origin = self._origins.get(id(item))
        return origin.probabilities if origin else {}

    def forget(self, item: Any) -> None:
        """Let go of a finished item, which may refer to its response and so keep both alive."""
        if origin := self._origins.pop(id(item), None):
            origin.item = None

    def score(self, vector: Mapping[str, float], probabilities: Probabilities) -> float:
        """From 0 to 1: the better of the match with the topic's words and the chance of a wanted class."""
        chance = sum(probabilities.get(name, 0.0) for name in self.wanted_classes)
        return round(max(self.topic.score(vector) if self.topic else 0.0, float(chance)), 4)

"""Learn scrapers from a few example values, and apply them in any Scrapy spider.

The names in `__all__` are the public Python interface; every submodule is private. They load on
first use, because each `scrapy` command imports this package.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import TreeWrapperError

if TYPE_CHECKING:
    from .commands.scripting import Crawl, crawl
    from .crawling.addon import Addon
    from .crawling.following.searches import search_request
    from .examples.example import Example
    from .induction import learn, questions
    from .induction.repairing import repair
    from .induction.reviewing.doubts import Question
    from .induction.suggesting import suggest
    from .labels import read_labels
    from .relevance import keywords, load_classifier, rank, train_classifier
    from .wrappers import Problem, Wrapper, load

_HOMES = {
    "Addon": "crawling.addon",
    "Crawl": "commands.scripting",
    "Example": "examples.example",
    "Problem": "wrappers",
    "Question": "induction.reviewing.doubts",
    "Wrapper": "wrappers",
    "crawl": "commands.scripting",
    "keywords": "relevance",
    "learn": "induction",
    "load": "wrappers",
    "load_classifier": "relevance",
    "rank": "relevance",
    "questions": "induction",
    "read_labels": "labels",
    "repair": "induction.repairing",
    "search_request": "crawling.following.searches",
    "suggest": "induction.suggesting",
    "train_classifier": "relevance",
}

__all__ = [
    "Addon",
    "Crawl",
    "Example",
    "Problem",
    "Question",
    "TreeWrapperError",
    "Wrapper",
    "crawl",
    "keywords",
    "learn",
    "load",
    "load_classifier",
    "questions",
    "rank",
    "read_labels",
    "repair",
    "search_request",
    "suggest",
    "train_classifier",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f".{_HOMES[name]}", __name__), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__

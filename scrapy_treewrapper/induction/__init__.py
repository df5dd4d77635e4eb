"""Learning wrappers from labelled pages."""

from __future__ import annotations

import warnings
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from ..errors import LabelError, TreeWrapperError
from ..wrappers import METHODS, Wrapper
from ..wrappers.urls import UrlPatterns
from .classic import learn_classic
from .example import Example
from .next_link import learn_next_link
from .schema import Schema
from .training import Training
from .tree import learn_tree
from .url_patterns import learn_url_patterns

__all__ = ["METHODS", "Learned", "induce", "learn"]


@dataclass
class Learned:
    wrapper: Wrapper
    warnings: list[str]


def learn(examples, method="tree", *, url_patterns=None, html_fields=()):
    return induce(examples, method, url_patterns=url_patterns, html_fields=html_fields).wrapper


def induce(examples, method="tree", *, url_patterns=None, html_fields=()):
    examples = list(examples)
    schema = Schema.of(examples)
    if method == "lr":
        from .lr import learn_lr

        wrapper = learn_lr(examples, schema)
    else:
        training = Training(examples, schema)
        wrapper = (learn_tree if method == "tree" else learn_classic)(training, html_fields)
        wrapper._next_link = learn_next_link(training)
    urls = (example.page.url for example in examples)
    wrapper._urls = UrlPatterns(learn_url_patterns(urls) if url_patterns is None else url_patterns)
    return Learned(wrapper, [])

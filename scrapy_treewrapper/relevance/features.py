"""What a classifier sees of a page. Stored classifiers hold these names, so they must not change."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, TypeAlias

from lxml import etree

from ..documents.page import Page
from .documents import declared_language, host_and_path, metas_of
from .vectors import Vectorizer
from .words import MAX_WORD_LENGTH, looks_japanese, split_words

#: Values by name. A word's name is the word; any other is "GROUP:NAME".
Features: TypeAlias = dict[str, float]

MAX_WORDS = 1000
_MAX_IN_GROUP = 150
_STEM_LENGTH = 5

_SCHEMA_TYPE = re.compile(r'"@type"\s{0,9}:[\s\[]{0,30}"(\w+)')
_JSON_LD = etree.XPath("descendant::script[@type = 'application/ld+json']/text()", smart_strings=False)
_ITEM_TYPES = etree.XPath("descendant::*/@itemtype", smart_strings=False)
_CLASSES = etree.XPath("descendant::*/@class", smart_strings=False)
_CLASS_WORD = re.compile("[a-z]{3,}")
_ADDRESS_PART = re.compile(r"[^\W\d_]{2,}|0")


def word_features(page: Page, vectorizer: Vectorizer) -> Features:
    return {word: relevance for word, relevance in vectorizer.of_page(page) if relevance}


def all_features(page: Page, vectorizer: Vectorizer) -> Features:
    """The relevance vector and the title, and the layout, which tells kinds of page apart."""
    document = vectorizer.read(page)
    [vector] = vectorizer.of_documents([document], declared_language(page))
    features = with_stems({word: relevance for word, relevance in vector if relevance})
    title = f"{document.title} {document.headline}"
    for group, names in (
        ("title", split_words(title, looks_japanese(title))),
        ("url", _address_parts(page.url)),
        ("meta", _declared_kinds(page)),
    ):
        distinct = islice(dict.fromkeys(names), _MAX_IN_GROUP)
        features |= {f"{group}:{name[:MAX_WORD_LENGTH]}": 1.0 for name in distinct}
    for tag, count in Counter(element.tag for element in page.root.iter("*")).most_common(_MAX_IN_GROUP):
        features[f"tag:{tag[:MAX_WORD_LENGTH]}"] = math.log1p(count)
    classes: Any = _CLASSES(page.root)
    for name, count in Counter(_CLASS_WORD.findall(" ".join(classes).lower())).most_common(2 * _MAX_IN_GROUP):
        features[f"class:{name[:MAX_WORD_LENGTH]}"] = math.log1p(count)
    return features


def with_stems(words: Mapping[str, float]) -> Features:
    """Adds each word's start, which joins "elections" to "electoral" in any language that has endings."""
    features = dict(words)
    for word, relevance in words.items():
        stem = f"stem:{word[:_STEM_LENGTH]}"
        features[stem] = max(features.get(stem, 0), relevance)
    return features


def group_of(name: str) -> str:
    group, colon, _ = name.partition(":")
    return group if colon else "word"


def _address_parts(url: str) -> Iterator[str]:
    if not url:
        return
    host, path = host_and_path(url.lower())
    yield f"depth-{min(4, len([part for part in path.split('/') if part]))}"
    if host.count(".") > 1:
        yield f"{host.partition('.')[0]}."
    yield from _ADDRESS_PART.findall(re.sub(r"\d+", "0", path))


def _declared_kinds(page: Page) -> Iterator[str]:
    """What the page says that it is, in Open Graph and schema.org terms, and which <meta> names it has."""
    metas = metas_of(page.root.iter("meta"))
    scripts: Any = _JSON_LD(page.root)
    item_types: Any = _ITEM_TYPES(page.root)
    yield from (f"og={kind.lower()}" for kind in metas.get("og:type", ()))
    yield from (f"type={kind.lower()}" for script in scripts for kind in _SCHEMA_TYPE.findall(script))
    yield from (f"type={kind.rpartition('/')[2].lower()}" for kind in item_types)
    yield from metas

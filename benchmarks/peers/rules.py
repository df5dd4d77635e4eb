"""The rules that each peer learns from one page and the labels of one field. A rule gives a page's texts."""

import json
import re
from collections import defaultdict
from copy import deepcopy
from functools import lru_cache, partial
from unicodedata import normalize

import lxml.html
import w3lib.util
from autoscraper import AutoScraper
from bs4 import BeautifulSoup
from parsel import Selector

#: How much other text may stand on each side of a label in its element.
AROUND = 60
MOST_LABELS = 10
MOST_PLACES = 6


def squeezed(text):
    return "".join(text.split())


@lru_cache(maxsize=8)
def tree_of(html):
    return Selector(html or " ", type="html").root


@lru_cache(maxsize=8)
def _soup_of(html):
    """autoscraper's own parse would take the accents off their letters."""
    return BeautifulSoup(html, "lxml")


def autoscraper_rules(html, labels):
    """It is never given an address, so it cannot download anything."""
    patterns = []
    for label in dict.fromkeys(labels[:2] + labels[:: -len(labels) // MOST_LABELS]):
        letters = r"\s*".join(map(re.escape, squeezed(normalize("NFKD", label))))
        patterns.append(re.compile(rf"(?s).{{0,{AROUND}}}{letters}.{{0,{AROUND}}}"))
    scraper = AutoScraper()
    scraper.build(html=html, wanted_list=patterns)
    for stack in scraper.stack_list:
        alone = AutoScraper([stack])
        similar = partial(alone.get_result_similar, unique=False)
        more = (partial(similar, contain_sibling_leaves=True), partial(similar, attr_fuzz_ratio=0.6))
        for results in (similar, alone.get_result_exact, *more):
            yield lambda page, results=results: results(soup=_soup_of(page))


def scrapely_rules(html, labels):
    """Its own way to place a label knows no attributes, so the templates are annotated here."""
    w3lib.util.str_to_unicode = w3lib.util.to_unicode  # scrapely imports it by the name that w3lib 1 had.
    from scrapely import HtmlPage, Scraper

    @lru_cache(maxsize=1)
    def parsed(page):
        return HtmlPage(body=_markup(tree_of(page)))

    def results(scraper, page):
        found = scraper.scrape_page(parsed(page)) or []
        return [
            tree_of(f"<div>{value}</div>").text_content() for one in found for value in one.get("value", ())
        ]

    for attribute, numbers in _annotations(tree_of(html), labels):
        template = deepcopy(tree_of(html))
        elements = list(template.iter("*"))
        for number in numbers:
            elements[number].set("data-scrapy-annotate", json.dumps({"annotations": {attribute: "value"}}))
        yield partial(results, Scraper([HtmlPage(body=_markup(template))]))


def _markup(tree):
    return lxml.html.tostring(tree, encoding="unicode")


def _annotations(tree, labels):
    """What to read, and in which elements. scrapely sees a list where two of its entries are annotated."""
    wanted, places = {squeezed(label) for label in labels}, defaultdict(list)
    for number, element in enumerate(tree.iter("*")):
        for attribute, text in [("content", element.text_content()), *element.items()]:
            text = squeezed(text)
            if any(label in text and len(text) <= len(label) + AROUND for label in wanted):
                line = tuple(one.tag for one in (element, *element.iterancestors()))
                places[attribute, line, element.get("class")].append((number, text))

    def fit(key):
        return len(wanted.intersection(text for _, text in places[key])), len(places[key]), len(key[1])

    for key in sorted(places, key=fit, reverse=True)[:MOST_PLACES]:
        numbers = tuple(number for number, _ in places[key])
        for some in dict.fromkeys(
            (numbers[:1], numbers[:2], numbers[-2:], numbers[:: len(numbers) - 1 or 1])
        ):
            yield key[0], some


PEERS = {"autoscraper": autoscraper_rules, "scrapely": scrapely_rules}

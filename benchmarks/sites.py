"""Labelled sites, saved or generated, and the protocols that split their pages for learning and scoring."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean
from urllib.parse import urljoin

from scrapy.http import HtmlResponse

import scrapy_treewrapper as tw
from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.examples.example import labels_in

from . import generated

#: For each protocol, the pages that the learner sees, and how many records of each (None for all).
PROTOCOLS = {"detail": (3, None), "detail-1": (1, None), "listing": (2, None), "listing-3": (1, 3)}
LINK_FIELDS = ("url", "image")


@dataclass
class LabelledPage:
    url: str
    html: str
    records: list[dict]

    def response(self):
        return HtmlResponse(self.url, body=self.html.encode(errors="replace"), encoding="utf-8")

    def example(self, first=None):
        """The page with all of its records, or with only its `first` few."""
        return tw.Example(self.html, self.records[:first], url=self.url, complete=first is None)

    def limited_to(self, fields):
        records = [{name: record[name] for name in record if name in fields} for record in self.records]
        return replace(self, records=records)


@dataclass
class Site:
    name: str
    pages: list[LabelledPage]

    @property
    def protocol(self):
        return "listing" if any(len(page.records) > 1 for page in self.pages) else "detail"

    def split(self, protocol=None, turn=0):
        """The pages to learn from, and the others, without the fields that the learner does not see.

        Each turn learns from the next pages, since the first ones flatter a learner that was made on them.
        """
        count, first = PROTOCOLS[protocol or self.protocol]
        usable = [page for page in self.pages if len(page.records) > bool(first)]
        start = turn * count % max(len(usable), 1)
        taught = (usable[start:] + usable[:start])[:count]
        fields = {name for page in taught for record in page.records[:first] for name in record}
        others = [page.limited_to(fields) for page in self.pages if page not in taught]
        if not taught or not others:
            raise tw.TreeWrapperError(f"{self.name} needs {count} pages with records, and more to score on.")
        return taught, others

    def learn(self, protocol=None, method="tree", turn=0, with_unlabelled=False):
        """The wrapper, or None if the method refuses the labels."""
        protocol = protocol or self.protocol
        taught, others = self.split(protocol, turn)
        examples = [page.example(PROTOCOLS[protocol][1]) for page in taught]
        unlabelled = [page.response() for page in others] if with_unlabelled else []
        try:
            return tw.learn(examples, method=method, unlabelled=unlabelled)
        except tw.TreeWrapperError:
            return None


def add_folders(parser):
    parser.add_argument(
        "folders",
        metavar="FOLDER",
        nargs="*",
        type=Path,
        help="holds a folder for each site, with a labels.jsonl that gives all records of its pages "
        "(default: generated sites)",
    )


def saved_site(folder):
    pages = [
        LabelledPage(
            example.page.url or f"https://{folder.name}.example/list/{number}",
            example.page.source,
            example.records,
        )
        for number, example in enumerate(tw.read_labels(folder / "labels.jsonl"))
    ]
    return Site(folder.name, pages)


def saved_sites(folder):
    """In name order."""
    folders = sorted(labels.parent for labels in folder.glob("*/labels.jsonl"))
    if not folders:
        raise tw.TreeWrapperError(f"{folder} holds no site folders with a labels.jsonl.")
    return [saved_site(site) for site in folders]


def templates(layouts=generated.LIST_LAYOUTS + generated.DETAIL_LAYOUTS, each=1):
    return [generated.Site(seed, layout) for seed, layout in enumerate(layouts * each)]


def generated_site(template, pages=8, records=10):
    made = (template.page(number, records) for number in range(pages))
    name = f"{template.layout}-{template.seed}"
    return Site(name, [LabelledPage(page.url, page.html, page.records) for page in made])


def f1_scores(extract, pages):
    """Value F1 and record F1 over the pages. It shares no comparison with the learner that it scores."""
    records = [_found_and_wanted(extract, page) for page in pages]
    values = [
        [Counter(value for record in side.elements() for value in record) for side in sides]
        for sides in records
    ]
    return _f1(values), _f1(records)


def warning_scores(wrapper, pages):
    """The part of 1 - record F1 that lies on pages with no problem, and the share of right pages with one.

    The second is None if no page is right.
    """
    silent, total, alarms = 0, 0, []
    for page in pages:
        found, wanted = _found_and_wanted(wrapper.extract, page)
        errors = (found - wanted).total() + (wanted - found).total()
        has_problem = bool(wrapper.diagnose(page.response()))
        total += found.total() + wanted.total()
        silent += 0 if has_problem else errors
        alarms += [] if errors else [has_problem]
    return silent / max(total, 1), mean(alarms) if alarms else None


def _found_and_wanted(extract, page):
    response = page.response()
    found = extract(response)
    return [Counter(_comparable(side, as_page(response).base_url)) for side in (found, page.records)]


def _comparable(records, base_url):
    """Each record as its (field, value) pairs, without whitespace and with absolute links."""

    def plain(name, value):
        text = urljoin(base_url, str(value).strip()) if name in LINK_FIELDS else str(value)
        return name, "".join(text.split())

    pairs = (
        tuple(plain(name, value) for name in sorted(record) for value in labels_in(record[name]))
        for record in records
    )
    return [record for record in pairs if record]


def _f1(pages):
    right = sum((found & wanted).total() for found, wanted in pages)
    total = sum(found.total() + wanted.total() for found, wanted in pages)
    return 2 * right / total if total else 1.0

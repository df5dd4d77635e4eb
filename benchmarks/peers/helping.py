"""Makes an extractor of records out of a peer's rules."""

from collections import Counter
from functools import cache
from itertools import pairwise
from operator import itemgetter
from statistics import mean
from urllib.parse import urljoin

from scrapy_treewrapper.examples.example import labels_in

from ..sites import LINK_FIELDS
from .rules import squeezed, tree_of

MOST_SPARES = 12


def helped(learn_rules, pages):
    """A function from a response to its records."""
    records = [record for page in pages for record in page.records]
    names = dict.fromkeys(name for record in records for name in record if labels_in(record[name]))
    lists = {name for name in names for record in records if isinstance(record.get(name), list)}
    is_listing = any(len(page.records) > 1 for page in pages)
    columns = {name: _best_column(learn_rules, pages, name, is_listing or name in lists) for name in names}
    # The field that marks the records in a list: one that they all have, and long enough to be found.
    anchor = max(
        names,
        key=lambda name: (
            name not in lists,
            sum(bool(record.get(name)) for record in records),
            name not in LINK_FIELDS,
            len({str(record.get(name)) for record in records}),
        ),
    )
    first = next(page for page in pages if page.records)
    stream = _stream(first.html)
    places = {name: stream.find(squeezed("".join(_labels(first, name)[:1]))) for name in names}
    leading = {name for name in names if places[name] < places[anchor]}

    def extract(response):
        values = {name: column(response.text) for name, column in columns.items()}
        rows = _grouped(values, anchor, leading, lists, _stream(response.text)) if is_listing else [values]
        return [{name: found if name in lists else found[:1] for name, found in row.items()} for row in rows]

    return extract


def _labels(page, name):
    """Links as the page writes them."""
    labels = [str(label) for record in page.records for label in labels_in(record.get(name))]
    if name not in LINK_FIELDS:
        return labels
    written = {urljoin(page.url, link.strip()): link for link in tree_of(page.html).xpath("//@href | //@src")}
    return [written.get(label, label) for label in labels]


def _best_column(learn_rules, pages, name, takes_many):
    """Rules are added while the labelled pages score better, and then some that do no harm, as spares."""
    labels = {page.html: _labels(page, name) for page in pages}
    rules = [cache(rule) for html, some in labels.items() if some for rule in learn_rules(html, some)]
    rules = [
        _placed(rule, *edges)
        for rule in rules
        for edges in dict.fromkeys([("", ""), _usual_edges(rule, labels)])
    ]

    def column(chosen, html):
        if not takes_many:
            return next(([found[0][1]] for rule in chosen if (found := rule(html))), [])
        values = []
        for rule in chosen:
            known = {text for _, text in values}
            values += [one for one in rule(html) if one[1] not in known]
        return [text for _, text in sorted(values, key=itemgetter(0))]

    def score(chosen):
        return mean(_f1(column(chosen, html), wanted) for html, wanted in labels.items())

    chosen = []
    while (better := max([chosen, *([*chosen, rule] for rule in rules)], key=score)) is not chosen:
        chosen = better
    for rule in sorted(rules, key=lambda rule: -score([rule]))[:MOST_SPARES]:
        if (
            rule not in chosen
            and score([rule]) >= score(chosen) / 2
            and score([*chosen, rule]) >= score(chosen)
        ):
            chosen.append(rule)
    return lambda html: column(chosen, html)


def _usual_edges(rule, labels):
    """The texts before and after the labels in what the rule gives."""
    parts = (
        " ".join(value.split()).partition(" ".join(label.split()))
        for html, wanted in labels.items()
        for value in rule(html)[:10]
        for label in wanted[:10]
    )
    edges = Counter((before, after) for before, label, after in parts if label)
    return max(edges, key=edges.get, default=("", ""))


def _placed(rule, before, after):
    """The rule's values without the constant texts, each with its place in the page."""

    @cache
    def placed(html):
        texts = (" ".join(value.split()).removeprefix(before).removesuffix(after) for value in rule(html))
        values = list(filter(None, texts))
        return list(zip(_starts(values, _stream(html)), values, strict=True))

    return placed


def _starts(values, stream):
    at = 0
    for value in map(squeezed, values):
        found = stream.find(value, at)
        yield max(found, at)
        at = found + len(value) if found >= 0 else at


def _f1(found, wanted):
    right = Counter(map(squeezed, found)) & Counter(map(squeezed, wanted))
    return 2 * right.total() / (len(found) + len(wanted)) if found or wanted else 1


@cache
def _stream(html):
    """A page's texts and links in their order."""
    return squeezed("".join(tree_of(html).xpath("//body//text()[not(parent::script)] | //@href | //@src")))


def _grouped(columns, anchor, leading, lists, stream):
    """A column as long as the anchor's is set beside it. Other values go to the record they stand in."""
    starts = list(_starts(columns[anchor], stream))
    rows = [{name: [] for name in columns} for _ in starts]
    for name, values in columns.items():
        spans = pairwise([0, *starts] if name in leading else [*starts, len(stream)])
        pending = list(values)
        for row, (start, end) in zip(rows, spans, strict=True):
            if len(values) == len(rows) and name not in lists:
                row[name].append(pending.pop(0))
                continue
            while pending and (found := stream.find(squeezed(pending[0]), start, end)) >= 0:
                row[name].append(pending.pop(0))
                start = found + 1 if name in lists else end
    return rows

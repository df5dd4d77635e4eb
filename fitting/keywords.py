"""Fits the default keyword rules to pages with their publishers' keywords, and prints the precision.

    python -m fitting.keywords FOLDER

A logistic regression weighs the criteria. A rule concludes the sum of those that it calls high.
"""

import json
import re
import sys
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from scrapy_treewrapper import relevance
from scrapy_treewrapper.crawling.fetching.pagefiles import read_page
from scrapy_treewrapper.relevance.documents import declared_language
from scrapy_treewrapper.relevance.options import KeywordOptions
from scrapy_treewrapper.relevance.rule_files import parse_rules
from scrapy_treewrapper.relevance.vectors import Vectorizer

RULES_FILE = Path(relevance.__file__).with_name("fuzzy.json")
INPUTS = ("filed", "frequency", "title", "summary", "emphasis", "position")
FOLDS, TOP, CANDIDATES = 5, 10, 120
#: A word with this share of all weights is fully relevant. It sets the scale that users' thresholds are on.
FULL = 0.62


def measured(folder):
    vectorizer = Vectorizer(KeywordOptions.checked(), None, words_only=True)
    for line in (folder / "labels.jsonl").read_text("utf-8").splitlines():
        entry = json.loads(line)
        page, wanted = (
            read_page(folder / entry["page"], entry["url"]),
            re.findall(r"\w+", str(entry["keywords"]).lower()),
        )
        table = vectorizer.measure([vectorizer.read(page)], declared_language(page))
        yield np.array([table.columns[name] for name in INPUTS]).T, np.isin(table.words, wanted)


def fit(pages, content):
    best = [np.argsort(-criteria.sum(axis=1), kind="stable")[:CANDIDATES] for criteria, _ in pages]
    rows, labels = (
        np.concatenate([page[side][kept] for page, kept in zip(pages, best, strict=True)]) for side in (0, 1)
    )
    weights = np.maximum(LogisticRegression(C=3).fit(rows, labels).coef_[0], 0)
    levels, rules = list(content["output"]), []
    for corner in product((0, 1), repeat=len(INPUTS)):
        level = round(min(weights @ corner / (FULL * weights.sum()), 1) * (len(levels) - 1))
        conditions = (f"{name} is {('low', 'high')[high]}" for name, high in zip(INPUTS, corner, strict=True))
        rules.append(f"if {' and '.join(conditions)} then {levels[level]}")
    return content | {"inputs": dict.fromkeys(INPUTS, content["inputs"]["title"]), "rules": rules}


def precision(content, pages):
    system = parse_rules(
        {key: content[key] for key in ("method", "inputs", "output", "rules")}, "the fit"
    ).relevance
    for criteria, is_wanted in pages:
        scores = system.infer(dict(zip(INPUTS, criteria.T, strict=True)))
        yield is_wanted[np.argsort(-scores, kind="stable")[:TOP]].sum() / TOP


def main():
    pages, content = list(measured(Path(sys.argv[1]))), json.loads(RULES_FILE.read_text("utf-8"))
    left_out = []
    for fold in range(FOLDS):
        rules = fit([page for number, page in enumerate(pages) if number % FOLDS != fold], content)
        left_out += precision(rules, pages[fold::FOLDS])
    print(f"Precision at {TOP} on left-out pages: {np.mean(left_out):.3f}")
    text = json.dumps(fit(pages, content), indent=2)
    # A set of four corners reads best on one line.
    RULES_FILE.write_text(
        re.sub(r"\[[\d\s.,]+\]", lambda found: str(json.loads(found[0])), text) + "\n", "utf-8"
    )


if __name__ == "__main__":
    main()

"""The example project's shop and labels, without a server."""

import json
from pathlib import Path

import scrapy_treewrapper as tw
from example_project.demo_site.pages import render

LABELS = Path(__file__).parents[2] / "example_project" / "labels"
SHOP = "http://127.0.0.1:8765"


def learned(name, **options):
    """The wrapper that one of the label files gives."""
    entries = [json.loads(line) for line in (LABELS / f"{name}.jsonl").read_text("utf-8").splitlines()]
    addresses = [entry.pop("page") for entry in entries]
    examples = [
        tw.Example(render(url), url=url, **entry) for url, entry in zip(addresses, entries, strict=True)
    ]
    return tw.learn(examples, **options)

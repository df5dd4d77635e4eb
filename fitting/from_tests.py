"""A pytest plugin that writes down what the passing tests learn and extract, as cases to fit to.

Real sites seldom show a rejected advert or a neighbour in a missing value's place. The tests do.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Generator
from functools import wraps
from typing import Any

import pytest

from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.documents.page import Page
from scrapy_treewrapper.induction import learning
from scrapy_treewrapper.wrappers.tree import TreeWrapper

_LARGEST_PAGE = 50_000


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--cases", required=True, help="the JSON Lines file to add the cases to")


def _entry(page: Page, records: list[dict[str, Any]], number: int) -> dict[str, Any]:
    return {"html": page.source, "url": page.url or f"https://case.example/{number}", "records": records}


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    cases: list[tuple[TreeWrapper, dict[str, Any]]] = []
    induce, extract, diagnose = learning.induce, TreeWrapper.extract, TreeWrapper.diagnose

    def noting_induce(examples: Any, method: str = "tree", **options: Any) -> learning.Learned:
        learned = induce(examples, method, **options)
        wrapper, given = learned.wrapper, learned.examples
        is_plain = method == "tree" and not options.get("html_fields") and not learned.fit.misses
        if is_plain and isinstance(wrapper, TreeWrapper) and not any(e.places.labels for e in given):
            pages = [_entry(page, [m.record for m in read], n) for n, (page, read) in enumerate(learned.read)]
            taught = [
                page
                | {"all_records": page["records"], "records": example.records, "complete": example.complete}
                | {"rejected_records": example.rejected_records, "rejected_values": example.rejected_values}
                for page, example in zip(pages, given, strict=False)
            ]
            name = f"{item.nodeid} {len(cases)}"
            cases.append(
                (wrapper, {"name": name, "taught": taught, "shown": pages[len(given) :], "tried": []})
            )
        return learned

    def note(wrapper: TreeWrapper, page: Any, url: str | None) -> None:
        for case in [case for known, case in cases if known.group == wrapper.group][-1:]:
            if not diagnose(wrapper, page, url):  # Otherwise the test may be about a wrong result.
                entry = _entry(as_page(page, url), extract(wrapper, page, url), 100 + len(case["tried"]))
                case["tried"] += [] if any(one["html"] == entry["html"] for one in case["tried"]) else [entry]

    def noting(method: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(method)  # A test may pickle it by its name.
        def noted(self: TreeWrapper, page: Any, url: str | None = None) -> Any:
            result = method(self, page, url)
            note(self, page, url)
            return result

        return noted

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(learning, "induce", noting_induce)
        patch.setattr(TreeWrapper, "extract", noting(extract))
        patch.setattr(TreeWrapper, "diagnose", noting(diagnose))
        yield  # It raises if the test fails.
    with open(item.config.getoption("cases"), "a", encoding="utf-8") as file:
        lines = (json.dumps(case) + "\n" for _, case in cases if case["tried"])
        file.writelines(line for line in lines if len(line) < _LARGEST_PAGE)

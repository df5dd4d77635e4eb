import importlib
import json
import sys

import pytest

from benchmarks import generated
from benchmarks.sites import LabelledPage, Site, f1_scores, warning_scores


def test_values_and_records_are_scored_apart():
    labels = [
        {"name": "Green tea", "url": "/1", "tags": ["a", "b"]},
        {"name": "Mate", "url": None, "tags": []},
    ]
    page = LabelledPage("https://shop.example/list", "<p>Tea</p>", labels)
    found = [
        {"name": "Green  tea", "url": "https://shop.example/1", "tags": ["a", "b"]},
        {"name": "mate"},
        {"name": None},
    ]
    assert f1_scores(lambda _: found, [page]) == (0.8, 0.5)
    assert f1_scores(lambda _: labels, [page]) == (1, 1)
    assert f1_scores(lambda _: [], [page]) == (0, 0)


def test_errors_are_silent_only_on_pages_without_a_problem():
    class Wrapper:
        def extract(self, response):
            return [{"name": "A"}]

        def diagnose(self, response):
            return ["a problem"] if "warned" in response.url else []

    pages = [
        LabelledPage(f"https://shop.example/{path}", "<p>Tea</p>", [{"name": name}])
        for path, name in [("warned", "A"), ("quiet", "A"), ("warned", "B"), ("quiet", "B")]
    ]
    assert warning_scores(Wrapper(), pages) == (0.25, 0.5)


def test_no_page_is_both_learned_from_and_scored_on():
    records = [{"name": "A"}, {"name": "B"}, {"name": "C"}, {"name": "D", "price": "4"}]
    pages = [LabelledPage(f"https://shop.example/{n}", "", records if n else []) for n in range(4)]
    taught, others = Site("shop", pages).split("listing")
    assert (taught, others) == (pages[1:3], [pages[0], pages[3]])
    assert Site("shop", pages).split("listing", turn=1)[0] == [pages[3], pages[1]]
    taught, others = Site("shop", pages).split("listing-3")
    assert taught == [pages[1]]
    assert others[1].records[3] == {"name": "D"}  # The learner saw no price.


def save(template, folder):
    folder.mkdir(parents=True)
    with open(folder / "labels.jsonl", "w", encoding="utf-8") as labels:
        for number in range(4):
            page = template.page(number, records=5)
            (folder / f"{number}.html").write_text(page.html, "utf-8")
            print(
                json.dumps({"page": f"{number}.html", "url": page.url, "records": page.records}), file=labels
            )


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("accuracy --method tree", "| `listing` | `tree` | 3 of 3 | 1.000 | 1.000 | 0.000 | 0.000 |"),
        ("diagnosis", "broken pages with a problem reported | 4 of 4 | 100.0% |"),
    ],
)
def test_benchmarks_take_a_folder(command, expected, tmp_path, monkeypatch, capsys):
    save(generated.Site(1, "cards"), tmp_path / "sites" / "shop")
    save(generated.Site(2, "terms"), tmp_path / "drift" / "shop-2020")
    monkeypatch.setattr(sys, "argv", [*command.split(), str(tmp_path / "sites")])
    importlib.import_module(f"benchmarks.{sys.argv[0]}").main()
    assert expected in capsys.readouterr().out

"""Stopping the command and running it again loses nothing."""

import argparse
import json
import shutil
from pathlib import Path

import pytest
from scrapy.settings import Settings

from scrapy_treewrapper.commands import label
from scrapy_treewrapper.errors import StoredFileError
from tests.labeller.desk import Desk, labels, shop

FORMATS = Path(__file__).parents[1] / "fixtures" / "formats"


@pytest.fixture
def start(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pages = [
        shop(),
        shop(["Puer", "Chai"]).replace("price", "cost"),
        "<p>Try later</p>",
        shop(["Mate", "Mint"]),
    ]
    for number, html in enumerate(pages, 1):
        Path(f"{number}.html").write_text(html)

    def started(*arguments):
        parser = argparse.ArgumentParser()
        label.add_arguments(parser)
        return Desk(label.open_workspace(parser.parse_args(arguments), Settings()))

    return started


def all_that_shows(desk):
    unasked = ("revision", "can_undo", "can_redo", "status", "examples")
    states = [desk.on(page).ask("learn") for page in range(len(desk.workspace.sheets))]
    return [{key: value for key, value in state.items() if key not in unasked} for state in states]


def test_pages_doubts_fields_and_options_come_back(start):
    desk = start(
        "4.html", "3.html", "2.html", "1.html", "--url-pattern", "https://t.example/*", "-o", "w/tea.json"
    )
    desk.on(3).label("$2.50", "price").with_titles().label("11 votes", "votes").do(
        "set_list", field="votes", on=True
    )
    desk.label("As-leaf", "spare").do("remove_value", record=0, position=2)
    doubt = desk.on(1).found["doubts"][0]
    desk.do("confirm", key=doubt["key"])

    again = start("labels.jsonl")
    assert all_that_shows(again) == all_that_shows(desk)
    assert [field["name"] for field in again.ask("state")["fields"]] == ["price", "title", "votes", "spare"]
    assert again.amber == desk.amber
    saved = again.save()
    assert (saved["wrapper"], saved["url_patterns"]) == (str(Path("w/tea.json")), ("https://t.example/*",))
    assert start("--url-pattern", "*").save()["url_patterns"] == ("*",)


@pytest.mark.parametrize("lost", [(), ("state",), ("state", "places")], ids=str)
def test_a_number_goes_back_to_the_pages_spelling(start, tmp_path, lost):
    desk = start("4.html", "1.html")
    desk.on(1).with_titles().label("$1.50", "price").do("set_number", field="price", on=True)
    if "state" in lost:
        Path("labels.jsonl.state").unlink()
    if "places" in lost:
        Path("labels.jsonl").write_text(json.dumps({**labels(tmp_path)[0], "places": None}))
    again = start("4.html").do("set_number", field="price", on=False)
    assert labels(tmp_path)[0]["records"][0]["price"] == "$1.50"
    assert again.save()["reproduced"] == 3


def test_the_part_that_was_dragged_over_comes_back(start, tmp_path):
    desk = start("1.html").with_titles().label("11 votes", "votes", selected="11 votes")
    desk.do("set_number", field="votes", on=True)
    start().do("set_number", field="votes", on=False)
    assert labels(tmp_path)[0]["records"][0]["votes"] == "11 votes"


def test_clicks_are_still_regrouped(start, tmp_path):
    start("1.html").label("Assam", "title").label("As-leaf", "tags")
    start().label("As-tin", "tags")
    assert labels(tmp_path)[0]["records"] == [{"title": "Assam tea", "tags": ["As-leaf", "As-tin"]}]


def test_a_label_file_keeps_all_that_it_says(start, tmp_path):
    entry = {
        "page": "1.html",
        "url": "http://shop.example/",
        "records": [
            {"name": "Assam tea", "price": 1.5, "new": True, "tags": ["As-leaf"], "by": {"who": "A"}},
            {"name": "Puer", "price": None, "tags": [], "notes": [{"a": "x", "b": [{"c": 1}]}, {"a": "y"}]},
        ],
        "complete": True,
        "next_page": "Onward",
        "rejected_records": [{"name": "Advert", "price": 3}, {"notes": [{"a": "z"}]}],
        "rejected_values": {"price": [0], "notes.a": ["q"]},
    }
    Path("labels.jsonl").write_text(json.dumps(entry))
    start().do("rename_field", field="price", name="cost").do("rename_field", field="notes", name="remarks")
    assert labels(tmp_path) == [
        json.loads(json.dumps(entry).replace("price", "cost").replace("notes", "remarks"))
    ]


def test_a_label_file_that_was_edited_wins(start, tmp_path):
    start("1.html", "4.html").with_titles().label("$1.50", "price").do("set_number", field="price", on=True)
    Path("labels.jsonl").write_text(
        json.dumps({"page": "4.html", "records": [{"price": "$1.50"}, {"price": "$2.50"}]})
    )
    Path("1.html").unlink()
    assert start().records == [{"price": "$1.50"}, {"price": "$2.50"}]
    Path("labels.jsonl").unlink()
    assert len(start("2.html").workspace.sheets) == 1


def test_a_remembered_output_replaces_only_a_wrapper(start):
    start("1.html", "-o", "tea.json").with_titles()
    Path("tea.json").write_text('{"mine": 1}')
    assert start().save()["wrapper"] == "wrapper.json"


@pytest.mark.parametrize(
    "damage", ["{", '{"format": "treewrapper-labeller-state", "version": 1, "pages": 3}']
)
def test_a_damaged_state_is_named(start, damage):
    start("1.html").with_titles()
    Path("labels.jsonl.state").write_text(damage)
    with pytest.raises(StoredFileError, match=r"labels\.jsonl\.state.*no labels are lost"):
        start()


def test_a_state_of_version_1_opens(start):
    start("1.html").with_titles()
    shutil.copy(FORMATS / "labeller-state-1.json", "labels.jsonl.state")
    desk = start()
    assert [sheet.name for sheet in desk.workspace.sheets] == ["1.html", "3.html", "4.html"]
    assert (desk.amber, desk.save()["url_patterns"]) == ([], ("https://t.example/*",))

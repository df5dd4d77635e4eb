"""No command destroys a file that the user made, and each can be run again."""

import json
import os

import pytest

from scrapy_treewrapper import load
from scrapy_treewrapper.errors import StoredFileError
from scrapy_treewrapper.storage.files import save_with_backup
from tests.support.bookshop import detail_page, list_page, save_wrapper, stock, titles
from tests.support.cli import treewrapper

LABELS = json.dumps({"page": "1.html", "records": [{"title": title} for title in titles(3)]}) + "\n"


@pytest.fixture
def run(tmp_path):
    save_wrapper(tmp_path, "books")
    files = {"1.html": list_page(1), "labels.jsonl": LABELS, "a.xml": "<a>x</a>", "b.xml": "<b>x</b>"}
    for number in range(1, 6):
        files[f"kinds/list/{number}.html"] = list_page(number)
        files[f"kinds/book/{number}.html"] = detail_page(number)
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return lambda command: treewrapper(*command.split(), cwd=tmp_path)


WRITERS = [
    "suggest 1.html -o",
    "learn labels.jsonl -o",
    "repair books.json 1.html -o",
    "crawl URL --save-wrapper",
    "classify train kinds -o",
    "rewrite learn a.xml b.xml -o",
]
OTHERS = [
    "label 1.html --labels new.jsonl --no-browser -o",
    "suggest 1.html --save-labels",
    "learn labels.jsonl -o new.json --save-labels",
    "check books.json labels.jsonl --report",
    "repair books.json 1.html --report",
]


@pytest.mark.parametrize("command", WRITERS + OTHERS)
def test_a_file_of_the_users_is_refused_before_any_work(site, run, tmp_path, command):
    (tmp_path / "mine.json").write_text(LABELS)
    before = sorted(os.listdir(tmp_path))
    done = run(f"{command} mine.json".replace("URL", stock(site)))
    assert done.returncode == 2
    assert "would be overwritten. Name another file." in done.stderr
    assert (tmp_path / "mine.json").read_text() == LABELS
    assert (sorted(os.listdir(tmp_path)), site.requested) == (before, [])


@pytest.mark.parametrize("command", WRITERS)
def test_a_file_of_the_same_kind_is_kept_when_it_is_replaced(site, run, tmp_path, command):
    command, output = f"{command} out.json".replace("URL", stock(site)), tmp_path / "out.json"
    assert run(command).returncode == 0
    written = output.read_text()
    output.write_text(edited := written + "a slip in an edit")
    done = run(command)
    assert done.returncode == 0, done.stderr
    assert "is kept as out.json.~1~" in done.stderr
    assert (output.read_text(), (tmp_path / "out.json.~1~").read_text()) == (written, edited)


def test_a_copy_is_kept_of_each_content_that_is_replaced_and_of_no_other(tmp_path):
    def fail(path):
        raise StoredFileError("The disk is full.")

    path = tmp_path / "a"
    for text in ("first", "second", "second", "third"):
        save_with_backup(lambda path, text=text: path.write_text(text), path)
    with pytest.raises(StoredFileError):
        save_with_backup(fail, path)
    kept = {file.name: file.read_text() for file in tmp_path.iterdir()}
    assert kept == {"a": "third", "a.~1~": "first", "a.~2~": "second"}


def test_saved_labels_are_replaced_until_they_are_corrected(run, tmp_path):
    for columns in ("title", "title,price"):
        assert run(f"suggest 1.html --keep {columns} --save-labels saved.jsonl").returncode == 0
    saved = tmp_path / "saved.jsonl"
    assert '"price"' in saved.read_text()
    saved.write_text(corrected := saved.read_text().replace('"price"', '"cost"'))
    assert run("suggest 1.html --save-labels saved.jsonl").returncode == 2
    assert saved.read_text() == corrected


def test_a_report_replaces_an_earlier_report(run, tmp_path):
    for command in ("check books.json labels.jsonl", "repair books.json 1.html"):
        assert run(f"{command} --report report.html").returncode == 0
    assert "Repair of books.json" in (tmp_path / "report.html").read_text()


def test_a_guess_goes_beside_the_wrapper_that_it_would_replace(site, run, tmp_path):
    records = [{"title": title, "price": number + 11.5} for number, title in enumerate(titles(3))]
    (tmp_path / "labels.jsonl").write_text(json.dumps({"page": stock(site), "records": records}))
    assert run("learn labels.jsonl -o shop.json").returncode == 0
    good = (tmp_path / "shop.json").read_text()

    site.pages["/list/1"] = dearer = list_page(1).replace(".50", ".95")
    assert run("learn labels.jsonl --refetch -o shop.json").returncode == 0  # The old rule still reads it.

    (tmp_path / "shop.json").write_text(good)
    site.pages["/list/1"] = moved = dearer.replace("<span class='price'>", "<b>").replace("</span>", "</b>")
    done = run("learn labels.jsonl --refetch -o shop.json")
    assert done.returncode == 1
    assert 'the new place of "price", so shop.json is left as it was' in done.stderr
    assert (tmp_path / "shop.json").read_text() == good
    assert [one["price"] for one in load(tmp_path / "shop.json.new").extract(moved)] == [11.95, 12.95, 13.95]

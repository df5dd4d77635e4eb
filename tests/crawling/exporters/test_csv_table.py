import csv
import os
import signal
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scrapy.exporters import CsvItemExporter

from scrapy_treewrapper.crawling.exporters import csv_table, csv_text
from scrapy_treewrapper.crawling.exporters.csv import CsvExporter
from tests.support.feeds import export, table

DIALECTS = [
    {},
    {"quoting": csv.QUOTE_NONNUMERIC},
    {"quoting": csv.QUOTE_ALL, "quotechar": "'", "lineterminator": "\r"},
    {"quoting": csv.QUOTE_NONE, "escapechar": "\\"},
    {"doublequote": False, "escapechar": "\\", "delimiter": ";"},
    {"dialect": "excel-tab"},
    {"dialect": "unix"},
    {"lineterminator": "|"},
    {"lineterminator": ";\n"},
    {"lineterminator": "<end>", "skipinitialspace": True},
]
CELLS = st.text('a ,;|"\\\r\n\té', max_size=4).map("x{}".format) | st.booleans() | st.integers() | st.none()
ROWS = st.lists(st.dictionaries(st.sampled_from("abcd"), CELLS, min_size=1), min_size=1, max_size=4)


def append(path, items, **options):
    with open(path, "ab") as file:
        export(CsvExporter, items, file, **options)
    return path.read_bytes()


@pytest.mark.parametrize("options", DIALECTS, ids=str)
@given(first=ROWS, second=ROWS, chunk=st.sampled_from([1, 3, 1000]))
def test_late_columns_give_the_table_that_scrapy_writes_when_told_them(options, first, second, chunk):
    first = [{"id": 5, **item} for item in first]
    names = list({name: None for item in first + second for name in item})
    expected = export(CsvItemExporter, first + second, fields_to_export=names, **options)
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr(csv_text, "_CHUNK", chunk)
        assert export(CsvExporter, first + second, **options) == expected
        append(Path(folder, "feed.csv"), first, **options)
        assert append(Path(folder, "feed.csv"), second, **options) == expected
        assert os.listdir(folder) == ["feed.csv"]


@pytest.mark.parametrize(
    ("options", "row"),
    [
        ({"quoting": csv.QUOTE_NONE, "delimiter": "|"}, b'a,b|{"c": 1}|d e'),
        ({"doublequote": False}, b'a|b,"{""c"": 1}",d|e'),
    ],
)
def test_a_dialect_that_cannot_write_a_character_loses_no_row(options, row):
    item = {"tags": ["a", "b"], "more": {"c": 1}, "text": "d|e"}
    assert export(CsvExporter, [item], **options).splitlines()[1] == row


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"a,b\n1,caf\xe9\n", b"a,b,c\n1,caf\xe9,\n,2,3\r\n"),
        (b'\xef\xbb\xbf"a","b"\r\n\r\n01,1.0', b'\xef\xbb\xbf"a","b",c\r\n\r\n01,1.0,\r\n,2,3\r\n'),
        (b"b;a\r\n1,5;x\r\n", b"b;a;c\r\n1,5;x;\r\n2;;3\r\n"),
        (b"a,a,b\r\n1,1,1\r\n", b"a,a,b,c\r\n1,1,1,\r\n,,2,3\r\n"),
        (b'a,b\r\n1,"cut, sh', b'a,b,c\r\n1,"cut, sh",\r\n,2,3\r\n'),
        (b"a,b\r\n1,1,untitled\r\n", b"a,b,,c\r\n1,1,untitled,\r\n,2,,3\r\n"),
        (b"C, b \r\n1,1\r\n", b"C, b \r\n1,1\r\n3,2\r\n"),
        (b"B,b,c\r\n1,1,1\r\n", b"B,b,c\r\n1,1,1\r\n,2,3\r\n"),
        (b"\r\n", b"\r\nb,c\r\n2,3\r\n"),
    ],
)
def test_old_rows_stay_as_they_were_saved(tmp_path, old, new):
    (tmp_path / "feed.csv").write_bytes(old)
    assert append(tmp_path / "feed.csv", [{"b": 2, "c": 3}]) == new


def test_a_file_that_does_not_fit_the_new_rows_is_named(tmp_path, caplog):
    (tmp_path / "feed.csv").write_bytes(b"My report\r\na,b\r\n")
    append(tmp_path / "feed.csv", [{"a": 1}, {"b": 2}])
    assert caplog.text.count("remove what stands above the header") == 1

    (tmp_path / "feed.csv").write_text("a\n1\n", "utf-16")
    with pytest.raises(OSError, match="it is in UTF-16"):
        append(tmp_path / "feed.csv", [{"b": 2}])
    assert (tmp_path / "feed.csv").read_text("utf-16") == "a\n1\n"


def test_chosen_fields_go_under_their_own_titles(tmp_path):
    append(tmp_path / "feed.csv", [{"A": 1, "b": 2}])
    fields = {"c": "c", "b": "b", "a": "A"}
    data = append(tmp_path / "feed.csv", [{"a": 3, "b": 4, "c": 5, "d": 6}], fields_to_export=fields)
    assert data == b"A,b,c\r\n1,2,\r\n3,4,5\r\n"


def test_a_link_and_the_files_mode_survive_a_new_column(tmp_path):
    (tmp_path / "real.csv").write_bytes(b"a\r\n1\r\n")
    (tmp_path / "real.csv").chmod(0o640)
    (tmp_path / "feed.csv").symlink_to("real.csv")
    append(tmp_path / "feed.csv", [{"b": 2}])
    assert (tmp_path / "real.csv").read_bytes() == b"a,b\r\n1,\r\n,2\r\n"
    assert (tmp_path / "real.csv").stat().st_mode & 0o777 == 0o640


def test_a_kill_while_the_header_is_completed_loses_no_row(tmp_path):
    old = append(tmp_path / "feed.csv", [{"a": number} for number in range(5000)])

    def dying(*arguments):
        for number, text in enumerate(csv_text.widen(*arguments)):
            if number == 4000:
                os.kill(os.getpid(), signal.SIGKILL)
            yield text

    if (child := os.fork()) == 0:
        try:
            csv_table.widen = dying
            append(tmp_path / "feed.csv", [{"b": 1}])
        finally:
            os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
    assert (tmp_path / "feed.csv").read_bytes() == old + b",1\r\n"


COATS = [
    {
        "name": "Coat",
        "colours": [
            {"colour": "red", "sizes": [{"size": "S", "left": True}, {"size": "=M", "left": False}]},
            {"colour": "blue", "sizes": []},
        ],
        "seller": {"name": "Acme"},
    },
    {"name": "Hat", "colours": [], "seller": None},
]


def test_each_inner_record_can_have_a_row():
    assert table(export(CsvExporter, COATS, rows="colours.sizes")) == [
        ["name", "colours.colour", "colours.sizes.size", "colours.sizes.left", "seller"],
        ["Coat", "red", "S", "True", '{"name": "Acme"}'],
        ["Coat", "red", "'=M", "False", '{"name": "Acme"}'],
        ["Coat", "blue", "", "", '{"name": "Acme"}'],
        ["Hat", "", "", "", ""],
    ]
    assert table(export(CsvExporter, [{"a.b": ["x", "y"]}, {"c": 1}], rows="a.b")) == [
        ["a.b", "c"],
        *(["x", ""], ["y", ""], ["", "1"]),
    ]


def test_chosen_fields_may_be_inner_ones():
    fields = {"seller.name": "Seller", "colours.colour": "Colour"}
    assert table(export(CsvExporter, COATS, rows="colours", fields_to_export=fields)) == [
        ["Seller", "Colour"],
        *(["Acme", "red"], ["Acme", "blue"], ["", ""]),
    ]


def test_a_list_that_no_item_has_is_named(caplog):
    assert len(table(export(CsvExporter, COATS, rows="colours.size"))) == 4
    assert 'Did you mean "colours.sizes"?' in caplog.text

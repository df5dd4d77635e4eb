import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scrapy.http import HtmlResponse

from scrapy_treewrapper import TreeWrapperError, read_labels
from scrapy_treewrapper.crawling.fetching.pagefiles import save_response
from scrapy_treewrapper.labels import files
from scrapy_treewrapper.labels.entry import LabelEntry
from scrapy_treewrapper.labels.files import read_entries, save_examples, write_entries

RECORDS = [{"title": "Thé vert, 100 g", "tag": ["leaf", "loose"]}, {"title": 'A "big" pot', "tag": ["clay"]}]
ENTRIES = [
    {"page": "a.html", "url": "https://shop.example/a", "records": RECORDS},
    {"page": "b.html", "records": [{"title": "Mate"}]},
]
LINES = "".join(json.dumps(entry, ensure_ascii=False) + "\n" for entry in ENTRIES)
CSV = (
    "page,page_url,title,tag,tag\n"
    'a.html,https://shop.example/a,"Thé vert, 100 g",leaf,loose\n'
    'a.html,https://shop.example/a,"A ""big"" pot",clay,\n'
    "b.html,,Mate,,\n"
)


def separated_by(separator):
    return CSV.replace(", ", "\0").replace(",", separator).replace("\0", ", ")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("labels")
    (folder / "sub").mkdir()
    for name in ("a.html", "b.html", "sub/c d.html"):
        (folder / name).write_text(f"<p>{name}</p>")
    return folder


def read(folder, content, name="labels.txt"):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_labels(folder / name)


SAME_LABELS = {
    "json lines": LINES,
    "json list": json.dumps(ENTRIES),
    "indented list": json.dumps(ENTRIES, indent=2),
    "indented objects": "\n".join(json.dumps(entry, indent=2) for entry in ENTRIES),
    "json with bom, blank lines, crlf": "\ufeff\r\n" + LINES.replace("\n", "\r\n\r\n"),
    "json with commas between lines": LINES.replace("\n", ",\n"),
    "json in utf-16": LINES.encode("utf-16"),
    "json keys in capitals": LINES.replace('"page"', '"Page"').replace('"url"', '"URL "'),
    "json with a line for each record": "".join(
        json.dumps({**entry, "records": [record]}) + "\n" for entry in ENTRIES for record in entry["records"]
    ),
    "json in a code fence": f"```json\n{LINES}```\n",
    "csv": CSV,
    "title with quotes": '"Tea" labels\n' + CSV,
    "semicolons": separated_by(";"),
    "tabs in utf-16": separated_by("\t").encode("utf-16"),
    "bom and crlf": "\ufeff" + CSV.replace("\n", "\r\n"),
    "old mac line ends": CSV.replace("\n", "\r"),
    "excel's separator line": "sep=;\n" + separated_by(";"),
    "title above the header": "Labels for the shop, by page;;;;\n;;;;\n" + separated_by(";"),
    "title that is the word page": "Page\n" + CSV,
    "empty rows": CSV.replace("\n", "\n,,,,\n\n"),
    "empty columns around": "".join(f",{line},,\n" for line in CSV.splitlines()),
    "header in capitals": CSV.replace("page,page_url,title", " Page ,Page URL, title"),
    "spaces after commas": separated_by(", "),
    "page typed once": CSV.replace('a.html,https://shop.example/a,"A', ',,"A'),
    "header repeated": CSV.replace("b.html", "page,page_url,title,tag,tag\nb.html"),
    "short rows": CSV.replace("Mate,,", "Mate"),
}


@pytest.mark.parametrize("content", SAME_LABELS.values(), ids=SAME_LABELS)
def test_every_way_of_saving_gives_the_same_examples(folder, content):
    assert [(e.page.source, e.page.url, e.records) for e in read(folder, content)] == [
        ("<p>a.html</p>", "https://shop.example/a", RECORDS),
        ("<p>b.html</p>", "", [{"title": "Mate"}]),
    ]


def test_records_know_their_lines(folder):
    def origins(content):
        first = read(folder, content)[0]
        return [first.origin_of(n).partition("labels.txt, ")[2] for n in range(2)]

    assert origins("\n" + LINES) == ["line 2, record 1", "line 2, record 2"]
    assert origins(json.dumps(ENTRIES, indent=1)) == ["line 6, record 1", "line 13, record 2"]
    assert origins("Title\n\n" + CSV.replace("vert, ", "vert,\n")) == ["line 4", "line 6"]


def test_braces_in_text_do_not_upset_line_numbers(folder):
    content = '{"page": "a.html", "records": [{"t": "}{\\"}"}]}\n{"page": "b.html", "records": [{"t": "{"}]}'
    assert [example.origin[-6:] for example in read(folder, content)] == ["line 1", "line 2"]


def test_csv_columns_about_the_page(folder):
    first, second = read(folder, "page,title,Next page,page_complete\na.html,A,More,TRUE\nb.html,,,yes\n")
    assert (first.records, first.next_page, first.complete) == ([{"title": "A"}], "More", True)
    assert (second.records, second.next_page, second.complete) == ([], None, True)


@pytest.mark.parametrize("spelling", ["sub/c d.html", "sub\\c d.html", "uri", "absolute"])
def test_spellings_of_a_path(folder, spelling):
    path = folder / "sub/c d.html"
    page = {"uri": path.as_uri(), "absolute": str(path)}.get(spelling, spelling)
    assert read(folder, f"page,title\n{page},A")[0].page.source == "<p>sub/c d.html</p>"


def test_a_url_is_read_from_its_saved_copy_and_never_downloaded(tmp_path, site):
    site.pages["/a"] = "<p>live</p>"
    content = f"page,title\n{site.url('/a')},A"
    with pytest.raises(TreeWrapperError, match=r"line 2: .* has not been downloaded"):
        read(tmp_path, content)
    save_response(HtmlResponse(site.url("/moved"), body=b"<p>copy</p>"), tmp_path / "pages", site.url("/a"))
    [example] = read(tmp_path, content)
    assert (example.page.source, example.page.url) == ("<p>copy</p>", site.url("/moved"))
    assert site.requested == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no labels"),
        ("[]", "holds no labels"),
        ("page,title\n", "holds no labels"),
        ('\n{"page": "a.html", "recrods": []}', r'line 2: "recrods" is not a key.*Did you mean "records"'),
        ('{"page": "a.html", "page_url": "x", "records": []}', 'Did you mean "url"'),
        ('{"page": "a.html", "title": "A"}', "Fields go inside a record"),
        ('{"records": []}', '"page" is missing'),
        ('{"page": "a.html"}', '"records" is missing'),
        ('{"page": 3, "records": []}', '"page" must be a file name'),
        ('{"page": "a.html", "records": {"title": "A"}}', '"records" must be a list'),
        ('{"page": "a.html", "records": ["A"]}', "line 1: a record must map field names"),
        ('{"page": "a.html", "records": [], "complete": "true"}', "true or false, without quotes"),
        ('{"page": "a.html", "records": [{"t": "A", "t": "B"}]}', '"t" appears twice'),
        ('{"page": "a.html", "records": [\n{"t": [[1]]}]}', 'line 2, field "t": a value must be text'),
        ('{"page": "a.html", "records": [{"t": NaN}]}', 'field "t"'),
        ('{"page": "no.html", "records": []}', r"line 1: Cannot read the page .*no\.html"),
        ("{“page”: “a.html”}", "line 1, column 2.*straight double quotes"),
        ('{"page": "a.html", "complete": True}', "true, false and null"),
        ('{"page": "a.html", "records": [],}', "Remove the comma"),
        ('{"page": "sub\\c.html"}', "backslash twice"),
        (LINES + "# a note", "line 3.*no comments"),
        (LINES.replace("}]}\n", "}]\n", 1), "entry that starts on line 1"),
        (LINES + "12", "line 3: expected objects"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        (CSV.encode("cp1252"), 'line 2: the text is not in the UTF-8.*"CSV UTF-8"'),
        (b"PK\x03\x04\xff", "is a workbook"),
        ("file,title\na.html,A", 'no header row with a "page" column'),
        ("page,title\na.html,Tea, green", "line 2: column 3 holds 'green'.*put quotes"),
        ("page,title\n,A", 'line 2: the "page" cell is empty'),
        ("page,Page,title\na.html,1,A", '"page" appears twice'),
        ('page,title\na.html,"open\nb.html,B\n', "line 2.*quote"),
        ("page,title,page_complete\na.html,A,perhaps", "must be yes or no"),
        ("page,page_url,t\na.html,http://s.example/1,A\na.html,http://s.example/2,B", "line 3: the url of"),
    ],
)
def test_mistakes_are_named(folder, content, message):
    with pytest.raises(TreeWrapperError, match=message) as caught:
        read(folder, content)
    assert "labels.txt" in str(caught.value)


def test_missing_file_and_limits(folder, monkeypatch):
    with pytest.raises(TreeWrapperError, match="Cannot read the label file"):
        read_labels(folder / "none.jsonl")
    with pytest.raises(TreeWrapperError, match="past the limit of 5000"):
        read(folder, "page,t\n" + "".join(f"{n}.html,A\n" for n in range(5001)))
    with pytest.raises(TreeWrapperError, match="past the limit of 16 MB"):
        read(folder, b" " * (files.MAX_LABEL_BYTES + 1))


@pytest.mark.parametrize("name", ["out.jsonl", "out.json"])
def test_written_entries_read_back(tmp_path, name):
    entries = [
        LabelEntry(
            "a.html", RECORDS, "https://s.example/", True, "Next", [{"title": "Ad"}], {"tag": ["\ud83d"]}
        ),
        LabelEntry("b.html", [{"title": "line\u2028break", "price": 4.5}]),
    ]
    write_entries(tmp_path / name, entries)
    assert read_entries(tmp_path / name) == entries


def test_entries_are_not_written_as_csv(tmp_path):
    with pytest.raises(TreeWrapperError, match="jsonl"):
        write_entries(tmp_path / "out.csv", [])
    assert not list(tmp_path.iterdir())


def test_saved_examples_stand_alone(folder, tmp_path):
    examples = read(folder, LINES)
    save_examples(tmp_path / "kept.jsonl", examples)
    again = read_labels(tmp_path / "kept.jsonl")
    assert [(e.page.source, e.page.url, e.records) for e in again] == [
        (e.page.source, e.page.url, e.records) for e in examples
    ]


def gives_examples_or_our_error(folder, content):
    try:
        examples = read(folder, content)
    except TreeWrapperError as error:
        assert "labels.txt" in str(error)
    else:
        assert examples


@given(st.sampled_from([LINES, CSV, ""]), st.integers(0, 300), st.integers(0, 20), st.binary(max_size=30))
def test_any_damaged_file(folder, text, start, length, inserted):
    data = text.encode()
    gives_examples_or_our_error(folder, data[:start] + inserted + data[start + length :])


KEYS = st.sampled_from(
    ["page", "url", "records", "complete", "next_page", "rejected_records", "rejected_values"]
)
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=5)
    | st.just("http://[/\ud800"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=1), inner, max_size=3),
    max_leaves=6,
)


@given(st.lists(st.dictionaries(KEYS, VALUES, max_size=2), min_size=1, max_size=2))
def test_any_values_for_the_keys(folder, entries):
    gives_examples_or_our_error(folder, json.dumps([{"page": "a.html", "records": [], **e} for e in entries]))


@pytest.mark.parametrize(("first", "second"), [("Ad", "Spam"), (["Ad"], "Spam"), ("Ad", ["Spam"])])
def test_a_later_entry_adds_to_the_rejected_values_of_its_page(folder, first, second):
    entries = [{"page": "a.html", "rejected_values": {"title": values}} for values in (first, second)]
    [example] = read(folder, json.dumps(entries))
    assert example.rejected_values == {"title": ["Ad", "Spam"]}

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_treewrapper.errors import LabelError
from scrapy_treewrapper.labels.classes import read_classes


def read(folder, text, encoding="utf-8"):
    (folder / "classes").write_bytes(text.encode(encoding))
    return [(entry.page, name) for entry, name in read_classes(folder / "classes")[0]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "page,class\na.html,Thé\nb.html,Thé\n",
        "My pages\r\n\r\nClass; Note; Page\r\nThé;;a.html\r\n;;\r\n thé ;x; b.html\r\nThé;;a.html",
        '{"page": "a.html", "class": "Thé"}\n\n{"Page": "b.html", "Class": "Thé ", "url": null}',
        '[{"page": "a.html", "class": "Thé"}, {"page": "b.html", "class": "Thé"}]',
    ],
)
def test_files_as_people_save_them(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == [("a.html", "Thé"), ("b.html", "Thé")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", 'columns "page" and "class"'),
        ("page,class\n", "names no pages"),
        ("page,class\na.html,\n", 'line 2: a.html needs a "class"'),
        ("page,class\n,tea\n", 'line 2: "page" must be'),
        ("page,class,class\na,b,c\n", 'two "class" columns'),
        ("page,class\na.html,tea\na.html,stars\n", 'line 3: a.html is "stars" here, but "tea" at .*line 2'),
        ('{"page": "a.html", "class": ["tea"]}', 'line 1: a.html needs a "class"'),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(LabelError, match=message):
        read(tmp_path, text)


def test_folders(tmp_path):
    for name in ("tea/old/a.HTM", "stars/b.html", ".git/c.html", "stars/notes.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    labelled, folder = read_classes(tmp_path)
    assert [(entry.path(folder).name, name) for entry, name in labelled] == [
        ("b.html", "stars"),
        ("a.HTM", "tea"),
    ]
    with pytest.raises(LabelError, match="a folder of pages for each class"):
        read_classes(tmp_path / "stars")
    (tmp_path / "empty").mkdir()
    with pytest.raises(LabelError, match="empty holds no"):
        read_classes(tmp_path)


@given(
    st.lists(
        st.text(max_size=4) | st.sampled_from(["page,class\n", "a,b\n", '{"page":"a","class":', "1}", '"'])
    )
)
def test_any_text_gives_pages_or_a_message(tmp_path_factory, pieces):
    try:
        assert read(tmp_path_factory.getbasetemp(), "".join(pieces))
    except LabelError as error:
        assert "classes" in str(error)

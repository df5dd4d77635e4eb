from scrapy_treewrapper.documents.page import as_page
from scrapy_treewrapper.labeller.edits import Editor
from scrapy_treewrapper.labeller.marks import Marks
from scrapy_treewrapper.labeller.sheet import Sheet
from scrapy_treewrapper.labels.entry import Entry

ENTRY = Entry(
    "1.html",
    records=[{"name": "Assam", "price": 4.5, "tags": ["leaf"]}, {"name": "Puer", "price": None, "tags": []}],
    url="http://shop.example/",
    complete=True,
    next_page="Next",
    rejected_records=[{"name": "Advert"}],
    rejected_values={"price": [0]},
)
SHEETS = [Sheet(ENTRY.page, as_page("<p>Assam</p>"), ENTRY.url)]
MARKS = Marks.from_examples([ENTRY.example_on(SHEETS[0].page)])


def test_continuing_a_label_file_keeps_all_that_it_says():
    assert MARKS.entries(SHEETS) == {0: ENTRY}


def test_renaming_a_field_renames_its_counter_examples():
    marks = Editor(SHEETS, MARKS, 0, ()).rename_field("name", "title")
    [entry] = Editor(SHEETS, marks, 0, ()).rename_field("price", "cost").entries(SHEETS).values()
    assert entry.records[0] == {"title": "Assam", "cost": 4.5, "tags": ["leaf"]}
    assert (entry.rejected_records, entry.rejected_values) == ([{"title": "Advert"}], {"cost": [0]})
    assert entry.complete


def test_a_new_field_is_not_yet_absent_from_the_other_records():
    marks = Marks(MARKS.pages * 2, MARKS.fields)
    assert [page.complete for page in Editor(SHEETS * 2, marks, 0, ()).pick("kind", "Assam", 2).pages] == [
        False
    ] * 2

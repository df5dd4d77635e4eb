import pytest

from scrapy_treewrapper import TreeWrapperError, read_labels
from tests.support.cli import treewrapper


@pytest.fixture
def read(tmp_path):
    def read(sheet, *pages):
        for number, page in enumerate(pages or ["<p>"] * 2, 1):
            (tmp_path / f"{number}.html").write_text(page, encoding="utf-8")
        (tmp_path / "labels.csv").write_text(sheet.replace(" / ", "\n"), encoding="utf-8")
        return [record for example in read_labels(tmp_path / "labels.csv") for record in example.records]

    return read


def column(read, heading, cells, shown):
    """Each cell is on a page of its own."""
    rows = "".join(f' / {number}.html,"{cell}"' for number, cell in enumerate(cells, 1))
    return [next(iter(record.values())) for record in read(f"page,{heading}{rows}", *shown)]


@pytest.mark.parametrize(
    ("cells", "shown", "values"),
    [
        (["2024-03-04"], ["4 March 2024"], ["2024-03-04"]),
        (["3/4/2024"], ["4 March 2024"], ["2024-03-04"]),
        (["04.03.2024"], ["<html lang=de>4. März 2024"], ["2024-03-04"]),
        (["4-Mar-24"], ["March 4th, 2024"], ["2024-03-04"]),
        (["4-Mar"], ["March 4th, 2021"], ["2021-03-04"]),
        (["45355"], ["4 March 2024"], ["2024-03-04"]),
        (["3/4/2024 0:00"], ["4 March 2024"], ["2024-03-04"]),
        (["3/4/2024 2:30 PM"], ["4 March 2024, 14:30"], ["2024-03-04T14:30:00"]),
        (["3/4/2024"], ['<script>x = {"at": "2024-03-04T08:00:00Z"}</script>'], ["2024-03-04"]),
        # The spreadsheet left the first as it was, and the last settles the order.
        (["12/12/2024", "3/4/2024", "3/25/2024"], ["12/12/2024", "03/04/2024", "03/25/2024"], ["2024-12-12", "2024-03-04", "2024-03-25"]),
        (["4 March 2024", "5 Mrach 2024"], ["On 4 MARCH 2024", "5 March 2024"], ["4 March 2024", "5 Mrach 2024"]),
        (["45355"], ["No. 45355 of 4 March 2024"], ["45355"]),
        (["3/4/2024"], ["No date"], ["3/4/2024"]),
        (["TRUE", "FALSE"], ['<p aria-hidden="true">In stock', '<p aria-hidden="false">'], [True, False]),
        (["TRUE"], ['<p data-lazy="true">True to size'], [True]),
        (["WAHR", "falsch"], ["Neu", "Alt"], [True, False]),
        (["TRUE", "FALSE"], ["<p>Answer: True", "<p>False"], ["TRUE", "FALSE"]),
        (["TRUE", "FALSE"], ['<p data-new="true">', '<p data-new="false">'], ["TRUE", "FALSE"]),
        (["4.5", "yes"], ["4.5", "yes"], ["4.5", "yes"]),
    ],
)  # fmt: skip
def test_a_column_is_text_unless_only_another_type_explains_it(read, cells, shown, values):
    assert column(read, "value", cells, shown) == values


@pytest.mark.parametrize(
    ("heading", "cells", "values"),
    [
        ("n:=number", ["$1,299.50", "1,299", "0", "-3"], [1299.5, 1299, 0, -3]),
        ("n := Number", ["4,5 €", "1.299"], [4.5, 1299]),
        ("n:=number", ["1.000.000", "1.299"], [1000000, 1299]),
        ("n:=number", ["1 205,2", "1\u202f205", "1'205", "4.17E+00", "４"], [1205.2, 1205, 1205, 4.17, 4]),
        ("n:=boolean", ["yes", "0"], [True, False]),
        ("n:=date", ["4 March 2024"], ["2024-03-04"]),
        ("n:=text", ["TRUE"], ["TRUE"]),
    ],
)
def test_a_heading_can_ask_for_a_type(read, heading, cells, values):
    assert column(read, heading, cells, cells) == values


@pytest.mark.parametrize(
    ("heading", "cell", "shown", "message"),
    [
        (
            "day",
            "3/4/2024",
            "03/04/2024",
            'line 2, column "day": "3/4/2024" could be 2024-04-03 or 2024-03-04',
        ),
        ("day:=date", "soon", "soon", '"soon" is not a date'),
        ("n:=number", "1,299", "1,299", "could be 1.299 or 1299"),
        ("n:=number", "2 or 3", "", "is not a number"),
        ("n:=number", "12 34", "", "is not a number"),
        ("n:=boolean", "maybe", "", "Write TRUE or FALSE"),
        ("n:=float", "1", "", 'line 1: the column "n:=float" must be'),
    ],
)
def test_a_cell_that_is_unclear_is_named(read, heading, cell, shown, message):
    with pytest.raises(TreeWrapperError, match=message):
        column(read, heading, [cell], [shown])


@pytest.mark.parametrize(
    ("sheet", "records"),
    [
        (
            "page,t,r.by,s.name / 1.html,A,ant,Acme / ,,bee, / ,B,cow,",
            [{"t": "A", "r": [{"by": "ant"}, {"by": "bee"}], "s": {"name": "Acme"}}, {"t": "B", "r": [{"by": "cow"}]}],
        ),
        (
            "page,t,r[].n,s.name / 1.html,A,5,Acme / 1.html,A,5,Acme",
            [{"t": "A", "r": [{"n": "5"}, {"n": "5"}], "s": {"name": "Acme"}}],
        ),
        (
            "page,t,r.by,r.re.by / 1.html,A,ant,bee / ,,,cow / ,,dog,",
            [{"t": "A", "r": [{"by": "ant", "re": [{"by": "bee"}, {"by": "cow"}]}, {"by": "dog"}]}],
        ),
        ("page,t,r.n:=number,r.tag,r.tag / 1.html,A,,, / ,,5,x,y", [{"t": "A", "r": [{"n": 5, "tag": ["x", "y"]}]}]),
        ("page,t,s{}.name,why:=note / 1.html,A,Acme,check this", [{"t": "A", "s": {"name": "Acme"}}]),
        # Nothing says that these nest.
        ("page,t,s.name / 1.html,A,x / 1.html,A,y / 2.html,,z", [{"t": "A", "s.name": "x"}, {"t": "A", "s.name": "y"}, {"s.name": "z"}]),
        ("page,p,p.old,No. of / 1.html,1,2,3 / ,,4,", [{"p": "1", "p.old": "2", "No. of": "3"}, {"p.old": "4"}]),
    ],
)  # fmt: skip
def test_dotted_columns(read, sheet, records):
    assert read(sheet) == records


def test_a_column_of_notes_is_named_once(read, tmp_path):
    page = "<ul><li>Assam</li><li>Sencha</li><li>Oolong</li></ul>"
    read("page,title,Remarks / 1.html,Assam,ask the shop / ,Sencha,check later / ,Oolong,why", page)
    done = treewrapper("learn", "labels.csv", "-o", "shop.json", cwd=tmp_path)
    assert done.returncode == 1
    assert 'lack 3 of the 3 values in the column "Remarks". If it holds notes' in done.stderr
    assert "check later" not in done.stderr

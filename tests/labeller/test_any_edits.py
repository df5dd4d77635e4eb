"""Whatever is done, in whatever order: it works or says why not, and the files hold all of it."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.errors import LabelError
from scrapy_treewrapper.labeller.examples import entries_of, marks_from
from scrapy_treewrapper.labeller.resuming import State
from scrapy_treewrapper.labeller.sheet import Sheet
from scrapy_treewrapper.labeller.workspace import Workspace
from scrapy_treewrapper.labels.files import read_entries
from tests.labeller.desk import Desk

CARD = """<li><h2><a href="/{n}">Tea {n}</a></h2><b>${n}.50</b><time>0{n}/03/2024</time>
    <dl><dt>Ann {n}</dt><dd>Good {n}</dd></dl><dl><dt>Bo {n}</dt><dd>Poor {n}</dd></dl></li>"""
PAGE = "<h1>Shop</h1><ul>" + "".join(CARD.format(n=n) for n in (1, 2, 3)) + "</ul>"


def possible_edits(state):
    found = state["found"]
    for field in (field["name"] for field in state["fields"]):
        yield "rename_field", {"field": field, "name": "other"}
        yield "remove_field", {"field": field}
        for action in ("set_list", "set_number", "set_date"):
            yield from ((action, {"field": field, "on": on}) for on in (True, False))
    for record, picks in enumerate(state["examples"]):
        last = {"record": record, "position": len(picks) - 1}
        yield from [("remove_value", last), ("remove_record", {"record": record})]
        yield from (("move_value", {**last, "target": target}) for target in (0, 9))
        yield from [("join_records", {"record": record})] * (record > 0)
    for row, shown in enumerate(found["rows"]):
        yield from [("accept_record", {"row": row}), ("reject_record", {"row": row})]
        for position, value in list(enumerate(shown["values"]))[-1:]:
            action = "flip_value" if isinstance(value["value"], bool) else "reject_value"
            yield action, {"row": row, "position": position}
            yield from [("reject_inner_record", {"row": row, "position": position})] * bool(value["inner"])
    for question in found["questions"]:
        yield from (("answer", {"key": question["key"], "choice": choice}) for choice in (0, 1))
    yield from (("confirm", {"key": doubt["key"]}) for doubt in found["doubts"] if doubt["key"])
    yield from [("accept_page", {})] * found["has_wrapper"]


CLICKS = st.tuples(
    st.sampled_from(["h1", "a", "b", "time", "dt", "dd"]),
    st.integers(0, 5),
    st.sampled_from([None, None, "Yes"]),
)


@settings(max_examples=40)
@given(
    st.lists(CLICKS, min_size=2, max_size=5),
    st.lists(CLICKS | st.integers(0, 10_000), min_size=3, max_size=8),
)
def test_the_files_hold_whatever_was_done(tmp_path_factory, clicks, later):
    folder = tmp_path_factory.mktemp("labels")
    sheets, path = [Sheet("1.html", as_page(PAGE, "http://shop.example/"))], folder / "labels.jsonl"
    desk = Desk(Workspace(sheets, marks_from([None], sheets), path, folder / "wrapper.json"))
    for step in (*clicks, *later):
        with suppress(LabelError):
            if isinstance(step, tuple):
                tag, nth, take = step
                desk.label(
                    f"//{tag}", tag, take, "reviews" * tag.startswith("d"), nth=nth % PAGE.count(f"</{tag}>")
                )
            elif edits := list(possible_edits(desk.ask("learn"))):
                action, details = edits[step % len(edits)]
                desk.do(action, **details)

    entries = read_entries(path, may_be_empty=True)
    examples = [entry.example_on(sheets[0].page) for entry in entries] or [None]
    resumed = State.read(path).restored(marks_from(examples, sheets), sheets)
    assert entries_of(resumed, sheets) == entries
    assert list(resumed.fields) == list(desk.workspace.marks.fields)
    while desk.ask("state")["can_undo"]:
        desk.ask("undo")
    assert path.read_text() == ""

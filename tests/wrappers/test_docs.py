"""The examples in docs/wrappers.md do what the page says."""

import json
import re
from pathlib import Path

import pytest

from scrapy_treewrapper.wrappers.cuts import CUTS
from scrapy_treewrapper.wrappers.reading import MARKUP, ONE_TEXT, SEVERAL_TEXTS
from tests.support.learning import extract
from tests.wrappers.written import written

TEXT = (Path(__file__).parents[2] / "docs" / "wrappers.md").read_text("utf-8")
ROWS = re.findall(r"^\| `(.*)` \| `(.*)` \| `(\[.*\])` \|$", TEXT, re.MULTILINE)
#: Parts of a file, with the keys that the page lists.
PARTS = [
    '"urls": ["shop.example/search*"]',
    '"records": {"each": "run", "paths": ["dt"]}',
    '"records": {"each": "element", "paths": ["tr"], "required": ["name"], "usual": ["name", "price", "link"]}',
    '"name": {"rules": [{"path": "h3 > a"}, {"path": "h3"}]}',
    '"tags": {"list": true, "rules": [{"path": "a.tag"}]}',
    '"price": {"bare": true, "rules": [{"path": "span.price"}]}',
    '"shelf": {"shared": true, "rules": [{"path": "h2"}]}',
    '"stars": {"gives": "count", "rules": [{"path": "i.star"}]}',
    """"price": {
      "rules": [{"path": "span.price"}],
      "stand_ins": [{"path": "b:caption('Price:') + span", "weight": 0.8}],
      "rivals": [{"path": "span:form('$9')", "weight": 0.2}]
    }""",
    '"next_page": {"rules": [{"path": "div.pager a", "read": "@href", "type": "link"}]}',
    '"next_page": {"rules": [{"path": "> .cursor"}], "parameter": "after"}',
    '"next_page": {"parameter": "page", "step": 1, "start": 1}',
    '"next_page": {"by_pager": true}',
]


def rule_of(cell):
    """A table's cell holds a path, a rule or a cut."""
    content = json.loads(cell) if cell.startswith("{") else {"path": cell}
    return content if "path" in content else {"path": "body", "cut": content}


@pytest.mark.parametrize(("markup", "cell", "values"), ROWS)
def test_an_example_in_a_table(markup, cell, values):
    wrapper = written({"values": {"list": True, "rules": [rule_of(cell)]}})
    assert extract(wrapper, markup) == [{"values": json.loads(values)}]


def test_every_source_and_cut_has_an_example():
    rules = [rule_of(cell) for _, cell, _ in ROWS]
    shown = {name for rule in rules for name in (rule.get("read", "text"), *rule.get("cut", ()))}
    assert shown >= {*ONE_TEXT, *SEVERAL_TEXTS, *MARKUP, *CUTS}


@pytest.mark.parametrize("block", [*re.findall(r'```json\n(".*?)```', TEXT, re.DOTALL), *PARTS])
def test_a_part_of_a_file_loads(block):
    ((key, value),) = json.loads(f"{{{block}}}").items()
    fields = dict.fromkeys(("name", "price", "link"), "b")
    is_field = key not in ("urls", "records", "next_page", "profile")
    content = (written(fields | {key: value}) if is_field else written(fields, **{key: value})).to_json()
    assert json.loads(json.dumps(content["fields"] if is_field else content))[key] == value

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


@pytest.mark.parametrize("block", re.findall(r'```json\n(".*?)```', TEXT, re.DOTALL))
def test_a_part_of_a_file_loads(block):
    ((key, value),) = json.loads(f"{{{block}}}").items()
    fields = dict.fromkeys(("name", "price", "link"), "b")
    is_field = key not in ("urls", "records", "next_page", "profile")
    content = (written(fields | {key: value}) if is_field else written(fields, **{key: value})).to_json()
    assert json.loads(json.dumps(content["fields"] if is_field else content))[key] == value

"""The examples in docs/values.md."""

import json
import re
from pathlib import Path

from scrapy_treewrapper.documents.exchange import Exchange
from scrapy_treewrapper.documents.page import page_of_text
from scrapy_treewrapper.storage.checked_json import Section
from scrapy_treewrapper.values import TYPE_KEYS, type_from_json

MANUAL = Path(__file__).parents[2] / "docs" / "values.md"


def test_each_rule_gives_the_value_that_the_manual_shows():
    page = page_of_text("<p>", "", Exchange({"Date": "Tue, 12 Mar 2024 15:00:00 GMT"}))
    rows = re.findall(r"^\| `(\{.*\})` \| `(.*)` \| `(.*)` \|$", MANUAL.read_text("utf-8"), re.MULTILINE)
    assert len(rows) > 20
    for rule, text, value in rows:
        read = type_from_json(Section(json.loads(rule), "rule", TYPE_KEYS)).read(text, page)
        assert json.dumps(read) == value, text

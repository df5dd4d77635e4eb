"""The examples in docs/values.md, and more of their kind."""

import json
import re
from pathlib import Path

from scrapy_treewrapper.documents.exchange import Exchange
from scrapy_treewrapper.documents.inputs import page_of_text
from scrapy_treewrapper.storage.checked_json import Section
from scrapy_treewrapper.values import TYPE_KEYS, type_from_json

MANUAL = Path(__file__).parents[2] / "docs" / "values.md"
MORE = """
| `{"type": "number"}` | `-R$ 5,00` | `-5.0` |
| `{"type": "number"}` | `12€34` | `12.34` |
| `{"type": "number"}` | `１，２８０円` | `1280` |
| `{"type": "number"}` | `2 1/4 cups` | `2.25` |
| `{"type": "number"}` | `99¢` | `0.99` |
| `{"type": "number"}` | `($5.00)` | `-5.0` |
| `{"type": "number"}` | `▼ 1.5%` | `-1.5` |
| `{"type": "number"}` | `<0.1%` | `null` |
| `{"type": "number"}` | `3.125` | `null` |
| `{"type": "number", "decimal_mark": "."}` | `3.125` | `3.125` |
| `{"type": "number", "currency": true}` | `Save 20% $38.76` | `38.76` |
| `{"type": "number", "currency": true}` | `Back in 3 weeks` | `null` |
| `{"type": "number", "alone": true}` | `Was $61 Now $41` | `null` |
| `{"type": "number", "alone": true}` | `$41 ($8.20/kg)` | `41` |
| `{"type": "number", "brackets": true}` | `(3,150)` | `-3150` |
| `{"type": "number", "per": 100}` | `4910` | `49.1` |
| `{"type": "number", "upper": true}` | `$10 - $20` | `20` |
| `{"type": "number", "ignores": ["range"]}` | `$10 - $20` | `10` |
| `{"type": "date"}` | `Posted March 4th, 2024 by Ann` | `"2024-03-04"` |
| `{"type": "date"}` | `2024年3月4日` | `"2024-03-04"` |
| `{"type": "date"}` | `1709553600` | `"2024-03-04"` |
| `{"type": "date", "order": "dmy"}` | `04/03/2024` | `"2024-03-04"` |
| `{"type": "date", "order": "dmy"}` | `31/02/2024` | `null` |
| `{"type": "date"}` | `4 Mar 19 replies` | `null` |
| `{"type": "date", "upper": true}` | `12 – 14 July 2025` | `"2025-07-14"` |
| `{"type": "date", "missing_year": "future"}` | `20 January` | `"2025-01-20"` |
| `{"type": "date", "with_time": true}` | `Yesterday at 10:05 PM` | `"2024-03-11T22:05:00"` |
| `{"type": "date", "with_time": true, "time_offset": "Z"}` | `2024-03-04T10:30+01:00` | `"2024-03-04T09:30:00Z"` |
| `{"type": "boolean"}` | `https://schema.org/InStock` | `true` |
| `{"type": "boolean"}` | `No` | `false` |
| `{"type": "boolean", "true_words": ["only left"]}` | `Only 3 left!` | `true` |
| `{"type": "boolean", "true_words": ["only left"]}` | `Ask in store` | `null` |
"""


def test_each_rule_gives_the_value_that_the_manual_shows():
    page = page_of_text("<p>", "", Exchange({"Date": "Tue, 12 Mar 2024 15:00:00 GMT"}))
    row = re.compile(r"^\| `(\{.*\})` \| `(.*)` \| `(.*)` \|$", re.MULTILINE)
    shown, more = row.findall(MANUAL.read_text("utf-8")), row.findall(MORE)
    assert len(shown) > 5
    assert len(more) > 20
    for rule, text, value in shown + more:
        read = type_from_json(Section(json.loads(rule), "rule", TYPE_KEYS)).read(text, page)
        assert json.dumps(read) == value, text

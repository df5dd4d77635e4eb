"""The HTML reports of `check` and `repair`, in a browser."""

import pytest

from scrapy_treewrapper import learn, read_labels
from tests.support.browser import chromium
from tests.support.cli import treewrapper
from tests.support.teashop import listing, new_listing, tea, teas, write_lines, write_listings

PHONE = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": True}


@pytest.fixture
def report(tmp_path):
    learn(read_labels(write_listings(tmp_path))).save(tmp_path / "shop.json")

    def opened(*arguments):
        treewrapper(*arguments, "--report", "report.html", cwd=tmp_path)
        browser.get((tmp_path / "report.html").as_uri())
        assert browser.execute_script("return document.documentElement.scrollWidth") <= PHONE["width"]
        return lambda selector: [one.text for one in browser.find_elements("css selector", selector)]

    with chromium() as browser:
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", PHONE)
        yield opened


def test_check_names_the_one_rejected_value_of_a_list(report, tmp_path):
    (tmp_path / "new.html").write_text(listing([tea(10, tags=["loose", "advert", "mild"]), *teas(3)[1:]]))
    entry = {"page": "new.html", "records": [tea(11)], "rejected_values": {"tags": ["advert"]}}
    write_lines(tmp_path / "new.jsonl", [entry])
    assert report("check", "shop.json", "new.jsonl")(".misses .found") == ["advert"]


def test_repair_shows_a_whole_record_before_and_after(report, tmp_path):
    (tmp_path / "new.html").write_text(new_listing(teas(2)))
    write_lines(tmp_path / "old.jsonl", teas(2))
    texts = report("repair", "shop.json", "new.html", "--feed", "old.jsonl", "-o", "new.json")
    assert "One whole record new.html" in texts("h2")
    cells, first = texts("table:has([data-head=Repaired]) td"), teas(2)[0]
    assert [cell.strip('"') for cell in cells[:6]] == [
        value for name in ("title", "price") for value in (first[name], "nothing", first[name])
    ]

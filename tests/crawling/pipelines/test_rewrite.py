import json

import pytest

from scrapy_treewrapper.rewriting import learn_rules
from tests.support.cli import scrapy

SPIDER = """
import dataclasses
import scrapy

@dataclasses.dataclass
class Product:
    description: str

class Spider(scrapy.Spider):
    name = "shop"
    custom_settings = {
        "ADDONS": {"scrapy_treewrapper.Addon": 500},
        "TREEWRAPPER_KEYWORDS": 0,
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
    }

    async def start(self):
        yield scrapy.Request(self.url)

    def parse(self, response):
        yield {"description": response.css("p").get(), "name": "<b>kept</b>"}
        yield {"description": ["<b>a</b>", "<span>b</span>"]}
        yield Product("<b>c</b>")
        yield {"description": "plain"}
        yield {"description": None}
        yield {"description": "<b>" * 3000}
"""


def crawl(folder, site, rewrite):
    site.pages["/"] = "<p><span><b>Green</b> tea</span></p>"
    (folder / "spider.py").write_text(SPIDER)
    setting = f"TREEWRAPPER_REWRITE={json.dumps(rewrite)}"
    options = ["-a", f"url={site.url()}", "-O", "items.jsonl", "-s", setting, "-L", "INFO"]
    addon = 'ADDONS={"scrapy_treewrapper.Addon": 500}'
    return scrapy("runspider", "spider.py", *options, "-s", addon, cwd=folder)


def test_named_fields_are_rewritten_in_a_crawl(tmp_path, site):
    learn_rules([("<b>a</b>", "<strong>a</strong>")]).save(tmp_path / "bold.json")
    learn_rules([("<p><span>a</span></p>", "<p>a</p>")]).save(tmp_path / "span.json")
    result = crawl(tmp_path, site, {"description": ["bold.json", "span.json"], "sumary": "bold.json"})
    assert result.returncode == 0, result.stderr
    items = [json.loads(line) for line in (tmp_path / "items.jsonl").read_text().splitlines()]
    wanted = [
        {"description": "<p><strong>Green</strong> tea</p>", "name": "<b>kept</b>"},
        {"description": ["<strong>a</strong>", "b"]},
        {"description": "<strong>c</strong>"},
        {"description": "plain"},
        {"description": None},
        {"description": "<b>" * 3000},
    ]
    assert sorted(items, key=str) == sorted(wanted, key=str)
    for outcome, count in {"changed": 3, "unchanged": 1, "failed": 1}.items():
        assert f"'treewrapper/rewrite/description/{outcome}': {count}" in result.stderr
    assert "limit of 2,048 levels" in result.stderr
    assert 'names "sumary", but no item had text' in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize(
    ("rewrite", "message"),
    [
        ({"description": "missing.json"}, "Cannot read the rules file missing.json"),
        ({"description": None}, "must name a rules file"),
    ],
)
def test_a_bad_setting_stops_the_crawl_at_the_start(tmp_path, site, rewrite, message):
    result = crawl(tmp_path, site, rewrite)
    assert result.returncode == 1
    assert message in result.stderr
    assert site.requested == []

import csv
import importlib
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.cli import scrapy

PROJECT = Path(__file__).parents[1] / "example_project"


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(PROJECT)
    return shutil.copytree(
        PROJECT, tmp_path / "project", ignore=shutil.ignore_patterns("output", "wrappers", "pages")
    )


def test_the_demo_gets_every_product_right(project, tmp_path):
    done = subprocess.run(
        [sys.executable, project / "demo.py"], cwd=tmp_path, capture_output=True, encoding="utf-8"
    )

    assert done.returncode == 0, done.stderr
    assert "WARNING" not in done.stderr
    assert '"Jasmine green tea"' in done.stdout
    records = map(
        json.loads, (project / "output" / "products.jsonl").read_text(encoding="utf-8").splitlines()
    )
    products = importlib.import_module("demo_site.catalogue").search("tea")
    for record, product in zip(sorted(records, key=lambda record: record["rank"]), products, strict=True):
        for field in ("title", "summary", "price", "rating", "code", "origin"):
            assert record[field] == getattr(product, field)
        assert record["tags"] == list(product.tags)
        assert record["description"].startswith(f"<p><strong>{product.title}.</strong> {product.summary}</p>")
        assert len(record["keywords"]) == 5


def test_the_steps_in_its_readme_work(project):
    commands = re.findall(r"^scrapy (.*)", (project / "README.md").read_text(), re.MULTILINE)
    with importlib.import_module("demo_site").serving() as site:
        for path in [*project.glob("labels/*.jsonl"), project / "shop" / "spiders" / "search.py"]:
            path.write_text(path.read_text().replace("http://127.0.0.1:8765", site))
        for command in commands:
            done = scrapy(*shlex.split(command), cwd=project)
            assert done.returncode == 0, done.stderr
    with open(project / "output" / "telescopes.csv", encoding="utf-8", newline="") as file:
        codes = sorted(row["code"] for row in csv.DictReader(file))
    assert codes == [
        product.code for product in importlib.import_module("demo_site.catalogue").search("telescope")
    ]

"""Runs the examples in the pages on rewriting and on the LR-Wrapper."""

import doctest
import json
import re
import shlex
from pathlib import Path

import pytest

from tests.support.cli import scrapy

DOCS = Path(__file__).parents[1] / "docs" / "papers"


@pytest.mark.parametrize("name", ["rewriting*.md", "lr.md"])
def test_the_examples_give_what_the_page_shows(name, tmp_path, monkeypatch):
    page = "".join(file.read_text(encoding="utf-8") for file in sorted(DOCS.glob(name), reverse=True))
    files = dict(re.findall(r'```\w+ title="(.+?)"\n(.*?)```', page, re.DOTALL))
    learned = {file: json.loads(text) for file, text in files.items() if file.endswith(".json")}
    for file in files.keys() - learned.keys():
        (tmp_path / file).write_text(files[file], encoding="utf-8")
    commands = re.findall(r"^\$ scrapy (treewrapper .*)\n((?:(?!\$ |```).*\n)*)", page, re.MULTILINE)
    assert commands
    for command, shown in commands:
        result = scrapy(*shlex.split(command), cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        assert doctest.OutputChecker().check_output(shown, result.stdout or result.stderr, doctest.ELLIPSIS)
    for file, shown in learned.items():
        assert shown.items() <= json.loads((tmp_path / file).read_text(encoding="utf-8")).items()
    monkeypatch.chdir(tmp_path)
    session = doctest.DocTestParser().get_doctest(page, {}, name, name, 0)
    assert doctest.DocTestRunner().run(session).failed == 0

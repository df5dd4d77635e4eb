"""Runs the examples in the pages on rewriting and on the LR-Wrapper."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from tests.support.cli import scrapy

DOCS = Path(__file__).parents[1] / "docs" / "papers"


@pytest.mark.parametrize("name", ["rewriting.md", "lr.md"])
def test_the_examples_give_what_the_page_shows(name, tmp_path):
    page = (DOCS / name).read_text(encoding="utf-8")
    for file, text in re.findall(r'```\w+ title="(.+?)"\n(.*?)```', page, re.DOTALL):
        (tmp_path / file).write_text(text, encoding="utf-8")
    commands = re.findall(r"^\$ scrapy (treewrapper .*)\n((?:(?!\$ |```).*\n)*)", page, re.MULTILINE)
    assert commands
    for command, shown in commands:
        result = scrapy(*shlex.split(command), cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        assert doctest.OutputChecker().check_output(shown, result.stdout or result.stderr, doctest.ELLIPSIS)

import subprocess
import sys

import pytest

from tests.support.cli import treewrapper


@pytest.fixture
def folder(tmp_path):
    files = {
        "old.xml": "<item><title>Tea</title><link>/tea</link></item>",
        "new.xml": "<item><link>/tea</link><title>Tea</title></item>",
        "edited.xml": "<item><link>/tea</link><title>TEA</title></item>",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def test_learn_then_apply_in_the_files_own_encoding(folder):
    learned = treewrapper("rewrite", "learn", "old.xml", "new.xml", "-o", "rules.json", cwd=folder)
    assert (learned.returncode, learned.stdout) == (0, "")
    assert "Learned translation rules for XML:\n  in <item>: $1:title $2:link -> $2 $1" in learned.stderr
    head = '<?xml version="1.0" encoding="ISO-8859-1"?>\n'
    (folder / "feed.xml").write_text(
        head + "<item><title>Thé &#33590;</title><link>/é</link></item>", "latin-1"
    )
    command = [sys.executable, "-m", "scrapy", "treewrapper", "rewrite", "apply", "rules.json", "feed.xml"]
    applied = subprocess.run(command, cwd=folder, capture_output=True, check=True)
    assert (
        applied.stdout.decode("latin-1") == head + "<item><link>/é</link><title>Thé &#33590;</title></item>\n"
    )
    untouched = treewrapper("rewrite", "apply", "rules.json", "new.xml", cwd=folder)
    assert untouched.stderr == "No rule changed anything in new.xml.\n"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("learn old.xml edited.xml -o rules.json", 1, '"Tea" is gone and "TEA" is new'),
        ("learn old.xml missing.xml -o rules.json", 1, "Cannot read the page missing.xml"),
        ("learn old.xml new.xml edited.xml -o rules.json", 2, "edited.xml has no AFTER"),
        ("learn old.xml new.xml -o new.xml", 2, "would be overwritten"),
        ("apply rules.json old.xml", 1, "rules.json, line 1"),
    ],
)
def test_a_failure_is_explained_and_leaves_the_rules_file_alone(folder, arguments, status, message):
    (folder / "rules.json").write_text(old := '{"format": "treewrapper-rules", cut short')
    result = treewrapper("rewrite", *arguments.split(), cwd=folder)
    assert (result.returncode, result.stdout) == (status, "")
    assert message in result.stderr
    assert "Traceback" not in result.stderr
    assert (folder / "rules.json").read_text() == old

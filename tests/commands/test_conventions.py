"""What holds for every subcommand: help, wrong use, progress, Ctrl-C and failing output."""

import os
import select
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

from scrapy_treewrapper.commands import ACTIONS, SUBCOMMANDS
from tests.support.bookshop import list_page, save_wrapper, stock
from tests.support.cli import treewrapper
from tests.support.server import Reply

ALL = [f"{name} {action}" for name in SUBCOMMANDS for action in ACTIONS.get(name, [""])]
COMMAND = [sys.executable, "-m", "scrapy", "treewrapper"]


@pytest.fixture(autouse=True)
def wrapper(tmp_path):
    save_wrapper(tmp_path, "paged")


@contextmanager
def on_a_terminal(*arguments, cwd):
    """Yields the process, and a function that reads its standard error until some text appears."""
    ours, theirs = pytest.importorskip("pty").openpty()
    process = subprocess.Popen(
        [*COMMAND, *arguments],
        cwd=cwd,
        stdout=subprocess.DEVNULL,
        stderr=theirs,
        start_new_session=True,
        # A test run in the background ignores Ctrl-C, and the command would inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )

    def wait_for(text):
        shown = b""
        while text.encode() not in shown:
            assert select.select([ours], [], [], 30)[0], shown
            shown += os.read(ours, 4096)
            assert len(shown) < 10_000, shown
        assert b"Traceback" not in shown

    try:
        yield process, wait_for
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


@pytest.mark.parametrize("name", ALL)
def test_help_has_an_example(tmp_path, name):
    done = treewrapper(*name.split(), "--help", cwd=tmp_path)
    assert done.returncode == 0
    assert f"example:\n  scrapy treewrapper {name.strip()} " in done.stdout
    assert "default: DEBUG" not in done.stdout


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("crawl paged.json URL --max-page 2", 2, "--max-page 2"),
        ("crawl paged.json URL -L loud", 2, "the log level is"),
        ("crawl paged.json URL -s DOWNLOAD_DELAY=1s", 2, "DOWNLOAD_DELAY must be a number"),
        ("crawl paged.json URL -s ROBOTSTXT_OBEY=no", 2, "ROBOTSTXT_OBEY must be True or False"),
        ("crawl URL paged.json", 2, "comes first"),
        ("crawl paged.json", 2, "give the URL"),
        ("crawl paged.json URL --keep title", 2, "a crawl that has no wrapper"),
        ("crawl URL --rename title", 2, "OLD=NEW"),
        ("crawl URL --keep colour", 1, 'There is no field "colour"'),
        ("crawl URL.gone", 1, "status 404"),
        ("repair paged.json URL -o paged.json", 2, "would be overwritten"),
        ("repair paged.json URL -o new.json --may-lose titel", 2, 'Did you mean "title"'),
        ("suggest URL -o new.json --save-labels new.json", 2, "name the same file"),
        ("suggest URL -o new.json --save-labels new.csv", 1, "Name a .jsonl file"),
        ("suggest URL -o new.json --list 9", 1, "there is no list 9"),
        ("crawl paged.json URL -L info --max-pages 1", 0, "Spider opened"),
        ("extract paged.json URL --logfile no/such.log", 1, "such.log: No such file"),
        ("extract paged.json shop.example/list", 1, "If it is an address, start it with https://"),
        ("extract paged.json 1.html --url shop.example", 2, "does not start with http"),
        ("extract paged.json URL.json", 1, "is JSON, and paged.json is for HTML pages"),
        ("extract paged.json URL.cut", 1, "the page broke off"),
        ("learn URL title=Atlas -o wrappers/", 2, "is a folder"),
    ],
)
def test_slips_are_explained(site, tmp_path, arguments, status, message):
    url = stock(site)
    site.pages["/list/1.json"] = Reply("{}", content_type="application/json")
    site.pages["/list/1.cut"] = Reply("<p>", headers={"Content-Length": 999})
    done = treewrapper(*arguments.replace("URL", url).split(), cwd=tmp_path)
    assert done.returncode == status
    assert message in done.stderr
    assert "Traceback" not in done.stderr
    assert os.listdir(tmp_path) == ["paged.json"]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("name", ["extract", "crawl"])
def test_a_full_disk_is_a_failure(site, tmp_path, name):
    with open("/dev/full", "w") as full:
        command = [*COMMAND, name, "paged.json", stock(site)]
        done = subprocess.run(command, cwd=tmp_path, stdout=full, stderr=subprocess.PIPE, text=True)
    [line] = done.stderr.splitlines()
    assert done.returncode == 1
    assert "No space left" in line


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("learn URL title=Atlas -o new.json", "Downloaded 0 of 1 page"),
        ("crawl paged.json URL", "0 records"),
        ("crawl URL", "Downloaded 0 of 1 page"),
    ],
)
def test_a_slow_download_shows_progress_and_can_be_stopped(site, tmp_path, arguments, status):
    asked, released = threading.Event(), threading.Event()

    def slowly(request):
        asked.set()
        released.wait(60)
        return list_page(1)

    site.pages["/slow"] = slowly
    arguments = arguments.replace("URL", site.url("/slow")).split()
    with on_a_terminal(*arguments, cwd=tmp_path) as (process, wait_for):
        wait_for(status)
        assert asked.wait(30)
        os.killpg(process.pid, signal.SIGINT)  # As a terminal sends it.
        if arguments[2:]:  # A crawl's first look at a site is not waited for.
            wait_for("Ctrl-C again")
            os.killpg(process.pid, signal.SIGINT)
        wait_for("Interrupted.")
        assert process.wait(30) == 130
    released.set()
    assert os.listdir(tmp_path) == ["paged.json"]

"""`crawl` run unattended: it destroys nothing, and exits with 0 only if it is whole."""

import json
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest
import scrapy
from pyftpdlib.authorizers import DummyAuthorizer
from pyftpdlib.handlers import FTPHandler
from pyftpdlib.ioloop import IOLoop
from pyftpdlib.servers import FTPServer

from tests.crawling.test_verdict import LOGIN, page
from tests.support.bookshop import list_page, save_wrapper, stock, titles
from tests.support.cli import treewrapper
from tests.support.server import Reply, Site

QUICK = ["-s", "RETRY_ENABLED=0", "-s", "TREEWRAPPER_KEYWORDS=0"]
JOB = ["-s", "JOBDIR=job"]


@pytest.fixture
def run(tmp_path):
    save_wrapper(tmp_path, "paged")
    return lambda *arguments: treewrapper("crawl", "paged.json", *arguments, *QUICK, cwd=tmp_path)


def titles_in(path):
    return [json.loads(line)["title"] for line in path.read_text().splitlines()]


def files_in(folder):
    return sorted(path.name for path in folder.iterdir() if path.name != "paged.json")


@contextmanager
def held_at_page_3(site, folder, *arguments, path="/list/3", **options):
    """A crawl that waits for its third page until the block ends."""
    arrived, released, third = threading.Event(), threading.Event(), site.pages[path]
    site.pages[path] = lambda request: (arrived.set(), released.wait(90), third)[-1]
    command = [sys.executable, "-m", "scrapy", "treewrapper", "crawl", "paged.json", *arguments, *QUICK]
    with subprocess.Popen(command, cwd=folder, **options) as process:
        try:
            assert arrived.wait(90)
            yield process
        finally:
            released.set()


def test_only_a_whole_crawl_replaces_a_feed(site, run, tmp_path):
    first, feed = stock(site), tmp_path / "books.jsonl"
    feed.write_text("yesterday\n")
    feed.chmod(0o600)
    third, site.pages["/list/3"] = site.pages["/list/3"], Reply(status=503)

    done = run(first, "-O", "books.jsonl")
    assert (done.returncode, feed.read_text()) == (1, "yesterday\n")
    assert titles_in(tmp_path / "books.partial.jsonl") == titles(6)
    assert "books.partial.jsonl" in done.stderr

    site.pages["/list/3"] = third
    assert run(first, "-O", feed.as_uri()).returncode == 0
    assert (titles_in(feed), feed.stat().st_mode & 0o777) == (titles(9), 0o600)
    assert files_in(tmp_path) == ["books.jsonl", "books.partial.jsonl"]


@pytest.fixture
def ftp(tmp_path):
    """A server's folder, and its address."""
    (folder := tmp_path / "remote").mkdir()
    users = DummyAuthorizer()
    users.add_user("ann", "hunter2", str(folder), perm="elawm")
    server = FTPServer(("127.0.0.1", 0), type("Handler", (FTPHandler,), {"authorizer": users}), IOLoop())
    is_done = threading.Event()

    def serve():
        while not is_done.is_set():
            server.ioloop.loop(timeout=0.05, blocking=False)
        server.close_all()

    (thread := threading.Thread(target=serve)).start()
    yield folder, f"ftp://ann:hunter2@127.0.0.1:{server.address[1]}"
    is_done.set()
    thread.join()


@pytest.mark.parametrize("job", [[], JOB])
def test_only_a_whole_crawl_replaces_a_remote_feed(site, run, tmp_path, ftp, job):
    first, feed = stock(site), ftp[0] / "books.jsonl"
    options = [first, "-O", f"{ftp[1]}/books.jsonl", "-s", f"FEED_TEMPDIR={tmp_path}", *job]
    feed.write_text("yesterday\n")
    third, site.pages["/list/3"] = site.pages["/list/3"], Reply(status=503)

    done = run(*options)
    (draft,) = tmp_path.rglob("partial-*")
    assert (done.returncode, feed.read_text(), titles_in(draft)) == (1, "yesterday\n", titles(6))
    assert str(draft) in done.stderr
    assert "hunter2" not in done.stderr

    site.pages["/list/3"] = third
    assert run(*options).returncode == 0
    assert titles_in(feed) == titles(9)


def test_records_that_cannot_be_sent_are_kept(site, run, tmp_path, ftp):
    wrong = ftp[1].replace("ann:", "bob:")
    done = run(stock(site), "-O", f"{wrong}/books.jsonl", "-s", f"FEED_TEMPDIR={tmp_path}")
    (draft,) = tmp_path.glob("partial-*")
    assert (done.returncode, titles_in(draft)) == (1, titles(9))
    assert f"The records are in {draft}" in done.stderr
    assert "hunter2" not in done.stderr


def test_a_site_that_is_down_costs_nothing_and_gets_one_line(run, tmp_path):
    with Site() as closed:
        url = closed.url("/list/1")
    (tmp_path / "books.csv").write_text("yesterday\n")
    done = treewrapper("crawl", "paged.json", url, "-O", "books.csv", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "books.csv").read_text()) == (1, "yesterday\n")
    assert files_in(tmp_path) == ["books.csv"]
    assert [line for line in done.stderr.splitlines() if url in line or "refused" in line.lower()] == [
        f"  Cannot download {url}: the connection was refused. Check the address, and that the server is running."
    ]
    assert len(done.stderr.splitlines()) == 4


def test_appending_keeps_a_file_valid(site, run, tmp_path):
    (tmp_path / "books.jsonl").write_text('{"title": "Old"}')
    assert run(stock(site, 1), "-o", "books.jsonl").returncode == 0
    assert titles_in(tmp_path / "books.jsonl") == ["Old", *titles(3)]

    (tmp_path / "books.json").write_text("[]")
    done = run(site.url("/list/1"), "-o", (tmp_path / "books.json").as_uri())
    assert (done.returncode, (tmp_path / "books.json").read_text()) == (1, "[]")


def test_a_second_crawl_on_one_feed_or_job_is_refused(site, run, tmp_path):
    first = stock(site)
    with held_at_page_3(site, tmp_path, first, "-o", "books.jsonl", *JOB) as process:
        for shared in ["-O", "./books.jsonl"], JOB:
            done = run(first, *shared)
            assert (done.returncode, done.stdout) == (1, "")
            assert "Another crawl is writing" in done.stderr
    assert (process.returncode, titles_in(tmp_path / "books.jsonl")) == (0, titles(9))


@pytest.mark.parametrize("exists", [False, True])
def test_a_job_goes_on_with_the_feed_that_it_was_to_replace(site, run, tmp_path, exists):
    options, feed = [stock(site, 6), "-O", "books.jsonl", *JOB], tmp_path / "books.jsonl"
    if exists:
        feed.write_text('{"title": "Old"}\n')
    with held_at_page_3(site, tmp_path, *options) as process:
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130
    assert (titles_in(feed) == ["Old"]) == exists
    assert (run(*options).returncode, titles_in(feed)) == (0, titles(18))
    again = run(*options)
    assert (again.returncode, titles_in(feed), "had finished" in again.stderr) == (1, titles(18), True)


@pytest.mark.skipif(scrapy.version_info < (2, 20), reason="Before, a second Ctrl-C killed the job.")
@pytest.mark.parametrize("path", ["/list/1", "/list/3", "/book/4", "/book/6"])
def test_a_resumed_job_has_the_downloads_that_a_second_ctrl_c_dropped(site, run, tmp_path, path):
    save_wrapper(tmp_path, "detail")
    options = [stock(site, 4), "--follow", "link=detail.json", "-o", "books.jsonl", *JOB]
    options += ["-s", "CONCURRENT_REQUESTS_PER_DOMAIN=1"]  # So that some also wait for their turn.
    logged = {"stderr": subprocess.PIPE, "text": True}
    with held_at_page_3(site, tmp_path, *options, "-L", "INFO", path=path, **logged) as process:
        process.send_signal(signal.SIGINT)
        next(line for line in process.stderr if "Closing spider" in line)
        process.send_signal(signal.SIGINT)
        process.communicate()
    assert (process.returncode, run(*options).returncode) == (130, 0)
    assert sorted(titles_in(tmp_path / "books.jsonl")) == sorted(titles(12))


@pytest.mark.parametrize(("number", "reply"), [(1, Reply(status=503)), (2, Reply(status=503)), (2, LOGIN)])
def test_a_resumed_job_asks_again_for_a_page_that_failed(site, run, tmp_path, number, reply):
    options, path = [stock(site), "-o", "books.jsonl", *JOB], f"/list/{number}"
    healthy, site.pages[path] = site.pages[path], reply
    assert [run(*options).returncode for _ in range(2)] == [1, 1]
    site.pages[path] = healthy
    assert (run(*options).returncode, titles_in(tmp_path / "books.jsonl")) == (0, titles(9))


def test_a_job_that_was_killed_or_lost_its_feed_is_not_resumed(site, run, tmp_path):
    first = stock(site, 6)
    with held_at_page_3(site, tmp_path, first, "-o", "books.jsonl", *JOB) as process:
        process.kill()
    done = run(first, "-o", "books.jsonl", *JOB)
    assert (done.returncode, "was killed" in done.stderr) == (1, True)

    assert run(first, "-o", "/dev/full:jsonl", "-s", "JOBDIR=other").returncode == 1
    done = run(first, "-s", "JOBDIR=other")
    assert (done.returncode, "could not write its feed" in done.stderr) == (1, True)


def unlabelled(folder, *arguments):
    done = treewrapper("crawl", *arguments, "--keep", "title", "-O", "books.jsonl", cwd=folder)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in (folder / "books.jsonl").read_text().splitlines()]


def test_with_no_labels_no_page_is_skipped_and_only_the_kept_columns_come(site, tmp_path):
    for here in range(1, 6):
        numbers = " ".join(f"<a href='/list/{n}'>{n}</a>" for n in range(1, 6))
        arrows = f"<a href='/list/{here + 1}'>›</a> <a href='/list/5'>»</a>" if here < 5 else ""
        others = "<a href='/events/2025/02'>Next</a> <a rel='next' href='/blog/on-maps'>On maps</a>"
        site.pages[f"/list/{here}"] = page(here, numbers + arrows).replace("<footer>", f"<footer>{others}")
    assert unlabelled(tmp_path, site.url("/list/1")) == [{"title": title} for title in titles(15)]


def test_with_no_labels_lists_are_paged_though_the_first_ones_are_short(site, tmp_path):
    site.pages = {f"/find?q={n}": list_page(n, "/find?q=8&page=2" if n == 8 else None) for n in range(1, 10)}
    site.pages["/find?q=8&page=2"] = list_page(10)
    queries = [word for n in range(1, 10) for word in ("--query", n)]
    found = unlabelled(tmp_path, site.url("/find?q={query}"), *queries)
    assert sorted(found, key=str) == sorted(({"title": title} for title in titles(30)), key=str)


@pytest.mark.parametrize(
    ("html", "said"),
    [
        (LOGIN, "asks for a login"),
        (LOGIN.replace("Sign in", "Bookshop"), "asks for a login"),
        (
            LOGIN.partition("<form")[0].replace("Sign in", "Shop")
            + "We use cookies. <button>Accept</button>",
            "consent",
        ),
    ],
    ids=["login", "untitled login", "consent"],
)
def test_with_no_labels_the_menu_of_a_closed_door_is_no_list(site, tmp_path, html, said):
    site.pages["/"] = html
    done = treewrapper("crawl", site.url(), cwd=tmp_path)
    assert (done.returncode, done.stdout, said in done.stderr) == (1, "", True)

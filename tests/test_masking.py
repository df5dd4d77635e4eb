"""Keys and tokens in addresses reach no message, report or file name, and every record keeps them."""

import json
import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

import scrapy_treewrapper as tw
from scrapy_treewrapper.labels.page_store import PageStore
from scrapy_treewrapper.privacy.masking import masked, masked_message
from tests.support.bookshop import list_page, save_wrapper, titles
from tests.support.cli import treewrapper
from tests.support.crawl import crawl
from tests.support.server import Reply

KEY = "hunter2swordfish"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("https://ada:p@ss@a.example/x", "https://***@a.example/x"),
        ("At https://a.example/?q=tea&api_key=abc.", "At https://a.example/?q=tea&api_key=***."),
        ("(/cart?SID=1&amp;accessToken=x.y.z)", "(/cart?SID=***&amp;accessToken=***)"),
        ("'/a;jsessionid=0A1B?page=2'", "'/a;jsessionid=***?page=2'"),
        ("https://a.example/#access_token=abc", "https://a.example/#access_token=***"),
        ("?PHPSESSID=abc&X-Amz-Signature=1f&apikey=k", "?PHPSESSID=***&X-Amz-Signature=***&apikey=***"),
        ("?appid=0cc175b9c0f1b6a831c399e269772661", "?appid=***"),
        ("?next=%2Fcart%3Fsid%3D1&page=2", "?next=***&page=2"),
        ("https://a.example/feed/9fQ2xLm8Zp4Rt7Vb1Nc6/all.json", "https://a.example/feed/***/all.json"),
        ("https://a.example/(S(lit3py55t21z5v55vlm25s55))/a.aspx", "https://a.example/(S(***))/a.aspx"),
        ("https://a.example/token/abc12345/list", "https://a.example/token/***/list"),
    ],
)
def test_what_is_masked(text, shown):
    assert masked(text) == shown


@pytest.mark.parametrize(
    "text",
    [
        "https://a.example/search?q=tea&page=3&sort_key=price&keywords=green+tea&author=ann&side=left",
        "https://a.example/Apple-iPhone-15-Pro-256GB-MTV13ZD-A/dp/B0CHX1W1XY?ref=sr_1_3",
        "https://a.example/SamsungGalaxyS23Ultra5G/internationalization-frameworks-2024",
        "https://a.example/p/507f1f77bcf86cd799439011?id=123e4567-e89b-12d3-a456-426614174000",
        "https://a.example/@ann/status/1234567890123456789012/key/features",
        "https://a.example/wiki/%E7%B7%91%E8%8C%B6%E7%B7%91%E8%8C%B6?q=%E7%B7%91%E8%8C%B6%E7%B7%91%E8%8C%B6",
        "https://a.example/search?q={query}&key=",
        "Wrote /tmp/0cc175b9c0f1b6a831c399e269772661/shop.json, as ann@a.example asked, with key=3.",
    ],
)
def test_what_stays_readable(text):
    assert masked(text) == text


@pytest.mark.parametrize(
    ("letters", "length"),
    [
        (string.hexdigits[:16], 32),
        (string.ascii_letters + string.digits, 24),
        (string.ascii_letters + string.digits + "-_", 43),
        (string.ascii_lowercase + string.digits, 26),
    ],
)
def test_nearly_every_random_token_is_known_without_a_name(letters, length):
    draw = random.Random(1)
    tokens = ["".join(draw.choices(letters, k=length)) for _ in range(500)]
    assert sum(token in masked(f"https://a.example/{token}/") for token in tokens) < 25


PARTS = st.sampled_from([*"?&;#=/@:. \n*a1", "https://", "key", "sid=", "9fQ2xLm8Zp4Rt7Vb1Nc6"])


@given(st.lists(PARTS).map("".join))
def test_a_message_may_be_masked_twice(text):
    assert masked(masked(text)) == masked(text)


def test_a_command_to_paste_says_what_it_lacks():
    shown = masked_message("Try:\n  scrapy treewrapper suggest 'https://a.example/?key=k'\nDone.")
    assert shown.splitlines()[2:] == ["  (Before you run that, put your own value in place of ***.)", "Done."]
    assert masked_message(shown) == shown


def names_in(folder):
    return " ".join(str(path.relative_to(folder)) for path in folder.rglob("*"))


def test_a_crawls_warnings_and_saved_pages(site, tmp_path):
    site.pages[f"/list/1?key={KEY}"] = "<p>A new design</p>"
    url = site.url(f"/list/1?key={KEY}")
    folders = {"failed_pages_dir": tmp_path / "failed", "sample_dir": tmp_path / "sample"}
    result = crawl(urls=[url], wrappers=[save_wrapper(tmp_path, "books")], **folders)
    said = "\n".join(result.warnings + result.errors)
    assert "/list/1?key=***" in said
    assert KEY not in said + names_in(tmp_path)
    assert PageStore([str(tmp_path / "failed")]).find(url).read().url == url


def test_the_commands(site, tmp_path):
    site.pages[f"/list/1?key={KEY}"] = list_page(1, links={n: f"/book/{n}?sid={KEY}" for n in (1, 2, 3)})
    site.pages[f"/down?key={KEY}"] = Reply(status=503)
    url, down = site.url(f"/list/1?key={KEY}"), site.url(f"/down?key={KEY}")
    save_wrapper(tmp_path, "books")
    records = [{"title": titles(1)[0], "link": f"/book/2?sid={KEY}"}]
    (tmp_path / "labels.jsonl").write_text(json.dumps({"page": url, "records": records}))

    def run(*arguments):
        done = treewrapper(*arguments, cwd=tmp_path)
        assert KEY not in done.stderr
        return done

    assert "key=***" in run("check", "books.json", "labels.jsonl", "--report", "check.html").stderr
    assert "sid=***" in (shown := run("repair", "books.json", url, "--report", "repair.html").stdout)
    run("suggest", url, "--keep", "title", "--save-labels", "saved.jsonl")
    assert "key=***" in run("show", "books.json", url).stderr
    crawled = run("crawl", "books.json", url, down, "-L", "DEBUG")
    assert json.loads(crawled.stdout.splitlines()[0])["link"] == site.url(f"/book/1?sid={KEY}")

    written = [(tmp_path / name).read_text() for name in ("check.html", "repair.html", "saved.jsonl")]
    assert KEY not in "".join([shown, *written, names_in(tmp_path)])
    assert tw.read_labels(tmp_path / "saved.jsonl")[0].page.url == url


def test_a_page_that_the_first_release_saved_is_found(tmp_path):
    url = "https://shop.example/list?key=abc"
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages" / "shop-example-list-key-abc-46515887.html").write_text(list_page(1))
    (tmp_path / "labels.jsonl").write_text(json.dumps({"page": url, "records": [{"title": titles(1)[0]}]}))
    assert tw.read_labels(tmp_path / "labels.jsonl")[0].page.source == list_page(1)
    assert PageStore([str(tmp_path / "pages")]).find(url) is not None

"""Requests as browsers copy them, and where their secrets go."""

import json
import shlex

import pytest
import scrapy
from hypothesis import given
from hypothesis import strategies as st

import scrapy_treewrapper as tw
from scrapy_treewrapper.crawling.sessions.curl import read_curl
from scrapy_treewrapper.crawling.sessions.shell_words import words_of
from tests.support.bookshop import list_page, save_wrapper, stock
from tests.support.cli import treewrapper
from tests.support.crawl import crawl
from tests.support.server import Reply, Site

URL = "https://shop.example/api?q=caf%C3%A9&tags[]=a"
BODY = {"words": "it's 100% thé!"}
BASH = r"""curl 'https://shop.example/api?q=caf%C3%A9&tags\[\]=a' \
  -H 'accept: */*' \
  -H 'content-type: application/json' \
  -b 'sid=k3y-0451; cart={"n": 1}' \
  -H 'if-none-match: "abc"' \
  -H 'x-api-key: 77' \
  --data-raw $'{"words":"it\'s 100% th\u00e9\u0021"}'"""
COPIES = {
    "Chrome, bash": BASH,
    "Chrome, cmd": r"""curl ^"https://shop.example/api?q=caf^%^C3^%^A9^&tags^\[^\]=a^" ^
  -H ^"accept: */*^" ^
  -H ^"content-type: application/json^" ^
  -b ^"sid=k3y-0451; cart=^{^\^"n^\^": 1^}^" ^
  -H ^"x-api-key: 77^" ^
  --data-raw ^"^{^\^"words^\^":^\^"it's 100^% th^é^!^\^"^}^" """,
    "Firefox, POSIX": r"""curl 'https://shop.example/api?q=caf%C3%A9&tags[]=a' --globoff --compressed -X POST \
-H 'Accept: */*' -H 'Accept-Encoding: gzip, deflate, br, zstd' -H 'Content-Type: application/json' \
-H 'Connection: keep-alive' -H 'Cookie: sid=k3y-0451; cart={"n": 1}' -H 'X-Api-Key: 77' -H 'TE: trailers' \
--data-raw $'{"words":"it\'s 100% th\xe9\041"}'""",
    "Firefox, Windows": (
        'curl "https://shop.example/api?q=caf"%"C3"%"A9&tags[]=a" --globoff -X POST -H "Accept: */*" '
        '-H "Content-Type: application/json" -H "Cookie: sid=k3y-0451; cart={""n"": 1}" -H "X-Api-Key: 77" '
        """--data-raw "{""words"":""it's 100"%" thé!""}" """
    ),
}


def saved(tmp_path, content):
    (path := tmp_path / "request.txt").write_bytes(content.encode() if isinstance(content, str) else content)
    return str(path)


@pytest.mark.parametrize(
    "content",
    [*COPIES.values(), BASH.replace("\n", "\r\n").encode("utf-8-sig"), f"\n$ {BASH}\n\n".encode("utf-16")],
    ids=[*COPIES, "Notepad", "PowerShell"],
)
def test_each_copy_is_the_same_request(tmp_path, content):
    call, headers, cookies = read_curl(saved(tmp_path, content))
    assert (call.url, call.method, json.loads(call.body)) == (URL, "POST", BODY)
    assert call.headers == (("Content-Type", "application/json"),)
    assert headers == {"accept": "*/*", "x-api-key": "77"}
    assert cookies == {"sid": "k3y-0451", "cart": '{"n": 1}'}


@given(st.lists(st.text(st.characters(exclude_characters="\r", codec="utf-8")), max_size=5))
def test_quoted_words_come_back(words):
    assert words_of(shlex.join(["curl", "-g", *words])) == ["curl", "-g", *words]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", 'does not start with "curl"'),
        ('fetch("https://shop.example/", {"headers": {"cookie": "k3y-0451"}})', 'does not start with "curl"'),
        ("curl 'https://shop.example/' -b 'sid=k3y-0451", "never closed"),
        ("curl 'https://shop.example/a' ;\ncurl 'https://shop.example/b'", "several requests"),
        ("curl 'file:///etc/hosts'", "no http"),
        ("curl 'https://shop.example/' --config k3y-0451", "option --config"),
    ],
)
def test_a_bad_copy_is_refused_without_being_shown(tmp_path, content, cause):
    with pytest.raises(tw.TreeWrapperError, match=f"request.txt: .*{cause}") as refusal:
        read_curl(saved(tmp_path, content))
    assert "k3y" not in str(refusal.value)


def test_secrets_go_to_their_site_alone(site, tmp_path):
    heard = {}

    def listening(name, reply):
        def answer(request):
            heard[name] = (
                request.headers["Cookie"],
                request.headers["X-Key"],
                request.headers["Authorization"],
            )
            return reply

        return answer

    class Visiting(scrapy.Spider):
        name = "visiting"

        def parse(self, response):
            yield from response.follow_all(css="a")

    with Site() as other:
        links = f'<a href="/two">2</a><a href="/out">3</a><a href="{other.url("/linked")}">4</a>'
        site.pages["/"] = listening("first", Reply(links, headers={"Set-Cookie": "sid=renewed"}))
        site.pages["/two"] = listening("second", "<p>Two</p>")
        site.pages["/out"] = Reply(status=302, headers={"Location": other.url("/redirected")})
        other.pages |= {f"/{name}": listening(name, "<p>Other</p>") for name in ("linked", "redirected")}
        request = saved(tmp_path, f"curl '{site.url()}' -b 'sid=old; a=b' -H 'X-Key: k' -u me:word")
        crawl(Visiting, [site.url()], curl_file=request)

    login = "Basic bWU6d29yZA=="
    assert heard["first"] == ("sid=old; a=b", "k", login)
    assert heard["second"] == ("sid=renewed; a=b", "k", login)
    for name in ("linked", "redirected"):  # Cookies that a site sets are shared by its host's ports.
        assert heard[name] in (("sid=renewed", None, None), (None, None, None))


@pytest.mark.parametrize(
    "refusal",
    [
        Reply("Forbidden", 403),
        Reply(status=302, headers={"Location": "/account/login"}),
        Reply("<h1>Sign in</h1><form method=post><input name=u><input type=password name=p></form>"),
        Reply('{"error": "token expired"}', content_type="application/json"),
    ],
)
def test_a_session_that_ends_midway_is_not_taken_for_a_redesign(site, tmp_path, refusal):
    request = saved(tmp_path, f"curl '{stock(site)}' -b 'sid=k3y-0451'")
    site.pages |= {"/list/2": refusal, "/account/login": list_page(3)}
    done = treewrapper("crawl", save_wrapper(tmp_path, "paged"), "--curl", request, cwd=tmp_path)
    assert done.returncode == 1
    assert len(done.stdout.splitlines()) == 3
    assert "expired" in done.stderr
    assert "repair" not in done.stderr

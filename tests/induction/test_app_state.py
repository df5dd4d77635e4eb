"""Records in the state of a web framework, in XML, and in other wrappings."""

import json
from email.message import EmailMessage
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scrapy.http import TextResponse

import scrapy_treewrapper as tw
from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.values.links import absolute
from tests.support.cli import treewrapper
from tests.support.server import Reply

URL = "https://shop.example/list"
FIRST = [("Kettle", "Hob & Co", 20), ("Whisk", "Wirex", 4), ("Ladle", "Hob & Co", 7)]
LATER = [("Théière", "Clay", 31), ("Sieve", "Mesh", 31), ("Funnel", "Clay", 2)]


def records(rows):
    return [{"name": name, "maker": maker, "price": price} for name, maker, price in rows]


def flight(rows):
    notes = "".join(f"{n + 10:x}:T{len(row[1].encode()):x},{row[1]}" for n, row in enumerate(rows))
    wares = [one | {"maker": f"${n + 10:x}", "gone": "$undefined"} for n, one in enumerate(records(rows))]
    text = f'1:I[7,["a.js"],"Shop"]\n0:["$","$L1",null,{{"wares":"$2"}}]\n{notes}2:{json.dumps(wares)}\n'
    pushes = (
        f"<script>self.__next_f.push([1,{json.dumps(text[n : n + 70])}])</script>"
        for n in range(0, len(text), 70)
    )
    return "<script>(self.__next_f=self.__next_f||[]).push([0])</script>" + "".join(pushes)


def nuxt_3(rows):
    entries = [["Reactive", 1], {"wares": 2}, []]

    def index(value):
        if value not in entries:
            entries.append(value)
        return entries.index(value)

    entries[2] += [index({key: index(value) for key, value in one.items()}) for one in records(rows)]
    return f'<script type="application/json" id="__NUXT_DATA__">{json.dumps(entries)}</script>'


def nuxt_2(rows):
    makers = list(dict.fromkeys(maker for _, maker, _ in rows))
    first, *wares = (
        f'{{name:"{name}",maker:{"ab"[makers.index(maker)]},price:{price}}}' for name, maker, price in rows
    )
    body = f"c[0]={first};c[1]={wares[0]};c[2]={wares[1]};return {{data:{{wares:c}},error:void 0}}"
    return (
        f'<script>window.__NUXT__=(function(a,b,c){{{body}}}("{makers[0]}","{makers[1]}",Array(3)));</script>'
    )


def apollo(rows):
    cache = {
        f"Maker:{m}": {"__typename": "Maker", "title": m, "best": {"__ref": "Ware:0"}} for _, m, _ in rows
    }
    for n, one in enumerate(records(rows)):
        cache[f"Ware:{n}"] = {"__typename": "Ware", **one, "maker": {"__ref": f"Maker:{one['maker']}"}}
    cache["ROOT_QUERY"] = {"wares": [{"__ref": f"Ware:{n}"} for n in range(len(rows))]}
    return f"<script>window.__APOLLO_STATE__ = {json.dumps(cache)};</script>"


def markup(rows):
    return "".join(
        f"<li><h3>{name}</h3><i>{escape(maker)}</i><b>${price}</b></li>" for name, maker, price in rows
    )


def streamed(rows):
    if rows is FIRST:
        return markup(rows)
    places = (
        f'<li><h3>{name}</h3><!--$?--><template id="B:{n}"></template>Wait<b>$0</b><!--/$--></li>'
        for n, (name, _, _) in enumerate(rows)
    )
    blocks = [
        f'<div hidden id="S:{n}"><i>{maker}</i><template id="P:{n + 5}"></template></div>'
        f'<div hidden id="S:{n + 5}"><b>${price}</b></div><script>$RS("S:{n + 5}","P:{n + 5}");$RC("B:{n}","S:{n}")</script>'
        for n, (_, maker, price) in enumerate(rows)
    ]
    return f"<ul>{''.join(places)}</ul>{''.join(reversed(blocks))}"


def rss(rows):
    items = (
        f"<item><title><![CDATA[{name}]]></title><link>/p/{price}</link><dc:Creator>{maker}</dc:Creator>"
        f"<description>{escape(f'<p>Only&nbsp;<b>${price}</b></p>')}</description></item>"
        for name, maker, price in rows
    )
    return f'<?xml version="1.0"?><rss xmlns:dc="urn:dc"><channel><title>A&nbsp;shop</title>{"".join(items)}</channel></rss>'


def atom(rows):
    entries = (
        f'<entry cost="{p}"><title>{n}</title><author><name>{escape(m)}</name></author></entry>'
        for n, m, p in rows
    )
    return f'<feed xmlns="http://www.w3.org/2005/Atom">{"".join(entries)}</feed>'


def mhtml(rows):
    message = EmailMessage()
    message.add_related(f"<ul>{markup(rows)}</ul>", subtype="html", cte="quoted-printable")
    return message.as_bytes()


def in_script(value):
    return "<script>var data = " + json.dumps(value).replace("</", "<\\/") + "</script>"


KINDS = {one.__name__: one for one in (flight, nuxt_3, nuxt_2, apollo, streamed, rss, atom, mhtml)} | {
    "markup in a response": lambda rows: json.dumps({"more": True, "html": markup(rows)}),
    "markup in a script": lambda rows: in_script({"html": f"<ul>{markup(rows)}</ul>"}),
    "cents": lambda rows: in_script([one | {"price": one["price"] * 100} for one in records(rows)]),
    "JSONP": lambda rows: f"/**/ typeof cb === 'function' && cb({json.dumps(records(rows))});",
    "after a regex": lambda rows: (
        f'<script>function f() {{ return /"/ }} x = {json.dumps(records(rows))}</script>'
    ),
    "odd escapes": lambda rows: (
        rf"<script>x = {{a: '\ud83d', b: '\251', wares: {json.dumps(records(rows))}}}</script>"
    ),
    "JSON-LD": lambda rows: (
        f'<script type="application/ld+json">{json.dumps(records(rows)).replace("&", "&amp;")}</script>'
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_it_is_learned_and_read(kind, tmp_path):
    labels = [one | {"price": float(one["price"])} for one in records(FIRST[:2])]
    tw.learn([tw.Example(KINDS[kind](FIRST), labels, url=URL)]).save(tmp_path / "wrapper.json")
    wrapper, later = tw.load(tmp_path / "wrapper.json"), KINDS[kind](LATER)
    assert wrapper.extract(later) == records(LATER)
    assert wrapper.diagnose(later) == []


def test_a_state_that_is_computed_is_refused():
    wrapper = tw.learn([tw.Example(nuxt_2(FIRST), records(FIRST))])
    problems = wrapper.diagnose(nuxt_2(LATER).replace("return", "c.sort();return"))
    assert any("needs JavaScript" in problem.message for problem in problems)


def test_references_are_bounded():
    entries = [[n + 1, n + 1] for n in range(40)] + ["x"]
    page = as_page(f'<script type="application/json" id="__NUXT_DATA__">{json.dumps(entries)}</script>')
    assert page.json_in(page.root.find(".//script")) is None
    assert "past the limit" in page.faults[0][1]


@pytest.mark.parametrize("kind", [flight, nuxt_3, nuxt_2, apollo, streamed, rss])
@given(
    st.lists(
        st.tuples(st.integers(0, 900), st.integers(0, 9), st.text('01a$:,"[]{}()<>\\\n', max_size=3)),
        max_size=4,
    )
)
def test_a_damaged_page_never_raises(kind, edits):
    text = kind(LATER)
    for place, length, new in edits:
        place %= len(text)
        text = text[:place] + new + text[place + length :]
    page = as_page(text)
    for script in page.root.iter("script"):
        tree = page.json_in(script)
        assert tree is None or tree.tag == "json"


def test_json_as_servers_and_browsers_send_it():
    lines = "\n".join(map(json.dumps, records(FIRST)))
    assert tw.learn([tw.Example(lines, records(FIRST))]).extract(json.dumps(records(LATER)[0])) == records(
        LATER[:1]
    )
    wrapper = tw.learn([tw.Example(json.dumps(records(FIRST)), records(FIRST))])
    text = json.dumps(records(LATER + FIRST), ensure_ascii=False)
    shown = f'<html><head><meta charset="utf-8"></head><body><pre>{escape(text)}</pre><div class="a"></div></body></html>'
    latin = TextResponse(
        URL, body=text.encode(), headers={"Content-Type": "application/json; charset=ISO-8859-1"}
    )
    assert wrapper.extract(shown) == wrapper.extract(latin) == records(LATER + FIRST)


def test_links_in_json_are_absolute():
    text = json.dumps([{"name": "Kettle", "href": "/p/1"}, {"name": "Whisk", "href": "/p/2"}])
    wrapper = tw.learn([tw.Example(text, [{"link": "/p/1"}, {"link": "/p/2"}], url=URL)])
    assert wrapper.extract(text, URL)[-1]["link"] == "https://shop.example/p/2"
    assert (
        absolute("https://a.example/web/https://b.example/x/y", "../z//1")
        == "https://a.example/web/https://b.example/z//1"
    )


def test_a_feed_is_crawled_with_no_labels(site, tmp_path):
    site.pages["/feed"] = Reply(rss(FIRST + LATER), content_type="application/rss+xml")
    done = treewrapper("crawl", site.url("/feed"), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    found = [(one["title"], one["url"]) for one in map(json.loads, done.stdout.splitlines())]
    assert found == [(name, site.url(f"/p/{price}")) for name, _, price in FIRST + LATER]

"""Seeded random sites: a template of one of several layouts, and pages of records poured into it."""

from __future__ import annotations

import random
from dataclasses import dataclass
from html import escape
from typing import Any

LIST_LAYOUTS = ("cards", "items", "table", "grid", "rows", "terms", "lines")
DETAIL_LAYOUTS = ("facts-table", "facts-terms", "facts-lines", "named")

_SYLLABLES = "ba co di fu ga he jo ki lu ma ne or pa qui ro sa te um vi wo".split()
_NAMES = "alder birch cedar elder hazel larch maple olive poplar rowan spruce walnut willow".split()
_CAPTIONS = {"price": "Price", "maker": "Made by", "code": "Article", "tags": "Topics", "summary": "About"}

Record = dict[str, Any]


@dataclass
class GeneratedPage:
    url: str
    html: str
    records: list[Record]


class Site:
    """The same seed gives the same template and the same pages."""

    def __init__(self, seed: int, layout: str | None = None) -> None:
        self.seed = seed
        rng = random.Random(seed)
        self.layout = layout or rng.choice(LIST_LAYOUTS + DETAIL_LAYOUTS)
        self.is_list = self.layout in LIST_LAYOUTS
        self.fields = rng.sample(sorted(_CAPTIONS), rng.randint(2, 4))
        self.optional = rng.choice(self.fields)
        self.class_names = dict(
            zip(["list", "record", "title", *_CAPTIONS], rng.sample(_NAMES, 8), strict=True)
        )
        self._tags = {name: rng.choice(("span", "div", "p", "small")) for name in _CAPTIONS}
        self._heading = rng.choice(("h2", "h3", "div"))
        self._has_zebra, self._has_hashes, self._tags_in_one_text = (rng.random() < 0.4 for _ in range(3))
        self._wrappers = rng.randint(0, 3)

    def page(self, number: int, records: int = 10) -> GeneratedPage:
        rng = random.Random(f"{self.seed}/{number}")
        # The first records show every field and a list of several values, as a user's examples would.
        count = records if self.is_list else 1
        data = [self._record(rng, is_full=(index if self.is_list else number) < 2) for index in range(count)]
        body = self._list(rng, data) if self.is_list else self._detail(rng, data[0])
        for level in range(self._wrappers):
            body = f'<div class="frame-{_NAMES[level]}">{body}</div>'
        menu = "".join(f'<li><a href="/{name}">{name.title()}</a></li>' for name in _NAMES)
        notice = f"<div><p>{_words(rng, 6)}</p></div>" * rng.randint(0, 2)
        html = (
            '<!DOCTYPE html><html><head><meta charset="utf-8"><title>Generated shop</title></head><body>'
            f'<nav class="site-menu"><ul>{menu}</ul></nav>{notice}<main id="page-body">{body}</main>'
            f'<footer class="site-footer"><p class="small-print">{_words(rng, 30)}</p></footer></body></html>'
        )
        return GeneratedPage(f"https://site{self.seed}.example/shop/{number}", html, data)

    def _record(self, rng: random.Random, is_full: bool) -> Record:
        values = {
            "price": f"${rng.randint(1, 400)}.{rng.randint(0, 99):02}",
            "maker": _words(rng, 2).title(),
            "code": f"{rng.choice('ABCDEF')}-{rng.randint(1000, 9999)}",
            "tags": [_words(rng, 1) for _ in range(rng.randint(2 if is_full else 1, 4))],
            "summary": _words(rng, rng.randint(8, 16)).capitalize() + rng.choice((".", " & more.", "!")),
        }
        record: Record = {"title": _words(rng, rng.randint(2, 4)).title()}
        if self.is_list:
            record["url"] = f"https://site{self.seed}.example/item/{rng.randint(1, 10**9)}"
        record |= {name: values[name] for name in self.fields}
        if not is_full and rng.random() < 0.35:
            record[self.optional] = [] if self.optional == "tags" else None
        return record

    def _list(self, rng: random.Random, records: list[Record]) -> str:
        parts = [self._list_record(rng, record, number) for number, record in enumerate(records)]
        if self.layout == "grid":
            parts = [f"<tr>{''.join(parts[start : start + 3])}</tr>" for start in range(0, len(parts), 3)]
        if self.layout == "table":
            parts.insert(
                0, "<tr><th>Name</th>" + "".join(f"<th>{_CAPTIONS[f]}</th>" for f in self.fields) + "</tr>"
            )
        tag = {"items": "ol", "terms": "dl", "cards": "section", "lines": "div"}.get(self.layout, "table")
        return f'<{tag} class="{self.class_names["list"]}">{"".join(parts)}</{tag}>'

    def _list_record(self, rng: random.Random, record: Record, number: int) -> str:
        link = f'<a href="/item/{record["url"].rpartition("/")[2]}">{_highlighted(rng, record["title"])}</a>'
        classes = self._classes(rng, "record") + ((" odd", " even")[number % 2] if self._has_zebra else "")
        if self.layout == "table":
            cells = "".join(f"<td>{self._value(rng, record, name)}</td>" for name in self.fields)
            return f'<tr class="{classes}"><td>{link}</td>{cells}</tr>'
        named = " ".join(self._named(rng, record, name) for name in self.fields)
        if self.layout == "rows":
            return f'<tr class="{classes}"><td>{link}</td></tr><tr><td>{named}</td></tr>'
        if self.layout == "terms":
            return f"<dt>{link}</dt><dd>{named}</dd>"
        title = f'<{self._heading} class="{self._classes(rng, "title")}">{link}</{self._heading}>'
        if self.layout == "lines":
            return f"{title}{named}<hr>"
        tag = {"cards": "div", "items": "li", "grid": "td"}[self.layout]
        return f'<{tag} class="{classes}">{title}{named}</{tag}>'

    def _detail(self, rng: random.Random, record: Record) -> str:
        rows = [(_CAPTIONS[name], self._value(rng, record, name)) for name in self.fields if record[name]]
        for caption in rng.sample(("Weight", "Origin", "Shelf"), rng.randint(0, 3)):
            rows.insert(rng.randint(0, len(rows)), (caption, _words(rng, 2)))
        facts = {
            "facts-table": "<table>"
            + "".join(f"<tr><th>{c}</th><td>{v}</td></tr>" for c, v in rows)
            + "</table>",
            "facts-terms": "<dl>" + "".join(f"<dt>{c}</dt><dd>{v}</dd>" for c, v in rows) + "</dl>",
            "facts-lines": "<div>" + "".join(f"<b>{c}:</b> {v}<br>" for c, v in rows) + "</div>",
            "named": "".join(self._named(rng, record, name) for name in self.fields),
        }[self.layout]
        related = "".join(
            f'<li><a href="/item/{n}">{_words(rng, 3).title()}</a> ${n}.00</li>' for n in range(3, 40)
        )
        title = f"<h1>{escape(record['title'])}</h1>"
        return f'<article class="{self._classes(rng, "record")}">{title}{facts}</article><ul>{related}</ul>'

    def _named(self, rng: random.Random, record: Record, name: str) -> str:
        tag, value = self._tags[name], self._value(rng, record, name)
        return f'<{tag} class="{self._classes(rng, name)}">{value}</{tag}>' if value else ""

    def _value(self, rng: random.Random, record: Record, name: str) -> str:
        if name != "tags":
            return (
                _highlighted(rng, record[name])
                if name == "summary" and record[name]
                else escape(record[name] or "")
            )
        if self._tags_in_one_text:
            return ", ".join(record[name])
        return " ".join(f'<a href="/topic/{tag}">{tag}</a>' for tag in record[name])

    def _classes(self, rng: random.Random, part: str) -> str:
        return self.class_names[part] + f" css-{rng.getrandbits(28):07x}" * self._has_hashes


def _words(rng: random.Random, count: int) -> str:
    return " ".join("".join(rng.choices(_SYLLABLES, k=rng.randint(3, 4))) for _ in range(count))


def _highlighted(rng: random.Random, text: str) -> str:
    return " ".join(f"<em>{word}</em>" if rng.random() < 0.06 else word for word in escape(text).split())

"""A small shop in two designs, with the true records of each page."""

import json
from html import escape

_KINDS = ["Sencha", "Assam", "Oolong", "Rooibos", "Ceylon", "Matcha", "Keemun", "Nilgiri", "Bancha", "Yunnan"]
_STYLES = ["Morning", "Reserve", "Smoked", "Garden", "Winter", "Classic"]
_TAGS = ["loose", "organic", "bagged", "mild", "strong"]
PER_PAGE = 5


def tea(number, **changes):
    name = f"{_STYLES[number // 10 % 6]} {_KINDS[number % 10]}" + (f" {number}" if number >= 60 else "")
    tags = [_TAGS[(number + step) % 5] for step in range(1 + number % 3)]
    return {"title": name, "price": f"${3 + number}.{10 + number * 7 % 80}", "tags": tags, **changes}


def teas(page):
    return [tea(number) for number in range((page - 1) * PER_PAGE, page * PER_PAGE)]


def _tags(record, tag):
    return "".join(f'<{tag} class="tag">{escape(text)}</{tag}> ' for text in record["tags"])


def _frame(body):
    return (
        '<!doctype html><html><head><meta charset="utf-8"><title>Tea shop</title></head><body>'
        f'<nav><a href="/">Home</a> <a href="/about">About us</a></nav>'
        f"{body}<footer>Since 1901</footer></body></html>"
    )


def listing(records, next_page=None):
    rows = "".join(
        f'<li class="tea"><h2>{escape(record["title"])}</h2>'
        + (f'<span class="price">{escape(record["price"])}</span>' if record.get("price") else "")
        + f"<p>{_tags(record, 'i')}</p></li>"
        for record in records
    )
    link = f'<a class="next" href="{next_page}">Next</a>' if next_page else ""
    return _frame(f'<ul class="results">{rows}</ul>{link}')


def new_listing(records, next_page=None):
    cards = "".join(
        f'<article class="card"><div class="cost">{escape(record["price"])}</div>'
        f'<h3 class="name">{escape(record["title"])}</h3><div>{_tags(record, "span")}</div></article>'
        for record in records
    )
    link = f'<a rel="next" href="{next_page}">More teas</a>' if next_page else ""
    return _frame(f'<main class="grid">{cards}</main>{link}')


def detail(record):
    return _frame(
        f'<div id="product"><h1>{escape(record["title"])}</h1><p class="price">{escape(record["price"])}</p>'
        f'<div class="tags">{_tags(record, "span")}</div></div>'
    )


def new_detail(record):
    was = f'<s class="was">{record["was"]}</s>' if "was" in record else ""
    return _frame(
        f'<main><header><h2 class="name">{escape(record["title"])}</h2></header>'
        f'<div class="buy">{was}<span class="cost">{escape(record["price"])}</span></div>'
        f"<ul>{_tags(record, 'li')}</ul></main>"
    )


def write_lines(path, entries):
    path.write_text(
        "".join(json.dumps(entry, ensure_ascii=False) + "\n" for entry in entries), encoding="utf-8"
    )
    return path


def write_listings(folder, pages=(1, 2), labelled=PER_PAGE, **keys):
    """Pages `N.html` in `folder`, and `labels.jsonl` with the first records of each."""
    for page in pages:
        (folder / f"{page}.html").write_text(listing(teas(page), f"/list?page={page + 1}"), encoding="utf-8")
    entries = [
        {
            "page": f"{n}.html",
            "url": f"https://shop.example/list?page={n}",
            "records": teas(n)[:labelled],
            **keys,
        }
        for n in pages
    ]
    return write_lines(folder / "labels.jsonl", entries)

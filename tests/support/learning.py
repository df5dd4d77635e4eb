"""Short ways to learn from and to extract from small pages."""

from pathlib import Path
from tempfile import TemporaryDirectory

from scrapy.http import HtmlResponse

import scrapy_treewrapper as tw

URL = "https://shop.example/list/"
TITLES = ("Assam", "Sencha", "Oolong", "Matcha", "Keemun", "Ceylon", "Nilgiri", "Yunnan", "Rooibos", "Bancha")


def document(body):
    return f"<html><head><title>Shop</title></head><body>{body}</body></html>"


def response(html, url=URL):
    return HtmlResponse(url, body=html, encoding="utf-8")


def example(body, *records, **options):
    return tw.Example(document(body), records, url=URL, **options)


def stored(wrapper):
    """The text of its file."""
    with TemporaryDirectory() as folder:
        wrapper.save(path := Path(folder, "wrapper.json"))
        return path.read_text("utf-8")


def learned(*examples, **options):
    """A wrapper as a crawl gets it: from its file."""
    with TemporaryDirectory() as folder:
        tw.learn(examples, **options).save(path := Path(folder, "wrapper.json"))
        return tw.load(path)


def extract(wrapper, body):
    """The records without their empty fields, at any depth."""
    return filled(wrapper.extract(response(document(body))))


def filled(value):
    if isinstance(value, dict):
        return {name: filled(inner) for name, inner in value.items() if inner not in (None, [])}
    return [filled(inner) for inner in value] if isinstance(value, list) else value


def cards(parts, titles=TITLES):
    """A list whose items each have a title, and then one of the parts."""
    items = (f'<li class="tea"><h2>{titles[number]}</h2>{part}</li>' for number, part in enumerate(parts))
    return f"<ul>{''.join(items)}</ul>"


def slot_example(parts, labels, **options):
    """Cards, of which the first have these labels for the field "value"."""
    records = ({"title": TITLES[number], "value": label} for number, label in enumerate(labels))
    return example(cards(parts), *records, **options)


def slot_values(wrapper, parts):
    """What the wrapper reads as "value" from other cards."""
    return [record["value"] for record in wrapper.extract(response(document(cards(parts, TITLES[::-1]))))]

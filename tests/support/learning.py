"""Short ways to learn from and to extract from small pages."""

from scrapy.http import HtmlResponse

import scrapy_treewrapper as tw

URL = "https://shop.example/list/"


def document(body):
    return f"<html><head><title>Shop</title></head><body>{body}</body></html>"


def response(html, url=URL):
    return HtmlResponse(url, body=html, encoding="utf-8")


def example(body, *records, **options):
    return tw.Example(document(body), records, url=URL, **options)


def extract(wrapper, body):
    """The records without their empty fields, at any depth."""
    return filled(wrapper.extract(response(document(body))))


def filled(value):
    if isinstance(value, dict):
        return {name: filled(inner) for name, inner in value.items() if inner not in (None, [])}
    return [filled(inner) for inner in value] if isinstance(value, list) else value

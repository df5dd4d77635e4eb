"""What the shop's pages have in common, whatever their design."""

import re
from dataclasses import dataclass
from html import escape
from urllib.parse import urlencode

from .catalogue import SECTIONS, Product

PRODUCTS_ON_A_PAGE = 6
STYLE = """
body { margin: 0; font: 15px/1.5 system-ui, sans-serif; color: #22302a; background: #fbfaf6 }
header { display: flex; flex-wrap: wrap; gap: 8px 20px; align-items: center; padding: 12px 24px;
  background: #1f4a3a }
header a { color: #fff; text-decoration: none; margin-right: 10px }
.brand { font-size: 19px; font-weight: 700 }
main, footer { max-width: 720px; margin: auto; padding: 8px 24px }
a { color: #17614a } h1 { font-size: 22px } mark { background: none; color: inherit; font-weight: 800 }
.results { padding: 0; list-style: none }
.result { margin: 10px 0; padding: 10px 16px; border: 1px solid #e2dfd3; border-radius: 8px;
  background: #fff }
.result h2 { margin: 0; font-size: 17px; font-weight: 500 } .result p { margin: 2px 0 6px }
.price { font-weight: 700 } .rating { margin-left: 10px; color: #8a6100 }
.tags { display: inline; padding-left: 10px }
.tags li { display: inline; margin-right: 4px; padding: 2px 8px; border-radius: 9px; background: #edf2ea }
.result img { float: right } .old-price { color: #777 } .sponsored { background: #fff8e1 }
.review { border-top: 1px solid #e2dfd3; padding-top: 8px } .star::before { content: "★"; color: #8a6100 }
.c-grid { display: grid; grid-template-columns: 1fr 1fr; gap: 14px }
.c-card, .c-opinion { padding: 12px; background: #e9eef7 } .c-card__name { display: block; font-weight: 700 }
.c-chip { margin-right: 6px; font-style: italic } .c-steps { margin: 14px 0; word-spacing: 4px }
th { padding-right: 20px; text-align: left } .pager a { margin-right: 12px } footer { color: #777 }
"""
LOAD_IMAGES = 'for (const image of document.querySelectorAll("img[data-src]")) image.src = image.dataset.src;'


@dataclass(frozen=True)
class Listing:
    """One page of a list of products."""

    path: str
    products: list[Product]
    page: int
    query: str = ""

    @property
    def shown(self) -> list[Product]:
        return self.products[(self.page - 1) * PRODUCTS_ON_A_PAGE : self.page * PRODUCTS_ON_A_PAGE]

    @property
    def previous(self) -> str | None:
        return self._address(self.page - 1)

    @property
    def next(self) -> str | None:
        return self._address(self.page + 1)

    def _address(self, page: int) -> str | None:
        if not 0 <= (page - 1) * PRODUCTS_ON_A_PAGE < len(self.products):
            return None
        return f"{self.path}?{urlencode(({'q': self.query} if self.query else {}) | {'page': page})}"


def layout(title: str, main: str, query: str = "") -> str:
    sections = "".join(
        f'<a href="/section/{section.name}">{section.name.title()}</a>' for section in SECTIONS
    )
    return f"""<!DOCTYPE html>
<html lang="en">
<head><meta charset="utf-8"><title>{escape(title)} | Pastime Supply</title><style>{STYLE}</style></head>
<body>
<header><a class="brand" href="/">Pastime Supply</a><nav>{sections}</nav>
<form action="/search"><input name="q" aria-label="Search" value="{escape(query)}">
<button>Search</button></form></header>
<main>
{main}
</main>
<footer>An invented shop, for trying out scrapers.</footer>
<script>{LOAD_IMAGES}</script>
</body>
</html>
"""


def highlighted(text: str, query: str) -> str:
    if not query.split():
        return escape(text)
    parts = re.split(f"({'|'.join(map(re.escape, query.split()))})", text, flags=re.IGNORECASE)
    return "".join(
        f"<mark>{escape(part)}</mark>" if at % 2 else escape(part) for at, part in enumerate(parts)
    )


def messy_description(product: Product) -> str:
    """Markup as a word processor leaves it, for the rewriting example to clean."""
    opening = f'<p><font face="Georgia"><b>{product.title}.</b> {product.summary}</font></p>'
    if product.number % 2:
        return f'{opening}<p><span style="color:#444"><i>{product.details}</i></span></p>'
    return f'{opening}<p><span><font size="2">{product.details}</font> <b>Ships in a day.</b></span></p>'


def facts(product: Product) -> dict[str, str]:
    added = f"{product.added.day} {product.added:%B %Y}"
    known = {"Code": product.code, "Origin": product.origin, "Weight": f"{product.grams} g", "Added": added}
    return {name: value for name, value in known.items() if value}


def lazy_image(product: Product) -> str:
    """A blank picture, until a script puts the real address in its place."""
    return f'<img src="/image/blank.svg" data-src="{product.image}" width="48" height="48" alt="">'


def picture(colour: str) -> str:
    circle = f'<circle cx="1" cy="1" r="1" fill="{colour}"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2">{circle}</svg>'

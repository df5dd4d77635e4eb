"""The shop's HTML: /, /search?q=&page=, /product/N, /section/NAME and /guide/N."""

import re
from html import escape
from random import Random
from urllib.parse import parse_qs, urlencode, urlsplit

from .catalogue import GUIDES, PRODUCTS, SECTIONS, Guide, Product, search

RESULTS_ON_A_PAGE = 6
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
th { padding-right: 20px; text-align: left } .pager a { margin-right: 12px } footer { color: #777 }
"""


def render(path: str) -> str | None:
    """The page at `path`, if there is one."""
    address = urlsplit(path)
    query = {name: values[0] for name, values in parse_qs(address.query).items()}
    match address.path.strip("/").split("/"):
        case [""]:
            return home()
        case ["search"] if query.get("page", "1").isdecimal():
            return results(query.get("q", ""), max(1, int(query.get("page", "1"))))
        case ["product", number] if number.isdecimal() and 1 <= int(number) <= len(PRODUCTS):
            return product_page(PRODUCTS[int(number) - 1])
        case ["guide", number] if number.isdecimal() and 1 <= int(number) <= len(GUIDES):
            return guide_page(GUIDES[int(number) - 1])
        case ["section", name] if any(section.name == name for section in SECTIONS):
            return section_page(name)
    return None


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
</body>
</html>
"""


def not_found() -> str:
    return layout("Not found", "<h1>Not found</h1><p>There is no page at this address.</p>")


def home() -> str:
    main = "<h1>Supplies for slow pastimes</h1><p>Search the shop, or start with a guide.</p>"
    return layout("Home", main + guide_links(GUIDES[::25]))


def results(query: str, page: int) -> str:
    found = search(query)
    shown = found[(page - 1) * RESULTS_ON_A_PAGE : page * RESULTS_ON_A_PAGE]
    heading = f"<h1>Results for “{escape(query)}”</h1>\n"
    if not shown:
        return layout(f"Search: {query}", heading + '<p class="empty">No results found.</p>', query)
    pager = ""
    for text, number in (("Previous", page - 1), ("Next", page + 1)):
        if 0 <= (number - 1) * RESULTS_ON_A_PAGE < len(found):
            pager += f'<a href="/search?{escape(urlencode({"q": query, "page": number}))}">{text}</a>'
    entries = "\n".join(result(product, query) for product in shown)
    main = f'<p class="count">{len(found)} products</p>\n<ol class="results">\n{entries}\n</ol>\n'
    return layout(f"Search: {query}", f'{heading}{main}<nav class="pager">{pager}</nav>', query)


def result(product: Product, query: str) -> str:
    rating = f'<span class="rating">★ {product.rating}</span>' if product.rating else ""
    tags = "".join(f"<li>{tag}</li>" for tag in product.tags)
    tag_list = f'<ul class="tags">{tags}</ul>' if tags else ""
    return f"""<li class="result">
  <h2><a href="/product/{product.number}">{highlighted(product.title, query)}</a></h2>
  <p class="summary">{highlighted(product.summary, query)}</p>
  <span class="price">${product.price:.2f}</span> {rating} {tag_list}
</li>"""


def highlighted(text: str, query: str) -> str:
    if not query.split():
        return escape(text)
    parts = re.split(f"({'|'.join(map(re.escape, query.split()))})", text, flags=re.IGNORECASE)
    return "".join(
        f"<mark>{escape(part)}</mark>" if at % 2 else escape(part) for at, part in enumerate(parts)
    )


def product_page(product: Product) -> str:
    facts = {"Code": product.code, "Origin": product.origin, "Weight": f"{product.grams} g"}
    rows = "".join(f"<tr><th>{name}</th><td>{value}</td></tr>" for name, value in facts.items() if value)
    main = f"""<h1>{product.title}</h1>
<p class="price">${product.price:.2f}</p>
<div class="description">{messy_description(product)}</div>
<table class="facts">{rows}</table>
<p>More in <a href="/section/{product.section}">{product.section}</a>.</p>"""
    return layout(product.title, main)


def messy_description(product: Product) -> str:
    """Markup as a word processor leaves it, for the rewriting example to clean."""
    opening = f'<p><font face="Georgia"><b>{product.title}.</b> {product.summary}</font></p>'
    if product.number % 2:
        return f'{opening}<p><span style="color:#444"><i>{product.details}</i></span></p>'
    return f'{opening}<p><span><font size="2">{product.details}</font> <b>Ships in a day.</b></span></p>'


def section_page(name: str) -> str:
    guides = [guide for guide in GUIDES if guide.section == name]
    main = f"<h1>{name.title()}</h1><p>Guides to {name}. Each one leads on to others.</p>"
    return layout(name.title(), main + guide_links(guides[:3]))


def guide_page(guide: Guide) -> str:
    """A guide leads to three others on its topic and to two on other topics."""
    random = Random(guide.number)
    near = [other for other in GUIDES if other.section == guide.section]
    following = near[(near.index(guide) + 1) % len(near)]
    linked = [following, *random.sample([other for other in near if other not in (guide, following)], 2)]
    linked += random.sample([other for other in GUIDES if other.section != guide.section], 2)
    random.shuffle(linked)
    text = f"<p>{' '.join(guide.sentences[:3])}</p><p>{' '.join(guide.sentences[3:])}</p>"
    main = (
        f"<article><h1>{guide.title}</h1>{text}</article><aside><h2>Read on</h2>{guide_links(linked)}</aside>"
    )
    return layout(guide.title, main)


def guide_links(guides: list[Guide]) -> str:
    links = "".join(f'<li><a href="/guide/{guide.number}">{guide.title}</a></li>' for guide in guides)
    return f'<ul class="guides">{links}</ul>'

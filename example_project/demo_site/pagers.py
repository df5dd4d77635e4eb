"""The shop's results under /paged/ and /api/, as other sites turn their pages. Each takes `?q=`."""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable
from html import escape
from urllib.parse import urlencode

from .catalogue import Product, search
from .json_pages import described
from .old_design import result
from .parts import PRODUCTS_ON_A_PAGE as SIZE
from .parts import layout
from .visits import Answer, Visit


def window(query: str, start: int) -> tuple[list[Product], bool]:
    """One page of products, and whether more follow."""
    found = search(query)
    return found[start : start + SIZE], start + SIZE < len(found)


def rows(products: list[Product], query: str) -> str:
    return "\n".join(result(product, query) for product in products)


def results(query: str, page: int, control: str) -> str:
    """The control stands under the list while there is more."""
    shown, has_more = window(query, (page - 1) * SIZE)
    found = f'<ol class="results">{rows(shown, query)}</ol>' if shown else "<p>No results found.</p>"
    return (
        f'<h1>Results for “{escape(query)}”</h1>{found}<div class="pager">{control if has_more else ""}</div>'
    )


def _page(visit: Visit, page: int, control: str) -> Answer:
    return Answer(layout("Search", results(visit.query, page, control), visit.query))


def _address(path: str, visit: Visit, **more: object) -> str:
    return escape(f"{path}?{urlencode({'q': visit.query, **more})}")


def button(visit: Visit) -> Answer:
    page = visit.number("page", 1)
    form = f"""<form><input type="hidden" name="q" value="{escape(visit.query)}">
<button name="page" value="{page + 1}">Next</button></form>"""
    return _page(visit, page, form)


def onclick(visit: Visit) -> Answer:
    page = visit.number("page", 1)
    address = _address(visit.path, visit, page=page + 1)
    return _page(visit, page, f"""<button onclick="location.href='{address}'">Next</button>""")


def page_number(visit: Visit) -> Answer:
    """Only a script knows that the number goes into `p`."""
    page = visit.number("p", 1)
    return _page(visit, page, f'<a href="#" data-page="{page + 1}">Next</a>')


def endless(visit: Visit) -> Answer:
    """A count, and no control."""
    shown, _ = window(visit.query, visit.number("offset", 0))
    main = f'<p>{len(search(visit.query))} results</p><ol class="results">{rows(shown, visit.query)}</ol>'
    return Answer(layout("Search", main, visit.query))


def load_more(visit: Visit) -> Answer:
    address = _address("/paged/fragment", visit, page=2)
    return _page(visit, 1, f'<button data-url="{address}">Load more</button>')


def fragment(visit: Visit) -> Answer:
    return Answer(rows(window(visit.query, (visit.number("page", 1) - 1) * SIZE)[0], visit.query))


def load_more_json(visit: Visit) -> Answer:
    return _page(visit, 1, f'<button data-url="/paged/json-fragment" data-offset="{SIZE}">Show more</button>')


def json_fragment(visit: Visit) -> Answer:
    shown, has_more = window(visit.query, visit.number("offset", 0))
    return _json({"html": rows(shown, visit.query), "has_more": has_more})


def script(visit: Visit) -> Answer:
    """No crawl gets past its first page."""
    return _page(visit, 1, '<button onclick="app.more()">Load more</button>')


def _json(content: object, **headers: str) -> Answer:
    return Answer(json.dumps(content, indent=1), "application/json", headers=headers)


def _products(query: str, start: int) -> tuple[list[dict[str, object]], bool]:
    shown, has_more = window(query, start)
    return list(map(described, shown)), has_more


def api_offset(visit: Visit) -> Answer:
    products, _ = _products(visit.query, visit.number("skip", 0))
    return _json({"products": products, "total": len(search(visit.query)), "skip": visit.number("skip", 0)})


def api_page(visit: Visit) -> Answer:
    """A bare list, whose pages count from 0."""
    return _json(_products(visit.query, visit.number("page", 0) * SIZE)[0])


def _cursor(start: int) -> str:
    return b64encode(f"at {start}".encode()).decode()


def _start_at(cursor: str | None) -> int:
    return int(b64decode(cursor)[3:]) if cursor else 0


def api_cursor(visit: Visit) -> Answer:
    start = _start_at(visit.arguments.get("pageToken"))
    products, has_more = _products(visit.query, start)
    return _json({"items": products} | ({"nextPageToken": _cursor(start + SIZE)} if has_more else {}))


def api_link(visit: Visit) -> Answer:
    start = visit.number("since", 0)
    products, has_more = _products(visit.query, start)
    onward = f'<{visit.path}?{urlencode({"q": visit.query, "since": start + SIZE})}>; rel="next"'
    return _json(products, Link=onward if has_more else f'<{visit.path}>; rel="first"')


def graphql(visit: Visit) -> Answer:
    variables = visit.arguments.get("variables", {})
    start = _start_at(variables.get("after"))
    products, has_more = _products(variables.get("words", ""), start)
    about = {"hasNextPage": has_more, "endCursor": _cursor(start + SIZE)}
    return _json({"data": {"search": {"edges": [{"node": one} for one in products], "pageInfo": about}}})


ROUTES: dict[str, Callable[[Visit], Answer]] = {
    "/paged/button": button,
    "/paged/onclick": onclick,
    "/paged/number": page_number,
    "/paged/endless": endless,
    "/paged/load-more": load_more,
    "/paged/fragment": fragment,
    "/paged/load-more-json": load_more_json,
    "/paged/json-fragment": json_fragment,
    "/paged/script": script,
    "/api/offset": api_offset,
    "/api/page": api_page,
    "/api/cursor": api_cursor,
    "/api/link": api_link,
    "/api/graphql": graphql,
}

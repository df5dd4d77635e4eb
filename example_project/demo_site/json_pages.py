"""The pages whose records are JSON: the API, and the offers, which a script builds in the browser."""

import json
from html import escape

from .catalogue import Product
from .parts import Listing, layout

BUILD_OFFERS = """
const { offers } = JSON.parse(document.getElementById("page-data").textContent);
for (const offer of offers) {
  const row = document.getElementById("app").appendChild(document.createElement("p"));
  Object.assign(row.appendChild(document.createElement("a")), { href: offer.url, textContent: offer.name });
  row.append(` $${offer.price.now.toFixed(2)}, was $${offer.price.was.toFixed(2)}`);
}
"""


def described(product: Product) -> dict[str, object]:
    return {
        "id": product.number,
        "name": product.title,
        "url": product.link,
        "price": {"now": product.price} | ({"was": product.old_price} if product.old_price else {}),
        "added": product.added.isoformat(),
        "inStock": product.in_stock,
        "tags": product.tags,
    }


def api(listing: Listing) -> str:
    products = [described(product) for product in listing.shown]
    return json.dumps({"total": len(listing.products), "products": products, "next": listing.next}, indent=1)


def offers(listing: Listing) -> str:
    data = json.dumps({"offers": [described(product) for product in listing.shown]})
    pager = f'<a href="{escape(listing.next)}">Next</a>' if listing.next else ""
    main = f"""<h1>Offers</h1>
<div id="app"></div>
<nav class="pager">{pager}</nav>
<script id="page-data" type="application/json">{data}</script>
<script>{BUILD_OFFERS}</script>"""
    return layout("Offers", main)

"""The shop's sitemap: an index of a gzipped list of the products, and a plain one of other pages."""

import gzip

from .catalogue import GUIDES, PRODUCTS, SECTIONS
from .visits import Answer


def sitemap(path: str, site: str) -> Answer | None:
    if path == "/sitemap.xml":
        return Answer(_xml("sitemapindex", "sitemap", site, ["/products.xml.gz", "/pages.xml"]), "text/xml")
    if path == "/products.xml.gz":
        listed = _xml("urlset", "url", site, [product.link for product in PRODUCTS])
        return Answer(gzip.compress(listed.encode()), "application/gzip")
    if path == "/pages.xml":
        others = [f"/section/{one.name}" for one in SECTIONS] + [
            f"/guide/{one.number}" for one in GUIDES[:20]
        ]
        return Answer(_xml("urlset", "url", site, ["/", *others]), "text/xml")
    return None


def _xml(root: str, entry: str, site: str, paths: list[str]) -> str:
    entries = "".join(f"<{entry}><loc>{site}{path}</loc></{entry}>\n" for path in paths)
    return f'<?xml version="1.0"?>\n<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{entries}</{root}>'

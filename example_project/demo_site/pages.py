"""Which page stands at which address, and the pages that no redesign touches."""

from html import escape
from random import Random
from urllib.parse import parse_qs, urlsplit

from . import json_pages, new_design, old_design
from .catalogue import GUIDES, OFFERS, PRODUCTS, SECTIONS, Guide, search
from .parts import Listing, layout, picture


def render(path: str, redesigned: bool = False) -> str | None:
    """The page at `path`, if there is one."""
    address = urlsplit(path)
    arguments = {name: values[0] for name, values in parse_qs(address.query).items()}
    if not arguments.get("page", "1").isdecimal():
        return None
    query, page = arguments.get("q", ""), max(1, int(arguments.get("page", "1")))
    design = new_design if redesigned else old_design
    match address.path.strip("/").split("/"):
        case [""]:
            return home()
        case ["search"]:
            listing = Listing("/search", search(query), page, query)
            found = design.results(listing) if listing.shown else '<p class="empty">No results found.</p>'
            return layout(f"Search: {query}", f"<h1>Results for “{escape(query)}”</h1>\n{found}", query)
        case ["product", number] if number.isdecimal() and 1 <= int(number) <= len(PRODUCTS):
            product = PRODUCTS[int(number) - 1]
            return layout(product.title, design.product_page(product))
        case ["offers"]:
            return json_pages.offers(Listing("/offers", OFFERS, page))
        case ["api", "products"]:
            return json_pages.api(Listing("/api/products", search(query), page, query))
        case ["image", name] if name.endswith(".svg"):
            number = name.removesuffix(".svg")
            return picture(f"hsl({int(number) * 47 % 360} 40% 70%)" if number.isdecimal() else "none")
        case ["advert"]:
            return layout("Advert", "<h1>An advert</h1><p>This is not one of the shop's products.</p>")
        case ["guide", number] if number.isdecimal() and 1 <= int(number) <= len(GUIDES):
            return guide_page(GUIDES[int(number) - 1])
        case ["section", name] if any(section.name == name for section in SECTIONS):
            return section_page(name)
    return None


def not_found() -> str:
    return layout("Not found", "<h1>Not found</h1><p>There is no page at this address.</p>")


def home() -> str:
    main = """<h1>Supplies for slow pastimes</h1>
<p>Search the shop, see the <a href="offers">offers</a>, or start with a guide.</p>"""
    return layout("Home", main + guide_links(GUIDES[::25]))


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

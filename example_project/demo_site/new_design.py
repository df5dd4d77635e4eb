"""The same pages after a redesign: other classes, other elements, and the values in another order."""

from html import escape

from .catalogue import Product, Review
from .parts import Listing, facts, highlighted, lazy_image, messy_description


def results(listing: Listing) -> str:
    cards = "\n".join(card(product, listing.query) for product in listing.shown)
    steps = (("back", "Earlier results", listing.previous), ("forward", "More results", listing.next))
    links = " ".join(
        f'<a class="c-steps__{way}" href="{escape(address)}">{text}</a>'
        for way, text, address in steps
        if address
    )
    return f"""<div class="c-total">We found {len(listing.products)} things</div>
<section class="c-grid">
{cards}
</section>
<div class="c-steps">{links}</div>"""


def card(product: Product, query: str) -> str:
    rating = f'<div class="c-card__score">{product.rating} out of 5</div>' if product.rating else ""
    chips = "".join(f'<span class="c-chip">{tag}</span>' for tag in product.tags)
    return f"""<article class="c-card">
  <figure>{lazy_image(product)}</figure>
  {prices(product)}
  <div class="c-card__body">
    <a class="c-card__name" href="{product.link}">{highlighted(product.title, query)}</a>
    <div class="c-card__blurb">{highlighted(product.summary, query)}</div>
  </div>
  <div class="c-card__chips">{chips}</div>{rating}
</article>"""


def prices(product: Product) -> str:
    old = f' <del class="c-cost__was">${product.old_price:.2f}</del>' if product.old_price else ""
    return f'<div class="c-cost"><strong class="c-cost__now">${product.price:.2f}</strong>{old}</div>'


def product_page(product: Product) -> str:
    pairs = "".join(f"<dt>{name}</dt><dd>{value}</dd>" for name, value in reversed(facts(product).items()))
    opinions = "\n".join(map(opinion, product.reviews))
    return f"""<div class="c-item">
  <figure>{lazy_image(product)}</figure>
  <h2 class="c-item__name">{product.title}</h2>
  <dl class="c-item__data">{pairs}</dl>
  {prices(product)}
  <div class="c-item__supply">{"In stock" if product.in_stock else "Sold out"}</div>
  <section class="c-item__story">{messy_description(product)}</section>
</div>
<h3>What customers say</h3>
<ul class="c-opinions">
{opinions}
</ul>"""


def opinion(review: Review) -> str:
    return f"""<li class="c-opinion">
  <blockquote>{review.text}</blockquote>
  <div class="c-opinion__score">{review.stars} out of 5</div>
  <cite>{review.author}</cite> <small>{review.day.day} {review.day:%B %Y}</small>
</li>"""

"""The results and the product page, as the shop usually shows them."""

from html import escape

from .catalogue import ADVERTS, Product, Review
from .parts import Listing, facts, highlighted, lazy_image, messy_description


def results(listing: Listing) -> str:
    entries = [result(product, listing.query) for product in listing.shown]
    entries[2:2] = [advert(*ADVERTS[word]) for word in ADVERTS if word in listing.query.lower()]
    steps = {"Previous": listing.previous, "Next": listing.next}
    pager = "".join(f'<a href="{escape(address)}">{text}</a>' for text, address in steps.items() if address)
    rows = "\n".join(entries)
    return f"""<p class="count">{len(listing.products)} products</p>
<ol class="results">
{rows}
</ol>
<nav class="pager">{pager}</nav>"""


def result(product: Product, query: str) -> str:
    rating = f'<span class="rating">★ {product.rating}</span>' if product.rating else ""
    tags = "".join(f"<li>{tag}</li>" for tag in product.tags)
    tag_list = f'<ul class="tags">{tags}</ul>' if tags else ""
    return f"""<li class="result">
  {lazy_image(product)}
  <h2><a href="{product.link}">{highlighted(product.title, query)}</a></h2>
  <p class="summary">{highlighted(product.summary, query)}</p>
  {prices(product)} {rating} {tag_list}
</li>"""


def advert(title: str, text: str, price: float) -> str:
    """It looks like a result, so a wrapper takes it for one until a label rejects it."""
    return f"""<li class="result sponsored">
  <img src="/image/blank.svg" data-src="/image/0.svg" width="48" height="48" alt="">
  <h2><a href="/advert">{title}</a></h2>
  <p class="summary">{text}</p>
  <span class="price">${price:.2f}</span>
</li>"""


def prices(product: Product) -> str:
    old = f'<s class="old-price">${product.old_price:.2f}</s> ' if product.old_price else ""
    return f'{old}<span class="price">${product.price:.2f}</span>'


def product_page(product: Product) -> str:
    rows = "".join(f"<tr><th>{name}</th><td>{value}</td></tr>" for name, value in facts(product).items())
    reviews = "\n".join(map(review, product.reviews)) or "<p>No reviews yet.</p>"
    return f"""<h1>{product.title}</h1>
{lazy_image(product)}
<p class="offer">{prices(product)}</p>
<p class="stock">{"In stock" if product.in_stock else "Sold out"}</p>
<div class="description">{messy_description(product)}</div>
<table class="facts">{rows}</table>
<section class="reviews"><h2>Reviews</h2>
{reviews}
</section>
<p>More in <a href="/section/{product.section}">{product.section}</a>.</p>"""


def review(review: Review) -> str:
    stars = '<i class="star"></i>' * review.stars
    return f"""<div class="review">
  <b class="author">{review.author}</b> <span class="stars">{stars}</span>
  <span class="date">{review.day:%b} {review.day.day}, {review.day.year}</span>
  <p>{review.text}</p>
</div>"""

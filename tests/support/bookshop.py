"""A small paginated site with detail pages, and wrappers learned from it."""

from functools import cache

import scrapy_treewrapper as tw

SUBJECTS = "comets glaciers orchids volcanoes falcons lichens rivers deserts corals beetles".split()
ON_A_PAGE = 3


def title(number):
    return f"Atlas of {SUBJECTS[number % len(SUBJECTS)]} {number}"


def titles(count):
    return [title(number) for number in range(1, count + 1)]


def tags(number):
    return ["maps", "science", "signed"][: (number + 1) % 4]


def isbn(number):
    return f"978-{1000 + number}"


def frame(heading, body):
    return (
        f"<html lang='en'><head><title>{heading}</title></head>"
        "<body><header><a href='/'>Bookshop</a></header>"
        f"<main>{body}</main><footer>Open on weekdays</footer></body></html>"
    )


def list_page(page, next_link=None, links=None):
    """Page 1 has books 1 to 3, and so on. `links` replaces the links of some books."""
    entries = ""
    for number in range((page - 1) * ON_A_PAGE + 1, page * ON_A_PAGE + 1):
        link = (links or {}).get(number, f"/book/{number}")
        tag_list = "".join(f"<li class='tag'>{tag}</li>" for tag in tags(number))
        entries += (
            f"<div class='book'><h2><a href='{link}'>{title(number)}</a></h2>"
            f"<span class='price'>{number + 10}.50</span><ul>{tag_list}</ul></div>"
        )
    pager = f"<a class='next' href='{next_link}'>Next</a>" if next_link else ""
    return frame("Catalogue", f"<div class='books'>{entries}</div><nav class='pager'>{pager}</nav>")


def detail_page(number):
    return frame(
        title(number),
        f"<h1 class='name'>{title(number)}, second edition</h1><p class='isbn'>{isbn(number)}</p>"
        f"<p>A thorough survey of {SUBJECTS[number % len(SUBJECTS)]}.</p>",
    )


def stock(site, pages=3):
    """Fill `site` with the shop, and return the address of the first list page."""
    for page in range(1, pages + 1):
        site.pages[f"/list/{page}"] = list_page(page, f"/list/{page + 1}" if page < pages else None)
    for number in range(1, pages * ON_A_PAGE + 1):
        site.pages[f"/book/{number}"] = detail_page(number)
    return site.url("/list/1")


def save_wrapper(folder, name):
    """Save the wrapper `books`, `paged` (the same, with its next-page link) or `detail`."""
    path = folder / f"{name}.json"
    _learned(name).save(path)
    return str(path)


@cache
def _learned(name):
    if name == "detail":
        examples = [
            tw.Example(
                detail_page(number), [{"title": f"{title(number)}, second edition", "isbn": isbn(number)}]
            )
            for number in (1, 2)
        ]
        return tw.learn(examples, url_patterns=["*/book/*"])
    examples = [
        tw.Example(
            list_page(page, f"/list/{page + 1}"),
            [
                {"title": title(n), "link": f"/book/{n}", "price": n + 10.5, "tags": tags(n)}
                for n in range((page - 1) * ON_A_PAGE + 1, page * ON_A_PAGE + 1)
            ],
            url=f"http://shop.example/list/{page}",
            complete=True,
            next_page="Next" if name == "paged" else None,
        )
        for page in (1, 2)
    ]
    return tw.learn(examples, url_patterns=["*/list/*"])

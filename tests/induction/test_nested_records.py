"""Records inside records are learned from a sample, to any depth."""

import pytest

from tests.support.learning import document, example, extract, learned

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def post(author, text, *replies):
    return {"author": author, "text": text, "replies": [{"by": by, "says": says} for by, says in replies]}


def forum(threads):
    def reply(one):
        return f'<li class="reply"><cite>{one["by"]}</cite> <q>{one["says"]}</q></li>'

    def message(one):
        replies = "".join(map(reply, one.get("replies", ())))
        return (
            f'<div class="post"><b class="author">{one["author"]}</b><p>{one["text"]}</p>'
            f"{replies and f'<ul>{replies}</ul>'}</div>"
        )

    return "".join(
        f'<section class="thread"><h2>{one["title"]}</h2>{"".join(map(message, one["posts"]))}</section>'
        for one in threads
    )


THREADS = [
    {
        "title": "Brewing times",
        "posts": [
            post("ant", "Three minutes", ("bee", "Too long"), ("cod", "Agreed")),
            post("doe", "It depends", ("eel", "On what?")),
            post("fox", "Ask a monk"),
        ],
    },
    {
        "title": "Hard water",
        "posts": [post("gnu", "Use a filter", ("hen", "Which one?")), post("ibis", "Move house")],
    },
    {"title": "Cracked pots", "posts": [post("jay", "Glue works", ("kea", "Not for long"))]},
]
OTHER_THREADS = [
    {"title": "Nobody answers", "posts": []},
    {
        "title": "Milk first",
        "posts": [
            post("lynx", "Never"),
            post("mole", "Always", ("newt", "Why?"), ("owl", "Habit"), ("pug", "Fair")),
        ],
    },
    {"title": "Iced tea", "posts": [post("ram", "Overnight", ("ram", "In the fridge"))]},
]


def without_replies(threads):
    return [{**t, "posts": [{"author": p["author"], "text": p["text"]} for p in t["posts"]]} for t in threads]


def sample(threads):
    return [{**thread, "posts": thread["posts"][:2]} for thread in threads[:2]]


def test_two_levels():
    threads, others = without_replies(THREADS), without_replies(OTHER_THREADS)
    assert learned(example(forum(threads), *sample(threads))).extract(document(forum(others))) == others


def test_three_levels():
    wrapper = learned(example(forum(THREADS), *sample(THREADS)))
    assert wrapper.extract(document(forum(OTHER_THREADS))) == OTHER_THREADS


def test_a_deeper_level_that_is_not_labelled_stays_out():
    wrapper = learned(example(forum(THREADS), *sample(without_replies(THREADS))))
    assert wrapper.extract(document(forum(OTHER_THREADS))) == without_replies(OTHER_THREADS)


def test_a_page_that_is_one_record_with_a_list():
    wrapper = learned(*(example(forum([thread]), *sample([thread])) for thread in THREADS[:2]))
    assert wrapper.extract(document(forum(OTHER_THREADS[1:2]))) == OTHER_THREADS[1:2]


def product(name, sizes, reviews, seller=None):
    return {
        "name": name,
        "sizes": [{"size": size, "price": price} for size, price in sizes],
        "reviews": [{"author": author, "text": text} for author, text in reviews],
        "seller": seller and {"shop": seller[0], "rating": seller[1]},
    }


def catalogue(products):
    def card(one):
        sizes = "".join(f"<li><b>{s['size']}</b> <span>${s['price']:.2f}</span></li>" for s in one["sizes"])
        reviews = "".join(f"<li><b>{r['author']}</b> <span>{r['text']}</span></li>" for r in one["reviews"])
        seller = one["seller"] and '<div class="seller"><i>{shop}</i> <u>{rating}</u></div>'.format(
            **one["seller"]
        )
        return f'<article><h2>{one["name"]}</h2><ul class="sizes">{sizes}</ul><ul class="reviews">{reviews}</ul>{seller or ""}</article>'

    return "".join(map(card, products))


def test_two_lists_and_a_single_record_in_a_record():
    products = [
        product(
            "Assam",
            [("Small", 4.5), ("Large", 8.25)],
            [("ant", "Malty"), ("bee", "Strong")],
            ("Leaf Ltd", 4.7),
        ),
        product("Sencha", [("Tin", 6.1), ("Sack", 31.9)], [("cod", "Grassy")], ("Kyoto Teas", 3.9)),
        product("Oolong", [("Box", 7.3)], [("doe", "Floral")], ("Leaf Ltd", 4.7)),
    ]
    others = [
        product("Matcha", [], [("eel", "Bitter"), ("fox", "Green"), ("gnu", "Dear")]),
        product("Keemun", [("Pouch", 2.2), ("Jar", 5.0), ("Chest", 99.99)], [], ("Anhui Co", 4.1)),
    ]
    assert learned(example(catalogue(products), *products[:2])).extract(document(catalogue(others))) == others


@pytest.mark.parametrize("section", ["<section><h2>{}</h2><ul>{}</ul></section>", "<h2>{}</h2><ul>{}</ul>"])
def test_a_heading_and_the_page_title_are_copied_into_flat_records(section):
    def menu(cafe, **courses):
        lists = (
            section.format(course, "".join(f"<li><b>{d}</b> <i>£{len(d)}</i></li>" for d in dishes))
            for course, dishes in courses.items()
        )
        records = [
            {"cafe": cafe, "course": course, "dish": dish, "price": f"£{len(dish)}"}
            for course, dishes in courses.items()
            for dish in dishes
        ]
        return f"<h1>{cafe}</h1>{''.join(lists)}", records

    page, records = menu(
        "The Urn", Soups=["Leek", "Tomato"], Cakes=["Lemon", "Chocolate", "Fig"], Teas=["Darjeeling"]
    )
    other, expected = menu("Corner House", Pies=["Apple"], Salads=["Beetroot", "Cress", "Potato"])
    assert extract(learned(example(page, *records[:3])), other) == expected


def test_a_rejected_inner_record_leaves_its_outer_one():
    def with_adverts(threads):
        advert = '<div class="post promoted"><b class="author">Shop</b><p>Buy our pots</p></div>'
        return forum(threads).replace("</section>", advert + "</section>")

    threads, others = without_replies(THREADS), without_replies(OTHER_THREADS)
    rejected = [{"posts": [{"author": "Shop"}]}]
    wrapper = learned(example(with_adverts(threads), *sample(threads), rejected_records=rejected))
    assert wrapper.extract(document(with_adverts(others))) == others

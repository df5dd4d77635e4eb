"""A wrapper is repaired from pages of a new design that show none of its old values."""

import json
import random
import warnings

import pytest

import scrapy_treewrapper as tw
from tests.support.demo import SHOP, learned, render

WORDS = "amber birch cedar delta ember fjord grove heath isle juniper kelp larch moss nettle".split()


def products(seed):
    chance = random.Random(seed)
    prices = [chance.randrange(1000, 8000) for _ in range(8)]
    return [
        {
            "title": " ".join(chance.sample(WORDS, 3)).title(),
            "price": f"${cents / 100:.2f}",
            "old_price": f"${cents / 100 + 9:.2f}",
            "code": f"K-{chance.randrange(1000, 9999)}",
        }
        for cents in prices
    ]


def design(entry, around="<ul>{}</ul>"):
    return lambda seed: (
        "<h1>Shop</h1>" + around.format("".join(entry.format(**product) for product in products(seed)))
    )


OLD = design(
    '<tr class="row"><td class="title">{title}</td><td class="price">{price}</td>'
    '<td class="old-price">{old_price}</td><td class="code">{code}</td></tr>',
    "<table>{}</table>",
)
REDESIGNS = {
    "renamed": design(
        '<tr class="line"><td class="name">{title}</td><td class="cost">{price}</td>'
        '<td class="was">{old_price}</td><td class="sku">{code}</td></tr>',
        "<table>{}</table>",
    ),
    "cards, reordered": design(
        '<li><span class="sku">{code}</span> <span class="price-before">{old_price}</span>'
        '<h2>{title}</h2><b class="price-now">{price}</b></li>'
    ),
    "hashed and wrapped": design(
        '<li class="css-1x9fq2"><div><div><h3 class="css-8hk2p1">{title}</h3></div></div>'
        '<div><del class="css-77aq0z">{old_price}</del> <span class="css-k3m9x4">{price}</span></div>'
        '<p class="css-p0w2n8">{code}</p></li>'
    ),
}


@pytest.fixture(scope="module")
def wrapper():
    return tw.learn([tw.Example(OLD(0), products(0)[:3])])


@pytest.mark.parametrize("name", REDESIGNS)
def test_every_field_finds_its_new_place(wrapper, name):
    new = REDESIGNS[name]
    repaired = tw.repair(wrapper, [new(1), new(2)])
    assert repaired.fields == wrapper.fields
    assert repaired.extract(new(3)) == products(3)


def test_a_wrapper_that_works_is_left_as_it_is(wrapper):
    assert tw.repair(wrapper, [OLD(1)]) is wrapper


def test_a_field_that_is_gone_stays_empty_with_a_warning(wrapper):
    new = design('<li><h2>{title}</h2><b class="now">{price}</b> <del>{old_price}</del></li>')
    with pytest.warns(UserWarning, match='"code" has no sure place'):
        repaired = tw.repair(wrapper, [new(1), new(2)])
    assert repaired.extract(new(3)) == [product | {"code": None} for product in products(3)]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("Access denied. Please solve this captcha.", "refuses the visitor"),
        ("500 Internal Server Error", "is an error page"),
        ("No results found.", "nothing was found"),
    ],
)
def test_pages_without_records_are_refused(wrapper, words, reason):
    with pytest.raises(tw.TreeWrapperError, match=reason):
        tw.repair(wrapper, [f"<title>{words}</title><h1>{words}</h1>"])


@pytest.mark.parametrize(
    ("labels", "options", "shown", "other"),
    [
        ("results", {}, ["/search?q=tea"], "/search?q=tea&page=4"),
        ("sale", {}, ["/search?q=tea&page=3"], "/search?q=tea"),
        ("product", {"html_fields": ["description"]}, ["/product/9", "/product/11"], "/product/1"),
    ],
)
def test_lists_struck_prices_and_html_keep_their_kind(labels, options, shown, other):
    old = learned(labels, **options)
    repaired = tw.repair(old, [render(path, True) for path in shown])
    assert repaired.extract(render(other, True), SHOP) == old.extract(render(other), SHOP)


def shelf(entry, seed):
    entries = (
        entry.format(
            **one,
            n=n + 11,
            small=f"${3 + n % 4}.{n}9",
            stars=f"{3 + n % 2}.{n + 1}",
            brand=f"{WORDS[n + seed].title()} Co",
        )
        for n, one in enumerate(products(seed))
    )
    return f"<h1>Shop</h1><ul>{''.join(entries)}</ul>"


@pytest.fixture(scope="module")
def typed():
    old = '<li><h2>{title}</h2><i class="brand">{brand}</i> <b class="price">{price}</b> <u class="stars">★ {stars}</u></li>'
    labels = [
        {
            "title": one["title"],
            "brand": f"{WORDS[n].title()} Co",
            "price": float(one["price"][1:]),
            "rating": f"{3 + n % 2}.{n + 1}",
        }
        for n, one in enumerate(products(0)[:3])
    ]
    return tw.learn([tw.Example(shelf(old, 0), labels)])


def repaired_records(wrapper, entry):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return tw.repair(wrapper, [shelf(entry, 1), shelf(entry, 2)]).extract(shelf(entry, 3))


@pytest.mark.parametrize(
    "decoy",
    [
        '<span class="shipping">{small}</span>',
        "<span>Delivery {small}</span>",
        '<span class="unit">{small} per kg</span>',
        "<span>no. {n}</span>",
    ],
)
def test_a_price_that_went_behind_a_login_is_lost_and_not_replaced(typed, decoy):
    entry = f'<li><h3>{{title}}</h3><p class="maker">{{brand}}</p><a href="/in">Sign in for prices</a> {decoy} <s>{{stars}} out of 5</s></li>'
    assert {record["price"] for record in repaired_records(typed, entry.replace("s>", "em>"))} == {None}


def test_a_button_is_no_brand_and_a_new_spelling_is_followed(typed):
    entry = '<li><h3>{title}</h3><p class="cost">{price}</p><em>{stars} out of 5</em> <button>Add to cart</button></li>'
    first = products(3)[0]
    wanted = {"title": first["title"], "brand": None, "price": float(first["price"][1:]), "rating": "3.1"}
    assert repaired_records(typed, entry)[0] == wanted


def test_a_number_is_not_read_from_the_whole_record(typed):
    entry = '<li><h3>{title}</h3><p class="maker">{brand}</p>no. {n}<span>{price}</span> <em>{stars} stars</em></li>'
    assert [r["price"] for r in repaired_records(typed, entry)] == [
        float(p["price"][1:]) for p in products(3)
    ]


def test_the_plans_of_a_paywall_are_no_products(typed):
    plans = "".join(
        f'<li><h3>{name} Reader Plan</h3><i>Billed {name.lower()}</i> <p class="price">${cost}</p></li>'
        for name, cost in [("Monthly", "9.99"), ("Quarterly", "24.99"), ("Yearly", "79.99")]
    )
    with pytest.raises(tw.TreeWrapperError, match="no place"):
        tw.repair(typed, [f"<h1>Join us</h1><ol>{plans}</ol>"])


def api(entry):
    return json.dumps({"results": [entry(n, word) for n, word in enumerate(WORDS[:8])], "total": 8})


def as_first_served(n, word):
    return {
        "id": 9000 + n,
        "name": f"{word.title()} shelf",
        "price": 10.95 + n,
        "available": n % 3 > 0,
        "tags": [WORDS[n + 1], WORDS[n + 2]],
        "added": f"2024-03-{n + 10}",
    }


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        ("tags", "labels", lambda tags: tags),
        ("available", "soldOut", lambda flag: not flag),
        ("available", "isInStock", lambda flag: flag),
        ("price", "priceCents", lambda price: round(100 * price)),
        ("added", "created", lambda day: ".".join(day.split("-")[::-1])),
    ],
)
def test_an_api_that_spells_a_value_otherwise_gives_the_same_records(old, new, change):
    def renamed(n, word):
        entry = as_first_served(n, word)
        entry[new] = change(entry.pop(old))
        return {key: entry[key] for key in sorted(entry)}

    wrapper = tw.learn([tw.Example(api(as_first_served), json.loads(api(as_first_served))["results"][:3])])
    assert tw.repair(wrapper, [api(renamed)]).extract(api(renamed)) == wrapper.extract(api(as_first_served))


def test_a_flag_or_an_id_of_unknown_meaning_takes_no_field():
    def reviewed(n, word):
        return {"name": f"{word} shelf", "price": 10.95 + n, "available": n % 3 > 0, "reviews": 120 + 7 * n}

    def other(n, word):
        return {"name": f"{word} lamp", "price": 30.5 + n, "hidden": n % 2 > 0, "id": 900 + n}

    wrapper = tw.learn([tw.Example(api(reviewed), json.loads(api(reviewed))["results"][:3])])
    with pytest.warns(UserWarning, match="no sure place"):
        record = tw.suggest([api(other)], like=wrapper)[0].extract(api(other))[0]
    assert record == {"name": "amber lamp", "price": 30.5, "available": None, "reviews": None}

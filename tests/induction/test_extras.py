"""What stands beside a value on a few records only, and is no part of it."""

import json

import pytest

import scrapy_treewrapper as tw

NAMES = "Assam Ceylon Sencha Keemun Yunnan Nilgiri Matcha Rooibos".split()
PRICES = [12.5, 18.0, 9.75, 22.0, 14.25, 31.0, 27.5, 8.0]


def shop(titles=(), prices=()):
    cards = (
        f"<li class='tea'><h3><a href='/tea/{n}'>{name} leaves{dict(titles).get(n, '')}</a></h3><p class='cost'>"
        + dict(prices).get(n, "{}").format(f"<span class='price'>${price:.2f}</span>")
        + "</p></li>"
        for n, (name, price) in enumerate(zip(NAMES, PRICES, strict=True))
    )
    return f"<html lang='en'><body><h1>Teas</h1><ul>{''.join(cards)}</ul></body></html>"


def learned(page, records, tmp_path):
    tw.learn([tw.Example(page, records)]).save(tmp_path / "w.json")
    return tw.load(tmp_path / "w.json")


RECORDS = [{"title": f"{name} leaves", "price": price} for name, price in zip(NAMES, PRICES, strict=True)]
FORMER = [
    "<span class='text-muted line-through'>$40.00</span> {}",
    "<span class='old-price'><span class='price'>$40.00</span></span> {}",
    "<span class='price price--was'>$40.00</span>{}",
]


@pytest.mark.parametrize("markup", [*FORMER, "<span class='has-old-price'>{}</span>"])
def test_a_former_price_is_passed_over(markup, tmp_path):
    assert learned(shop(), RECORDS[:3], tmp_path).extract(shop(prices={4: markup})) == RECORDS


@pytest.mark.parametrize("markup", FORMER)
def test_a_first_look_takes_the_price_to_pay(markup):
    page = shop(prices={2: markup, 5: markup})
    assert [record["price"] for record in tw.suggest([page])[0].extract(page)] == PRICES


def test_a_labelled_former_price_is_read(tmp_path):
    page = shop(prices=dict.fromkeys((0, 1, 5), FORMER[0]))
    wrapper = learned(page, [{**record, "was": 40} for record in RECORDS[:2]], tmp_path)
    assert [record["was"] for record in wrapper.extract(page)] == [40, 40, None, None, None, 40, None, None]


@pytest.mark.parametrize("mark", [" <span class='badge'>New</span>", "<sup>[4]</sup>"])
def test_a_badge_or_a_footnote_is_left_out(mark, tmp_path):
    assert learned(shop(), RECORDS[:3], tmp_path).extract(shop(titles={4: mark})) == RECORDS


def test_a_labelled_badge_is_kept(tmp_path):
    page = shop(titles=dict.fromkeys((0, 6), " <span class='badge'>New</span>"))
    wrapper = learned(page, [{"title": "Assam leaves New"}, {"title": "Ceylon leaves"}], tmp_path)
    assert wrapper.extract(page)[6] == {"title": "Matcha leaves New"}


def test_a_few_records_without_a_price_leave_the_column_a_price():
    page = shop(prices=dict.fromkeys((2, 5), "<span class='price'>Sold out</span>"))
    prices = [record["price"] for record in tw.suggest([page])[0].extract(page)]
    assert prices == [None if n in (2, 5) else price for n, price in enumerate(PRICES)]


def recipe(n, time, author, cook=None):
    data = json.dumps({"@type": "Recipe", "author": author})
    cook = cook or f"<a href='/cook/{n}'>Kitchen {n}</a>"
    return (
        f"<html lang='en'><script type='application/ld+json'>{data}</script><body><h1>{NAMES[n]} cake</h1>"
        f"<p class='time'>{time}</p><table><tr><th>Tested by</th><td>{cook}</td></tr></table></body></html>"
    )


def measure(number, unit):
    return f"<span class='number {unit}'>{number}</span> <span class='unit'>{unit}</span> "


@pytest.fixture(scope="module")
def recipes():
    return tw.learn(
        [
            tw.Example(
                recipe(n, measure(20 + 5 * n, "mins"), {"name": f"Bakery {NAMES[-n]}"}),
                [{"title": f"{NAMES[n]} cake", "minutes": 20 + 5 * n, "author": f"Bakery {NAMES[-n]}"}],
            )
            for n in (1, 2, 3)
        ]
    )


def test_a_measure_in_parts_and_an_author_in_an_array(recipes):
    page = recipe(4, measure(1, "hr") + measure(30, "mins"), [{"name": "Bakery North"}])
    assert recipes.extract(page) == [{"title": "Yunnan cake", "minutes": 90, "author": "Bakery North"}]


@pytest.mark.parametrize(("cell", "is_doubted"), [("Kitchen 9", True), ("<a href='/9'>Kitchen 9</a>", False)])
def test_a_captioned_cell_in_other_markup_is_reported(cell, is_doubted, tmp_path):
    pages = [recipe(n, "", "") for n in range(3)]
    wrapper = tw.learn(
        [tw.Example(p, [{"title": f"{NAMES[n]} cake", "cook": f"Kitchen {n}"}]) for n, p in enumerate(pages)]
    )
    content = wrapper.as_file()
    content["fields"]["cook"] = {"rules": [{"path": "th:caption('Tested by') + td > a"}]}
    (tmp_path / "w.json").write_text(json.dumps(content))
    problems = tw.load(tmp_path / "w.json").diagnose(recipe(4, "", "", cell))
    assert [problem.field for problem in problems] == (["cook"] if is_doubted else [])

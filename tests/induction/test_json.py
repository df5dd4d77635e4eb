"""JSON is learned by its structure, wherever a page keeps it."""

import json
from html import escape

import pytest

import scrapy_treewrapper as tw
from tests.support.learning import URL, document, example, extract, learned

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

TEAS = [
    {"title": "Assam", "price": 4.5},
    {"title": "Sencha", "price": 6.25},
    {"title": "Oolong", "price": 7.75},
]
OTHERS = [{"title": 'Thé "vert" & </b> mint', "price": 12}, {"title": "Keemun", "price": 0.5}]


def state(teas):
    return {
        "menu": [{"title": "Home", "href": "/"}, {"title": "Basket", "href": "/basket"}],
        "results": [
            {"sku": f"t{len(t['title'])}{n}", "name": t["title"], "offer": {"amount": t["price"]}}
            for n, t in enumerate(teas)
        ],
    }


def in_script(data):
    return json.dumps(data).replace("</", "<\\/")


def next_data(teas):
    data = in_script({"props": {"pageProps": state(teas)}})
    return document(
        f'<div id="__next"></div><script id="__NEXT_DATA__" type="application/json">{data}</script>'
    )


def assignment(teas):
    return document(
        f"<script>var theme = {{}};</script><script>window.state = {in_script(state(teas))}; start();</script>"
    )


def literal(teas):
    items = "".join(
        f"{{name: '{t['title']}', /* net */ offer: {{amount: {t['price']}}}, old: undefined}}," for t in teas
    )
    return document(f"<script>const shop = {{results: [{items}]}};</script>")


def parsed_string(teas):
    return document(f"<script>window.state = JSON.parse({json.dumps(in_script(state(teas)))});</script>")


def attribute(teas):
    return document(f'<div id="app" data-props="{escape(json.dumps(state(teas)))}"></div>')


def attribute_of_each(teas):
    return document(
        "".join(
            f'<div class="tile" data-item="{escape(json.dumps(t))}"></div>' for t in state(teas)["results"]
        )
    )


def whole_response(teas):
    return json.dumps(state(teas))


def bare_array(teas):
    return json.dumps(state(teas)["results"])


def keyed_by_id(teas):
    return json.dumps(
        {"products": {f"Product:{len(t['name'])}0{n}": t for n, t in enumerate(state(teas)["results"])}}
    )


def comment(teas):
    items = "".join(f"<li><b>{escape(t['title'])}</b> <i>${t['price']:.2f}</i></li>" for t in teas)
    return document(f'<div id="later"><!-- <ul>{items}</ul> --></div>')


@pytest.mark.parametrize(
    "page",
    [
        next_data,
        assignment,
        literal,
        parsed_string,
        attribute,
        attribute_of_each,
        whole_response,
        bare_array,
        keyed_by_id,
        comment,
    ],
)
def test_two_records_give_the_list(page):
    wrapper = learned(tw.Example(page(TEAS), TEAS[:2], url=URL))
    assert wrapper.extract(page(OTHERS)) == OTHERS
    assert wrapper.diagnose(page(TEAS[::-1])) == []


def test_key_order_spacing_and_optional_keys_do_not_matter():
    wrapper = learned(tw.Example(whole_response(TEAS), TEAS[:2], url=URL))
    results = [
        {"offer": {"tax": 0.2, "amount": 3}, "maker": {"name": "Leaf Ltd"}, "name": "Mate"},
        {"name": "Rooibos"},
        {"name": "Chai \n latte", "offer": None},
    ]
    assert wrapper.extract(json.dumps({"results": results, "menu": []}, indent=2).encode()) == [
        {"title": "Mate", "price": 3},
        {"title": "Rooibos", "price": None},
        {"title": "Chai latte", "price": None},
    ]


def product_page(title, sku, price, order=1):
    graph = [
        {"@type": "Organization", "name": "Leaf Ltd"},
        {"@type": "Product", "name": title, "sku": sku, "offers": {"@type": "Offer", "price": str(price)}},
        {"@type": "BreadcrumbList", "name": "Teas"},
        {
            "@type": "Service",
            "name": "Gift wrap",
            "sku": "WRAP",
            "offers": {"@type": "Offer", "price": "1.99"},
        },
    ]
    data = in_script({"@context": "https://schema.org", "@graph": graph[::order]})
    return f'<script type="application/ld+json">{data}</script><h1>{title}</h1><p class="note">Picked for {title} lovers</p>'


def product(title, sku, price):
    return {"title": title, "note": f"Picked for {title} lovers", "sku": sku, "price": price}


@pytest.fixture(scope="module")
def mixed():
    return learned(
        *(
            example(product_page(*one), product(*one))
            for one in [("Assam", "AS-1", 4.5), ("Sencha", "SE-22", 6.25)]
        )
    )


@pytest.mark.parametrize("order", [1, -1])
def test_html_and_a_linked_data_graph_in_one_wrapper(mixed, order):
    assert extract(mixed, product_page("Keemun", "KE-7", 9.75, order)) == [product("Keemun", "KE-7", 9.75)]


def test_linked_data_is_a_witness_of_the_html(mixed):
    page = document(product_page("Keemun", "KE-7", 9.75))
    assert mixed.diagnose(page) == []
    problems = mixed.diagnose(page.replace("<h1>Keemun", "<h1>Newsletter"))
    assert [(problem.kind, problem.field) for problem in problems] == [("value_disputed", "title")]


def test_broken_json_empties_only_its_own_fields():
    teas = {"Assam": "AS-1", "Sencha": "SE-22"}
    wrapper = learned(
        *(
            example(product_page(t, sku, 4), {"note": f"Picked for {t} lovers", "sku": sku})
            for t, sku in teas.items()
        )
    )
    page = document(product_page("Keemun", "KE-7", 9.75).replace('"@graph": [', '"@graph": ]'))
    assert wrapper.extract(page) == [{"note": "Picked for Keemun lovers", "sku": None}]
    assert [problem for problem in wrapper.diagnose(page) if "JSON" in problem.message]


@pytest.mark.parametrize("page", [next_data, assignment, whole_response])
def test_broken_json_is_a_problem_and_no_exception(page):
    wrapper = learned(tw.Example(page(TEAS), TEAS[:2], url=URL))
    broken = page(OTHERS).replace('"results": [', '"results": ]')
    assert wrapper.extract(broken) == []
    assert wrapper.diagnose(broken)


def test_lists_and_records_inside_records():
    def page(records):
        edges = [
            {"node": {"label": r["title"], "keywords": r["tags"], "stock": {"variants": r["sizes"]}}}
            for r in records
        ]
        return json.dumps({"data": {"edges": edges}})

    def tea(title, tags, **sizes):
        return {
            "title": title,
            "tags": tags,
            "sizes": [{"size": size, "grams": grams} for size, grams in sizes.items()],
        }

    teas = [
        tea("Assam", ["black", "malty"], tin=100, sack=900),
        tea("Sencha", ["green"], box=50),
        tea("Mate", ["herb"], bag=75),
    ]
    others = [tea("Chai", [], cup=5, jar=250, chest=8000), tea("Puer", ["aged", "dark", "pressed"])]
    assert learned(tw.Example(page(teas), teas[:2], url=URL)).extract(page(others)) == others


API = "https://shop.example/api"


@pytest.mark.parametrize("label", ["/api?page=2", f"{API}?page=2"])
def test_a_next_address_is_followed_and_gives_no_warning(label):
    def page(teas, following):
        return json.dumps({"teas": teas, "next": following})

    wrapper = learned(tw.Example(page(TEAS, "/api?page=2"), TEAS[:2], url=API, next_page=label))
    assert wrapper.next_page(page(OTHERS, "/api?page=3"), url=f"{API}?page=2") == f"{API}?page=3"
    assert wrapper.next_page(page(OTHERS, None), url=f"{API}?page=3") is None


def test_the_empty_last_page_of_a_small_api_is_no_failure():
    wrapper = learned(tw.Example(json.dumps({"teas": TEAS}), TEAS[:2], url=API, next_page="/api?page=2"))
    assert wrapper.diagnose('{"teas": []}') == []
    assert wrapper.diagnose('{"error": "Too many requests"}')

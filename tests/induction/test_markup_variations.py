"""Each shape of page, in many markups, so that none is learned by its markup alone."""

import pytest

from tests.support.learning import example, extract, learned
from tests.support.markup import Markup

SEEDS = range(12)
NAMES = [
    "Copper kettle",
    "Oak stool",
    "Wool rug",
    "Brass lamp",
    "Linen apron",
    "Slate board",
    "Willow basket",
    "Iron hook",
    "Glass jug",
    "Clay pot",
]
GOODS = [{"name": name, "price": f"${7 * n + 12}.50"} for n, name in enumerate(NAMES)]


def without(record, *names):
    return {name: value for name, value in record.items() if name not in names}


def check_list(markup, write, records, labelled=3):
    """Learn from the first records of one page, and read another."""
    first, second = records[:6], records[6:]
    wrapper = learned(example(markup.page(write(first)), *first[:labelled]))
    assert extract(wrapper, markup.page(write(first))) == first
    assert extract(wrapper, markup.page(write(second))) == second


def check_pages(markup, write, records, labelled=3):
    examples = [example(markup.page(write(record)), record, complete=True) for record in records[:labelled]]
    wrapper = learned(*examples)
    for record in records[labelled:]:
        assert extract(wrapper, markup.page(write(record))) == [record]


@pytest.mark.parametrize("seed", SEEDS)
def test_two_records_in_one_table_row(seed):
    markup = Markup(seed)
    gap = markup.choice("gap", ["", "<td></td>", "<td>|</td>"])
    cell = markup.choice("cell", ["{}", "<b>{}</b>", "<span>{}</span>"])
    has_headings = markup.choice("headings", [False, True])

    def cells(record, tag="td"):
        parts = (f"<{tag}{markup.class_of(name)}>{cell.format(record[name])}</{tag}>" for name in record)
        return "".join(markup.ordered("cells", list(parts)))

    def write(records):
        rows = [gap.join(map(cells, records[n : n + 2])) for n in range(0, len(records), 2)]
        if has_headings:
            rows.insert(0, gap.join([cells({"name": "Item", "price": "Cost"}, "th")] * 2))
        return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"

    check_list(markup, write, GOODS[:9], labelled=4)


@pytest.mark.parametrize("seed", SEEDS)
def test_plans_as_columns(seed):
    markup = Markup(seed)
    plans = [record | {"seats": f"{3 * n + 2} seats"} for n, record in enumerate(GOODS)]
    caption = markup.choice("caption", ["<th>{}</th>", "<td>{}</td>", "<td><b>{}</b></td>"])
    top = markup.choice("top", ["th", "td"])
    head = markup.choice("head", ["{}{}", "<thead>{}</thead><tbody>{}</tbody>"])

    def write(records):
        def row(title, name, tag="td"):
            cells = "".join(f"<{tag}{markup.class_of(name)}>{one[name]}</{tag}>" for one in records)
            return f"<tr>{caption.format(title)}{cells}</tr>"

        rows = markup.ordered("rows", [row("Monthly", "price"), row("Team", "seats")])
        return f"<table>{head.format(row('', 'name', top), ''.join(rows))}</table>"

    check_list(markup, write, plans, labelled=markup.choice("labelled", [2, 3]))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("clipped_from", [3, 6])
def test_a_clipped_text_whose_title_has_it_whole(seed, clipped_from):
    markup = Markup(seed)
    long = " with a handle of turned beech"
    goods = [
        one | {"name": one["name"] + long * (n >= clipped_from and n % 2)} for n, one in enumerate(GOODS)
    ]
    dots = markup.choice("dots", ["...", "…", " ..."])
    holder = markup.choice(
        "holder",
        ['<a href="/item" title="{}">{}</a>', '<span title="{}">{}</span>', '<a title="{}"><b>{}</b></a>'],
    )

    def write(records):
        def entry(record):
            name = record["name"]
            heading = markup.heading(holder.format(name, name[:20] + dots if len(name) > 20 else name))
            return "".join(markup.ordered("parts", [heading, markup.part("price", record["price"])]))

        return markup.listing(map(entry, records))

    check_list(markup, write, goods)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("as_number", [False, True])
def test_facts_told_apart_only_by_their_unit(seed, as_number):
    markup = Markup(seed)
    units = markup.choice(
        "units",
        [{"beds": "beds", "baths": "baths", "area": "sq ft"}, {"beds": "bd", "baths": "ba", "area": "m²"}],
    )
    fact = markup.choice("fact", ["{} {}", "<b>{}</b> {}", "{} <abbr>{}</abbr>"])
    flats = []
    for n, name in enumerate(NAMES):
        figures = {"beds": 2 + n % 4, "baths": 6 + n % 3, "area": 400 + 35 * n}
        values = figures if as_number else {key: f"{value} {units[key]}" for key, value in figures.items()}
        flats.append(without({"name": name, **values}, *{7: ["beds"], 8: ["baths"]}.get(n, [])))

    def write(records):
        def entry(record):
            shown = [
                markup.part("fact", fact.format(str(record[key]).split()[0], unit), ("span", "div"))
                if key in record
                else ""
                for key, unit in units.items()
            ]
            return markup.heading(record["name"]) + f"<div>{' '.join(markup.ordered('facts', shown))}</div>"

        return markup.listing(map(entry, records))

    check_list(markup, write, flats)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_missing_value_is_not_taken_from_a_neighbour(seed):
    markup = Markup(seed, ("meaningful", "hashed"))
    books = [{"name": name, "author": f"{name.split()[0]}son"} for name in NAMES]
    books[8] = without(books[8], "author")
    tags = [markup.choice("tag", ["span", "p", "a"])]

    def write(records):
        def entry(record):
            publisher = markup.part("publisher", f"{record['name'].split()[1].title()} Press", tags)
            parts = markup.ordered("parts", [markup.part("author", record.get("author"), tags), publisher])
            return markup.heading(record["name"]) + " ".join(parts)

        return markup.listing(map(entry, records))

    check_list(markup, write, books)


@pytest.mark.parametrize("seed", SEEDS)
def test_an_optional_field_stays_in_its_record(seed):
    markup = Markup(seed)
    goods = [one | {"note": f"Only {n + 2} left"} if n % 3 == 0 else one for n, one in enumerate(GOODS)]

    def write(records):
        def entry(record):
            parts = [markup.part("price", record["price"]), markup.part("note", record.get("note"))]
            return markup.heading(record["name"]) + " ".join(markup.ordered("parts", parts))

        return markup.listing(map(entry, records))

    check_list(markup, write, goods, labelled=4)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_value_is_known_by_its_caption_wherever_it_stands(seed):
    markup = Markup(seed)
    books = [
        {"name": name, "pages": str(210 + 13 * n), "year": str(1960 + n)} for n, name in enumerate(NAMES)
    ]
    books[5] = without(books[5], "pages")

    def write(record):
        number = NAMES.index(record["name"])
        pairs = markup.ordered("pairs", [("Length", record.get("pages")), ("Published", record["year"])])
        pairs = [("Weight", str(300 + number)), *pairs[::-1]] if number > 6 else pairs
        return f"<h1>{record['name']}</h1>{markup.facts(pairs)}"

    check_pages(markup, write, books)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_record_over_sibling_elements(seed):
    markup = Markup(seed)
    outer, first, second = markup.choice(
        "run",
        [
            ("dl", "<dt{}>{}</dt>", "<dd{}>{}</dd>"),
            ("div", "<h3{}>{}</h3>", "<p{}>{}</p>"),
            ("table", "<tr{}><td><a href='/item'>{}</a></td></tr>", "<tr{}><td>{}</td></tr>"),
        ],
    )

    def write(records):
        runs = (
            first.format(markup.class_of("name"), one["name"])
            + second.format(markup.class_of("price"), one["price"])
            for one in records
        )
        return f"<{outer}>{''.join(runs)}</{outer}>"

    check_list(markup, write, GOODS)


@pytest.mark.parametrize("seed", SEEDS)
def test_highlights_that_no_example_had(seed):
    markup = Markup(seed)
    mark = markup.choice("mark", ["<em>{}</em>", "<mark>{}</mark>", '<strong class="hit">{}</strong>'])

    def write(records):
        def entry(record):
            first, last = record["name"].split()
            name = f"{mark.format(first)} {last}" if record in GOODS[6:] else record["name"]
            return "".join(
                markup.ordered("parts", [markup.heading(name), markup.part("price", record["price"])])
            )

        return markup.listing(map(entry, records))

    check_list(markup, write, GOODS)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_value_inside_a_sentence(seed):
    markup = Markup(seed)
    sentence = markup.choice(
        "sentence",
        ["Sold for {price} to {buyer}.", "{buyer} paid {price} for it", "Buyer: {buyer} ({price})"],
    )
    sales = [one | {"buyer": f"{one['name'].split()[0]}son Ltd"} for one in GOODS[:3]]
    sales += [one | {"buyer": f"{one['name'].split()[0]}worth"} for one in GOODS[3:]]

    def write(records):
        return markup.listing(
            markup.heading(r["name"]) + markup.part("sale", sentence.format(**r)) for r in records
        )

    check_list(markup, write, sales, labelled=4)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_state_is_no_caption_of_the_value_beside_it(seed):
    markup = Markup(seed, ("meaningful", "hashed"))
    goods = [one | {"about": f"A {one['name'].lower()} that is made by hand."} for one in GOODS]

    def write(record):
        state = markup.part("stock", "In stock" if record in goods[:6] else "Sold out")
        price = markup.part("price", record["price"])
        return f"<h1>{record['name']}</h1>{price}{state}{markup.part('description', record['about'])}"

    check_pages(markup, write, goods)

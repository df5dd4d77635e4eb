"""A value is what a browser shows, unless the labels say otherwise."""

import pytest

from tests.support.learning import example, extract, learned, slot_example, slot_values

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

PRICE = '<p class="price">{}</p>'
STRUCK = ["<s>{}</s>", "<del>{}</del>", '<span style="text-decoration: line-through">{}</span>']


@pytest.mark.parametrize("struck", STRUCK)
@pytest.mark.parametrize(
    ("labels", "expected"), [([4.5, 6.25], [7.5, 3.2]), (["$4.50", "$6.25"], ["$7.50", "$3.20"])]
)
def test_a_sale_that_no_example_showed(struck, labels, expected):
    wrapper = learned(slot_example(map(PRICE.format, ["$4.50", "$6.25", "$8.00"]), labels))
    assert slot_values(wrapper, map(PRICE.format, [struck.format("$9.90") + " $7.50", "$3.20"])) == expected


def test_the_struck_out_price_when_that_is_labelled():
    sale = PRICE.format("<s>${}</s> ${}").format
    wrapper = learned(
        slot_example([sale("5.50", "4.50"), sale("8.25", "6.25"), PRICE.format("$8.00")], [5.5, 8.25])
    )
    assert slot_values(wrapper, [PRICE.format("$3.20"), sale("9.90", "7.50")]) == [None, 9.9]


EAGER = '<img src="/{}.jpg">'
LAZY = '<img class="lazy" src="/blank.gif" data-src="/{}.jpg">'
INLINE = '<img src="data:image/gif;base64,R0lGODlhAQABAAAAACw=" data-lazy-src="/{}.jpg">'


@pytest.mark.parametrize("labelled", [(EAGER, EAGER), (LAZY, LAZY), (EAGER, LAZY)])
def test_lazy_and_eager_pictures_give_their_real_address(labelled):
    parts = [markup.format(number) for number, markup in enumerate(labelled * 2)]
    wrapper = learned(slot_example(parts, ["/0.jpg", "/1.jpg"]))
    others = [LAZY.format("a"), EAGER.format("b"), INLINE.format("c")]
    assert slot_values(wrapper, others) == [f"https://shop.example/{name}.jpg" for name in "abc"]


def test_an_address_with_commas_in_a_srcset():
    picture = '<img srcset="/w_200,q_5/{0}.jpg 200w, /w_800,q_9/{0}.jpg 800w">'.format
    wrapper = learned(slot_example(map(picture, "abc"), ["/w_800,q_9/a.jpg", "/w_800,q_9/b.jpg"]))
    assert slot_values(wrapper, [picture("z")]) == ["https://shop.example/w_800,q_9/z.jpg"]


@pytest.mark.parametrize(
    "hidden",
    [
        "<template>{}</template>",
        "<noscript>{}</noscript>",
        "<span hidden>{}</span>",
        '<span style="display:none">{}</span>',
    ],
)
def test_hidden_parts_of_a_value_stay_out(hidden):
    wrapper = learned(
        slot_example(["<p>Malty and dark</p>", "<p>Fresh grass</p>"], ["Malty and dark", "Fresh grass"])
    )
    assert slot_values(wrapper, [f"<p>Sweet {hidden.format('Loading')}smoke</p>"]) == ["Sweet smoke"]


def test_the_section_between_two_headings():
    def article(title, **sections):
        parts = (
            f"<h2>{name}</h2>" + "".join(f"<p>{text}</p>" for text in texts)
            for name, texts in sections.items()
        )
        return f"<article><h1>{title}</h1>{''.join(parts)}</article>"

    wrapper = learned(
        example(
            article(
                "Assam",
                History=["Found wild."],
                Brewing=["Boil the water.", "Wait four minutes."],
                Storage=["Keep dry."],
            ),
            {"title": "Assam", "brewing": "Boil the water. Wait four minutes."},
        ),
        example(
            article(
                "Sencha",
                History=["Steamed since long.", "Sold widely."],
                Brewing=["Let it cool.", "Pour.", "Be quick."],
                Storage=["Keep cold."],
            ),
            {"title": "Sencha", "brewing": "Let it cool. Pour. Be quick."},
        ),
    )
    other = article(
        "Mate", Brewing=["Fill the gourd.", "Add water.", "Sip.", "Pass it on."], Health=["Not at night."]
    )
    assert extract(wrapper, other) == [
        {"title": "Mate", "brewing": "Fill the gourd. Add water. Sip. Pass it on."}
    ]
    assert extract(wrapper, article("Chai", History=["Spiced."], Storage=["In a tin."])) == [
        {"title": "Chai"}
    ]


def test_a_text_without_its_quotations_keeps_the_words_of_its_links():
    body = '<div class="body">{}</div>'.format
    parts = [
        body("<blockquote>Is it strong?</blockquote>Yes, very strong."),
        body("I like it cold."),
        body("So do I."),
    ]
    wrapper = learned(slot_example(parts, ["Yes, very strong.", "I like it cold."]))
    other = body('<blockquote>Where from?</blockquote>Try <a href="/shop">this shop</a> first.')
    assert slot_values(wrapper, [other]) == ["Try this shop first."]

"""The next-page link, and the addresses that a wrapper applies to."""

import pytest

import scrapy_treewrapper as tw
from scrapy_treewrapper.induction.url_patterns import learn_url_patterns
from scrapy_treewrapper.wrappers.urls import UrlPatterns
from tests.support.learning import URL, document, example, response

RECORDS = [{"name": "Assam"}, {"name": "Sencha"}]
LIST = '<ol><li class="tea">Assam</li><li class="tea">Sencha</li></ol>'


def pager(number, back, here, other, onward, end=""):
    numbers = "".join((here if n == number else other).format(n) for n in range(1, 5))
    return f'{LIST}<div class="pager">{back.format(number - 1) * (number > 1)}{numbers}{onward.format(number + 1) if number < 4 else end}</div>'


LINK = '<a href="?p={0}">{0}</a>'


@pytest.mark.parametrize("method", ["tree", "tree-classic", "lr"])
@pytest.mark.parametrize(
    "style",
    [
        ('<a href="?p={}">Previous</a>', "<b>{}</b>", LINK, '<a href="?p={}">Next</a>'),
        ('<a class="step" href="?p={}">«</a>', "<b>{}</b>", LINK, '<a class="step" href="?p={}">»</a>'),
        ('<a href="?p={}">Zurück</a>', "", "", '<a href="?p={}">Weiter</a>'),
        ('<a rel="prev" href="?p={}"><i></i></a>', "", "", '<a rel="next" href="?p={}"><i></i></a>'),
        ('<a href="?p={}"><img alt="back"></a>', "", "", '<a href="?p={}"><img alt="next"></a>'),
        ("", '<span class="current">{}</span>', LINK, ""),
        ("", "<b>{}</b>", LINK, ""),
        ("", f'<li class="active">{LINK}</li>', f"<li>{LINK}</li>", ""),
        ('<a href="?p={}">Back</a>', "", "", '<a href="?p={}">Next</a>', '<a href="#">Next</a>'),
    ],
)
def test_the_next_link_is_learned_from_the_first_page(style, method):
    wrapper = tw.learn([example(pager(1, *style), *RECORDS, next_page="?p=2")], method)
    found = [wrapper.next_page(response(document(pager(number, *style)))) for number in range(1, 5)]
    assert found == [f"{URL}?p=2", f"{URL}?p=3", f"{URL}?p=4", None]


@pytest.mark.parametrize(
    ("label", "message"), [("Onward", "is not on the page"), ("Assam", "does not show where it leads")]
)
def test_a_next_link_that_is_not_there(label, message):
    with pytest.raises(tw.TreeWrapperError, match=f'"next_page".*{message}'):
        tw.learn([example(LIST, *RECORDS, next_page=label)])


@pytest.mark.parametrize(
    ("examples", "others", "foreign"),
    [
        (["/search?q=tea"], ["/search?q=pot&page=2", "/search/page/2?q=pot"], ["/product/1", "/"]),
        (["/product/1", "/product/oak-pot"], ["/product/77?ref=a"], ["/search?q=a", "/products"]),
        (["/shop/teas/assam", "/shop/teas/sencha"], ["/shop/pots/clay"], ["/help"]),
        (["/page/1/", "/page/2/"], ["/", "/page/9/"], []),
        (["/teas", "/teas/page/2"], ["/teas?page=3"], ["/help"]),
        (["/leeds/job/1", "/bath/job/2"], ["/york/job/3"], ["/about", "/york/jobs"]),
        (["/green-tea-p1.html"], ["/red-tea-p2.html"], []),
        (["/?s=tea"], ["/page/2/?s=tea"], []),
    ],
)
def test_patterns_cover_the_pages_of_a_kind(examples, others, foreign):
    patterns = UrlPatterns(learn_url_patterns(f"https://www.shop.example{path}" for path in examples))
    assert all(patterns.matches(f"http://shop.example{path}") for path in [*examples, *others])
    assert not any(patterns.matches(f"https://shop.example{path}") for path in foreign)
    assert not patterns.matches(f"https://other.example{examples[0]}")


def test_only_the_star_is_special_in_a_pattern():
    wrapper = tw.learn([example(LIST, *RECORDS)], url_patterns=["*/s?q=[a]*"])
    assert wrapper.applies_to("https://any.example/s?q=[a]b")
    assert not wrapper.applies_to("https://any.example/sxq=a")


def test_without_addresses_a_wrapper_applies_everywhere():
    wrapper = tw.learn([tw.Example(LIST, RECORDS)])
    assert wrapper.url_patterns == ()
    assert wrapper.applies_to("https://any.example/")


@pytest.mark.parametrize("pages", [[1, 2, 3], [9, 8, 7]])
def test_a_link_back_that_looks_the_same_is_not_followed(pages):
    def page(index):
        links = "".join(
            f'<a class="step" href="?p={pages[n]}"><i></i></a>' for n in (index - 1, index + 1) if 0 <= n < 3
        )
        return response(document(LIST + links), f"{URL}?p={pages[index]}")

    wrapper = tw.learn([tw.Example(page(0), RECORDS, next_page=f"?p={pages[1]}")])
    assert [wrapper.next_page(page(index)) for index in range(3)] == [
        f"{URL}?p={pages[1]}",
        f"{URL}?p={pages[2]}",
        None,
    ]

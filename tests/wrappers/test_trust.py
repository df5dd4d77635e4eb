"""A long crawl votes only on values that look new, and on a sample of the rest."""

import pytest

from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.wrappers.checking.trust import Trusts
from tests.support.learning import document, example, learned


def product(*names):
    return (
        "<main>" + "".join(f'<p class="title">{name}</p>' for name in names) + "<div>Loose tea</div></main>"
    )


@pytest.fixture(scope="module")
def wrapper():
    return learned(
        *(example(product(name), {"name": name}) for name in ("Assam Gold", "Sencha Fuji", "Oolong Jade"))
    )


def doubts(wrapper, trusts, *bodies):
    pages = [as_page(document(body)) for body in bodies]
    return [bool(wrapper.problems(page, wrapper.matches(page), trusts)) for page in pages]


def after(wrapper, count):
    trusts = Trusts()
    assert not any(doubts(wrapper, trusts, *[product("Keemun Hao")] * count))
    return trusts


CONTRADICTED = product("Newsletter", "Keemun Hao")


def test_the_first_fifty_pages_are_all_put_to_the_vote(wrapper):
    assert doubts(wrapper, after(wrapper, 49), CONTRADICTED) == [True]


def test_a_value_that_looks_new_is_always_put_to_the_vote(wrapper):
    banner = product("10 more", "Keemun Hao")
    assert doubts(wrapper, after(wrapper, 60), banner) == [True]


def test_a_lasting_error_that_looks_usual_is_found_within_ten_pages_and_then_on_each(wrapper):
    assert doubts(wrapper, after(wrapper, 50), *[CONTRADICTED] * 15) == [False] * 9 + [True] * 6


def shop(*rows):
    return "<ul>" + "".join(f'<li class="{kind}"><h3>{name}</h3></li>' for kind, name in rows) + "</ul>"


def test_a_new_kind_of_element_beside_trusted_records_is_always_checked():
    rows = [("tea", name) for name in ("Assam Gold", "Sencha Fuji", "Oolong Jade", "Keemun Hao")]
    wrapper, trusts = learned(example(shop(*rows), *({"name": name} for _, name in rows))), Trusts()
    assert not any(doubts(wrapper, trusts, *[shop(*rows)] * 55))
    assert doubts(wrapper, trusts, shop(*rows, ("tea sponsored", "Cheap flights"))) == [True]

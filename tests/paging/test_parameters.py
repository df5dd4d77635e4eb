"""A request's parameters are read and set alike, wherever they stand."""

import json
from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_treewrapper.documents.exchange import Call
from scrapy_treewrapper.paging.parameters import parameters_of, with_parameter

API = "https://shop.example/api"
WORDS = st.text(st.characters(categories=["L", "N", "Zs"], include_characters="&%+/\"'"), min_size=1)


def post(body):
    return Call(API, "POST", (body if isinstance(body, str) else json.dumps(body)).encode())


@given(WORDS, WORDS, WORDS)
def test_setting_one_leaves_the_others(words, old, new):
    values = {"q": words, "after": old}
    for call, name in (
        (Call(f"{API}?{urlencode(values)}"), "after"),
        (post(urlencode(values)), "after"),
        (post({"variables": values}), "variables.after"),
        (post([{"variables": values}]), "0.variables.after"),
        (Call(f"{API}?{urlencode({'variables': json.dumps(values)})}"), "variables.after"),
    ):
        assert parameters_of(with_parameter(call, name, new)) == parameters_of(call) | {name: new}


@pytest.mark.parametrize(
    ("call", "name", "wanted"),
    [
        (Call(f"{API}?q=caf%E9&page=1&x"), "page", Call(f"{API}?q=caf%E9&page=2&x")),
        (Call(f"{API}/page/1/?q=a"), "/page/", Call(f"{API}/page/2/?q=a")),
        (Call(API), "/page/", Call(f"{API}/page/2")),
        (post({"page": 1}), "page", post('{"page":2}')),
        (post({"page": "1"}), "page", post('{"page":"2"}')),
        (post({"params": "q=a&page=1"}), "params.page", post('{"params":"q=a&page=2"}')),
    ],
)
def test_the_rest_of_the_request_keeps_its_spelling(call, name, wanted):
    assert with_parameter(call, name, 2) == wanted

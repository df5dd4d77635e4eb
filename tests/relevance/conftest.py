import copy

import pytest
from hypothesis import strategies as st

ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | st.just(10**400),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=6,
)


@pytest.fixture(scope="session")
def damaged():
    """Gives a copy of JSON content in which one value, at any depth, is replaced or removed."""

    def damage(content, data):
        content = parent = copy.deepcopy(content)
        while True:
            key = data.draw(st.sampled_from(list(parent) if isinstance(parent, dict) else range(len(parent))))
            if not (isinstance(parent[key], dict | list) and parent[key] and data.draw(st.integers(0, 3))):
                break
            parent = parent[key]
        if data.draw(st.integers(0, 3)):
            parent[key] = data.draw(ANY_JSON)
        else:
            del parent[key]
        return content

    return damage

import pytest
from scrapy.exceptions import UsageError

from scrapy_treewrapper.commands.learn.pairs import records_from_pairs


@pytest.mark.parametrize(
    ("arguments", "records"),
    [
        ("t=A link=/a?b=c", [{"t": "A", "link": "/a?b=c"}]),
        ("t=A t=B", [{"t": "A"}, {"t": "B"}]),
        ("t=A p=1 t=B", [{"t": "A", "p": "1"}, {"t": "B"}]),
        ("t=A t=B p=1 p=2", [{"t": "A", "p": "1"}, {"t": "B", "p": "2"}]),
        ("t=A tag=x tag=y t=B tag=z", [{"t": "A", "tag": ["x", "y"]}, {"t": "B", "tag": ["z"]}]),
        ("tag+=x tag+=y", [{"tag": ["x", "y"]}]),
        ("t=A tag+=x p:=12.5", [{"t": "A", "tag": ["x"], "p": 12.5}]),
        (
            "t=A new:=true was:=null t=B new:=FALSE",
            [{"t": "A", "new": True, "was": None}, {"t": "B", "new": False}],
        ),
        ('t=A r:=[{"n":1},{"n":2}] t=B r:=[]', [{"t": "A", "r": [{"n": 1}, {"n": 2}]}, {"t": "B", "r": []}]),
        ('r+:={"n":1} r+:={"n":2} s:={"n":0}', [{"r": [{"n": 1}, {"n": 2}], "s": {"n": 0}}]),
    ],
)
def test_pairs(arguments, records):
    assert records_from_pairs(arguments.split()) == records


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("t=Green tea", "Quote a value"),
        ("=A", "not a field=value pair"),
        ("https://shop.example/?q=tea", "not a field=value pair"),
        ("price=", "single quotes"),
        ("p:=1,5", "plain number"),
        ("r:=[{n:1}]", "JSON in single quotes"),
        ("t=A t=B p=1", "not clear which values belong together"),
    ],
)
def test_mistakes(arguments, message):
    with pytest.raises(UsageError, match=message):
        records_from_pairs(arguments.split())

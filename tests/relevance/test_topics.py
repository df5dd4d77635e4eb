import pytest

from scrapy_treewrapper.relevance.options import Options
from scrapy_treewrapper.relevance.topics import Topic

VECTOR = {
    "stars": 0.5,
    "galaxies": 0.4,
    "bank": 0.8,
    "england": 0.3,
    "start": 0.9,
    "boxes": 0.2,
    "機械学習": 0.6,
}


@pytest.mark.parametrize(
    ("terms", "score"),
    [
        (["Star"], 0.5),
        (["star", "STAR "], 0.5),
        (["galaxy"], 0.4),
        (["box"], 0.2),
        (["sta*"], 0.9),
        (["star", "galaxy"], 0.7),
        (["Bank of England"], 0.3),
        (["bank holiday"], 0),
        (["学習"], 0.6),
    ],
)
def test_scores(terms, score):
    assert Topic(terms, Options.checked()).score(VECTOR) == pytest.approx(score)

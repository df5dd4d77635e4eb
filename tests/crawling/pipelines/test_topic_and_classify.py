import gc
from dataclasses import dataclass
from typing import Any

import pytest
import scrapy

import scrapy_treewrapper as tw
from tests.support.crawl import crawl
from tests.support.server import Reply
from tests.support.topics import TOPICS, labelled_pages, page_on


class Pages(scrapy.Spider):
    name = "pages"

    def parse(self, response):
        yield {"name": response.url.rpartition("/")[2][:1]}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "topics.json"
    tw.train_classifier(labelled_pages()).save(path)
    return str(path)


@pytest.fixture
def urls(site):
    site.pages |= {f"/{topic[0]}": page_on(topic, 40) for topic in TOPICS}
    return [site.url(path) for path in site.pages]


def by_name(result, field):
    return dict(zip(result.column("name"), result.column(field), strict=True))


def test_items_get_the_class_of_their_page(urls, model):
    result = crawl(Pages, urls, classifier=model, keywords=0)
    assert by_name(result, "page_class") == {"t": "tea", "c": "cycling", "s": "stars"}
    assert min(result.column("class_confidence")) > 0.8
    assert result.stats["treewrapper/classifier/items/tea"] == 1
    assert result.warnings == result.errors == []


def test_declared_items_and_a_callback_that_empties_the_tree(urls, model):
    @dataclass(slots=True)
    class Entry:
        kind: Any = None
        sure: Any = "mine"

    class Dropping(Pages):
        def parse(self, response):
            response.css("p, title").drop()
            yield Entry()

    result = crawl(
        Dropping, urls[:1], classifier=model, keywords=0, class_field="kind", confidence_field="sure"
    )
    assert result.items == [{"kind": "tea", "sure": "mine"}]
    assert "TREEWRAPPER_CONFIDENCE_FIELD" in result.warnings[0]


def test_an_item_without_a_page_is_kept_and_reported(site, model):
    site.pages["/j"] = Reply("{}", content_type="application/json")
    result = crawl(Pages, [site.url("/j")], classifier=model, topic_class="tea", topic_threshold=0.5)
    assert result.items == [{"name": "j", "page_class": None, "class_confidence": None, "topic_score": None}]
    assert "did not come from an HTML page" in result.warnings[0]


def test_responses_are_let_go_even_when_items_hold_them(site, model):
    site.pages |= {f"/{number}": page_on("tea", number) for number in range(40)}

    class Holding(Pages):
        def parse(self, response):
            yield {"response": response}

        def closed(self, reason):
            gc.collect()
            ours = (each for each in gc.get_objects() if type(each) is scrapy.http.HtmlResponse)
            self.noted[:] = [sum(response.url.startswith(site.url()) for response in ours)]

    urls = [site.url(path) for path in site.pages]
    result = crawl(Holding, urls, classifier=model, topic="comet", topic_threshold=0.5, CONCURRENT_REQUESTS=1)
    assert result.stats["treewrapper/topic/dropped_items"] == 40
    assert result.noted[0] < 5


def test_topic_words_score_items(urls):
    scores = by_name(crawl(Pages, urls, topic="comet, galaxy, telescope, planet, orbit"), "topic_score")
    assert scores["t"] == scores["c"] == 0
    assert scores["s"] > 0.5


def test_items_under_the_threshold_are_dropped_quietly(urls, model):
    result = crawl(Pages, urls, classifier=model, topic_class=["tea", "stars"], topic_threshold="0.5")
    assert sorted(result.column("name")) == ["s", "t"]
    assert (
        result.stats["treewrapper/topic/dropped_items"],
        result.stats["treewrapper/topic/kept_items"],
    ) == (1, 2)
    assert result.warnings == []


def test_text_fields_count_without_a_vector(urls):
    class Texts(Pages):
        def parse(self, response):
            yield {"name": "near", "notes": ["Comets return"]}
            yield {"name": "far", "link": "https://a.example/comet", "price": 3}

    result = crawl(Texts, urls[:1], keywords=0, topic=["comet", "the"], topic_threshold=0.1)
    assert result.column("name") == ["near"]
    assert '"the" is a stop word' in result.warnings[0]


def test_nested_texts_count_and_the_match_comes_only_when_asked_for(urls):
    class Nested(Pages):
        def parse(self, response):
            yield {"sold": True, "reviews": [{"by": {"text": "Comets return"}, "stars": 5}]}

    [plain] = crawl(Nested, urls[:1], keywords=0, topic="comet").items
    [matched] = crawl(Nested, urls[:1], keywords=0, topic="comet", topic_match_field="fit").items
    assert matched.pop("fit") > 0
    assert matched == plain
    assert plain["topic_score"] > 0.1


def test_each_item_is_scored_against_its_own_query(urls):
    class Results(Pages):
        def parse(self, response):
            for asked in ("red dwarf", "kettle", "?!", None):
                yield {"name": str(asked)[:1], "asked": asked, "text": "A red comet"}
            yield {"name": "w", "asked": "comet", "text": "A comet"}

    result = crawl(Results, urls[:1], keywords=0, topic_query_field="asked")
    matches = by_name(result, "topic_match")
    assert matches["w"] > matches["r"] > matches["k"] == 0
    assert matches["?"] is matches["N"] is None
    assert len(result.warnings) == 2
    kept = crawl(Results, urls[:1], keywords=0, topic_query_field="asked", topic_threshold=0.1)
    assert sorted(kept.column("name")) == ["?", "N", "w"]


def test_the_keyword_settings_shape_the_vector(urls):
    settings = {
        "keywords_method": "analytical",
        "keywords_coefficients": "title=1",
        "keywords_stop_words": "notes",
    }
    [item] = crawl(Pages, urls[:1], keywords=1, keywords_language="en", **settings).items
    assert item["keywords"][0]["relevance"] == 1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"classifier": "absent.json"}, "absent.json"),
        ({"keywords_rules": "absent.json"}, "absent.json"),
        ({"keywords_language": "xx"}, 'language "xx"'),
        ({"topic_class": "tea"}, "needs TREEWRAPPER_CLASSIFIER"),
        ({"topic_class": "star", "classifier": True}, 'no class "star". Did you mean "stars"?'),
        ({"topic_threshold": 0.5}, "needs a topic"),
        ({"topic_match_field": "fit"}, "needs words to match"),
        ({"topic": "tea", "topic_match_field": "topic_score"}, "different fields"),
        ({"focus": True}, "TREEWRAPPER_FOCUS needs a topic"),
        ({"topic": "tea", "topic_threshold": 5}, "from 0 to 1"),
        ({"topic": "?!"}, 'TREEWRAPPER_TOPIC: "?!" holds no word'),
    ],
)
def test_bad_settings_stop_the_crawl(settings, message, model):
    error = crawl(
        Pages, **settings | ({"classifier": model} if settings.get("classifier") is True else {})
    ).start_error
    assert isinstance(error, tw.TreeWrapperError)
    assert message in str(error)

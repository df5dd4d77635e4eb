import dataclasses

import attrs
import pydantic
import pytest
import scrapy
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule, SitemapSpider

import scrapy_treewrapper as tw
from tests.support.bookshop import detail_page, isbn, list_page, save_wrapper, stock, title, titles
from tests.support.crawl import Plain, crawl
from tests.support.server import Reply
from tests.support.topics import labelled_pages


@pytest.fixture
def books(tmp_path):
    return save_wrapper(tmp_path, "books")


@pytest.fixture
def detail(tmp_path):
    return save_wrapper(tmp_path, "detail")


def words(item, field="keywords"):
    return [entry["word"] for entry in item[field]]


def spider_with(parse):
    return type("Own", (Plain,), {"parse": parse})


def test_a_spider_with_no_callback_gives_one_annotated_item_for_each_record(site, books):
    result = crawl(urls=[stock(site), site.url("/book/1")], wrappers=[books])

    first = result.items[0]
    assert list(first) == ["title", "link", "price", "tags", "keywords"]
    assert (first["link"], first["price"], first["tags"]) == (site.url("/book/1"), 11.5, ["maps", "science"])
    assert result.column("title") == titles(3)
    assert ["glaciers" in words(item) for item in result.items] == [True, False, False]
    assert result.errors == result.warnings == []
    assert result.stats["treewrapper/books/pages"] == result.stats["treewrapper/unmatched_pages"] == 1
    assert result.stats["treewrapper/books/records"] == 3
    assert result.stats["treewrapper/books/empty_pages"] == 0
    assert result.stats["treewrapper/books/fields/tags"] == 2


def plain(self, response):
    return [{"own": 1}]


def generator(self, response):
    response.css(".books").drop()
    yield {"own": 1}


async def coroutine(self, response):
    return {"own": 1}


async def async_generator(self, response):
    yield {"own": 1}


@pytest.mark.parametrize("parse", [plain, generator, coroutine, async_generator])
def test_every_kind_of_callback_keeps_its_own_items(site, books, parse):
    result = crawl(spider_with(parse), [stock(site)], wrappers=[books])
    assert result.column("title") == [*titles(3), None]
    assert result.items[3] == {"own": 1}


def test_the_projects_own_items_get_a_vector_only_if_it_asks(site):
    class Bare(scrapy.Item):
        name = scrapy.Field()

    own = spider_with(lambda self, response: [{"own": 1}, Bare(name="a"), ScrapyBook()])
    unasked = crawl(own, [stock(site)])
    assert (unasked.items[:2], unasked.warnings, unasked.verdict) == ([{"own": 1}, {"name": "a"}], [], "")
    assert "catalogue" in words(unasked.items[2])
    assert len(words(crawl(own, [stock(site)], keywords=2).items[0])) == 2


def raises_at_once(self, response):
    raise KeyError("the spider's own fault")


def raises_later(self, response):
    yield {"own": 1}
    raise KeyError("the spider's own fault")


@pytest.mark.parametrize("parse", [raises_at_once, raises_later])
def test_a_failing_callback_is_reported_and_costs_no_records(site, tmp_path, parse):
    result = crawl(spider_with(parse), [stock(site, 2)], wrappers=[save_wrapper(tmp_path, "paged")])
    assert [name for name in result.column("title") if name] == titles(6)
    assert result.stats["spider_exceptions/KeyError"] == 2


@pytest.mark.parametrize("also", [None, "focus", "classifier"])
def test_another_middleware_loses_nothing_when_the_callback_raises(site, tmp_path, also):
    class Passing:
        async def process_spider_output(self, response, result):
            async for entry in result:
                yield entry

    settings = {"wrappers": [save_wrapper(tmp_path, "paged")], "SPIDER_MIDDLEWARES": {Passing: 543}}
    if also == "focus":
        settings |= {"focus": True, "topic": ["comets"]}
    elif also == "classifier":  # Its middleware is far from the spider, so this one goes beyond it.
        tw.train_classifier(labelled_pages()).save(tmp_path / "model.json")
        settings |= {"classifier": tmp_path / "model.json", "SPIDER_MIDDLEWARES": {Passing: 55}}
    result = crawl(spider_with(raises_later), [stock(site, 2)], **settings)
    assert (len(result.items), result.column("own").count(1)) == (8, 2)
    assert result.stats["spider_exceptions/KeyError"] == 2


def test_crawl_spider(site, books, detail):
    class Linked(CrawlSpider):
        name = "linked"
        rules = (Rule(LinkExtractor(allow=("/list/", "/book/"))),)

    result = crawl(Linked, [stock(site, 2)], wrappers=[books, detail])
    assert sorted(filter(None, result.column("isbn"))) == [isbn(number) for number in range(1, 7)]
    assert len(result.items) == 12
    assert result.errors == []


def test_sitemap_spider(site, detail):
    stock(site)
    entries = "".join(f"<url><loc>{site.url(f'/book/{number}')}</loc></url>" for number in (1, 2))
    site.pages["/sitemap.xml"] = Reply(f"<urlset>{entries}</urlset>", content_type="application/xml")

    class Mapped(SitemapSpider):
        name = "mapped"
        sitemap_urls = (site.url("/sitemap.xml"),)

    result = crawl(Mapped, wrappers=[detail])
    assert sorted(result.column("isbn")) == [isbn(1), isbn(2)]
    assert result.errors == []


def test_other_responses_and_start_items_pass_untouched(site, books):
    site.pages["/list/json"] = Reply('{"a": 1}', content_type="application/json")
    site.pages["/list/image"] = Reply(b"\x89PNG\x00\x01", content_type="image/png")
    site.pages["/list/allowed"] = Reply(list_page(1), 410)
    site.pages["/list/errback"] = Reply(list_page(1), 404)

    class Own(Plain):
        handle_httpstatus_list = (410,)

        async def start(self):
            yield {"from": "start"}
            for path in site.pages:
                yield scrapy.Request(site.url(path), errback=lambda failure: [{"from": "errback"}])

        def parse(self, response):
            yield {"from": "callback"}

    result = crawl(Own, wrappers=[books])
    assert sorted(result.items, key=str) == [{"from": "callback"}] * 3 + [
        {"from": "errback"},
        {"from": "start"},
    ]
    assert not [name for name in result.stats if name.startswith("treewrapper/books")]


def test_only_an_lr_wrapper_reads_plain_text(site, books, tmp_path):
    def notes(*names):
        return "".join(f"name: {name};\n" for name in names)

    example = tw.Example(notes("Oolong", "Mate"), [{"name": "Oolong"}, {"name": "Mate"}], complete=True)
    tw.learn([example], method="lr").save(tmp_path / "notes.json")
    site.pages["/list/notes"] = Reply(notes("Sencha", "Assam", "Pu-erh"), content_type="text/plain")
    result = crawl(urls=[site.url("/list/notes")], wrappers=[tmp_path])
    assert result.column("name") == ["Sencha", "Assam", "Pu-erh"]
    assert result.errors == []
    assert "treewrapper/books/pages" not in result.stats


def test_meta_chooses_a_wrapper_or_switches_them_off(site, books, detail):
    stock(site)
    site.pages["/odd"] = detail_page(7)

    class Own(Plain):
        async def start(self):
            yield scrapy.Request(site.url("/odd"), meta={"treewrapper": "detail"})
            yield scrapy.Request(site.url("/list/1"), meta={"treewrapper": False})
            yield scrapy.Request(site.url("/list/2"), meta={"treewrapper": ["boks"]})

        def parse(self, response):
            yield {"own": response.meta["treewrapper"]}

    result = crawl(Own, wrappers=[books, detail])
    assert list(filter(None, result.column("isbn"))) == [isbn(7)]
    assert len(result.items) == 4
    assert {"own": False} in result.items
    assert len(result.errors) == 1
    assert 'Did you mean "books"?' in result.errors[0]


def test_a_spider_chooses_its_wrappers_in_custom_settings(site, books, detail):
    own = type("Own", (Plain,), {"custom_settings": {"TREEWRAPPER_WRAPPERS": [detail]}})
    result = crawl(own, [stock(site), site.url("/book/1")], wrappers=[books])
    assert result.column("isbn") == [isbn(1)]


def test_a_crawl_that_no_wrapper_applies_to_says_so(site, books):
    stock(site)
    result = crawl(urls=[site.url("/book/1")], wrappers=[books])
    assert len(result.warnings) == 1
    assert "No wrapper applied" in result.warnings[0]
    assert "*/list/*" in result.warnings[0]


def test_merging_a_single_record_keeps_the_spiders_values(site, detail):
    def parse(self, response):
        yield {"title": "Mine", "isbn": None}
        yield {"size": "large"}

    stock(site)
    result = crawl(spider_with(parse), [site.url("/book/1")], wrappers=[detail], output="merge", keywords=10)
    assert result.column("isbn") == [isbn(1), isbn(1)]
    assert result.column("title") == ["Mine", f"{title(1)}, second edition"]
    assert "glaciers" in words(result.items[0])


def test_merging_a_list_pairs_in_order_or_warns(site, books):
    def parse(self, response):
        for number in range(3 if response.url.endswith("/1") else 2):
            yield {"number": number}

    urls = [stock(site), site.url("/list/2"), site.url("/list/3")]
    result = crawl(spider_with(parse), urls, wrappers=[books], output="merge", keywords=10)
    merged = [item for item in result.items if "title" in item]
    assert [(item["number"], item["title"]) for item in merged] == list(enumerate(titles(3)))
    assert ["orchids" in words(item) for item in merged] == [False, True, False]
    assert len(result.items) == 7
    assert result.stats["treewrapper/books/unmerged_records"] == 6
    assert len(result.warnings) == 1


def test_merging_gives_an_item_the_record_that_has_its_text(site, books):
    first, _, third = titles(3)
    own = spider_with(lambda self, response: [{"title": third}, {"title": f" {first}"}, {"title": "Mine"}])
    result = crawl(own, [stock(site)], wrappers=[books], output="merge")
    assert result.column("price") == [13.5, 11.5, 12.5]


@pytest.mark.parametrize("by_name", [False, True])
def test_merging_can_be_limited_to_one_class(site, books, by_name):
    class Book(dict):
        pass

    own = spider_with(lambda self, response: [Book(), {"related": 1}, Book(), Book()])
    merge_into = {"books": Book} if by_name else Book
    result = crawl(own, [stock(site)], wrappers=[books], output="merge", merge_into=merge_into)
    assert result.column("price") == [11.5, None, 12.5, 13.5]
    assert list(result.items[1]) == ["related"]
    assert result.warnings == []


def test_records_can_be_handed_to_the_callback_for_one_request(site, books):
    class Own(Plain):
        async def start(self):
            for path in ("/list/1", "/book/1"):
                yield scrapy.Request(site.url(path), meta={"treewrapper_output": "callback"})

        def parse(self, response):
            for record in response.meta["treewrapper_records"]:
                if record["price"] > 12:
                    yield {**record, "cents": round(record["price"] * 100)}

    stock(site)
    result = crawl(Own, wrappers=[books])
    assert result.column("cents") == [1250, 1350]
    assert ["orchids" in words(item) for item in result.items] == [True, False]
    assert result.warnings == result.errors == []


class ScrapyBook(scrapy.Item):
    title = scrapy.Field()
    isbn = scrapy.Field()
    keywords = scrapy.Field()


@dataclasses.dataclass(slots=True)
class DataBook:
    title: str | None = None
    isbn: str | None = None
    keywords: list = dataclasses.field(default_factory=list)


@attrs.define
class AttrsBook:
    title: str | None = None
    isbn: str | None = None
    keywords: list | None = None


class PydanticBook(pydantic.BaseModel):
    title: str | None = None
    isbn: str | None = None
    keywords: list[dict] | None = None


CLASSES = [dict, ScrapyBook, DataBook, AttrsBook, PydanticBook]


def test_every_item_type_takes_a_record_and_a_vector(site, detail):
    stock(site)
    own = spider_with(lambda self, response: [item_class() for item_class in CLASSES])
    result = crawl(own, [site.url("/book/1")], wrappers=[detail], output="merge", keywords=10)
    assert result.item_classes == [item_class.__name__ for item_class in CLASSES]
    assert result.column("isbn") == [isbn(1)] * 5
    assert all("glaciers" in words(item) for item in result.items)


@pytest.mark.parametrize("item_class", CLASSES[1:])
def test_records_become_the_users_class(site, books, detail, item_class):
    urls = [stock(site), site.url("/book/1")]
    result = crawl(urls=urls, wrappers=[books, detail], item_class={"detail": item_class})
    assert sorted(result.item_classes) == [item_class.__name__, "dict", "dict", "dict"]
    made = result.items[result.item_classes.index(item_class.__name__)]
    assert made["isbn"] == isbn(1)
    assert "glaciers" in words(made)


def test_a_record_that_its_class_refuses_stays_a_dict(site, books):
    class Dear(pydantic.BaseModel):
        price: float = pydantic.Field(gt=12)

    result = crawl(urls=[stock(site)], wrappers=[books], item_class=Dear, keywords=0)
    assert result.item_classes == ["dict", "Dear", "Dear"]
    assert result.stats["treewrapper/books/errors"] == 1
    assert len(result.warnings) == 3  # One for each field that is not declared.


def test_an_item_that_cannot_take_the_vector_passes_with_one_warning(site):
    class Bare(scrapy.Item):
        name = scrapy.Field()

    @dataclasses.dataclass(frozen=True)
    class Frozen:
        keywords: list | None = None

    class FrozenModel(pydantic.BaseModel, frozen=True):
        keywords: list | None = None

    frozen_attrs = attrs.make_class("FrozenAttrs", ["keywords"], frozen=True)
    own = spider_with(
        lambda self, response: [Bare(name="a"), Frozen(), FrozenModel(), frozen_attrs(None)] * 2
    )
    result = crawl(own, [stock(site)], keywords=10)
    assert result.items == [{"name": "a"}, *[{"keywords": None}] * 3] * 2
    assert len(result.warnings) == 4
    assert "keywords = scrapy.Field()" in result.warnings[0]
    assert all("frozen" in warning for warning in result.warnings[1:])


@pytest.mark.parametrize("renamed", [None, "vector"])
def test_a_keywords_field_of_the_users_is_never_overwritten(site, tmp_path, renamed):
    stock(site)
    tw.learn([tw.Example(detail_page(1), [{"keywords": isbn(1)}])]).save(tmp_path / "own.json")
    items = [{"keywords": "mine"}, {"keywords": None}, {"keywords": []}, DataBook(keywords=["mine"])]
    own = spider_with(lambda self, response: items)

    result = crawl(own, [site.url("/book/2")], wrappers=[tmp_path], keywords=10, keywords_field=renamed)

    assert result.column("keywords") == [isbn(2), "mine", None, [], ["mine"]]
    assert len(result.warnings) == 1
    if renamed:
        assert all("orchids" in words(item, renamed) for item in result.items[:4])
    else:
        assert "TREEWRAPPER_KEYWORDS_FIELD" in result.warnings[0]


def test_the_pages_vector_is_computed_once_and_is_not_shared(site, detail, monkeypatch):
    from scrapy_treewrapper.relevance.vectors import Vectorizer

    calls, of_page = [], Vectorizer.of_page
    monkeypatch.setattr(Vectorizer, "of_page", lambda *arguments: calls.append(1) or of_page(*arguments))

    class Own(Plain):
        def parse(self, response):
            self.made = [{}, {}]
            yield from self.made

        def closed(self, reason):
            self.noted += [len(calls), self.made[0]["keywords"][0] is self.made[1]["keywords"][0]]

    stock(site)
    result = crawl(Own, [site.url("/book/1")], wrappers=[detail], keywords=2)
    assert [len(item["keywords"]) for item in result.items] == [2, 2, 2]
    assert result.noted == [1, False]


def test_a_page_past_the_limit_costs_only_its_own_records(site, books, monkeypatch):
    monkeypatch.setattr("scrapy_treewrapper.documents.inputs.MAX_PAGE_BYTES", 5000)
    first = stock(site)
    site.pages["/list/2"] += " " * 5000
    result = crawl(spider_with(plain), [first, site.url("/list/2")], wrappers=[books])
    assert sorted(filter(None, result.column("title"))) == sorted(titles(3))
    assert result.column("own").count(1) == 2
    assert result.stats["treewrapper/books/errors"] == 1
    assert "past the limit" in result.errors[0]
    assert "Traceback" not in "".join(result.errors)


def test_no_response_outlives_its_items_even_when_they_are_dropped(site, tmp_path, detail):
    class Dropping:
        def process_item(self, item):
            raise scrapy.exceptions.DropItem("unwanted", log_level="DEBUG")

    class Own(Plain):
        def closed(self, reason):
            import gc

            gc.collect()
            responses = [found for found in gc.get_objects() if isinstance(found, scrapy.http.Response)]
            self.noted += [response.url for response in responses if response.url.startswith(site.url())]

    wrappers = [save_wrapper(tmp_path, "paged"), detail]
    follow = {"paged.link": "detail"}
    result = crawl(Own, [stock(site, 10)], wrappers=wrappers, follow=follow, ITEM_PIPELINES={Dropping: 1})
    assert result.stats["item_dropped_count"] == 30
    assert len(result.noted) <= 2

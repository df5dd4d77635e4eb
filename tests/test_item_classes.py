from __future__ import annotations

import dataclasses
import datetime
import sys
from typing import TYPE_CHECKING

import attrs
import pydantic
import pydantic.v1
import pytest
import scrapy
from itemadapter import ItemAdapter
from itemloaders.processors import Identity, Join, MapCompose, TakeFirst
from scrapy.loader import ItemLoader

from scrapy_treewrapper.crawling.items.classes import shape_of
from tests.support.bookshop import isbn, save_wrapper, stock, title, titles
from tests.support.crawl import Plain, crawl

if TYPE_CHECKING:
    from decimal import Decimal


def make(item_class, record):
    left_out = []
    return shape_of(item_class).make(record, lambda *field: left_out.append(field)), left_out


class Aliased(pydantic.BaseModel, extra="forbid"):
    title: str | None = pydantic.Field(None, alias="Title")
    code: str | None = pydantic.Field(None, validation_alias=pydantic.AliasChoices("ean", "isbn"))


class Generated(pydantic.BaseModel, alias_generator=str.upper):
    title: str | None = None
    isbn: str | None = pydantic.Field(None, validation_alias=pydantic.AliasPath("codes", 0))


class OldStyle(pydantic.v1.BaseModel):
    title: str | None = pydantic.v1.Field(None, alias="Title")
    isbn: str | None = None


@pydantic.dataclasses.dataclass
class Validated:
    title: str | None = pydantic.Field(None, alias="Title")
    isbn: str | None = None


@attrs.define
class AttrsAliased:
    title: str | None = attrs.field(default=None, alias="heading")
    _isbn: str | None = None


@attrs.frozen
class AttrsLate:
    title: str
    isbn: str = attrs.field(init=False)


@dataclasses.dataclass(frozen=True)
class DataLate:
    title: str
    isbn: str = dataclasses.field(init=False, default="unknown")


@pytest.mark.parametrize(
    "item_class", [Aliased, Generated, OldStyle, Validated, AttrsAliased, AttrsLate, DataLate]
)
def test_aliases_and_fields_that_the_constructor_lacks_are_filled(site, tmp_path, item_class):
    stock(site)
    wrappers = [save_wrapper(tmp_path, "detail")]
    result = crawl(urls=[site.url("/book/1")], wrappers=wrappers, item_class=item_class, keywords=0)
    assert result.errors == result.warnings == []
    assert result.item_classes == [item_class.__name__]
    assert list(result.items[0].values()) == [f"{title(1)}, second edition", isbn(1)]


def test_a_merge_finds_a_field_by_its_alias(site, tmp_path):
    stock(site)
    own = type("Own", (Plain,), {"parse": lambda self, response: [Aliased(), AttrsAliased()]})
    wrappers = [save_wrapper(tmp_path, "detail")]
    result = crawl(own, [site.url("/book/1")], wrappers=wrappers, output="merge", keywords=0)
    assert [list(item.values())[1] for item in result.items] == [isbn(1)] * 2


@dataclasses.dataclass
class DataPost:
    by: str
    liked: bool
    replies: list[DataPost]
    quoted: DataPost | None
    fee: Decimal | None = None


@attrs.define
class AttrsPost:
    by: str
    liked: bool
    replies: list[AttrsPost]
    quoted: AttrsPost | None


class PydanticPost(pydantic.BaseModel):
    by: str = pydantic.Field(alias="Author")
    liked: bool
    replies: list[PydanticPost]
    quoted: PydanticPost | None


class ScrapyPost(scrapy.Item):
    by = scrapy.Field()
    liked = scrapy.Field()
    replies: list[ScrapyPost] = scrapy.Field()
    quoted: ScrapyPost | None = scrapy.Field()


def post(by, *replies, quoted=None, **more):
    return {"by": by, "liked": False, "replies": list(replies), "quoted": quoted, **more}


@pytest.mark.parametrize("item_class", [DataPost, AttrsPost, PydanticPost, ScrapyPost])
def test_inner_records_take_the_class_of_their_annotation(item_class):
    item, left_out = make(item_class, post("ant", post("bee", post("cat", stars=5)), quoted=post("dog")))
    deepest = ItemAdapter(ItemAdapter(ItemAdapter(item)["replies"][0])["replies"][0])
    assert type(deepest.item) is type(ItemAdapter(item)["quoted"]) is item_class
    assert [deepest[name] for name in post("")] == ["cat", False, [], None]
    assert left_out == [(item_class, "stars")]


def test_inner_records_stay_dicts_where_the_class_has_its_own_plans():
    @attrs.define
    class Thread:
        posts: list[DataPost] = attrs.field(converter=lambda posts: [entry["by"] for entry in posts])
        by_name: dict[str, DataPost]
        other: list

    item, _ = make(Thread, {"posts": [post("ant")], "by_name": {"a": 1}, "other": [{"b": {"c": 2}}]})
    assert (item.posts, item.by_name, item.other) == (["ant"], {"a": 1}, [{"b": {"c": 2}}])


def test_pydantic_reads_dates_and_picks_from_inner_records():
    class Offer(pydantic.BaseModel):
        since: datetime.date
        seller_name: str = pydantic.Field(validation_alias=pydantic.AliasPath("seller", "name"))

    item, left_out = make(Offer, {"since": "2024-03-04", "seller": {"name": "Acme"}})
    assert (item.since, item.seller_name, left_out) == (datetime.date(2024, 3, 4), "Acme", [])


class Book(scrapy.Item):
    title = scrapy.Field(input_processor=MapCompose(str.upper))
    link = scrapy.Field()
    price = scrapy.Field()
    tags = scrapy.Field()
    rank = scrapy.Field()
    keywords = scrapy.Field()


class BookLoader(ItemLoader):
    default_output_processor = TakeFirst()
    link_in = MapCompose(lambda link, loader_context: loader_context["response"].status)
    price_in = MapCompose(lambda price: round(price * 100))
    tags_out = Join("/")


@pytest.mark.parametrize("mode", ["own class", "item class", "merge"])
def test_a_projects_loader_processes_the_records(site, tmp_path, mode):
    own = type("Own", (Plain,), {"parse": lambda self, response: [Book(), Book(), Book()]})
    settings = {
        "own class": {"item_loader": type("Own", (BookLoader,), {"default_item_class": Book})},
        "item class": {"item_loader": {"books": BookLoader}, "item_class": Book},
        "merge": {"item_loader": BookLoader, "output": "merge"},
    }[mode]
    spider = own if mode == "merge" else Plain
    result = crawl(
        spider, [stock(site)], wrappers=[save_wrapper(tmp_path, "books")], rank_field="rank", **settings
    )
    assert result.errors == result.warnings == []
    assert result.item_classes == ["Book"] * 3
    first = result.items[0]
    assert len(first.pop("keywords")) > 1
    assert first == {"title": title(1).upper(), "link": 200, "price": 1150, "tags": "maps/science", "rank": 1}


def test_a_loader_sees_the_joined_record_and_its_failure_loses_none(site, tmp_path):
    class Choosy(ItemLoader):
        default_output_processor = Identity()
        isbn_in = MapCompose(lambda code: 1 / (int(code[-1]) - 1))

    wrappers = [save_wrapper(tmp_path, "books"), save_wrapper(tmp_path, "detail")]
    result = crawl(urls=[stock(site)], wrappers=wrappers, follow={"books.link": "detail"}, item_loader=Choosy)
    assert sorted(result.column("isbn"), key=str) == [isbn(1), [0.5], [1.0]]
    assert titles(1)[0] in result.column("title")
    assert result.stats["treewrapper/books/errors"] == 1


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are lazy from Python 3.14")
def test_a_lazy_annotation_may_name_what_was_not_imported():
    source = "@dataclasses.dataclass\nclass Book:\n    title: str\n    price: Decimal | None = None"
    names = {"dataclasses": dataclasses, "__name__": __name__}
    exec(compile(source, "items.py", "exec", dont_inherit=True), names)
    assert make(names["Book"], {"title": "Atlas", "price": 3}) == (names["Book"]("Atlas", 3), [])

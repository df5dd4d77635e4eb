import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from parsel import Selector
from scrapy.http import HtmlResponse, Response

import scrapy_treewrapper as tw
from scrapy_treewrapper.relevance.options import METHODS
from tests.support.topics import page_on

PROSE = "<p>" + "Gardeners water seedlings while compost feeds roots in the greenhouse. " * 4 + "</p>"


def words(page, top=None, **options):
    return [word for word, _ in tw.keywords(page, top, **options)]


def relevance(page, **options):
    return dict(tw.keywords(page, None, **options))


def test_the_analytical_method_worked_out_on_paper():
    # Eight words with the title's: kiwi plum | kiwi fig | fig fig | lime kiwi.
    page = "<title>Kiwi plum</title><p>kiwi and <b>fig</b></p><p>fig <i>fig lime</i> kiwi</p>"
    assert relevance(page, method="analytical") == pytest.approx(
        {
            "kiwi": 0.3 * 3 / 8 + 0.15 / 2 + 0.3 * (0.75 * 2 + 0.25) / 8,
            "fig": 0.3 * 3 / 8 + 0.25 * 2 / 3 + 0.3 * 0.25 * 3 / 8,
            "plum": 0.3 / 8 + 0.15 / 2 + 0.3 * 0.75 / 8,
            "lime": 0.3 / 8 + 0.25 / 3 + 0.3 * 0.75 / 8,
        },
        abs=1e-4,
    )
    for given_as in ({"title": 3, "Emphasis": 1}, "title=0.75, emphasis=0.25", '{"title": 6, "emphasis": 2}'):
        found = relevance(page, method="analytical", coefficients=given_as)
        assert found == {"kiwi": 0.375, "plum": 0.375, "fig": 0.1667, "lime": 0.0833}


def test_the_classic_method_worked_out_on_paper():
    lines = ["fig", "fig", "fig <b>lime</b>", "fig", "fig", "plum"]
    page = "<title>kiwi</title>" + "".join(f"<p>{line}</p>" for line in lines)
    # The title is line 1 of 7, in the introduction; lime is on line 4, in the body.
    found = relevance(page, method="fuzzy-classic")
    assert (found["kiwi"], found["lime"], found["plum"]) == (0.5, 0.5, 0.0778)


@pytest.mark.parametrize(
    "stressed",
    [
        "<title>quince</title><p>medlar quince</p>",
        "<p>medlar</p><h1>quince</h1>",
        "<p>medlar</p><h3>quince</h3>",
        "<p>medlar <strong>quince</strong></p>",
        "<p>medlar <mark>quince</mark></p>",
        '<p>medlar <span class="search-highlight">quince</span></p>',
        "<p>medlar Quince</p>",
        "<p>medlar quince quince</p>",
        '<meta name="Description" content="On the quince"><p>medlar quince</p>',
        '<meta name="keywords" content="quince"><p>medlar quince</p>',
        '<p>medlar <a rel="tag" href="/q">quince</a></p>',
        '<p>medlar quince</p><footer><a href="/tags/q">quince</a></footer>',
        "<p>quince medlar</p>",
        HtmlResponse("https://fruit.example/quince", body=b"<p>medlar quince</p>"),
    ],
)
def test_what_raises_a_word(stressed):
    assert words(stressed) == ["quince", "medlar"]


@pytest.mark.parametrize(
    "clutter",
    [
        "<nav>basket</nav>",
        "<footer>basket</footer>",
        '<div class="site-Footer">basket</div>',
        '<ul id="main_menu"><li>basket</ul>',
        '<div role="navigation">basket</div>',
        "<script>basket</script><style>basket</style><!-- basket --><svg><title>basket</title></svg>",
        "<select><option>basket</select>",
    ],
)
def test_clutter_is_left_out(clutter):
    assert words(f"<body>{clutter}{PROSE}</body>") == words(PROSE)


@pytest.mark.parametrize(
    "page",
    [
        f'<div class="has-sidebar"><h1>Notes</h1>{PROSE}</div><nav>basket</nav>',
        f'<h1>Notes</h1><div class="with-sidebar">{PROSE}</div><nav>basket</nav>',
        f'<div class="shadow header-padding">{PROSE}</div><nav>basket</nav>',
        f"<body><noscript>{PROSE}</noscript></body>",
        f"<html><body></body></html>{PROSE}",
    ],
)
def test_content_is_kept_wherever_it_is(page):
    assert "compost" in words(page)
    assert "basket" not in words(page)


@pytest.mark.parametrize(
    ("head", "url"),
    [
        ("<title>Sowing | Finger</title>", "https://www.finger.example/"),
        ("<title>Finger - Sowing</title><meta property=og:site_name content=Finger>", "https://a.example/"),
        ("<title>Sowing under glass - Finger</title>", "https://a.example/"),
    ],
)
def test_the_name_of_the_site_is_no_title(head, url):
    page = HtmlResponse(url, body=f"{head}{PROSE}<p>finger sowing</p>".encode())
    assert relevance(page)["sowing"] > relevance(page)["finger"] + 0.1


def test_formatting_joins_a_word_and_other_elements_part_it():
    page = "<p><b>Tea</b>pot <span>kettle</span><span>cup</span></p><td>saucer</td><td>sp<!-- -->oon</td>"
    assert set(words(page)) == {"teapot", "kettle", "cup", "saucer", "spoon"}


def test_words_do_not_tie():
    found = relevance(page_on("tea"))
    assert len(set(found.values())) == len(found) > 10


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("L’été, le café est dans la forêt avec un cafe\u0301", "café forêt"),
        ("Die Donau\xadschiff\xadfahrt ist nicht mehr das, was sie war", "donauschifffahrt"),
        ("The war and the hat will die", "war hat die"),
        ("A computer course on fire research", "computer course fire research"),
        ("El té verde es una bebida que se toma con los amigos", "té verde bebida toma amigos"),
        ("İstanbul ve istanbul için bir çay", "istanbul çay"),
        ("Это библиоте́ка, и она уже в Москве", "библиотека москве"),
        ("الشَّاي هو من الصين، وهو في الكوب", "الشاي الصين الكوب"),
        ("भारत की राजधानी दिल्ली है।", "भारत राजधानी दिल्ली"),
        ("சென்னை, தலைநகரம்", "சென்னை தலைநகரம்"),
        ("绿茶是中国的饮料，医生也喝绿茶。", "绿茶 中国 饮料 医生 喝"),
        ("東京の地下鉄でデータベースを学んだ猫がいます。", "東京 地下鉄 データベース 猫"),
        ("<ruby>東<rt>とう</rt>京<rt>きょう</rt></ruby>のｶﾒﾗ", "東京 カメラ"),
        ("ＴＥＡ™ mp3 2024 10px x 😀 ﬁg snake_oil", "tea mp3 fig snake oil"),
    ],
)
@pytest.mark.parametrize("method", METHODS)
def test_languages_that_the_page_does_not_declare(text, expected, method):
    found = {word for word in words(f"<p>{text}</p>", method=method) if not word[0].isdigit()}
    assert found == set(expected.split())


def test_which_language_applies():
    german = "<p>Der Hund und die Katze sind nicht auf dem Dach, sondern bei uns</p>"
    assert set(words(f'<html lang="en">{german}')) == {"hund", "katze", "dach"}
    assert words('<html lang="de-AT"><p>die Katze</p>') == ["katze"]
    assert "und" in words(german, language="EN_gb")
    assert words(german, language=["en", "de"], stop_words=["HUND", "Dach"]) == ["katze"]
    english = "<p>which of these would have been there without them, although they were dogs</p>"
    assert set(words(german + english)) == {"hund", "katze", "dach", "dogs"}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "page",
    ["", "<html></html>", "<p>the of 12</p>", "<title></title>", Response("http://a.example", body=b"\0\1")],
)
def test_a_page_without_words(page, method):
    assert tw.keywords(page, method=method) == []


def test_each_kind_of_page_gives_the_same_and_stays_unchanged():
    html = page_on("stars")
    selector = Selector(html)
    before = etree.tostring(selector.root)
    assert (
        tw.keywords(selector)
        == tw.keywords(html)
        == tw.keywords(HtmlResponse("https://a.example/", body=html.encode()))
    )
    assert etree.tostring(selector.root) == before
    assert words(Selector("<div><p>quince</p>medlar</div>").css("p")[0]) == ["quince"]
    assert tw.keywords(html, 3) == tw.keywords(html)[:3]
    assert tw.keywords(html, 0) == []


def test_the_same_in_every_process():
    code = "import sys, scrapy_treewrapper as tw; print(tw.keywords(sys.argv[1], None))"
    for seed in "12":
        command = [sys.executable, "-c", code, page_on("tea")]
        printed = subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}, text=True)
        assert printed.strip() == str(tw.keywords(page_on("tea"), None))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "tfidf"}, "fuzzy, fuzzy-classic, analytical"),
        ({"top": -1}, "whole number"),
        ({"top": "5"}, "whole number"),
        ({"language": "klingon"}, 'language "klingon". Use one of: af,'),
        ({"stop_words": [1]}, "list of texts"),
        ({"rules": "absent.json"}, "absent.json"),
        ({"coefficients": {"title": 1}}, 'belong to the method "analytical"'),
        *(
            ({"method": "analytical", "coefficients": bad}, "frequency=0.7")
            for bad in ({"titel": 1}, {"title": 0}, {"title": 2, "position": -1}, {"title": "nan"}, "0.3", 7)
        ),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(tw.TreeWrapperError, match=message):
        tw.keywords("<p>tea</p>", **options)


@pytest.mark.parametrize("method", METHODS)
@given(
    st.lists(
        st.text(max_size=12)
        | st.sampled_from(["<p>", "<b>", "</b>", "<h1>", "<title>", "<nav>", "</html>", "茶", "の"])
    )
)
def test_any_page_gives_a_sorted_vector(method, pieces):
    vector = tw.keywords("".join(pieces), None, method)
    values = [value for _, value in vector]
    assert values == sorted(values, reverse=True)
    assert all(type(word) is str and type(value) is float and 0 <= value <= 1 for word, value in vector)
    assert len(dict(vector)) == len(vector)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "make",
    [
        lambda: "<div><b>" * 1010 + "tea",
        lambda: "<table>" + "<tr><td>tea</td><td>1</td></tr>" * 50_000,
        lambda: "<p>" + "tea " * 500_000,
        lambda: "<p>tea " + "a" * 2_000_000,
        lambda: "<div " + " ".join(f"a{n}=x" for n in range(5000)) + ">tea",
        lambda: "<p>tea a" + "\u0301\u302a\U0001d165" * 200_000,
        lambda: "<p>tea</p><a href='",
    ],
    ids=["deep", "rows", "one-text", "one-word", "attributes", "marks", "truncated"],
)
def test_extreme_pages(make, method):
    assert words(make(), 10, method=method) == ["tea"]


def test_too_many_different_words_are_refused():
    with pytest.raises(tw.TreeWrapperError, match="more than 1,000,000 different words"):
        tw.keywords(" ".join(map(str, range(1_000_001))))

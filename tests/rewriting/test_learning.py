import random

import pytest
from itemloaders import ItemLoader
from itemloaders.processors import MapCompose, TakeFirst
from parsel import Selector

from scrapy_treewrapper import TreeWrapperError
from scrapy_treewrapper.rewriting import learn_rules, load_rules

MESSY = '<p><span style="color:red">Fine <b>green</b> tea</span> from <font size="2">Uji</font></p>'
CLEAN = "<p>Fine <strong>green</strong> tea from Uji</p>"
OLD_BOOK = """<book id="1">
  <title>Tea</title>
  <author><name>Ann</name></author>
  <publisher><name>Leaf</name></publisher>
</book>"""
NEW_BOOK = """<book id="1">
  <author><fullname>Ann</fullname></author>
  <title>Tea</title>
  <publisher><name>Leaf</name></publisher>
</book>"""

# Each case: the example's before and after, then other markup and what it must become.
ERASING = {
    "text stays intact": (
        MESSY,
        CLEAN,
        ' <b id="x">a &amp; &lt;b&gt;</b><span><font>é</font> <i>$1</i></span>\n',
        ' <strong id="x">a &amp; &lt;b&gt;</strong>é <i>$1</i>\n',
    ),
    "two tags get one name": (
        "<b>a</b><strong>b</strong>",
        "<strong>a</strong><strong>b</strong>",
        "<b>c</b>",
        "<strong>c</strong>",
    ),
    "names are exchanged": ("<b>a</b><i>b</i>", "<i>a</i><b>b</b>", "<i><b>c</b></i>", "<b><i>c</i></b>"),
    "span outside": (
        "<span><b>a</b></span>",
        "<strong>a</strong>",
        "<b>b</b><span>c</span>",
        "<strong>b</strong>c",
    ),
    "span inside": (
        "<b><span>a</span></b>",
        "<strong>a</strong>",
        "<b>b</b><span>c</span>",
        "<strong>b</strong>c",
    ),
    "a kept tag is not renamed": ("<section><p>a</p></section>", "<p>a</p>", "<p>b</p>", "<p>b</p>"),
    "an element goes with its content": (
        "<p>a</p><aside><p>ad</p></aside><!-- note -->",
        "<p>a</p>",
        "<aside>x<b>y</b></aside><p>b<!-- c --></p>",
        "<p>b</p>",
    ),
    "an empty script is still code": (
        '<p>a<script src="x"></script></p>',
        "<p>a</p>",
        "b<script>c()</script>",
        "b",
    ),
    "attributes": (
        '<p style="a"><img data-src="x.png" alt="x"></p>',
        '<p><img src="x.png" alt="x"></p>',
        '<b style="b"><img src="blank.gif" data-src="y.png"></b>',
        '<b><img src="y.png"></b>',
    ),
    "blocks keep words apart": ("<div>a<br>b</div>", "a b", "<div>c</div><div>d<br> e</div>", "c d e"),
    "unless shown joined": ("<div>a</div><div>b</div>", "ab", "<div>c</div><div>d</div>", "cd"),
    "layout is free": ("<ul><li><b>a</b></li></ul>", "<ul>\n  <li>a</li>\n</ul>\n", "<b>b</b>", "b"),
    "xml": (
        "<Item><dc:Title>a</dc:Title></Item>",
        "<Item><Name>a</Name></Item>",
        "<x><dc:Title/></x>",
        "<x><Name/></x>",
    ),
}
TRANSLATION = {
    "swap, and rename under one parent": (
        OLD_BOOK,
        NEW_BOOK,
        '<all><book><title lang="en">A <i>b</i></title><author><name/><born>1</born></author>'
        "<author><name>C</name></author><publisher><name>C</name></publisher></book></all>",
        "<all><book><author><fullname/><born>1</born></author><author><fullname>C</fullname></author>\n  "
        '<title lang="en">A <i>b</i></title><publisher><name>C</name></publisher></book></all>',
    ),
    "equal texts": (
        "<r><a><n>x</n></a><b><n>x</n></b></r>",
        "<r><a><m>x</m></a><b><n>x</n></b></r>",
        "<r><b><n>1</n></b><a><n>2</n><n>3</n></a></r>",
        "<r><b><n>1</n></b><a><m>2</m><m>3</m></a></r>",
    ),
    "under one grandparent": (
        "<r><b><a><n>1</n></a></b><c><a><n>2</n></a></c></r>",
        "<r><b><a><m>1</m></a></b><c><a><n>2</n></a></c></r>",
        "<r><c><a><n>3</n></a></c><b><a><n>4</n></a></b></r>",
        "<r><c><a><n>3</n></a></c><b><a><m>4</m></a></b></r>",
    ),
    "between attributes and elements": (
        '<book id="7"><name>Tea</name><isbn>1</isbn><year>1906</year></book>',
        '<item><id>7</id><name year="1906">Tea</name></item>',
        '<all><book id="&lt;"><name>T</name><isbn>2</isbn><year>"4"</year><more/></book></all>',
        '<all><item><id>&lt;</id><name year="&quot;4&quot;">T</name><more/></item></all>',
    ),
    "columns": (
        "<table><tr><td>a</td><td>b</td><td>c</td></tr></table>",
        "<table><tr><td>a</td><td>c</td><td>b</td></tr></table>",
        "<table><tr><td>1</td><td></td><td><b>3</b></td></tr><tr><td>4</td><td>5</td><td>6</td></tr></table>",
        "<table><tr><td>1</td><td><b>3</b></td><td></td></tr><tr><td>4</td><td>6</td><td>5</td></tr></table>",
    ),
    "classes": (
        '<div><p class="t">a</p><p class="by">b</p></div>',
        '<div><p class="by">b</p><p class="t">a</p></div>',
        '<div><p>0</p><p class="t">1</p><p class="by">2</p></div>',
        '<div><p>0</p><p class="by">2</p><p class="t">1</p></div>',
    ),
    "captions": (
        "<dl><dt>By</dt><dd>Ann</dd></dl>",
        '<dl><p class="by">Ann</p></dl>',
        "<dl><dt>By</dt><dd>Bo</dd></dl><dl><dt>Year</dt><dd>9</dd></dl>",
        '<dl><p class="by">Bo</p></dl><dl><dt>Year</dt><dd>9</dd></dl>',
    ),
    "wrap a run": (
        "<r><t>1</t><a>2</a><a>3</a></r>",
        "<r><t>1</t><all><a>2</a><a>3</a></all></r>",
        "<r><a>4</a><a>5</a><a>6</a></r>",
        "<r><all><a>4</a><a>5</a><a>6</a></all></r>",
    ),
    "insert": (
        "<r><t>1</t></r>",
        "<r><t>1</t><in>$ US</in></r>",
        "<r><t>2</t><u/></r>",
        "<r><t>2</t><in>$ US</in><u/></r>",
    ),
    "delete under one parent": (
        "<r><a><n>1</n><id>2</id></a><id>3</id></r>",
        "<r><a><n>1</n></a><id>3</id></r>",
        "<r><id>4</id><a>\n <id>5</id>\n <n>6</n>\n</a></r>",
        "<r><id>4</id><a>\n <n>6</n>\n</a></r>",
    ),
    "add an attribute": (
        '<p><a href="/a">a</a></p>',
        '<p><a href="/a" rel="nofollow">a</a></p>',
        '<p>b <a id="c" href="/c">c</a></p>',
        '<p>b <a id="c" href="/c" rel="nofollow">c</a></p>',
    ),
    "a fragment's top": (
        "<h2>a</h2><p>b</p>",
        "<p>b</p><h2>a</h2>",
        "<h2>c</h2><p>d</p>",
        "<p>d</p><h2>c</h2>",
    ),
    "records in records": (
        "<r><t>1</t><u>2</u></r>",
        "<r><u>2</u><t>1</t></r>",
        "<r><t>3</t><u><r><t>4</t><u>5</u></r></u></r>",
        "<r><u><r><u>5</u><t>4</t></r></u><t>3</t></r>",
    ),
}
CASES = {
    name: (kind, *case)
    for kind, cases in (("erasing", ERASING), ("translation", TRANSLATION))
    for name, case in cases.items()
}


@pytest.mark.parametrize(("kind", "before", "after", "other", "wanted"), CASES.values(), ids=CASES)
def test_one_pair_teaches_the_rest(kind, before, after, other, wanted, tmp_path):
    learn_rules([(before, after)]).save(tmp_path / "rules.json")
    rules = load_rules(tmp_path / "rules.json")
    assert rules.kind == kind
    assert rules.apply(other) == wanted


def test_rules_in_words():
    assert str(learn_rules([(MESSY, CLEAN)])) == "rename <b> to <strong>\nunwrap <font>\nunwrap <span>"
    assert str(learn_rules([(OLD_BOOK, NEW_BOOK)])).splitlines() == [
        "in <book>: $1:title $2:author -> $2 $1",
        "in <author>: <name>$1*</name> -> <fullname>$1</fullname>",
    ]


def test_a_second_pair_narrows_the_rules():
    pairs = [("<r><a><n>1</n></a></r>", "<r><a><m>1</m></a></r>")]
    other = "<r><b><n>2</n></b></r>"
    assert learn_rules(pairs).apply(other) == "<r><b><m>2</m></b></r>"
    assert learn_rules([*pairs, (other, other)]).apply(other) == other


def test_a_second_pair_shows_that_new_text_is_constant():
    pairs = [(f"<r><t>{n}</t><key>k{n}</key></r>", f"<r><t>{n}</t><key>hidden</key></r>") for n in (1, 2)]
    assert learn_rules(pairs).apply("<r><key>k3</key></r>") == "<r><key>hidden</key></r>"


@pytest.mark.parametrize(
    ("pairs", "options", "message"),
    [
        ([("<r><t>Tea</t><u>1</u></r>", "<r><u>1</u><t>TEA</t></r>")], {}, '"Tea" is gone and "TEA" is new'),
        ([('<a href="/a">a</a>', '<a href="/b">a</a>')], {}, '"/a" is gone and "/b" is new'),
        ([("<r><t>Tea</t></r>", "<r><t>Tea</t><u>Tea</u></r>")], {}, '"Tea" is copied'),
        ([("<b>a</b>", "<i>a</i>"), ("<b>b</b>", "<u>b</u>")], {}, "changed in different ways .pair 2"),
        ([("<b>a</b><i>b</i>", "<u>a</u><u>b</u>")], {"kind": "isomorphism"}, "two tags the same name"),
        ([(OLD_BOOK, NEW_BOOK)], {"kind": "homomorphism"}, "Erasing rules: text is moved"),
        ([("<b>a</b>", " <b>a</b>\n")], {}, "nothing to learn"),
        ([("<b>a</b>", "")], {}, "Pair 1, after is empty"),
        ([("<r><t>a</t></r>", "<r>\n<t></r>")], {}, "Pair 1, after, line 2: not well-formed XML"),
        ([], {}, "at least one pair"),
        (("<b>a</b>", "<i>a</i>"), {}, "Give a list"),
        ([(MESSY, CLEAN)], {"syntax": "json"}, "syntax must be one of html, xml"),
    ],
)
def test_says_why_nothing_is_learned(pairs, options, message):
    with pytest.raises(TreeWrapperError, match=message):
        learn_rules(pairs, **options)


@pytest.mark.parametrize("seed", range(150))
def test_a_random_restructuring_carries_over_to_other_text(seed):
    """Fields are shuffled, renamed, dropped and regrouped; the two records share only that template."""
    rng = random.Random(seed)

    def template(fields):
        parts = [f"<{tag}>{{{number}}}</{tag}>" for number, tag in fields]
        for group in rng.sample(["g", "h", "k"], rng.randint(0, 2)):
            start = rng.randrange(len(parts))
            end = rng.randint(start + 1, len(parts))
            parts[start:end] = [f"<{group}>{''.join(parts[start:end])}</{group}>"]
        return f"<record>{''.join(parts)}</record>"

    old = list(enumerate(rng.choices("abcdefg", k=rng.randint(2, 6))))
    new = [(number, rng.choice([tag, tag, "x", "y"])) for number, tag in rng.sample(old, len(old) - seed % 2)]
    before, after = template(old), template(new).replace("record>", "item>")
    shown, unseen = ([f"{word} {number}" for number in range(6)] for word in ("shown", "unseen"))
    rules = learn_rules([(before.format(*shown), after.format(*shown))])
    assert rules.apply(before.format(*unseen)) == after.format(*unseen)


def test_deep_examples():
    def nested(inner):
        return "<r>" * 2000 + inner + "</r>" * 2000

    for after in ("<x>1</x><b>2</b>", "<b>2</b><a>1</a>"):
        rules = learn_rules([(nested("<a>1</a><b>2</b>"), nested(after))], syntax="xml")
        assert rules.apply(nested("<a>1</a><b>2</b>")) == nested(after)


def test_rules_are_item_loader_processors():
    rules = learn_rules([(MESSY, CLEAN)])

    class Loader(ItemLoader):
        whole_in = rules
        each_in = MapCompose(str.strip, rules)
        last_out = rules
        each_out = TakeFirst()

    loader = Loader(selector=Selector("<p><b>a</b></p><p><span>b</span></p>"))
    for field in ("whole", "each", "last"):
        loader.add_css(field, "p")
    loader.add_value("whole", 5)
    cleaned = ["<p><strong>a</strong></p>", "<p>b</p>"]
    assert loader.load_item() == {"whole": [*cleaned, 5], "each": cleaned[0], "last": cleaned}


def test_a_rule_that_moves_elements_loses_no_comment():
    def book(title, year, remark=""):
        return f"<book><title>{title}{remark}</title>{remark}<year>{year}</year></book>"

    def entry(title, year):
        return f"<entry><when>{year}</when><name>{title}</name></entry>"

    pairs = [(f"<r>{book(*one)}</r>", f"<r>{entry(*one)}</r>") for one in (("A", 1), ("B", 2))]
    rewritten = learn_rules(pairs, syntax="xml")(f"<r>{book('C', 3, '<!--checked-->')}</r>")
    assert rewritten.count("<!--checked-->") == 2
    assert rewritten.replace("<!--checked-->", "") == f"<r>{entry('C', 3)}</r>"

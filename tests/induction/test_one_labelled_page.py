"""One labelled page leaves much open. The learner settles it as the person who labelled would."""

import scrapy_treewrapper as tw

TEAS = "Assam Sencha Oolong Matcha Rooibos Keemun".split()


def learned(pages, record):
    return tw.learn([tw.Example(pages[0], [record])], unlabelled=pages[1:])


def test_a_rule_does_not_take_its_own_label_for_a_caption():
    page = "<main><h1>{0} tea</h1><div class=story><p><b>{0} tea.</b> Picked by hand.</p></div></main>".format
    wrapper = learned([page("Assam")], {"title": "Assam tea"})
    assert wrapper.extract(page("Sencha")) == [{"title": "Sencha tea"}]


def test_the_text_that_a_visitor_sees_wins_over_its_copy_in_metadata():
    page = (
        '<head><meta property="og:description" content="{}"></head>'
        "<body><h1>Tea</h1><article class=box>{}</article></body>"
    ).format
    texts = [f"{name} is picked by hand in spring." for name in TEAS]
    pages = [page(texts[0], texts[0]), *(page(f"Buy it now: {text}", text) for text in texts[1:])]
    assert learned(pages, {"summary": texts[0]}).extract(pages[3]) == [{"summary": texts[3]}]


def test_a_list_that_was_shown_with_one_entry_takes_them_all():
    def page(*growers):
        links = ", ".join(f'<a href="/g/{name}">{name} Estate</a>' for name in growers)
        return f'<h1>Tea</h1><h3 class="growers">by {links}</h3>'

    pages = [*map(page, TEAS), page("Assam", "Keemun")]
    wrapper = learned(pages, {"growers": ["Assam Estate"]})
    assert wrapper.extract(pages[-1]) == [{"growers": ["Assam Estate", "Keemun Estate"]}]


def test_a_state_that_all_examples_share_is_no_caption():
    page = "<h1>{0}</h1><p class=stock>{1}</p><div class=description>{0} is picked by hand.</div>".format
    examples = [
        tw.Example(page(tea, "In stock"), [{"text": f"{tea} is picked by hand."}]) for tea in TEAS[:3]
    ]
    assert tw.learn(examples).extract(page("Mate", "Sold out")) == [{"text": "Mate is picked by hand."}]


def test_a_whole_element_wins_over_a_mention_in_a_captioned_text():
    page = "<h1>{0}</h1><dl><dt>Order</dt><dd>Ask for {0}{1}</dd></dl>".format
    wrapper = tw.learn([tw.Example(page(tea, ""), [{"name": tea}]) for tea in TEAS[:2]])
    assert wrapper.extract(page("Mate", " at the till")) == [{"name": "Mate"}]


def test_the_first_picture_of_a_gallery_is_not_counted_from_the_end():
    def page(tea, pictures):
        gallery = "".join(f"<li><img src='/{tea}-{number}.jpg'></li>" for number in range(pictures))
        return f"<ul><li><img src='/logo.png'></li></ul><h1>{tea}</h1><ul>{gallery}</ul>"

    wrapper = tw.learn([tw.Example(page(tea, 3), [{"image": f"/{tea}-0.jpg"}]) for tea in TEAS[:2]])
    assert [wrapper.extract(page("Mate", n)) for n in (1, 5)] == [[{"image": "/Mate-0.jpg"}]] * 2

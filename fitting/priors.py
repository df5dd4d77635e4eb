"""Where the weights start, and how firmly. The labelled sites are too few to teach everything."""

from scrapy_treewrapper import judgement

#: How strongly each model's weights are drawn to where they start.
PULL = {
    judgement.RECORD: 2.0,
    judgement.RULE: 300.0,
    judgement.VALUE: 4.0,
    judgement.ENTRY: 1.0,
    judgement.LIST: 1.3,
    judgement.NAME: 1.0,
    judgement.COLUMN: 2.0,
    judgement.MATCH: 1.0,
    judgement.FORM: 1.0,
}
#: How many times as strongly those are drawn that do not start at 0.
FIRMNESS = {judgement.LIST: 10.0, judgement.NAME: 10.0, judgement.COLUMN: 3.0, judgement.MATCH: 10.0}

START = {
    # As a row of headings does.
    judgement.RECORD: {"lacks their figures": -1.0},
    judgement.ENTRY: {"lacks their parts": -2.0, "lacks most fields": -2.0, "repeats a record": -2.0},
    # Where the pages do not tell, the search's own order holds. A menu holds no value, and one element
    # does not serve two fields. A list that is known by what it leaves out takes in whatever is new.
    judgement.RULE: {
        judgement.PRICE: -1.0,
        "page: in a menu": -0.5,
        "page: in a menu, repeats a label": -1.0,
        "page: reads another field": -1.0,
        "record: reads another field": -1.0,
        "list: excludes": -1.0,
    },
    # On the labelled sites the main list is so large that a menu or a filter hardly ever comes near it.
    judgement.LIST: {
        "weight beside the best": 1.0,
        "in a menu": -3.0,
        "bare links": -2.0,
        "options": -6.0,
        "none, one follows the other": -5.0,
    },
    # Few sites have labels for some of the names, so those lean on what the words plainly say.
    judgement.NAME: {
        "declared": 1.5,
        "captioned so": 2.5,
        "classed so": 1.5,
        "reads so": 3.0,
        "a near miss": -2.0,
        "gaps": -2.5,
        "none, though one is called so": -1.0,
        "old_price: gaps": 2.5,
        "price: called former, above another": -4.0,
        "url: with the title": 4.0,
    },
    # Most labelled pages of one record are recipes, which have few captioned facts.
    judgement.COLUMN: {
        "page: plainly captioned": 2.0,
        "page: named as a fact": 2.0,
        "in an inner record": -1.5,
        "a picture's measure": -3.0,
    },
    # A page seldom has a second box that is sent as harmlessly as its search.
    judgement.FORM: {
        "none": 2.0,
        "of the type search": 2.0,
        "named search": 2.0,
        "named query": 2.0,
        "hints at search": 2.0,
        "form named search": 1.0,
        "sent to search": 1.0,
        "button says search": 1.0,
        "narrows": -2.0,
    },
    # Real redesigns are few, and seldom show a paywall, or a delivery charge in place of the price.
    judgement.MATCH: {
        "known values": 2.5,
        "same caption": 2.5,
        "captioned by its name": 2.0,
        "classed by its name": 1.5,
        "the old rule": 4.0,
        "all that the old rule finds": 3.0,
        "has paragraphs too": 2.0,
        "former or not": -2.0,
        "a near miss": -5.0,
        "a control": -4.0,
        "one of several numbers": -2.0,
        "none, not the main list": 3.0,
        "none, only plans": 8.0,
    },
}

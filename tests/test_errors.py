from scrapy_treewrapper.errors import did_you_mean

FIELDS = ["results.author", "results.link", "product.maker"]


def test_a_dotted_name_is_compared_by_what_differs():
    assert did_you_mean("results.lnk", FIELDS) == 'Did you mean "results.link"?'
    assert did_you_mean("reslts.link", FIELDS) == 'Did you mean "results.link"?'
    assert did_you_mean("results.url", FIELDS) == f"There are: {', '.join(FIELDS)}."

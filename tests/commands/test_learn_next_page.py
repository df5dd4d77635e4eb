"""`learn URL` looks at the next page of a list without being asked."""

import pytest

from tests.support.bookshop import list_page, stock, title
from tests.support.cli import treewrapper

TWO = [f"title={title(1)}", f"title={title(2)}"]


@pytest.fixture
def learn(site, tmp_path):
    url = stock(site)

    def learn(*arguments):
        done = treewrapper("learn", url, *arguments, "-o", "books.json", cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return done.stderr

    return learn


def test_it_asks_about_what_only_the_next_page_has(site, learn):
    site.pages["/list/2"] = list_page(2).replace("class='book'", "class='book sponsored'", 1)
    report = learn(*TWO)
    assert f"The next page is {site.url('/list/2')}" in report
    assert f"Is the one with '{title(4)}' a record?" in report
    assert "/list/3" not in site.requested


def test_a_next_page_that_fails_costs_only_a_warning(site, learn):
    del site.pages["/list/2"]
    assert "warning: the next page is left out." in learn(*TWO)


def test_it_stays_on_the_site(site, learn):
    site.pages["/list/1"] = list_page(1, site.url("/list/2").replace("127.0.0.1", "localhost"))
    learn(*TWO)
    assert "/list/2" not in site.requested


def test_pages_that_the_user_names_take_its_place(site, learn):
    learn(*TWO, "--unlabelled", site.url("/list/3"))
    assert "/list/2" not in site.requested
    assert "/list/3" in site.requested

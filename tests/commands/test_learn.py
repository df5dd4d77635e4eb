import pytest

from scrapy_treewrapper import load, read_labels
from tests.support.cli import treewrapper
from tests.support.teashop import detail, listing, new_listing, tea, teas, write_lines, write_listings


def learned(folder, *arguments):
    done = treewrapper("learn", *arguments, "-o", "shop.json", cwd=folder)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    return load(folder / "shop.json"), " ".join(done.stderr.split())


def test_report_of_a_label_file(tmp_path):
    write_listings(tmp_path, labelled=3)
    wrapper, report = learned(tmp_path, "labels.jsonl", "--next-page", "Next")
    assert wrapper.extract(listing(teas(3))) == teas(3)
    assert wrapper.next_page(listing(teas(3), "https://shop.example/4")) == "https://shop.example/4"
    assert "Learned from 6 records on 2 pages. The wrapper finds 10 records there." in report
    assert f'title 6 of 6 6 of 6 4 more: "{tea(3)["title"]}"' in report
    assert "On 2 pages left out of the learning in turn, F1 is 1.000" in report
    assert wrapper.url_patterns[0] in report
    assert "no next-page link" not in report
    assert "whole site" not in report
    assert 'ADDONS = {"scrapy_treewrapper.Addon": 500} TREEWRAPPER_WRAPPERS = ["shop.json"]' in report


def test_the_report_says_what_a_crawl_would_miss_or_overreach(tmp_path):
    write_listings(tmp_path, url="https://shop.example/")
    _, report = learned(tmp_path, "labels.jsonl")
    assert "It knows no next-page link" in report
    assert "That is the whole site" in report


def test_a_page_that_the_others_do_not_explain_lowers_the_left_out_score(tmp_path):
    labels = write_listings(tmp_path, pages=(1, 2, 3))
    (tmp_path / "3.html").write_text(new_listing(teas(3)))
    _, report = learned(tmp_path, labels.name)
    assert "title 15 of 15 10 of 15" in report
    assert "label another one" in report


def test_a_spreadsheet_and_json_give_the_same_file(tmp_path):
    write_listings(tmp_path, labelled=3)
    learned(tmp_path, "labels.jsonl")
    from_json = (tmp_path / "shop.json").read_bytes()
    rows = [["Tea labels"], [], ["Page", "Page URL", "title", "price", "tags", "tags", "tags"]]
    for page in (1, 2):
        for record in teas(page)[:3]:
            title = record["title"].upper().replace(" ", "\u00a0") + " "
            rows.append(
                [
                    f"{page}.html",
                    f"https://shop.example/list?page={page}",
                    title,
                    record["price"],
                    *record["tags"],
                ]
            )
    (tmp_path / "labels.csv").write_bytes("\r\n".join(map(";".join, rows)).encode("utf-8-sig"))
    learned(tmp_path, "labels.csv")
    assert (tmp_path / "shop.json").read_bytes() == from_json


def test_urls_are_downloaded_once_with_the_settings(tmp_path, site):
    agents = []
    site.pages["/list?page=1"] = lambda request: (
        agents.append(request.headers["User-Agent"]) or listing(teas(1))
    )
    site.pages["/list?page=2"] = listing(teas(2))
    site.pages["/odd"] = new_listing(teas(3))
    (tmp_path / "in").mkdir()
    write_lines(tmp_path / "in/labels.jsonl", [{"page": site.url("/list?page=1"), "records": teas(1)}])
    others = [site.url("/list?page=2"), site.url("/missing"), site.url("/odd")]
    _, report = learned(tmp_path, "in/labels.jsonl", "-s", "USER_AGENT=taster", "--unlabelled", *others)
    assert f"Most worth labelling next: {site.url('/odd')}" in report
    assert len(list((tmp_path / "in/pages").glob("*.html"))) == 1
    wrapper, _ = learned(tmp_path, "in/labels.jsonl", "--url-pattern", "*/teas/*")
    assert wrapper.url_patterns == ("*/teas/*",)
    assert agents == ["taster"]


def test_pairs_with_inner_html_and_saved_labels(tmp_path, site):
    site.pages["/tea/1"] = detail(tea(1)).replace("</h1>", '</h1><p id="about">Very <b>good</b></p>')
    pairs = [f"title={tea(1)['title']}", "price:=4.17", "about=Very good"]
    wrapper, _ = learned(
        tmp_path, site.url("/tea/1"), *pairs, "--html", "about", "--save-labels", "kept.jsonl"
    )
    other = detail(tea(2)).replace("</h1>", '</h1><p id="about"><i>Fine</i> too</p>')
    assert wrapper.extract(other) == [{"title": tea(2)["title"], "price": 5.24, "about": "<i>Fine</i> too"}]
    [example] = read_labels(tmp_path / "kept.jsonl")
    assert (example.page.url, example.records[0]["price"]) == (site.url("/tea/1"), 4.17)


def test_the_learners_warnings_and_lost_fields_are_printed(tmp_path):
    write_listings(tmp_path, pages=(1,))
    learned(tmp_path, "labels.jsonl")
    _, report = learned(tmp_path, "1.html", f"title={tea(0)['title']}")
    assert "looks like a list" in report
    assert 'had a field "price", and this one does not' in report


def test_a_value_that_is_not_on_its_page_leaves_the_old_wrapper(tmp_path):
    (tmp_path / "a.html").write_text("<h1>Green tea</h1><p>00742</p>")
    (tmp_path / "labels.csv").write_text("page,title,code\n\na.html,Gren tea,742\n")
    (tmp_path / "shop.json").write_text(old := '{"format": "treewrapper-wrapper"}')
    done = treewrapper("learn", "labels.csv", "-o", "shop.json", cwd=tmp_path)
    assert done.returncode == 1
    assert 'labels.csv, line 3, field "code": "742" is not on the page' in done.stderr
    assert done.stderr.count("leading zeros") == done.stderr.count('on the page is "Green tea"') == 1
    assert (tmp_path / "shop.json").read_text() == old


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("labels.jsonl -o labels.jsonl", 2, "would be overwritten"),
        ("labels.jsonl -o 1.html", 2, "would be overwritten"),
        ("1.html -o w.json", 2, "is a page"),
        ("-o w.json", 2, "give a label file"),
        ("labels.jsonl -o w.json --metod lr", 2, "--metod"),
        ("labels.jsonl -o w.json --html titel", 1, 'Did you mean "title"'),
        ("labels.jsonl -o w.json --next-page More", 1, "no labelled page has a link"),
    ],
)
def test_wrong_use_changes_nothing(tmp_path, arguments, status, message):
    write_listings(tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    done = treewrapper("learn", *arguments.split(), cwd=tmp_path)
    assert done.returncode == status
    assert message in done.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before

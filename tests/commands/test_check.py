import pytest
from parsel import Selector

from scrapy_treewrapper import learn, read_labels
from tests.support.cli import treewrapper
from tests.support.teashop import listing, tea, teas, write_lines, write_listings


@pytest.fixture
def shop(tmp_path):
    learn(read_labels(write_listings(tmp_path))).save(tmp_path / "shop.json")
    return tmp_path


def check(folder, page, records, *options, **keys):
    (folder / "new.html").write_text(page, encoding="utf-8")
    write_lines(folder / "new.jsonl", [{"page": "new.html", "records": records, **keys}])
    return treewrapper("check", "shop.json", "new.jsonl", *options, cwd=folder)


def test_a_labelled_url_passes(shop, site):
    site.pages["/3"] = listing(teas(3))
    write_lines(shop / "new.jsonl", [{"page": site.url("/3"), "records": teas(3)[:2]}])
    done = treewrapper("check", "shop.json", "new.jsonl", cwd=shop)
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines()[1].split() == ["title", "2", "2", "0", "0", "3", "1.000"]


@pytest.mark.parametrize(
    ("options", "status"), [([], 1), (["--threshold", "0.81"], 1), (["--threshold", "0.8"], 0)]
)
def test_the_threshold_holds_for_each_field(shop, options, status):
    done = check(shop, listing(teas(3)), [tea(10, price="$1"), *teas(3)[1:]], *options, complete=True)
    assert done.returncode == status
    assert f'new.jsonl, line 1, record 1, field "price": wanted "$1", got "{tea(10)["price"]}"' in done.stderr


def test_a_field_that_the_wrapper_lacks(shop):
    done = check(shop, listing(teas(3)), [{"Title": tea(10)["title"]}])
    assert done.returncode == 1
    assert 'no field "Title". Its fields are: title, price, tags.' in done.stderr


def test_nothing_to_check_is_no_pass(shop):
    done = check(shop, listing(teas(3)), [])
    assert done.returncode == 1
    assert "no values to check" in done.stderr


def test_a_percentage_is_not_a_threshold(shop):
    assert treewrapper("check", "shop.json", "labels.jsonl", "--threshold", "95", cwd=shop).returncode == 2


def test_report_shows_misses_as_text(shop):
    scraped, wanted, field = "<script>alert(1)</script> $x", "<img src=x onerror=alert(2)>", '"><iframe>'
    page = listing([tea(10, title=scraped), *teas(3)[1:]])
    done = check(shop, page, [tea(10, title=wanted, **{field: "a"})], "--report", "report.html")
    assert done.returncode == 1
    report = Selector(text=(shop / "report.html").read_text(encoding="utf-8"))
    assert not report.css("script, img, iframe, link, [src]")
    assert all(link.startswith("#") for link in report.css("::attr(href)").getall())
    assert report.css(".misses")[0].css(".wanted, .found").xpath("string()").getall()[:2] == [wanted, scraped]
    assert report.css(".fields .failed th").xpath("string()").getall() == ["title", field]


def test_report_gives_each_miss_its_page_its_record_and_its_cause(shop):
    real, advert, *_ = teas(3)
    keys = {
        "url": "https://shop.example/3",
        "rejected_records": [{"title": advert["title"]}],
        "rejected_values": {"price": [real["price"]]},
    }
    labelled = [{"title": teas(3)[2]["title"], "colour": "red"}]
    done = check(shop, listing(teas(3)), labelled, "--report", "report.html", **keys)
    report = Selector(text=(shop / "report.html").read_text(encoding="utf-8"))
    assert report.css("h3").xpath("string()").getall() == ["new.html https://shop.example/3"]
    sections = {section.css("h4::text").get().strip(): section for section in report.css("section")}
    assert list(sections) == ["Unknown field", "Rejected value", "Rejected record"]
    assert real["title"] in sections["Rejected value"].css(".record").xpath("string()").get()
    assert sections["Rejected value"].css("tbody th::text").getall() == ["price"]
    assert sections["Rejected record"].css("tbody th::text").getall()[:2] == ["title", "price"]
    assert 'no field "colour"' in report.xpath("string()").get()
    counts = [sum(map(int, report.css(".count::text").re(rf"(\d+) {word}"))) for word in ("missed", "wrong")]
    assert report.css("dd::text").getall()[2:] == list(map(str, counts))
    assert report.css("tfoot td::text").getall()[2:4] == list(map(str, counts))
    assert f'extracted record 2: this record is rejected: "{advert["title"]}"' in done.stderr

"""`scrapy treewrapper label` as a user runs it: a real process, and a real browser where it needs one."""

import json
import re
import shlex
from pathlib import Path

import pytest
from selenium.webdriver import Keys

import scrapy_treewrapper as tw
from example_project.demo_site.pages import render
from tests.support.browser import Tab, chromium, label_command
from tests.support.cli import treewrapper

GUIDE = Path(__file__).parents[2] / "docs" / "labeller.md"
PAGE = "".join(f"<p><b>{tea}</b> <i>${n}.50</i></p>" for n, tea in enumerate(["Assam", "Sencha", "Puer"], 1))


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


def test_the_guide_leads_from_a_url_to_a_wrapper(browser, site, tmp_path):
    site.pages = {path: render(path) for path in ("/search?q=tea", "/search?q=tea&page=2")}
    [command] = re.findall(r"^scrapy treewrapper label (.*)", GUIDE.read_text(encoding="utf-8"), re.MULTILINE)
    with label_command(
        *shlex.split(command.replace("http://127.0.0.1:8765/", site.url())), cwd=tmp_path
    ) as run:
        tab = Tab(browser, run.url)
        tab.press_button("Untick all")
        for sample in (" tea", "/product/"):
            tab.press(tab.column(sample).find_element("css selector", "[type=checkbox]"))
        tab.press_button("Use these 2 columns")
        tab.click("Next")
        tab.press_button("This leads to the next page")
        tab.type("]")
        shown = tab.records()
        tab.press_button("Save wrapper")
        settings = tab.texts("#saved pre")[0]

    assert run.returncode == 0
    assert 'TREEWRAPPER_WRAPPERS = ["wrapper.json"]' in settings
    assert settings in run.said
    wrapper, second = tw.load(tmp_path / "wrapper.json"), render("/search?q=tea&page=2")
    assert len(shown) == 6
    assert [[title, f"…{link}"] for title, link in map(dict.values, wrapper.extract(second))] == shown
    assert wrapper.next_page(second) == "/search?q=tea&page=3"
    assert tw.learn(tw.read_labels(tmp_path / "labels.jsonl")).extract(second) == wrapper.extract(second)
    assert {path.name for path in tmp_path.iterdir()} == {
        "labels.jsonl",
        "labels.jsonl.state",
        "pages",
        "wrapper.json",
    }


def test_saving_keeps_the_earlier_wrapper_and_writes_no_key(browser, site, tmp_path):
    site.pages["/teas?key=hunter2"] = PAGE
    (tmp_path / "wrapper.json").write_text(earlier := '{"format": "treewrapper-wrapper", "by": "hand"}')
    with label_command(site.url("/teas?key=hunter2"), cwd=tmp_path) as run:
        tab = Tab(browser, run.url)
        tab.label("Assam", "name")
        tab.press_button("Save wrapper")

    assert (tmp_path / "wrapper.json.~1~").read_text() == earlier
    written = [
        (tmp_path / name).read_text() for name in ("labels.jsonl", "labels.jsonl.state", "wrapper.json")
    ]
    assert "hunter2" not in "".join([run.said, *written, *map(str, (tmp_path / "pages").iterdir())])
    assert tw.read_labels(tmp_path / "labels.jsonl")[0].page.url == site.url("/teas?key=hunter2")


def test_a_spreadsheet_is_continued_and_ctrl_c_keeps_the_work(browser, tmp_path):
    (tmp_path / "work").mkdir()
    (tmp_path / "1.html").write_text(PAGE)
    typed = "Page;name\n../1.html;Assam\n../1.html;Sencha\n"
    (tmp_path / "work/teas.csv").write_text(typed)
    with label_command("work/teas.csv", "1.html", cwd=tmp_path) as run:
        tab = Tab(browser, run.url)
        assert tab.texts("#pages button") == ["1"]
        tab.label("$2.50", "price")
        assert tab.records()[2] == ["Puer", "$3.50"]

    assert "scrapy treewrapper learn work/teas.jsonl -o work/teas-wrapper.json" in run.said
    entry = json.loads((tmp_path / "work/teas.jsonl").read_text())
    assert entry["page"] == "../1.html"
    assert entry["records"] == [{"name": "Assam"}, {"name": "Sencha", "price": "$2.50"}]
    assert (tmp_path / "work/teas.csv").read_text() == typed


def test_pages_are_added_from_inside_and_come_back(browser, site, tmp_path):
    agents = []

    def second(request):
        agents.append(request.headers["User-Agent"])
        return render("/search?q=tea&page=2")

    site.pages = {path: render(path) for path in ("/search?q=tea", "/product/1")}
    site.pages["/search?q=tea&page=2"] = second
    with label_command(site.url("/search?q=tea"), "-s", "USER_AGENT=teapot", cwd=tmp_path) as run:
        tab = Tab(browser, run.url)
        tab.label("css:.result h2 a", "title")
        tab.label("css:.result h2 a", nth=1)
        tab.click("Next")
        tab.press_button("This leads to the next page")
        assert site.requested == ["/search?q=tea"]
        tab.press_button("Add it")
        assert (tab.texts("#pages [aria-current]"), len(tab.records())) == (["2"], 6)
        tab.type("[")
        tab.click("css:.result h2 a")
        tab.press_button("Add the linked page")
        assert tab.texts("#address") == [site.url("/product/1")]
        tab.press_button("Close this page")
        tab.type("+")
        tab.type(site.url("/gone") + Keys.ENTER)
        assert "404" in tab.texts("#toast")[0]
        assert tab.texts("#pages button") == ["1", "2"]

    requested = list(site.requested)
    with label_command(cwd=tmp_path) as run:
        assert Tab(browser, run.url).texts("#pages button") == ["1", "2"]
    assert (agents, site.requested) == (["teapot"], requested)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--labels", "new.jsonl"], 2, "give a page to label"),
        (["missing.html"], 1, "Cannot read the page missing.html"),
        (["shop.example/teas"], 1, "If it is an address, start it with https://"),
        (["1.html", "-o", "1.html"], 2, "would be overwritten"),
        (["labels.csv"], 1, "would be continued in labels.jsonl, which exists"),
        (["SITE"], 1, "labels.jsonl holds labels for shop.example, not 127.0.0.1"),
    ],
)
def test_mistakes_are_named_and_write_nothing(site, tmp_path, arguments, status, message):
    (tmp_path / "1.html").write_text(PAGE)
    entry = {"page": "1.html", "url": "http://shop.example/", "records": [{"name": "Assam"}]}
    (tmp_path / "labels.jsonl").write_text(json.dumps(entry))
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = treewrapper(
        "label", "--no-browser", *(a.replace("SITE", site.url()) for a in arguments), cwd=tmp_path
    )
    assert (result.returncode, result.stdout) == (status, "")
    assert message in result.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_an_unreadable_page_in_a_folder_is_named_and_left_out(tmp_path):
    (tmp_path / "sample").mkdir()
    (tmp_path / "sample/deep.html").write_text("<div>" * 3000)
    (tmp_path / "sample/tea.html").write_text(PAGE)
    with label_command("sample", cwd=tmp_path) as run:
        assert run.url.startswith("http://127.0.0.1:")
    assert run.returncode == 0
    assert "deep.html: The page is nested past the limit" in run.said
    assert treewrapper("label", "sample/deep.html", "--no-browser", cwd=tmp_path).returncode == 1

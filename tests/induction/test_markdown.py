import json

import scrapy_treewrapper as tw
from tests.support.cli import treewrapper


def post(name, body, box="body"):
    return f"<html><title>{name}</title><h1>{name}</h1><div class='{box}'>{body}</div><footer>Blog</footer></html>"


FIRST = post("Kettles", "<p>Boil it <b>once</b> only.</p><p>Then pour it.</p>")
LABELS = {"title": "Kettles", "body": "Boil it once only. Then pour it."}
BODY = "<h2>Care</h2><ul><li>See <a href='../lids'>lids</a></li></ul><p>2 * 3 <img src='/a.png' alt='A'></p>"
WANTED = "## Care\n\n- See [lids](http://blog.test/lids)\n\n2 \\* 3 ![A](http://blog.test/a.png)"


def test_a_field_is_read_as_markdown_with_absolute_links(tmp_path):
    tw.learn([tw.Example(FIRST, [LABELS])], markdown_fields=["body"]).save(tmp_path / "post.json")
    page = post("Pots", BODY + "<script>steal()</script>")
    records = tw.load(tmp_path / "post.json").extract(page, url="http://blog.test/posts/pots")
    assert records == [{"title": "Pots", "body": WANTED}]


def test_the_command_learns_it_and_check_and_repair_keep_it(site, tmp_path):
    site.pages["/kettles"] = FIRST
    (tmp_path / "labels.jsonl").write_text(json.dumps({"url": site.url("/kettles"), "records": [LABELS]}))
    learned = treewrapper("learn", "labels.jsonl", "--markdown", "body", "-o", "post.json", cwd=tmp_path)
    checked = treewrapper("check", "post.json", "labels.jsonl", cwd=tmp_path)
    site.pages["/kettles"] = moved = FIRST.replace("div", "article").replace("'body'", "'text'")
    repaired = treewrapper("repair", "post.json", site.url("/kettles"), "-o", "new.json", cwd=tmp_path)
    for done in (learned, checked, repaired):
        assert done.returncode == 0, done.stderr
    assert (
        tw.load(tmp_path / "new.json").extract(moved)[0]["body"] == "Boil it **once** only.\n\nThen pour it."
    )

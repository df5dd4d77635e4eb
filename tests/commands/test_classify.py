import json

from tests.support.cli import treewrapper
from tests.support.topics import TOPICS, page_on


def write_folders(root, each=10):
    for topic in TOPICS:
        (root / topic).mkdir(parents=True)
        for number in range(each):
            (root / topic / f"{number}.html").write_text(page_on(topic, number))


def test_train_from_folders_and_predict(tmp_path):
    write_folders(tmp_path / "pages")
    # Filed wrongly, so only a model that has seen it could call it tea.
    (tmp_path / "pages" / "tea" / "0.html").write_text(page_on("stars", 77))
    done = treewrapper("classify", "train", "pages", "-o", "model.json", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "")
    assert "Accuracy on left-out pages: 96.7% (29 of 30" in done.stderr
    assert [line.split() for line in done.stderr.splitlines()[4:7]] == [
        ["cycling", "10", "0", "0"],
        ["stars", "0", "10", "0"],
        ["tea", "0", "1", "9"],
    ]
    (tmp_path / "new.html").write_text(page_on("cycling", 50))
    done = treewrapper("classify", "predict", "model.json", "absent.html", "new.html", "--all", cwd=tmp_path)
    line = json.loads(done.stdout)
    assert (done.returncode, line["page"], line["class"]) == (1, "new.html", "cycling")
    assert line["confidence"] == line["probabilities"]["cycling"] > 0.6


def test_urls_are_downloaded_once(tmp_path, site):
    site.pages |= {f"/{topic}": page_on(topic) for topic in TOPICS}
    (tmp_path / "classes.csv").write_text(
        "page,class\n" + "".join(f"{site.url('/' + t)},{t}\n" for t in TOPICS)
    )
    for classifier in ("linear", "gaussian"):
        done = treewrapper(
            "classify", "train", "classes.csv", "-o", "m.json", "--classifier", classifier, cwd=tmp_path
        )
        assert done.returncode == 0
        assert "warning: fewer than 10 pages" in done.stderr
    assert site.requested.count("/tea") == 1


def test_a_failed_run_leaves_the_model(tmp_path):
    (tmp_path / "model.json").write_text(old := '{"format": "treewrapper-classifier"}')
    (tmp_path / "classes.csv").write_text("page,class\nabsent.html,tea\n")
    done = treewrapper("classify", "train", "classes.csv", "-o", "model.json", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "model.json").read_text()) == (1, old)
    assert "classes.csv, line 2" in done.stderr
    assert treewrapper("classify", "train", "classes.csv", "-o", "classes.csv", cwd=tmp_path).returncode == 2

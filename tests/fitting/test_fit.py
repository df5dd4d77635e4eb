"""The command that fits the learner's weights, on generated sites."""

import json
import subprocess
import sys
from pathlib import Path

from scrapy_treewrapper import judgement

ROOT = Path(__file__).parents[2]
TEAS = ["Assam", "Sencha", "Oolong", "Keemun", "Matcha", "Rooibos"]


def write_site(folder):
    """A list with an advert that is built like its records."""
    folder.mkdir(parents=True)
    records = [{"name": name, "price": f"${number + 2}"} for number, name in enumerate(TEAS)]
    rows = [f'<li class="tea"><h3>{one["name"]}</h3><b>{one["price"]}</b></li>' for one in records]
    rows.insert(4, '<li class="tea sponsored"><h3>Kettle</h3><b>$30</b></li>')
    (folder / "1.html").write_text(f"<ul>{''.join(rows)}</ul>")
    (folder / "labels.jsonl").write_text(json.dumps({"page": "1.html", "records": records}) + "\n")


def test_it_learns_what_marks_an_advert_and_fits_the_same_again_from_its_notes(tmp_path):
    for number in range(8):
        write_site(tmp_path / "shops" / f"shop-{number}")

    def fit(passes):
        files = ["--cache", tmp_path / "notes", "--weights", tmp_path / "weights.json"]
        command = [sys.executable, "-m", "fitting", tmp_path / "shops", "--passes", passes, *files]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
        return done.stdout, json.loads((tmp_path / "weights.json").read_text())

    table, weights = fit("2")
    assert "| shops | first 3 records | 8 | 1.000 | 1.000 |" in table
    assert weights["record"]["marked as an advert"] < 0 < weights["record"]["of their kind"]
    assert weights.keys() == judgement.weights().keys()
    assert fit("0") == (table, weights)

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def write_site(folder, has_gaps):
    folder.mkdir()
    entries = []
    for page in range(3):
        records = [
            {"name": f"Tea {page}{n}", "price": None if has_gaps and n == 2 else f"${page}.{n}0"}
            for n in range(5)
        ]
        prices = (f'<span class="price">{r["price"]}</span>' if r["price"] else "" for r in records)
        rows = (f"<li><h2>{r['name']}</h2>{price}</li>" for r, price in zip(records, prices, strict=True))
        (folder / f"{page}.html").write_text(f"<ul>{''.join(rows)}</ul>")
        entries.append(json.dumps({"page": f"{page}.html", "records": records}))
    (folder / "labels.jsonl").write_text("\n".join(entries))


def test_counts_records_and_marks_failures(tmp_path):
    write_site(tmp_path / "even", has_gaps=False)
    write_site(tmp_path / "gaps", has_gaps=True)
    command = [
        sys.executable,
        "-m",
        "benchmarks.examples_needed",
        tmp_path,
        "--method",
        "lr",
        "--method",
        "tree",
    ]
    table = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    cells = [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.strip().splitlines()]
    rows = {name: [cell.split()[0] for cell in rest] for name, *rest in cells}
    assert rows["even"] == ["2", "2"]
    assert rows["gaps"] == ["F", "2"]
    assert rows["Sites right, of 2"] == ["1", "2"]

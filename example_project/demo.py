"""Serves the demo shop on loopback, learns wrappers from labels/, crawls it and prints the first records."""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from demo_site import DEFAULT_PORT, serving

PROJECT = Path(__file__).resolve().parent
OUTPUT = PROJECT / "output"
SHOWN = 2


def scrapy(arguments: str) -> None:
    print(f"\n$ scrapy {arguments}", flush=True)
    if status := subprocess.call([sys.executable, "-m", "scrapy", *shlex.split(arguments)], cwd=PROJECT):
        sys.exit(status)


def main() -> None:
    shutil.rmtree(OUTPUT, ignore_errors=True)
    OUTPUT.mkdir()
    with serving() as site:
        print(f"Serving the demo shop at {site}/")
        # The labels name the shop's usual port, which may be taken, so the demo works on copies.
        for labels in (PROJECT / "labels").glob("*.jsonl"):
            text = labels.read_text(encoding="utf-8").replace(f"http://127.0.0.1:{DEFAULT_PORT}", site)
            (OUTPUT / labels.name).write_text(text, encoding="utf-8")
        scrapy("treewrapper learn output/results.jsonl --url-pattern '*/search?*' -o wrappers/results.json")
        scrapy(
            "treewrapper learn output/product.jsonl --html description --url-pattern '*/product/*' "
            "-o wrappers/product.json"
        )
        scrapy(
            "treewrapper rewrite learn rewriting/before.html rewriting/after.html "
            "-o rewriting/description.json"
        )
        scrapy(f"crawl search -a site={site} -L WARNING -O output/products.jsonl -O output/products.csv")
    lines = (OUTPUT / "products.jsonl").read_text(encoding="utf-8").splitlines()
    print(f"\n{len(lines)} records are in {OUTPUT / 'products.jsonl'} and products.csv. The first {SHOWN}:")
    for record in sorted(map(json.loads, lines), key=lambda record: record["rank"])[:SHOWN]:
        print()
        for field, value in record.items():
            print(f"  {field:12}{json.dumps(value)}")


if __name__ == "__main__":
    main()

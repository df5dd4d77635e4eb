"""Score a wrapper against labels, and exit with 1 if any field is under the threshold.

On a page marked "complete", whatever is extracted and not labelled is wrong. On other pages only the
labelled values and the counter-examples are judged.
"""

from __future__ import annotations

import argparse
from pathlib import Path

from scrapy.settings import Settings

from ..errors import LabelError
from ..examples.scoring import NEXT_PAGE, Cause, Score, score
from ..labels.entry import LabelEntry
from ..labels.files import read_entries
from ..wrappers import load
from .arguments.outputs import check_outputs
from .arguments.pages import Downloader, download_missing
from .reports.facts import score_facts
from .reports.scores import miss_lines, score_table, verdict
from .reports.terminal import printable, progress, report
from .reports.web_page import write_check_report

EXAMPLE = """
scrapy treewrapper check wrappers/shop.json labels.jsonl
scrapy treewrapper check wrappers/shop.json labels.csv --threshold 0.95 --report check.html
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("wrapper", metavar="WRAPPER", help="a wrapper file")
    parser.add_argument("labels", metavar="LABELS", help="a label file: JSON Lines, a JSON list or CSV")
    parser.add_argument(
        "--threshold",
        metavar="F1",
        type=_share,
        default=1.0,
        help="the lowest F1 that every field must reach, from 0 to 1 (default: 1, so any miss fails)",
    )
    parser.add_argument(
        "--report", metavar="FILE.html", help="also write the scores and misses as a web page"
    )


def run(options: argparse.Namespace, settings: Settings) -> int:
    wrapper = load(options.wrapper)
    entries, folder = read_entries(options.labels), Path(options.labels).parent
    inputs = [options.wrapper, options.labels, *(entry.path(folder) for entry in entries)]
    check_outputs({"--report": options.report}, inputs)
    download_missing(entries, folder, Downloader(settings, method=wrapper.method))
    result = score(wrapper, (entry.example(folder) for entry in progress(entries, "Checking page")))
    if not result.values.is_judged and not any(_rules_out_something(entry) for entry in entries):
        raise LabelError(f"{options.labels} holds no values to check. Label at least one record.")
    print(printable("\n".join(score_table(result))))
    options.facts |= {**score_facts(result), "failing_fields": result.fields_under(options.threshold)}
    notes = _unknown_fields(result)
    for line in [*notes, *miss_lines(result.misses, limit=20)]:
        report(line)
    if options.report:
        write_check_report(options.report, result, options.wrapper, options.labels, options.threshold, notes)
    report(verdict(result, options.threshold))
    return int(bool(result.fields_under(options.threshold)))


def _unknown_fields(result: Score) -> list[str]:
    unknown = dict.fromkeys(miss.field for miss in result.misses if miss.cause is Cause.NO_FIELD)
    known = ", ".join(name for name in result.fields if name not in unknown and name != NEXT_PAGE)
    return [f'The wrapper has no field "{name}". Its fields are: {known}.' for name in unknown]


def _rules_out_something(entry: LabelEntry) -> bool:
    return bool(entry.complete or entry.rejected_records or entry.rejected_values)


def _share(text: str) -> float:
    try:
        if 0 <= (share := float(text)) <= 1:
            return share
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 1, such as 0.95")

"""Fits the learner's weights to labelled sites, and prints figures that are cross-validated by family.

    ./dev fit FOLDER...

What the learner finds depends on its weights, so fitting goes in passes. A pass learns each site with the
weights that the last fit made without that site's family, notes every element that it judged, and fits anew.
With --passes 0 it only fits again to the notes of the last pass, which takes seconds.
"""

from __future__ import annotations

import argparse
import json
import pickle
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import mean

from scrapy_treewrapper.induction import judgement

from .evidence import Evidence, evidence_of
from .model import fit
from .trials import FOLDS, Trial, trials_in

WEIGHTS_FILE = Path(judgement.__file__).with_name("weights.json")
_FIGURES = ("value F1", "record F1", "silent", "false alarms", "real doubts")


def run_trial(trial: Trial, weights: judgement.Features) -> Evidence:
    judgement.weights().clear()
    judgement.weights().update(weights)
    return evidence_of(trial)


def print_figures(notes: Sequence[tuple[Trial, Evidence]]) -> None:
    """Each is a mean over sites."""
    rows: dict[tuple[str, str], dict[str, list[Evidence]]] = defaultdict(lambda: defaultdict(list))
    for trial, evidence in notes:
        rows[trial.collection, trial.protocol][trial.site].append(evidence)
    print(f"| collection | learned from | sites | {' | '.join(_FIGURES)} |\n{'|---' * (3 + len(_FIGURES))}|")
    for row, sites in rows.items():
        cells = [*row, str(len(sites))]
        for name in _FIGURES:
            by_site = ([e.figures[name] for e in ones if name in e.figures] for ones in sites.values())
            means = [mean(figures) for figures in by_site if figures]
            cells.append(f"{mean(means):.3f}" if means else "")
        print(f"| {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("paths", metavar="FOLDER", nargs="+", type=Path, help="of sites, or a JSON Lines file of cases")
    add("--passes", type=int, default=2)
    add("--rounds", type=int, default=2, help="each round labels other pages of a site")
    add("--only", metavar="WORDS", nargs="+", default=[""], help="run the trials with these in their names")
    add("--cache", type=Path, default=Path("build/fitting.pickle"))
    add("--weights", type=Path, default=WEIGHTS_FILE, help="the file to write")
    options = parser.parse_args()
    trials = [trial for path in options.paths for trial in trials_in(path, options.rounds)]
    # The first pass has only the shipped weights, which have seen every family.
    noted, fits = {}, [dict(judgement.weights())] * (FOLDS + 1)
    if options.cache.exists():
        noted, fits = pickle.loads(options.cache.read_bytes())
    wanted = [trial for trial in trials if any(words in trial.name for words in options.only)]
    if not wanted or not (options.passes or noted):
        parser.error("There is nothing to fit to. Name a folder of sites with lists, and run a pass.")
    for _ in range(options.passes or 1):
        if options.passes:
            with ProcessPoolExecutor() as pool:
                results = pool.map(run_trial, wanted, [fits[trial.fold] for trial in wanted], chunksize=4)
                noted.update(zip((trial.name for trial in wanted), results, strict=True))
        notes = [(trial, noted[trial.name]) for trial in trials if trial.name in noted]
        fits = fit(notes)
        options.cache.parent.mkdir(parents=True, exist_ok=True)
        options.cache.write_bytes(pickle.dumps((noted, fits)))
    print_figures(notes)
    options.weights.write_text(json.dumps(fits[-1], indent=0) + "\n")


if __name__ == "__main__":
    main()

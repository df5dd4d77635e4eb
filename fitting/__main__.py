"""Fits the weights to labelled sites, and prints figures that are cross-validated by family.

    ./dev fit FOLDER...

What the learner finds depends on its weights, so fitting goes in passes. A pass learns each site with the
weights that the last fit made without that site's family, notes every choice, and fits anew. With --passes 0
it only fits again to the notes of the last pass, which takes seconds.
"""

from __future__ import annotations

import argparse
import json
import os
import pickle
import sys
import traceback
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from scrapy_treewrapper import judgement

from . import forms, repairs, suggestions
from .evidence import Evidence, evidence_of
from .models import CASE, Problem, questions_of
from .priors import PULL
from .report import print_figures, print_misses, threshold_for
from .trials import AS_GIVEN, FOLDS, NO_LABELS, REPAIRS, SEARCH_FORM, Trial, trials_in, weights_of

Weights = dict[str, dict[str, float]]

WEIGHTS_FILE = Path(judgement.__file__).with_name("weights.json")


def fit(notes: list[tuple[Trial, Evidence]]) -> list[Weights]:
    """For each fold the weights that were fitted without it, and last those for all sites."""
    fits: list[Weights] = [dict(judgement.weights()) for _ in range(FOLDS + 1)]
    weights = weights_of([trial for trial, _ in notes])
    for model in PULL:
        asked = [
            (trial, question)
            for (trial, evidence), weight in zip(notes, weights, strict=True)
            for question in questions_of(
                model,
                evidence.choices.get(model, ()),
                weight * (CASE.get(model, 1) if trial.protocol == AS_GIVEN else 1),
            )
        ]
        if not asked:
            continue
        problem = Problem(model, [question for _, question in asked], [trial.family for trial, _ in asked])
        folds = np.array([trial.fold for trial, _ in asked])
        for fold, fitted in enumerate(fits):
            fitted[model] = problem.fitted(folds != fold)
    return fits


def run_trial(trial: Trial, weights: Weights) -> Evidence:
    # What is told at any threshold then has the chance 1.
    judgement.weights().update(weights | {judgement.DOUBT: {"threshold": 1.0}})
    try:
        if trial.protocol == SEARCH_FORM:
            return forms.evidence_of(trial)
        if trial.protocol in NO_LABELS:
            return suggestions.evidence_of(trial)
        return repairs.evidence_of(trial) if trial.protocol in REPAIRS else evidence_of(trial)
    except Exception:  # A fault on one site must not cost the whole pass.
        print(trial.name, traceback.format_exc(), file=sys.stderr)
        return Evidence()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add(
        "paths",
        metavar="FOLDER",
        nargs="+",
        type=Path,
        help="holds a folder with a labels.jsonl for each site, or is a JSON Lines file of cases",
    )
    add("--passes", type=int, default=2)
    add("--rounds", type=int, default=2, help="each round labels other pages of a site")
    add(
        "--only",
        metavar="WORDS",
        nargs="+",
        default=[""],
        help="run only the trials that have any of these in their names",
    )
    add("--misses", action="store_true", help="show the rules and the errors of each imperfect trial")
    add("--cache", type=Path, default=Path("build/fitting.pickle"))
    add("--weights", type=Path, default=WEIGHTS_FILE, help="the file to write")
    options = parser.parse_args()
    trials = [trial for path in options.paths for trial in trials_in(path, options.rounds)]
    noted, fits = (
        pickle.loads(options.cache.read_bytes()) if options.cache.exists() else ({}, [{}] * (FOLDS + 1))
    )
    wanted = [trial for trial in trials if any(words in trial.name for words in options.only)]
    if not wanted or not (options.passes or noted):
        parser.error("There is nothing to fit to. Name a folder of labelled sites, and run a pass.")
    options.cache.parent.mkdir(parents=True, exist_ok=True)
    for _ in range(options.passes or 1):
        if options.passes:
            with ProcessPoolExecutor(os.cpu_count()) as pool:
                results = pool.map(run_trial, wanted, [fits[trial.fold] for trial in wanted], chunksize=4)
                noted.update(zip((trial.name for trial in wanted), results, strict=True))
            options.cache.write_bytes(pickle.dumps((noted, fits)))  # A fit that fails must not cost the pass.
        notes = [(trial, noted[trial.name]) for trial in trials if trial.name in noted]
        fits = fit(notes)
        options.cache.write_bytes(pickle.dumps((noted, fits)))
    threshold = threshold_for(notes) or judgement.threshold()
    if options.misses:
        print_misses([(trial, noted[trial.name]) for trial in wanted if trial.name in noted], threshold)
    print_figures(notes, threshold)
    print(f"\nThe threshold of doubt is {threshold}.")
    options.weights.write_text(
        json.dumps(fits[-1] | {judgement.DOUBT: {"threshold": threshold}}, indent=0) + "\n"
    )


if __name__ == "__main__":
    main()

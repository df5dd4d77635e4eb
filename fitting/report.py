"""The threshold of doubt, and the figures, with each site judged by weights that were fitted without it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from statistics import mean

from .evidence import Evidence
from .trials import AS_GIVEN, Trial

Notes = Sequence[tuple[Trial, Evidence]]

#: The share of right pages on which a doubt may be told. With fewer, pages of one record hide many errors.
FALSE_ALARMS = 0.04
_FIGURES = ("value F1", "record F1", "precision", "silent", "false alarms", "real doubts")


def threshold_for(notes: Notes) -> float | None:
    """The lowest that keeps the false alarms on real sites within their share."""
    real = [(trial, evidence) for trial, evidence in notes if trial.protocol != AS_GIVEN and evidence.pages]
    if not real:
        return None
    steps = (hundredths / 100 for hundredths in range(30, 95))
    shares = ((step, mean_of_sites(real, "false alarms", step)) for step in steps)
    return next((step for step, share in shares if round(share, 3) <= FALSE_ALARMS), 0.95)


def _figures_of(evidence: Evidence, threshold: float) -> dict[str, float]:
    pages = [(page.errors, page.doubt >= threshold) for page in evidence.pages]
    figures = {
        "value F1": evidence.value_f1,
        "record F1": evidence.record_f1,
        "silent": sum(errors for errors, is_told in pages if not is_told) / max(evidence.records, 1),
    }
    if evidence.is_unscored:
        return {}
    if evidence.precision is not None:
        figures["precision"] = evidence.precision
    if right := [is_told for errors, is_told in pages if not errors]:
        figures["false alarms"] = mean(right)
    if told := [errors > 0 for errors, is_told in pages if is_told]:
        figures["real doubts"] = mean(told)
    return figures


def mean_of_sites(notes: Notes, name: str, threshold: float) -> float:
    by_site = defaultdict(list)
    for trial, evidence in notes:
        if (figure := _figures_of(evidence, threshold).get(name)) is not None:
            by_site[trial.site, trial.protocol].append(figure)
    return mean(map(mean, by_site.values())) if by_site else 0.0


def print_figures(notes: Notes, threshold: float) -> None:
    print(f"| collection | learned from | sites | {' | '.join(_FIGURES)} |\n{'|---' * (3 + len(_FIGURES))}|")
    groups = defaultdict(list)
    for trial, evidence in notes:
        groups[trial.collection, trial.protocol].append((trial, evidence))
    for (collection, protocol), group in groups.items():
        figures = " | ".join(f"{mean_of_sites(group, name, threshold):.3f}" for name in _FIGURES)
        print(f"| {collection} | {protocol} | {len({trial.site for trial, _ in group})} | {figures} |")


def print_misses(notes: Notes, threshold: float) -> None:
    for trial, evidence in notes:
        alarms = {page.why for page in evidence.pages if not page.errors and page.doubt >= threshold}
        if evidence.record_f1 < 1 or alarms:
            lines = [*evidence.misses, *(f"false alarm: {why}" for why in sorted(alarms))]
            print(
                f"## {trial.name}: record F1 {evidence.record_f1:.2f}", evidence.rules, *lines, "", sep="\n"
            )

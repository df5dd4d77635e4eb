"""How right each method is on pages that it did not learn from.

    ./dev bench accuracy [FOLDER...]

A site with one record a page is learned from 3 pages (`detail`). A site of lists is learned from 2 whole
pages (`listing`), and from the first 3 records of one page (`listing-3`). Scores are value F1 / record F1,
as means over sites; a site that a method refuses scores 0. "Held out" is every third site of a folder, from
the third in name order. Learning times are CPU times, with the parse included.
"""

from collections import defaultdict
from statistics import mean, median
from typing import NamedTuple

from scrapy_treewrapper.induction import METHODS

from .measuring import command_line, print_header, print_row, run, timed
from .sites import PROTOCOLS, add_folders, f1_scores, generated_site, saved_sites, templates


class Outcome(NamedTuple):
    is_held_out: bool
    value_f1: float
    record_f1: float
    #: None if the method refused the site.
    seconds: float | None


def outcome_of(site, protocol, method, is_held_out):
    wrapper, seconds = timed(site.learn, protocol, method)
    if wrapper is None:
        return Outcome(is_held_out, 0.0, 0.0, None)
    return Outcome(is_held_out, *f1_scores(wrapper.extract, site.split(protocol)[1]), seconds)


def scores(outcomes):
    if not outcomes:
        return "-"
    return f"{mean(o.value_f1 for o in outcomes):.3f} / {mean(o.record_f1 for o in outcomes):.3f}"


def print_summary(protocol, method, outcomes):
    times = [o.seconds for o in outcomes if o.seconds is not None]
    print_row(
        f"`{protocol}`",
        f"`{method}`",
        f"{len(times)} of {len(outcomes)}",
        scores(outcomes),
        scores([o for o in outcomes if o.is_held_out]),
        scores([o for o in outcomes if not o.is_held_out]),
        f"{median(times):.2f} s, {max(times):.2f} s" if times else "-",
    )


def main():
    parser = command_line(__doc__)
    add_folders(parser)
    parser.add_argument("--method", action="append", choices=METHODS, help="default: all of them")
    options = parser.parse_args()
    groups = [*map(saved_sites, options.folders)] or [[*map(generated_site, templates(each=2))]]
    entrants = defaultdict(list)
    for sites in groups:
        for number, site in enumerate(sites, 1):
            entrants[site.protocol].append((site, number % 3 == 0))
    entrants["listing-3"] = entrants["listing"]
    print_header(
        "Protocol", "Method", "Sites learned", "All", "Held out", "The others", "Learning: median, longest"
    )
    for protocol in filter(entrants.get, PROTOCOLS):
        for method in options.method or METHODS:
            outcomes = [outcome_of(site, protocol, method, held) for site, held in entrants[protocol]]
            print_summary(protocol, method, outcomes)


if __name__ == "__main__":
    run(main)

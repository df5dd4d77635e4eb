"""How right each method is on pages that it did not learn from, and whether it warns when it is wrong.

    ./dev bench accuracy [FOLDER...]

A site with one record a page is learned from 3 pages (`detail`) and from 1 (`detail-1`). A site of lists is
learned from 2 whole pages (`listing`), and from the first 3 records of one page (`listing-3`). Figures are
means over sites and rounds; a site that a method refuses scores 0. "Silent" is the part of 1 - record F1 that
lies on pages for which `diagnose` reports nothing. "False alarms" are right pages for which it reports
something. Learning times are CPU times, with the parse included.
"""

from collections import defaultdict
from statistics import mean, median
from typing import NamedTuple

from scrapy_treewrapper.induction import METHODS

from .measuring import command_line, print_header, print_row, run, timed
from .sites import PROTOCOLS, add_folders, f1_scores, generated_site, saved_sites, templates, warning_scores


class Outcome(NamedTuple):
    """A method that refuses a site has only the first two."""

    value_f1: float = 0.0
    record_f1: float = 0.0
    silent: float | None = None
    false_alarms: float | None = None
    seconds: float | None = None


def outcome_of(site, protocol, method, turn, with_unlabelled):
    wrapper, seconds = timed(site.learn, protocol, method, turn, with_unlabelled)
    if wrapper is None:
        return Outcome()
    pages = site.split(protocol, turn)[1]
    return Outcome(*f1_scores(wrapper.extract, pages), *warning_scores(wrapper, pages), seconds)


def print_summary(protocol, method, outcomes):
    *scores, times = ([one for one in column if one is not None] for column in zip(*outcomes, strict=True))
    print_row(
        f"`{protocol}`",
        f"`{method}`",
        f"{len(times)} of {len(outcomes)}",
        *(f"{mean(column):.3f}" if column else "-" for column in scores),
        f"{median(times):.2f} s, {max(times):.2f} s" if times else "-",
    )


def main():
    parser = command_line(__doc__)
    add_folders(parser)
    parser.add_argument("--method", action="append", choices=METHODS, help="default: all of them")
    parser.add_argument("--protocol", action="append", choices=PROTOCOLS, help="default: all of them")
    parser.add_argument("--rounds", type=int, default=3, help="each round labels other pages (default: 3)")
    parser.add_argument(
        "--unlabelled", action="store_true", help="show the learner the scored pages, without their labels"
    )
    options = parser.parse_args()
    groups = [*map(saved_sites, options.folders)] or [[*map(generated_site, templates(each=2))]]
    entrants = defaultdict(list)
    for sites in groups:
        for site in sites:
            entrants[site.protocol].append(site)
    entrants |= {"listing-3": entrants["listing"], "detail-1": entrants["detail"]}
    print_header(
        *("Protocol", "Method", "Learned", "Value F1", "Record F1", "Silent", "False alarms"),
        "Learning: median, longest",
    )
    for protocol in filter(entrants.get, options.protocol or PROTOCOLS):
        for method in options.method or (["tree"] if options.unlabelled else METHODS):
            outcomes = [
                outcome_of(site, protocol, method, turn, options.unlabelled)
                for site in entrants[protocol]
                for turn in range(options.rounds)
            ]
            print_summary(protocol, method, outcomes)


if __name__ == "__main__":
    run(main)

"""How right two other scrapers that learn by example are, with the pages and the scoring of `accuracy`.

    ./dev bench peers [FOLDER...]

Neither makes records, and each of their rules comes from one example. So they get the help that a user would
give by hand: for each field, the rules that score best on the labelled pages are kept, constant text is
trimmed from their values, and the columns are grouped into records.
"""

from collections import defaultdict
from statistics import mean

from ..measuring import command_line, print_header, print_row, run
from ..sites import add_folders, f1_scores, generated_site, saved_sites, templates
from .helping import helped
from .rules import PEERS


def main():
    parser = command_line(__doc__)
    add_folders(parser)
    parser.add_argument("--peer", action="append", choices=PEERS, help="default: both")
    options = parser.parse_args()
    sites = [site for folder in options.folders for site in saved_sites(folder)]
    print_header("Protocol", "Peer", "Sites", "Value F1", "Record F1")
    for peer in options.peer or PEERS:
        scores = defaultdict(list)
        for site in sites or map(generated_site, templates()):
            taught, others = site.split()
            scores[site.protocol].append(f1_scores(helped(PEERS[peer], taught), others))
        for protocol, pairs in scores.items():
            print_row(
                f"`{protocol}`", peer, len(pairs), *(f"{mean(one):.3f}" for one in zip(*pairs, strict=True))
            )


if __name__ == "__main__":
    run(main)

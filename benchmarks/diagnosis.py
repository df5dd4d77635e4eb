"""Whether `diagnose` speaks up on broken pages, and only on those.

    ./dev bench diagnosis [FOLDER...]

Each site's wrapper meets the site's other pages, its dated versions, and one page of every other site in
its FOLDER, given under its own address. Dated versions are in a folder `drift` beside FOLDER, and named
SITE-YEAR or SITE-YEAR-MONTH. Sites whose names start with the same word are not foreign to each other.
A page is broken if its value F1 is under 0.5.
"""

import re
from dataclasses import replace

from . import generated
from .measuring import command_line, print_header, print_row, run
from .sites import add_folders, f1_scores, generated_site, saved_site, saved_sites, templates

CAUGHT = "Caught: broken pages with a problem reported"
FALSE_ALARMS = "False alarms: fully right pages of the learned template with a problem reported"
SILENT = "Silent on foreign pages: other sites' pages that give records and no problem"


def dated_versions(folder, site):
    return [
        saved_site(version)
        for version in sorted(folder.resolve().parent.glob("drift/*"))
        if re.fullmatch(rf"{re.escape(site.name)}-\d{{4}}(-\d\d)?", version.name)
    ]


def redesigned(template):
    """The same fields under other class names and tags."""
    successor = generated.Site(template.seed + 1000, template.layout)
    successor.fields, successor.optional = template.fields, template.optional
    return generated_site(successor)


def verdicts(site, versions, neighbours):
    """Pairs of a measure, and whether one page counts towards it."""
    wrapper = site.learn()
    if wrapper is None:
        print(f"{site.name} was not learned, and is left out.")
        return
    own = site.split()[1]
    later = [page.limited_to(wrapper.fields) for version in versions for page in version.pages]
    for pages in (own, later):
        for page in pages:
            value_f1, _ = f1_scores(wrapper.extract, [page])
            if value_f1 < 0.5:
                yield CAUGHT, bool(wrapper.diagnose(page.response()))
            elif value_f1 == 1 and pages is own:
                yield FALSE_ALARMS, bool(wrapper.diagnose(page.response()))
    for other in neighbours:
        if other.name.split("-")[0] != site.name.split("-")[0]:
            response = replace(other.pages[0], url=site.pages[0].url).response()
            yield SILENT, bool(wrapper.extract(response)) and not wrapper.diagnose(response)


def groups(folders):
    """For each folder, its sites with their later versions."""
    for folder in folders:
        yield [(site, dated_versions(folder, site)) for site in saved_sites(folder)]
    if not folders:
        yield [(generated_site(template), [redesigned(template)]) for template in templates(each=2)]


def main():
    parser = command_line(__doc__)
    add_folders(parser)
    flags = {CAUGHT: [], FALSE_ALARMS: [], SILENT: []}
    for group in groups(parser.parse_args().folders):
        neighbours = [site for site, _ in group]
        for site, versions in group:
            for measure, counts in verdicts(site, versions, neighbours):
                flags[measure].append(counts)
    print_header("Measure", "Pages", "Share")
    for measure, pages in flags.items():
        print_row(
            measure, f"{sum(pages)} of {len(pages)}", f"{sum(pages) / len(pages):.1%}" if pages else "-"
        )


if __name__ == "__main__":
    run(main)

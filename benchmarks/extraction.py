"""The time of extraction, beside the parse alone, hand-written parsel selectors and autoscraper.

    ./dev bench extraction [FOLDER...]

Each figure is a site's CPU time from response to records, over that of the parse alone. A page counts with
its best of three runs. Selectors exist only for the generated sites, and must give exactly their labels.
autoscraper learns from the first record of one page, and its time leaves out grouping values into records.
"""

from collections import defaultdict
from functools import partial
from itertools import cycle, islice
from statistics import median

from autoscraper import AutoScraper

from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.examples.example import labels_in
from scrapy_treewrapper.wrappers.checking.trust import Trusts

from .measuring import beside_parse, command_line, parse_alone, print_header, print_row, run
from .sites import add_folders, f1_scores, generated_site, saved_sites, templates

SELECTOR_LAYOUTS = ("cards", "items", "table", "grid", "named")
WARM_UP = 100


def with_selectors(template, response):
    """What a person would write for a generated site, knowing its class names."""
    classes = template.class_names
    for row in response.css(f".{classes['record']}"):
        if template.is_list:
            link = row.css("a")[0]
            record = {"title": link.xpath("string()").get(), "url": response.urljoin(link.attrib["href"])}
        else:
            record = {"title": row.css("h1::text").get()}
        for column, name in enumerate(template.fields, 2):
            cell = row.xpath(f"td[{column}]") if template.layout == "table" else row.css(f".{classes[name]}")
            text = cell.xpath("string()").get("")
            record[name] = text.replace(",", "").split() if name == "tags" else text or None
        yield record


def selectors_for(template, pages):
    def extract(response):
        return list(with_selectors(template, response))

    assert f1_scores(extract, pages) == (1, 1), f"the selectors are wrong for {template.layout}"
    return extract


def autoscraper_for(site):
    """None if it finds no rule. It is never given an address, so it cannot download anything."""
    page = site.split()[0][0]
    wanted = {name: [str(label) for label in labels_in(value)] for name, value in page.records[0].items()}
    scraper = AutoScraper()
    scraper.build(html=page.html, wanted_dict=wanted)
    results = scraper.get_result_similar if site.protocol == "listing" else scraper.get_result_exact
    apply = partial(results, group_by_alias=True)
    return (lambda response: apply(html=response.text or " ")) if scraper.stack_list else None


def diagnosed(wrapper, trusts, response):
    """What a crawl asks of a wrapper for each page. It extracts once, and diagnoses those records."""
    page = as_page(response)
    matches = wrapper.matches(page)
    return matches, wrapper.onward_from(page, matches), wrapper.problems(page, matches, trusts)


def in_a_long_crawl(wrapper, earlier):
    """As after hundreds of pages like the `earlier` ones, which are not those that are timed."""
    work = partial(diagnosed, wrapper, Trusts())
    responses = [page.response() for page in earlier]
    for response in islice(cycle(responses), WARM_UP):
        work(response)
    return work


def ratios(site, template, most_pages):
    taught, rest = site.split()
    pages = rest[:most_pages]
    earlier = [*taught, *rest[len(pages) :]]
    wrapper = site.learn()
    contestants = {
        "The parse itself, as a control": parse_alone,
        "Tree-Wrapper": wrapper and wrapper.extract,
        "With diagnosis and the next link": wrapper and partial(diagnosed, wrapper, None),
        "The same, in a long crawl": wrapper and in_a_long_crawl(wrapper, earlier),
        "Hand-written parsel selectors": template and selectors_for(template, pages),
        "autoscraper": autoscraper_for(site),
    }
    return {name: times_the_parse(work, pages) for name, work in contestants.items() if work}


def times_the_parse(work, pages):
    _, working, parsing = zip(*(beside_parse(work, page.response) for page in pages), strict=True)
    return sum(working) / sum(parsing)


def main():
    parser = command_line(__doc__)
    add_folders(parser)
    parser.add_argument("--pages", type=int, help="time only this many pages of each site")
    options = parser.parse_args()
    sites = [(site, None) for folder in options.folders for site in saved_sites(folder)]
    sites = sites or [(generated_site(t, records=20), t) for t in templates(SELECTOR_LAYOUTS, each=2)]
    found = defaultdict(lambda: defaultdict(list))
    for site, template in sites:
        for name, ratio in ratios(site, template, options.pages).items():
            found[site.protocol][name].append(ratio)
    print_header("Pages", "Extractor", "Sites", "Times the parse: median", "Worst site")
    for protocol, contestants in found.items():
        for name, figures in contestants.items():
            print_row(f"`{protocol}`", name, len(figures), f"{median(figures):.2f}", f"{max(figures):.2f}")


if __name__ == "__main__":
    run(main)

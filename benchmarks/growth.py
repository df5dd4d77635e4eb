"""The cost of learning and extraction at ten times the size.

    ./dev bench growth [FOLDER...]

Generated pages get ten times the records. Saved pages cannot grow, so on those the learner gets ten times
the pages: the site's own, over again. Times are CPU times, the best of two, with the parse included.
Memory is the peak of Python's own, without the parser's tree.
"""

import json
from dataclasses import replace
from functools import partial

import scrapy_treewrapper as tw

from .measuring import best_seconds, command_line, peak_bytes, print_growth, print_header, run
from .sites import add_folders, generated_site, saved_sites, templates


def learn(pages, first=None):
    return tw.learn([page.example(first) for page in pages])


def compare(name, job, work, small, large):
    seconds = [best_seconds(work, size, repeats=2) for size in (small, large)]
    peaks = [peak_bytes(work, size) for size in (small, large)]
    print_growth(name, job, seconds=seconds, peaks=peaks)


def more_records(template, rows):
    def sizes(records):
        return [generated_site(template, 1, count).pages for count in (records, 10 * records)]

    wrapper = generated_site(template).learn()
    jobs = (
        ("Extract {:,} to {:,} records", lambda pages: wrapper.extract(pages[0].html), rows),
        ("Learn from 3 of {:,} to {:,} records", lambda pages: learn(pages, first=3), rows // 4),
        ("Learn from all of {:,} to {:,} records", learn, rows // 20),
    )
    for job, work, records in jobs:
        compare(template.layout, job.format(records, 10 * records), work, *sizes(records))


def wide_table(columns):
    names = [f"Q{number}" for number in range(columns)]
    records = [{name: f"{name.lower()}r{row}" for name in names} for row in range(100)]
    rows = "".join(f"<tr><td>{'</td><td>'.join(record.values())}</td></tr>" for record in records)
    return f"<table><tr><th>{'</th><th>'.join(names)}</th></tr>{rows}</table>", records


def threads(count):
    records = [
        {"title": f"Topic t{n}", "posts": [{"text": f"Post p{n}x{post}"} for post in range(2 + n % 3)]}
        for n in range(count)
    ]
    markup = "".join(
        f"<section><h2>{record['title']}</h2>"
        + "".join(f"<article><p>{post['text']}</p></article>" for post in record["posts"])
        + "</section>"
        for record in records
    )
    return f"<main>{markup}</main>", records


def json_response(count):
    records = [{"title": f"Tea t{n}", "price": 1000 + n} for n in range(count)]
    return json.dumps({"results": records}), records


def unclosed_divs(count):
    records = [{"title": f"Tea t{n}", "price": f"${n}.50"} for n in range(count)]
    cards = (f"<div class='card'><h2>{one['title']}</h2><b>{one['price']}</b>" for one in records)
    return f"<main>{''.join(cards)}</main>", records


def without_labels(template, records):
    wrapper = generated_site(template).learn()
    small, large = (generated_site(template, 2, count).pages for count in (records, 10 * records))
    labelled = [generated_site(template).pages[0].example(3)]
    jobs = {
        "Suggest from": tw.suggest,
        "Repair on": partial(tw.repair, wrapper),
        "Learn with unlabelled": lambda pages: tw.learn(labelled, unlabelled=pages),
    }
    for job, work in jobs.items():
        sizes = ([page.html for page in pages] for pages in (small, large))
        compare(template.layout, f"{job} 2 pages of {records:,} to {10 * records:,} records", work, *sizes)


def other_shapes(rows):
    """Each wrapper is learned from three records. A wider table needs one of its own."""
    for name, unit, make, size in (
        ("table", "columns of 100 rows", wide_table, 10),
        ("threads", "records with inner ones", threads, rows // 2),
        ("JSON", "records", json_response, rows),
        ("unclosed", "records in unclosed divs", unclosed_divs, 100),
    ):
        jobs = []
        for count in (size, 10 * size):
            sample, labels = make(count if make is wide_table else 10)
            wrapper, (page, records) = tw.learn([tw.Example(sample, labels[:3])]), make(count)
            assert wrapper.extract(page) == records, f"the wrapper for {name} is wrong"
            jobs.append(partial(wrapper.diagnose, page))
        compare(name, f"Extract and diagnose {size:,} to {10 * size:,} {unit}", lambda job: job(), *jobs)


def more_pages(site):
    few = site.split()[0]
    # A comment keeps the copies from being recognised as one page.
    many = [replace(page, html=f"{page.html}<!--{copy}-->") for copy in range(10) for page in few]
    compare(site.name, f"Learn from {len(few)} to {len(many)} pages", learn, few, many)


def main():
    parser = command_line(__doc__)
    add_folders(parser)
    parser.add_argument("--rows", type=int, default=2000, help="records of the smaller page to extract")
    options = parser.parse_args()
    sites = [site for folder in options.folders for site in saved_sites(folder)]
    print_header("Site", "Job", "Times the time", "Times the memory")
    if not sites:
        for template in templates(("cards", "rows")):
            more_records(template, options.rows)
        other_shapes(options.rows)
        without_labels(*templates(("cards",)), options.rows // 10)
        sites = map(generated_site, templates(("table", "facts-table")))
    for site in sites:
        more_pages(site)


if __name__ == "__main__":
    run(main)

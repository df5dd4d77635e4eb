"""Keywords beside word counts and YAKE, and their cost at ten times the size.

    ./dev bench keywords quality [FOLDER]
    ./dev bench keywords growth

Pages are generated, unless FOLDER holds labels.jsonl, with lines such as
{"page": "1.html", "url": "https://...", "lang": "en", "keywords": ["green tea", "brewing"]}.
Precision is the share of the top 10 words that occur in a page's keywords. Times are CPU times, the best
of three, with the parse included.
"""

import re
from collections import Counter
from functools import cache, partial
from statistics import mean

import yake

import scrapy_treewrapper as tw
from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.relevance.documents import page_content
from scrapy_treewrapper.relevance.options import METHODS, KeywordOptions
from scrapy_treewrapper.relevance.vectors import Vectorizer
from scrapy_treewrapper.relevance.words import split_words
from scrapy_treewrapper.wrappers.base import Match

from .articles import article, labelled, main_text, response_of
from .measuring import (
    beside_parse,
    command_line,
    peak_bytes,
    print_growth,
    print_header,
    print_row,
    run,
)

WORD = re.compile(r"[^\W\d_]{2,}")


def ours(method, response, language):
    return [word for word, _ in tw.keywords(response, method=method)]


def without_tags(response, language):
    """Publishers' keywords often repeat the page's tag links, so this shows what the text alone gives."""
    vectorizer = Vectorizer(KeywordOptions.checked())
    document = page_content(as_page(response))
    document.tags = document.categories = ""
    return [word for word, _ in vectorizer.of_documents([document], language)[0]]


def word_counts(response, language):
    counts = Counter(split_words(main_text(response), language == "ja"))
    stop_words = KeywordOptions.checked().stop_words_for(counts, language)
    return [word for word, _ in counts.most_common() if word not in stop_words][:10]


@cache
def yake_for(language):
    return yake.KeywordExtractor(lan=language, n=1, top=10)


def with_yake(response, language):
    return [word for word, _ in yake_for(language).extract_keywords(main_text(response))]


def timed(work, entry):
    return beside_parse(partial(work, language=entry.get("lang", "en")), partial(response_of, entry))


def precision(found, keywords):
    words = list(dict.fromkeys(WORD.findall(" ".join(found).lower())))[:10]
    return len(set(words) & set(WORD.findall(" ".join(keywords).lower()))) / 10


def quality(entries):
    contestants = {method: partial(ours, method) for method in METHODS}
    contestants |= {"fuzzy, tags ignored": without_tags, "word counts": word_counts, "YAKE": with_yake}
    print_header(f"{len(entries)} pages", "Precision at 10", "Times the parse")
    for name, work in contestants.items():
        scores, working, parsing = [], 0, 0
        for entry in entries:
            found, seconds, parse_seconds = timed(work, entry)
            working += seconds
            parsing += parse_seconds
            scores.append(precision(found, entry["keywords"]))
        print_row(name, f"{mean(scores):.3f}", f"{working / parsing:.1f}")


def record_vectors(response, language):
    page = as_page(response)
    return Vectorizer(KeywordOptions.checked()).of_records(
        page, [Match({}, [p]) for p in page.root.iter("p")]
    )


def growth():
    small, large = article(0, 2000), article(0, 20_000)
    sizes = " to ".join(f"{len(entry['body']) / 2**20:.1f} MB" for entry in (small, large))
    print_header(f"From {sizes}", "Times the time", "Times Python's memory")
    for name, work in {
        **{method: partial(ours, method) for method in METHODS},
        "records": record_vectors,
    }.items():
        seconds = [timed(work, entry)[1] for entry in (small, large)]
        peaks = [peak_bytes(work, response_of(entry), "en") for entry in (small, large)]
        print_growth(name, seconds=seconds, peaks=peaks)


def main():
    parser = command_line(__doc__)
    parser.add_argument("measure", choices=["quality", "growth"], nargs="?", default="quality")
    parser.add_argument("folder", nargs="?")
    options = parser.parse_args()
    if options.measure == "growth":
        growth()
    else:
        quality(labelled(options.folder) if options.folder else [article(number) for number in range(60)])


if __name__ == "__main__":
    run(main)

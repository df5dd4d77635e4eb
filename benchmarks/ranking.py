"""How well the best page comes first, beside BM25.

    ./dev bench ranking [FOLDER]

Each keyword of each page is a query, and the pages that have that keyword are its right answers. Pages
are generated, unless FOLDER holds labels.jsonl, as for the keywords benchmark. The figure is the mean
nDCG at 10: 1 if the right answers come first, and less the further down they are. Ties count as the
mean of their orders. Publishers' keywords often repeat a page's tag links, so those are also left out.
"""

import math
from collections import Counter
from itertools import groupby
from statistics import mean

from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.relevance.items import item_vector
from scrapy_treewrapper.relevance.options import KeywordOptions
from scrapy_treewrapper.relevance.topics import topic_of_query
from scrapy_treewrapper.relevance.vectors import Vectorizer
from scrapy_treewrapper.relevance.words import split_words

from .articles import article, labelled, response_of
from .measuring import command_line, print_header, print_row, run

K1, B = 1.2, 0.75
DISCOUNTS = [1 / math.log2(place + 2) for place in range(10)]
OPTIONS = KeywordOptions.checked()


def bm25(documents):
    """It is given the text that our method reads, and the same words."""
    texts = [[each.title, each.summary, each.tags, *each.lines] for each in documents]
    counts = [Counter(split_words(" ".join(text))) for text in texts]
    pages_with = Counter(word for own in counts for word in own)
    usual_length = mean(own.total() for own in counts)
    dampings = [K1 * (1 - B + B * own.total() / usual_length) for own in counts]

    def rarity(word):
        return math.log(1 + (len(counts) - pages_with[word] + 0.5) / (pages_with[word] + 0.5))

    def scores(query):
        words = split_words(query)
        stop_words = OPTIONS.stop_words_for(words, "")
        rarities = {word: rarity(word) for word in words if word not in stop_words}
        return [
            sum(weight * own[word] * (K1 + 1) / (own[word] + damping) for word, weight in rarities.items())
            for own, damping in zip(counts, dampings, strict=True)
        ]

    return scores


def contestants(documents, languages):
    vectorizer = Vectorizer(OPTIONS, top=None)
    pages = [
        dict(vectorizer.of_documents([d], lang)[0]) for d, lang in zip(documents, languages, strict=True)
    ]
    tops = [[{"word": word, "relevance": page[word]} for word in list(page)[:10]] for page in pages]
    items = [item_vector([d.title, d.lines, top], vectorizer) for d, top in zip(documents, tops, strict=True)]
    return {
        "`topic_match` of the page": lambda query: list(map(topic_of_query(query, OPTIONS).match, pages)),
        "`topic_match` of an item": lambda query: list(map(topic_of_query(query, OPTIONS).match, items)),
        "`topic_score` of an item": lambda query: list(map(topic_of_query(query, OPTIONS).score, items)),
        "BM25": bm25(documents),
    }


def ndcg(scores, is_right):
    found = sorted((pair for pair in zip(scores, is_right, strict=True) if pair[0] > 0), reverse=True)
    ties = [[right for _, right in tied] for _, tied in groupby(found, key=lambda pair: pair[0])]
    gains = [sum(tied) / len(tied) for tied in ties for _ in tied]
    gained = sum(gain * discount for gain, discount in zip(gains, DISCOUNTS, strict=False))
    return gained / sum(DISCOUNTS[: sum(is_right)])


def compare(entries):
    documents = [Vectorizer(OPTIONS).read(as_page(response_of(entry))) for entry in entries]
    keywords = [{keyword.strip().lower() for keyword in entry["keywords"]} for entry in entries]
    queries = [query for query in sorted(set().union(*keywords)) if topic_of_query(query, OPTIONS)]
    for title in ("As they are", "Tag links ignored"):
        print_header(f"{title}: {len(entries)} pages, {len(queries)} queries", "All", "One word", "Several")
        for name, scores in contestants(documents, [entry.get("lang", "") for entry in entries]).items():
            gains = {query: ndcg(scores(query), [query in own for own in keywords]) for query in queries}
            single = [gain for query, gain in gains.items() if len(split_words(query)) == 1]
            several = [gain for query, gain in gains.items() if len(split_words(query)) > 1]
            print_row(
                name, *(f"{mean(part):.3f}" if part else "" for part in (gains.values(), single, several))
            )
        for document in documents:
            document.tags = ""


def main():
    parser = command_line(__doc__)
    parser.add_argument("folder", nargs="?")
    options = parser.parse_args()
    compare(labelled(options.folder) if options.folder else [article(number) for number in range(60)])


if __name__ == "__main__":
    run(main)

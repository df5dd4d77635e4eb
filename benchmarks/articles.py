"""Generated articles and folders of labelled ones, for the keyword and classification benchmarks."""

import json
from itertools import accumulate
from pathlib import Path
from random import Random

from scrapy.http import HtmlResponse

from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.relevance.documents import page_content

TOPICS = 10
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_GRAMMAR = ["the", "of", "and", "a", "to", "in", "is", "that", "with", "for"]
_random = Random(0)
VOCABULARY = sorted({"".join(_random.choices(_SYLLABLES, k=4)) for _ in range(200_000)})
_random.shuffle(VOCABULARY)
_ZIPF = list(accumulate(1 / (rank + 30) for rank in range(len(VOCABULARY))))


def article(number, paragraphs=12):
    """An article between a menu and a footer, with its class and the words that it is about."""
    random = Random(number)
    topic = number % TOPICS
    # Neighbouring topics share half of their words.
    own = VOCABULARY[2000 + 150 * topic : 2300 + 150 * topic]
    keywords = random.sample(own, 10)

    def text(length):
        common = random.choices(VOCABULARY, cum_weights=_ZIPF, k=length)
        sources = random.choices([keywords, own, _GRAMMAR, None], [3, 2, 40, 55], k=length)
        return " ".join(
            random.choice(words) if words else word for words, word in zip(sources, common, strict=True)
        )

    def links(count):
        entries = (f'<li class="entry"><a href="/c/{n}">{VOCABULARY[n % 25]}</a></li>' for n in range(count))
        return f"<ul>{''.join(entries)}</ul>"

    title = f"{' '.join(random.sample(keywords, 2))} {text(4)}".capitalize()
    body = "".join(
        f"<h2>{text(4)}</h2>" * (n % 4 == 3) + f"<p>{text(40)} <b>{text(2)}</b> {text(30)}.</p>"
        for n in range(paragraphs)
    )
    html = (
        f'<html lang="en"><head><meta charset="utf-8"><title>{title} | Daily Example</title></head><body>'
        f"<nav>{links(150)}</nav><main><h1>{title}</h1>{body}</main><footer>{links(50)}</footer></body></html>"
    )
    return {
        "url": f"https://dailyexample.example/{number}",
        "body": html.encode(),
        "keywords": keywords,
        "class": f"topic-{topic}",
        "split": "test" if number // TOPICS % 3 == 2 else "train",
    }


def labelled(folder):
    """The entries of FOLDER/labels.jsonl, each with the bytes of its page."""
    entries = map(json.loads, Path(folder, "labels.jsonl").read_bytes().splitlines())
    return [{"url": "", **entry, "body": Path(folder, entry["page"]).read_bytes()} for entry in entries]


def response_of(entry):
    return HtmlResponse(entry["url"], body=entry["body"])


def main_text(response):
    """The peers are given the text that the default method reads, without menus and footers."""
    document = page_content(as_page(response))
    return "\n".join([document.title, *document.lines])

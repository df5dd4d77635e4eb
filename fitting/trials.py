"""Trials: some labels to learn from, and labelled pages to try the wrapper on."""

from __future__ import annotations

import json
import random
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from scrapy.http import HtmlResponse, TextResponse

import scrapy_treewrapper as tw
from scrapy_treewrapper.judgement.sampling import spread

FOLDS = 5
#: The protocol of a small case, which says itself what is taught and what is tried.
AS_GIVEN = "as given"
Labels = dict[str, Any]


class Protocol(NamedTuple):
    pages: int
    #: Of each page; None is all of them.
    records: int | None = None
    is_scattered: bool = False
    shows_other_pages: bool = False


OF_LISTS = {
    "first 3 records": Protocol(1, 3),
    "any 3 records": Protocol(1, 3, is_scattered=True),
    "first 3 records, more pages": Protocol(1, 3, shows_other_pages=True),
    "2 whole lists": Protocol(2),
}
OF_SINGLE_RECORDS = {
    "1 page": Protocol(1),
    "1 page, more pages": Protocol(1, shows_other_pages=True),
    "3 pages": Protocol(3),
}
#: `suggest` sees so many pages of a site of lists, and of a site of single records.
NO_LABELS = {"no labels, 1 page": 1, "no labels, 2 pages": 2}
#: A wrapper meets the site in a later year, the site with new class names, and another site.
REDESIGNED, RESTYLED, ELSEWHERE = REPAIRS = "repair, redesigned", "repair, restyled", "repair, another site"
SEARCH_FORM = "search form"
#: So many of a site's other pages are enough to judge a rule by.
_MOST_TRIED = 8
_FOR_A_REPAIR = 4


@dataclass(frozen=True)
class Trial:
    collection: str
    protocol: str
    site: str
    #: Sites that share an operator or a template. They stay in one fold.
    family: str
    #: Where the pages came from. A large source must not outweigh the others.
    source: str
    taught: list[Labels]
    tried: list[Labels]
    #: Pages that the learner sees without their labels.
    shown: list[Labels]
    turn: int = 0

    @property
    def name(self) -> str:
        return f"{self.collection}/{self.protocol}/{self.site}/{self.turn}"

    @property
    def fold(self) -> int:
        return zlib.crc32(self.family.encode()) % FOLDS

    def examples(self) -> list[tw.Example]:
        return [
            tw.Example(
                response_of(page),
                page["records"],
                **{
                    key: page[key]
                    for key in ("complete", "rejected_records", "rejected_values")
                    if key in page
                },
            )
            for page in self.taught
        ]


def response_of(page: Labels) -> TextResponse:
    body = page["html"].encode() if "html" in page else Path(page["page"]).read_bytes()
    if page.get("page", "").endswith(".json"):
        return TextResponse(
            page["url"], body=body, headers={"Content-Type": "application/json"}, encoding="utf-8"
        )
    return HtmlResponse(page["url"], body=body, encoding="utf-8" if "html" in page else None)


def trials_in(path: Path, rounds: int) -> Iterator[Trial]:
    """`path` holds a folder for each site, or pages with search forms, or is a JSON Lines file of cases."""
    if (path / "labels.jsonl").exists():
        for page in _pages_of(path):
            yield Trial(path.name, SEARCH_FORM, Path(page["page"]).stem, page["family"], "", [], [page], [])
        return
    if path.is_file():
        for line in path.read_text("utf-8").split("\n"):
            if case := line and json.loads(line):
                name, pages = case["name"], (case["taught"], case["tried"], case.get("shown", []))
                yield Trial(path.stem, AS_GIVEN, name, name.partition("[")[0], path.stem, *pages)
        return
    earlier: list[Trial] = []
    for labels in sorted(path.glob("*/labels.jsonl")):
        site, note = labels.parent, labels.with_name("source.json")
        about, pages = json.loads(note.read_bytes()) if note.exists() else {}, _pages_of(site)
        is_list = any(len(page["records"]) > 1 for page in pages)
        of_site = partial(
            Trial,
            path.resolve().parent.name if path.name == "sites" else path.name,
            site=site.name,
            family=about.get("family", site.name),
            source=about.get("repo", ""),
        )
        for name, protocol in (OF_LISTS if is_list else OF_SINGLE_RECORDS).items():
            if len(pages) > protocol.pages or (protocol.records and not protocol.shows_other_pages):
                for turn in range(min(rounds, len(pages))):
                    taught, tried = _split(pages, protocol, turn)
                    shown = tried if protocol.shows_other_pages else []
                    yield of_site(name, taught=taught, tried=tried, shown=shown, turn=turn)
        for name, count in NO_LABELS.items():
            if len(pages) >= count:
                yield of_site(name, taught=[], tried=pages[:_MOST_TRIED], shown=pages[:count])
        mending = partial(of_site, taught=_few(pages), shown=[])
        if (older := about.get("redesign_of")) and (path / older).exists():
            yield mending(REDESIGNED, taught=_few(_pages_of(path / older)), tried=pages[:_FOR_A_REPAIR])
        for turn, dated in enumerate(_dated_copies(labels.resolve().parent), 1):
            yield mending(REDESIGNED, tried=_pages_of(dated)[:_FOR_A_REPAIR], turn=turn)
        if pages[2:] or (is_list and pages[1:]):
            yield mending(RESTYLED, taught=_few(pages[:-2] or pages[:1]), tried=pages[1:][-2:])
        own = mending(ELSEWHERE, tried=pages[:2])
        # Any two sites that share the names of some fields are a pair.
        fields = {name for page in own.tried for record in page["records"] for name in record}
        kin = (one for one in reversed(earlier) if one.fold == own.fold and one.family != own.family)
        if taught := next(filter(None, (_only(one.taught, fields) for one in kin)), None):
            yield replace(own, taught=taught)
        earlier.append(own)


def _pages_of(site: Path) -> list[Labels]:
    pages = [json.loads(line) for line in (site / "labels.jsonl").read_text("utf-8").split("\n") if line]
    for page in pages:
        page["url"] = page.get("url") or f"https://{site.name}.example/list/{Path(page['page']).name}"
        page["page"] = str(site / page["page"])
    return pages


def _dated_copies(site: Path) -> list[Path]:
    return sorted(site.parent.with_name("drift").glob(f"{site.name}-[12][0-9][0-9][0-9]*"))


def _few(pages: list[Labels]) -> list[Labels]:
    """Enough labels for a good wrapper."""
    having = [page for page in pages if page["records"]]
    is_list = any(len(page["records"]) > 1 for page in having)
    return [
        {**page, "records": spread(page["records"], 5), "complete": False} for page in having[: 2 - is_list]
    ]


def _only(pages: list[Labels], fields: set[str]) -> list[Labels] | None:
    """With only these fields. None unless some are left beside a title and a link, which are easy."""
    kept = [
        {**page, "records": [{k: v for k, v in record.items() if k in fields} for record in page["records"]]}
        for page in pages
    ]
    names = [set(record) for page in kept for record in page["records"]]
    return kept if names and all(names) and len(names[0]) > 1 and names[0] - {"title", "url"} else None


def _split(pages: list[Labels], protocol: Protocol, turn: int) -> tuple[list[Labels], list[Labels]]:
    usable = [page for page in pages if len(page["records"]) >= (2 if protocol.records else 1)]
    start = turn * protocol.pages % len(usable)
    chosen = (usable[start:] + usable[:start])[: protocol.pages]
    others = [page for page in pages if page not in chosen][:_MOST_TRIED]
    if not protocol.records:
        return [{**page, "complete": True} for page in chosen], others
    records, places = chosen[0]["records"], range(len(chosen[0]["records"]))
    if protocol.is_scattered:
        places = sorted(random.Random(len(places) + turn).sample(places, min(protocol.records, len(places))))
    few = [records[place] for place in places[: protocol.records]]
    taught = {**chosen[0], "records": few, "complete": False, "all_records": records}
    # A site with a single page is tried on that page's other records.
    return [taught], others or [{**chosen[0], "taught": few}]


def weights_of(trials: Sequence[Trial]) -> list[float]:
    """Each family counts the same within its source, and a source counts by the root of its size."""
    of_family = Counter(trial.family for trial in trials)
    of_source = Counter(source for source, _ in {(trial.source, trial.family) for trial in trials})
    weights = [of_family[trial.family] ** -0.75 * of_source[trial.source] ** -0.25 for trial in trials]
    return [weight * len(weights) / sum(weights) for weight in weights]

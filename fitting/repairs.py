"""Where a repair placed each field, and how right each of its options would have been."""

from __future__ import annotations

import re
import zlib

import scrapy_treewrapper as tw
from scrapy_treewrapper import judgement
from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.induction.discovery.matching import Mender
from scrapy_treewrapper.induction.discovery.suggestion import surveyed
from scrapy_treewrapper.induction.learning import induce
from scrapy_treewrapper.wrappers.tree import TreeWrapper

from .evidence import Evidence
from .suggestions import choices_among, merits_of, score
from .trials import ELSEWHERE, RESTYLED, Labels, Trial, response_of
from .truth import values_in

_OTHER_TAGS = {"span": "data", "div": "section", "strong": "b", "h2": "h3", "h3": "h2"}


def evidence_of(trial: Trial) -> Evidence:
    try:
        old = induce(trial.examples()).wrapper
    except tw.TreeWrapperError:
        return Evidence(is_unscored=True)
    assert isinstance(old, TreeWrapper) and old.setting.profile
    pages = [_restyled(page, trial.site) if trial.protocol == RESTYLED else page for page in trial.tried]
    labels = {as_page(response_of(page)): page["records"] for page in pages}
    names = {name for page in pages for record in page["records"] for name, _ in values_in(record)} & {
        *old.fields
    }
    lists, mender = (
        surveyed(list(labels)),
        Mender(old.setting.profile, {}, is_elsewhere=trial.protocol == ELSEWHERE),
    )
    evidence, new = Evidence(is_unscored=not names), None
    if matching := mender.best_matching(old.group, lists):
        for name in sorted(names & matching.elections.keys()):
            _, columns, features = matching.elections[name]
            merits = merits_of(columns, name, matching.table, labels)
            evidence.choices.setdefault(judgement.MATCH, []).extend(choices_among(features, merits))
            chosen = matching.choices.get(name)
            evidence.rules += (
                f" | best {name} {max(merits, default=0):.2f}, {chosen.chance if chosen else 0:.2f}"
            )
        new = TreeWrapper("tree", mender.built(old.group, matching, lists.study)[0])
    score(evidence, new, pages, [page["records"] for page in pages], names)
    return evidence


def _restyled(labels: Labels, site: str) -> Labels:
    """The page as a new build would give it, with other classes and ids, and on some sites other tags."""

    def renamed(found: re.Match[str]) -> str:
        return f'{found[1]}="{" ".join(f"x{zlib.crc32(name.encode()):x}" for name in found[3].split())}"'

    html = re.sub(r"""(\s(?:class|id))=(["'])([^<>]*?)\2""", renamed, response_of(labels).text)
    if zlib.crc32(site.encode()) % 2:
        html = re.sub(r"(?<=[</])(span|div|strong|h2|h3)(?=[\s>])", lambda tag: _OTHER_TAGS[tag[0]], html)
    return {**labels, "html": html}

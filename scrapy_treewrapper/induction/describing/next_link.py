"""Learns the way to the next page. One example must serve, although every page's pager differs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from ...documents.exchange import Call
from ...documents.names import words_of
from ...documents.page import Page
from ...errors import LabelError
from ...examples.not_found import not_found_error
from ...paging.addresses import page_step
from ...paging.pager import Pager
from ...paging.parameters import parameters_of, with_parameter
from ...values.links import Link, absolute
from ...values.texts import link_key
from ...wrappers.model import Field, Rule
from ...wrappers.next_link import NextLink
from ...wrappers.paths import JSON, WORD_TESTS
from ...wrappers.reading import Reading
from ..costs import HUGE, LABEL_MISSED, LABEL_WRONG, LARGE, TIE, Grade
from ..study import Study
from .conditions import Conditions
from .graded import GradedTest, graded, innermost, wording_of
from .judges import Judge, Losses
from .pool import Pool
from .search import Search

ONWARD = frozenset(("next", "older", "more", "forward", "right", "after", "cursor"))
_HERE = frozenset(("active", "current", "selected"))
_MAX_RULES = 3


def learn_next_link(
    study: Study, labels: Mapping[int, tuple[str, str]], sizes: Mapping[int, int]
) -> NextLink | None:
    """`labels` has, for some of the study's pages, the address or text of the link, and where it was said.

    `sizes` has the length of the list on each of those.
    """
    if not labels:
        return None
    targets = {scope: _labelled_links(study, scope, label) for scope, (label, _) in labels.items()}
    for scope, (label, place) in labels.items():
        if not targets[scope]:
            page = study.forest.regions[scope].page
            if link := _by_parameter(study, scope, absolute(page.base_url, label), sizes[scope]):
                return link
            if link := _by_button(page, label):
                return link
            if not study.finder.find(label, scope).spots:
                raise not_found_error(page, label, place)
            raise LabelError(
                f'{place}: "{label}" does not show where it leads, so it needs JavaScript. Give the text of '
                "a link or of a form's button, or the address of the next page."
            )
    live = {scope: nodes for scope, nodes in targets.items() if _leads_away(study, nodes[0])}
    if not live:  # Beside pages with real links, such a one is how a last page looks.
        scope, (label, place) = next(iter(labels.items()))
        if link := _by_button(study.forest.regions[scope].page, label):
            return link
        raise LabelError(
            f'{place}: the link "{label}" has no address of another page, so only a script could follow it. '
            "If this is the last page, label an earlier one. Otherwise learn from the address that the "
            "script loads, or leave the next page out."
        )
    return link_through(study, live)


def _by_button(page: Page, label: str) -> NextLink | None:
    """What answers the button may be a fragment that has none, so the pager stands in."""
    return NextLink(button=label, by_pager=True) if Pager(page).by_wording(label) else None


def _leads_away(study: Study, node: int) -> bool:
    page, address = study.forest.page_of(node), _address(study, node).strip()
    is_script = address.lower().startswith(("#", "javascript:"))
    return not is_script and absolute(page.base_url, address).partition("#")[0] != page.url


def link_through(study: Study, targets: Mapping[int, Sequence[int]]) -> NextLink | None:
    """`targets` has, for some pages, the nodes that lead to the next one."""
    forest = study.forest
    scope, (node, *_) = next(iter(targets.items()))
    page = forest.regions[scope].page
    counts_down = page_step(page.url, absolute(page.base_url, _address(study, node))) < 0
    rules = _rules(study, targets, Reading("text" if forest.tags[node] == JSON else "@href", type=Link()))
    return NextLink(Field("next_page", rules), counts_down) if rules else None


def _rules(study: Study, targets: Mapping[int, Sequence[int]], reading: Reading) -> tuple[Rule, ...]:
    rules: list[Rule] = []
    while targets and len(rules) < _MAX_RULES:
        options = []
        for seed in list(next(iter(targets.values())))[:4]:
            pool = study.pool_of(seed)
            conditions = Conditions(study.tests, pool, _price, in_record=False)
            judge = _NextJudge(pool, targets, reading)
            offered = conditions.of([seed], by_contents=True)
            search = Search(conditions, judge, offered, study.matches)
            options += [(found, judge)] if (found := search.best()) else []
        if not options:
            break
        found, judge = min(options, key=lambda option: option[0].score)
        done = set(map(study.forest.scope_of, judge.pool.nodes_in(found.bits & judge.wanted)))
        if not done:
            break
        rules.append(Rule(found.path, reading))
        targets = {scope: nodes for scope, nodes in targets.items() if scope not in done}
    return tuple(rules)


def _address(study: Study, node: int) -> str:
    element = study.forest.elements[node]
    return (element.text if element.tag == JSON else element.get("href")) or ""


def _labelled_links(study: Study, scope: int, label: str) -> list[int]:
    """Every link to the address that the label gives, or that the link with its text leads to."""
    forest, base_url = study.forest, study.forest.regions[scope].page.base_url
    addresses = {node: _address(study, node) for node in forest.ranges[scope]}
    links = {
        node: link_key(base_url, address)
        for node, address in addresses.items()
        if address and (forest.tags[node] != JSON or address.startswith(("http", "/", "?")))
    }
    address = link_key(base_url, label)
    if address not in links.values():
        spots = sorted(study.finder.find(label, scope).spots, key=lambda spot: spot.doubt)
        address = next(
            (links[n] for s in spots for n in (s.node, *forest.ancestors(s.node)) if n in links), ""
        )
    found = [node for node, key in links.items() if key == address]
    return [node for node in found if forest.tags[node] != JSON] or found


def _by_parameter(study: Study, scope: int, address: str, size: int) -> NextLink | None:
    """The next request is the page's own, with a cursor from the page or a higher number."""
    call = study.forest.regions[scope].page.call
    old, new = parameters_of(call), parameters_of(Call(address))
    changed = [name for name, value in new.items() if old.get(name) != value]
    if len(changed) != 1 or _path_of(with_parameter(call, changed[0], new[changed[0]]).url) != _path_of(
        address
    ):
        return None
    name, value = changed[0], new[changed[0]]
    nodes = [
        spot.node for spot in study.finder.find(value, scope).spots if spot.is_whole and not spot.attribute
    ]
    if value.isdecimal():  # A number is on the page by chance, unless its key says otherwise.
        nodes = [n for n in nodes if ONWARD.intersection(words_of(study.forest.elements[n].get("class", "")))]
    if nodes and (rules := _rules(study, {scope: nodes}, Reading())):
        return NextLink(Field("next_page", rules), parameter=name)
    if not (value.isdecimal() and old.get(name, "0").isdecimal() and len(value) < 10):
        return None
    following = int(value)
    # Without the parameter, this is the first page. Numbers and offsets may both count from 0 or from 1.
    is_from_one = following in (2, size + 1) or (following > 2 and following != size and following % 10 == 1)
    current = int(old.get(name, is_from_one))
    if (step := following - current) <= 0:
        return None
    return NextLink(parameter=name, step=step, start=min(current, 1) if step == 1 else current % step)


def _path_of(url: str) -> str:
    return url.partition("#")[0].partition("?")[0].rstrip("/")


class _NextJudge(Judge):
    def __init__(self, pool: Pool, targets: Mapping[int, Sequence[int]], reading: Reading) -> None:
        elements = pool.forest.elements
        links = (
            pool.everything
            if reading.source == "text"
            else pool.bits_of(n for n in pool.nodes.tolist() if elements[n].get("href"))
        )
        super().__init__(pool, pool.bits_of(node for nodes in targets.values() for node in nodes), 0)
        self.others = links & pool.in_scopes(targets) & ~self.wanted
        self.pages = len(targets)

    def _examine(self, nodes: list[int]) -> None:
        """All links are known from the start."""

    def strays(self, bits: int) -> int:
        return bits & self.others

    def _weigh(self, bits: int) -> Losses:
        floor = LABEL_MISSED.of(self.pages - self.pool.firsts(bits & self.wanted).bit_count(), self.pages)
        wrong = (bits & self.others).bit_count()
        return Losses(floor + LABEL_WRONG.of(wrong, 10 * self.pages), floor, self._impurity(wrong))


def _price(offer: GradedTest, on_target: bool) -> Iterator[GradedTest]:
    test = innermost(offer.test)
    said = wording_of(test)
    words = set(words_of(said)) | set(words_of(test.name))
    if test.kind in (*WORD_TESTS, "equals", "contains", "form") and any(map(str.isdigit, said)):
        return  # The page's own number.
    if words & ONWARD and (on_target or "right" not in words) and test.name != "href":
        is_indirect = test.kind == "caption" or test is not offer.test
        yield graded(offer.test, Grade.CAPTION).plus(0 if is_indirect else -TIE, 0.5)
    elif words & _HERE and not on_target:
        yield graded(offer.test, Grade.CAPTION)
    elif test.kind in ("text", "caption") and on_target:
        yield graded(offer.test, Grade.KEY)
    else:  # Later pages gain a link back and lose the one onward: position and wrappers then point at others.
        yield offer.plus(HUGE if test.kind == "position" else LARGE if test.name == "href" else 0, 2)

"""Something that a visitor can click, and how plainly it says that it leads to the next page."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import cached_property
from itertools import islice

from lxml import etree

from ..documents.exchange import Call
from ..documents.page import Element, Page
from ..documents.text import collapse, seen_text, text_of
from ..documents.visibility import is_hidden
from ..values.links import joined
from . import addresses
from .scripts import link_in, submission_by

_NEXT = re.compile(
    r"\W*((go to|view|show|see|load|get) )?(the )?"
    r"(next( (\d+|set of))?( (page|results?|hits|matches|items|products|records)( of results)?)?"
    r"|next \d+ \w+|next page\W.*|older( \w+)?|more (results|products|items|posts|jobs)|load more( \w+)?"
    r"|weiter|(zur )?nächsten?( seite)?|vor(wärts)?|(page )?suivante?|(página )?siguiente"
    r"|próxim[ao]( página)?|(pagina )?successiv[ao]|avanti|volgende( pagina)?"
    r"|następna( strona)?|nästa( sida)?"
    r"|mehr (laden|anzeigen)|(voir|charger|afficher) plus|(cargar|ver|mostrar) más|meer laden|carica altri"
    r"|показать ещ[её]|もっと見る|加载更多"
    r"|далее|следующая( страница)?|впер[её]д|下一[页頁]|次へ|次のページ|다음( 페이지)?)\W*"
)
_MORE = re.compile(r"\W*((show|see|view) )?more\W*")
_SHOW_MORE = re.compile(r"\W*(show|see|view) more\W*")
_ARROW = re.compile(r"[-=]*[>›→❯▶►]")
_DOUBLE_ARROW = re.compile(r"»|>>+|››|≫")
_PAGE_NUMBER = re.compile(r"\W*(?:page )?(\d{1,4})\W*")
_ELSEWHERE = re.compile(
    r"\b(last|prev\w*|month|week|day|year|article|post|story|chapter|slide|image|photo|picture|video|step)\b"
)
_PAGER = re.compile(r"pag(er|ing|ina|es\b|e-? ?(nav|link|num|list|item))|load-? ?more|\bpg-?n")
_OFF = re.compile(r"disabled|inactive|unavailable")
_HERE = re.compile(r"\b(active|current|selected)")
_NO_ACTION = re.compile(r"(#.*|javascript:\s*(void\W*0\W*|;|return false;?)?|return false;?)?")
_LONGEST_WORDING = 40
WORDED, HINTED, MAY_BE_LAST = 3, 2, 1


class Control:
    """Something that a visitor can click."""

    def __init__(self, page: Page, element: Element) -> None:
        self._page, self.element = page, element
        self._text = seen_text(element) if len(element) < 5 else "..."
        self.has_words = bool(self._text or element.get("value"))
        self.wording = (self._text or element.get("aria-label") or element.get("value") or "").lower()

    @property
    def number(self) -> int:
        found = _PAGE_NUMBER.fullmatch(self.wording)
        if self.wording in ("...", "…"):  # The way to the next ten pages. ASP.NET names it in a script.
            found = re.search(r"Page\$(\d{1,4})\b", self.element.get("href", ""))
            if not found and self.address:
                return addresses.page_number(self.address) or 0
        return int(found[1]) if found else 0

    @property
    def follows_the_current_number(self) -> bool:
        text, holder = words_before(self.element)
        return text.isdecimal() and (holder is None or not holder.xpath("descendant-or-self::a[@href]"))

    @cached_property
    def wordings(self) -> list[str]:
        captions = [
            collapse(caption)
            for part in islice(self.element.iter(etree.Element), 5)
            for caption in filter(None, map(part.get, ("aria-label", "title", "alt")))
        ]
        return [self.wording, *(caption.lower() for caption in captions if caption)]

    @property
    def loads_by_itself(self) -> bool:
        """An endless list has no button, but a marker that says where it goes on."""
        names = " ".join(map(str, self.element.attrib))
        is_marker = "data-next" in names or re.search(
            "revealed|intersect", self.element.get("hx-trigger", "")
        )
        return bool(is_marker and self.address and addresses.turns_a_page(self._page.url, self.address))

    @cached_property
    def plainness(self) -> int:
        if self.loads_by_itself:
            return WORDED
        if len(self._text) > _LONGEST_WORDING:
            return 0
        if (
            "next" in self.element.get("rel", "").lower().split()
            or any(map(_NEXT.fullmatch, self.wordings))
            or (_SHOW_MORE.fullmatch(self.wording) and not self.link)
        ):
            plainness = WORDED
        elif _ARROW.fullmatch(self.wording) or re.search(r"\bnext\b", self._own_names):
            plainness = HINTED
        elif _DOUBLE_ARROW.fullmatch(self.wording):
            plainness = MAY_BE_LAST
        else:
            turns = _MORE.fullmatch(self.wording) and addresses.turns_a_page(
                self._page.url, self.address or ""
            )
            return HINTED if turns else 0
        is_elsewhere = _ELSEWHERE.search(" ".join(self.wordings)) or (
            plainness < WORDED and re.search(r"\b(last|prev\w*)\b", names_of(self.element))
        )
        return 0 if is_elsewhere else plainness

    @cached_property
    def address(self) -> str | None:
        """The one that its markup names."""
        return self._named.url if self._named else None

    @cached_property
    def call(self) -> Call | None:
        return self._named or submission_by(self._page, self.element)

    @property
    def directness(self) -> int:
        return 2 if self.link else 1 if self.call else 0

    @cached_property
    def _named(self) -> Call | None:
        return Call(self.link) if self.link else link_in(self._page, self.element)

    @cached_property
    def link(self) -> str | None:
        href = self.element.get("href", "").strip()
        if href.startswith("#") or href.lower().startswith("javascript:") or not href:
            return None
        with suppress(ValueError):
            href = joined(self._page.base_url, href)
        return None if href.partition("#")[0] == self._page.url.partition("#")[0] else href

    @property
    def is_idle(self) -> bool:
        element = self.element
        if (
            element.tag != "a"
            or self.address
            or any(str(name).startswith("data-") for name in element.attrib)
        ):
            return False
        script = element.get("href", "").strip().lower()
        is_void = not script.startswith("javascript:") or _NO_ACTION.fullmatch(script)
        return bool(is_void and _NO_ACTION.fullmatch(element.get("onclick", "").strip()))

    @cached_property
    def is_usable(self) -> bool:
        element = self.element
        if "disabled" in element.attrib or element.get("aria-disabled") == "true":
            return False
        if _OFF.search(self._own_names):
            return False
        # A script often hides the plain pager that it has replaced.
        return bool(self.link) or not any(map(is_hidden, (element, *islice(element.iterancestors(), 3))))

    @property
    def is_current(self) -> bool:
        element = self.element
        if element.get("aria-current", "false") != "false" or _HERE.search(self._own_names):
            return True
        href = element.get("href")
        if href is None:
            return self.is_idle or not self.is_usable
        return self.link is None and not href.strip().lower().startswith(("#", "javascript:"))

    @property
    def is_in_pager(self) -> bool:
        text, holder = words_before(self.element)
        follows_a_number = (
            holder is not None and text.isdecimal() and bool(holder.xpath("descendant-or-self::a"))
        )
        return follows_a_number or any(map(_PAGER.search, self._outer_names))

    @cached_property
    def _own_names(self) -> str:
        """Those of a parent count if it holds nothing else, as in `<li class="next"><a>`."""
        parent = self.element.getparent()
        if parent is None or len(parent) > 1 or parent.tag in ("body", "html"):
            return names_of(self.element)
        return f"{names_of(self.element)} {names_of(parent)}"

    @cached_property
    def _outer_names(self) -> list[str]:
        ancestors = (e for e in islice(self.element.iterancestors(), 4) if e.tag not in ("body", "html"))
        return [names_of(element) for element in (self.element, *ancestors)]


def names_of(element: Element) -> str:
    """Its class, id and role, in lower case, with a space between the words."""
    names = " ".join(element.get(name, "") for name in ("class", "id", "role", "data-testid", "aria-label"))
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", names).lower()


def words_before(element: Element) -> tuple[str, Element | None]:
    """The nearest words or digits before a control, and the element that holds them if it is a neighbour."""
    for node in (element, *islice(element.iterancestors(), 2)):
        for sibling in islice(node.itersiblings(preceding=True), 4):
            if any(map(str.isalnum, sibling.tail or "")):
                return collapse(sibling.tail), None
            if isinstance(sibling.tag, str) and any(map(str.isalnum, text := text_of(sibling))):
                return text, sibling
        parent = node.getparent()
        if parent is not None and any(map(str.isalnum, parent.text or "")):
            return collapse(parent.text), None
    return "", None

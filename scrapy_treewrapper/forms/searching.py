"""Finds the box that a page's search is typed into, by a fitted model, and fills it in."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import dropwhile, islice
from typing import NamedTuple

from cssselect import SelectorError
from parsel import Selector

from .. import judgement
from ..documents.exchange import Call
from ..documents.page import Element, Page
from ..documents.text import text_of
from ..documents.visibility import is_hidden
from ..errors import TreeWrapperError
from ..judgement import Features
from .submitting import (
    changes_something,
    fields_of,
    is_whole_page,
    kind_of,
    postback_of,
    said_by,
    submission,
    submits,
    words_in,
)

PLACEHOLDER = "{query}"
NO_BOX: Features = {"none": 1}

_MOST_BOXES = 200
_SEARCH = re.compile(
    r"search|srch|such|recher|cherch|busca|busque|búsque|cerca|pesquis|zoek|szuka|hleda|keres|\b(sök|søk|søg|sok"
    r"|haku|hae|ara|arama|cari|find|finder|lookup)\b|поиск|искать|найти|пошук|搜|検索|검색|بحث|جستجو|חיפוש|ค้นหา|tìm"
)
_QUERY = re.compile(r"\b(q|s|k|kw|qt|qs|query|keys?|key ?words?|terms?|text|words?|what|ntt)\b|query|keyw")
_PERSONAL = re.compile(r"e ?mail|\b(user ?(name|id)?|phone|captcha|coupon|promo|qty|quantity|message)\b")
_NARROWING = re.compile(r"\b(zip|post ?code|location|where|city|near|date|from|to|min|max|price|year)\b")


class Box(NamedTuple):
    form: Element
    field: Element
    #: What a visitor would press after typing.
    button: Element | None


class SearchCall(NamedTuple):
    call: Call
    #: A script may be what really sends the form, and then to another address.
    may_need_script: bool
    #: The page shows this very search already.
    is_shown: bool


def search_on(
    page: Page, query: str, form: str | None = None, values: Mapping[str, str] | None = None
) -> SearchCall:
    """`form` is a CSS selector. `values` are for other fields, and one that holds {query} is the box."""
    values, place = dict(values or {}), page.url or "The page"
    named = {name for name, value in values.items() if PLACEHOLDER in value}
    forms = _forms_at(page, form) if form else [one for root in page.roots() for one in root.iter("form")]
    boxes = [box for box in boxes_in(forms) if not named or box.field.get("name") in named]
    *chances, of_none = judgement.chances(judgement.FORM, [*map(features_of, boxes), NO_BOX])
    if not boxes or (of_none > 0.5 and not (form or named)):
        raise TreeWrapperError(f"{place} {_why_none(page, forms, bool(form or named))}")
    box = boxes[chances.index(max(chances))]
    known = list(dict.fromkeys(filter(None, (one.get("name") for one in fields_of(box.form)))))
    if unknown := [name for name in values if name not in known]:
        raise TreeWrapperError(
            f'The search form of {place} has no field "{unknown[0]}". It has: {", ".join(known)}.'
        )
    filled = {name: value.replace(PLACEHOLDER, query) for name, value in values.items()}
    call = submission(page, box.form, {box.field.get("name", ""): query} | filled, box.button)
    if call is None:
        raise TreeWrapperError(f"The search form of {place} has no valid address.")
    action = box.form.get("action", "").strip().lower()
    is_scripted = action.startswith(("#", "javascript:")) or (not action and "onsubmit" in box.form.attrib)
    is_shown = box.field.get("value", "").casefold() == query.casefold() or call == page.call
    return SearchCall(call, is_scripted, is_shown)


def boxes_in(forms: list[Element]) -> list[Box]:
    """Those that may be sent: never a login, a sign-up, a basket or a comment."""
    boxes = (box for form in forms for box in _boxes_of(form))
    return [box for box in islice(boxes, _MOST_BOXES) if _is_harmless(box)]


def _boxes_of(form: Element) -> Iterator[Box]:
    fields = fields_of(form)
    for field in fields:
        is_line = kind_of(field) in ("text", "search", "input", "") or field.get("role") == "combobox"
        if is_line and field.get("name") and "disabled" not in field.attrib:
            yield Box(form, field, _button_for(field, form, fields))


def _button_for(field: Element, form: Element, fields: list[Element]) -> Element | None:
    """Of several, the nearest after the box that says "Search"."""
    if is_whole_page(form):  # Only its neighbours have to do with the box.
        for around in islice(field.iterancestors(), 4):
            later = dropwhile(lambda one: one is not field, around.iter("input", "button", "a"))
            for control in islice(later, 1, 6):
                if submits(control) or postback_of(control):
                    return control
        return None
    at = fields.index(field)
    buttons = list(filter(submits, fields[at:] + fields[:at]))
    return next((one for one in buttons if _SEARCH.search(said_by(one))), buttons[0] if buttons else None)


def _is_harmless(box: Box) -> bool:
    """A POST is sent only if something calls it a search."""
    own = _names_of(box.field)
    if changes_something(box.form, box.button) or (_PERSONAL.search(own) and not _SEARCH.search(own)):
        return False
    signs = (value for name, value in features_of(box).items() if "search" in name or "query" in name)
    return box.form.get("method", "").strip().lower() != "post" or any(signs)


def features_of(box: Box) -> Features:
    form, field, button = box
    fields = fields_of(form)
    lines = [one for one in fields if kind_of(one) in ("text", "search")]
    name, names = words_in(field.get("name")), _names_of(field)
    hints = words_in(*map(field.get, ("placeholder", "value", "title", "aria-label")), _label_of(field))
    of_form = "" if is_whole_page(form) else words_in(*map(form.get, ("id", "class", "name", "role")))
    around = words_in(*(one.get(key) for one in islice(field.iterancestors(), 4) for key in ("id", "class")))
    of_button = (
        "" if button is None else f"{said_by(button)} {words_in(button.get('class'), button.get('src'))}"
    )
    return {
        "of the type search": kind_of(field) == "search",
        "named search": bool(_SEARCH.search(names)),
        "named query": bool(_QUERY.search(name)),
        "hints at search": bool(_SEARCH.search(hints) or "keyword" in hints),
        "form named search": bool(_SEARCH.search(of_form)),
        "sent to search": bool(_SEARCH.search(words_in(form.get("action")))),
        "button says search": bool(_SEARCH.search(of_button)),
        "in a search box": bool(_SEARCH.search(around)),
        "narrows": bool(_NARROWING.search(f"{name} {hints}")),
        "the only box": len(lines) == 1,
        "the first box": lines[:1] == [field],
        "hidden": any(map(is_hidden, (field, *islice(field.iterancestors(), 5)))),
        "read only": "readonly" in field.attrib,
    }


def _names_of(field: Element) -> str:
    return words_in(*map(field.get, ("name", "id", "class")))


def _label_of(field: Element) -> str:
    around = (one for outer in islice(field.iterancestors(), 2) for one in islice(outer.iter("label"), 20))
    return next((text_of(one)[:60] for one in around if one.get("for") in (None, field.get("id"))), "")


def _forms_at(page: Page, selector: str) -> list[Element]:
    try:
        found = [one.root for one in Selector(root=page.root, type="html").css(selector)]
    except (SelectorError, ValueError):
        raise TreeWrapperError(
            f'A form is chosen by a CSS selector, such as "#finder", not "{selector}".'
        ) from None
    return [form for one in found if isinstance(one, Element) for form in one.iter("form")]


def _why_none(page: Page, forms: list[Element], is_chosen: bool) -> str:
    if is_chosen:
        others = boxes_in(list(page.root.iter("form")))
        boxes = ", ".join(f'"{box.field.get("name")}" in {_selector_of(box.form)}' for box in others[:10])
        return (
            "has no such form that may be sent: one that signs in, signs up, buys or comments never is. "
            + (f"Its text boxes are: {boxes}." if boxes else "")
        ).strip()
    lines = (one for one in page.root.iter("input") if kind_of(one) in ("text", "search"))
    if any(
        _SEARCH.search(words_in(*map(str, one.values()))) for one in lines if not one.get("name") or not forms
    ):
        return (
            f"has a search box that needs JavaScript. Search in your browser, and give the address of the "
            f"results with {PLACEHOLDER} in place of your words."
        )
    return (
        "has no search form. Give a page that has one, choose its form, or give the address of the "
        f"results with {PLACEHOLDER} in place of the words."
    )


def _selector_of(form: Element) -> str:
    key = next((key for key in ("id", "name", "action") if form.get(key)), None)
    return f"form[{key}={form.get(key)!r}]" if key else "a form with no name"

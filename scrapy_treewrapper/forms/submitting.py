"""The request that a browser would make of a form, and the forms that are never sent."""

from __future__ import annotations

import re
from collections.abc import Mapping
from copy import deepcopy
from typing import Any, cast
from urllib.parse import parse_qsl, urlencode, urlsplit

from form2request import form2request  # type: ignore[import-untyped]
from lxml import html

from ..documents.exchange import Call
from ..documents.page import Element, Page
from ..documents.text import text_of
from ..values.links import joined

_FIELDS = ("input", "select", "textarea", "button")
_URL_ENCODED = "application/x-www-form-urlencoded"
_POSTBACK = re.compile(
    r"""(?:__doPostBack|WebForm_PostBackOptions)\(\\?['"]([^'"\\]+)\\?['"], ?\\?['"]([^'"\\]*)"""
)
_ACTS = re.compile(
    r"\b(log ?(in|on|out)|sign ?(in|up|out)|regist\w+|(un)?subscri\w+|newsletter|comments?|reply|contact"
    r"|basket|cart|check ?out|buy|delete|remove|vote|donate|anmeld\w+|warenkorb|panier|carrito)\b"
)


def words_in(*texts: str | None) -> str:
    """Names as lower-case words: `btnSearch_go` is "btn search go"."""
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", " ".join(filter(None, texts))).lower()


def kind_of(field: Element) -> str:
    default = {"input": "text", "button": "submit"}.get(str(field.tag))
    return (field.get("type") or default).strip().lower() if default else str(field.tag)


def fields_of(form: Element) -> list[Element]:
    """Also those that stand elsewhere on the page, and name it as their form."""
    own = [one for one in form.iter(*_FIELDS) if one.get("form") in (None, form.get("id"))]
    if name := form.get("id"):
        named = cast("list[Element]", form.xpath("//*[@form=$name]", name=name))
        own += [one for one in named if one.tag in _FIELDS and form not in one.iterancestors()]
    return own


def form_of(control: Element) -> Element | None:
    if name := control.get("form"):
        return next(iter(cast("list[Element]", control.xpath("//form[@id=$name]", name=name))), None)
    return next(control.iterancestors("form"), None)


def submits(control: Element) -> bool:
    return kind_of(control) in ("submit", "image")


def postback_of(control: Element) -> dict[str, str]:
    """The fields that an ASP.NET link sets before it submits the page's one form."""
    found = _POSTBACK.search(f"{control.get('href', '')} {control.get('onclick', '')}")
    return {"__EVENTTARGET": found[1], "__EVENTARGUMENT": found[2]} if found else {}


def is_whole_page(form: Element) -> bool:
    """Such a form holds every box of its page, so only the button that is pressed says what it does."""
    return any(one.get("name") in ("__VIEWSTATE", "__EVENTTARGET") for one in form.iter("input"))


def said_by(button: Element) -> str:
    names = ("value", "name", "id", "title", "alt", "aria-label")
    return words_in(text_of(button)[:60], *map(button.get, names))


def changes_something(form: Element, button: Element | None) -> bool:
    """Whether sending it may sign somebody in or up, fill a basket or publish a text."""
    if button is not None and _ACTS.search(said_by(button)):
        return True
    if is_whole_page(form):
        return False
    kinds = [kind_of(one) for one in fields_of(form)]
    if "password" in kinds or (
        form.get("method", "").lower() == "post" and {"textarea", "email"} & set(kinds)
    ):
        return True
    # The end of the address names the action. Its folders may be anything, as in /cart-parts/search.
    action = form.get("action", "").partition("?")[0].rstrip("/").split("/")[-2:]
    names = words_in(form.get("id"), form.get("name"), *action)
    return bool(_ACTS.search(names)) and "search" not in names


def submission(page: Page, form: Element, values: Mapping[str, str], button: Element | None) -> Call | None:
    """None if the form's address is not valid. An action that is a script counts as the page's address."""
    action = ((None if button is None else button.get("formaction")) or form.get("action") or "").strip()
    method = ((None if button is None else button.get("formmethod")) or form.get("method") or "").upper()
    is_own = not action or action.lower().startswith(("#", "javascript:"))
    try:
        address = (page.url if is_own else joined(page.base_url, action)).partition("#")[0]
        urlsplit(address)
    except ValueError:
        return None
    made = form2request(
        _plain_copy(form), {**_sent_by(button), **values}, click=False, method="POST", enctype=_URL_ENCODED
    )
    # form2request knows only UTF-8, and a site reads its forms in the encoding of its pages.
    encoding = page.exchange.encoding
    if encoding.startswith("utf") or "utf-8" in form.get("accept-charset", "").lower():
        encoding = "utf-8"
    pairs = parse_qsl(made.body.decode(), keep_blank_values=True)
    data = urlencode(pairs, encoding=encoding, errors="xmlcharrefreplace")
    if method.strip() == "POST":
        return Call(address, "POST", data.encode(), (("Content-Type", _URL_ENCODED),))
    return Call(f"{address.partition('?')[0]}?{data}")


def _sent_by(button: Element | None) -> dict[str, str]:
    if button is None:
        return {}
    if not submits(button):
        return postback_of(button)
    name = button.get("name")
    if name and kind_of(button) == "image":
        return {f"{name}.x": "1", f"{name}.y": "1"}
    return {name: button.get("value", "")} if name else {}


def _plain_copy(form: Element) -> Any:
    """With only the fields that a browser sends. The page's own tree must stay as it is."""
    plain = html.fromstring("<form></form>", base_url="about:blank")
    for field in fields_of(form):
        if "disabled" not in field.attrib and kind_of(field) not in ("button", "file"):
            plain.append(deepcopy(field))
    return plain

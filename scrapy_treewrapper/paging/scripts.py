"""Where a control leads that is not a plain link, as far as the markup says it without running a script."""

from __future__ import annotations

import re
from contextlib import suppress

from ..documents.exchange import Call
from ..documents.page import Element, Page, attributes_of
from ..forms.submitting import changes_something, fields_of, form_of, postback_of, submission, submits
from ..values.links import joined
from .addresses import page_number
from .parameters import OFFSET, PAGE, parameters_of, role_of, with_parameter

_HOLDS_ADDRESS = re.compile(r"(data-)?hx-get|data-([\w-]*(url|href|link|endpoint)|next[\w-]*)").fullmatch
_ADDRESS = re.compile(r"(https?://|/|\./|\?)\S*|[\w.-]+(\.\w+)?\?\S+").fullmatch
#: A string that is joined to anything else is only a part of an address.
_LITERAL = re.compile(r"""[(=,]\s*(['"])([^'"\s]+)\1\s*(?=[),;]|$)""")
_NUMBER = re.compile(r"""[(=,]\s*['"]?(\d{1,9})['"]?\s*(?=[),;]|$)""")
_BY_SCRIPT = ("X-Requested-With", "XMLHttpRequest")


def link_in(page: Page, control: Element) -> Call | None:
    """An address in a `data-` attribute or in a script that the control runs."""
    script = _script_of(control)
    written = [text for name, text in attributes_of(control) if _HOLDS_ADDRESS(name)]
    written += [found[2].replace("\\/", "/") for found in _LITERAL.finditer(script)]
    for text in filter(_ADDRESS, map(str.strip, written)):
        with suppress(ValueError):
            address = joined(page.base_url, text)
            if re.search(r"location|open\(", script):
                return Call(address)
            is_htmx = "hx-get" in control.attrib or "data-hx-get" in control.attrib
            call = Call(address, headers=(("HX-Request", "true") if is_htmx else _BY_SCRIPT,))
            return _with_position(call, page, control)
    return None


def submission_by(page: Page, control: Element) -> Call | None:
    """What a button, an ASP.NET link, or a script that puts a number into a form would send."""
    if submits(control) or postback_of(control):
        form = form_of(control)
        if form is None and not submits(control):
            form = next(page.root.iter("form"), None)
        if form is not None and (postback_of(control) or number_in(control) is None or control.get("name")):
            return None if changes_something(form, control) else submission(page, form, {}, control)
    if (number := number_in(control)) is None:
        return None
    for form in filter(lambda one: one is not None, (form_of(control), *page.root.iter("form"))):
        assert form is not None
        names = (one.get("name", "") for one in fields_of(form) if one.get("type", "").lower() == "hidden")
        if name := next((one for one in names if role_of(one) in (PAGE, OFFSET)), None):
            return (
                None if changes_something(form, None) else submission(page, form, {name: str(number)}, None)
            )
    return None


def number_in(control: Element) -> int | None:
    """The page that it names in `data-page`, or as the one number in its script."""
    numbers = _NUMBER.findall(re.sub(r"void\W*0", "", _script_of(control)))
    text = control.get("data-page") or (numbers[0] if len(numbers) == 1 else "")
    return int(text) if text.isdecimal() and len(text) < 10 else None


def _script_of(control: Element) -> str:
    href = control.get("href", "").strip()
    return f"{control.get('onclick', '')};{href if href.lower().startswith('javascript:') else ''}"


def _with_position(call: Call, page: Page, control: Element) -> Call:
    """A bare address gets its position from the control's attributes, and its search from the page."""
    own = parameters_of(call)
    positions = {
        name.removeprefix("data-").removeprefix("next-").removeprefix("current-").replace("-", "_"): text
        for name, text in attributes_of(control)
        if name.startswith("data-") and role_of(name[5:]) and text and not _ADDRESS(text)
    }
    if not positions or any(map(role_of, own)):
        return call
    if "?" not in call.url:
        call = call._replace(url=f"{call.url}?{page.url.partition('#')[0].partition('?')[2]}")
    here = page_number(page.url) or 1
    for name, text in positions.items():
        # Some controls hold the page that is shown, and others the one to come.
        call = with_parameter(call, name, here + 1 if role_of(name) == PAGE and text == str(here) else text)
    return call

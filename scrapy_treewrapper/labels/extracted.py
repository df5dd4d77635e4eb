"""What a wrapper extracts, as labels that a learner can be given."""

from __future__ import annotations

from collections.abc import Collection

from ..documents.page import Page
from ..examples.example import Example, Label, LabelledRecord, LabelledValue, changed, labels_in
from ..examples.pairing import links_named, text_of_html
from ..paging.pager import Pager
from ..wrappers import Wrapper


def as_labels(record: LabelledRecord, html_fields: Collection[str], prefix: str = "") -> LabelledRecord:
    """Without its empty fields, and with the text in place of inner HTML."""

    def label(name: str, value: LabelledValue) -> LabelledValue:
        if name not in html_fields:
            return value
        texts: list[Label] = [text_of_html(str(html)) for html in labels_in(value)]
        return texts if isinstance(value, list) else texts[0]

    return changed(record, label, prefix)


def example_of_all(wrapper: Wrapper, page: Page, name: str) -> Example:
    """The page is marked complete, so that deleting a record from the labels says that it is unwanted."""
    records = [as_labels(record, wrapper.html_fields) for record in wrapper.extract(page)]
    onward = wrapper.onward(page)
    next_page = None
    # An address that the wrapper puts together, as for an API, is on no page.
    if onward and onward.address and (links_named(page, onward.address) or _is_in_json(wrapper, page)):
        next_page = onward.address
    elif onward and Pager(page).by_wording(onward.wording) and not onward.wording.isdecimal():
        next_page = onward.wording or None
    return Example(page, records, complete=True, next_page=next_page, origin=name)


def _is_in_json(wrapper: Wrapper, page: Page) -> bool:
    link = wrapper.setting.next_link
    return bool(page.is_json and link and link.field.rules and not link.parameter)

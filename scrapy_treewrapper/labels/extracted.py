"""What a wrapper extracts, as labels that a learner can be given."""

from __future__ import annotations

from collections.abc import Collection

from ..documents.page import Page
from ..examples.example import Example, Label, LabelledRecord, LabelledValue, changed, labels_in
from ..examples.pairing import text_of_html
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
    records = [as_labels(record, wrapper._html_fields) for record in wrapper.extract(page)]
    link = wrapper._setting.next_link
    # An address that the wrapper puts together, as for an API, is on no page.
    next_page = wrapper.next_page(page) if link and not link.parameter else None
    return Example(page, records, complete=True, next_page=next_page, origin=name)

"""Runs a trial of `search_request` on a page whose search boxes are labelled."""

from __future__ import annotations

from scrapy_treewrapper import judgement
from scrapy_treewrapper.documents.inputs import as_page
from scrapy_treewrapper.forms.searching import NO_BOX, boxes_in, features_of

from .evidence import CHANGED, Choice, Evidence
from .trials import Trial, response_of


def evidence_of(trial: Trial) -> Evidence:
    """Every labelled page has a search, so the same page without it shows when there is none."""
    [labels] = trial.tried
    forms = list(as_page(response_of(labels)).root.iter("form"))
    boxes = boxes_in(forms)
    wanted = {(one["form"], one["query_field"]) for one in (labels, *labels["other_searches"])}
    rightness = [float((forms.index(box.form), box.field.get("name")) in wanted) for box in boxes]
    options = list(map(features_of, boxes))
    choices = [Choice([*options, NO_BOX], [*rightness, 0.0])] if any(rightness) else []
    others = [features_of(box) for box in boxes if forms.index(box.form) not in labels["search_forms"]]
    if others:
        choices.append(Choice([*others, NO_BOX], [0.0] * len(others) + [1.0], CHANGED))
    *chances, of_none = judgement.chances(judgement.FORM, [*options, NO_BOX])
    is_right = float(of_none <= 0.5 and rightness[chances.index(max(chances))])
    return Evidence({judgement.FORM: choices}, value_f1=is_right, record_f1=is_right)

"""One run of `learn`: its labels as they shrink and grow, and the learner with the user's options."""

from __future__ import annotations

import argparse
import time
from collections.abc import Sequence

from ...documents.page import Page
from ...errors import LabelError
from ...examples.example import Example, labelled_fields
from ...examples.left_out import LeftOut, leave_out, rounds
from ...examples.merging import merged
from ...induction import Learned, induce
from ...wrappers import Wrapper
from ..reports.fit import other_missing_lines
from ..reports.scores import figure, miss_lines
from ..reports.terminal import progress, report, show_status
from .label_sources import with_next_page
from .losses import all_gone, without_changed, without_contradictions
from .replacing import Replacement

_LEAST_FIT_TO_KNOWN_VALUES = 0.8


class LearningJob:
    """What a `mended` wrapper was learned with need not be given again."""

    def __init__(self, options: argparse.Namespace, unlabelled: list[Page], mended: Wrapper | None) -> None:
        self._options, self.unlabelled = options, unlabelled
        self._url_patterns = options.url_pattern or (mended.url_patterns if mended else None)
        self._kept_html = mended.html_fields if mended and options.method != "lr" else frozenset()
        self._seconds = 0.0
        #: What the latest wrapper was learned from, and those of them that answer a question.
        self.examples: list[Example] = []
        self.answers: list[Example] = []

    def from_labels(self, examples: list[Example]) -> Learned:
        examples = self._with_link(examples)
        try:
            learned = self._learn(examples)
        except LabelError as error:
            raise LabelError("\n".join([str(error), *other_missing_lines(examples, str(error))])) from None
        if not learned.fit.values.right:
            raise _misfit("The wrapper reproduces no label.", learned)
        return learned

    def from_known_values(self, known: list[Example], replacement: Replacement | None) -> Learned:
        repairable = replacement.wanted if replacement else ()
        known = replacement.examples if replacement else known
        learned = None
        if examples := without_changed(known, self._options, self._trial, repairable):
            examples = self._with_link(examples)
            try:
                learned = self._learn(examples)
            except LabelError:
                examples = without_contradictions(examples, self._options, self._trial, repairable)
                learned = self._learn(examples)
        if replacement and (completed := replacement.completed(examples)):
            if not examples:
                report("None of the known records is on its page any more, so every field is repaired.")
            learned = self._learn(self._with_link(completed))
        if learned is None:
            raise all_gone(known)
        if (f1 := learned.fit.values.f1) < _LEAST_FIT_TO_KNOWN_VALUES:  # Nobody has read these labels.
            raise _misfit(
                f"No wrapper fits the known values (F1 {figure(f1)}). Label a page instead.", learned
            )
        if replacement:
            replacement.check(learned.wrapper)
        return learned

    def with_answer(self, answer: Example) -> Learned:
        learned = self._learn([*self.examples, answer])
        self.answers.append(answer)
        return learned

    def left_out(self) -> LeftOut:
        unseen, examples = LeftOut(), merged(self.examples)
        for group in progress(rounds(examples, self._seconds), "Leaving out group"):
            leave_out(group, examples, self._trial, unseen)
        return unseen

    def _with_link(self, examples: list[Example]) -> list[Example]:
        return with_next_page(examples, self._options.next_page) if self._options.next_page else examples

    def _learn(self, examples: list[Example]) -> Learned:
        show_status("Learning")
        started = time.process_time()
        learned = induce(
            examples,
            self._options.method,
            url_patterns=self._url_patterns,
            html_fields=self._html_fields(examples),
            unlabelled=self.unlabelled,
        )
        self.examples, self._seconds = examples, time.process_time() - started
        return learned

    def _trial(self, examples: Sequence[Example]) -> Wrapper:
        """Learns from a part of the labels."""
        return induce(examples, self._options.method, html_fields=self._html_fields(examples)).wrapper

    def _html_fields(self, examples: Sequence[Example]) -> list[str]:
        outer = {name for example in examples for record in example.records for name in record}
        labelled = outer.union(labelled_fields(examples))
        return sorted(labelled & {*self._options.html, *self._kept_html})


def _misfit(summary: str, learned: Learned) -> LabelError:
    return LabelError("\n  ".join([summary, *miss_lines(learned.fit.misses, 5)]))

"""`learn --ask`: puts the learner's questions in the terminal, and learns again after each answer."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from ...errors import LabelError
from ...examples.example import Example, dotted_labels, labels_in
from ...induction import Learned
from ...induction.reviewing.doubts import Question
from ...labels.answers import Answer
from ..reports.fit import place_of
from ..reports.scores import aligned, listed
from ..reports.tables import terminal_width
from ..reports.terminal import ask, report

_TYPE, _NONE, _YES, _EDIT, _NO_RECORD, _SKIP, _STOP = "t", "n", "y", "e", "x", "s", "q"
_WORDS = {
    "type": _TYPE,
    "none": _NONE,
    "no": _NONE,
    "yes": _YES,
    "edit": _EDIT,
    "not a record": _NO_RECORD,
    "skip": _SKIP,
    "": _SKIP,
    "stop": _STOP,
    "quit": _STOP,
}


class _Stopped(Exception):
    """The user said so, or the input has ended."""


def interview(
    learned: Learned, names: Mapping[str, str], learn_with: Callable[[Example], Learned]
) -> Learned:
    """`names` has each page's name, by its source. `learn_with` adds an answer to the labels."""
    asked: set[tuple[str, str | None, str]] = set()
    while True:
        keyed = ((_key(question, learned), question) for question in learned.questions)
        waiting = [(key, question) for key, question in keyed if key not in asked]
        if not waiting:
            return learned
        key, question = waiting[0]
        asked.add(key)
        total = len(asked) + len(waiting) - 1
        report(f"\nQuestion {len(asked)} of {total}, on {place_of(question, learned, names)}")
        try:
            learned = _settle(question, learned, names[key[0]], learn_with)
        except _Stopped:
            return learned


def _key(question: Question, learned: Learned) -> tuple[str, str | None, str]:
    """It outlasts a new wrapper, so that a question that was skipped does not come back."""
    first = next((label for name, label in dotted_labels(question.record) if name != question.field), None)
    return learned.read[question.page][0].source, question.field, repr(first)


def _settle(
    question: Question, learned: Learned, page_name: str, learn_with: Callable[[Example], Learned]
) -> Learned:
    answer = Answer(question, learned, page_name)
    choices = _choices(question, answer)
    values = [[name, _shown(value)] for name, value in answer.record.items() if labels_in(value)]
    report(question.message)
    for rows in filter(None, (values, [list(choice) for choice in choices.items()])):
        report("\n".join(["", *(f"  {line}" for line in aligned(rows))]))
    while (key := _choice(choices)) != _SKIP:
        try:
            return learn_with(_example(key, question, Answer(question, learned, page_name)))
        except LabelError as error:
            report(f"That answer cannot be learned from. {error}")
    return learned


def _choices(question: Question, answer: Answer) -> dict[str, str]:
    if not question.record:
        choices = {_NONE: "none: this page has no records", _TYPE: "type one of its records"}
    elif answer.field is None:
        choices = {_YES: "yes, as shown", _EDIT: "yes, but edit its values", _NO_RECORD: "not a record"}
    else:
        choices = {str(n): _shown(value) for n, value in enumerate(_candidates(question), 1)}
        choices |= {
            _TYPE: "type the right value",
            _NONE: f'none: it has no "{answer.field}"',
            _EDIT: "edit the whole record",
            _NO_RECORD: "not a record",
        }
    return choices | {_SKIP: "skip", _STOP: "stop asking, and write the wrapper"}


def _candidates(question: Question) -> list[Any]:
    return [value for value in question.values if labels_in(value)]


def _choice(choices: Mapping[str, str]) -> str:
    while True:
        typed = _line("Answer:").casefold()
        key = _WORDS.get(typed, typed)
        if key == _NONE and _YES in choices:  # "Is it a record?" "No."
            key = _NO_RECORD
        if key == _STOP:
            raise _Stopped
        if key in choices:
            return key
        report(f"Answer with one of: {', '.join(choices)}.")


def _example(key: str, question: Question, answer: Answer) -> Example:
    if key == _NO_RECORD:
        return answer.rejected()
    if key == _NONE and answer.field is None:
        return answer.empty_page()
    if key == _EDIT or (key == _TYPE and answer.field is None):
        report("Type each value as the page shows it. Enter leaves it as it is, and - says there is none.")
        for name in answer.fields:
            _type_in(answer, name)
    elif answer.field and key == _TYPE:
        if not _type_in(answer, answer.field):
            raise LabelError("No value was typed.")
    elif answer.field:
        answer.choose(answer.field, None if key == _NONE else _candidates(question)[int(key) - 1])
    return answer.confirmed()


def _type_in(answer: Answer, name: str) -> bool:
    now = f" [{_shown(answer.record[name])}]" if name in answer.record else ""
    hint = " (with | between its values)" if answer.is_list(name) else ""
    text = _line(f"  {name}{hint}{now}:")
    if text == "-":
        answer.choose(name, None)
    elif text:
        answer.type_in(name, text)
    return bool(text)


def _line(prompt: str) -> str:
    if (line := ask(prompt)) is None:
        raise _Stopped
    return line


def _shown(value: Any) -> str:
    return listed(labels_in(value), terminal_width() - 24)

"""What stands around a number and bears on its meaning: a sign, a range, a word, or another amount."""

from __future__ import annotations

import re
from collections.abc import Container

from .currencies import currency_after, currency_before
from .figures import START, Figure, figure_at, figures_in
from .locales import word_key
from .texts import is_unspaced
from .units import unit_at

_MINUS = re.compile(r"(?:(?<![\w.,%)])|(?<=^%))[-−－]").match
_MINUS_OR_DASH = re.compile(r"(?:(?<![\w.,%)])|(?<=^%))[-−－–‒—‑]").match
_TO = re.compile(
    r"( ?)(?:[-–—~〜～]|(?<= )(?:to|bis|[àa]|até|hasta|tot|till?|do|до|(?P<and>and|und|et|y|e))(?= )) ?"
    r"(?P<sign>\D{0,4}?)(?=[\d¼-¾])"
).match
_REST = re.compile(r"[⁰¹²³⁴-⁹₀-₉]|:\d\d(?!\d)|['′] ?\d|/\d+/\d| [.,] ?\d\d$| ?[×x] ?10[⁰¹²³⁴-⁹⁻^]").match
_AFTER_A_PART = re.compile(r"(?:\d[:'’]|[-–],|^[-–—?] ?/ ?)$").search
#: Sizes in one language or trade, and something else in others.
_MAY_SCALE = re.compile(r" ?(?:mil|mill|bil|bio|mia|mm|[kmbt])(?![\w/&-]|\. )", re.IGNORECASE).match
_LOOSE_MINUS = re.compile(r"[-–] \D{0,3}").fullmatch
_BOUND = re.compile(r"[<>≤≥]=? ?\D{0,3}").fullmatch
_BOUND_IN_WORDS = re.compile(r"\b(?:over|under|above|below|up to|than) \D{0,3}$", re.IGNORECASE).search
_AFTER_A_COUNT = re.compile(
    r"(?:^|\b(?:buy|any|or|ou|até|in) )(?:[2-9]|[1-9]\d|two|three)"
    r"(?:/| (?:for|für|pour|por|voor) | ?x de | \D{0,15}payments of )\D{0,4}$",
    re.IGNORECASE,
).search
_BEFORE_A_COUNT = re.compile(r" for (?:[2-9]|two|three)$").match
_SAVING = re.compile(r"(?:you )?save:? \D{0,3}", re.IGNORECASE).fullmatch
_BEFORE_A_NUMBER = re.compile(r"(?:(?! [-–—])[^\d(|,;·]){0,40}").match
_WORDS = re.compile(r"(/ ?|\bper )?(%|[^\W\d_]+)").findall
_NO_CENTS = re.compile(r"[.,:][-–—]").match
_STEM = 3
_IN_BRACKETS = re.compile(r"\([^()]*\)")
_WORD = re.compile(r"[^\W\d_]+")
#: So many words before a number make a sentence, which may be about anything.
_SENTENCE = 3


def upper_end(text: str, lower: Figure, mark: str, locale: str) -> Figure | None:
    """A range rises, and writes its ends alike. In "Size 4 - 20 €" and "4.5 - 120 reviews" there is none."""
    if not START.search(text, lower.stop):
        return None
    sign = currency_after(text, lower.stop)
    unit = None if _TO(text, lower.stop) else unit_at(text, lower.stop, locale)  # In French, "a" is a year.
    stop = sign[1] if sign else unit.stop if unit else lower.stop + text.startswith("%", lower.stop)
    gap = _TO(text, stop)
    found = START.match(text, gap.end()) if gap else None
    upper = figure_at(found, mark, locale) if found else None
    if not (gap and upper) or (gap["and"] if unit else upper.value <= lower.value):
        return None
    if gap["sign"].strip():
        is_money = currency_before(text, upper.start) and currency_before(text, lower.start)
        return upper if is_money else None
    if stop > lower.stop:
        has_unit = (
            currency_after(text, upper.stop) if sign else unit_at(text, upper.stop, locale) if unit else True
        )
        return upper if has_unit else None
    if not gap[1] or gap[0].strip().isalpha() or upper.stop == len(text):
        return upper
    if currency_after(text, upper.stop):
        return upper if not lower.start and type(lower.value) is type(upper.value) else None
    return upper if upper.scale != 1 or unit_at(text, upper.stop, locale) else None


def is_bound(text: str, figure: Figure) -> bool:
    return _BOUND(text, 0, figure.start) is not None


def doubt_about(text: str, figure: Figure, ignores: Container[str], locale: str) -> str:
    """What touches the number and is not understood. Empty if nothing does."""
    _, start, stop, scale = figure
    if "rest" not in ignores and _REST(text, stop):
        return "goes on in a way that is not understood"
    if "rest" not in ignores and _AFTER_A_PART(text, 0, start):
        return "starts in a way that is not understood"
    if "scale" not in ignores and scale == 1 and (word := _MAY_SCALE(text, stop)):
        is_money = currency_before(text, start) or currency_after(text, word.end())
        is_name = type(figure.value) is int and word[0].isupper()  # As in "Flat 12B".
        if not currency_after(text, stop) and (is_money or not (is_name or unit_at(text, stop, locale))):
            return f'may be made larger by "{word[0].strip()}"'
    is_marked = _LOOSE_MINUS(text, 0, start) or (locale[:2] == "ja" and text[:start] in ("▲", "△"))
    if "dash" not in ignores and (is_marked or (text[stop:] == "-" and type(figure.value) is float)):
        return "may be negative"
    return ""


def words_after(text: str, stop: int) -> list[str]:
    """Up to the next number. The first is what the number counts, such as "reviews", "%" or "/month"."""
    found = _BEFORE_A_NUMBER(text, (currency_after(text, stop) or (0, stop))[1])
    return [("/" if per else "") + word for per, word in _WORDS(found[0] if found else "")]


def is_same_word(one: str, other: str) -> bool:
    """Plurals and abbreviations start alike."""
    size = 1 if is_unspaced(one[0]) else 2 if one[0] == "/" else max(min(len(one), len(other), _STEM), 2)
    return word_key(one[:size]) == word_key(other[:size])


def has_more(text: str, start: int, stop: int) -> bool:
    return bool((text[:start] + text[stop:]).strip("-−–+() "))


def is_price(text: str, figure: Figure, upper: Figure | None) -> bool:
    """In "10 - 20 €" the sign is that of both numbers."""
    _, start, stop, scale = figure
    if text.startswith("%", stop):
        return False
    has_cents = scale < 1 or "€" in text[start:stop] or _NO_CENTS(text, stop)
    return bool(has_cents or currency_before(text, start) or currency_after(text, (upper or figure).stop))


def company_of(text: str, figure: Figure, upper: Figure | None, locale: str) -> str:
    """Why the text leaves open whether its first number is the wanted one. Empty if it does not."""
    if _BOUND_IN_WORDS(text, 0, figure.start):
        return "is only a bound"
    if words_after(text, figure.stop)[:1] == ["off"] or _SAVING(text, 0, figure.start):
        return "is a reduction"
    if not is_price(text, figure, upper):
        return "is a sentence" if len(_WORD.findall(text, 0, figure.start)) >= _SENTENCE else ""
    if _AFTER_A_COUNT(text, 0, figure.start) or _BEFORE_A_COUNT(text, figure.stop):
        return "is the price of several, or one of several payments"
    rest = _IN_BRACKETS.sub("", text[(upper or figure).stop :])
    others = [one for one in figures_in(rest, locale) if is_price(rest, one, None)]
    if all(other.value == figure.value for other in others):
        return ""
    # In "$30 Members $27" the first is the price. In "Was $30 Now $27" and "$5 off $27" it is not.
    before = text[: (currency_before(text, figure.start) or (figure.start,))[0]]
    sign = currency_after(rest, 0)
    gap = rest[sign[1] if sign else 0 : (currency_before(rest, others[0].start) or (others[0].start,))[0]]
    has_own_caption = "".join(_WORD.findall(gap))[:1].isupper() or rest.startswith("/", others[0].stop)
    return "" if has_own_caption and not _WORD.search(before) else "has several amounts"


def has_company(text: str, locale: str) -> bool:
    """Whichever of its numbers a reading takes."""
    figures = figures_in(text, locale)
    first = next((one for one in figures if is_price(text, one, None)), None)
    return any(
        company_of(text, one, upper_end(text, one, "", locale), locale)
        for one in (*figures[:1], *filter(None, [first]))
    )


def has_price(text: str, locale: str) -> bool:
    return any(is_price(text, figure, None) for figure in figures_in(text, locale))


def minus_start(text: str, start: int, takes_a_dash: bool) -> int | None:
    """Where the minus of an amount stands, which may be before or after its currency."""
    is_minus, before = _MINUS_OR_DASH if takes_a_dash else _MINUS, text[max(start - 10, 0) : start]
    if not re.search("[-−－–‒—‑]", before):
        return None
    sign = start - 1 if is_minus(text, start - 1) else (currency_before(text, start) or (0,))[0] - 1
    sign -= text[max(sign - 1, 0) : sign + 1] == "− "  # A true minus is one also before a space.
    if sign < 0 or not is_minus(text, sign):
        return None
    # In "5 €-10 €" the mark is a dash.
    return None if re.search(r"\d ?[^\s(]$", text[max(sign - 3, 0) : sign]) else sign


def bracket_span(text: str, start: int, stop: int) -> tuple[int, int] | None:
    """The amount with its brackets, which may also hold its currency or a percent sign."""
    if ")" not in text[stop : stop + 10]:
        return None
    if not text.endswith("(", 0, start):
        start = (currency_before(text, start) or (start, start))[0]
    if not text.startswith(")", stop):
        stop = (currency_after(text, stop) or (stop, stop + text.startswith("%", stop)))[1]
    return (start - 1, stop + 1) if text.endswith("(", 0, start) and text.startswith(")", stop) else None

"""The signs, codes and names of currencies, where they stand beside an amount."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from .base import Context, Occurrence, Value, WithoutOptions

SIGNS = "$¢£¤¥֏؋৳฿៛\u20a0-\u20c0﷼＄￠￡￥￦"

# ISO 4217, and a few codes that are used like it.
_CODES = frozenset(
    """AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTC BTN BWP BYN BZD
    CAD CDF CHF CLP CNY COP CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB ETH EUR FJD FKP GBP GEL GHS GIP GMD
    GNF GTQ GYD HKD HNL HRK HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS KHR KMF KPW KRW KWD KYD KZT
    LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NTD
    NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RMB RON RSD RUB RWF SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP
    STN SYP SZL THB TJS TMT TND TRY TTD TWD TZS UAH UGX USD UYU UZS VES VND VUV WST XAF XCD XOF XPF YER ZAR
    ZMW ZWG R RM TL KM KD BD QR SR DH DA DT Ft S/""".split()
)
_WORDS = frozenset(
    """eur usd gbp chf pln vnd vnđ euro euros dollar dollars kr kč zł zl lei leke lekë din kn fr sfr rs rp
    ksh tk đ dhs руб рублей рубля р грн лв дин ден тг сом сум ريال ر.س د.إ د.ك درهم دينار جنيه تومان ש"ח
    บาท 円 元 圓 원""".split()
)
_LETTERS = r"[^\W\d_円元圓원]"
_FORMS = rf"(?:[A-Z]{{1,3}} ?(?=\$))?[{SIGNS}]|[円元圓원]|S/|ر\.س|د\.[إك]|ש\"ח|{_LETTERS}{{1,7}}"
_BEFORE = re.compile(rf"(?:(?<![A-Za-z])(?=[A-Za-z])|(?![A-Za-z]))({_FORMS})(\.?)[ \xa0]?[-−(]?$").search
_AFTER = re.compile(rf"(?:[.,][-–—]{{1,2}})?\)?[ \xa0]?({_FORMS})((?<=\$)(?:US|CAD?|AUD?)\b)?").match
_SIGN = re.compile(rf"(?:[A-Z]{{1,3}} ?)?[{SIGNS}](?:US|CAD?|AUD?)?").fullmatch
_DIGITS = re.compile(r"\d(?:[\d.,]*\d)?")
_NEXT_AMOUNT = re.compile(r" ?\d[\d., ]{0,30}").match
_ABBREVIATIONS = frozenset("rs rp kr fr sfr tk din руб р грн лв дин ден".split())
_DOLLARS = frozenset("A AR AU C CA CAD CL CO COL HK MX MXN N NT NZ R RD S SG U US USD AUD".split())


def is_currency(text: str) -> bool:
    return text in _CODES or text.lower().removesuffix(".") in _WORDS or _SIGN(text) is not None


def currency_before(text: str, start: int) -> tuple[int, int] | None:
    """The span of the currency that stands before the amount that starts at `start`."""
    found = _BEFORE(text, max(start - 10, 0), start) if start else None
    if found is None or not is_currency(found[1]):
        return None
    first, stop = found.span(1)
    if found[1][-1] == "$" and found[1][:-1].strip() not in _DOLLARS:  # As in "NOW $5".
        return stop - 1, stop
    if found[1].isalpha() and text[first - 1 : first].isalpha() and found[1] not in "円元圓원":
        return None
    return first, _with_point(text, first, stop)


def currency_after(text: str, stop: int) -> tuple[int, int] | None:
    """The span of the currency after the amount that ends at `stop`, unless it is the next amount's."""
    found = _AFTER(text, stop)
    if found is None or not is_currency(found[1]) or found[1] == "R":
        return None
    sign, end = found[1], _with_point(text, found.start(1), found.end())
    if found.start(1) > stop and (following := _NEXT_AMOUNT(text, end)):
        # In "10 € 12 €" the sign is ours, and in "Pack of 3 $ 22" it is not.
        trails = sign == "€" or sign.islower() or text.startswith(sign, following.end())
        if not trails or text[end].isdigit():
            return None
    return found.start(1), end


def _with_point(text: str, start: int, stop: int) -> int:
    return stop + (text.startswith(".", stop) and text[start:stop].lower() in _ABBREVIATIONS)


@dataclass(frozen=True)
class Currency(WithoutOptions):
    name: ClassVar[str] = "currency"

    def read(self, text: str, context: Context) -> Value | None:
        return next((found.value for found in self.occurrences(text, context)), None)

    def describe(self) -> str:
        return "as the currency beside an amount"

    @classmethod
    def occurrences(cls, text: str, context: Context) -> Iterator[Occurrence]:
        if len(text) < 9 and is_currency(text):
            yield Occurrence(text, 0, len(text))
            return
        last = None
        for amount in _DIGITS.finditer(text):
            for span in (currency_before(text, amount.start()), currency_after(text, amount.end())):
                if span and span != last:
                    yield Occurrence(text[span[0] : span[1]], *span)
                    last = span

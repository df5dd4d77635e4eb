"""What a page says about itself in words: that it refuses the visitor, or that a search found nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from ..documents.page import Page
from ..documents.text import text_of
from ..documents.visibility import Hidden
from ..paging.json_facts import JsonFacts
from ..privacy.hashes import hashes_of

#: A refusal is short. A longer page that uses these words is about them.
_LONGEST_REFUSAL = 4000

_REFUSAL = re.compile(
    r"captcha|access (is |has been )?denied|forbidden|too many requests|rate limit|unusual traffic"
    r"|just a moment"
    r"|(you are|you're|are you)( not)? (a )?(robot|human|bot)|(been|was|is) blocked|checking your browser"
    r"|enable (javascript|cookies)|zugriff verweigert|accès refusé|acceso denegado|доступ запрещ|验证码"
)
_SIGN_IN = re.compile(
    r"\b(sign|log) ?(in|on)\b|session (has )?expired|anmeld|einloggen|connexion|connectez"
    r"|iniciar? sesión|accedi|inloggen|вход|войти|登录|ログイン"
)
_CONSENT = re.compile(
    r"before you continue|your privacy|uses? cookies|\bconsent\b"
    r"|cookie (settings|notice|preferences|choices)|privacy (choices|settings|preferences)"
    r"|bevor sie|avant de continuer"
)
_AGREEING = re.compile(r"accept|agree|allow|zustimm|akzept|acept|accett")
_LONGEST_ERROR = 600
_BREAKDOWN = re.compile(
    r"error 50\d|(internal|server|unexpected|database) error|service (temporarily )?unavailable|bad gateway"
    r"|gateway time-?out|timed out|something went wrong|(down for|under) maintenance|try again later"
)
_ERROR = re.compile(
    rf"{_BREAKDOWN.pattern}|(page|file|product|item) (was |is )?not found|404 (not found|error)|error 40\d"
    r"|seite nicht gefunden|page introuvable|página no encontrada|страница не найдена"
)
_NOTHING_FOUND = re.compile(
    r"\b(no|zero|(?<![\d.,-])0) (\w+ ){0,2}(results?|match(es)?|hits|items?|products?|records?|documents?)\b"
    r"|\bno (\w+ ){1,3}(found|matched|matching)\b|\bnothing (was )?(found|matche)"
    r"|(not|n't|n’t) (match|find|return|found) (any|what)"
    r"|keine (\w+ )?(ergebnisse|treffer|suchergebnisse)"
    r"|nichts gefunden|aucun (résultat|document)|pas de résultat"
    r"|(no hay|sin|ningún|no se (han )?encontr\w+) resultado|nessun risultato"
    r"|nenhum resultado|geen resultaten"
    r"|brak wyników|inga resultat|ничего не найдено|нет результатов|sonuç bulunamadı"
    r"|没有找到|未找到|找不到|沒有找到|見つかりません|검색 ?결과가 없|لا توجد نتائج"
)
_BASKET = re.compile(r"\b(cart|basket|bag|wish ?list|saved)\b")
#: What follows those words in "No items in your cart", and in "Can't find what you need?".
_NOT_OF_A_SEARCH = re.compile(
    rf" (in (your|the|my) (shopping )?{_BASKET.pattern}|to compare)|(?<=what)[^.!?]{{0,30}}\?"
).match
#: So many characters after the words tell one notice from another.
_FOLLOWING = 10


def visible_text(page: Page) -> str:
    unseen = {part for root in page.roots() for part in root.iter("template", "noscript")}
    unseen.update(part for root in page.roots() for part in root.iterfind(".//*[@hidden]"))
    return " ".join(text_of(root, unseen) for root in page.roots()).lower()


def refusal_in(text: str) -> str | None:
    found = _REFUSAL.search(text) if len(text) <= _LONGEST_REFUSAL else None
    return found.group() if found else None


def gate_in(page: Page, anywhere: bool = False) -> str | None:
    """What a short page asks of its visitor before it shows anything: the rest of a sentence about it.

    Ordinary pages have login boxes and cookie banners too. So the title or the heading must say it, unless
    the caller has found nothing else on the page, and lets it stand `anywhere`.
    """
    headings = " ".join(text_of(element) for element in islice(page.root.iter("title", "h1"), 2)).lower()
    if not (anywhere or _SIGN_IN.search(headings) or _CONSENT.search(headings)):
        return None
    if len(text := visible_text(page)) > _LONGEST_REFUSAL:
        return None
    said = text if anywhere else headings
    inputs = {field.get("type", "").lower() for field in page.root.iter("input")}
    if ("password" in inputs and anywhere) or (inputs & {"password", "email"} and _SIGN_IN.search(said)):
        return "asks for a login"
    buttons = (text_of(one) or one.get("value", "") for one in page.root.iter("button", "input", "a"))
    if _CONSENT.search(said) and any(_AGREEING.search(button.lower()) for button in buttons):
        return "asks for consent"
    return None


def why_refused(page: Page, text: str) -> str | None:
    """The rest of a sentence about a page that does not look as it should, if it refuses its visitor."""
    if words := refusal_in(text):
        return f'says "{words}"'
    if page.is_json:
        error = JsonFacts(page).error()
        return f'answers "{error}"' if error and not says_nothing_found(error.lower()) else None
    return gate_in(page)


def why_shut(page: Page) -> str | None:
    """As `why_refused`, for a page that has nothing to read."""
    text = visible_text(page)
    error = error_in(page, text)
    return why_refused(page, text) or gate_in(page, anywhere=True) or (error and f'says "{error}"')


def breakdown_in(text: str) -> str | None:
    """Unlike "not found", these words never mean that a list has ended."""
    found = _BREAKDOWN.search(text) if len(text) <= _LONGEST_ERROR else None
    return found.group() if found else None


def error_in(page: Page, text: str) -> str | None:
    """An error page says so in its title or heading, or says little else."""
    headings = " ".join(text_of(element) for element in page.root.iter("title", "h1")).lower()
    found = _ERROR.search(headings if len(text) > _LONGEST_ERROR else text) if text else None
    return found.group() if found else None


def says_nothing_found(text: str) -> bool:
    return any(_notices_in(text))


def notices_of_emptiness(page: Page) -> set[str]:
    """A hash for each place where the page seems to say that nothing was found. Some say so on every page."""
    return hashes_of(_notices_in(" ".join(text_of(root, Hidden()) for root in page.roots()).lower()))


def _notices_in(text: str) -> Iterator[str]:
    for found in _NOTHING_FOUND.finditer(text[:50_000]):
        start, end = found.span()
        is_a_count = found[0].startswith("0 item") and _BASKET.search(text[max(start - 25, 0) : start])
        if not (is_a_count or _NOT_OF_A_SEARCH(text, end)):
            yield text[start : end + _FOLLOWING]


def says_no_more(text: str) -> bool:
    """For all the text of an answer to "Load more"."""
    is_last = re.search(
        r"\bno more|end of|that.s all|seen (them )?all|keine weiteren|plus de|no hay más", text
    )
    return text in ("", "0", "false", "null") or (
        len(text) < 200 and bool(is_last or says_nothing_found(text))
    )

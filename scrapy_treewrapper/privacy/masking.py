"""Keeps keys and tokens out of what people pass on: messages, reports, file names and wrappers."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import quote, unquote

MASK = "***"

_LOGIN = re.compile(r"(?<=://)[^/\s?#\"<>]+@")
_PATH = re.compile(r"(://[^/\s?#\"'`<>]*)(/[^\s?#\"'`<>]*)")
# A sentence's own punctuation after an address is not a part of its last value.
_PARAMETER = re.compile(r"(?<=[?&;#])([\w.\[\]%-]{1,64})=([^?&;#\s\"'`<>]*[^?&;#\s\"'`<>.,:)])")
_SECRET_NAME = re.compile(
    r"token|secret|passw|session|sessid|signature|credential|authoriz|[cx]srf"
    r"|(?<!sort)(?<!sort_)key$|(^|_)(sid|sig|auth|pass|pw|pwd|jwt|otp|hmac)($|_)"
)
_AFTER_ITS_NAME = re.compile(
    r"(/(?:(?:api|access)?[-_]?(?:key|token)|sid|session)[/=])(?=[\w-]*\d)[\w-]{8,}", re.I
)
# The bytes of an inline picture look random, but are no secret.
_WORD = re.compile(r"(data:image/[\w.+-]+;base64,[\w+/=]*)|[A-Za-z0-9_-]{20,}")
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_EMAIL = re.compile(r"[\w.+-]{1,64}(?:@|%40)[\w-]+\.[\w.-]+")
#: A shorter value, or a plain word, is a setting such as "en-GB", and would hide common text.
_SHORTEST_SECRET = 8
_KNOWN_SECRETS: set[str] = set()


def hide(secrets: Iterable[str]) -> None:
    """From now on these are masked wherever they stand."""
    found = {
        one for one in secrets if len(one) >= _SHORTEST_SECRET and re.search(r"\d", one) and "://" not in one
    }
    _KNOWN_SECRETS.update(found, (quote(one, safe="") for one in found))
    is_private.cache_clear()


def without_known_secrets(text: str) -> str:
    for secret in sorted(_KNOWN_SECRETS, key=len, reverse=True):
        text = text.replace(secret, MASK)
    return text


def masked(text: str) -> str:
    """`text`, with `***` for the logins, keys and tokens in its addresses."""
    text = _LOGIN.sub(f"{MASK}@", without_known_secrets(text))
    text = _PARAMETER.sub(
        lambda found: f"{found[1]}={MASK}" if _is_secret(*found.groups()) else found[0], text
    )
    return _PATH.sub(
        lambda found: found[1] + _without_tokens(_AFTER_ITS_NAME.sub(rf"\1{MASK}", found[2])), text
    )


def masked_message(text: str) -> str:
    """As `masked`, and a command that is offered for pasting says what it now lacks."""
    lines = []
    for line in text.split("\n"):
        lines.append(shown := masked(line))
        if masked(command := line.partition("scrapy treewrapper ")[2]) != command:
            indent = shown.removesuffix(shown.lstrip())
            lines.append(f"{indent}(Before you run that, put your own value in place of {MASK}.)")
    return "\n".join(lines)


def redacted(text: str) -> str:
    """For a page's own text: as `masked`, and also without e-mail addresses, and tokens wherever they are."""
    return _without_tokens(_EMAIL.sub(MASK, masked(text)))


@lru_cache(maxsize=4096)  # The learner asks about each class and caption.
def is_private(text: str) -> bool:
    return redacted(text) != text


def mask_record(record: logging.LogRecord) -> bool:
    """A filter for a logger."""
    record.msg, record.args = masked_message(logging.LogRecord.getMessage(record)), ()
    if record.exc_info:
        record.exc_text = masked(logging.Formatter().formatException(record.exc_info))
    return True


class MaskedRecord(logging.LogRecord):
    """For all loggers. It is masked only if it is written, which most of Scrapy's debug messages are not."""

    def getMessage(self) -> str:
        mask_record(self)
        return str(self.msg)


def _is_secret(name: str, value: str) -> bool:
    words = "_".join(_PIECE.findall(unquote(name))).lower()
    if _SECRET_NAME.search(words) or _without_tokens(decoded := unquote(value)) != decoded:
        return True
    # An address within the address, as in ?next=%2Fcart%3Fsid%3D1.
    inner = _PARAMETER.findall(decoded)
    return bool(_LOGIN.search(decoded)) or any(_SECRET_NAME.search(name.lower()) for name, _ in inner)


def _without_tokens(text: str) -> str:
    return _WORD.sub(lambda word: MASK if not word[1] and _is_token(word[0]) else word[0], text)


def _is_token(word: str) -> bool:
    """Slugs have words or many hyphens. Product ids are shorter, or are numbers, UUIDs or 24 hex digits."""
    runs = re.split(r"[-_]", word)
    has_few_marks = 10 * (len(runs) - 1) <= len(word)
    return any(map(_is_random, runs)) or (has_few_marks and _is_jumble("".join(runs)))


def _is_random(run: str) -> bool:
    if len(run) >= 32 and not run.isalpha() and not run.isdigit():
        return True
    has_one_case = run.islower() or run.isupper()
    return _is_jumble(run, 4 if has_one_case else 3)


def _is_jumble(run: str, piece_length: int = 3) -> bool:
    """Whether capitals, small letters and digits take turns more often than they do in names."""
    is_hex = re.fullmatch(r"[0-9a-fA-F]+", run)
    return len(run) >= 20 and not is_hex and piece_length * len(_PIECE.findall(run)) >= len(run)

"""The data that a script spells out: JSON and JavaScript literals. No script is ever run."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from decimal import Decimal
from typing import Any
from urllib.parse import unquote


class Members(list[tuple[str, Any]]):
    """Named values. Unlike an object's keys, their names can repeat."""


def plain_decimal(number: str) -> str:
    """A JSON number without its exponent, unless that would be absurdly long."""
    exponent = number.lower().partition("e")[2]
    return format(Decimal(number), "f") if exponent and len(exponent.lstrip("+-0")) <= 2 else number


class Digits(str):
    """An integer as it was written. Python refuses to convert very long ones."""


class ScriptVariable:
    """In a literal that was read with its variables, each is a string that no page can hold."""

    MARK = "\0"

    @classmethod
    def name_of(cls, value: Any) -> str | None:
        return value[1:] if type(value) is str and value[:1] == cls.MARK else None


#: Keeps fractions as they are written, and allows line breaks in strings.
DECODER = json.JSONDecoder(strict=False, parse_float=plain_decimal, parse_int=Digits)

# Every closing mark is optional, so that no stretch of a broken script is scanned twice.
_STRING = r""""[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?|`[^`\\]*(?:\\.[^`\\]*)*`?"""
_COMMENT = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
_BEFORE_REGEX = r"(?<=[(,=:!&|?])|(?<=[(,=:!&|?] )|(?<=\breturn)|(?<=\breturn )"
_REGEX = rf"(?=/)(?:{_BEFORE_REGEX})/(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.)*\]?)+/?"
_NUMBER = r"0[xX][\da-fA-F]{1,30}|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
_TOKEN = re.compile(
    rf"\s*(?:(?P<comment>{_COMMENT})|(?P<string>{_STRING})|(?P<name>[^\W\d][\w$]*|\$[\w$]*)"
    rf"|(?P<number>{_NUMBER})|(?P<regex>{_REGEX})|(?P<mark>[=!<>]=+|=>|\|\||\?\?|\S)|(?P<end>\Z))",
    re.DOTALL,
)
_PLAIN_STRING = r""""[^"\\\n]*(?:\\(?!u\{|u[dD][89a-fA-F])[^\d\n][^"\\\n]*)*"|'[^'\\\n]*'"""
_PLAIN_VALUE = rf"\s*(?:{_PLAIN_STRING}|-?(?:0|[1-9][0-9]{{0,17}})|true|false|null)\s*,"
_PLAIN_RUN = {
    "]": re.compile(rf"(?:{_PLAIN_VALUE})+").match,
    "}": re.compile(rf"(?:\s*(?:[A-Za-z_$][A-Za-z0-9_$]*|{_PLAIN_STRING})\s*:{_PLAIN_VALUE})+").match,
}
_JSON_START = re.compile(r'\{\s*"|\[').match
# What may follow a value: a separator, the end of a callback or a wrapper, or a last bracket too many.
_BETWEEN_VALUES = re.compile(r"[\s,;)]*(?:(?://\s*|/\*\s*)?(?:\]\]>|-->)(?:\s*\*/)?\s*)*(?:\}\s*\Z)?").match
_STATEMENT_END = re.compile(r"[ \t]*(?:[;,}]|//|\Z|[\r\n](?!\s*[+.?]))").match
_ESCAPE = re.compile(
    r"\\(?:u\{([\da-fA-F]{1,5})\}|u([\da-fA-F]{4})|x([\da-fA-F]{2})"
    r"|([0-3][0-7]{0,2}|[4-7][0-7]?)|(\r\n|.))",
    re.DOTALL,
)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "\n": "", "\r\n": ""}
_CONSTANTS = {"true": "true", "false": "false", "null": "null", "!0": "true", "!1": "false"}
#: Calls that only decode or wrap their argument, which keeps the name that it is assigned to.
_TRANSPARENT = frozenset(("parse", "parseJSON", "decodeURIComponent", "unescape", "freeze"))
_BEFORE_LITERAL = frozenset(("=", "(", ",", "||", "??", "return"))
_WRAPPER_END = " \t\r\n/*;)"
_MAX_FAILED_TRIES = 20  # To word its error, each failure of the json module counts all lines before it.
_MAX_NESTING = 1000


def json_values(text: str, start: int) -> list[Any]:
    """The values in a text that is meant to be JSON. Raises ValueError if it is broken."""
    values: list[Any] = []
    try:
        position = start
        while position < len(text) or not values:
            value, position = DECODER.raw_decode(text, position)
            values.append(value)
            position = between.end() if (between := _BETWEEN_VALUES(text, position)) else position
    except ValueError as error:
        # JSON that a template wrote often has a trailing comma, a comment or an escaped apostrophe.
        body = text[start:].rstrip(_WRAPPER_END).removesuffix("]]>").rstrip(_WRAPPER_END + "->")
        for attempt in (body, " ".join(body.splitlines())):
            with suppress(ValueError):
                return [_json5(attempt)]
        raise error from None
    return values


def literals_in(script: str, start: int = 0, with_scalars: bool = True) -> Members:
    """Each literal, under the last name assigned to or called. A literal that opens the script has none."""
    found = Members()
    calls: list[str] = []
    name = word = previous = ""
    failures, slow_ones, position = 0, 0, start
    while (token := _TOKEN.match(script, position)) and (kind := token.lastgroup or "end") != "end":
        text, position = token[kind], token.end()
        if kind == "comment":
            continue
        value = None
        if kind == "name":
            word = text
            if with_scalars and previous == "=" and text in _CONSTANTS and _STATEMENT_END(script, position):
                value = text
        elif text in ("{", "[") and (not previous or previous in _BEFORE_LITERAL):
            if failures < _MAX_FAILED_TRIES and _JSON_START(script, position - 1):
                try:
                    value, position = DECODER.raw_decode(script, position - 1)
                except ValueError:
                    failures += 1
            if value is None:
                value, position = _literal(
                    script, position - 1, tries=2 if slow_ones < _MAX_FAILED_TRIES else 0
                )
                slow_ones += 1
            text = "}"
        elif kind == "string":
            if previous == "[":  # As in window["state"] = ...
                word = text[1:-1]
            elif previous in ("(", ",", "="):
                value = _json_in_string(text)
                if value is None and with_scalars and previous == "=" and _STATEMENT_END(script, position):
                    value = _string(text)
        elif kind == "number":
            if with_scalars and previous in ("=", "=-") and _STATEMENT_END(script, position):
                value = previous[1:] + plain_decimal(text) if "x" not in text.lower() else None
        elif text == "=":
            name = word
        elif text == "-" and previous == "=":
            text = "=-"
        elif text == "(":
            calls.append(name)
            if previous == word and not (word in _TRANSPARENT and name):
                name = word
        elif text == ")" and calls:
            name = calls.pop()
        elif text == ";":
            name = ""
        if value:
            found.append(("return" if previous == "return" else name, value))
        previous = text
    return found


def expression_at(script: str, position: int, closer: str) -> tuple[list[Any], int]:
    """The values up to `closer`, which commas part, with their variables, and where that mark ends."""
    values, position = _literal(script, position, closer)
    return values or [], position


def _literal(script: str, position: int, closer: str = "", tries: int = 0) -> tuple[Any, int]:
    """The object or list at `position`, and where it ends. What only running could tell is null.

    Its inner objects are taken for JSON until that has failed `tries` times.
    """
    pieces, closers = (["["], ["]"]) if closer else ([], [])
    part: list[str] = []  # The tokens of the key or value that is being read.
    key = ""
    is_written = False  # Whether that value is an object or list, which is in `pieces` already.
    has_data = False
    skipped = 0  # How deep in the brackets of an expression.
    while (token := _TOKEN.match(script, position)) and (kind := token.lastgroup or "end") != "end":
        text, position = token[kind], token.end()
        if kind == "comment":
            continue
        if text == closer and len(closers) == 1 and not skipped:
            text = "]"
        if kind != "mark":
            part.append(text)
        elif text in ("{", "[") and not (part or is_written or (closers[-1:] == ["}"] and not key)):
            if closers and tries and text == "{" and _JSON_START(script, position - 1):
                try:  # A template mostly writes the inner parts as JSON, which is far quicker to read.
                    value, position = DECODER.raw_decode(script, position - 1)
                except ValueError:
                    tries -= 1
                else:
                    pieces.append(f"{key}{_whole(json.dumps(value, ensure_ascii=False))},")
                    key, is_written, has_data = "", True, has_data or bool(value)
                    continue
            pieces.append(key + text)
            closers.append("}" if text == "{" else "]")
            key = ""
            if len(closers) > _MAX_NESTING:
                raise RecursionError
        elif skipped or text in ("{", "[", "("):
            skipped += (text in ("{", "[", "(")) - (text in ("}", "]", ")"))
            part.append(text)
        elif text == ":" and closers[-1] == "}" and not key and len(part) == 1 and not is_written:
            key = (part[0] if part[0][0] in "\"'" else json.dumps(part[0])) + ":"
            part = []
        elif text in (",", closers[-1]):
            if not is_written and (key or (closers[-1] == "]" and (part or text == ","))):
                value = _value(part, with_variables=bool(closer))
                has_data = has_data or value != "null"
                pieces.append(f"{key}{value},")
            part, key, is_written = [], "", text != ","
            if is_written:
                pieces.append(closers.pop() + ("," if closers else ""))
                if not closers:
                    with suppress(ValueError):
                        return _json5("".join(pieces)) if has_data or closer else None, position
                    break
        elif text in ("}", "]", ")", ";"):
            break
        else:
            part.append(text)
        # Most of a literal needs no rewriting, and is copied in long runs.
        is_between_values = text in ("{", "[", ",") and not part
        if is_between_values and (run := _PLAIN_RUN[closers[-1]](script, position)):
            pieces.append(run[0])
            position, has_data = run.end(), True
    return None, position


def _value(tokens: list[str], with_variables: bool) -> str:
    """The tokens of one value, as JSON5."""
    if len(tokens) == 1 and tokens[0][0] in "\"'" and "\\" not in tokens[0]:
        return tokens[0]
    if (
        with_variables
        and len(tokens) == 1
        and tokens[0] not in _CONSTANTS
        and tokens[0].replace("$", "_").isidentifier()
    ):
        return json.dumps(ScriptVariable.MARK + tokens[0])
    if tokens[:3] == ["new", "Date", "("] or tokens[:4] == ["JSON", ".", "parse", "("]:
        tokens = tokens[tokens.index("(") + 1 : -1]
    if len(tokens) % 2 and all(text[0] in "\"'`" for text in tokens[::2]) and set(tokens[1::2]) <= {"+"}:
        strings = [_string(text) for text in tokens[::2]]
        return "null" if None in strings else json.dumps("".join(map(str, strings)))
    text = "".join(tokens[:3])
    if re.fullmatch(f"-?(?:{_NUMBER})", text) and text.isascii() and len(tokens) <= 2:
        return str(int(text, 16)) if "x" in text.lower() else f'"{plain_decimal(_with_zero(text))}"'
    return _CONSTANTS.get(text, "null")


def _with_zero(number: str) -> str:
    return re.sub(r"^(-?)\.", r"\g<1>0.", number).rstrip(".")


def _string(token: str) -> str | None:
    """What a string token says; None if it is broken, or a template with expressions."""
    if len(token) < 2 or token[0] != token[-1] or (token[0] == "`" and "${" in token):
        return None
    if "\\" not in token:
        return token[1:-1]
    return _whole(_ESCAPE.sub(_unescaped, token[1:-1]))


def _whole(text: str) -> str:
    """With its surrogates joined. Half of a pair is lost."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _unescaped(found: re.Match[str]) -> str:
    if found[5]:
        return _ESCAPED.get(found[5], found[5])
    return chr(int(found[4], 8) if found[4] else int(found[1] or found[2] or found[3], 16))


def _json_in_string(token: str) -> Any:
    """The object or list in a string, as JSON.parse would be given it."""
    if not token.startswith(("{", "[", "%7B", "%5B", "\\x7", "\\x5", "\\u007", "\\u005"), 1):
        return None
    text = _string(token) or ""
    with suppress(ValueError):
        value = DECODER.decode(unquote(text) if text.startswith("%") else text)
        return value if isinstance(value, dict | list) else None
    return None


def _json5(text: str) -> Any:
    # Only scripts that are not plain JSON need it. It is fast, and turns no code into strings.
    import pyjson5

    try:
        return pyjson5.decode(text, maxdepth=_MAX_NESTING)
    except pyjson5.Json5NestingTooDeep:
        raise RecursionError from None
    except pyjson5.Json5Exception:
        raise ValueError("not a JavaScript literal") from None

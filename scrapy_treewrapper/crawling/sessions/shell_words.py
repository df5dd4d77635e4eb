"""Splits a command into words as its shell would. Browsers write one for bash, or for Windows' cmd."""

from __future__ import annotations

import re

_BASH = re.compile(
    r"""\$'(?P<escaped>(?:[^'\\]|\\.)*)'|'(?P<single>[^']*)'|"(?P<double>(?:[^"\\]|\\.)*)"|\\\n"""
    r"""|\\(?P<one>.)|(?P<bare>[^\s'"\\$]+|\$)|(?P<space>\s+)|(?P<open>.)""",
    re.DOTALL,
)
_CMD = re.compile(
    r""""(?P<double>(?:[^"\\]|\\.|"")*)"|(?P<bare>[^\s"]+)|(?P<space>\s+)|(?P<open>.)""", re.DOTALL
)
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|[0-7]{1,3}|.)", re.DOTALL)
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}


def words_of(command: str) -> list[str]:
    """Raises ValueError if a quote is never closed."""
    command = command.replace("\r\n", "\n").strip()
    is_cmd = re.match(r"""\S+ +(--[\w-]+ +)*\^?"(?!.*(\\\n| -H '))""", command, re.DOTALL)
    if is_cmd and re.search(r'\^["\n]', command):
        command = re.sub(r"\^(\n\n|.)", lambda found: _after_caret(found[1]), command, flags=re.DOTALL)
    words: list[str] = []
    is_open = False
    for found in (_CMD if is_cmd else _BASH).finditer(command):
        kind = found.lastgroup
        if kind == "open":
            raise ValueError("a quote is never closed")
        if kind in (None, "space"):
            is_open = is_open and kind is None
            continue
        text = _unescaped(kind or "", found[kind or 0], bool(is_cmd))
        words.append(words.pop() + text if is_open else text)
        is_open = True
    return words


def _after_caret(text: str) -> str:
    """A line ends with a caret to go on. A line break within a value is followed by a second one."""
    return {"\n\n": "\n", "\n": ""}.get(text, text)


def _unescaped(kind: str, text: str, is_cmd: bool) -> str:
    if kind == "escaped":
        # Characters past 16 bits come as the two halves of a pair.
        return _ESCAPE.sub(_character, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if kind == "double":
        pattern = r'\\([\\"])|"(")' if is_cmd else r'\\([\\"$`])()'
        return re.sub(pattern, lambda found: found[1] or found[2], text)
    return text


def _character(found: re.Match[str]) -> str:
    code = found[1]
    if code[0] in "xu" and code[1:]:
        return chr(int(code[1:], 16))
    return chr(int(code, 8)) if code[0] in "01234567" else _CONTROLS.get(code, code)

"""The parameters of a request, wherever they stand: in its query, its path, a form's body or a JSON body.

One within JSON has a dotted name, as in `variables.after`. One in the path is named for what comes before it,
as in `/page/`.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, quote_plus, unquote_plus, urlencode

from ..documents.exchange import Call

#: What a parameter can say of a list.
PAGE, OFFSET, CURSOR = "page", "offset", "cursor"

_ROLES = {
    PAGE: r"(current|cur|next|results?)?(page|paged|pagina|seite)(no|nr|num|number|index|idx)?|p|pg|pn",
    OFFSET: r"(page|next)?(offset|skip|start|from)(index|at|row|count)?",
    CURSOR: r"(page|next|start|after)?(cursor(mark)?|after)|(page|next|nextpage|continuation)token"
    r"|continuation|continue|scrollid|maxid|startingafter",
}
_IN_PATH = re.compile(r"(/(?:page|pagina|seite|p)[/-])(\d{1,9})(?=/|$|\.)")
_PAIRS = re.compile(r"[\w.%\[\]-]+=[^&\s]*(&[\w.%\[\]-]+=[^&\s]*)+").fullmatch
_VARIABLE = re.compile(r"\$(\w+)\s*:")
_DEEPEST = 8


def role_of(name: str) -> str | None:
    word = re.sub(r"[\W_]", "", re.split(r"[.$]", name)[-1]).lower()
    return next((role for role, words in _ROLES.items() if re.fullmatch(words, word)), None)


def parameters_of(call: Call) -> dict[str, str]:
    """A variable that a GraphQL query declares, and the request leaves out, is there and empty."""
    address, _, query = call.url.partition("#")[0].partition("?")
    found = dict(_IN_PATH.findall(address))
    for text in (query, _body_of(call)):
        found |= _flat(_json_in(text) or dict(parse_qsl(text, keep_blank_values=True)), "")
    for name, text in list(found.items()):
        if name.rpartition(".")[2] == "query":
            for variable in _VARIABLE.findall(text):
                found.setdefault(f"{name.removesuffix('query')}variables.{variable}", "")
    return found


def with_parameter(call: Call, name: str, value: str | int) -> Call:
    """A new parameter joins the body, if there is one."""
    address, mark, query = call.url.partition("#")[0].partition("?")
    if name.startswith("/"):
        path, count = re.subn(rf"(?<={re.escape(name)})\d+", str(value), address)
        if not count:
            path = f"{address.rstrip('/')}{name}{value}{'/' if address.endswith('/') else ''}"
        return call._replace(url=path + mark + query)
    if call.body and name not in parameters_of(Call(call.url)):
        return call._replace(body=_with(_body_of(call), name, value).encode(errors="surrogateescape"))
    return call._replace(url=f"{address}?{_with(query, name, value)}")


def as_address(call: Call) -> str:
    """The address with the body's parameters in its query, for what judges a page by its address."""
    if not call.body:
        return call.url
    own = parameters_of(Call("", body=call.body))
    named = {name.rpartition(".")[2]: value for name, value in own.items() if role_of(name)}
    return f"{call.url}{'&' if '?' in call.url else '?'}{urlencode(named, errors='replace')}"


def _body_of(call: Call) -> str:
    return call.body.decode(errors="surrogateescape")


def _json_in(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text) if text.lstrip()[:1] in ("{", "[") else None
    return None


def _members(node: Any) -> dict[str, Any] | None:
    if isinstance(node, str):
        node = dict(parse_qsl(node, keep_blank_values=True)) if _PAIRS(node) else _json_in(node)
    if isinstance(node, list):
        return {str(index): one for index, one in enumerate(node)}
    return node if isinstance(node, dict) else None


def _flat(node: Any, prefix: str) -> Iterator[tuple[str, str]]:
    members = _members(node) if prefix.count(".") < _DEEPEST else None
    if members is None:
        yield prefix[:-1], "" if node is None else str(node)
    for key, member in (members or {}).items():
        yield from _flat(member, f"{prefix}{key}.")


def _with(node: Any, name: str, value: str | int) -> Any:
    """`node` is JSON, or the text of JSON or of a query. The other pairs of a query keep their bytes."""
    if isinstance(node, str) and (data := _json_in(node)) is not None:
        return json.dumps(_with(data, name, value), separators=(",", ":"))
    if isinstance(node, str):
        pairs = {number: pair.partition("=") for number, pair in enumerate(filter(None, node.split("&")))}
        texts = {unquote_plus(key): unquote_plus(text) for key, _, text in pairs.values()}
        key, new = _changed(texts, name, value)
        at = next((n for n, pair in pairs.items() if unquote_plus(pair[0]) == key), len(pairs))
        pairs[at] = (pairs[at][0] if at in pairs else quote_plus(key), "=", quote_plus(str(new)))
        return "&".join(map("".join, pairs.values()))
    members = _members(node) or {}
    head, _, rest = name.partition(".")
    if rest and name not in members and members.get(head) is None:
        members = members | {head: {}}
    members = members | dict([_changed(members, name, value)])
    return list(members.values()) if isinstance(node, list) else members


def _changed(members: dict[str, Any], name: str, value: str | int) -> tuple[str, Any]:
    """The member that holds the parameter, and what it becomes. A value keeps its JSON type."""
    for key, member in members.items():
        if name.startswith(f"{key}.") and _members(member) is not None:
            return key, _with(member, name[len(key) + 1 :], value)
    old = members.get(name)
    if isinstance(old, int) and re.fullmatch(r"\d{1,18}", str(value)):
        return name, int(value)
    return name, str(value) if isinstance(old, str) else value

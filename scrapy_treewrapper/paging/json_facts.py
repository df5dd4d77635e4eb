"""What a JSON answer says beside its records: totals, page numbers, flags and errors."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..documents.page import Element, Page

_NEXT = re.compile(r"(^|\.)(next(page|cursor|link|offset)?(url|token|href)?|next\.(href|url)|after)$")
_CURSOR = re.compile(
    r"(^|\.)(next(page)?(cursor(mark)?|token|key|id|maxid|offset)?|(end)?cursor|after|continuation(token)?"
    r"|scrollid)$"
)
_HAS_MORE = re.compile(r"(^|\.)(has)?(more|next)(page|pages|results|items)?$")
_IS_LAST = re.compile(r"(^|\.)(is)?last(page)?$")
_ERROR = re.compile(r"^(errors?|errmsg|errormessage|error\.(message|code))$")
_DEEPEST = 5


class JsonFacts:
    """The values outside any list, by their dotted keys in lower case and without `_` or `-`."""

    def __init__(self, page: Page) -> None:
        self._values: dict[str, Element] = {}
        #: The first entry of each list.
        self._lists: dict[str, Element] = {}
        pending = [("", page.root)]
        for path, element in pending:
            if not len(element):
                self._values[path] = element
            elif element[0].get("class") is None:
                self._lists[path] = element[0]
            elif path.count(".") < _DEEPEST:
                keys = (re.sub(r"[\W_]", "", child.get("class", "")).lower() for child in element)
                pending += [
                    (f"{path}.{key}".lstrip("."), child) for key, child in zip(keys, element, strict=True)
                ]

    @property
    def has_records(self) -> bool:
        """Whether any list holds objects of more values than a filter's name and count."""
        return any(len(first) > 2 for first in self._lists.values())

    def text(self, keys: str) -> str:
        """The value of the outermost key whose end fits the pattern `keys`."""
        fits = re.compile(rf"(^|\.)({keys})$").search
        return next((element.text or "" for key, element in self._values.items() if fits(key)), "")

    def number(self, keys: str) -> int | None:
        text = self.text(keys)
        return int(text) if text.isdecimal() and len(text) < 15 else None

    def about_next(self) -> Iterator[tuple[str, Element]]:
        return ((key, element) for key, element in self._values.items() if _NEXT.search(key))

    def cursor(self) -> str:
        """What the next request is to send back. A bare `cursor` may only repeat that of this request."""
        keys = sorted(filter(_CURSOR.search, self._values), key=lambda key: not re.search("next|end", key))
        text = (self._values[keys[0]].text or "") if keys else ""
        return "" if text in ("true", "false", "0", "-1") else text

    def keys(self) -> list[str]:
        """As the answer spells them, each without those around it."""
        return [element.get("class", "") for element in self._values.values()]

    def says_more(self) -> bool | None:
        """By a flag; None if it has none."""
        for key, element in self._values.items():
            if element.text in ("true", "false") and (_HAS_MORE.search(key) or _IS_LAST.search(key)):
                return (element.text == "true") != bool(_IS_LAST.search(key))
        return None

    def has_more(self) -> bool | None:
        """None if the answer has no flag, link or cursor that would tell."""
        if (flag := self.says_more()) is not None:
            return flag
        onward = [element.text or "" for _, element in self.about_next()]
        return any(text not in ("", "0", "-1") for text in onward) if onward else None

    def error(self) -> str | None:
        """What it says, if it reports one."""
        said = [
            element.text
            for key, element in self._values.items()
            if _ERROR.search(key) and element.text not in (None, "false", "0")
        ]
        has_failed = (
            self.text("^status").lower() in ("error", "fail", "failed", "failure")
            or self.text("^(success|ok)") == "false"
            or "errors" in self._lists
        )
        return (self.text("message") or next(iter(said), "error"))[:100] if said or has_failed else None

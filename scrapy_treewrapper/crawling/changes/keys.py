"""What a record is known by from run to run, and when two of its values are the same."""

from __future__ import annotations

import re
from typing import Any
from urllib.parse import parse_qsl, urlencode

from ...documents.inputs import page_of_text
from ...documents.page import Page
from ...errors import did_you_mean
from ...values.date_phrases import relative_dates
from ...wrappers import Wrapper
from ..settings.options import SettingError

#: For a page of one record: its own address.
PAGE_ADDRESS = ""

_TRACKING = re.compile(
    r"utm_\w+|\w*clid|_?trk\w*|_ga|_gl|mc_[ce]id|ref|ref_|refid|referr?er|srsltid|spm|pd_rd_\w+|pf_rd_\w+|qid|sr|crid|dib\w*"
    r"|_pos|_sid|_ss|pos|position|rank|(search|query|request|tracking|session|click|impression)_?id|\w*sessid|sid",
    re.IGNORECASE,
).fullmatch
_IN_A_PATH = re.compile(r";jsessionid=[^/]*|/ref=[^/]*$", re.IGNORECASE)
_OWN_LINK = re.compile(r"(detail|item|product|job|page)?_?(url|link|href|permalink)", re.IGNORECASE).fullmatch
_ID = re.compile(r"(\w+_)?(id|sku|isbn|asin|ean|gtin|guid|uuid|code|reference)", re.IGNORECASE).fullmatch
_PICTURE = re.compile("image|img|photo|picture|thumb|logo|icon|avatar", re.IGNORECASE).search


def key_fields(name: str, wrapper: Wrapper, chosen: list[str]) -> list[str]:
    for field in chosen:
        if field not in wrapper.fields:
            raise SettingError(
                f'The key "{field}" is no field of "{name}". {did_you_mean(field, wrapper.fields)}'
            )
    if chosen:
        return chosen
    profile = wrapper.setting.profile
    seen = profile.fields if profile else {}
    unique = [
        field
        for field in wrapper.fields
        if field not in wrapper.list_fields
        and (profile is None or field not in seen or seen[field].distinct >= 0.7 * profile.records)
    ]
    links = [one for one in unique if one in seen and seen[one].shapes == ("link",) and not _PICTURE(one)]
    found = [*filter(_OWN_LINK, unique), *filter(_ID, unique)]
    found += links if wrapper.reads_lists else [PAGE_ADDRESS]
    if not found:
        raise SettingError(
            f'No link or id tells the records of "{name}" apart, so their changes cannot be told. Name the '
            f"fields that do with --key or TREEWRAPPER_CHANGES_KEY. It has: {', '.join(wrapper.fields)}."
        )
    return found[:1]


def comparable(value: Any) -> Any:
    """With its addresses as they stay from one visit to the next."""
    if isinstance(value, dict):
        return {name: comparable(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return list(map(comparable, value))
    if not (isinstance(value, str) and value.startswith(("http://", "https://"))):
        return value
    address, mark, fragment = value.partition("#")
    path, _, query = address.partition("?")
    pairs = parse_qsl(query, keep_blank_values=True, errors="surrogateescape")
    kept = urlencode(sorted(pair for pair in pairs if not _TRACKING(pair[0])), errors="surrogateescape")
    return f"{_IN_A_PATH.sub('', path)}?{kept}{mark}{fragment}"


def is_same(old: Any, new: Any, counted_from_now: list[str]) -> bool:
    """That "yesterday" has become "2 days ago" is no change. Dates read from such are `counted_from_now`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(is_same(old[name], new[name], counted_from_now) for name in old.keys() & new.keys())
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(
            is_same(a, b, counted_from_now) for a, b in zip(old, new, strict=True)
        )
    if old == new or not (isinstance(old, str) and isinstance(new, str)):
        return bool(old == new)
    return new in counted_from_now or comparable(old) == comparable(new) or _timeless(old) == _timeless(new)


def _timeless(text: str) -> str:
    found = next(relative_dates(text, _NO_PAGE), None)
    return f"{text[: found.start]}\0{text[found.stop :]}" if found else text


_NO_PAGE: Page = page_of_text("<p>", "")

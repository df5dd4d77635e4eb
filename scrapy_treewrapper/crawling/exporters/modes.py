"""Whether a feed is added to or replaced. Scrapy 2.19, the last for Python 3.10, says so in another way."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from scrapy.settings import BaseSettings, default_settings

APPEND, OVERWRITE = "append", "overwrite"

_HAS_MODES = hasattr(default_settings, "FEED_MODE")


def mode_of(options: Mapping[str, Any], settings: BaseSettings) -> str | None:
    """None leaves it to the feed's storage."""
    mode = options.get("mode") if _HAS_MODES else None
    if mode is None and options.get("overwrite") is not None:
        return OVERWRITE if options["overwrite"] else APPEND
    return mode or (settings.get("FEED_MODE") if _HAS_MODES else None)


def in_mode(options: Mapping[str, Any], mode: str | None) -> dict[str, Any]:
    others = {key: value for key, value in options.items() if key not in ("mode", "overwrite")}
    if mode is None:
        return others
    return others | ({"mode": mode} if _HAS_MODES else {"overwrite": mode == OVERWRITE})

"""Downloads a page that the user asks for while labelling."""

from __future__ import annotations

import multiprocessing
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from pathlib import Path
from typing import Any

from scrapy.settings import BaseSettings
from scrapy.utils.project import get_project_settings

from ..crawling.fetching.download import download
from ..crawling.fetching.pagefiles import save_response
from ..crawling.fetching.running import given_on_command_line
from ..errors import PageError


def save_page(url: str, folder: Path, settings: BaseSettings) -> None:
    """Scrapy can run only once in a process, so each download gets a new one."""
    # A project's settings can hold anything, so that process reads them itself.
    overrides = {str(name): settings[name] for name in settings if given_on_command_line(settings, str(name))}
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        try:
            process.submit(_save_page, url, folder, overrides).result()
        except (BrokenExecutor, KeyboardInterrupt):
            raise PageError(f"The download of {url} was stopped.") from None


def _save_page(url: str, folder: Path, overrides: dict[str, Any]) -> None:
    settings = get_project_settings()
    settings.setdict(overrides, priority="cmdline")
    response = download([url], settings)[url]
    if isinstance(response, PageError):
        raise response
    save_response(response, folder, url)

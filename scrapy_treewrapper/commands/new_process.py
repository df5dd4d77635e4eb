"""Scrapy can run only once in a process, so each download after the first needs a new one."""

from __future__ import annotations

import multiprocessing
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar, cast

from scrapy.settings import BaseSettings
from scrapy.utils.project import get_project_settings

from ..crawling.fetching.running import given_on_command_line
from ..errors import PageError, TreeWrapperError

T = TypeVar("T")


def in_new_process(job: Callable[..., T], settings: BaseSettings, *arguments: Any) -> T:
    """What `job(settings, *arguments)` returns. Ctrl-C ends it at once, so it must write atomically."""
    # A project's settings can hold anything, so that process reads them itself.
    overrides = {str(name): settings[name] for name in settings if given_on_command_line(settings, str(name))}
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_run, args=(theirs, job, overrides, arguments))
    process.start()
    theirs.close()
    try:
        result = ours.recv()
    except EOFError:
        raise PageError("The download was stopped.") from None
    except KeyboardInterrupt:
        process.kill()
        raise
    finally:
        ours.close()
        process.join()
    if isinstance(result, Exception):
        raise result
    return cast(T, result)


def _run(
    pipe: Connection, job: Callable[..., Any], overrides: dict[str, Any], arguments: tuple[Any, ...]
) -> None:
    with suppress(KeyboardInterrupt):  # The command itself reports it.
        settings = get_project_settings()
        settings.setdict(overrides, priority="cmdline")
        try:
            pipe.send(job(settings, *arguments))
        except (TreeWrapperError, OSError) as error:
            pipe.send(error)

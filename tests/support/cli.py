"""Runs the real `scrapy` command in its own process."""

import subprocess
import sys


def scrapy(*arguments, cwd, **options):
    command = [sys.executable, "-m", "scrapy"]
    return subprocess.run(
        [*command, *map(str, arguments)],
        cwd=cwd,
        capture_output=True,
        encoding="utf-8",
        timeout=180,
        **options,
    )


def treewrapper(*arguments, cwd, **options):
    return scrapy("treewrapper", *arguments, cwd=cwd, **options)

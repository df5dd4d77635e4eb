"""Finds the stored files that settings name: on disk, or as package data, which also works in an egg."""

from __future__ import annotations

import sys
from importlib import resources
from pathlib import Path

from scrapy.utils.conf import closest_scrapy_cfg

from ...errors import StoredFileError
from ...storage.files import Format

if sys.version_info >= (3, 11):
    from importlib.resources.abc import Traversable
else:
    from importlib.abc import Traversable

PACKAGE_SCHEME = "pkg://"


def read_stored(location: str, file_format: Format) -> tuple[bytes, str]:
    """The bytes of the file at `location`, and its name for messages."""
    return _read(_locate(location), location, file_format), location


def read_all_stored(location: str, file_format: Format) -> list[tuple[bytes, str]]:
    """As `read_stored`, but `location` may be a folder of .json files."""
    found = _locate(location)
    if not found.is_dir():
        return [(_read(found, location, file_format), location)]
    files = {
        f"{location.rstrip('/')}/{file.name}": file
        for file in found.iterdir()
        if file.name.lower().endswith(".json") and not file.name.startswith(".")
    }
    if not files:
        raise StoredFileError(f"The folder {location} holds no {file_format.noun} files (*.json).")
    return [(_read(files[origin], origin, file_format), origin) for origin in sorted(files)]


def _locate(location: str) -> Traversable:
    if location.startswith(PACKAGE_SCHEME):
        return _package_data(location)
    path = Path(location).expanduser()
    # `scrapy crawl` works anywhere inside a project, so a path in its settings must too.
    if not path.exists() and (config := closest_scrapy_cfg()):
        return Path(config).parent / path
    return path


def _package_data(location: str) -> Traversable:
    package, *parts = location.removeprefix(PACKAGE_SCHEME).split("/")
    try:
        found = resources.files(package)
    except (ImportError, TypeError, ValueError):
        raise StoredFileError(
            f'Cannot read {location}: "{package}" is not a package that Python can import.'
        ) from None
    for part in filter(None, parts):
        found = found / part
    if not found.is_file() and not (found.is_dir() and any(found.iterdir())):
        raise StoredFileError(
            f"Cannot read {location}: the package holds no such file. "
            "For an egg or a wheel, list it under package_data in setup.py."
        )
    return found


def _read(file: Traversable, origin: str, file_format: Format) -> bytes:
    try:
        with file.open("rb") as stream:
            return stream.read(file_format.max_bytes + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise StoredFileError(f"Cannot read the {file_format.noun} file {origin}: {reason}.") from None

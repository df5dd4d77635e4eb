"""Stored files: JSON with a format name and a version, written atomically."""

from __future__ import annotations

import json
import os
import secrets
import shutil
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import IO, Any, TypeAlias

from ..errors import StoredFileError

PathLike: TypeAlias = "str | os.PathLike[str]"

_LINE_WIDTH = 110


@dataclass(frozen=True)
class Format:
    """One kind of stored file. `version` is the newest that this release reads, and what it writes."""

    kind: str
    version: int
    noun: str
    max_bytes: int = 4 * 2**20

    @property
    def name(self) -> str:
        return f"treewrapper-{self.kind}"

    def text_of(self, content: Mapping[str, Any], folded: Container[str] = ()) -> str:
        """The entries that are named in `folded` are not for people to read, and get one line each."""
        return to_json({"format": self.name, "version": self.version, **content}, folded=folded)

    def write(self, path: PathLike, content: dict[str, Any], folded: Container[str] = ()) -> None:
        text = self.text_of(content, folded) + "\n"
        # Half a surrogate pair cannot be UTF-8; its backslash form is also its JSON escape.
        data = text.encode(errors="backslashreplace")
        self._check_size(data, str(path))
        write_atomically(path, data)

    def read(self, path: PathLike) -> dict[str, Any]:
        return self.parse(self.bytes_of(path), str(path))

    def bytes_of(self, path: PathLike) -> bytes:
        try:
            with open(path, "rb") as file:
                return file.read(self.max_bytes + 1)
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise StoredFileError(f"Cannot read the {self.noun} file {path}: {reason}.") from None

    def parse(self, data: bytes, origin: str) -> dict[str, Any]:
        """The content of a file of this format, without its "format" and "version" keys."""
        return self.parse_with_version(data, origin)[1]

    def parse_with_version(self, data: bytes, origin: str) -> tuple[int, dict[str, Any]]:
        self._check_size(data, origin)
        try:
            content = json.loads(data, parse_constant=_refuse_constant, object_pairs_hook=_unique_keys)
        except json.JSONDecodeError as error:
            raise StoredFileError(
                f"{origin}, line {error.lineno}, column {error.colno}: not valid JSON ({error.msg}). "
                f"Correct that place, or make the {self.noun} file again."
            ) from None
        except RecursionError:
            raise StoredFileError(f"{origin} is nested too deeply to be a {self.noun} file.") from None
        except ValueError as error:
            raise StoredFileError(f"{origin} is not a valid {self.noun} file: {error}.") from None
        found = content.pop("format", None) if isinstance(content, dict) else None
        if found != self.name:
            said = f'is "{found}"' if isinstance(found, str) else "is missing"
            raise StoredFileError(f'{origin} is not a {self.noun} file: "format" {said}, not "{self.name}".')
        self._check_version(version := content.pop("version", None), origin)
        return version, dict(content)

    def _check_version(self, version: object, origin: str) -> None:
        if type(version) is not int or version < 1:
            raise StoredFileError(f'{origin}: "version" must be a whole number, such as {self.version}.')
        if version > self.version:
            raise StoredFileError(
                f"{origin} was made by a newer version of scrapy-treewrapper (format version {version}; "
                f"this one reads up to {self.version}). Upgrade scrapy-treewrapper to use it."
            )

    def _check_size(self, data: bytes, origin: str) -> None:
        if len(data) > self.max_bytes:
            limit = self.max_bytes // 2**20
            raise StoredFileError(f"{origin} is past the limit of {limit} MB for a {self.noun} file.")


def to_json(value: Any, indent: int = 0, folded: Container[str] = ()) -> str:
    """JSON for people and diffs: what fits on a line stays on one, the rest has an entry on each line."""
    flat = _flat(value)
    if not isinstance(value, dict | list | tuple) or not value or indent + len(flat) <= _LINE_WIDTH:
        return flat
    if isinstance(value, dict):
        entries = [
            f"{_flat(key)}: {_flat(entry) if key in folded else to_json(entry, indent + 2)}"
            for key, entry in value.items()
        ]
    else:
        entries = [to_json(entry, indent + 2) for entry in value]
    lines = ",\n".join(" " * (indent + 2) + entry for entry in entries)
    return f"{flat[0]}\n{lines}\n{' ' * indent}{flat[-1]}"


def _flat(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


@contextmanager
def replacing(target: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `target` once it is whole. A failure or Ctrl-C leaves that as it was."""
    draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with open(draft, "xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_atomically(path: PathLike, data: bytes) -> None:
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():
        raise StoredFileError(f"Cannot write {path}: it is not a regular file. Give a file name.")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with replacing(target) as file:
            file.write(data)
    except OSError as error:
        raise StoredFileError(f"Cannot write {path}: {error.strerror}.") from None


def save_with_backup(write: Callable[[PathLike], None], path: PathLike) -> Path | None:
    """Call `write(path)`. If that changes a file, return where its old content is kept: `NAME.~1~`, say."""
    old = Path(path).read_bytes() if os.path.isfile(path) else b""
    if not old.strip():
        write(path)
        return None
    backup = next(name for number in count(1) if not os.path.lexists(name := Path(f"{path}.~{number}~")))
    write_atomically(backup, old)
    try:
        shutil.copymode(path, backup)
        write(path)
    finally:
        if is_unchanged := Path(path).read_bytes() == old:
            backup.unlink()
    return None if is_unchanged else backup


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a JSON number")


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    content: dict[str, Any] = {}
    for key, value in pairs:
        if key in content:
            raise ValueError(f'the key "{key}" appears twice in one object')
        content[key] = value
    return content

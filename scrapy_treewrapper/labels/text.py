"""The text of a label file or a feed."""

from __future__ import annotations

import json

from ..errors import LabelError
from ..storage.files import PathLike

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods; .xls


def read_text(path: PathLike, noun: str, max_bytes: int) -> str:
    return decoded(read_bytes(path, noun, max_bytes), str(path))


def read_bytes(path: PathLike, noun: str, max_bytes: int) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(max_bytes + 1)
    except (OSError, ValueError) as error:
        raise LabelError(f"Cannot read the {noun} {path}: {getattr(error, 'strerror', error)}.") from None
    if len(data) > max_bytes:
        raise LabelError(
            f"{path} is past the limit of {max_bytes // 2**20} MB for a {noun}. "
            "The records of a few pages are enough: give a part of it."
        )
    return data


def decoded(data: bytes, name: str) -> str:
    """Unicode text, with every line ending as `\\n`."""
    if data.startswith(_WORKBOOK_SIGNATURES):
        raise LabelError(f'{name} is a workbook or an archive, not text. Save the sheet as "CSV UTF-8".')
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise LabelError(
            f"{name}, line {line}: the text is not in the UTF-8 encoding. Save the file as UTF-8; "
            'a spreadsheet calls that "CSV UTF-8".'
        ) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")

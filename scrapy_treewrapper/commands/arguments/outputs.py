"""The files that a command writes. None may cost the user anything that they made."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress

from scrapy.exceptions import UsageError

from ...labels.files import check_writable, is_as_saved
from ...storage.files import Format, PathLike, save_with_backup
from ...wrappers.base import WRAPPER_FILE
from ..reports.terminal import report

_REPORT = re.compile(rb"<title>(Check|Repair) of .*</title>\s*<style>")


def check_outputs(outputs: Mapping[str, str | None], inputs: Sequence[PathLike]) -> None:
    """Check the files of `-o` (a wrapper), `--save-labels` and `--report`, which must also differ."""
    checks = {"-o": check_output, "--save-labels": _check_labels, "--report": _check_report}
    options: dict[str, str] = {}
    for option, output in outputs.items():
        if output:
            if (first := options.setdefault(os.path.realpath(output), option)) != option:
                raise UsageError(f"{option} and {first} name the same file")
            checks[option](output, inputs)


def check_output(output: str, inputs: Iterable[PathLike], kind: Format = WRAPPER_FILE) -> None:
    """Refuse, before any work, to write over anything but an earlier file of this kind, even a broken one."""
    held = _held_by(output, inputs, kind.max_bytes).replace(b"\0", b"")  # An editor may save it as UTF-16.
    if held and not re.search(rf'"format"\s*:\s*"{kind.name}"'.encode(), held):
        raise _refusal(output, f"is not a {kind.noun} file")


def save(write: Callable[[PathLike], None], output: str) -> None:
    """The file that is replaced may have been edited by hand, or may be the better one."""
    if backup := save_with_backup(write, output):
        report(f"The earlier {output} is kept as {backup}.")


def _check_labels(output: str, inputs: Iterable[PathLike]) -> None:
    check_writable(output)
    if _held_by(output, inputs, 1000) and not is_as_saved(output):
        raise _refusal(output, "may hold labels or answers of your own")


def _check_report(output: str, inputs: Iterable[PathLike]) -> None:
    held = _held_by(output, inputs, 10_000)
    if held and not _REPORT.search(held):
        raise _refusal(output, "is not an earlier report")


def _held_by(output: str, inputs: Iterable[PathLike], most: int) -> bytes:
    """The start of what the file holds now. It must be neither a folder nor one of the `inputs`."""
    if output.endswith(("/", os.sep)) or os.path.isdir(output):
        raise UsageError(f"{output} is a folder. Add a file name.")
    for path in inputs:
        with suppress(OSError, ValueError):
            if os.path.samefile(output, path):
                raise _refusal(output, "is also an input")
    if not os.path.isfile(output):
        return b""
    with open(output, "rb") as file:
        return file.read(most).strip()


def _refusal(output: str, reason: str) -> UsageError:
    return UsageError(f"{output} {reason}, and would be overwritten. Name another file.")

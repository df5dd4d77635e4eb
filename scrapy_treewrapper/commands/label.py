"""Label pages by clicking, in the browser. Start from the suggested table, or click a value and name its
field; the learner runs after every click and shows what it would extract.

PAGE is a file, a folder of saved pages, a URL, or a label file to continue. A URL is downloaded once, into
pages/ beside the label file. The label file is written at every change, and the wrapper when you save.
Continuing a label file brings back its pages, -o and --url-pattern.
"""

from __future__ import annotations

import argparse
import os
import shlex
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from scrapy.exceptions import UsageError
from scrapy.settings import Settings

from ..crawling.fetching.pagefiles import is_saved_page, is_url, read_page
from ..errors import LabelError, PageError, StoredFileError
from ..labeller.api import Api
from ..labeller.examples import marks_from
from ..labeller.resuming import State
from ..labeller.server import LabelServer
from ..labeller.sheet import Sheet
from ..labeller.workspace import Workspace
from ..labels.entry import SAVED_PAGES, LabelEntry
from ..labels.files import JSON_SUFFIXES, SPREADSHEET_SUFFIXES, read_entries
from ..privacy.masking import masked
from ..wrappers.base import WRAPPER_FILE
from ..wrappers.urls import UrlPatterns
from .arguments.curl import address_in_curl
from .arguments.outputs import check_output
from .arguments.pages import Downloader, add_url_pattern_argument, download_missing, page_names, save_page
from .new_process import in_new_process
from .reports.fit import settings_lines
from .reports.terminal import progress, report

EXAMPLE = """
scrapy treewrapper label 'https://shop.example/search?q=tea'
scrapy treewrapper label saved-pages/ --labels shop.jsonl -o wrappers/shop.json
scrapy treewrapper label shop.jsonl -o wrappers/shop.json
"""

DEFAULT_LABELS = Path("labels.jsonl")
MAX_UNLABELLED = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("pages", metavar="PAGE", nargs="*", help="a file, folder, URL or label file")
    add("--labels", metavar="FILE", help=f"the label file to continue or create (default: {DEFAULT_LABELS})")
    add("-o", "--output", metavar="WRAPPER", help="the wrapper file to write (default: beside the labels)")
    add_url_pattern_argument(parser)
    add("--port", type=int, default=0, help="the port to listen on, at 127.0.0.1 (default: any free one)")
    add("--no-browser", action="store_true", help="print the address without opening it")


def run(options: argparse.Namespace, settings: Settings) -> int:
    if options.curl and not options.pages:
        options.pages = address_in_curl(settings)
    if not 0 <= options.port < 2**16:
        raise UsageError("--port must be a number from 1 to 65535")
    workspace = open_workspace(options, settings)
    api = Api(workspace, _snippets(workspace), partial(_fetched, workspace.labels_path.parent, settings))
    with LabelServer(api, options.port) as server, suppress(KeyboardInterrupt):
        if workspace.labels_path.exists():  # Pages and options that are new are kept even with no click.
            with suppress(StoredFileError):  # Labels in a read-only folder can still be looked at.
                workspace.remember(workspace.marks)
        report(f"Labels are kept in {workspace.labels_path}.")
        verb = "replaces" if workspace.wrapper_path.exists() else "writes"
        report(f"Saving {verb} {workspace.wrapper_path}. Open this address, and press Ctrl-C here when done:")
        print(server.url, flush=True)
        if not options.no_browser:  # Some browsers return only when they are closed.
            threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
        server.serve_forever(poll_interval=0.1)
    workspace.close()
    _report_outcome(workspace)
    return 0


def open_workspace(options: argparse.Namespace, settings: Settings) -> Workspace:
    named = [name for name in options.pages if _is_label_file(name)]
    arguments = [name for name in options.pages if name not in named]
    if len(named) + bool(options.labels) > 1:
        raise UsageError("give one label file only")
    source = Path(options.labels or (named[0] if named else DEFAULT_LABELS))
    labels_path = _writable(source)
    state = State.read(labels_path)
    wrapper_path = Path(options.output or _default_output(source, state))
    if os.path.realpath(wrapper_path) == os.path.realpath(labels_path):
        raise UsageError("the label file and -o are the same file")
    url_patterns = options.url_pattern or state.url_patterns
    UrlPatterns(url_patterns or ())  # Refuse a bad pattern now, not after the labelling.

    must_exist = bool(named) or source != labels_path
    labelled = read_entries(source, may_be_empty=True) if must_exist or source.exists() else []
    folder = source.parent
    known = _with_remembered(labelled, state, folder)
    if not (options.labels or named):
        _refuse_another_site(known, arguments)
    new = _new_entries(page_names(arguments), known, folder)
    if not known and not new:
        raise UsageError("give a page to label: a file, a folder or a URL")
    entries = [*known, *new]
    check_output(options.output or str(wrapper_path), [source, *(entry.path(folder) for entry in entries)])
    for entry in new:
        if is_url(entry.page) and os.path.exists(entry.path(folder)):
            report(f"Using the copy of {entry.page} in {entry.path(folder)}. Delete it to download it again.")
    download_missing(entries, folder, Downloader(settings))

    sheets, examples = [], []
    labelled_pages = {entry.page for entry in labelled}
    for index, entry in enumerate(progress(entries, "Reading page")):
        is_labelled = entry.page in labelled_pages
        try:
            is_new_file = index >= len(known) and not is_url(entry.page)
            page = read_page(Path(entry.origin)) if is_new_file else entry.read_page(folder)
        except (PageError, LabelError) as error:
            if is_labelled or entry.origin in arguments:
                raise
            report(f"warning: {error}")  # One bad page in a crawl's sample leaves the others worth labelling.
            continue
        sheets.append(
            Sheet(entry.page if index < len(known) else _keyless_name(entry, folder), page, entry.url)
        )
        examples.append(entry.example_on(page) if is_labelled else None)
    if not sheets:
        raise PageError("None of the pages can be read.")
    marks = state.restored(marks_from(examples, sheets), sheets)
    return Workspace(sheets, marks, labels_path, wrapper_path, url_patterns)


def _default_output(source: Path, state: State) -> Path:
    if state.output and state.output.endswith(".json"):
        remembered = Path(os.path.normpath(source.parent / state.output))
        with suppress(StoredFileError):  # A name from a file never leads to replacing anything but a wrapper.
            if os.path.exists(remembered):
                WRAPPER_FILE.read(remembered)
            return remembered
    return source.with_name(
        "wrapper.json" if source.stem == DEFAULT_LABELS.stem else f"{source.stem}-wrapper.json"
    )


def _with_remembered(labelled: Sequence[LabelEntry], state: State, folder: Path) -> list[LabelEntry]:
    """The labelled pages, and the others that were open last time, in the order that they had."""
    entries = {
        page.page: LabelEntry(page.page, url=page.url, origin="An unlabelled page") for page in state.pages
    }
    for name, entry in list(entries.items()):
        if not os.path.exists(entry.path(folder)):  # Only what the user names is downloaded.
            del entries[name]
            if all(name != one.page for one in labelled):
                report(f"warning: {entry.path(folder)} was open last time, and is gone.")
    return list((entries | {entry.page: entry for entry in labelled}).values())


def _fetched(folder: Path, settings: Settings, url: str) -> Sheet:
    if not is_url(url):
        raise PageError(f"Cannot download {url}: an address must start with http:// or https://.")
    entry = LabelEntry(url, origin=url)
    if not os.path.exists(entry.path(folder)):
        in_new_process(save_page, settings, url, folder / SAVED_PAGES)
    return Sheet(_keyless_name(entry, folder), entry.read_page(folder))


def _keyless_name(entry: LabelEntry, folder: Path) -> str:
    """For the label file. An address with a key gives way to the page's copy, whose note has the address."""
    has_key = is_url(entry.page) and masked(entry.page) != entry.page and is_saved_page(entry.path(folder))
    return entry.path(folder).relative_to(folder).as_posix() if has_key else entry.page


def _is_label_file(name: str) -> bool:
    return not is_url(name) and name.lower().endswith((*JSON_SUFFIXES, *SPREADSHEET_SUFFIXES))


def _writable(source: Path) -> Path:
    """Where the labels go. A spreadsheet cannot hold counter-examples, so it is continued as JSON Lines."""
    if not _is_label_file(source.name):
        raise UsageError(f"a label file's name ends in .jsonl, .json or .csv, and {source} does not")
    if source.suffix.lower() not in SPREADSHEET_SUFFIXES:
        return source
    continued = source.with_suffix(".jsonl")
    if continued.exists():
        raise LabelError(
            f"{source} would be continued in {continued}, which exists. Give that file, or move it."
        )
    return continued


def _refuse_another_site(labelled: Sequence[LabelEntry], arguments: Sequence[str]) -> None:
    """The default label file may be left from other work, which these pages would spoil."""
    known = _hosts([entry.url or entry.page for entry in labelled])
    wanted = _hosts(arguments)
    if known and wanted and known.isdisjoint(wanted):
        raise LabelError(
            f"{DEFAULT_LABELS} holds labels for {min(known)}, not {min(wanted)}. Name a new file with "
            f"--labels FILE.jsonl, or add --labels {DEFAULT_LABELS} if the sites share a template."
        )


def _hosts(names: Sequence[str]) -> set[str]:
    hosts = set()
    for name in filter(is_url, names):
        with suppress(ValueError):
            hosts.add(urlsplit(name).hostname or "")
    return hosts


def _new_entries(names: Sequence[str], labelled: Sequence[LabelEntry], folder: Path) -> list[LabelEntry]:
    """Empty entries for the pages that the label file does not have yet."""
    seen = {os.path.realpath(entry.path(folder)) for entry in labelled}
    entries = []
    for name in names:
        entry = LabelEntry(name if is_url(name) else _relative(name, folder), origin=name)
        if (path := os.path.realpath(entry.path(folder) if is_url(name) else name)) not in seen:
            seen.add(path)
            entries.append(entry)
    if len(entries) > MAX_UNLABELLED:
        report(f"Opening the first {MAX_UNLABELLED} of {len(entries)} unlabelled pages.")
    return entries[:MAX_UNLABELLED]


def _relative(name: str, folder: Path) -> str:
    try:
        return Path(os.path.relpath(os.path.realpath(name), os.path.realpath(folder))).as_posix()
    except ValueError:  # On another drive.
        return os.path.abspath(name)


def _snippets(workspace: Workspace) -> list[tuple[str, str]]:
    snippets = [("Use it in any spider: add to settings.py", settings_lines(workspace.wrapper_path))]
    if url := next((sheet.page.url for sheet in workspace.sheets if is_url(sheet.page.url)), None):
        command = ["scrapy", "treewrapper", "crawl", str(workspace.wrapper_path), url, "-O", "items.csv"]
        snippets.append(("Or crawl with no code", shlex.join(command)))
    return snippets


def _report_outcome(workspace: Workspace) -> None:
    report()
    if workspace.backup:
        report(f"The earlier {workspace.wrapper_path} is kept as {workspace.backup}.")
    if workspace.saved is workspace.marks:
        report(f"Saved {workspace.wrapper_path}. To use it in a project's spiders, add to settings.py:")
        report(settings_lines(workspace.wrapper_path))
    elif workspace.done and workspace.marks.taught_fields():
        words = ["learn", str(workspace.labels_path), "-o", str(workspace.wrapper_path)]
        words += [part for pattern in workspace.url_patterns or () for part in ("--url-pattern", pattern)]
        command = f"scrapy treewrapper {shlex.join(words)}"
        report(f"The labels are kept, but their wrapper was not saved. To save it:\n{command}")

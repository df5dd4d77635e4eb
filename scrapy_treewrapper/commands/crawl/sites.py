"""Which wrapper each start page of a `crawl` gets, and where those that it finds are kept."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from scrapy.exceptions import UsageError

from ...errors import TreeWrapperError
from ...wrappers import Wrapper
from ...wrappers.urls import host_of
from ..arguments.starts import Start

#: The column that says where a record is from, in a crawl of several sites.
SITE_FIELD = "site"


def by_site(starts: Iterable[Start]) -> dict[str, list[Start]]:
    sites: dict[str, list[Start]] = {}
    for start in starts:
        sites.setdefault(start.site, []).append(start)
    return sites


def detail_file(list_file: str, link: str, is_in_folder: bool) -> str:
    """For the wrapper of a link's pages. Among a folder's own, it would be taken for a start page's."""
    path, field = Path(list_file), re.sub(r"[^\w-]", "_", link)
    return str(path.parent / ("details" if is_in_folder else "") / f"{path.stem}_{field}.json")


def is_folder(saved: str | None) -> bool:
    return saved is not None and (saved.endswith(("/", "\\")) or Path(saved).is_dir())


def files_for(sites: Sequence[str], saved: str | None, own_folder: str) -> dict[str, str]:
    """By site, the file for its wrapper. `saved` is the user's file or folder, if there is one."""
    if len(sites) == 1 and not is_folder(saved):
        return {sites[0]: saved or str(Path(own_folder, "suggested.json"))}
    if saved and not is_folder(saved) and (Path(saved).exists() or saved.lower().endswith(".json")):
        raise UsageError("each site gets a wrapper of its own, so give --save-wrapper a folder")
    files: dict[str, str] = {}
    for site in sites:
        name = re.sub(r"[^\w-]", "_", site)
        while (file := str(Path(saved or own_folder, f"{name}.json"))) in files.values():
            name += "_"
        files[site] = file
    return files


def by_patterns(start: Start, wrappers: Mapping[str, Wrapper], folder: str) -> list[str]:
    """The files of the wrappers that apply. A form or a sitemap leads to other addresses of its site."""
    url = start.call.url
    own = {file: one for file, one in wrappers.items() if start.site in map(host_of, one.url_patterns)}
    if start.form:
        files = [file for file, one in own.items() if one.reads_lists]
    elif re.search(r"sitemap|robots\.txt$|\.xml(\.gz)?$", url):
        files = list(own)
    else:
        files = []
    if files := files or [file for file, one in wrappers.items() if one.applies_to(url)]:
        return files
    patterns = ", ".join(pattern for one in wrappers.values() for pattern in one.url_patterns)
    raise TreeWrapperError(
        f'No wrapper in {folder} applies to {url}. Their "urls" are: {patterns}. '
        "Add the address to one of them, or make a wrapper for it with `suggest`."
    )

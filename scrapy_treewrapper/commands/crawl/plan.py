"""The wrappers of a `crawl`: those that it was given, and those that a first look must find."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from contextlib import closing
from hashlib import sha256
from pathlib import Path

from scrapy.exceptions import UsageError
from scrapy.settings import Settings

from ...crawling.changes.store import Store
from ...crawling.reading.catalogue import name_of
from ...crawling.settings.locations import read_all_stored
from ...wrappers import Wrapper, load, loads
from ...wrappers.base import WRAPPER_FILE
from ..arguments.outputs import check_output, save
from ..arguments.starts import Start
from .sites import by_patterns, by_site, detail_file, files_for, is_folder

#: Stands among the remembered wrappers' files after a run that was not whole.
_FAILED = "failed"


class Plan:
    """Wrappers go by their files. Those that are found go into `own_folder`, unless the user keeps them."""

    def __init__(self, starts: Sequence[Start], options: argparse.Namespace, own_folder: str) -> None:
        self.starts, self._options, self._own_folder = starts, options, own_folder
        self._wrappers: dict[str, Wrapper] = {}
        self._has_memory = False
        #: The fields to follow that have no wrapper.
        self._bare_links = [argument for argument in options.follow if "=" not in argument]
        if given := options.wrapper:
            self._wrappers = {file: loads(data, file) for data, file in read_all_stored(given, WRAPPER_FILE)}
            is_one = given in self._wrappers
            #: For each start. It has none if no records were found on its site.
            self.files = [[given] if is_one else by_patterns(one, self._wrappers, given) for one in starts]
        else:
            by_name = files_for(list(by_site(starts)), options.save_wrapper, own_folder)
            self.files = [[by_name[start.site]] for start in starts]
        inputs = [*(follow.partition("=")[2] for follow in options.follow), *filter(None, [options.like])]
        for file in self._missing:
            check_output(file, inputs)

    @property
    def start_files(self) -> list[str]:
        return list(dict.fromkeys(file for files in self.files for file in files))

    @property
    def used(self) -> dict[str, Wrapper]:
        return {file: self._wrappers[file] for file in self.start_files}

    @property
    def _file_by_site(self) -> dict[str, str]:
        return {start.site: ones[0] for start, ones in zip(self.starts, self.files, strict=True)}

    @property
    def _missing(self) -> list[str]:
        details = [self._detail_file(file, link) for file in self.start_files for link in self._bare_links]
        return [file for file in (*self.start_files, *details) if file not in self._wrappers]

    def _detail_file(self, file: str, link: str) -> str:
        saved = self._options.save_wrapper
        beside = file if saved else str(Path(self._own_folder, f"{name_of(file)}.json"))
        return detail_file(beside, link, bool(saved) and (is_folder(saved) or saved != file))

    def find_missing(self, settings: Settings, is_resumed: bool) -> None:
        remembered = {}
        if self._remembers:
            with closing(Store(self._options.changes)) as store:
                remembered = store.wrappers_of(self._name)
        self._has_memory, has_failed = bool(remembered), remembered.pop(_FAILED, None) is not None
        for name, data in remembered.items():
            Path(self._own_folder, Path(name).name).write_bytes(data)
        kept = [file for file in self._missing if (is_resumed or remembered) and Path(file).exists()]
        self._wrappers |= {file: load(file) for file in kept}
        if has_failed and not is_resumed:
            self._repair(settings)
        if self._missing and not kept:
            from .suggestion import suggested_wrappers  # Other crawls need no learner.

            files = self._file_by_site
            given = {site: self._wrappers[file] for site, file in files.items() if file in self._wrappers}
            found = suggested_wrappers(self.starts, given, self._bare_links, self._options, settings)
            for site, (wrapper, details) in found.items():
                new = {self._detail_file(files[site], link): one for link, one in details.items()}
                for file, one in (new if given else {files[site]: wrapper} | new).items():
                    save(one.save, file)
                    self._wrappers[file] = one
        self.files = [[file for file in files if file in self._wrappers] for files in self.files]

    def _repair(self, settings: Settings) -> None:
        """The wrappers that the last run failed with. A new look at the site would give other columns."""
        from .suggestion import Found, repaired_wrappers  # Other crawls need no learner.

        files = self._file_by_site
        details = {
            site: {link: self._detail_file(file, link) for link in self._bare_links}
            for site, file in files.items()
            if file in self._wrappers
        }
        old = {
            site: Found(
                self._wrappers[files[site]], {link: self._wrappers[one] for link, one in ones.items()}
            )
            for site, ones in details.items()
        }
        for site, new in repaired_wrappers(
            self.starts, old, self._bare_links, self._options, settings
        ).items():
            own = {} if self._options.wrapper else {files[site]: new.wrapper}
            for file, one in (own | {details[site][link]: one for link, one in new.details.items()}).items():
                one.save(file)
                self._wrappers[file] = one

    def remember(self, is_working: bool) -> None:
        """Changes can be told only if the columns stay the same. Wrappers that never worked are not kept."""
        if self._remembers and (is_working or self._has_memory):
            found = (Path(file) for file in self._wrappers if Path(file).parent == Path(self._own_folder))
            files = {file.name: file.read_bytes() for file in found} | ({} if is_working else {_FAILED: b""})
            with closing(Store(self._options.changes)) as store:
                store.keep_wrappers(self._name, files)

    @property
    def _remembers(self) -> bool:
        options = self._options
        return bool(
            options.changes and not options.save_wrapper and (self._bare_links or not options.wrapper)
        )

    @property
    def _name(self) -> str:
        choices = [
            getattr(self._options, name) for name in ("wrapper", "list", "like", "keep", "rename", "follow")
        ]
        return sha256(repr([sorted(start.key for start in self.starts), choices]).encode()).hexdigest()

    def links_to_follow(self) -> dict[str, str]:
        """The wrapper file for each WRAPPER.FIELD. A field may also be one of a wrapper followed earlier."""
        files, follow = self.start_files, dict[str, str]()
        for argument in self._options.follow:
            field, has_wrapper, path = argument.partition("=")
            if not field or (has_wrapper and (not path or Path(path).is_dir())) or field.endswith(".json"):
                raise UsageError(
                    f"--follow takes FIELD or FIELD=WRAPPER, such as link=product.json, not {argument}"
                )
            if not has_wrapper:
                follow |= {f"{name_of(file)}.{field}": self._detail_file(file, field) for file in files}
            elif any(field.startswith(f"{name_of(earlier)}.") for earlier in [*files, *follow.values()]):
                follow[field] = path
            elif len(files) > 1:
                raise UsageError(
                    "with several wrappers, say whose link to follow, as in --follow "
                    f"{name_of(files[0])}.{argument}"
                )
            else:
                follow[f"{name_of(files[0])}.{field}"] = path
        return follow

    def advice(self, is_working: bool) -> list[str]:
        """On keeping what was found."""
        if self._has_memory and not is_working:
            return [
                f"The wrapper is in {self._options.changes}. If it no longer fits, the next run repairs it."
            ]
        if self._options.wrapper or self._remembers:
            return []
        from .suggestion import keeping_advice

        lines = [keeping_advice(self.starts, self._options)]
        for key, file in self.links_to_follow().items():
            if self._options.save_wrapper and file in self._wrappers:
                lines.append(f"To follow the same way again, add --follow {key}={file}")
        return lines

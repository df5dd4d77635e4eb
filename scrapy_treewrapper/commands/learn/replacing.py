"""When `learn` mends: the new wrapper must do all that the one that it replaces did.

Known values teach the fields that they can. A repair of the old wrapper labels the others.
"""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from functools import cached_property

from ...documents.page import Page
from ...errors import TreeWrapperError
from ...examples.example import Example, LabelledRecord, labelled_fields
from ...examples.pairing import Extracted
from ...induction.repairing import mend
from ...labels.entry import revised
from ...labels.extracted import as_labels
from ...labels.feed_examples import MAX_RECORDS_ON_A_PAGE
from ...labels.old_fields import as_the_wrapper_gives, working_fields
from ...wrappers import Wrapper
from ...wrappers.renaming import keeping, shaped_like
from ...wrappers.tree import TreeWrapper
from ..reports.comparison import Comparison, change_lines, is_among, lost_fields
from ..reports.tables import cell
from ..reports.terminal import report, show_status


class Replacement:
    """`examples` have all the known values, on today's pages. `others` are more of today's pages."""

    def __init__(
        self, old: Wrapper, examples: Sequence[Example], others: Sequence[Page], options: argparse.Namespace
    ) -> None:
        self._old, self._options = old, options
        self.examples = [
            revised(example, records=[as_the_wrapper_gives(record, old) for record in example.records])
            for example in examples
        ]
        self._pages = [*(example.page for example in examples), *others]
        self._known = [record for example in self.examples for record in example.records]
        #: With --field, the user has said which fields are wanted.
        self.wanted = [n for n in working_fields(old) if not options.field or is_among(n, options.field)]
        self._placed: list[str] = []
        self._placed_the_link = False

    @cached_property
    def _mended(self) -> Wrapper | None:
        show_status("Repairing")
        try:
            return mend(self._old, self._pages, self._known).wrapper
        except TreeWrapperError as error:
            report(f"warning: {self._options.output} cannot be repaired from these pages. {error}")
            return None

    def completed(self, taught: list[Example]) -> list[Example] | None:
        """`taught`, with labels for the wanted fields that it lacks. None if there are none to add."""
        labelled = labelled_fields(taught)
        missing = [name for name in self.wanted if name not in labelled]
        if not missing or self._mended is None:
            return None
        self._placed = [name for name in missing if name in working_fields(self._mended)]
        if not self._placed:
            return None
        by_source = {example.page.source: example for example in taught}
        examples = [
            by_source.get(one.page.source) or Example(one.page, [], origin=one.origin)
            for one in self.examples
        ]
        return [one for example in examples if (one := self._filled(example, self._mended)).records] or None

    def _filled(self, example: Example, mended: Wrapper) -> Example:
        found = [
            {
                name: value
                for name, value in as_labels(record, mended.html_fields).items()
                if not self._options.field or name in self._options.field
            }
            for record in mended.extract(example.page)
        ]
        partners = Extracted(found, example.page, ()).pair(example.records, False)

        def placed_in(record: LabelledRecord) -> LabelledRecord:
            return {name: v for name, v in record.items() if any(is_among(p, [name]) for p in self._placed)}

        records = [
            record | placed_in(found[partners[number]]) if number in partners else record
            for number, record in enumerate(example.records)
        ]
        if len(partners) == len(records):  # Otherwise the repair misses known records, and may misread more.
            shown = {name for record in records for name in record}
            others = (record for number, record in enumerate(found) if number not in partners.values())
            records += [r for r in others if placed_in(r).keys() - shown][:MAX_RECORDS_ON_A_PAGE]
        return revised(example, records=[as_the_wrapper_gives(record, self._old) for record in records])

    def check(self, wrapper: Wrapper) -> list[str]:
        """The fields that are lost with the user's word. Any other loss is an error."""
        return lost_fields(self.wanted, wrapper, self._options.may_lose, self._options.output)

    def finished(self, wrapper: Wrapper) -> Wrapper:
        """With the old order of fields, and a next-page link if the old wrapper had one."""
        old = self._old
        if isinstance(wrapper, TreeWrapper) and isinstance(old, TreeWrapper) and self.wanted:
            names = [name for name in old.fields if name in (self._options.field or old.fields)]
            wrapper = shaped_like(wrapper, keeping(old, names))
        if wrapper.has_next_page or not old.has_next_page:
            return wrapper
        link = old.setting.next_link
        if not any(map(old.onward, self._pages)) and self._mended:
            link = self._mended.setting.next_link or link
            self._placed_the_link = link != old.setting.next_link
        return wrapper.with_setting(wrapper.setting._replace(next_link=link))

    def guesses(self, wrapper: Wrapper) -> list[str]:
        """What a repair placed, unless it reads just what the old wrapper does."""
        old, new = (
            [record for page in self._pages for record in w.extract(page)] for w in (self._old, wrapper)
        )
        moved = [
            f'"{name}"'
            for name in self._placed
            if [cell(record, name) for record in old] != [cell(record, name) for record in new]
        ]
        # Where the records have not moved, the old link may only be absent from these pages.
        return ["the next-page link"] if self._placed_the_link and old == new else moved

    def paragraphs(self, wrapper: Wrapper) -> list[list[str]]:
        """What the user should look at before the wrapper is deployed."""
        lost = self.check(wrapper)
        comparison = Comparison(self._old, wrapper, self._pages, self._known)
        placed = [comparison.field(name) for name in self._placed if name not in lost]
        placed += comparison.next_link() if self._placed_the_link else []
        heading = "These were placed by a repair, not by known values, so check them:"
        warnings = [f'warning: the field "{name}" is lost, and gives no values.' for name in lost]
        if self._old.has_next_page and not any(map(wrapper.onward, self._pages)):
            warnings.append(
                "warning: the next-page link is on none of these pages, so its rule is kept as it was. "
                "Unless they are the last pages of their lists, add --next-page."
            )
        return [
            [heading] if placed else [],
            *map(change_lines, placed),
            warnings,
        ]

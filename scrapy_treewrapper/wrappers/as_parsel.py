"""A Tree-Wrapper as Python for plain parsel: its XPath selectors, and the few helpers that they need."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files

from ..documents.text import BLOCKS, HIGHLIGHTS
from ..errors import TreeWrapperError
from ..values.figures import NUMBER
from .cuts import cut_pattern, split_pattern
from .model import BETWEEN, COLUMN, ELEMENT, ORDER, PAGE, Field, Group, Layout, Rule
from .next_link import NextLink
from .paths import OPEN, Path, tests_in
from .reading import Reading
from .xpath import attribute_xpath, to_xpath

_SOURCES = ("text", "unclipped text", "own text", "text after", "html", "lines", "text nodes", "picture")
_PLAINER = (
    "# Unlike the wrapper, plain XPath also reads hidden text, former prices, badges and placeholders of\n"
    "# lazy pictures. It takes the first number for a price, and knows only its usual spellings: not\n"
    "# (3,150), 12€34 or -R$ 5. It does not clean links, follows neither respelled captions nor merged\n"
    "# table cells, and has no spare rules.\n"
)


def parsel_code(group: Group, next_link: NextLink | None, reads_data: bool) -> str:
    """Fields that XPath cannot express are left out, and a comment names them."""
    layout = group.layout
    fields = [field for field in group.fields if _is_expressible(field)]
    if reads_data or not all(map(_is_xpath, layout.paths)) or all(field.is_shared for field in fields):
        raise TreeWrapperError(
            "Plain XPath cannot express this wrapper, which reads JSON, comments, inner records or typed "
            "values. Without --xpath, `show` tells its rules in words."
        )
    names = {field.name for field in fields}
    layout = replace(
        layout,
        required=tuple(name for name in layout.required if name in names),
        usual=tuple(name for name in layout.usual if name in names),
    )
    code = _columns(fields) if layout.kind in (ORDER, COLUMN) else _records(layout, fields)
    left_out = [field.name for field in group.fields if field.name not in names]
    if next_link is not None and not next_link.parameter and _is_expressible(next_link.field):
        code += f'\n\n\ndef next_page(page, url=""):\n    return {_field(next_link.field, "page")}'
    elif next_link is not None:
        left_out.append("next_page")
    notes = "" if all(rule.reading.hidden for field in fields for rule in field.rules) else _PLAINER
    if left_out:
        notes += f"# Left out, because plain XPath cannot express them: {', '.join(map(repr, left_out))}\n"
    return notes + _with_helpers(code)


def _is_expressible(field: Field) -> bool:
    return (
        bool(field.rules)
        and not field.tally
        and all(
            _is_xpath(path)
            and (reading.source == "text" or not reading.without)
            and (reading.source in _SOURCES or reading.source.startswith("@"))
            and reading.type.name in ("text", "link", "number")
            and not reading.excepted
            for path, reading, _ in field.rules
        )
    )


def _is_xpath(path: Path) -> bool:
    return all(step.axis != OPEN for step in path) and not any(
        test.kind == "form" or (test.kind == "column" and test.number) for test in tests_in(path)
    )


def _records(layout: Layout, fields: Sequence[Field]) -> str:
    found = f"page.xpath({_union(layout.paths)})"
    if layout.kind == PAGE:
        found = "[page]"
    elif layout.kind != ELEMENT:
        found = (
            f"runs(page, [{', '.join(_union([path]) for path in layout.paths)}], {layout.kind == BETWEEN})"
        )
    own = [field.name for field in fields if not field.is_shared]
    tests = [f"has(item, {own!r})", *(f"has(item, {[name]!r})" for name in layout.required)]
    usual = f"2 * has(item, {list(layout.usual)!r})"
    if layout.landmarks:
        marks = (
            f"2 * sum(bool(page.xpath(path)) for path in {[_xpath(p, 'page') for p in layout.landmarks]!r})"
        )
        tests.append(f"({usual} > {len(layout.usual)} or {marks} >= {len(layout.landmarks)})")
    elif layout.usual:
        tests.append(f"{usual} >= {len(layout.usual)}")
    return "\n".join(
        [
            'def records(page, url=""):',
            '    """`page` is a parsel Selector or a Scrapy response, and `url` is its address."""',
            f"    for record in {found}:",
            "        item = {",
            *(
                f"            {field.name!r}: {_field(field, 'page' if layout.kind == PAGE else 'record')},"
                for field in fields
            ),
            "        }",
            f"        if {' and '.join(tests)}:",
            "            yield item",
        ]
    )


def _columns(fields: Sequence[Field]) -> str:
    return "\n".join(
        [
            'def columns(page, url=""):',
            '    """Values from the whole page, which the wrapper groups into records by their order."""',
            "    return {",
            *(f"        {field.name!r}: {_all_values(field, 'page')}," for field in fields),
            "    }",
        ]
    )


def _field(field: Field, scope: str) -> str:
    if field.is_list:
        return _all_values(field, "page" if field.is_shared else scope)
    if field.is_shared:
        paths = _union([rule.path for rule in field.rules])
        return f"first({_values(field.rules[0].reading, f'above(record, page.xpath({paths}))')})"
    return f"first({', '.join(_rule(rule, scope) for rule in field.rules)})"


def _all_values(field: Field, scope: str) -> str:
    paths_by_reading: dict[Reading, list[Path]] = {}
    for rule in field.rules:
        paths_by_reading.setdefault(rule.reading, []).append(rule.path)
    return " + ".join(
        _values(reading, f"{scope}.xpath({_union(paths, scope)})")
        for reading, paths in paths_by_reading.items()
    )


def _rule(rule: Rule, scope: str) -> str:
    return _values(rule.reading, f"{scope}.xpath({_union([rule.path], scope)})")


def _values(reading: Reading, nodes: str) -> str:
    if reading.source.startswith("@") or reading.source == "picture":
        attribute = "src" if reading.source == "picture" else reading.source[1:]
        code = f"clean({nodes}.xpath({attribute_xpath(attribute)!r}).getall())"
    else:
        arguments = [
            nodes,
            *([str(reading.pick)] if reading.pick else []),
            *([_union(reading.without, "record")] if reading.without else []),
        ]
        code = f"{reading.source.replace(' ', '_')}({', '.join(arguments)})"
    for cut in reading.cuts:
        code = f"cut({code}, {cut_pattern(cut)!r})"
    if reading.split:
        code = f"split({code}, {split_pattern(reading.split)!r})"
    if reading.type.name == "link":
        return f"links({code}, page, url)"
    decimal_mark = reading.type.options().get("decimal_mark")
    return f"numbers({code}, {decimal_mark!r})" if reading.type.name == "number" else code


def _union(paths: Sequence[Path], scope: str = "page") -> str:
    return repr(" | ".join(_xpath(path, scope) for path in paths))


def _xpath(path: Path, scope: str) -> str:
    xpath = to_xpath(path)
    return re.sub("^descendant-or-self::", "//", xpath) if scope == "page" else xpath


def _with_helpers(code: str) -> str:
    """`code` after the imports and before the definitions that it uses, directly or not."""
    imports, *helpers = files(__package__).joinpath("parsel_helpers.txt").read_text("utf-8").split("\n\n\n")
    constants = {"BLOCKS": " ".join(sorted(BLOCKS)), "HIGHLIGHTS": " ".join(sorted(HIGHLIGHTS))}
    parts = {re.findall(r"def (\w+)", helper)[0]: helper.strip() for helper in helpers}
    parts |= {name: f"{name} = set({words!r}.split())" for name, words in constants.items()}
    parts["NUMBER"] = f"NUMBER = {NUMBER!r}"
    used = [code]
    for part in used:  # Grows while it is read.
        used += [parts.pop(name) for name in dict.fromkeys(_names_in(part)) if name in parts]
    names = {name for part in used for name in _names_in(part)}
    needed = [line for line in imports.splitlines() if line.split()[-1] in names]
    return "\n\n\n".join(["\n".join(needed), *used]).strip()


def _names_in(code: str) -> list[str]:
    outside_strings = re.sub(r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\"""", "", code)
    return re.findall(r"(?<![\w.])[A-Za-z_]\w*", outside_strings)

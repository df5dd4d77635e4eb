"""Which parts may load which. docs/development/code-map.md gives the reasons."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

import scrapy_treewrapper as tw
from benchmarks.generated import Site

PACKAGE = Path(tw.__file__).parent
FOUNDATIONS = {"errors", "privacy", "storage", "judgement", "documents", "values"}
#: The parts that work without Scrapy, and the other parts that each may import.
CORE = dict.fromkeys(FOUNDATIONS, ()) | {
    "forms": (),
    "paging": ("forms",),
    "health": ("paging",),
    "wrappers": ("paging", "health"),
    "examples": ("paging", "wrappers"),
    "template": ("health", "wrappers"),
    "induction": ("paging", "health", "wrappers", "examples", "template"),
    "relevance": (),
    "rewriting": (),
}
FETCHING = ("scrapy", "twisted", "socket", "http", "urllib.request", "requests")
LEARNING = {"examples", "template", "induction", "labels", "labeller"}


def imports_in(node, package):
    """Every module that the code can import, also inside functions, but not those named only for types."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        module = resolve_name("." * node.level + (node.module or ""), package)
        yield from (f"{module}.{alias.name}" for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imports_in(child, package)


def imported_by(part):
    files = [*PACKAGE.glob(f"{part}.py"), *PACKAGE.glob(f"{part}/**/*.py")]
    assert files
    return {
        name
        for file in files
        for name in imports_in(
            ast.parse(file.read_bytes()), ".".join(file.relative_to(PACKAGE.parent).parent.parts)
        )
    }


def own_parts(modules):
    return {name.split(".")[1] for name in modules if name.startswith("scrapy_treewrapper.")}


def loaded_by(code, *arguments):
    program = f"{code}\nimport sys\nprint(*sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", program, *arguments], capture_output=True, text=True, timeout=120
    )
    assert run.returncode == 0, run.stderr
    return set(run.stdout.split())


@pytest.mark.parametrize("part", sorted(CORE))
def test_the_core_needs_no_scrapy_and_fetches_nothing(part):
    modules = imported_by(part)
    assert own_parts(modules) <= {part, *FOUNDATIONS, *CORE[part]}
    assert not [name for name in modules for banned in FETCHING if f"{name}.".startswith(f"{banned}.")]


def test_only_the_commands_import_the_commands_and_the_labeller():
    parts = {file.relative_to(PACKAGE).parts[0].removesuffix(".py") for file in PACKAGE.rglob("*.py")}
    for part in parts - {"commands"}:
        assert not own_parts(imported_by(part)) & ({"commands", "labeller"} - {part}), part


def test_importing_the_package_loads_no_library():
    modules = loaded_by("import scrapy_treewrapper")
    assert own_parts(modules) == {"errors", "privacy"}
    assert not modules & {"scrapy", "lxml", "numpy"}


def test_the_entry_point_that_every_scrapy_command_loads_stays_light():
    added = loaded_by("from scrapy_treewrapper.commands import Command") - loaded_by("import scrapy.commands")
    assert own_parts(added) == {"commands", "errors", "privacy"}
    assert {name.split(".")[0] for name in added} <= {"scrapy_treewrapper", *sys.stdlib_module_names}


CRAWL = """
import sys
from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess

process = AsyncCrawlerProcess({
    "ADDONS": {"scrapy_treewrapper.Addon": 500},
    "TREEWRAPPER_WRAPPERS": [sys.argv[1]],
    "TREEWRAPPER_REPAIR": "use",  # Even so, a healthy page has no need of one.
    "TREEWRAPPER_FAILED_PAGES_DIR": sys.argv[2] + ".failed",
    "FEEDS": {sys.argv[2]: {"format": "csv"}},
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
})
process.crawl(type("Shop", (Spider,), {"name": "shop", "parse": lambda *_: None}), start_urls=sys.argv[3:])
process.start()
"""


@pytest.mark.parametrize("method", ["tree", "tree-classic", "lr"])
def test_a_crawl_loads_no_learner(method, site, tmp_path):
    page = Site(0, "table").page(0, records=2)
    titles = [{"title": record["title"]} for record in page.records]
    tw.learn([tw.Example(page.html, titles)], method=method).save(tmp_path / "wrapper.json")
    site.pages["/"] = page.html
    modules = loaded_by(CRAWL, tmp_path / "wrapper.json", tmp_path / "items.csv", site.url())
    assert titles[1]["title"] in (tmp_path / "items.csv").read_text("utf-8")
    assert not own_parts(modules) & {*LEARNING, "commands"}

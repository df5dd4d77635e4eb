"""`scrapy treewrapper SUBCOMMAND`. Every scrapy command imports this module, so it stays light.

A subcommand is the module of its name (`classify train` is `classify_train`), imported only when it runs.
It has a docstring (the text of its `--help`), `EXAMPLE`, `add_arguments(parser)` and
`run(options, settings)`, which returns the exit status, and adds to `options.facts` what `--json` prints.
"""

from __future__ import annotations

import argparse
import io
import logging
import sys
from contextlib import redirect_stdout
from importlib import import_module
from typing import NoReturn

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError
from scrapy.settings import BaseSettings, default_settings
from scrapy.utils.conf import arglist_to_dict

from ..errors import TreeWrapperError
from ..privacy.masking import MaskedRecord, masked
from .reports.terminal import discard_output, print_json, report

SUBCOMMANDS = {
    "suggest": "Find the records of pages with no labels, and write a wrapper",
    "learn": "Learn a wrapper from labelled pages, and report how well it fits",
    "label": "Label pages by clicking, in the browser",
    "extract": "Print the records of files or URLs as JSON Lines",
    "crawl": "Crawl with no spider code, or even no wrapper, following the next-page link",
    "check": "Score a wrapper against labels",
    "repair": "Mend a wrapper from pages whose design has changed",
    "show": "Print a wrapper's rules, in words or as XPath",
    "keywords": "Print the relevance vectors of pages",
    "rank": "Put pages or items in order of how well they match a topic",
    "classify": "Train or apply a page classifier",
    "rewrite": "Learn or apply rules that rewrite HTML or XML",
}
ACTIONS = {
    "classify": {"train": "Train a classifier from labelled pages", "predict": "Print the class of pages"},
    "rewrite": {"learn": "Learn rules from before-and-after examples", "apply": "Rewrite a file with rules"},
}
_OFFLINE = ("show", "rewrite")
_REPORTING = ("suggest", "learn", "check", "repair", "crawl")
_INTERRUPTED = 130


class Command(ScrapyCommand):
    # A subcommand that downloads starts its own process, so the others need no reactor.
    requires_crawler_process = False

    def syntax(self) -> str:
        return "SUBCOMMAND [options]"

    def short_desc(self) -> str:
        return "Learn scrapers from example values, and apply them"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        self._add_scrapy_options(parser)
        parser.formatter_class = argparse.RawTextHelpFormatter
        listing = _listing(SUBCOMMANDS)
        parser.add_argument("subcommand", metavar="SUBCOMMAND", nargs="?", choices=SUBCOMMANDS, help=listing)
        parser.add_argument("arguments", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
        parser.epilog = 'Use "scrapy treewrapper SUBCOMMAND --help" for its options and an example.'

    def _add_scrapy_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        for action in parser._actions:
            if action.dest == "loglevel":  # Scrapy's help names a default that does not hold here.
                action.help = "show Scrapy's log from this level, such as DEBUG"
                action.type = str.upper

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        if args:
            raise UsageError(f"unrecognized arguments: {' '.join(args)}")
        if opts.subcommand is None:
            raise UsageError
        words = [opts.subcommand]
        if opts.subcommand in ACTIONS:
            words.append(_take_action(opts.subcommand, opts.arguments))
        try:
            module = import_module("." + "_".join(words), __name__)
            from .arguments.curl import add_curl_argument
        except KeyboardInterrupt:
            sys.exit(_INTERRUPTED)
        parser = _parser(" ".join(words), module.__doc__, module.EXAMPLE)
        module.add_arguments(parser)
        if opts.subcommand not in _OFFLINE:
            add_curl_argument(parser)
        if opts.subcommand in _REPORTING:
            parser.add_argument("--json", action="store_true", help="print the report as one line of JSON")
        self._add_scrapy_options(parser)
        parser.parse_intermixed_args(opts.arguments, namespace=opts)
        assert self.settings is not None
        try:
            super().process_options(args, opts)
            _check_scrapy_settings(self.settings, arglist_to_dict(opts.set))
        except (UsageError, OSError) as error:
            parser.error(str(error))
        self._subcommand, self._parser = module, parser

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):  # JSON is UTF-8, whatever the terminal's locale.
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        logging.setLogRecordFactory(MaskedRecord)  # Scrapy's own messages name addresses too.
        opts.facts = {"error": None}
        if not getattr(opts, "json", False):
            return self._run(opts)
        with redirect_stdout(sys.stderr):
            self._run(opts)
        return print_json({"status": self.exitcode, **opts.facts})

    def _run(self, opts: argparse.Namespace) -> None:
        try:
            if getattr(opts, "curl", None):
                from .arguments.curl import use_curl

                assert self.settings is not None
                use_curl(opts.curl, self.settings)
            self.exitcode = self._subcommand.run(opts, self.settings)
            sys.stdout.flush()
        except UsageError as error:
            self._parser.error(str(error))
        except TreeWrapperError as error:
            report(f"error: {error}")
            opts.facts["error"] = masked(str(error))
            self.exitcode = 1
        except KeyboardInterrupt:
            report("Interrupted.")
            self.exitcode = _INTERRUPTED
        except BrokenPipeError:  # As in `... | head`: the reader has all that it wants.
            discard_output()
        except OSError as error:  # A full disk, or a log file that cannot be opened.
            if sys.stdout is not sys.stderr:
                discard_output()
            opts.facts["error"] = f"{error.filename or 'Cannot go on'}: {error.strerror or error}."
            report(f"error: {opts.facts['error']}")
            self.exitcode = 1


def _check_scrapy_settings(settings: BaseSettings, given: dict[str, str]) -> None:
    """Scrapy answers a mistyped value with a traceback from deep inside the crawl."""
    level = settings["LOG_LEVEL"]
    if isinstance(level, str) and not isinstance(logging.getLevelName(level), int):
        raise UsageError(f"the log level is DEBUG, INFO, WARNING, ERROR or CRITICAL, not {level}")
    for name, value in given.items():
        default = getattr(default_settings, name, None)
        if isinstance(default, int | float):
            is_flag = isinstance(default, bool)
            try:
                settings.getbool(name) if is_flag else settings.getfloat(name)
            except ValueError:
                wanted = "True or False" if is_flag else "a number"
                raise UsageError(f"{name} must be {wanted}, not {value!r}") from None


def _take_action(subcommand: str, arguments: list[str]) -> str:
    """Remove the second word of a two-word subcommand from `arguments`, and return it."""
    actions = ACTIONS[subcommand]
    parser = _parser(
        subcommand, SUBCOMMANDS[subcommand], f"scrapy treewrapper {subcommand} {min(actions)} --help"
    )
    parser.add_argument("action", metavar="ACTION", choices=actions, help=_listing(actions))
    parser.formatter_class = argparse.RawTextHelpFormatter
    parser.parse_args(arguments[:1])
    return arguments.pop(0)


def _listing(summaries: dict[str, str]) -> str:
    return "\n".join(f"{name:9} {summary}" for name, summary in summaries.items())


def _parser(name: str, description: str | None, example: str) -> argparse.ArgumentParser:
    from scrapy.cmdline import ScrapyArgumentParser  # It takes the `-:csv` of `-o -:csv` for a value.

    class Parser(ScrapyArgumentParser):
        def error(self, message: str) -> NoReturn:
            super().error(masked(message))

    return Parser(
        prog=f"scrapy treewrapper {name}",
        description=description,
        epilog="example:\n" + "\n".join(f"  {line}" for line in example.strip().splitlines()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )

"""What every benchmark needs: a command line, clocks, and Markdown tables."""

import argparse
import gc
import resource
import sys
import time
import tracemalloc
import warnings

import scrapy_treewrapper as tw


def command_line(description):
    return argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )


def run(main):
    warnings.simplefilter("ignore", UserWarning)  # Wrappers that miss their labels are expected here.
    try:
        main()
    except tw.TreeWrapperError as error:
        sys.exit(f"error: {error}")


def timed(work, *arguments, **options):
    """The result, and the seconds of CPU time. Only this thread counts, as numpy's idle ones spin."""
    started = time.thread_time()
    result = work(*arguments, **options)
    return result, time.thread_time() - started


def best_seconds(work, *arguments, repeats=3):
    return min(timed(work, *arguments)[1] for _ in range(repeats))


def beside_parse(work, new_response, repeats=3):
    """The work's result, its best seconds, and those of the parse alone.

    The two take turns, and each run starts with old trees collected. Otherwise the one that runs first
    pays for memory that the other reuses. Each run gets a new response, as a response keeps its tree.
    """

    def on_fresh(job):
        gc.collect()
        gc.freeze()  # Keeps the next collection short.
        return timed(job, new_response())

    parses, runs = zip(*((on_fresh(parse_alone), on_fresh(work)) for _ in range(repeats)), strict=True)
    return runs[0][0], min(seconds for _, seconds in runs), min(seconds for _, seconds in parses)


def parse_alone(response):
    return response.selector.type


def peak_bytes(work, *arguments):
    """The most that Python and numpy held for the work. The parser's own tree is not counted."""
    tracemalloc.start()
    work(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def process_peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def print_header(*cells):
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_growth(*names, seconds, peaks):
    """A row for a job whose time and memory were measured at two sizes."""
    print_row(
        *names,
        f"{seconds[1] / seconds[0]:.1f} (to {seconds[1]:.2f} s)",
        f"{peaks[1] / peaks[0]:.1f} (to {peaks[1] / 2**20:.0f} MB)",
    )

import argparse
import contextlib
import threading

from . import DEFAULT_PORT, serving

parser = argparse.ArgumentParser(prog="python -m demo_site", description="Serve the demo site on loopback.")
parser.add_argument("--port", type=int, default=DEFAULT_PORT)
parser.add_argument(
    "--new-design",
    type=int,
    nargs="?",
    const=0,
    metavar="AFTER",
    help="show the new design: from the start, or after this many result and product pages",
)
options = parser.parse_args()
if (options.new_design or 0) < 0:
    parser.error("--new-design takes a number of pages, 0 or more")
try:
    with serving(options.port, options.new_design) as address, contextlib.suppress(KeyboardInterrupt):
        print(f"Serving {address}/ until Ctrl-C.", flush=True)
        threading.Event().wait()
except OSError as error:
    parser.exit(1, f"Cannot serve on port {options.port}: {error.strerror}. Choose another with --port.\n")

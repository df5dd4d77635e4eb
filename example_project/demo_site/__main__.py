import argparse
import contextlib
import threading

from . import DEFAULT_PORT, serving

parser = argparse.ArgumentParser(prog="python -m demo_site", description="Serve the demo site on loopback.")
parser.add_argument("--port", type=int, default=DEFAULT_PORT)
port = parser.parse_args().port
try:
    with serving(port) as address, contextlib.suppress(KeyboardInterrupt):
        print(f"Serving {address}/ until Ctrl-C.", flush=True)
        threading.Event().wait()
except OSError as error:
    parser.exit(1, f"Cannot serve on port {port}: {error.strerror}. Choose another with --port.\n")

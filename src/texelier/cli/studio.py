"""`texelier studio`: the editor."""

import argparse
import os
import webbrowser
from contextlib import suppress
from threading import Thread

from texelier.cli._recipes import SOURCE_HELP
from texelier.studio.server import USUAL_PORT, address_of, listen, make_server
from texelier.studio.workspace import Workspace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", nargs="?", default="brick", metavar="NAME|FILE", help=SOURCE_HELP)
    parser.add_argument(
        "--port", type=int, metavar="N", help=f"0 is any free one (default: {USUAL_PORT}, if it is free)"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(args: argparse.Namespace) -> None:
    # Python would wait for a thread that is stuck. Files are written whole or not at all, so none suffers.
    server = make_server(Workspace(args.source), give_up=lambda: os._exit(0))
    with listen(args.port) as listener, suppress(KeyboardInterrupt):
        print(f"Texelier Studio is at {address_of(listener)}  (Ctrl+C stops it)", flush=True)
        if not args.no_browser:
            # Some browsers do not return until they are closed.
            Thread(target=webbrowser.open, args=(address_of(listener),), daemon=True).start()
        server.run([listener])

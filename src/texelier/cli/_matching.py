"""What `evolve --like` and `match` share."""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress

from texelier.evolution import Match

PHOTO_FLAGS = {"tiles": 1.0, "exposure": 1.0, "effort": 1.0}


def add_photo_flags(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--tiles", type=float, metavar="N", help="tiles across the photo's shorter side (default: 1)"
    )
    parser.add_argument(
        "--exposure", type=float, metavar="X", help="a factor on the photo's light (default: 1)"
    )
    parser.add_argument("--effort", type=float, metavar="X", help="how long and wide to search (default: 1)")


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(label, total=1)
        yield lambda share: bar.update(task, completed=share)


def turn_note(found: Match) -> str:
    return "  (at right angles to the photo)" if found.turned else ""

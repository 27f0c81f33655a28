"""Arguments and output that several commands share."""

import argparse
import json
import re
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from texelier.texture import Maps

T = TypeVar("T")


def parse_size(text: str) -> tuple[int, int]:
    """Read `1024` or `1024x512` as a width and a height."""
    match = re.fullmatch(r"(\d{1,9})(?:[xX×](\d{1,9}))?", text.strip())
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 1024 or 1024x512")
    return int(match[1]), int(match[2] or match[1])


def parse_bake_size(text: str) -> int | tuple[int, int]:
    """As `parse_size`, but one number stays one: the longer side of a tile."""
    return parse_size(text)[0] if text.strip().isdecimal() else parse_size(text)


def parse_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def add_json_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="report as JSON")


def add_threads_flag(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--threads", type=parse_count, metavar="N", help="default: every core")


def print_json(report: object) -> None:
    print(json.dumps(report, indent=2))


def maps_report(maps: "Maps") -> dict[str, object]:
    """What `--json` says of a material, beside its files."""
    from texelier.texture.maps import factors_of

    numbers = {name: getattr(maps, name) for name in ("tile", "height_scale", "emissive_strength")}
    return numbers | {"factors": factors_of(maps)}


def with_progress(items: Sequence[T], label: str) -> Iterator[T]:
    """Yield `items`, with a progress bar if there are several and stderr is a terminal."""
    if len(items) < 2 or not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        yield from bar.track(items, description=label)

"""`texelier list`: the catalogue, or what some words find in it."""

import argparse
import shutil
import textwrap
from typing import Any

from texelier.catalog.lookup import generator, generators
from texelier.catalog.search import search, tags_of
from texelier.cli._common import add_json_flag, print_json
from texelier.errors import InputError, unknown_name
from texelier.recipes import Recipe


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="WORD", help="search names and tags, as in: rusty metal")
    add_json_flag(parser)


def _row(name: str, kind: type[Recipe]) -> dict[str, Any]:
    preset = name.partition(".")[2]
    return {
        "name": name,
        "family": kind.family,
        "summary": kind.summary(),
        "presets": [] if preset else [*kind.presets],
        "tags": [*(tags_of(kind, preset) if preset else ()), *tags_of(kind)],
    }


def _print_catalogue(kinds: dict[str, type[Recipe]]) -> None:
    indent, width = " " * 17, max(shutil.get_terminal_size((110, 0)).columns, 60)
    for family in ("surface", "card", "sprite"):
        print(f"{family.title()}s")
        for name, kind in kinds.items():
            if kind.family == family:
                print(f"  {name:14} {kind.summary()}")
                presets = "  ".join(f"{name}.{preset}" for preset in kind.presets)
                for line in textwrap.wrap(presets, width, initial_indent=indent, subsequent_indent=indent):
                    print(line)


def run(args: argparse.Namespace) -> None:
    kinds, text = {name: generator(name) for name in generators()}, " ".join(args.words)
    rows = [
        _row(name, kinds[name.partition(".")[0]])
        for name in (search(text, kinds.values()) if text else kinds)
    ]
    if args.json:
        print_json(rows)
    elif not text:
        _print_catalogue(kinds)
    elif not rows:
        raise InputError(unknown_name("material", text, kinds) + " (see 'texelier list')")
    else:
        width = max(len(row["name"]) for row in rows)
        for row in rows:
            print(
                f"{row['name']:{width}}  {', '.join(row['tags']) if '.' in row['name'] else row['summary']}"
            )

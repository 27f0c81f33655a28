"""The `texelier` command. Each command is a module here with `add_arguments(parser)` and `run(args)`."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from texelier import __version__
from texelier.errors import InputError, TexelierError, unknown_name

# Summaries live here so that `--help` imports no command.
COMMANDS = {
    "bake": "Bake materials and sprites to texture files.",
    "trim": "Bake several materials as the strips of one trim sheet.",
    "list": "List the generators and their presets.",
    "show": "Show a generator's parameters, or its recipe file.",
    "convert": "Turn any image into a GPU-ready file, or a set of device variants.",
    "inspect": "Describe what a file holds and its GPU bytes.",
    "preview": "Draw a lit picture of a recipe, a folder of maps or a model.",
    "export": "Repack maps that you already have for an engine.",
    "model": "Import, shrink or texture a model, or bake maps of its shape.",
    "init": "Write a starter texelier.toml.",
    "build": "Build what a texelier.toml lists, redoing only what changed.",
    "animate": "Bake a recipe as its parameters change.",
    "evolve": "Breed variations of a recipe, or match it to a photo.",
    "match": "Find the materials that look most like a photo, and fit them to it.",
    "cache": "Show or clear the cache.",
    "studio": "Edit materials live in the browser.",
}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        # The innermost parser's stays, so an error can point to the help of `texelier model texture`.
        self.set_defaults(command_name=self.prog)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see '{self.prog} --help')")


def _parser(chosen: str | None) -> _Parser:
    parser = _Parser(prog="texelier", description="Game-ready textures: bake, prepare and pack them.")
    parser.add_argument("--version", action="version", version=f"texelier {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", prog="texelier")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name == chosen:
            module = import_module(f"texelier.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def _run(words: Sequence[str]) -> int:
    chosen = words[0] if words and not words[0].startswith("-") else None
    if chosen is not None and chosen not in COMMANDS:
        raise InputError(unknown_name("command", chosen, COMMANDS))
    args, unknown = _parser(chosen).parse_known_args(words or ["--help"])
    if unknown:
        command = args.command_name
        raise InputError(f"{command} does not take {' '.join(unknown)} (see '{command} --help')")
    return int(args.run(args) or 0)


def _report(label: str, message: object) -> None:
    print(f"texelier: {label}: {' '.join(str(message).splitlines())}", file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line and return its exit status: 2 for bad input."""
    if isinstance(sys.stdout, io.TextIOWrapper) and (
        sys.stdout.errors == "strict" or sys.stdout.encoding != "utf-8"
    ):
        # A pipe's encoding, such as a Windows code page, may lack some letters of a file's name.
        sys.stdout.reconfigure(errors="backslashreplace")
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: _report("warning", message)
        try:
            status = _run(sys.argv[1:] if argv is None else argv)
            sys.stdout.flush()
            return status
        except TexelierError as error:
            _report("error", error)
            return 2
        except MemoryError as error:
            _report("error", f"out of memory: {error}" if str(error) else "out of memory")
            return 2
        except KeyboardInterrupt:
            return 130
        except BrokenPipeError:
            # The pipe was closed, as by `head`. Without this Python complains when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 141
        except OSError as error:
            # Even asking whether a path exists can fail, as when its name is too long.
            _report("error", f"{error.filename}: {error.strerror}" if error.filename else error)
            return 2

"""`texelier build`: bring a project's outputs up to date."""

import argparse
import os
import sys
import warnings
from pathlib import Path
from typing import Any

from texelier.cli._common import add_json_flag, parse_count, print_json, with_progress
from texelier.errors import InputError
from texelier.project.building import BuildOptions, build
from texelier.project.entries import REPORT_NAME, project_file, read_project
from texelier.project.items import Item


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("project", nargs="?", type=Path, default=Path(), metavar="DIR|FILE", help="default: ./texelier.toml")
    add("-o", "--output", type=Path, metavar="DIR", help="default: the project's output folder")
    add("-j", "--jobs", type=parse_count, metavar="N", help="worker processes (default: one for each core)")
    add(
        "--max-memory",
        type=parse_count,
        metavar="MIB",
        help="what the workers may hold together (default: 3/4 of the machine's memory)",
    )
    add("--scheduler", metavar="ADDRESS", help="build on a Dask cluster, such as tcp://HOST:8786")
    add("--force", action="store_true", help="build every item again, and replace outputs that were edited")
    add("--prune", action="store_true", help="remove what earlier builds wrote and no item makes now")
    add_json_flag(parser)


def _warn_about(items: list[dict[str, Any]], output: Path) -> None:
    sources: dict[str, dict[str, None]] = {}
    for item in items:
        for note in item["warnings"] if item["status"] == "built" else ():
            sources.setdefault(note, {})[item["source"]] = None
    for note, (first, *rest) in sources.items():
        subject = first + f" and {len(rest):,} more" * bool(rest)
        warnings.warn(note if note.startswith(subject) else f"{subject}: {note}", stacklevel=1)
    if edited := [file["file"] for item in items for file in item["outputs"] if "edited" in file]:
        others = f" and {len(edited) - 1:,} more" * (len(edited) > 1)
        warnings.warn(f"kept the edits to {output / edited[0]}{others}; --force undoes them", stacklevel=1)


def run(args: argparse.Namespace) -> int:
    if not os.path.lexists(file := project_file(args.project)):
        raise InputError(f"there is no {file}; 'texelier init' writes one")
    project = read_project(file)
    project = project._replace(output=args.output or project.output)
    reported: set[tuple[str, str]] = set()

    def report_failure(item: Item, cause: str) -> None:
        # A thousand seeds of one bad recipe make one line.
        if (item.source, cause) not in reported:
            reported.add((item.source, cause))
            subject = "" if cause.startswith(item.source) else f"{item.label()}: "
            print(f"texelier: failed: {subject}{cause}", file=sys.stderr)

    settings = BuildOptions(
        args.jobs, args.max_memory, args.scheduler, args.force, args.prune, with_progress, report_failure
    )
    report = build(project, settings)
    _warn_about(report["items"], project.output)
    if args.json:
        print_json(report)
    else:
        counts = ", ".join(f"{report[status]:,} {status}" for status in ("built", "unchanged", "failed"))
        print(f"{counts}; see {project.output / REPORT_NAME}")
        if report["removed"]:
            print(f"old files removed: {len(report['removed']):,}")
        if report["leftovers"]:
            print(f"old files that no item makes now: {len(report['leftovers']):,}; --prune removes them")
    return 1 if report["failed"] else 0

"""The JSON report of a build: every output, what it was made from, and its hash."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any, Literal

from texelier import __version__
from texelier.errors import FileError
from texelier.files import make_folder, move_into_place
from texelier.project.entries import REPORT_NAME, Entry
from texelier.project.items import Item, ItemPlan
from texelier.project.ledger import Ledger, Record

FORMAT_VERSION = 1


@dataclass
class Outcome:
    """An item, and how far it has come in this build."""

    entry: Entry
    item: Item
    status: Literal["unchanged", "built", "failed"] = "unchanged"
    plan: ItemPlan | None = None
    record: Record | None = None
    error: str | None = None

    def inputs(self) -> Iterable[str]:
        found = self.plan or self.record
        return found.inputs if found else [self.item.source]

    def __str__(self) -> str:
        return f"{self.item.label()} in {self.entry.place}"


def _output_report(name: str, digest: str, ledger: Ledger) -> dict[str, Any]:
    if name in ledger.edits:
        return {"file": name, "sha256": ledger.edits[name], "edited": True}
    return {"file": name, "sha256": digest}


def item_report(outcome: Outcome, ledger: Ledger) -> dict[str, Any]:
    item, record = outcome.item, outcome.record or Record({}, {}, [], None, [])
    return {
        "kind": outcome.entry.kind,
        "source": item.source,
        "seed": item.options.get("seed", item.seed),
        "options": {
            key.replace("_", "-"): value
            for key, value in sorted(item.options.items())
            if key not in ("seed", "set", "sample")
        },
        "recipe": record.recipe,
        "inputs": [{"file": name, "sha256": digest} for name, digest in record.inputs.items()],
        "outputs": [_output_report(name, digest, ledger) for name, digest in record.outputs.items()],
        "warnings": record.warnings,
        "error": outcome.error,
    }


def _start_of(path: Path, length: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(length)
    except OSError:
        return b""


def check_report_place(output: Path) -> None:
    path = output / REPORT_NAME
    if os.path.lexists(path) and b'"texelier":' not in _start_of(path, 64):
        raise FileError(f"{path} is there already and is not a build's report; move it")


def reported_outputs(output: Path) -> dict[str, str]:
    """The hash of each file that the last report lists. An edited one's is empty: no build wrote that."""
    with suppress(OSError, ValueError, TypeError, KeyError, RecursionError):
        items = json.loads((output / REPORT_NAME).read_bytes())["items"]
        return {
            file["file"]: "" if "edited" in file else str(file["sha256"])
            for item in items
            for file in item["outputs"]
            if _is_inside(file["file"])
        }
    return {}


def _is_inside(name: str) -> bool:
    path = PureWindowsPath(name)  # It splits on both kinds of slash.
    return not (path.anchor or ".." in path.parts or "\0" in name)


def save_report(items: list[dict[str, Any]], ledger: Ledger) -> dict[str, Any]:
    """Write the report, an item to a line, unless it is already as it should be. Returns its header."""
    header = {"version": FORMAT_VERSION, "texelier": __version__}
    lines = ",\n".join(json.dumps(item, default=str) for item in items)
    content = f'{json.dumps(header)[:-1]}, "items": [\n{lines}\n]}}\n'.encode()
    path = ledger.output / REPORT_NAME
    if _start_of(path, len(content) + 1) != content:
        try:
            staged = make_folder(ledger.staging) / REPORT_NAME
            staged.write_bytes(content)
        except OSError as error:
            raise FileError(f"cannot write {path}: {error.strerror or error}") from error
        move_into_place(staged, path)
    return header

"""All that decides a kernel's IR, as a key that is much quicker to make than the IR is."""

import hashlib
from pathlib import Path

import texelier
from texelier.field.backends.llvm.writer import LANES
from texelier.field.image import storage_of
from texelier.field.kernel import Kernel
from texelier.field.node import Node, walk


def _compiler_digest(package: Path) -> str:
    """Of the package's source, so that an edit outdates all code. A frozen app has only the version."""
    digest = hashlib.sha256(texelier.__version__.encode())
    for path in sorted(package.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()


# Taken on import, so that it describes the code that this process runs.
_COMPILER = _compiler_digest(Path(__file__).parents[2])


def kernel_key(kernel: Kernel) -> str:
    """Variables and images count by their position alone, so passes that differ in them share their code."""
    nodes = walk(kernel.values)
    places = {node: str(place) for place, node in enumerate(nodes)}
    arguments = {node: place for place, node in enumerate([*kernel.variables, *kernel.images])}

    def detail(node: Node) -> object:
        if node.op == "load":
            image, wrap = node.detail
            return arguments.get(image), storage_of(image), wrap
        return arguments.get(node) if node.op == "input" else node.detail

    results = [places[value] for value in kernel.values]
    lines = [f"{n.op} {n.kind} {' '.join([places[arg] for arg in n.args])};{detail(n)!r}" for n in nodes]
    return "\n".join([repr((_COMPILER, LANES, results, kernel.storages, kernel.as_wide)), *lines])

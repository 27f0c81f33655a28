"""A built-in generator is written with what users get, so that it can be copied and changed."""

import ast
import inspect
import sys
from importlib import import_module

import pytest

import texelier as tx
from texelier.catalog.lookup import class_name, generator

PACKAGES = ("texelier.field", "texelier.patterns", "texelier.recipes", "texelier.catalog.parts")
PUBLIC = {package: set(import_module(package).__all__) for package in PACKAGES}
PUBLIC["texelier.catalog"] = set(map(class_name, tx.generators()))


def private_imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names = [(alias.name, "") for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names = [("." * node.level + (node.module or ""), alias.name) for alias in node.names]
        else:
            continue
        for module, name in names:
            if module.partition(".")[0] not in sys.stdlib_module_names and name not in PUBLIC.get(module, ()):
                yield f"{module} {name}".strip()


def calls(node, name):
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == name


def hand_hashes(tree):
    """Bits shifted or folded together, multipliers that only a hash needs, and the fraction of a sine."""
    for node in ast.walk(tree):
        mixes_bits = isinstance(getattr(node, "op", None), ast.LShift | ast.RShift | ast.BitXor)
        is_huge = isinstance(node, ast.Constant) and isinstance(node.value, int) and node.value >= 2**20
        folds_sine = calls(node, "fract") and any(
            isinstance(product, ast.BinOp)
            and calls(product.left, "sin")
            and getattr(product.right, "value", 0) > 100
            for product in node.args
        )
        if mixes_bits or is_huge or folds_sine:
            yield ast.unparse(node)


def faults(source):
    tree = ast.parse(source)
    return [*private_imports(tree), *hand_hashes(tree)]


@pytest.mark.parametrize("name", tx.generators())
def test_a_generator_imports_only_public_names_and_hashes_nothing_by_hand(name):
    assert faults(inspect.getsource(inspect.getmodule(generator(name)))) == []


@pytest.mark.parametrize(
    "source",
    [
        "from texelier.field.hashing import random",
        "from texelier.patterns import grids",
        "from .brick import Brick",
        "import texelier.field.expression",
        "import numpy",
        "own = piece.id >> 6",
        "own ^= row",
        "own = piece.id * 0x9E3779B1",
        "own = fract(sin(row) * 43758.5)",
    ],
)
def test_each_kind_of_fault_is_caught(source):
    assert len(faults(source)) == 1


def test_plain_code_passes():
    assert (
        faults("import math\nfrom texelier.catalog import Leaf\nnear = (u < 1) & (fract(sin(v)) < 0.5)") == []
    )

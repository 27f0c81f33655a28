"""Every module imports, and no chain of imports leads back to where it began."""

import subprocess
import sys
from graphlib import CycleError, TopologicalSorter

import grimp
import pytest


@pytest.fixture(scope="module")
def graph():
    """It holds the imports inside functions too."""
    return grimp.build_graph("texelier", exclude_type_checking_imports=True, cache_dir=None)


def test_there_is_no_import_cycle(graph):
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "texelier.field.backends.cpu" in imports["texelier.field.evaluation"]  # A lazy one.
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])))


def test_every_module_imports(graph):
    modules = sorted(graph.modules - {"texelier.__main__"})
    code = "\n".join(f"import {module}" for module in modules)
    done = subprocess.run([sys.executable, "-"], input=code, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr

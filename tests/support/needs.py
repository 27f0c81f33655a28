import ctypes
import os
import sys
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec

import pytest

ON_WINDOWS = sys.platform == "win32"
UNDER_WINE = ON_WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version")
only_on_windows = pytest.mark.skipif(not ON_WINDOWS, reason="tests how Windows behaves")


def not_on_windows(reason):
    return pytest.mark.skipif(ON_WINDOWS, reason=reason)


def need(present, reason):
    """Skip a test whose outside judge or device is missing, or fail it where all must be installed."""
    if not present:
        if os.environ.get("TEXELIER_REQUIRE_ALL") == "1":
            pytest.fail(reason)
        pytest.skip(reason, allow_module_level=True)


def need_module(name):
    """Import a package of the `dev` extra, which a plain install lacks."""
    need(find_spec(name.partition(".")[0]), f"needs {name}: pip install '.[dev]'")
    return import_module(name)


def need_meshes():
    """Rays and unwrapping have no wheels for some platforms, such as Linux on Arm."""
    need(find_spec("embreex") and find_spec("xatlas"), 'needs embreex and xatlas: pip install ".[meshes]"')


def make_link(link, target):
    with suppress(OSError):
        link.symlink_to(target)
    need(link.is_symlink(), "needs symbolic links, which Wine lacks and Windows gives only in developer mode")

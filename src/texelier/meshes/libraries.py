"""The two native libraries. They are an extra, as they have no wheels for Linux on Arm."""

from importlib import import_module
from typing import Any

from texelier.errors import TexelierError, needs_extra


def library(module: str, purpose: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise TexelierError(f"{purpose} {needs_extra('meshes')}") from error

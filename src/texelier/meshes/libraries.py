"""The two native libraries, which have no wheels for Linux on Arm."""

from importlib import import_module
from typing import Any

from texelier.errors import TexelierError


def library(module: str, purpose: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        raise TexelierError(
            f"{purpose} needs {package}, which cannot be loaded ({error}); run: pip install {package}. "
            "On Linux for Arm that builds it from source"
        ) from error

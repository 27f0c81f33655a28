"""The WGSL in `shaders/`."""

from functools import cache
from importlib.resources import files


@cache
def shader_source(*names: str) -> str:
    """The named files, joined."""
    folder = files(__package__) / "shaders"
    return "\n".join((folder / f"{name}.wgsl").read_text("utf-8") for name in names)

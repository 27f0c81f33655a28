"""What every reader returns, and the limits that every reader keeps."""

from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from texelier.errors import InputError
from texelier.texture.roles import Alpha, Role, Wrap

MAX_SIDE = 16384
# The largest texture, four floats a texel with mips, is 5.3 GiB.
MAX_FILE_BYTES = 6 << 30


@dataclass(frozen=True)
class Meaning:
    """What a file itself says about its texels."""

    role: Role | None = None
    linear: bool = False
    """The file says that its integers are not sRGB, so they are data or normals."""
    usual_role: Role = "color"
    """The role to take when nothing else gives one."""
    wrap: Wrap = "repeat"
    alpha: Alpha = "straight"
    cutoff: float = 0.5


@dataclass(frozen=True)
class Stored:
    """A file's levels, before its role is settled. Two channels are always red and green."""

    levels: list[NDArray[Any]]
    width: int
    height: int
    codec: str | None = None
    meaning: Meaning = field(default_factory=Meaning)


def check_size(width: int, height: int) -> None:
    if min(width, height) < 1:
        raise InputError(f"the size {width}×{height} is empty")
    if max(width, height) > MAX_SIDE:
        raise InputError(f"the size {width}×{height} is over the limit of {MAX_SIDE} a side")


def section(content: memoryview, start: int, length: int, name: str) -> memoryview:
    """A part of a file that its header points to."""
    if start + length > len(content):
        raise InputError(
            f"the file is cut off or its header is wrong: {name} ends at byte {start + length:,} "
            f"of {len(content):,}"
        )
    return content[start : start + length]

"""The errors of GPU work. Each has a `code` that programs can match."""

from texelier.field.backends.wgsl.device import DeviceLost as DeviceLost
from texelier.field.backends.wgsl.device import GpuError as GpuError
from texelier.field.backends.wgsl.device import NoAdapter as NoAdapter


class UnsupportedFormat(GpuError):
    """The device cannot sample a texture as it is stored."""

    code = "unsupported-format"


class OverBudget(GpuError):
    """Textures that are needed at the same time take more bytes than the library's budget."""

    code = "over-budget"


class UnknownTexture(GpuError, LookupError):
    """An id names no texture in the library."""

    code = "unknown-texture"

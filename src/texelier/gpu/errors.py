"""The errors of GPU work. Each has a `code` that programs can match."""

from texelier.errors import TexelierError


class GpuError(TexelierError):
    """The device cannot do what was asked."""

    code = "gpu"


class NoAdapter(GpuError):
    """The machine has no GPU, and no software that stands in for one."""

    code = "no-adapter"


class DeviceLost(GpuError):
    """The device was destroyed. Attach a new one to the library."""

    code = "device-lost"


class UnsupportedFormat(GpuError):
    """The device cannot sample a texture as it is stored."""

    code = "unsupported-format"


class OverBudget(GpuError):
    """Textures that are needed at the same time take more bytes than the library's budget."""

    code = "over-budget"


class UnknownTexture(GpuError, LookupError):
    """An id names no texture in the library."""

    code = "unknown-texture"

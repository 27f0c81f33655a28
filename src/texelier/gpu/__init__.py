"""Textures on a wgpu device, and a glTF metallic-roughness renderer that draws with them."""

from texelier.gpu import shapes
from texelier.gpu.bakes import bake_into
from texelier.gpu.camera import Camera
from texelier.gpu.device import Device, default_device
from texelier.gpu.environment import Environment
from texelier.gpu.errors import DeviceLost, GpuError, NoAdapter, OverBudget, UnknownTexture, UnsupportedFormat
from texelier.gpu.library import Counters, Library, TextureInfo
from texelier.gpu.lighting import Light, Lighting
from texelier.gpu.placement import Placement
from texelier.gpu.previews import preview
from texelier.gpu.renderer import Renderer
from texelier.texture import Material, Mesh, Sampler, TextureRef, UVTransform
from texelier.texture.mesh import MissingAttribute

__all__ = [
    "Camera",
    "Counters",
    "Device",
    "DeviceLost",
    "Environment",
    "GpuError",
    "Library",
    "Light",
    "Lighting",
    "Material",
    "Mesh",
    "MissingAttribute",
    "NoAdapter",
    "OverBudget",
    "Placement",
    "Renderer",
    "Sampler",
    "TextureInfo",
    "TextureRef",
    "UVTransform",
    "UnknownTexture",
    "UnsupportedFormat",
    "bake_into",
    "default_device",
    "preview",
    "shapes",
]

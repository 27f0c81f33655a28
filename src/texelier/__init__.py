"""Game-ready textures from Python: bake materials, prepare images for their role, pack them for GPUs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

if TYPE_CHECKING:
    from texelier.baking import bake as bake
    from texelier.baking.trims import trim_sheet as trim_sheet
    from texelier.catalog import generators as generators
    from texelier.catalog import recipe as recipe
    from texelier.errors import TexelierError as TexelierError
    from texelier.export.exporter import save_maps as save_maps
    from texelier.formats import compress as compress
    from texelier.formats import decompress as decompress
    from texelier.formats import encode as encode
    from texelier.formats import load as load
    from texelier.formats import save as save
    from texelier.formats.map_set import load_maps as load_maps
    from texelier.meshes.maps import write_mesh_maps as write_mesh_maps
    from texelier.sources.recipe_files import load_recipe as load_recipe
    from texelier.sources.recipe_files import save_recipe as save_recipe
    from texelier.sources.recipe_files import stack as stack
    from texelier.texture import Maps as Maps
    from texelier.texture import Texture as Texture
    from texelier.texture import level_bytes as level_bytes
    from texelier.texture import pixels as pixels
    from texelier.texture.panorama import cube_from_panorama as cube_from_panorama
    from texelier.texture.relief import normal_from_height as normal_from_height
    from texelier.texture.resizing import resize as resize
    from texelier.texturing import texture_model as texture_model

# Names load on first use, so that `import texelier` pulls in no compiler, codec or GPU library.
_HOMES = {
    "Maps": "texture",
    "TexelierError": "errors",
    "Texture": "texture",
    "compress": "formats",
    "cube_from_panorama": "texture.panorama",
    "decompress": "formats",
    "encode": "formats",
    "level_bytes": "texture",
    "load": "formats",
    "bake": "baking",
    "generators": "catalog",
    "load_maps": "formats.map_set",
    "load_recipe": "sources.recipe_files",
    "normal_from_height": "texture.relief",
    "pixels": "texture",
    "resize": "texture.resizing",
    "recipe": "catalog",
    "save_recipe": "sources.recipe_files",
    "stack": "sources.recipe_files",
    "save": "formats",
    "save_maps": "export.exporter",
    "texture_model": "texturing",
    "write_mesh_maps": "meshes.maps",
    "trim_sheet": "baking.trims",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'texelier' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"texelier.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__

"""Several materials as one texture array for each map, as a terrain shader takes them."""

import json
from collections.abc import Sequence

from texelier.export.storing import Encoding
from texelier.formats.writing import encode
from texelier.texture import Maps, Texture
from texelier.texture.channel_table import MAP_ROLES
from texelier.texture.maps import factors_of, texels_of

_LIST_SUFFIX, _VERSION = ".layers.json", 1


def array_names(name: str, format: str) -> list[str]:
    """Every file that arrays under `name` may be."""
    return [*(f"{name}_{kind}.{format}" for kind in MAP_ROLES), name + _LIST_SUFFIX]


def _array(materials: Sequence[Maps], kind: str) -> Texture:
    """With mips. A material that lacks this map gives a layer of its factor, or of the default."""
    own = [maps.textures().get(kind) for maps in materials]
    alphas, wraps = ({getattr(texture, name) for texture in own if texture} for name in ("alpha", "wrap"))
    alpha = next(mode for mode in ("straight", "mask", "premultiplied", "data", "opaque") if mode in alphas)
    layers = [
        (texture or Texture(texels_of(maps, kind), MAP_ROLES[kind])).with_mips()
        for maps, texture in zip(materials, own, strict=True)
    ]
    wrap = "repeat" if "repeat" in wraps else "clamp"
    return Texture.from_images([layer._with_levels(layer.levels, alpha=alpha, wrap=wrap) for layer in layers])


def encode_arrays(
    layers: Sequence[tuple[str, Maps]], name: str, encoding: Encoding, threads: int | None
) -> dict[str, bytes]:
    """Each file by its name, from bakes of one size. The last lists the layers and their numbers."""
    format, codec, quality, zstd = encoding
    materials = [maps for _, maps in layers]
    kinds = [kind for kind in MAP_ROLES if any(kind in maps.textures() for maps in materials)]
    files = {}
    for kind in kinds:
        # A codec's 8 bits would show as banding in a height map.
        array, chosen = _array(materials, kind), None if kind == "height" else codec
        files[f"{name}_{kind}.{format}"] = encode(
            array, format, codec=chosen, quality=quality, zstd=zstd, threads=threads
        )
    listed = [
        {
            "name": layer,
            **{number: getattr(maps, number) for number in ("tile", "height_scale", "emissive_strength")},
            "factors": {
                channel: value for channel, value in factors_of(maps).items() if channel not in kinds
            },
        }
        for layer, maps in layers
    ]
    text = json.dumps({"version": _VERSION, "layers": listed}, indent=2) + "\n"
    return files | {name + _LIST_SUFFIX: text.encode()}

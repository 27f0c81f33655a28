"""A Godot 4 `ORMMaterial3D` as a text resource. Its paths are relative, so the folder can go anywhere."""

import numpy as np

from texelier.export.asset import Asset, number, quoted
from texelier.texture.pixels import linear_to_srgb

_ALPHA, _ALPHA_SCISSOR = 1, 2
_CULL_DISABLED = 2
_LOSSLESS, _VRAM_COMPRESSED = 0, 2
_ENABLED, _DISABLED = 1, 2
_LARGEST_HEIGHTMAP_SCALE = 16
_TEXTURE_KEYS = {"flow": "anisotropy_flowmap"}


def _extras(asset: Asset) -> dict[str, object]:
    properties: dict[str, object] = {}
    if asset.uses("clearcoat"):
        properties["clearcoat_enabled"] = True
        properties |= {name: asset.factor(name, "clearcoat") for name in ("clearcoat", "clearcoat_roughness")}
    if asset.uses("anisotropy"):
        properties |= {"anisotropy_enabled": True, "anisotropy": asset.factor("anisotropy", "flow")}
    if asset.uses("diffuse_transmission"):
        properties["backlight_enabled"] = True
        # The texture is added to this colour, which is sRGB and black unless set.
        if "backlight" not in asset.images:
            grey = number(float(linear_to_srgb(np.float32(asset.material.diffuse_transmission), np.float32)))
            properties["backlight"] = f"Color({grey}, {grey}, {grey}, 1)"
    return properties


def _properties(asset: Asset) -> dict[str, object]:
    material = asset.material
    properties: dict[str, object] = {"resource_name": quoted(asset.name)}
    if material.alpha_mode == "mask":
        properties |= {"transparency": _ALPHA_SCISSOR, "alpha_scissor_threshold": material.alpha_cutoff}
    elif material.alpha_mode == "blend":
        properties["transparency"] = _ALPHA
    if material.double_sided:
        properties["cull_mode"] = _CULL_DISABLED
    properties |= {"metallic": 1.0, "normal_enabled": True, "ao_enabled": True}
    if "emission" in asset.images:
        # The texture is added to the emission colour, which is black unless set.
        properties |= {"emission_enabled": True, "emission_energy_multiplier": material.emissive_strength}
    if asset.has_relief:
        # Godot counts depth in hundredths of a UV unit.
        scale = min(100.0 * asset.parallax, float(_LARGEST_HEIGHTMAP_SCALE))
        properties |= {"heightmap_enabled": True, "heightmap_scale": scale, "heightmap_deep_parallax": True}
    return properties | _extras(asset) | {"texture_repeat": asset.repeats}


def _literal(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return number(value) if isinstance(value, float) else str(value)


def material_file(asset: Asset) -> str:
    slots = [
        "albedo",
        "normal",
        "orm",
        "emission",
        *["heightmap"] * asset.has_relief,
        "clearcoat",
        "flow",
        "backlight",
    ]
    images = {slot: asset.images[slot] for slot in slots if slot in asset.images}
    return "\n".join(
        [
            f'[gd_resource type="ORMMaterial3D" load_steps={len(images) + 1} format=3]',
            "",
            *(
                f'[ext_resource type="Texture2D" path={quoted(file)} id="{slot}"]'
                for slot, file in images.items()
            ),
            "",
            "[resource]",
            *(f"{key} = {_literal(value)}" for key, value in _properties(asset).items()),
            *(f'{_TEXTURE_KEYS.get(slot, f"{slot}_texture")} = ExtResource("{slot}")' for slot in images),
            "",
        ]
    )


def import_file(asset: Asset, slot: str) -> str:
    """Godot fills in the rest. With no such file, an image gets mips only once the editor draws it in 3-D."""
    settings = {
        # Block compression would show as banding in a height map.
        "compress/mode": _LOSSLESS if slot == "heightmap" else _VRAM_COMPRESSED,
        # BC7, since BC1 cannot keep three unrelated channels apart, and its blocks show on metal.
        "compress/high_quality": slot == "orm",
        "compress/normal_map": _ENABLED if slot == "normal" else _DISABLED,
        "mipmaps/generate": True,
        # It recolours texels whose alpha is low, which would harm data.
        "process/fix_alpha_border": slot == "albedo" and asset.maps.albedo.alpha != "data",
        "detect_3d/compress_to": 0,
    }
    lines = "".join(f"{key}={_literal(value)}\n" for key, value in settings.items())
    return f'[remap]\n\nimporter="texture"\ntype="CompressedTexture2D"\n\n[params]\n\n{lines}'

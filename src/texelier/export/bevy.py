"""A Rust function that makes the material as a Bevy `StandardMaterial`."""

import math

from texelier.export.asset import Asset, number, quoted

_TEXTURE_FIELDS = {
    "albedo": "base_color_texture",
    "normal": "normal_map_texture",
    "emissive": "emissive_texture",
    "transmission": "specular_transmission_texture",
    "diffuse_transmission": "diffuse_transmission_texture",
    "clearcoat": "clearcoat_texture",
    "clearcoat_roughness": "clearcoat_roughness_texture",
    "flow": "anisotropy_texture",
}
# Without its feature, Bevy has no such field.
_FEATURES = {
    "transmission": "pbr_transmission_textures",
    "diffuse_transmission": "pbr_transmission_textures",
    "clearcoat": "pbr_multi_layer_material_textures",
    "clearcoat_roughness": "pbr_multi_layer_material_textures",
    "flow": "pbr_anisotropy_texture",
}


def _load(asset: Asset, slot: str) -> str:
    return f"load({quoted(asset.images[slot])}, {str(slot in asset.color_slots).lower()})"


def _extras(asset: Asset) -> dict[str, float | str]:
    material = asset.material
    fields: dict[str, float | str] = {"ior": material.ior} if asset.uses("ior") else {}
    if asset.uses("transmission"):
        fields |= {"specular_transmission": material.transmission, "thickness": material.volume_thickness}
        if material.attenuation_distance:
            fields["attenuation_distance"] = material.attenuation_distance
            tint = ", ".join(map(number, material.attenuation_color))
            fields["attenuation_color"] = f"Color::linear_rgb({tint})"
    if asset.uses("diffuse_transmission"):
        fields["diffuse_transmission"] = material.diffuse_transmission
    if asset.uses("clearcoat"):
        fields["clearcoat"] = material.clearcoat
        fields["clearcoat_perceptual_roughness"] = material.clearcoat_roughness
    if asset.uses("anisotropy"):
        fields["anisotropy_strength"] = asset.factor("anisotropy", "flow")
        if "flow" not in asset.images:
            fields["anisotropy_rotation"] = material.anisotropy_rotation * math.tau
    return fields


def _fields(asset: Asset) -> dict[str, float | str]:
    material = asset.material
    fields: dict[str, float | str] = {
        **{field: _load(asset, slot) for slot, field in _TEXTURE_FIELDS.items() if slot in asset.images},
        "occlusion_texture": "orm.clone()",
        "metallic_roughness_texture": "orm",
        "metallic": 1.0,
        "perceptual_roughness": 1.0,
    }
    if "emissive" in asset.images:
        # The texture is multiplied by this colour, which is black unless set.
        fields["emissive"] = f"LinearRgba::rgb({', '.join([number(material.emissive_strength)] * 3)})"
    if asset.has_relief:
        fields |= {"depth_map": _load(asset, "depth"), "parallax_depth_scale": asset.parallax}
    if material.alpha_mode != "opaque":
        is_mask = material.alpha_mode == "mask"
        fields["alpha_mode"] = "AlphaMode::" + (
            f"Mask({number(material.alpha_cutoff)})" if is_mask else "Blend"
        )
    if material.double_sided:
        fields |= {"double_sided": "true", "cull_mode": "None"}
    return fields | _extras(asset)


def material_code(asset: Asset) -> str:
    features = {"ktx2", *(_FEATURES[slot] for slot in asset.images if slot in _FEATURES)}
    features |= {"basis-universal"} if asset.codec == "uastc" else set()
    fields = "".join(
        f"        {name}: {value if isinstance(value, str) else number(value)},\n"
        for name, value in _fields(asset).items()
    )
    mode = "Repeat" if asset.repeats else "ClampToEdge"
    return f"""\
// For Bevy 0.19 or later, with the features: {", ".join(sorted(features))}.

use bevy::image::{{ImageAddressMode, ImageLoaderSettings, ImageSampler, ImageSamplerDescriptor}};
use bevy::prelude::*;

/// `folder` is where the images are, under `assets`. The mesh needs tangents.
pub fn material(assets: &AssetServer, folder: &str) -> StandardMaterial {{
    // Unless told, Bevy loads every image as sRGB and clamped, whatever the file says.
    let load = |file: &str, is_srgb: bool| -> Option<Handle<Image>> {{
        let settings = move |settings: &mut ImageLoaderSettings| {{
            settings.is_srgb = is_srgb;
            settings.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {{
                address_mode_u: ImageAddressMode::{mode},
                address_mode_v: ImageAddressMode::{mode},
                ..ImageSamplerDescriptor::linear()
            }});
        }};
        let path = std::path::Path::new(folder).join(file);
        Some(assets.load_builder().with_settings(settings).load(path))
    }};
    let orm = {_load(asset, "orm")};
    StandardMaterial {{
{fields}        ..default()
    }}
}}
"""

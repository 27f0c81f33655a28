"""Materials and samplers, from glTF's JSON and to it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from texelier.errors import InputError
from texelier.formats.gltf import schema
from texelier.formats.gltf.images import Preparation
from texelier.formats.gltf.json_paths import Json, located
from texelier.formats.gltf.specular import as_pbr, needs_new_images
from texelier.texture import Material, Sampler, TextureRef, UVTransform
from texelier.texture.channel_table import CHANNELS, EXTRAS
from texelier.texture.material import ALL_SLOTS, UV_SETS, AlphaMode
from texelier.texture.roles import Wrap
from texelier.texture.sampler import Filter, MipFilter

WRAPS: dict[int, Wrap] = {10497: "repeat", 33071: "clamp", 33648: "mirror"}
_MAG_FILTERS: dict[int, Filter] = {9728: "nearest", 9729: "linear"}
_MIN_FILTERS: dict[int, tuple[Filter, MipFilter]] = {
    9728: ("nearest", "none"),
    9729: ("linear", "none"),
    9984: ("nearest", "nearest"),
    9985: ("linear", "nearest"),
    9986: ("nearest", "linear"),
    9987: ("linear", "linear"),
}
_ALPHA_MODES: dict[str, AlphaMode] = {"OPAQUE": "opaque", "MASK": "mask", "BLEND": "blend"}
_PBR = "pbrMetallicRoughness"
_NANOMETRES = 1000


def _path(owner: str, key: str) -> tuple[str, ...]:
    return (key,) if not owner else (owner, key) if owner == _PBR else ("extensions", owner, key)


SLOT_PATHS = {
    row.slot: _path(row.gltf.owner, row.gltf.texture) for row in CHANNELS.values() if row.gltf and row.slot
}


def slot_infos(material: schema.Material) -> dict[str, schema.TextureInfo]:
    owners = {_PBR: material.pbr_metallic_roughness, "extensions": material.extra_channels}
    infos = {
        slot: getattr(owners.get(SLOT_PATHS[slot][0], material), f"{slot}_texture", None)
        for slot in ALL_SLOTS
    }
    return {slot: info for slot, info in infos.items() if info}


def _extra_factors(source: schema.Material) -> dict[str, Any]:
    """The extra channels' factors, clamped to their ranges as viewers do."""
    factors: dict[str, Any] = {}
    for name, place in schema.EXTRA_PLACES.items():
        if (given := getattr(source.extra_channels, name, None)) is not None:
            value = np.divide(given, place.scale)
            is_angle = EXTRAS[name].blend == "pick"
            factors[name] = (value % 1 if is_angle else np.clip(value, 0, EXTRAS[name].high)).tolist()
    if (thinnest := getattr(source.extra_channels, "iridescence_thickness_min", None)) is not None:
        factors["iridescence_thickness_min"] = max(thinnest, 0) / _NANOMETRES
    return factors


def preparation_for(material: Material, slot: str) -> Preparation:
    role = ALL_SLOTS[slot].role
    if role != "color":
        return Preparation(role)
    if slot != "base_color" or material.alpha_mode == "opaque":
        return Preparation(role, "opaque")
    if material.alpha_mode == "blend":
        return Preparation(role)
    # The factor multiplies alpha before the test, so the texels themselves are cut at a higher level.
    opacity, cutoff = material.base_color[3], material.alpha_cutoff
    return Preparation(role, "mask", cutoff / opacity if cutoff < opacity else 1.0)


def read_sampler(gltf: schema.Gltf, texture: int) -> Sampler:
    index = gltf.textures[texture].sampler
    sampler = schema.Sampler() if index is None else gltf.samplers[index]
    min_filter, mip_filter = _MIN_FILTERS[sampler.min_filter]
    return Sampler(
        mag_filter=_MAG_FILTERS[sampler.mag_filter],
        min_filter=min_filter,
        mip_filter=mip_filter,
        address_u=WRAPS[sampler.wrap_s],
        address_v=WRAPS[sampler.wrap_t],
    )


def read_factors(source: schema.Material, **textures: Any) -> Material:
    pbr, glow = source.pbr_metallic_roughness, source.extensions.glow
    # Exporters wrote bright glows straight into the factor before there was an extension for them.
    peak = max(1.0, *source.emissive_factor)
    values: dict[str, Any] = {
        "base_color": pbr.base_color_factor,
        "emissive": [part / peak for part in source.emissive_factor],
    }
    return Material(
        name=source.name or "",
        metallic=pbr.metallic_factor,
        roughness=pbr.roughness_factor,
        emissive_strength=peak * (glow.emissive_strength if glow else 1),
        normal_scale=source.normal_texture.scale if source.normal_texture else 1,
        occlusion_strength=source.occlusion_texture.strength if source.occlusion_texture else 1,
        alpha_mode=_ALPHA_MODES[source.alpha_mode],
        alpha_cutoff=source.alpha_cutoff,
        double_sided=source.double_sided,
        unlit=source.extensions.unlit is not None,
        **values,
        **_extra_factors(source),
        **textures,
    )


@dataclass(frozen=True)
class ReadMaterial:
    """A material whose textures are not decoded yet. Each slot names its glTF texture by number."""

    material: Material
    uv_sets: tuple[int, ...] = (0, 1)
    """The glTF sets that a mesh's first and second UVs come from."""
    to_convert: schema.SpecularGlossiness | None = None
    """What the base colour and metallic-roughness images are to be made from, if they are not in the file."""


def read_material(gltf: schema.Gltf, index: int | None) -> ReadMaterial:
    if index is None:
        return ReadMaterial(Material())
    source = gltf.materials[index]
    older = source.extensions.specular_glossiness if source.extensions.unlit is None else None
    if older:
        source = source.model_copy(update={"pbr_metallic_roughness": as_pbr(older)})
    infos = slot_infos(source)
    if source.extensions.unlit is not None:
        infos = {slot: info for slot, info in infos.items() if slot == "base_color"}
    named = sorted({info.uv_set for info in infos.values()})
    uv_sets = tuple(named if named and named[-1] >= UV_SETS else range(UV_SETS))
    with located(f"materials[{index}]"):
        if len(uv_sets) > UV_SETS:
            raise InputError(f"it reads {len(uv_sets)} UV sets, and a material may read {UV_SETS}")
        refs = {
            f"{slot}_texture": TextureRef(
                str(info.index),
                read_sampler(gltf, info.index),
                uv_set=uv_sets.index(info.uv_set),
                transform=UVTransform(**info.transform.model_dump(exclude={"tex_coord"})),
            )
            for slot, info in infos.items()
        }
        to_convert = older if older and needs_new_images(older) else None
        return ReadMaterial(read_factors(source, **refs), uv_sets, to_convert)


def _code(table: Mapping[Any, Any], meaning: object) -> Any:
    return next(code for code, value in table.items() if value == meaning)


def sampler_json(sampler: Sampler) -> Json:
    return {
        "magFilter": _code(_MAG_FILTERS, sampler.mag_filter),
        "minFilter": _code(_MIN_FILTERS, (sampler.min_filter, sampler.mip_filter)),
        "wrapS": _code(WRAPS, sampler.address_u),
        "wrapT": _code(WRAPS, sampler.address_v),
    }


def material_json(material: Material, textures: Mapping[str, int]) -> Json:
    """A baked material, given the glTF texture for each id. Factors of 1 and plain UVs are the defaults."""
    tree: Json = {"name": material.name, _PBR: {}}

    def put(path: tuple[str, ...], value: object) -> None:
        reduce(lambda owner, key: owner.setdefault(key, {}), path[:-1], tree)[path[-1]] = value

    for slot, ref in material.textures().items():
        put(SLOT_PATHS[slot], {"index": textures[ref.texture]})
    for name, place in schema.EXTRA_PLACES.items():
        if (value := getattr(material, name)) != EXTRAS[name].default:
            put(_path(place.owner, place.factor), np.multiply(value, place.scale).tolist())
    if material.iridescence_thickness_min != Material.iridescence_thickness_min:
        put(_path(schema.IRIDESCENCE, schema.THINNEST_FILM), material.iridescence_thickness_min * _NANOMETRES)
    if material.alpha_mode != "opaque":
        tree["alphaMode"] = _code(_ALPHA_MODES, material.alpha_mode)
    if material.alpha_mode == "mask":
        tree["alphaCutoff"] = material.alpha_cutoff
    if material.double_sided:
        tree["doubleSided"] = True
    if any(material.emissive):
        tree["emissiveFactor"] = material.emissive
    if material.emissive_strength != 1:
        put(_path(schema.EMISSIVE_STRENGTH, "emissiveStrength"), material.emissive_strength)
    return tree

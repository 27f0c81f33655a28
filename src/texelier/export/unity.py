"""Unity's `.mat` for the Lit shaders of URP and HDRP, and the `.meta` that says how to import each file."""

import re
import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

import numpy as np

from texelier.errors import FileError
from texelier.export.asset import Asset, number, quoted
from texelier.files import read_file
from texelier.texture import Maps
from texelier.texture.pixels import linear_to_srgb
from texelier.texture.roles import is_opacity

# Changing this would break every scene that uses an exported material.
_GUID_NAMESPACE = uuid.UUID("0f8d6c1e-5b1a-4c59-9d53-7e3a2b64c7a1")
_LARGEST_META = 1 << 24
_URP_LIT, _HDRP_LIT = "933532a4fcc9baf4fa0491de14d08ed7", "6e4ae4064600d784cac1e41a9e6f2e59"
_URP_COMPLEX_LIT = "ee7e4c9a5f6364b688a332c67fc32cca"
_ANISOTROPIC, _IRIDESCENT = 2, 3
_PLANAR, _THIN = 1, 3
_MATERIAL, _TEXTURE, _SHADER = 2100000, 2800000, 4800000
_BAKED_EMISSIVE, _EMISSIVE_IS_BLACK = 2, 4
_ONE, _SOURCE_ALPHA, _ONE_MINUS_SOURCE_ALPHA = 1, 5, 10
_CULL_OFF, _EQUAL = 0, 3
_LARGEST_PARALLAX = 0.08
_RENDER_TYPES = {"opaque": "Opaque", "mask": "TransparentCutout", "blend": "Transparent"}


def new_guid(place: str, file: str) -> str:
    """`place` is hashed in, or Unity would mix up the textures of two materials with one name."""
    return uuid.uuid5(_GUID_NAMESPACE, str(PurePosixPath(place, file))).hex


def _guid_in(meta: Path) -> str | None:
    try:
        found = re.search(rb"^guid: *([0-9a-f]{32})\s*$", read_file(meta, _LARGEST_META), re.M)
    except FileError:
        return None
    return found[1].decode() if found else None


def guids_in(folder: Path, files: Iterable[str]) -> dict[str, str]:
    """The GUID of each file: the one that it has, or one from its name and its place under `Assets`."""
    parts = folder.resolve().parts
    place = "/".join(parts[len(parts) - parts[::-1].index("Assets") :]) if "Assets" in parts else ""
    return {file: _guid_in(folder / f"{file}.meta") or new_guid(place, file) for file in files}


def _texture_importer(asset: Asset, slot: str) -> str:
    albedo = asset.maps.albedo
    is_cutout = slot == "albedo" and asset.is_cutout
    # Unity would shrink anything above 2048 unless told.
    largest = max(2048, 1 << (max(albedo.width, albedo.height) - 1).bit_length())
    clamps = int(not asset.repeats)
    return f"""\
TextureImporter:
  externalObjects: {{}}
  serializedVersion: 11
  mipmaps:
    enableMipMap: 1
    sRGBTexture: {int(slot in asset.color_slots)}
    mipMapsPreserveCoverage: {int(is_cutout and albedo.alpha == "mask")}
    alphaTestReferenceValue: {number(albedo.cutoff)}
  maxTextureSize: {largest}
  textureSettings:
    serializedVersion: 2
    filterMode: 2
    aniso: 4
    mipBias: 0
    wrapU: {clamps}
    wrapV: {clamps}
    wrapW: {clamps}
  nPOTScale: {int(asset.repeats)}
  alphaUsage: 1
  alphaIsTransparency: {int(is_cutout)}
  textureType: {int(slot in ("normal", "tangent"))}
  textureShape: 1
  platformSettings:
  - serializedVersion: 3
    buildTarget: DefaultTexturePlatform
    maxTextureSize: {largest}
    textureFormat: -1
    textureCompression: 1
    compressionQuality: 50
    overridden: 0
"""


def meta_file(asset: Asset, file: str) -> str:
    slots = {image: slot for slot, image in asset.images.items()}
    if file in slots:
        importer = _texture_importer(asset, slots[file])
    elif file.endswith(".mat"):
        importer = f"NativeFormatImporter:\n  externalObjects: {{}}\n  mainObjectFileID: {_MATERIAL}\n"
    else:
        importer = "TextScriptImporter:\n  externalObjects: {}\n"
    return f"fileFormatVersion: 2\nguid: {asset.guids[file]}\n{importer}"


@dataclass
class _Lit:
    """What differs from a Lit shader's defaults. A feature needs both its properties and its keyword."""

    shader: str
    queues: Mapping[str, int]
    """The render queue for each alpha mode."""
    alpha_mode: str
    keywords: set[str] = field(default_factory=set)
    slots: dict[str, str] = field(default_factory=dict)
    floats: dict[str, float] = field(default_factory=dict)
    colors: dict[str, tuple[float, ...]] = field(default_factory=dict)

    def use(self, *keywords: str, **properties: float | str) -> None:
        """Text names the slot of an image."""
        self.keywords.update(keywords)
        for name, value in properties.items():
            if isinstance(value, str):
                self.slots[name] = value
            else:
                self.floats[name] = value

    def text(self, asset: Asset) -> str:
        material = asset.material
        keywords = "".join(f"  - {keyword}\n" for keyword in sorted(self.keywords))
        textures = "".join(
            f"    - {name}:\n"
            f"        m_Texture: {{fileID: {_TEXTURE}, guid: {asset.guids[asset.images[slot]]}, type: 3}}\n"
            "        m_Scale: {x: 1, y: 1}\n"
            "        m_Offset: {x: 0, y: 0}\n"
            for name, slot in sorted(self.slots.items())
        )
        floats = "".join(f"    - {name}: {number(value)}\n" for name, value in sorted(self.floats.items()))
        colors = "".join(
            "    - {}: {{r: {}, g: {}, b: {}, a: {}}}\n".format(name, *map(number, (*color, 1)))
            for name, color in {"_BaseColor": (1, 1, 1), **self.colors}.items()
        )
        return f"""\
%YAML 1.1
%TAG !u! tag:unity3d.com,2011:
--- !u!21 &{_MATERIAL}
Material:
  serializedVersion: 8
  m_ObjectHideFlags: 0
  m_Name: {quoted(asset.name)}
  m_Shader: {{fileID: {_SHADER}, guid: {self.shader}, type: 3}}
  m_ValidKeywords:
{keywords}  m_InvalidKeywords: []
  m_LightmapFlags: {_BAKED_EMISSIVE if "emissive" in asset.images else _EMISSIVE_IS_BLACK}
  m_DoubleSidedGI: {int(material.double_sided)}
  m_CustomRenderQueue: {self.queues[self.alpha_mode]}
  stringTagMap:
    RenderType: {_RENDER_TYPES[self.alpha_mode]}
  disabledShaderPasses: []
  m_SavedProperties:
    serializedVersion: 3
    m_TexEnvs:
{textures}    m_Ints: []
    m_Floats:
{floats}    m_Colors:
{colors}"""


def urp_material(asset: Asset) -> str:
    material = asset.material
    lit = _Lit(_URP_LIT, {"opaque": -1, "mask": 2450, "blend": 3000}, material.alpha_mode)
    lit.use("_NORMALMAP", _BaseMap="albedo", _BumpMap="normal")
    # The map's alpha is multiplied by _Smoothness, whose default is one half.
    lit.use("_METALLICSPECGLOSSMAP", _MetallicGlossMap="mask", _Metallic=1, _Smoothness=1)
    lit.use("_OCCLUSIONMAP", _OcclusionMap="mask")
    if asset.has_relief:
        lit.use("_PARALLAXMAP", _ParallaxMap="height", _Parallax=min(asset.parallax, _LARGEST_PARALLAX))
    if "emissive" in asset.images:
        lit.use("_EMISSION", _EmissionMap="emissive")
        lit.colors["_EmissionColor"] = (material.emissive_strength,) * 3
    if asset.uses("clearcoat"):
        lit.shader, is_mapped = _URP_COMPLEX_LIT, "coat" in asset.images
        smoothness = 1 if is_mapped else 1 - material.clearcoat_roughness
        lit.use(
            _ClearCoat=1, _ClearCoatMask=asset.factor("clearcoat", "coat"), _ClearCoatSmoothness=smoothness
        )
        if is_mapped:
            lit.use("_CLEARCOATMAP", _ClearCoatMap="coat")
        else:
            lit.use("_CLEARCOAT")
    if material.double_sided:
        lit.use(_Cull=_CULL_OFF)
    if material.alpha_mode == "mask":
        lit.use("_ALPHATEST_ON", _AlphaClip=1, _AlphaToMask=1, _Cutoff=material.alpha_cutoff)
    elif material.alpha_mode == "blend":
        lit.use("_SURFACE_TYPE_TRANSPARENT", _Surface=1, _ZWrite=0, _BlendModePreserveSpecular=0)
        lit.use(
            _SrcBlend=_SOURCE_ALPHA, _DstBlend=_ONE_MINUS_SOURCE_ALPHA, _DstBlendAlpha=_ONE_MINUS_SOURCE_ALPHA
        )
    return lit.text(asset)


def hdrp_extras(maps: Maps) -> list[str]:
    """A Lit material is iridescent or anisotropic, not both. Its refraction takes the place of alpha."""
    film, brushing = ["iridescence", "iridescence_thickness"], ["anisotropy", "anisotropy_rotation"]
    glass = ["transmission", "ior", "volume_thickness", "attenuation_color", "attenuation_distance"]
    refracts = maps.transmission is not None and not is_opacity(maps.albedo.alpha)
    return ["clearcoat", *(brushing if maps.iridescence is None else film), *glass * refracts]


def _use_hdrp_extras(lit: _Lit, asset: Asset) -> None:
    def mapped(slot: str, name: str, *keywords: str) -> None:
        if slot in asset.images:
            lit.use(*keywords, **{name: slot})

    material = asset.material
    if asset.uses("clearcoat"):
        lit.use("_MATERIAL_FEATURE_CLEAR_COAT", _CoatMask=material.clearcoat)
        mapped("clearcoat", "_CoatMaskMap")
    if asset.uses("anisotropy"):
        lit.use("_MATERIAL_FEATURE_ANISOTROPY", _MaterialID=_ANISOTROPIC, _Anisotropy=material.anisotropy)
        mapped("anisotropy", "_AnisotropyMap", "_ANISOTROPYMAP")
        mapped("tangent", "_TangentMap", "_TANGENTMAP")
    if asset.uses("iridescence"):
        lit.use(
            "_MATERIAL_FEATURE_IRIDESCENCE", _MaterialID=_IRIDESCENT, _IridescenceMask=material.iridescence
        )
        lit.use(_IridescenceThickness=material.iridescence_thickness)
        mapped("iridescence", "_IridescenceMaskMap")
        mapped("iridescence_thickness", "_IridescenceThicknessMap", "_IRIDESCENCE_THICKNESSMAP")
    if asset.uses("transmission"):
        is_solid = material.volume_thickness > 0
        lit.use("_REFRACTION_PLANE" if is_solid else "_REFRACTION_THIN", _Ior=material.ior)
        lit.use(_RefractionModel=_PLANAR if is_solid else _THIN, _Thickness=material.volume_thickness)
        # What alpha leaves of the surface is what refracts.
        lit.colors["_BaseColor"] = 1, 1, 1, 1 if "glass" in asset.images else 1 - material.transmission
        mapped("glass", "_BaseColorMap")
        if material.attenuation_distance:
            lit.use(_ATDistance=material.attenuation_distance)
            tint = linear_to_srgb(np.array(material.attenuation_color), np.float32)
            lit.colors["_TransmittanceColor"] = tuple(tint.tolist())


def hdrp_material(asset: Asset) -> str:
    """HDRP upgrades a material that names no version, and so fills in its stencil and pass settings."""
    material = asset.material
    mode = "blend" if asset.uses("transmission") else material.alpha_mode
    lit = _Lit(_HDRP_LIT, {"opaque": 2225, "mask": 2475, "blend": 3000}, mode)
    lit.use("_NORMALMAP", "_NORMALMAP_TANGENT_SPACE", _BaseColorMap="albedo", _NormalMap="normal")
    # The upgrade copies _Metallic, whose default is 0, over the top of the map's metallic range.
    lit.use("_MASKMAP", _MaskMap="mask", _Metallic=1, _MetallicRemapMax=1, _SmoothnessRemapMax=1)
    if asset.has_relief:
        # Ready for a displacement mode, in centimetres, on a primitive whose sides are in metres.
        depth, (width, height) = 100 * asset.depth, asset.maps.tile
        lit.use(_HeightMap="height", _HeightPoMAmplitude=depth, _HeightMin=-depth / 2, _HeightMax=depth / 2)
        lit.use(_PPDPrimitiveLength=width, _PPDPrimitiveWidth=height)
        lit.colors["_InvPrimScale"] = 1 / width, 1 / height, 0
    if "emissive" in asset.images:
        # With no weight on exposure the glow shows in daylight too, as it does in the other engines.
        lit.use("_EMISSIVE_COLOR_MAP", _EmissiveColorMap="emissive", _EmissiveExposureWeight=0)
        lit.colors["_EmissiveColor"] = (material.emissive_strength,) * 3
    if material.double_sided:
        lit.use("_DOUBLESIDED_ON", _DoubleSidedEnable=1, _CullMode=_CULL_OFF, _CullModeForward=_CULL_OFF)
    _use_hdrp_extras(lit, asset)
    if mode == "blend":
        lit.use("_SURFACE_TYPE_TRANSPARENT", "_ENABLE_FOG_ON_TRANSPARENT", _SurfaceType=1, _ZWrite=0)
        lit.use(_SrcBlend=_ONE, _DstBlend=_ONE_MINUS_SOURCE_ALPHA, _AlphaDstBlend=_ONE_MINUS_SOURCE_ALPHA)
        lit.use(_EnableBlendModePreserveSpecularLighting=int(asset.uses("transmission")))
    else:
        lit.use(_ZTestDepthEqualForOpaque=_EQUAL)
    if material.alpha_mode == "mask":
        lit.use(
            "_ALPHATEST_ON", _AlphaCutoffEnable=1, _AlphaCutoff=material.alpha_cutoff, _ZTestGBuffer=_EQUAL
        )
    return lit.text(asset)

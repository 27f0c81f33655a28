import re

import pytest

from tests.support.exports import AWKWARD_NAMES, LOOKS, extra_maps, noise_maps
from tests.support.needs import need_module
from texelier.export import export_maps

yaml = need_module("yaml")

URP = {
    "_BaseMap": "albedo",
    "_BumpMap": "normal",
    "_MetallicGlossMap": "maskmap",
    "_OcclusionMap": "maskmap",
    "_ParallaxMap": "height",
    "_EmissionMap": "emissive",
}
HDRP = {
    "_BaseColorMap": "albedo",
    "_NormalMap": "normal",
    "_MaskMap": "maskmap",
    "_HeightMap": "height",
    "_EmissiveColorMap": "emissive",
}


class Loader(yaml.SafeLoader):
    pass


Loader.add_constructor(
    "tag:unity3d.com,2011:21", lambda loader, node: loader.construct_mapping(node, deep=True)
)


def metas(folder):
    return {path.stem: yaml.safe_load(path.read_bytes()) for path in folder.glob("*.meta")}


def guids(folder):
    return {file: meta["guid"] for file, meta in metas(folder).items()}


def material(path):
    """The material, with its saved properties beside its fields, and each texture as its file's name."""
    found = yaml.load(path.read_bytes(), Loader)["Material"]
    files = {guid: file for file, guid in guids(path.parent).items()}
    for group in "m_TexEnvs", "m_Floats", "m_Colors":
        for ((key, value),) in (entry.items() for entry in found["m_SavedProperties"][group]):
            found[key] = files[value["m_Texture"]["guid"]] if group == "m_TexEnvs" else value
    return found


@pytest.mark.parametrize("name", AWKWARD_NAMES)
@pytest.mark.parametrize(("target", "slots"), [("unity-urp", URP), ("unity-hdrp", HDRP)])
def test_the_material_finds_its_textures_by_guid(target, slots, name, tmp_path):
    export_maps(noise_maps(glows=True), tmp_path, name, target)
    found = material(tmp_path / f"{name}.mat")
    assert found["m_Name"] == name
    assert {slot: found[slot] for slot in slots} == {s: f"{name}_{suffix}.png" for s, suffix in slots.items()}
    if target == "unity-urp":
        assert found["m_Shader"]["guid"] == "933532a4fcc9baf4fa0491de14d08ed7"
        assert (found["_Smoothness"], found["_EmissionColor"]["g"], found["_Parallax"]) == (1, 2.5, 0.03)
        needed = {"_NORMALMAP", "_METALLICSPECGLOSSMAP", "_OCCLUSIONMAP", "_PARALLAXMAP", "_EMISSION"}
    else:
        assert found["m_Shader"]["guid"] == "6e4ae4064600d784cac1e41a9e6f2e59"
        assert (found["_Metallic"], found["_EmissiveColor"]["g"], found["_HeightPoMAmplitude"]) == (1, 2.5, 3)
        needed = {"_NORMALMAP", "_NORMALMAP_TANGENT_SPACE", "_MASKMAP", "_EMISSIVE_COLOR_MAP"}
    assert (set(found["m_ValidKeywords"]), found["m_LightmapFlags"]) == (needed, 2)


@pytest.mark.parametrize(
    ("target", "look", "keyword", "settings"),
    [
        ("unity-urp", "cut-out", "_ALPHATEST_ON", {"_AlphaClip": 1, "_Cutoff": 0.25, "_Cull": 0}),
        ("unity-urp", "smoke", "_SURFACE_TYPE_TRANSPARENT", {"_Surface": 1, "_DstBlend": 10, "_ZWrite": 0}),
        ("unity-hdrp", "cut-out", "_ALPHATEST_ON", {"_AlphaCutoff": 0.25, "_DoubleSidedEnable": 1}),
        ("unity-hdrp", "smoke", "_SURFACE_TYPE_TRANSPARENT", {"_SurfaceType": 1, "_ZWrite": 0}),
    ],
)
def test_cards(target, look, keyword, settings, tmp_path):
    export_maps(noise_maps(look), tmp_path, "a", target)
    found = material(tmp_path / "a.mat")
    assert keyword in found["m_ValidKeywords"]
    assert {key: found[key] for key in settings} == settings
    assert (found["m_CustomRenderQueue"] > 2500) == (look == "smoke")


@pytest.mark.parametrize("look", LOOKS)
def test_import_settings_follow_each_images_role(look, tmp_path):
    paths = export_maps(
        noise_maps(look, True, (2050, 2)), tmp_path, "a", "unity-urp", pack={"own": "albedo,0"}
    )
    found = metas(tmp_path)
    assert set(found) == {path.name for path in paths if path.suffix != ".meta"}
    assert found.pop("a.mat")["NativeFormatImporter"]["mainObjectFileID"] == 2100000
    for file, meta in found.items():
        importer, kind = meta["TextureImporter"], file[2:-4]
        assert importer["mipmaps"]["sRGBTexture"] == (kind in ("albedo", "emissive", "own"))
        assert importer["textureType"] == (kind == "normal")
        assert importer["alphaIsTransparency"] == (kind == "albedo" and look != "tile")
        assert (
            importer["textureSettings"]["wrapU"] == importer["textureSettings"]["wrapV"] == (look != "tile")
        )
        assert importer["platformSettings"][0]["maxTextureSize"] == 4096


def test_guids_are_distinct_and_outlast_changes_to_the_maps(tmp_path):
    for folder, look in ("one", "tile"), ("two", "smoke"):
        for name in "a", "b":
            export_maps(noise_maps(look), tmp_path / folder, name, "unity-urp")
    found = guids(tmp_path / "one")
    assert found == guids(tmp_path / "two")
    assert len({guid for guid in found.values() if re.fullmatch("[0-9a-f]{32}", guid)}) == len(found) == 10
    assert found["a.mat"] == "f39d4bafb9915afebc67528cd53a0b09", "scenes refer to materials by this"


def test_a_guid_that_unity_gave_is_kept(tmp_path):
    (tmp_path / "a_normal.png.meta").write_bytes(b"fileFormatVersion: 2\r\nguid: " + b"ab" * 16 + b"\r\n")
    export_maps(noise_maps(), tmp_path, "a", "unity-urp")
    assert guids(tmp_path)["a_normal.png"] == "ab" * 16
    assert material(tmp_path / "a.mat")["_BumpMap"] == "a_normal.png"


def test_one_name_in_two_folders_of_a_project_does_not_clash(tmp_path):
    folders = [
        tmp_path / place for place in ("game/Assets/Walls", "game/Assets/Floors", "clone/Assets/Walls")
    ]
    for folder in folders:
        export_maps(noise_maps(), folder, "a", "unity-hdrp")
    walls, floors, clone = (set(guids(folder).values()) for folder in folders)
    assert walls == clone
    assert walls.isdisjoint(floors)


@pytest.mark.parametrize(
    ("target", "mapped", "only", "keyword", "settings"),
    [
        (
            "urp",
            "",
            "clearcoat clearcoat_roughness",
            "_CLEARCOAT",
            {"_ClearCoatMask": 0.6, "_ClearCoatSmoothness": 0.8},
        ),
        (
            "urp",
            "clearcoat_roughness",
            "clearcoat",
            "_CLEARCOATMAP",
            {"_ClearCoatMask": 1, "_ClearCoatMap": "a_coatmap.png"},
        ),
        (
            "hdrp",
            "clearcoat",
            "",
            "_MATERIAL_FEATURE_CLEAR_COAT",
            {"_CoatMask": 1, "_CoatMaskMap": "a_clearcoat.png"},
        ),
        (
            "hdrp",
            "",
            "anisotropy anisotropy_rotation",
            "_TANGENTMAP",
            {"_MaterialID": 2, "_Anisotropy": 0.7, "_TangentMap": "a_flowmap.png"},
        ),
        (
            "hdrp",
            "iridescence_thickness",
            "iridescence",
            "_IRIDESCENCE_THICKNESSMAP",
            {"_MaterialID": 3, "_IridescenceMask": 0.9},
        ),
        (
            "hdrp",
            "",
            "transmission ior",
            "_REFRACTION_THIN",
            {"_SurfaceType": 1, "_Ior": 1.31, "_BaseColor": {"r": 1, "g": 1, "b": 1, "a": 0.2}},
        ),
        (
            "hdrp",
            "transmission",
            "volume_thickness",
            "_REFRACTION_PLANE",
            {"_Thickness": 0.05, "_BaseColorMap": "a_glassmap.png"},
        ),
    ],
)
def test_extras(target, mapped, only, keyword, settings, tmp_path):
    export_maps(extra_maps(mapped.split(), only.split()), tmp_path, "a", f"unity-{target}")
    found = material(tmp_path / "a.mat")
    assert keyword in found["m_ValidKeywords"] and {key: found[key] for key in settings} == settings
    assert (found["m_Shader"]["guid"] == "ee7e4c9a5f6364b688a332c67fc32cca") == (target == "urp")

import numpy as np
import pytest

import texelier as tx
from texelier.formats.map_set import find_maps


def write(folder, texels, size=4):
    for name, texel in texels.items():
        tx.save(tx.Texture(np.full((size, size, np.size(texel)), texel, np.uint8), "data"), folder / name)


def first_texels(maps):
    return {name: np.asarray(texture)[0, 0].tolist() for name, texture in maps.textures().items()}


@pytest.mark.parametrize("format", ["png", "ktx2"])
def test_a_baked_folder_comes_back_as_it_was_baked(tmp_path, format):
    baked = tx.bake("brick", 128)
    tx.save_maps(baked, tmp_path, "wall", format)
    found = find_maps(tmp_path)
    maps = found.load()
    assert found.name == "wall"
    for name, texture in baked.textures().items():
        assert np.array_equal(maps.textures()[name], texture)
    assert maps.height_scale == pytest.approx(baked.height_scale, rel=0.15)


@pytest.mark.parametrize(
    "names",
    [
        "Bricks07_1K-JPG_Color Bricks07_1K-JPG_NormalGL Bricks07_1K-JPG_Roughness Bricks07_1K-JPG_Metalness",
        "rusty_metal_diff_2k rusty_metal_nor_gl_2k rusty_metal_rough_2k rusty_metal_metal_2k",
        "Wall_Base_Color Wall_Normal_OpenGL WALL_ROUGHNESS wall_Metallic",
        "wallBaseColor wallNormalMap wallRoughness wallMetallic",
        "albedo normal roughness metallic",
        "W01_COL_2K_METALNESS W01_NRM16_2K_METALNESS W01_ROUGHNESS_2K_METALNESS W01_METALNESS_2K_METALNESS",
        "Old_Rough_2K_Albedo Old_Rough_2K_Normal_LOD0 Old_Rough_2K_Roughness Old_Rough_2K_Metalness",
        "abc_2K_Albedo abc_4K_Normal abc_2K_Roughness abc_1K_Metalness",
        "x_Albedo_red x_Normal_High x_Roughness_Low x_Metallic",
        "T_Crate_D T_Crate_N T_Crate_R T_Crate_M",
        "T_abc_1K_B T_abc_1K_N T_abc_1K_R T_abc_1K_M",
        "crate crate_nm crate_rgh crate_met",
        "crate_2k crate_normal_2k crate_rough_2k crate_metal_2k",
        "a_BaseMap a_NormalMap a_roughnessmap a_MetallicMap",
        "m_BaseColor_sRGB.1001 m_Normal_Raw.1001 m_Roughness_Raw.1001 m_Metallic_Raw.1001",
        "TCom_Wall_1K_albedo TCom_Wall_1K_normal TCom_Wall_1K_roughness TCom_Wall_1K_metallic",
        "Wall_Base_Color Wall_Base_Normal Wall_Base_Roughness Wall_Base_Metallic",
        "Wall01Color Wall01Normal Wall01Roughness Wall01Metallic",
        "Café_COL_VAR1_3K Café_NRM_3K Café_ROUGHNESS_3K Café_METALNESS_3K",
    ],
)
def test_usual_names(tmp_path, names):
    texels = [(9, 8, 7), (100, 150, 240), 60, 200]
    write(tmp_path, {f"{name}.PNG": texel for name, texel in zip(names.split(), texels, strict=True)})
    (tmp_path / "._wall_normal.png").write_bytes(b"a resource fork")
    assert first_texels(find_maps(tmp_path).load()) == {
        "albedo": [9, 8, 7, 255],
        "normal": [100, 150, 240, 255],
        "orm": [255, 60, 200, 255],
        "height": [32768],
    }


def test_missing_maps_are_neutral(tmp_path):
    write(tmp_path, {"a_ao.png": 77})
    maps = find_maps(tmp_path).load()
    texels = first_texels(maps)
    assert texels["albedo"] == [255] * 4 and texels["normal"] == [128, 128, 255, 255]
    assert texels["orm"] == [77, 255, 0, 255] and maps.height_scale == 0


def test_other_conventions_are_converted(tmp_path):
    write(tmp_path, {"a_NormalDX.png": (100, 150, 250), "a_MaskMap.png": (1, 2, 3, 55), "a_depth.png": 255})
    write(tmp_path, {"a_opacity.png": 30}, size=8)
    maps = find_maps(tmp_path).load()
    assert first_texels(maps) == {
        "albedo": [255, 255, 255, 30],
        "normal": [100, 105, 250, 255],
        "orm": [2, 200, 1, 255],
        "height": [0],
    }
    assert {texture.width for texture in maps.textures().values()} == {8}


def test_a_download_that_offers_alternatives_is_not_ambiguous(tmp_path):
    names = "m_metal m_metal_color m_metal_NormalGL m_metal_NormalDX m_metal_arm m_metal_rough"
    write(tmp_path / "textures", {f"{name}.png": (1, 2, 3) for name in names.split()})
    assert {part: path.stem for part, path in find_maps(tmp_path).files.items()} == {
        "albedo": "m_metal_color",
        "normal": "m_metal_NormalGL",
        "roughness": "m_metal_rough",
        "occlusion": "m_metal_arm",
        "metallic": "m_metal_arm",
    }


def test_rival_files_are_named(tmp_path):
    write(tmp_path, {"a_albedo.png": 1, "a_color_2k.png": 2})
    with pytest.raises(tx.TexelierError, match=r"a_albedo\.png, a_color_2k\.png could each be the albedo"):
        find_maps(tmp_path)


def test_one_of_several_sets_is_picked_by_name(tmp_path):
    write(tmp_path, {"brick_color.png": 1, "brick_old_color.png": 2})
    with pytest.raises(
        tx.TexelierError, match=r"brick with brick_color\.png, brick_old with brick_old_color\.png"
    ):
        find_maps(tmp_path)
    assert find_maps(tmp_path / "brick").files == {"albedo": tmp_path / "brick_color.png"}


@pytest.mark.parametrize(
    ("name", "cause"), [(".", "no image named"), ("x", "not a folder"), ("x/y", "cannot")]
)
def test_no_maps(tmp_path, name, cause):
    with pytest.raises(tx.TexelierError, match=cause):
        find_maps(tmp_path / name)


def test_a_cutout_with_clear_sides_is_a_card(tmp_path):
    tx.save(
        tx.Texture(np.pad(np.full((4, 4, 4), 255, np.uint8), [(2, 2), (2, 2), (0, 0)])), tmp_path / "a_bc.png"
    )
    albedo = find_maps(tmp_path).load().albedo
    assert (albedo.wrap, albedo.alpha) == ("clamp", "mask")


def test_heights_beyond_white_are_not_clipped_in_silence(tmp_path):
    tx.save(tx.Texture(np.float32([[-0.5, 0, 2]]), "data"), tmp_path / "a_disp.exr")
    with pytest.warns(UserWarning, match=r"a_disp\.exr: .* clipped"):
        assert find_maps(tmp_path).load().height.levels[0].ravel().tolist() == [0, 0, 65535]


RED, TILT = (180, 60, 40), (180, 128, 244)


@pytest.mark.parametrize(
    ("taken", "others"),
    [
        ("W_COL_VAR1_3K.png", "W_COL_VAR2_3K.png W_COL_VAR10_3K.png"),
        ("a_color_2k.png", "a_color_1k.png a_color_512.png"),
        ("a_2K_Normal_LOD0.png", "a_2K_Normal_LOD1.png a_2K_Specular.png a_Preview.png a_2K_Cavity.png"),
        ("W_NRM16_2K.png", "W_NRM_2K.png"),
        ("a_disp.png", "a_disp.jpg"),
        ("W_COL_2K_METALNESS.png", "W_COL_2K_SPECULAR.png W_REFL_2K_SPECULAR.png W_WHAT_2K_METALNESS.png"),
        ("a_Color.png", "a.png a_Specular_Color.png a_Detail_Normal.png notes.png"),
    ],
)
def test_the_best_version_is_taken_and_the_rest_are_listed(tmp_path, taken, others):
    write(tmp_path, dict.fromkeys([taken, *others.split()], RED))
    found = find_maps(tmp_path)
    assert [path.name for path in found.files.values()] == [taken]
    assert {path.name for path in found.skipped} == set(others.split())


@pytest.mark.parametrize(
    ("name", "texel", "expected"),
    [
        ("a_alb_ht", (*RED, 0), {"albedo": [*RED, 255], "height": [0]}),
        ("a_Albedo_Smoothness", (*RED, 55), {"albedo": [*RED, 255], "orm": [255, 200, 0, 255]}),
        ("a_nrm_rgh", (*TILT, 70), {"normal": [*TILT, 255], "orm": [255, 70, 0, 255]}),
        ("a_NormalDX_Height", (179, 101, 241, 255), {"normal": [179, 154, 241, 255], "height": [65535]}),
        ("a_normal_2k_dx", (179, 101, 241), {"normal": [179, 154, 241, 255]}),
        ("a_ddna", (*TILT, 55), {"normal": [*TILT, 255], "orm": [255, 200, 0, 255]}),
        ("T_a_ORT", (1, 2, 3), {"orm": [1, 2, 0, 255]}),
        ("T_a_ORDp", (1, 2, 255), {"orm": [1, 2, 0, 255], "height": [65535]}),
        ("a_Metal_Rough_AO", (1, 2, 3), {"orm": [3, 2, 1, 255]}),
        ("a_MetallicGlossMap", (1, 2, 3, 55), {"orm": [255, 200, 1, 255]}),
        ("a_SpecularSmoothness", (1, 2, 3, 55), {"orm": [255, 200, 0, 255]}),
    ],
)
def test_packed_maps(tmp_path, name, texel, expected):
    write(tmp_path, {f"{name}.png": texel})
    write(tmp_path, {f"{name[: name.index('a') + 1]}_emissive.png": RED}, size=8)
    texels = first_texels(tx.load_maps(tmp_path))
    assert {name: texels[name] for name in expected} == expected


def test_a_pair_with_no_alpha_gives_only_its_first_half(tmp_path):
    write(tmp_path, {"a_normal_gloss.png": TILT})
    with pytest.warns(UserWarning, match="no alpha to hold its roughness"):
        assert first_texels(tx.load_maps(tmp_path))["orm"] == [255, 255, 0, 255]


@pytest.mark.parametrize(
    ("color", "normal"),
    [
        ("a_color", "a_xyz"),
        ("a_d", "a_local"),
        ("a_diff", "a_bump"),
        ("a", "a_b"),
        ("a", "a2"),
        ("a_col", "x"),
    ],
)
def test_a_normal_map_is_known_by_its_pixels(tmp_path, color, normal):
    maps = tx.bake("brick", 32)
    tx.save(maps.albedo, tmp_path / f"{color}.png")
    tx.save(maps.normal, tmp_path / f"{normal}.jpg")
    assert {part: path.stem for part, path in find_maps(tmp_path).files.items()} == {
        "albedo": color,
        "normal": normal,
    }


@pytest.mark.parametrize("color", [(135, 206, 235), (128, 128, 128), (0, 0, 255), (255, 255, 255)])
def test_a_blue_or_grey_picture_is_no_normal_map(tmp_path, color):
    write(tmp_path, {"a_color.png": RED, "a_other.png": color})
    assert find_maps(tmp_path).skipped == (tmp_path / "a_other.png",)


def test_lettered_pictures_are_no_set(tmp_path):
    write(tmp_path, {"rock_a.png": RED, "rock_b.png": RED})
    with pytest.raises(tx.TexelierError, match=r"only rock_a\.png, rock_b\.png; .* --map"):
        find_maps(tmp_path)


def test_choices_settle_any_case(tmp_path):
    write(tmp_path, {"a_albedo.png": 1, "a_color.png": 2, "a_metal.png": 3, "a_h.png": 4, "b_arm.png": RED})
    choices = {
        "albedo": "a_color.png",
        "gloss": tmp_path / "a_metal.png",
        "occlusion": "b_arm.png",
        "height": "",
    }
    found = find_maps(tmp_path, choices)
    texels = first_texels(found.load())
    assert (texels["albedo"], texels["orm"], texels["height"]) == (
        [2, 2, 2, 255],
        [180, 252, 0, 255],
        [32768],
    )
    assert [path.name for path in found.skipped] == ["a_albedo.png", "a_h.png"]

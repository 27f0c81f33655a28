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
    write(tmp_path, {"a_color_1k.png": 1, "a_color_2k.png": 2})
    with pytest.raises(tx.TexelierError, match=r"a_color_1k\.png, a_color_2k\.png could each be the albedo"):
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


def test_a_cut_out_with_clear_sides_is_a_card(tmp_path):
    tx.save(
        tx.Texture(np.pad(np.full((4, 4, 4), 255, np.uint8), [(2, 2), (2, 2), (0, 0)])), tmp_path / "a_bc.png"
    )
    albedo = find_maps(tmp_path).load().albedo
    assert (albedo.wrap, albedo.alpha) == ("clamp", "mask")


def test_heights_beyond_white_are_not_clipped_in_silence(tmp_path):
    tx.save(tx.Texture(np.float32([[-0.5, 0, 2]]), "data"), tmp_path / "a_disp.exr")
    with pytest.warns(UserWarning, match=r"a_disp\.exr: .* clipped"):
        assert find_maps(tmp_path).load().height.levels[0].ravel().tolist() == [0, 0, 65535]

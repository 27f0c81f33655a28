import json

import numpy as np
import pytest

import texelier as tx
from tests.support.gpu import QUADRANTS
from texelier import gpu
from texelier.field import RGB, clamp, mix
from texelier.recipes import Surface, SurfaceRecipe

pytestmark = pytest.mark.usefixtures("device")


@pytest.fixture
def preview(cli, tmp_path):
    def run(*words):
        status, out, error = cli("preview", "--size", 32, "-o", tmp_path / "p.png", "--json", *words)
        assert status == 0, error
        return np.asarray(tx.load(json.loads(out)["file"])).astype(int)

    return run


def save_color(path, texels):
    tx.save(tx.Texture(np.array(texels, np.uint8)), path)


@pytest.mark.parametrize("shape", ["sphere", "cube", "plane"])
def test_a_folder_of_maps_on_each_shape(preview, tmp_path, shape):
    save_color(tmp_path / "set" / "Paint_BaseColor.png", [[[20, 200, 20]]])
    picture = preview(tmp_path / "set", "--shape", shape, "--size", "40x32", "--transparent")
    red, green, blue, alpha = picture[16, 20]
    assert picture.shape == (32, 40, 4) and picture[0, 0, 3] == (255 if shape == "plane" else 0)
    assert alpha == 255 and green > 2 * max(red, blue)


@pytest.mark.parametrize(
    ("size", "camera"), [("32", "0 90"), ("48x16", "0 90"), ("16x48", "30 90"), ("40x24", "-70 30")]
)
def test_the_plane_fills_the_frame(preview, size, camera):
    words = "--size", size, "--camera", *camera.split(), "--relief", 4, "--density", 32
    assert preview("brick", "--shape", "plane", "--transparent", *words)[..., 3].min() == 255


def test_the_plane_shows_whole_tiles_upright_and_the_camera_turns_and_zooms(preview, tmp_path):
    save_color(tmp_path / "set" / "four_albedo.png", QUADRANTS.repeat(16, 0).repeat(16, 1))

    def colors(*words):
        """Of every eighth texel, as bits for red, green and blue."""
        picture = preview(tmp_path / "set", "--shape", "plane", *words)
        return (picture[4::8, 4::8, :3] > 120) @ [1, 2, 4]

    tile = np.array([[1, 2], [4, 3]])
    np.testing.assert_array_equal(colors("--size", "32x16"), np.tile(tile, (1, 2)))
    np.testing.assert_array_equal(colors("--camera", 90, 90), np.tile(np.rot90(tile, -1), (2, 2)))
    np.testing.assert_array_equal(colors("--zoom", 2), tile[::-1, ::-1].repeat(2, 0).repeat(2, 1))


@pytest.mark.parametrize(
    ("words", "side"),
    [
        ("--light 80 0", (0, 1)),
        ("--light -80 0", (0, -1)),
        ("--light 0 -80 --environment dark.exr", (1, 0)),
        ("--light 80 0 --camera 160 0", (0, -1)),
    ],
)
def test_the_lit_side_faces_the_lamp(preview, tmp_path, monkeypatch, words, side):
    monkeypatch.chdir(tmp_path)
    save_color(tmp_path / "set" / "grey_albedo.png", [[[160] * 3]])
    tx.save(tx.Texture(np.zeros((4, 8, 3), np.float32)), "dark.exr")
    picture = preview("set", "--transparent", *words.split())[..., 1]
    lit, unlit = (picture[16 + steps * side[0], 16 + steps * side[1]] for steps in (10, -10))
    assert lit > unlit + 30


def test_a_baked_folder_looks_like_its_recipe(cli, preview, tmp_path):
    cli("bake", "brick", "--seed", 3, "--size", 512, "-o", tmp_path)
    from_recipe = preview("brick", "--seed", 3)
    assert np.abs(preview(tmp_path / "brick") - from_recipe).mean() < 0.5
    assert np.abs(preview("brick") - from_recipe).mean() > 0.5


def test_a_card_lies_over_a_checkerboard(preview, tmp_path):
    save_color(
        tmp_path / "dot_albedo.png", np.pad(np.full((4, 4, 4), (255, 0, 0, 255)), [(6, 6), (6, 6), (0, 0)])
    )
    picture = preview(tmp_path, "--size", 64)
    assert picture[32, 32, 0] > 3 * picture[32, 32, 1]
    row = picture[10, :, 1]
    assert np.count_nonzero(np.diff(row > row.mean())) >= 6


def test_the_users_environment_lights_it(preview, tmp_path):
    save_color(tmp_path / "set" / "white_albedo.png", [[[255] * 3]])
    tx.save(tx.Texture(np.full((4, 8, 3), (0, 0, 0.5), np.float32)), tmp_path / "sky.exr")
    red, _, blue, _ = preview(tmp_path / "set", "--environment", tmp_path / "sky.exr")[16, 16]
    assert red < 5 and blue > 170


def test_a_model_and_its_imported_folder_draw_alike(cli, preview, tmp_path):
    corners = np.array([[-1, -1, 0], [1, -1, 0], [0, 1, 0]], "<f4")
    (tmp_path / "sail.bin").write_bytes(corners.tobytes())
    positions = {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}
    document = {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "sail.bin", "byteLength": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [positions | {"min": [-1, -1, 0], "max": [1, 1, 0]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 1, 1], "metallicFactor": 0}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "nodes": [{"mesh": 0}],
        "scenes": [{"nodes": [0]}],
    }
    (tmp_path / "sail.gltf").write_text(json.dumps(document))
    picture = preview(tmp_path / "sail.gltf")
    assert picture[16, 16, 2] > 3 * picture[16, 16, 0]
    assert preview(tmp_path / "sail.gltf", "--camera", 180, 0, "--transparent")[..., 3].max() == 0
    assert cli("model", "import", tmp_path / "sail.gltf", "-o", tmp_path / "imported")[0] == 0
    assert np.array_equal(preview(tmp_path / "imported"), picture)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("brik", "did you mean 'brick'"),
        ("brick --size 5000", "1 to 4096"),
        ("brick --size 8 --tiles 0", "tiles"),
        ("brick --camera 0 91", "--camera: elevation"),
        ("brick --light nan 0", "--light: azimuth"),
        ("brick --zoom 0", "zoom"),
        ("brick -o a.txt", "a.txt"),
        ("brick --environment sky.hdr", "sky.hdr"),
        (". --seed 1", "not one"),
        ("a.glb --shape cube", "--shape is for a material"),
        ("a.glb", "a.glb"),
        (".", "no image named"),
    ],
)
def test_bad_input(cli, tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    status, _, error = cli("preview", *words.split())
    assert status == 2 and cause in error and not list(tmp_path.iterdir())


def test_a_plane_is_lit_from_its_top_left():
    class Hill(SurfaceRecipe):
        @staticmethod
        def surface(p, uv):
            away = (uv.u - 0.5) ** 2 + (uv.v - 0.5) ** 2
            corner = (abs(uv.u - 0.12) < 0.1) & (abs(uv.v - 0.12) < 0.1)
            albedo = mix(RGB(0.4, 0.4, 0.4), RGB(0.8, 0, 0), corner)
            return Surface(height=clamp(1 - 9 * away), albedo=albedo, roughness=1, height_scale=0.25)

    picture = np.asarray(gpu.preview(tx.bake(Hill(), 32), 32, shape="plane", tiles=1)).astype(int)
    assert picture[3, 3, 0] > picture[3, 3, 1] + 60
    assert picture[9, 16, 1] > picture[22, 16, 1] + 20 and picture[16, 9, 1] > picture[16, 22, 1] + 20

import json
import re
import subprocess
import sys
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import texelier as tx
from tests.support.exports import AWKWARD_NAMES, LOOKS, MAPPED, assert_image, extra_maps, noise_maps, planes
from tests.support.ktx2 import BC7, RGBA8, RGBA8_SRGB, ktx2_parts
from texelier.export import TARGETS, Exporter, atlas_grid, export_maps

COMMON = {"a_albedo": "r g b a", "a_normal": "x y z", "a_height": "h", "a_emissive": "er eg eb"}
UNITY = COMMON | {"a_maskmap": "m o 255 -ro"}
SEPARATE = COMMON | {
    "a_albedo": "r g b",
    "a_alpha": "a",
    "a_roughness": "ro",
    "a_metallic": "m",
    "a_occlusion": "o",
}
PNG_IMAGES = {
    "godot": COMMON | {"a_orm": "o ro m"},
    "unity-urp": UNITY | {"a_height": "h8 h8 h8"},
    "unity-hdrp": UNITY,
    "unreal": {
        "T_A_BC": "r g b a",
        "T_A_N": "x -y z",
        "T_A_ORM": "o ro m",
        "T_A_H": "h",
        "T_A_E": "er eg eb",
    },
    "blender": SEPARATE,
    "materialx": SEPARATE,
    "usd": SEPARATE,
}
R8, BC5, BC7_SRGB = 9, 141, 146


@pytest.mark.parametrize("target", PNG_IMAGES)
def test_each_channel_lands_where_the_engine_reads_it(target, tmp_path):
    maps = noise_maps("cut-out", glows=True)
    export_maps(maps, tmp_path, "a", target)
    assert {path.stem for path in tmp_path.glob("*.png")} == set(PNG_IMAGES[target])
    for stem, channels in PNG_IMAGES[target].items():
        assert_image(tmp_path / f"{stem}.png", maps, channels)


def test_opaque_maps_without_glow_get_no_alpha_and_no_emissive(tmp_path):
    names = {path.stem for path in export_maps(noise_maps(), tmp_path, "a", "blender")}
    assert names == {"a.material", "a_blender", *SEPARATE} - {"a_alpha", "a_emissive"}
    assert_image(export_maps(noise_maps(), tmp_path, "a", "godot")[0], noise_maps(), "r g b")


def test_bevy_gets_mips_and_a_depth_map_with_black_on_top():
    maps = noise_maps()
    known, files = planes(maps), Exporter("bevy").encode(maps, "a")
    full = np.full_like(known["o"], 255)
    expected = {
        "a_albedo.ktx2": (RGBA8_SRGB, maps.albedo),
        "a_normal.ktx2": (RGBA8, maps.normal),
        "a_orm.ktx2": (RGBA8, np.dstack([known["o"], known["ro"], known["m"], full])),
        "a_depth.ktx2": (R8, np.rint(255 - known["h"] / 257).astype(np.uint8)),
    }
    assert set(files) == {*expected, "a.material.json", "a_bevy.rs"}
    for name, (vk_format, texels) in expected.items():
        file = ktx2_parts(files[name])
        assert (file.vk_format, file.level_count) == (vk_format, 5)
        start, length, _ = file.index[0]
        assert files[name][start : start + length] == np.asarray(texels).tobytes()
    coded = Exporter("bevy", codec="auto").encode(maps, "a")
    assert [ktx2_parts(content).vk_format for content in map(coded.get, expected)] == [BC7_SRGB, BC5, BC7, R8]


def test_gltf_is_one_file_with_the_name_as_text():
    (file, content), *others = Exporter("gltf").encode(noise_maps(), AWKWARD_NAMES[0]).items()
    tree = json.loads(content[20 : 20 + int.from_bytes(content[12:16], "little")])
    assert (file, others, tree["materials"][0]["name"]) == (f"{AWKWARD_NAMES[0]}.glb", [], AWKWARD_NAMES[0])


@pytest.mark.parametrize(
    ("name", "stem"),
    [("brick_old", "BrickOld"), ("l'e\u0301te\u0301 (2)", "LÉté_2"), ("1 2", "1_2"), ("...", "Material")],
)
def test_unreal_names_hold_only_what_an_asset_name_may(name, stem):
    assert Exporter("unreal").file_names(name)[0] == f"T_{stem}_BC.png"


@pytest.mark.filterwarnings("ignore:a is exported")
@pytest.mark.parametrize("target", TARGETS)
def test_file_names_foretell_what_is_written(target, tmp_path):
    exporter = Exporter(target, pack={"own": "height,metallic"})
    paths = exporter.write(noise_maps("smoke", glows=True), tmp_path, "a", grid=(2, 2))
    assert sorted(paths) == sorted(tmp_path.iterdir())
    unfilmed = [name for name in MAPPED if not name.startswith("iridescence")]
    others = [file for mapped in (MAPPED, unfilmed) for file in exporter.encode(extra_maps(mapped, []), "a")]
    assert sorted({*(path.name for path in paths), *others}) == sorted(exporter.file_names("a"))
    for look in LOOKS:
        assert set(exporter.encode(noise_maps(look), "a")) < set(exporter.file_names("a"))


def test_another_process_writes_the_same_bytes(tmp_path):
    script = (
        "import sys; from tests.support.exports import noise_maps; from texelier.export import *\n"
        "for t in TARGETS: export_maps(noise_maps('smoke', True), f'{sys.argv[1]}/{t}', 'a', t, threads=3)"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path], cwd=Path(__file__).parents[2], check=True)
    for target in TARGETS:
        written = {path.name: path.read_bytes() for path in (tmp_path / target).iterdir()}
        assert written == Exporter(target).encode(noise_maps("smoke", True), "a", threads=1)


@pytest.mark.parametrize(
    ("packing", "channels"),
    [
        ("Metallic, 1-roughness, 0, 1", "m -ro 0 255"),
        ("albedo,smoothness", "r g b -ro"),
        ("normal.x,1-normal.y,1-smoothness,albedo.g", "x -y ro g"),
        ("roughness,metallic", "ro m 0"),
        ("1-height", "-h"),
        ("alpha", "255"),
        ("emissive,occlusion", "0 0 0 o"),
    ],
)
def test_a_packing_of_ones_own(packing, channels, tmp_path):
    assert export_maps(noise_maps(), tmp_path, "a", pack={"p": packing}) == [tmp_path / "a_p.png"]
    assert_image(tmp_path / "a_p.png", noise_maps(), channels)


def test_data_beside_a_colour_does_not_weigh_its_mips(tmp_path):
    maps = noise_maps()
    (path,) = export_maps(maps, tmp_path, "a", pack={"p": "albedo,roughness"}, format="dds")
    np.testing.assert_array_equal(
        tx.load(path).levels[2][..., :3], maps.albedo.with_mips().levels[2][..., :3]
    )


def test_maps_with_mips_or_blocks_export_their_top_level(tmp_path):
    maps = noise_maps().with_mips()
    packed = replace(maps, orm=tx.compress(maps.orm, "bc7"))
    (path,) = export_maps(packed, tmp_path, "a", pack={"p": "occlusion,roughness,metallic"})
    assert_image(path, replace(maps, orm=tx.decompress(packed.orm)), "o ro m")


def test_atlas_cells_part_the_image_along_its_clear_lines(tmp_path):
    recipe = tx.recipe("soft_disc", variant_cols=3, variant_rows=2)
    export_maps(tx.bake(recipe, (50, 31)), tmp_path, AWKWARD_NAMES[0], "godot", grid=atlas_grid(recipe))
    sheet = json.loads((tmp_path / f"{AWKWARD_NAMES[0]}_atlas.json").read_bytes())
    alpha = np.asarray(Image.open(tmp_path / sheet["images"]["albedo"]))[..., 3]
    uses = np.zeros_like(alpha)
    for cell in sheet["cells"]:
        area = np.s_[cell["y"] : cell["y"] + cell["height"], cell["x"] : cell["x"] + cell["width"]]
        uses[area] += 1
        assert alpha[area].sum() == alpha[area][1:-1, 1:-1].sum() > 0
    assert (uses == 1).all()
    assert (sheet["version"], sheet["name"], len(sheet["cells"])) == (1, AWKWARD_NAMES[0], 6)
    assert sheet["cells"][4]["uv"] == [1 / 3, 0.5, 2 / 3, 1]
    assert atlas_grid(tx.recipe("brick")) is None


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"target": "gdot"}, "did you mean 'godot'"),
        ({"target": None}, "choose a target"),
        ({"name": "../up"}, "cannot be a name"),
        ({"name": "two\nlines"}, "cannot be a name"),
        ({"name": ""}, "cannot be a name"),
        ({"name": "é" * 125}, "over 255 bytes"),
        ({"codec": "bc7"}, "takes PNG"),
        ({"format": "dds"}, "is png, not dds"),
        ({"target": "bevy", "codec": "etc1s"}, "cannot read etc1s"),
        ({"target": "gltf", "codec": "bc7"}, "uastc and etc1s"),
        ({"pack": {"ORM": "metallic"}}, "is taken"),
        ({"pack": {"../p": "metallic"}}, "cannot be a suffix"),
        ({"pack": {"p": "rouhness"}}, "did you mean 'roughness'"),
        ({"pack": {"p": "albedo,normal"}}, "6 channels"),
        ({"grid": (0, 2)}, "atlas grid"),
        ({"grid": (17, 1)}, "atlas grid"),
        ({"maps": "brick"}, "expected Maps"),
        ({"maps": replace(noise_maps(), orm=noise_maps(size=(4, 4)).orm)}, "one size"),
        (
            {"maps": replace(noise_maps(), albedo=noise_maps("smoke").albedo.premultiplied())},
            "straight alpha",
        ),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(changes, cause, tmp_path):
    with pytest.raises(tx.TexelierError, match=cause):
        export_maps(
            **{"maps": noise_maps(), "folder": tmp_path / "out", "name": "a", "target": "godot"} | changes
        )
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("wrap", ["repeat", "clamp"])
@pytest.mark.parametrize("target", [name for name in TARGETS if name != "gltf"])
def test_data_in_the_albedos_alpha_gives_the_material_of_opaque_maps(target, wrap):
    def exported(alpha):
        maps = noise_maps()
        albedo = tx.Texture(np.asarray(maps.albedo), wrap=wrap, alpha=alpha)
        return Exporter(target).encode(replace(maps, albedo=albedo, transmission=0.5), "a")

    with warnings.catch_warnings(action="ignore"):
        opaque, data = exported("opaque"), exported("data")
    assert data.keys() == opaque.keys()
    differing = {name for name in data if data[name] != opaque[name]}
    # The image keeps the data, and Godot is told not to recolour under it.
    assert all(re.search(r"_(albedo|BC)\.(png|ktx2|png.import)$|material.json$", name) for name in differing)

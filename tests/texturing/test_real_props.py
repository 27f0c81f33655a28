"""Models as artists make them, and the slips that they make."""

import warnings

import numpy as np
import pytest

import texelier as tx
from tests.support.gltf import Written
from tests.support.gpu import gpu_device
from tests.support.needs import need_meshes
from tests.support.probes import textured
from tests.support.props import ball, box, crate, glb
from tests.support.stacks import BLUE, Flat
from texelier.errors import InputError
from texelier.formats.gltf.tangents import welded
from texelier.meshes.cues import edge_nearness
from texelier.meshes.layout import lay_out
from texelier.meshes.scanlines import in_texels, texels_in
from texelier.meshes.scene import read_scene
from texelier.meshes.texels import rasterize
from texelier.meshes.triangles import pieces
from texelier.meshes.unwrapping import unwrap

pytestmark = pytest.mark.filterwarnings("ignore:.*so it is unwrapped")


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    need_meshes()
    monkeypatch.chdir(tmp_path)
    (tmp_path / "box.glb").write_bytes(glb({"POSITION": box(), "material": "a=b"}))


def covered(parts, **mask):
    recipe = tx.stack(Flat(color=BLUE), {"source": Flat(), "mask": mask})
    return textured(glb({"POSITION": np.concatenate(parts)}), recipe, 192)


@pytest.mark.parametrize("faces", [slice(None), slice(4, 6)], ids=["slab", "sheet"])
def test_snow_stays_out_from_under_a_roof_and_reaches_a_wall(faces):
    floor, wall = box((4, 0.1, 2), (0, -0.05, 0))[4:6], box((0.1, 2, 2), (2, 1, 0))
    probe = covered([floor, wall, box((2, 0.1, 2), (-1, 1, 0))[faces]], up=1)
    on_floor = np.abs(probe.y) < 1e-6
    assert probe.red[on_floor & (np.abs(probe.x + 1) < 0.7) & (np.abs(probe.z) < 0.7)].max() < 0.01
    assert probe.red[on_floor & (probe.x > 0.35) & (probe.x < 1.9)].min() > 0.99
    assert probe.red[(probe.y > 1) & (probe.x < 0) & (probe.normal[:, 1] > 0.9)].min() > 0.99


def test_corners_chip_more_than_edges():
    probe = covered([box()], mesh_edges=0.1)
    along, across, _ = np.sort(np.abs(probe.position), axis=1).T
    is_beside = np.abs(across - 0.46) < 0.01
    assert probe.red[is_beside & (along > 0.38)].mean() > 2.5 * probe.red[is_beside & (along < 0.25)].mean()


def test_the_end_of_an_open_fold_is_no_corner():
    scene = read_scene(glb({"POSITION": box()[[0, 1, 4, 5]]}))
    texels = rasterize(lay_out(scene, scene.parts, 32).triangles, 32)
    plain = edge_nearness(scene, texels, 0.2)
    assert plain.max() > 0.9
    np.testing.assert_allclose(edge_nearness(scene, texels, 0.2, corners=True), plain, atol=1e-6)


@pytest.mark.parametrize(("shape", "size", "mip"), [(box, 32, 0), (crate, 64, 0), (crate, 256, 1)])
def test_filtering_reads_no_texel_for_two_unwrapped_islands(shape, size, mip):
    uvs, side = unwrap(shape(), size), size >> mip
    island = pieces(welded(uvs.reshape(-1, 2)).reshape(-1, 3))
    reads = {
        pair
        for triangle, x, y in texels_in(in_texels(uvs, side), 0.999)
        for pair in zip((y % side * side + x % side).tolist(), island[triangle].tolist(), strict=True)
    }
    assert len(reads) == len({texel for texel, _ in reads}) > side**2 / 4


def test_an_stl_stands_on_its_xy_plane(tmp_path):
    corners = "".join(f"vertex {point}\n" for point in ("0 0 2", "1 0 2", "0 3 2"))
    (tmp_path / "top.stl").write_text(f"solid\nfacet\n{corners}endfacet\nendsolid")
    top = read_scene("top.stl").triangles
    assert top.positions.tolist() == [[[0, 2, 0], [1, 2, 0], [0, 2, -3]]]
    assert top.face_normals.tolist() == [[0, 1, 0]]


def test_a_material_with_only_degenerate_faces_is_left_as_it_is():
    model = glb({"POSITION": box(), "material": "body"}, {"POSITION": 0 * box(), "material": "stray"})
    assert [row["name"] for row in tx.texture_model(model, "out.glb", Flat(), size=8)["materials"]] == [
        "body"
    ]
    with pytest.raises(InputError, match="none of its triangles has any area"):
        tx.texture_model(model, "out.glb", {"stray": Flat()}, size=8)


def test_both_a_material_and_its_file_may_have_an_equals_sign(cli, tmp_path):
    tx.save(tx.Texture(np.full((4, 4, 3), 77, np.uint8)), "c=d.png")
    assert cli("model", "texture", "box.glb", "out.glb", "--material", "a=b=c=d.png", "--size", 8)[0] == 0
    file = Written((tmp_path / "out.glb").read_bytes())
    assert (
        file.pixels_of(file["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"])[..., :3] == 77
    ).all()


@pytest.mark.parametrize(("output", "cause"), [(".", "is an input"), ("out.FBX", ".glb or .gltf")])
def test_a_folder_for_an_engine_neither_replaces_the_model_nor_hides_a_wrong_format(tmp_path, output, cause):
    before = (tmp_path / "box.glb").read_bytes()
    with pytest.raises(InputError, match=cause):
        tx.texture_model("box.glb", output, Flat(), size=8, target="godot")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_flat_shaded_facets_take_a_material_as_the_smooth_surface_does():
    positions, normals = ball(rows=16)
    recipe = tx.stack(Flat(color=BLUE), {"source": Flat(), "mask": {"up": 0.2, "softness": 1}})
    flat, smooth = (
        textured(glb({"POSITION": positions, **more}), recipe) for more in ({}, {"NORMAL": normals})
    )
    assert np.abs(flat.red - smooth.red).max() < 0.2


def test_a_cutout_that_is_too_fine_for_the_texels_gets_a_note(recwarn):
    def has_note(size):
        recwarn.clear()
        tx.texture_model(glb({"POSITION": box()[8:10] / 4}), "out.glb", "grating", size=size)
        return any("thinner than a texel" in str(note.message) for note in recwarn)

    assert has_note(8) and not has_note(256)


def test_a_preview_draws_a_bare_mesh(cli, tmp_path):
    gpu_device()
    (tmp_path / "sail.OBJ").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    assert cli("preview", "sail.OBJ", "--size", 32, "--camera", 0, 0, "--transparent")[0] == 0
    alpha = np.asarray(tx.load("sail_preview.png"))[..., 3].astype(int)
    assert alpha[16:, :16].sum() > 3 * alpha[:16, 16:].sum()


def test_a_build_says_which_models_a_warning_is_about(cli, tmp_path):
    (tmp_path / "cube.glb").write_bytes((tmp_path / "box.glb").read_bytes())
    entry = 'source = "*.glb"\nmaterial = "dust"\nsize = 8'
    (tmp_path / "texelier.toml").write_text(f"version = 1\n[[models]]\n{entry}")
    with warnings.catch_warnings():
        warnings.simplefilter("always")
        assert "box.glb and 1 more: material 'a=b': it has no UVs" in cli("build", "-j", 1)[2]

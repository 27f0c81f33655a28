import io
import json
import os
import sys
import threading
import zipfile
from urllib.parse import quote

import numpy as np
import pytest
from PIL import Image

import texelier as tx
from tests.support.needs import need_meshes, need_module
from tests.support.studio import running
from tests.support.uploads import answer, frame, frame_of, png, refusal, unzipped, upload
from texelier.field.backends.cpu import Cancelled
from texelier.meshes.scene import read_scene
from texelier.studio import photos, uploads
from texelier.texturing.models import Options, bake_sets, texture_sets

PAINT = {"generator": "paint"}
# Two metres square, with u running up.
QUAD = b"v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nvt 0 1\nvt 0 0\nvt 1 0\nvt 1 1\nf 1/1 2/2 3/3 4/4\n"


@pytest.fixture(scope="module")
def pictured(studio):
    """A stack with a folder of maps, and two different images of one name."""
    names = "Rock.1_Color.png", "Rock.1_Roughness.png", "preview.png"
    files = [upload(studio, png(seed), name) for seed, name in enumerate(names)]
    folder = answer(studio, "maps", {"name": "Rock.1", "files": files})
    assert folder["warnings"] == ["Rock.1 is read without: preview.png"]
    image = answer(studio, "image", {"file": upload(studio, png(5), "damp #1.png")})
    assert (image["width"], image["height"]) == (8, 8)
    mask = upload(studio, png(6), "Damp #1.png")
    layers = [{"source": folder["source"]}, {"source": image["source"], "mask.image": mask}]
    return answer(studio, "check", {"recipe": {"layers": layers}})


def test_a_download_bakes_again_from_its_own_files(studio, pictured, tmp_path):
    reply = studio.ask("/api/download", {"recipe": pictured, "name": "wall", "width": 16, "height": 16})
    zipfile.ZipFile(io.BytesIO(reply.body)).extractall(tmp_path)
    assert (tmp_path / "wall_images/damp _1.png").read_bytes() == png(5)
    with pytest.warns(UserWarning, match="preview.png"):
        assert frame_of(tx.load_recipe(tmp_path / "wall.toml")) == frame(studio, pictured)[1]
    again = answer(studio, "import", {"files": {"wall.zip": upload(studio, reply.body, "wall.zip")}})
    assert again["name"] == "wall.toml" and frame(studio, again["recipe"])[1] == frame(studio, pictured)[1]


def test_an_exported_recipe_is_a_zip_only_if_it_has_images(studio, pictured):
    plain = studio.ask("/page/export", {"recipe": PAINT, "name": "mür", "format": "json"})
    assert plain.headers["File-Name"] == quote("mür.json") and plain.json()["generator"] == "paint"
    # One map of a folder, which exists as no file.
    part = {"generator": "scan", "height_map": pictured["layers"][0]["source"]["roughness_map"]}
    zipped = studio.ask("/page/export", {"recipe": part, "name": "wall"})
    assert zipped.headers["File-Name"] == "wall.zip"
    files = {name: upload(studio, content, name) for name, content in unzipped(zipped.body).items()}
    assert frame(studio, answer(studio, "import", {"files": files})["recipe"])[1] == frame(studio, part)[1]


def test_a_zip_with_no_recipe_is_read_as_a_scan(studio):
    def zipped(*names):
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            archive.writestr("notes.json", '{"id": 1}')
            for name in names:
                archive.writestr(name, png(1))
        return {"files": {"Rock_1K.ZIP": upload(studio, file.getvalue(), "Rock_1K.ZIP")}}

    read = answer(studio, "import", zipped("maps/Rock_Color.PNG", "maps/Rock_Roughness.png"))
    assert read["isScan"] and read["name"] == "Rock_1K"
    assert {"albedo_map", "roughness_map"} <= read["recipe"].keys()
    assert refusal(studio, "import", zipped("a.png", "b.png"))["error"].endswith("b.png; rename them")
    many = zipped(*(f"{count}.png" for count in range(uploads.MOST_FILES + 1)))
    assert "more than 64 maps" in refusal(studio, "import", many)["error"]


def test_uploads_outlast_the_server_and_a_lost_one_is_named(studio, pictured):
    with running("brick") as restarted:
        assert frame(restarted, pictured)[1] == frame(studio, pictured)[1]
        mask = pictured["layers"][1]["mask.image"]
        (uploads.Uploads().folder / uploads.Reference.parse(mask).digest).unlink()
        gone = {"recipe": {"generator": "scan", "albedo_map": mask}}
        for route in "check", "fit":
            error = refusal(restarted, route, gone)
            assert (error["code"], error["file"]) == ("missing-upload", mask)
        assert upload(restarted, png(6), "Damp #1.png") == mask
        assert answer(restarted, "check", gone) == gone["recipe"]


def test_the_least_recently_used_uploads_make_room(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXELIER_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(uploads, "STORE_BYTES", 25)
    store = uploads.Uploads()
    first, second = (store.keep(bytes([byte]) * 10, "a") for byte in (1, 2))
    for age, each in enumerate((first, second)):
        os.utime(store.folder / each.digest, (age, age))
    store.read(first)
    third = store.keep(b"3" * 10, "c")
    assert {path.name for path in store.folder.iterdir()} == {first.digest, third.digest}


def test_an_upload_may_be_large_but_not_beyond_its_limit(studio):
    assert upload(studio, bytes(2**20 + 1), "large.bin").endswith("/large.bin")
    assert studio.ask("/page/upload", b"", {"Content-Length": str(uploads.LARGEST_UPLOAD + 1)}).status == 413


def test_a_thumbnail_is_small(studio):
    reply = studio.ask(f"/page/thumbnail?file={quote(upload(studio, png(1, 300), 'big.png'))}")
    assert Image.open(io.BytesIO(reply.body)).size == (128, 128)


@pytest.mark.parametrize("route", ["image", "mesh", "maps", "import"])
def test_a_file_of_the_wrong_kind_is_named(studio, route):
    file = upload(studio, b"some notes", "notes.zip")
    bodies = {"maps": {"name": "notes.zip", "files": [file]}, "import": {"files": {"notes.zip": file}}}
    error = refusal(studio, route, bodies.get(route, {"file": file}))["error"]
    assert error.startswith("notes.zip")


def test_a_dropped_recipe_finds_only_the_files_dropped_with_it(studio, tmp_path):
    (tmp_path / "damp.png").write_bytes(png(1))
    text = f'version = 2\n[[layers]]\nsource = "{(tmp_path / "damp.png").as_posix()}"'
    files = {"../wall.toml": upload(studio, text.encode(), "wall.toml")}
    assert "it uses damp.png, which did not come" in refusal(studio, "import", {"files": files})["error"]
    files["DAMP.png"] = image = upload(studio, png(2), "DAMP.png")
    assert answer(studio, "import", {"files": files})["recipe"]["layers"][0]["source"]["albedo_map"] == image


def test_a_model_comes_back_as_vertex_arrays(studio):
    need_meshes()
    trimesh = need_module("trimesh")
    scene = trimesh.Scene()
    scene.add_geometry(box := trimesh.creation.box((1, 2, 3)), transform=np.diag([-2.0, 1, 1, 1]))
    scene.add_geometry(box, transform=trimesh.transformations.translation_matrix((5, 0, 0)))
    layout, (positions, normals, *_), triangles = mesh_of(studio, scene.export(file_type="glb"))
    assert (
        layout["low"],
        layout["high"],
    ) == ([-1, -1, -1.5], [5.5, 1, 1.5])
    assert "no UVs" in layout["note"]
    first, second, third = positions[triangles].swapaxes(0, 1)
    assert (np.cross(first, second) * third).sum() / 6 == pytest.approx(12 + 6)
    assert ((np.cross(second - first, third - first) * normals[triangles[:, 0]]).sum(axis=1) > 0).all()


def mesh_of(studio, content, name="prop.glb"):
    reply = studio.ask("/page/mesh", {"file": upload(studio, content, name)})
    layout = json.loads(reply.headers["Mesh-Layout"])
    *floats, indices = np.split(
        np.frombuffer(reply.body, "<f4"), np.cumsum([3, 3, 4, 2]) * layout["vertices"]
    )
    assert len(indices) == 3 * layout["triangles"]
    return (
        layout,
        [each.reshape(layout["vertices"], -1) for each in floats],
        indices.view("<u4").reshape(-1, 3),
    )


def test_a_models_tangents_follow_its_own_uvs(studio):
    layout, (positions, _, tangents, uvs), _ = mesh_of(studio, QUAD, "quad.obj")
    assert (layout["note"], layout["metresPerUv"]) == ("", 2)
    assert np.array_equal(uvs[:, 0], positions[:, 1] / 2) and np.allclose(tangents[:, :3], [0, 1, 0])


def test_a_model_is_shown_without_the_extra_that_unwraps_it(studio, monkeypatch):
    monkeypatch.setitem(sys.modules, "xatlas", None)
    bare = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
    layout, arrays, _ = mesh_of(studio, bare, "bare.obj")
    assert not layout["hasUvs"] and '".[meshes]"' in layout["note"] and np.isfinite(np.hstack(arrays)).all()
    order = {"recipe": PAINT, "size": 8, "model": upload(studio, bare, "bare.obj")}
    assert refusal(studio, "bake", order)["error"] == layout["note"]


def test_a_recipe_is_baked_on_a_model_as_the_command_bakes_it(studio, tmp_path):
    need_meshes()
    (path := tmp_path / "quad.obj").write_bytes(QUAD)
    scene, model = read_scene(path), upload(studio, QUAD, path.name)
    for seed, unit in (1, 1), (2, 1), (2, 0.1):
        recipe = tx.recipe("paint", seed=seed)
        ((_, maps),) = bake_sets(scene, texture_sets(scene, recipe), Options(size=32, unit=unit))
        expected = b"".join(np.asarray(texture).tobytes() for texture in maps.textures().values())
        assert frame(studio, PAINT | {"seed": seed}, 32, model=model, unit=unit)[1] == expected


def test_a_photo_is_matched(studio):
    photo = upload(studio, tx.encode(tx.bake(tx.recipe("paint", color="#36c"), 64).albedo, "png"), "wall.png")
    reply = studio.ask("/page/match", {"photo": photo, "recipe": PAINT, "effort": 0.1})
    *progress, last = map(json.loads, reply.body.splitlines())
    red, green, blue = last["matches"][0]["recipe"]["color"]
    assert red < green < blue and progress[0] == {"progress": 0}


def test_hanging_up_stops_a_search(studio, monkeypatch):
    started, cancelled = threading.Event(), threading.Event()

    def search_until_cancelled(*_, progress, **__):
        started.set()
        with pytest.raises(Cancelled):
            for _ in range(3000):
                progress(0.5), cancelled.wait(0.01)
        cancelled.set()
        return []

    monkeypatch.setattr(photos, "match_any", search_until_cancelled)
    connection = studio.send("/page/match", {"photo": upload(studio, png(1), "wall.png")})
    assert started.wait(60)
    connection.close()
    assert cancelled.wait(30)


def test_a_downloads_warnings_reach_the_page_each_time(studio):
    order = {"recipe": {"generator": "soft_disc"}, "name": "disc", "width": 8, "height": 8, "codec": "bc1"}
    for _ in range(2):
        warnings = json.loads(studio.ask("/api/download", order).headers["Warnings"])
        assert warnings == ["bc1 has no alpha, so this texture's alpha was dropped"]

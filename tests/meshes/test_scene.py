import numpy as np
import pytest

from tests.support import shapes
from tests.support.gltf import Builder
from texelier.assets.model import Limits
from texelier.errors import InputError
from texelier.meshes import layout
from texelier.meshes.scene import read_scene


def instanced(shape, places):
    model = shapes.model_of(shape)
    attributes = {"TRANSLATION": model.accessor(np.array(places, np.float32))}
    model["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    return model


@pytest.mark.parametrize("scale", [[2, 1, 3], [-2, 1, 3]])
def test_nodes_place_the_triangles_which_face_outward_even_in_a_mirror(scale):
    scene = read_scene(shapes.model_of(shapes.box(), scale=scale, translation=[5, 0, 0]).glb())
    assert np.allclose(scene.bounds, [(4, -0.5, -1.5), (6, 0.5, 1.5)])
    triangles = scene.triangles
    outward = triangles.positions.mean(axis=1) - (5, 0, 0)
    assert ((outward * triangles.face_normals).sum(axis=1) > 0).all()
    assert np.allclose(triangles.normals, triangles.face_normals[:, None])


def test_a_mesh_is_one_part_however_often_it_is_placed():
    model = instanced(shapes.box(), [(0, 0, 0), (3, 0, 0)])
    model["scenes"][0]["nodes"].insert(0, model.add("nodes", mesh=0, scale=[0, 0, 0]))
    scene = read_scene(model.glb())
    assert (len(scene.parts), len(scene.all_triangles), scene.bounds[1][0]) == (1, 36, 3.5)
    assert scene.triangles.areas.sum() == pytest.approx(6)


def test_a_skin_places_its_mesh_and_the_meshs_node_does_not():
    joints, weights = np.zeros((8, 4), np.uint8), np.tile([1.0, 0, 0, 0], (8, 1))
    model = shapes.model_of(shapes.box() | {"JOINTS_0": joints, "WEIGHTS_0": weights}, translation=[9, 9, 9])
    model["nodes"][0]["skin"] = model.add("skins", joints=[model.add("nodes", translation=[0, 2, 0])])
    assert np.allclose(read_scene(model.glb()).bounds, [(-0.5, 1.5, -0.5), (0.5, 2.5, 0.5)])


def test_too_many_triangles_are_refused_by_their_count_alone(monkeypatch):
    with pytest.raises(
        InputError, match="places 11,520,000 triangles, and the limit for baking is 10,000,000"
    ):
        read_scene(instanced(shapes.sphere(), np.zeros((5000, 3))).glb())
    with pytest.raises(InputError, match="the limit 'triangles' is 11"):
        read_scene(shapes.model_of(shapes.box()).glb(), Limits(triangles=11))
    monkeypatch.setattr(layout, "MOST_TRIANGLES", 11)
    # Decoding would complain of the numbers.
    scene = read_scene(shapes.model_of(shapes.box() | {"indices": np.full(36, 99)}).glb())
    with pytest.raises(InputError, match="12 triangles to texture, and the limit is 11"):
        layout.lay_out(scene, scene.parts, 16)


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (Builder(), "no triangles"),
        (shapes.model_of(shapes.box((1, 0, 0))), "none of its triangles has any area"),
        (shapes.model_of(shapes.box(), scale=[1e300] * 3), "metres from the origin"),
    ],
)
def test_a_model_with_nothing_to_bake_says_so(model, cause):
    with pytest.raises(InputError, match=cause):
        scene = read_scene(model.glb())
        layout.lay_out(scene, scene.parts, 16)


def test_a_format_that_is_not_read_names_those_that_are(tmp_path):
    (tmp_path / "Crate.FBX").write_text("; FBX 7.4.0 project file\nFBXHeaderExtension:  {")
    with pytest.raises(InputError, match=r"Crate.FBX: .fbx files are not read; export .* glTF, OBJ or STL"):
        read_scene(tmp_path / "Crate.FBX")

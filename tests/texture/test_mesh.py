import numpy as np
import pytest

from texelier import TexelierError
from texelier.texture import Material, Mesh, TextureRef
from texelier.texture.mesh import MissingAttribute

TRIANGLE = np.eye(3)
FULL = {"normals": TRIANGLE, "tangents": np.ones((3, 4)), "uvs": np.zeros((3, 2)), "uvs2": np.zeros((3, 2))}


def test_a_mesh_copies_its_arrays_and_never_changes():
    positions = np.eye(3, dtype=np.float32)
    mesh = Mesh(positions, colors=positions)
    positions[:] = 9
    assert (mesh.positions == TRIANGLE).all()
    assert (mesh.indices.tolist(), mesh.colors[0].tolist()) == ([[0, 1, 2]], [1, 0, 0, 1])
    assert not mesh.positions.flags.writeable


@pytest.mark.parametrize(
    ("absent", "named"),
    [("normals", "normals"), ("tangents", "tangents"), ("uvs", r"UVs \(set 0\)"), ("uvs2", r"UVs \(set 1\)")],
)
def test_a_mesh_that_lacks_what_its_material_needs_is_refused_by_name(absent, named):
    material = Material(
        name="oak", normal_texture=TextureRef("n"), occlusion_texture=TextureRef("o", uv_set=1)
    )
    Mesh(TRIANGLE, **FULL).check_for(material)
    with pytest.raises(MissingAttribute, match=f"mesh 'door' has no {named}, which material 'oak' needs"):
        Mesh(TRIANGLE, name="door", **FULL | {absent: None}).check_for(material)


def test_unlit_needs_only_the_uvs_of_its_base_colour():
    Mesh(TRIANGLE).check_for(Material(unlit=True, normal_texture=TextureRef("n")))
    with pytest.raises(MissingAttribute, match="base_color"):
        Mesh(TRIANGLE).check_for(Material(unlit=True, base_color_texture=TextureRef("c")))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"indices": [0, 1, 3]}, "outside its 3 vertices"),
        ({"indices": [0, 1, -1]}, "outside"),
        ({"indices": [0, 1]}, "three whole-number indices"),
        ({"uvs": np.zeros((2, 2))}, r"uvs.*\(3, 2\), not \(2, 2\)"),
        ({"normals": TRIANGLE * np.nan}, "not all finite"),
    ],
)
def test_bad_meshes_are_refused(arguments, message):
    with pytest.raises(TexelierError, match=message):
        Mesh(TRIANGLE, **arguments)

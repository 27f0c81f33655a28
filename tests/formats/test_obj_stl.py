import codecs

import numpy as np
import pytest

from tests.support.needs import need_module
from texelier.assets.model import Limits
from texelier.errors import InputError
from texelier.meshes.scene import read_scene

trimesh = need_module("trimesh")

SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1 0\nvn 0 0 2\n"


@pytest.fixture
def read(tmp_path):
    def scene_of(content, suffix="obj", limits=None):
        path = tmp_path / f"prop.{suffix}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_scene(path, limits)

    return scene_of


@pytest.mark.parametrize(("kind", "suffix"), [("obj", "OBJ"), ("stl", "stl"), ("stl_ascii", "STL")])
def test_what_another_library_writes_is_read(read, kind, suffix):
    mesh = trimesh.creation.icosphere(1)
    upright = mesh.triangles if kind == "obj" else mesh.triangles[..., [0, 2, 1]] * [1, 1, -1]
    assert np.allclose(read(mesh.export(file_type=kind), suffix).triangles.positions, upright, atol=1e-6)


def test_a_binary_stl_may_call_itself_solid_and_have_bytes_to_spare(read):
    content = b"solid box".ljust(80) + trimesh.creation.box().export(file_type="stl")[80:]
    assert (
        read(content, "stl").triangles.areas.sum() == read(content + b"\n", "stl").triangles.areas.sum() == 6
    )


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: codecs.BOM_UTF8 + text.replace("\n", " # note\r\n").encode(),
        lambda text: text.replace(" 3/", " \\\n\t3/").encode("utf-16"),
        lambda text: text.replace("1/1/1", "-4/-4/-1") + "v 9 9 9\nl 1 2\n",
    ],
)
def test_an_obj_keeps_its_uvs_normals_and_material_names(read, saved):
    (part,) = read(saved(f"mtllib gone.mtl\n{SQUARE}usemtl old oak\nf 1/1/1 2/2/1 3/3/1 4/4/1\n")).parts
    positions = part.corners("POSITION")
    assert (part.material_name, part.triangles.areas.sum()) == ("old oak", 1)
    assert np.array_equal(part.corners("TEXCOORD_0"), positions[..., :2] * (1, -1) + (0, 1))
    assert (part.corners("NORMAL") == (0, 0, 1)).all()


def test_faces_gather_by_material(read):
    parts = read(
        f"{SQUARE}f 1 2 3\nusemtl a\nf 1//1 2//1 3//1\nusemtl b\nf 1 2 3\nusemtl a\nf 1 2 3 4\n"
    ).parts
    assert [(part.material_name, part.count) for part in parts] == [("", 1), ("a", 3), ("b", 1)]


@pytest.mark.parametrize("start", range(8))
@pytest.mark.parametrize("way", [1, -1])
def test_a_concave_face_is_cut_within_its_outline(read, start, way):
    outline = np.roll([(0, 0), (3, 0), (3, 2), (2, 2), (2, 1), (1, 1), (1, 2), (0, 2)], start, axis=0)[::way]
    triangles = read("".join(f"v {z} 5 {x}\n" for x, z in outline) + "f 1 2 3 4 5 6 7 8").triangles
    assert triangles.areas.sum() == 5 and (triangles.face_normals[triangles.areas > 0, 1] == way).all()


@pytest.mark.parametrize(
    ("content", "suffix", "cause"),
    [
        ("", "obj", "no triangles"),
        (SQUARE + "f 1 2 5", "obj", "names v 5, and there are 4"),
        (SQUARE + "f 1/9 2/1 3/1", "obj", "names vt 9"),
        (SQUARE + "f 1 2 -5", "obj", "cannot read the line 'f 1 2 -5'"),
        ("v 1 2\n", "obj", "cannot read the line"),
        (SQUARE + "v nan 0 1e99\nf 1 2 3 5", "obj", "finite"),
        (SQUARE + "f 1 2 3 4\n" * 2, "obj", "4 triangles, and the limit is 3"),
        ("", "stl", "not an STL"),
        (bytes(80) + b"\xff\xff\xff\x7f" + bytes(50), "stl", "cut off"),
        (bytes(80) + b"\4\0\0\0" + bytes(200), "stl", "the limit is 3"),
        ("solid\nfacet\nvertex 0 0 0\nendfacet", "stl", "three vertices"),
        ("solid\nfacet\nvertex 0 0 x\nendfacet", "stl", "not three numbers"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(read, content, suffix, cause):
    with pytest.raises(InputError, match=f"prop.{suffix}: .*{cause}"):
        read(content, suffix, Limits(triangles=3))

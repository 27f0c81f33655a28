import numpy as np
import pytest

import texelier as tx
from tests.support import shapes
from tests.support.cycles import PYTHON, cycles_bake
from texelier.meshes.maps import write_mesh_maps

pytestmark = pytest.mark.skipif(not PYTHON, reason="needs TEXELIER_BPY_PYTHON, a Python with bpy")

SIZE = 96


def ours(source, kind, **options):
    write_mesh_maps(source, source.parent, size=SIZE, format="exr", **options)
    return tx.load(source.with_name(f"{source.stem}_{kind}.exr"), role="data").levels[0]


def test_occlusion_agrees(tmp_path):
    source = shapes.model_of(shapes.dunes(64, height=0.4)).save(tmp_path / "dunes.glb")
    theirs, _ = cycles_bake("AO", SIZE, 256, 1000, source)
    errors = np.abs(ours(source, "occlusion", samples=256)[..., 0] - theirs[..., 0])[theirs[..., 3] > 0]
    assert theirs[..., 0].std() > 0.1
    assert errors.mean() < 0.01 and np.percentile(errors, 99) < 0.04


@pytest.mark.parametrize("mirror", [1, -1])
def test_transferred_normals_agree(tmp_path, mirror):
    simple, bumpy = shapes.sphere(rows=10), shapes.sphere(rows=100)
    simple["TEXCOORD_0"] = (simple["TEXCOORD_0"] - 0.5) * (mirror, 1) + 0.5
    x, y, z = (outward := bumpy["POSITION"]).T
    slopes = 0.21 * np.column_stack([np.cos(7 * x) * np.sin(7 * y), np.sin(7 * x) * np.cos(7 * y), 0 * z])
    normals = outward - slopes + outward * (outward * slopes).sum(axis=1, keepdims=True)
    bumpy["NORMAL"] = normals / np.linalg.norm(normals, axis=1, keepdims=True)
    bumpy["POSITION"] = outward * (1 + 0.03 * np.sin(7 * x) * np.sin(7 * y))[:, None]
    low, high = shapes.model_of(simple).save(tmp_path / "low.glb"), tmp_path / "high.glb"
    shapes.model_of(bumpy).save(high)

    theirs, _ = cycles_bake("NORMAL", SIZE, 1, 0.1, low, high)
    normals, baked = ours(low, "normal", samples=1, high=high, distance=0.1), theirs[..., 3] > 0
    # Half the triangles at a pole have no area, and so no frame to agree on.
    baked[: SIZE // 10 + 1] = baked[-SIZE // 10 :] = False
    degrees = np.degrees(np.linalg.norm(normals - (2 * theirs[..., :3] - 1), axis=2))[baked]
    assert baked.mean() > 0.75 and np.degrees(np.arccos(normals[..., 2].clip(0, 1))).mean() > 5
    assert degrees.mean() < 1 and np.percentile(degrees, 99) < 3

"""The meshopt decoder against npm's."""

import contextlib

import numpy as np
import pytest

import texelier as tx
from tests.support.gltf import Builder, only_part
from tests.support.packed_geometry import meshopt_job, meshopt_streams, pack_with_meshopt, sheet
from texelier.assets.model import Limits, import_model, optimize_model
from texelier.formats.gltf import meshopt


def decode(job, packed):
    return bytes(meshopt.decode(packed, job["count"], job["stride"], job["mode"], job["filter"]))


def drifting(rng, count, stride):
    """Columns of bytes, 16-bit numbers and floats that wander at rates from still to random."""
    columns = []
    for _ in range(stride // 4):
        walk = (rng.normal(size=(count, 4)) * rng.choice([0, 0.4, 1, 4, 90, 900])).cumsum(axis=0)
        kinds = walk.astype(int).astype("u1"), walk[:, :2].astype(int).astype("u2"), walk[:, :1].astype("f4")
        shifted = walk[:, :1].astype(int).astype("u4") << 5
        columns.append(np.ascontiguousarray([*kinds, shifted][rng.integers(4)]).view(np.uint8))
    return np.hstack(columns)


def index_jobs(rng):
    grid = sheet(20)[0]
    lists = [grid, rng.permutation(grid), np.vstack([grid, grid]), np.arange(300), rng.integers(0, 14, 900)]
    lists += [np.vstack([np.arange(30).reshape(-1, 3)] * 3), rng.integers(0, 1 << 29, 300), grid[::-1]]
    return [
        meshopt_job(np.ravel(indices).astype(dtype), mode)
        for indices in lists
        for dtype in ("u2", "u4")
        for mode in ("TRIANGLES", "INDICES")
    ]


def test_every_mode_gives_the_same_bytes():
    rng = np.random.default_rng(0)
    jobs = index_jobs(rng) + [
        meshopt_job(drifting(rng, count, stride), version=version)
        for count in (1, 15, 16, 17, 256, 257, 700)
        for stride in (4, 12, 32, 36, 256)
        for version in (0, 1)
    ]
    for job, (packed, expected) in zip(jobs, meshopt_streams(jobs), strict=True):
        assert decode(job, packed) == expected, job | {"rows": None}


def test_every_filter_is_within_the_step_that_the_specification_allows():
    rng = np.random.default_rng(1)
    values = rng.normal(size=(500, 4)).astype("f4")
    normals = values / np.linalg.norm(values[:, :3], axis=1)[:, None]
    normals[:, 3] = np.sign(normals[:, 3])
    rotations, colors = values / np.linalg.norm(values, axis=1)[:, None], rng.random((500, 4), "f4")
    cases = [
        *((normals, "OCTAHEDRAL", *rest) for rest in [(4, 8, "i1"), (4, 5, "i1"), (8, 12, "i2")]),
        *((rotations, "QUATERNION", 8, bits, "i2") for bits in (6, 16)),
        *((colors, "COLOR", *rest) for rest in [(4, 8, "u1"), (4, 6, "u1"), (8, 11, "u2"), (8, 16, "u2")]),
        *((values * 1000, "EXPONENTIAL", 16, bits, "u4") for bits in (7, 23)),
    ]
    jobs = [meshopt_job(rows, filter=name, stride=stride, bits=bits) for rows, name, stride, bits, _ in cases]
    for job, case, (packed, expected) in zip(jobs, cases, meshopt_streams(jobs), strict=True):
        ours, theirs = (
            np.frombuffer(part, case[-1]).astype(np.int64) for part in (decode(job, packed), expected)
        )
        assert np.abs(ours - theirs).max() <= (job["filter"] != "EXPONENTIAL"), case[1:]


@pytest.mark.filterwarnings("error")
def test_damage_is_refused_or_gives_as_many_bytes():
    rng = np.random.default_rng(2)
    jobs = index_jobs(rng)[12:16] + [meshopt_job(drifting(rng, 40, 8), version=version) for version in (0, 1)]
    jobs += [jobs[-1] | {"filter": name} for name in meshopt.FILTERS]
    streams = meshopt_streams([job | {"filter": "NONE"} for job in jobs])
    for job, (packed, expected) in zip(jobs, streams, strict=True):
        for cut, count in ((0, job["count"]), (1, job["count"]), (len(packed), 3 << 40)):
            with pytest.raises(tx.TexelierError, match="damaged or cut off"):
                decode(job | {"count": count}, packed[:cut])
        for _ in range(40):
            changed = bytearray(packed)
            changed[rng.integers(len(packed))] = rng.integers(256)
            with contextlib.suppress(tx.TexelierError):
                assert len(decode(job, bytes(changed))) == len(expected)


def sheet_model():
    model, (triangles, positions, normals, uvs) = Builder(), sheet(9)
    material = model.material(model.texture())
    model.quad(material, triangles.ravel(), POSITION=positions, NORMAL=normals, TEXCOORD_0=uvs)
    return model


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "options", [{}, {"marked": False}, {"name": "KHR_meshopt_compression", "version": 1}]
)
def test_a_packed_model_is_the_plain_one_and_stays_so_when_optimized(options, tmp_path):
    plain, packed = only_part(import_model(sheet_model().glb())), pack_with_meshopt(sheet_model(), **options)
    optimize_model(packed.glb(), tmp_path / "small.gltf", max_size=4)
    optimize_model(tmp_path / "small.gltf", tmp_path / "small.glb")
    for source in (packed.glb(), tmp_path / "small.glb"):
        mesh = only_part(import_model(source)).mesh
        for key in ("positions", "normals", "uvs"):
            assert np.array_equal(getattr(mesh, key), getattr(plain.mesh, key))
        # A triangle may start at another corner.
        assert np.array_equal(np.sort(mesh.indices), np.sort(plain.mesh.indices))
    with pytest.raises(tx.TexelierError, match="strict mode refuses the extension"):
        import_model(packed.glb(), strict=True)


def test_the_unpacked_size_is_held_against_the_limit_first(monkeypatch):
    model = pack_with_meshopt(sheet_model())
    view = model["bufferViews"][model["accessors"][-1]["bufferView"]]
    model["buffers"][1]["byteLength"], view["byteLength"] = 1 << 40, 12 << 20
    view["extensions"]["EXT_meshopt_compression"]["count"] = 3 << 20
    monkeypatch.delattr(meshopt, "decode")
    with pytest.raises(tx.TexelierError, match="12,582,912 bytes when unpacked, and the limit 'file_bytes'"):
        import_model(model.glb(), limits=Limits(file_bytes=1 << 20))

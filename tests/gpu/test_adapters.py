"""Any adapter gives the right maps, or is refused."""

import os
import subprocess
import sys

import pytest

import texelier as tx
from texelier import gpu
from texelier.field.backends.wgsl import backend, check, source
from texelier.gpu import recorded

ON_OPENGL = """
import gc
from contextlib import suppress
import numpy as np
import texelier as tx
from tests.gpu.test_bakes import Specks, levels_of
from tests.support.gpu import draw, read_back, solid, unlit
from texelier import gpu
from texelier.baking.maps import bake_on
from texelier.field.backends.wgsl.backend import WgslBackend

try:
    device = gpu.default_device()
except gpu.NoAdapter:
    raise SystemExit(77)
assert device.raw.adapter.info["backend_type"] == "OpenGL"
"""

BAKE = """
recipe, size, library = Specks(), (48, 32), gpu.Library(device)
gpu.bake_into(library, "m", recipe, size)
# Six square tiles, which OpenGL would take for a cube map.
small = gpu.Device(device.raw.adapter.request_device_sync(required_limits={"max-texture-dimension-2d": 16}))
bakes = [tx.bake(recipe, size, backend="gpu"), bake_on(WgslBackend(small._safe), recipe, size)]
for key, wanted in tx.bake(recipe, size, backend="reference").with_mips().textures().items():
    for maps in bakes:
        np.testing.assert_allclose(np.asarray(maps.textures()[key], float), wanted.levels[0], atol=1.01)
    for found, level in zip(levels_of(library, f"m/{key}"), wanted.levels, strict=True):
        np.testing.assert_allclose(found * (65535.0 if key == "height" else 1.0), level, atol=1.01)

del small
gc.collect()
library.put("flat", solid((9, 99, 200, 255)))
assert (draw(library, unlit("flat")) == (9, 99, 200, 255)).all()
"""

# wgpu reads blocks back from OpenGL as zeros, so they are judged by what they draw.
DRAW = """
library, rng = gpu.Library(device), np.random.default_rng(0)
noise = tx.Texture(rng.integers(0, 256, (24, 24, 3), np.uint8)).with_mips()
for codec in ("bc1", "bc7", "etc2", "astc6x6"):
    packed = tx.compress(noise, codec, "fast")
    try:
        library.put("blocks", packed)
        library.view("blocks")
    except gpu.UnsupportedFormat:
        continue
    for level in tx.decompress(packed).levels:
        assert np.abs(draw(library, unlit("blocks"), len(level))[..., :3] - level[..., :3]).max() <= 2, codec

heights = rng.integers(0, 65536, (7, 13, 1), np.uint16)
library.put("height", tx.Texture(heights, "data"))
if (held := library.view("height").texture).format == "r16float":
    np.testing.assert_allclose(read_back(device, held, np.float16, 1), heights / 65535, atol=2**-12)

glass = gpu.Material(
    metallic=0, roughness=0.5, ior=1, transmission=1, volume_thickness=2, attenuation_color=(1, 0.5, 0),
    attenuation_distance=2,
)
seen = draw(library, glass, environment_strength=0, background=(1, 1, 1, 1))
assert np.abs(seen - (255, 188, 0, 255)).max() <= 1

library.put("cut", tx.Texture(np.array([[[9, 99, 200, 255], [9, 99, 200, 0]]], np.uint8)))
with suppress(gpu.GpuError):
    row = draw(library, unlit("cut", alpha_mode="mask"))[4]
    assert row[[1, 6]].tolist() == [[9, 99, 200, 255], [0, 0, 0, 255]]
"""


@pytest.mark.parametrize("script", [BAKE, DRAW], ids=["bake", "draw"])
def test_opengl_is_right_or_refuses(pytestconfig, script):
    done = subprocess.run(
        [sys.executable, "-c", ON_OPENGL + script],
        env=os.environ | {"WGPU_BACKEND_TYPE": "OpenGL"},
        cwd=pytestconfig.rootpath,
        capture_output=True,
        text=True,
    )
    if done.returncode == 77:
        pytest.skip("needs an OpenGL driver")
    assert done.returncode == 0, done.stderr
    assert "heuristics" not in done.stderr


@pytest.fixture
def new_adapter(device, monkeypatch):
    monkeypatch.setattr(check, "_verdicts", {})


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("textureLoad(image0", "0u * textureLoad(image0"),
        (" ^ ", " | "),
        ("sqrt(", "1.01 * sqrt("),
        ("= repeated(", "= clamped("),
    ],
    ids=["reads zeros", "bits", "floats", "wrapping"],
)
def test_a_driver_that_is_wrong_is_refused(new_adapter, library, monkeypatch, cli, tmp_path, right, wrong):
    def miscompile(*arguments):
        shader, numbers = source.translate(*arguments)
        return shader.replace(right, wrong), numbers

    monkeypatch.setattr(backend, "translate", miscompile)
    status, _, error = cli("bake", "brick", "--size", 8, "--backend", "gpu", "-o", tmp_path)
    assert (status, error.count("\n"), list(tmp_path.iterdir())) == (2, 1, [])
    assert "test bake wrong; bake on the CPU" in error
    gpu.bake_into(library, "m", "brick", 8)
    with pytest.raises(gpu.GpuError, match="test bake wrong"):
        library.view("m/albedo")


def test_a_driver_whose_mips_are_wrong_is_refused(new_adapter, library, monkeypatch):
    real = recorded.record_mips
    monkeypatch.setattr(recorded, "record_mips", lambda *arguments: real(*arguments)[:-1])
    gpu.bake_into(library, "m", "brick", 8)
    with pytest.raises(gpu.GpuError, match="mips of a test bake wrong"):
        library.view("m/albedo")


def test_an_adapter_is_checked_once(new_adapter, monkeypatch):
    checks = []
    monkeypatch.setattr(backend, "passes_agree", lambda tried: checks.append(tried) or True)
    tx.bake("ring", 8, backend="gpu")
    backend.WgslBackend(gpu.Device.open()._safe)
    assert len(checks) == 1

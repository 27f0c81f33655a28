"""The WGSL back end against the NumPy one and the CPU's bakes."""

import os
import subprocess
import sys

import numpy as np
import pytest

import texelier as tx
from tests.support.recipes import WEATHERED, arrays, each, randomized, seeded
from texelier import field as f
from texelier import gpu
from texelier.baking.maps import bake_on
from texelier.field.backends.reference import OPERATIONS
from texelier.field.backends.wgsl.backend import WgslBackend
from texelier.field.coordinates import TEXEL_X, TEXEL_Y
from texelier.field.expression import from_bits, to_bits
from texelier.field.image import materialize_together
from texelier.field.node import walk

pytestmark = pytest.mark.usefixtures("device")


def assert_agree(found, wanted):
    assert found.keys() == wanted.keys()
    for name in wanted:
        tolerance = 65535 / 1000 if name == "height" else 1
        share = np.mean(np.abs(found[name].astype(int) - wanted[name]) <= tolerance)
        assert share >= 0.999, f"{name}: {share:.3%} agree"


def assert_same_fields(fields, size=(37, 11), variables=None):
    found, wanted = (f.render(tuple(fields), size, variables, backend) for backend in ("gpu", "reference"))
    for index, (a, b) in enumerate(zip(found, wanted, strict=True)):
        assert a.dtype == b.dtype
        np.testing.assert_allclose(a, b, rtol=2e-6 * (a.dtype.kind == "f"), err_msg=f"field {index}")


@each()
def test_every_generator_agrees_with_the_cpu(name):
    default = tx.recipe(name)
    for recipe, size in (default, (72, 56)), (randomized(default, seeded(name)), 64):
        assert_agree(arrays(recipe, size, backend="gpu"), arrays(recipe, size))


def test_weathering_agrees_with_the_cpu():
    recipe = tx.recipe("brick", **WEATHERED)
    assert_agree(arrays(recipe, 96, backend="gpu"), arrays(recipe, 96))


def test_every_operation():
    a, b = f.scramble(TEXEL_X, TEXEL_Y), TEXEL_X - 18
    u, v = b * 0.75, TEXEL_Y * 1.5 - 7.25
    fields = [a + a, a - b, a * a, a // b, b // (TEXEL_Y - 5), a % 7, a // 0, a << b, a >> b, a << 40, a ^ b]
    fields += [
        a & b,
        a | b,
        abs(b),
        f.minimum(a, b),
        a < b,
        b <= 3,
        b == 3,
        b != 3,
        (a < 0) ^ (b < 0),
        ~(a < 0),
    ]
    fields += [u / v, u // 3, u % 1.5, abs(u), f.sqrt(abs(u)), f.minimum(u, v), f.maximum(u, v), f.to_int(u)]
    fields += [to_bits(u), from_bits(b + 0x3F800000), f.select(u < v, u, v), f.select(u < v, a < 0, b < 0)]
    assert {node.op for node in walk(field.node for field in fields)} >= OPERATIONS.keys()
    assert_same_fields(fields)


def test_constants_that_wgsl_would_refuse_to_fold():
    zero, top = f.to_float(0), f.to_int(2**31 - 1)
    fields = [
        f.minimum(TEXEL_X * 1.0, np.inf),
        f.minimum(1 / zero, TEXEL_X),
        top + 1 + TEXEL_X,
        top,
        zero < 1,
    ]
    assert_same_fields(
        [*fields, TEXEL_X + -(2**31), TEXEL_X * 0 + f.variable("n", "int")], variables={"n": -3}
    )


def test_loops_and_skipped_blocks():
    def swap(index, state):
        inner = f.loop(index, lambda step, total: total + step * TEXEL_Y, state[0])
        return state[1], f.when(index < TEXEL_X, inner * 3, inner)

    count = f.variable("count", "int")
    same_everywhere = f.loop(count, lambda index, total: total + index, 0)
    for times in (0, 5):
        fields = [*f.loop(count, swap, (TEXEL_X, 1)), same_everywhere + TEXEL_X]
        assert_same_fields(fields, variables={"count": times})


@pytest.mark.parametrize("wrap", ["repeat", "clamp"])
def test_loads_past_the_sides(wrap):
    noise = f.scramble(TEXEL_X, TEXEL_Y)
    images = materialize_together([(noise, kind) for kind in ("int32", "uint16", "uint8", "float32")], (7, 5))
    far = [image.load(TEXEL_X * 1001 - 20000, 5 - TEXEL_Y * 2, wrap) for image in images]
    assert_same_fields([*far, images[0].load(-1, 9, wrap)])


@pytest.mark.parametrize("width", [3, 100, 1000, 8191])
def test_texel_centres_are_correctly_rounded(width):
    centres = f.render(f.texel_uv().u, (width, 1), backend="gpu")[0]
    assert np.array_equal(centres, ((np.arange(width) + 0.5) / width).astype(np.float32))


def test_a_field_at_given_points():
    uv, points = f.texel_uv(), np.linspace(0, 1, 20_000)
    np.testing.assert_allclose(f.evaluate(uv.u * uv.v, points, points, backend="gpu"), points**2, atol=1e-6)


def test_a_bake_past_every_limit_is_split(device):
    limits = {
        "max-texture-dimension-2d": 20,
        "max-sampled-textures-per-shader-stage": 2,
        "max-storage-textures-per-shader-stage": 2,
    }
    small = gpu.Device(device.raw.adapter.request_device_sync(required_limits=limits))
    assert small._safe.max_texture_size == 20
    recipe = tx.recipe("brick", **{"weathering.crevice_dirt.amount": 0.8})
    maps = bake_on(WgslBackend(small._safe), recipe, (67, 45))
    assert_agree({name: np.asarray(map) for name, map in maps.textures().items()}, arrays(recipe, (67, 45)))


def test_new_numbers_and_sizes_compile_nothing(device):
    backend = WgslBackend(device._safe)
    bake_on(backend, tx.recipe("brick"), (8, 8))
    before = device._safe.pipeline_count
    bake_on(backend, randomized(tx.recipe("brick"), seeded("other")), (1, 33))
    assert device._safe.pipeline_count == before


def test_a_users_generator_from_the_command_line(cli, tmp_path):
    (tmp_path / "ramp.py").write_text(
        "from texelier.field import RGB\n"
        "from texelier.recipes import Surface, SurfaceRecipe\n"
        "class Ramp(SurfaceRecipe):\n"
        '    """A ramp."""\n'
        "    @staticmethod\n"
        "    def surface(p, uv):\n"
        "        return Surface(height=uv.u, albedo=RGB(1, 0, 0), roughness=uv.v)\n"
    )
    assert cli("bake", tmp_path / "ramp.py", "--backend", "gpu", "--size", 16, "-o", tmp_path)[0] == 0
    centres = (np.arange(16) + 0.5) / 16
    assert np.abs(np.asarray(tx.load(tmp_path / "ramp_height.png"))[3, :, 0] - centres * 65535).max() <= 1
    assert np.abs(np.asarray(tx.load(tmp_path / "ramp_orm.png"))[:, 3, 1] - centres * 255).max() <= 1


@pytest.mark.parametrize("command", ["bake brick --backend gpu", "preview brick"])
def test_without_an_adapter_the_command_says_what_to_install(command, tmp_path):
    no_drivers = {"VK_ICD_FILENAMES": str(tmp_path / "none.json"), "WGPU_BACKEND_TYPE": "Vulkan"}
    words = [sys.executable, "-m", "texelier", *command.split(), "--size", "8"]
    done = subprocess.run(words, env=os.environ | no_drivers, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2 and "Traceback" not in done.stderr
    assert "mesa-vulkan-drivers" in done.stderr

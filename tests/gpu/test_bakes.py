import weakref
from collections import Counter

import numpy as np
import pytest
import wgpu

import texelier as tx
from tests.support.gpu import QUAD, draw, read_back, solid
from tests.support.recipes import randomized, seeded
from texelier import gpu
from texelier.field import RGB, clamp, to_int
from texelier.field.image import materialize
from texelier.gpu import scratch
from texelier.patterns import noise
from texelier.recipes import CardRecipe, Surface, SurfaceRecipe, param


class Specks(CardRecipe):
    """Small islands, which plain mips would thin away."""

    level: float = param.number(0.3, -9, 9, "The noise's height at the shore.")

    @staticmethod
    def surface(p, uv):
        inside = clamp((noise(uv, 14, 5) - p.level) * 30)
        return Surface(height=uv.u, albedo=RGB(uv.u, uv.v, 0.2), roughness=0.5, alpha=inside)


class Steps(SurfaceRecipe):
    """A ramp in steps, stored in an image whose size is a parameter."""

    count: int = param.integer(2, 1, 16, "How many steps.")

    @staticmethod
    def surface(p, uv):
        ramp = materialize(uv.u, (p.count, 1)).load(to_int(uv.u * p.count), 0)
        return Surface(height=ramp, albedo=RGB(ramp, 0.5, 0.2), roughness=0.5)


def use(library, name, recipe, size=16):
    material = gpu.bake_into(library, name, recipe, size)
    library._prepare([gpu.Placement(QUAD, material)])


def levels_of(library, key):
    texture = library.view(key).texture
    kind = (np.float32, 1) if texture.format == "r32float" else (np.uint8, 4)
    return [read_back(library.device, texture, *kind, level) for level in range(texture.mip_level_count)]


@pytest.mark.parametrize(("name", "size"), [("lava", (24, 16)), ("ring", (16, 4))])
def test_every_level_matches_the_cpu(library, name, size):
    material, maps = gpu.bake_into(library, "m", name, size), tx.bake(name, size).with_mips()
    assert material == gpu.Material.from_maps(maps, "m")
    assert set(library) == {f"m/{key}" for key in maps.textures()}
    for key, texture in maps.textures().items():
        assert library.info(f"m/{key}").color_space == ("srgb" if texture.role == "color" else "linear")
        for found, wanted in zip(levels_of(library, f"m/{key}"), texture.levels, strict=True):
            np.testing.assert_allclose(found * (65535.0 if key == "height" else 1.0), wanted, atol=1.01)


@pytest.mark.parametrize("level", [0.3, -0.3, 9, -9])
def test_a_mask_keeps_its_coverage_on_every_level(library, level):
    recipe = Specks(level=level)
    gpu.bake_into(library, "m", recipe, (96, 80))
    found, wanted = levels_of(library, "m/albedo"), tx.bake(recipe, (96, 80)).albedo.with_mips().levels
    coverage = np.mean(found[0][..., 3] >= 128)
    assert abs(level) == 9 or 0.02 < coverage < 0.98
    for ours, theirs in zip(found, wanted, strict=True):
        assert np.sum(ours[..., 3] >= 128) == pytest.approx(coverage * ours[..., 3].size, abs=0.51)
        assert np.abs(ours.astype(int) - theirs).max() <= 1


def test_it_draws_like_uploaded_maps_from_one_bake_and_no_read_back(library, monkeypatch):
    uploaded = library.put_maps("cpu", tx.bake("lava", 32).with_mips())
    wanted = draw(library, uploaded, 16)
    use(gpu.Library(library.device), "m", Steps())  # An adapter's one check does read back.
    baked = gpu.bake_into(library, "gpu", "lava", 32)
    assert not library.is_resident("gpu/albedo")
    with monkeypatch.context() as patch:
        for kind, method in (
            (wgpu.backends.wgpu_native.GPUQueue, "read_texture"),
            (wgpu.backends.wgpu_native.GPUBuffer, "map_async"),
        ):
            patch.setattr(kind, method, lambda *_, **__: pytest.fail("read back"))
        library._prepare([gpu.Placement(gpu.shapes.plane(), baked)])
    assert library.is_resident("gpu/albedo")
    assert np.abs(draw(library, baked, 16) - wanted).max() <= 1


def test_it_is_baked_again_after_a_drop_or_a_loss(device):
    library = gpu.Library(doomed := gpu.Device.open())
    material = gpu.bake_into(library, "m", Specks(), 32)
    first = draw(library, material, 16)
    library.drop()
    assert np.array_equal(draw(library, material, 16), first)
    doomed.destroy()
    library.attach(device)
    assert np.array_equal(draw(library, material, 16), first)


def test_it_counts_toward_the_budget(device):
    library = gpu.Library(device, budget=1000)
    gpu.bake_into(library, "m", "brick", 16)
    with pytest.raises(gpu.OverBudget, match="1,364 bytes"):
        library.view("m/albedo")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (tx.recipe("lava"), randomized(tx.recipe("lava"), seeded("lava"))),
        (Specks(level=0.3), Specks(level=-0.3)),
        (Steps(count=2), Steps(count=5)),
    ],
    ids=["numbers", "mask", "sizes"],
)
@pytest.mark.parametrize("together", [True, False])
def test_a_repeated_bake_is_exactly_a_fresh_one_and_spares_the_earlier(library, first, second, together):
    recipes, size = {"a": first, "b": second}, (21, 10)
    for name, recipe in recipes.items():
        gpu.bake_into(library, name, recipe, size)
    # Each map alternates between the two, which share their scratch.
    keys = sorted(library, key=lambda key: key[::-1])
    if together:
        library.replace("both", {key: library[key] for key in keys})
    found = {key: levels_of(library, key) for key in keys}
    assert not np.array_equal(found["a/albedo"][0], found["b/albedo"][0])
    for name, recipe in recipes.items():
        gpu.bake_into(fresh := gpu.Library(library.device), name, recipe, size)
        for key in fresh:
            for ours, theirs in zip(found[key], levels_of(fresh, key), strict=True):
                np.testing.assert_array_equal(ours, theirs)


def test_a_repeated_bake_makes_only_its_maps_from_one_encoder(library, monkeypatch):
    use(library, "m", Specks())
    gpu.bake_into(library, "m", Specks(level=0.1), 16)
    calls, raw = Counter(), library.device.raw
    for name in ("create_texture", "create_bind_group", "create_command_encoder", "create_compute_pipeline"):
        real = getattr(raw, name)
        monkeypatch.setattr(
            raw, name, lambda name=name, real=real, **how: calls.update([name]) or real(**how)
        )
    library.replace("m", {key: library[key] for key in ("m/albedo", "m/normal", "m/orm")})
    assert calls == {"create_texture": 3, "create_command_encoder": 1}


@pytest.mark.parametrize("event", ["drop", "eviction", "attach", "failure"])
def test_scratch_is_freed(device, event, monkeypatch):
    use(gpu.Library(device), "m", Steps())  # The adapter's one check makes textures of its own.
    made, real = weakref.WeakSet(), device.raw.create_texture
    monkeypatch.setattr(device.raw, "create_texture", lambda **how: made.add(new := real(**how)) or new)
    library = gpu.Library(device, budget=4 << 20)
    gpu.bake_into(library, "m", Specks(), 16)
    library.view("m/albedo")
    texels = sum(np.prod(each.size) >> 2 * level for each in made for level in range(each.mip_level_count))
    counters = library.counters()
    assert 0 < counters.scratch_bytes == 4 * texels - counters.bytes
    if event == "drop":
        library.drop("m/orm")
    elif event == "attach":
        library.attach(device)
    elif event == "eviction":
        library.put("large", solid((1, 2, 3, 4), size=1024))
        library.view("large")
    else:
        library.put("bad", solid(1, "data"))
        monkeypatch.setattr("texelier.gpu.residency.upload", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            library.view("bad")
    assert library.counters().scratch_bytes == 0 and len(made) == library.counters().textures


def test_scratch_is_bounded_and_takes_only_spare_budget(library, monkeypatch):
    sizes = [(side, 8) for side in range(9, 10 + scratch.MOST_BAKES)]
    alone = []
    for size in sizes:
        use(other := gpu.Library(library.device), "m", Steps(), size)
        alone.append(other.counters().scratch_bytes)
        use(library, "m", Steps(), size)
    assert library.counters().scratch_bytes == sum(alone[1:])

    monkeypatch.setattr(scratch, "MOST_BYTES", sum(alone[-2:]))
    library.view("m/orm")
    assert library.counters().scratch_bytes == sum(alone[-2:])
    for spare, kept in (alone[-1], alone[-1]), (alone[-1] - 1, 0):
        library.budget = library.counters().bytes + spare
        library.view("m/orm")
        assert (library.counters().scratch_bytes, library.counters().evictions) == (kept, 0)

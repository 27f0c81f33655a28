import numpy as np
import pytest
import wgpu

import texelier as tx
from tests.support.gpu import draw
from texelier import gpu
from texelier.field import RGB, clamp
from texelier.patterns import noise
from texelier.recipes import CardRecipe, Surface, param


class Specks(CardRecipe):
    """Small islands, which plain mips would thin away."""

    level: float = param.number(0.3, -9, 9, "The noise's height at the shore.")

    @staticmethod
    def surface(p, uv):
        inside = clamp((noise(uv, 14, 5) - p.level) * 30)
        return Surface(height=uv.u, albedo=RGB(uv.u, uv.v, 0.2), roughness=0.5, alpha=inside)


def levels_of(library, key):
    texture = library.view(key).texture
    kind = (np.float32, 1) if texture.format == "r32float" else (np.uint8, 4)
    return [library.device.read(texture, *kind, level) for level in range(texture.mip_level_count)]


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
    baked = gpu.bake_into(library, "gpu", "lava", 32)
    assert not library.is_resident("gpu/albedo")
    with monkeypatch.context() as patch:
        for kind, method in (
            (wgpu.backends.wgpu_native.GPUQueue, "read_texture"),
            (wgpu.backends.wgpu_native.GPUBuffer, "map_async"),
        ):
            patch.setattr(kind, method, lambda *_, **__: pytest.fail("read back"))
        library.prepare([gpu.Placement(gpu.shapes.plane(), baked)])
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

"""Ownership, residency and replacement."""

import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest
import wgpu

import texelier as tx
from tests.support.gpu import (
    BLUE,
    FACING,
    GREEN,
    QUAD,
    QUADRANTS,
    RED,
    draw,
    plain_lighting,
    read_back,
    solid,
    unlit,
)
from texelier import gpu
from texelier.gpu import Material, Placement, Sampler, TextureRef, upload

KIB = 1024
TEXELS = 8
"""The bytes of the white and flat-normal texels."""
MAGENTA = (255, 0, 255, 255)


def kibibyte(color):
    return solid(color, size=16)


def live_objects():
    """What wgpu itself has alive, by kind."""
    gc.collect()
    return {kind: row["count"] for kind, row in wgpu.diagnostics.object_counts.get_dict().items()}


def test_logical_textures_need_no_gpu(monkeypatch):
    monkeypatch.setattr(gpu.library, "default_device", pytest.fail)
    library = gpu.Library()
    library.put("wall", tx.Texture(np.zeros((4, 8, 3), np.uint8)).with_mips())
    library.put("bumps", solid((128, 128, 255), "normal"))
    first = library.info("wall")
    assert first == gpu.TextureInfo(
        id="wall", width=8, height=4, mip_count=4, color_space="srgb", revision=first.revision
    )
    assert library.info("bumps").color_space == "linear"
    library.put("wall", library["wall"])
    assert library.info("wall") == first
    library.put("wall", kibibyte(RED))
    assert library.info("wall").revision > first.revision
    library.drop()
    library.remove("bumps")
    assert (list(library), library.is_resident("wall"), library.counters()) == (
        ["wall"],
        False,
        gpu.Counters(),
    )
    with pytest.raises(gpu.UnknownTexture, match="did you mean 'wall'"):
        library.remove("wal")
    with pytest.raises(tx.TexelierError, match="ndarray"):
        library.put("array", QUADRANTS)


def test_a_texture_is_made_on_first_use_shared_and_sent_again_only_for_a_new_revision(library):
    library.put("a", kibibyte(RED))
    assert library.counters().uploads == 0
    view = library.view("a")
    for material in (unlit("a"), unlit("a", Sampler()), Material(emissive_texture=TextureRef("a"))):
        draw(library, material)
    assert library.view("a") is view
    before = library.counters()
    assert (before.textures, before.bytes, before.uploads) == (1, KIB + TEXELS, 3)

    library.put("a", kibibyte(GREEN))
    assert (draw(library, unlit("a")) == GREEN).all()
    after = library.counters()
    assert (after.textures, after.bytes, after.uploads) == (1, KIB + TEXELS, 4)


def test_ids_that_hold_one_texture_share_its_copy(library):
    texture = kibibyte(RED)
    library.put("a", texture)
    library.put("b", texture)
    assert library.view("a") is library.view("b")
    library.remove("a")
    assert (library.is_resident("b"), library.counters().uploads) == (True, 1)


def test_dropping_frees_the_copy_and_keeps_the_texture(library):
    library.put("a", tx.Texture(QUADRANTS))
    picture, info = draw(library, unlit("a")), library.info("a")
    copy = weakref.ref(library.view("a").texture)
    library.drop()
    assert (copy(), library.counters().bytes, library.info("a")) == (None, 0, info)
    np.testing.assert_array_equal(draw(library, unlit("a")), picture)


def test_a_view_that_a_program_still_holds_is_safe_after_a_drop(library, device):
    library.put("a", tx.Texture(QUADRANTS))
    view = library.view("a")
    library.drop("a")
    np.testing.assert_array_equal(read_back(device, view.texture, np.uint8, 4), QUADRANTS)


def test_what_is_not_drawn_stays(library):
    library.put("a", kibibyte(RED))
    draw(library, unlit("a"))
    for _ in range(3):
        assert (draw(library, [])[..., :3] == 0).all()
    assert library.is_resident("a")


def test_the_least_recently_used_go_first(device):
    library = gpu.Library(device, budget=3 * KIB + TEXELS)
    for name, color in zip("abcd", [RED, GREEN, BLUE, MAGENTA], strict=True):
        library.put(name, kibibyte(color))
    for name in "abcad":
        draw(library, unlit(name))
    assert [name for name in library if library.is_resident(name)] == ["a", "c", "d"]
    assert (draw(library, unlit("b")) == GREEN).all()
    assert [name for name in library if library.is_resident(name)] == ["a", "b", "d"]
    assert (library.counters().evictions, library.counters().peak_bytes) == (2, library.budget)


def test_a_frame_that_cannot_fit_is_refused_and_the_shared_texels_count(device):
    library = gpu.Library(device, budget=KIB + TEXELS - 1)
    library.put("a", kibibyte(RED))
    with pytest.raises(gpu.OverBudget, match=r"1,032 bytes.*1,031"):
        draw(library, unlit("a"))
    assert library.counters().uploads == 0
    library.budget += 1
    assert (draw(library, unlit("a")) == RED).all()


def test_equal_samplers_are_one_object(library):
    assert library.sampler(Sampler()) is library.sampler(Sampler(address_u="repeat"))
    assert library.sampler(Sampler()) is not library.sampler(Sampler(address_w="clamp"))
    assert library.counters().samplers == 2


def test_another_texture_or_sampler_rebuilds_one_bind_group_and_compiles_nothing(library):
    library.put("a", kibibyte(RED))
    library.put("b", kibibyte(GREEN))
    draw(library, unlit("a"))
    before, objects = library.counters(), live_objects()
    steps = [(unlit("a", base_color=(0.5, 1, 1, 1)), 0), (unlit("b"), 1), (unlit("b", Sampler()), 2)]
    for material, built in [*steps, (Material(unlit=True), 3), (unlit("a"), 3)]:
        draw(library, material)
        assert library.counters().bind_groups == before.bind_groups + built
    assert library.counters().pipelines == before.pipelines
    assert all(live_objects()[kind] == objects[kind] for kind in ("RenderPipeline", "ShaderModule"))


def test_empty_slots_draw_as_white_and_flat_from_two_shared_texels(library):
    sphere, lighting = gpu.shapes.sphere(12), {"environment": gpu.Environment.studio(), "exposure": 0.8}
    bare = Material(base_color=(0.8, 0.4, 0.2, 1), metallic=0.5, roughness=0.6, emissive=(0, 0.1, 0))
    picture = draw(
        library, [Placement(sphere, bare), Placement(sphere, replace(bare, name="twin"))], 24, **lighting
    )
    assert (library.counters().textures, library.counters().bytes) == (0, TEXELS)

    for name, texel in [("color", 255), ("data", 255), ("normal", (0.5, 0.5, 1))]:
        library.put(name, solid(texel, name, dtype=np.float32 if name == "normal" else np.uint8))
    slots = {f"{name}_texture": TextureRef(slot.role) for name, slot in tx.texture.material.SLOTS.items()}
    assert (
        np.abs(draw(library, [Placement(sphere, replace(bare, **slots))], 24, **lighting) - picture).max()
        <= 1
    )
    assert library.counters().missing_texture_uses == 0


@pytest.mark.parametrize(
    "material",
    [
        unlit("gone"),
        unlit("gone", base_color=(0, 0, 0, 0), alpha_mode="blend"),
        Material(base_color=(0, 0, 0, 1), emissive_texture=TextureRef("gone")),
    ],
)
def test_a_dangling_colour_is_magenta_and_counted(library, material):
    for frame in (1, 2):
        assert np.abs(draw(library, material) - MAGENTA).max() <= 1
        assert library.counters().missing_texture_uses == frame


@pytest.mark.parametrize("slot", ["metallic_roughness", "normal", "occlusion"])
def test_dangling_data_is_an_error_from_the_draw(library, slot):
    library.put("gone", solid((128, 128, 255), "data"))
    material = Material(name="wall", **{f"{slot}_texture": TextureRef("gone")})
    draw(library, material)
    library.remove("gone")
    with pytest.raises(gpu.UnknownTexture, match=f"{slot} slot of material 'wall'.*'gone'"):
        draw(library, material)


def test_colour_in_a_data_slot_is_refused_and_so_is_the_reverse(library):
    library.put("color", solid(RED))
    library.put("data", solid(RED, "data"))
    with pytest.raises(tx.TexelierError, match=r"needs the role 'normal'.*has the role 'color'"):
        draw(library, Material(normal_texture=TextureRef("color")))
    with pytest.raises(tx.TexelierError, match=r"needs the role 'color'.*has the role 'data'"):
        draw(library, unlit("data"))


def level(color, name="wall"):
    return {name: kibibyte(color)}, [Placement(gpu.shapes.plane(), unlit(name))]


def test_counters_and_wgpu_objects_are_steady_over_100_replacements(device):
    library = gpu.Library(device, budget=2 * KIB + TEXELS)
    renderer, states = gpu.Renderer(library), []
    for step in range(102):
        library.replace("level", *level((step, 0, 255 - step, 255), f"wall {step % 3}"))
        picture = renderer.render(library.placements, FACING, 2, plain_lighting())
        assert np.abs(np.asarray(picture).astype(int) - (step, 0, 255 - step, 255)).max() <= 1
        counters = library.counters()
        assert counters.uploads == step + 3
        states.append(replace(counters, uploads=0, bind_groups=0))
        if step == 1:
            objects = live_objects()
    assert len(set(states[1:])) == 1
    assert (counters.textures, counters.bytes, counters.evictions, list(library)) == (
        1,
        KIB + TEXELS,
        0,
        ["wall 2"],
    )
    assert live_objects() == objects


def test_old_and_new_must_fit_together(device):
    library = gpu.Library(device, budget=2 * KIB + TEXELS - 1)
    library.replace("level", *level(RED))
    before = library.counters()
    with pytest.raises(gpu.OverBudget):
        library.replace("level", *level(GREEN))
    assert library.counters() == before
    assert (draw(library, library.placements) == RED).all()


def test_textures_that_stay_are_neither_sent_nor_counted_twice(device):
    library, kept = gpu.Library(device, budget=3 * KIB), kibibyte(BLUE)
    library.replace("a", {"kept": kept, "old": kibibyte(RED)})
    library.replace("b", {"kept": kept})
    library.replace("a", {"kept": kept, "new": kibibyte(GREEN)})
    assert (sorted(library), library.counters().uploads) == (["kept", "new"], 3)
    library.replace("a", {})
    assert list(library) == ["kept"]


REFUSED = solid(1, "data")


def upload_or_refuse(texture, format, device):
    if texture is REFUSED:
        return device.raw.create_texture(size=(0, 0, 1), format=format, usage="TEXTURE_BINDING")
    return upload.upload(texture, format, device)


@pytest.mark.parametrize(
    ("textures", "material", "error"),
    [
        ({"late": REFUSED}, Material(), "refused the work"),
        ({}, Material(occlusion_texture=TextureRef("absent")), "'absent'"),
        ({}, Material(occlusion_texture=TextureRef("only in the old set")), "'only in the old set'"),
    ],
)
def test_a_failed_candidate_is_freed_whole_and_the_last_frame_still_draws(
    library, textures, material, error, monkeypatch
):
    monkeypatch.setattr("texelier.gpu.residency.upload", upload_or_refuse)
    old_textures, old_placements = level(RED)
    library.replace("level", old_textures | {"only in the old set": solid(9, "data")}, old_placements)
    picture = draw(library, library.placements)
    before, info, objects = library.counters(), library.info("wall"), live_objects()

    new_textures, new_placements = level(GREEN)
    with pytest.raises(gpu.GpuError, match=error):
        library.replace("level", new_textures | textures, [*new_placements, Placement(QUAD, material)])
    assert (library.counters(), library.info("wall"), live_objects()) == (before, info, objects)
    np.testing.assert_array_equal(draw(library, library.placements), picture)
    assert library.counters() == before


def test_the_old_set_goes_only_after_the_gpu_has_finished_with_it(library, device, monkeypatch):
    library.replace("level", *level(RED))
    old = weakref.ref(library.view("wall").texture)
    target = device.raw.create_texture(
        size=(64, 64, 1), format="rgba8unorm", usage="RENDER_ATTACHMENT|COPY_SRC"
    )
    gpu.Renderer(library).draw(target.create_view(), library.placements, FACING, plain_lighting())

    library.replace("level", *level(GREEN))
    assert library.counters().bytes == 2 * KIB + TEXELS
    alive_after_wait, wait = [], device._safe.wait
    monkeypatch.setattr(device._safe, "wait", lambda: (wait(), alive_after_wait.append(old() is not None)))
    library.collect()
    assert (alive_after_wait, old(), library.counters().bytes) == ([True], None, KIB + TEXELS)
    assert (read_back(device, target, np.uint8, 4) == RED).all()


@pytest.mark.parametrize("by_the_program", [False, True])
def test_a_new_device_draws_the_same_pixels_after_a_loss(device, by_the_program):
    rng = np.random.default_rng(3)
    noise = {
        role: tx.Texture(rng.integers(90, 256, (16, 16, 4), np.uint8), role).with_mips()
        for role in ("color", "data", "normal")
    }
    slots = {f"{name}_texture": TextureRef(slot.role) for name, slot in tx.texture.material.SLOTS.items()}
    library = gpu.Library(gpu.Device.open())
    library.replace(
        "level", noise, [Placement(gpu.shapes.sphere(8), Material(emissive=(0.1, 0, 0), **slots))]
    )
    renderer = gpu.Renderer(library)
    picture = np.asarray(renderer.render(library.placements, gpu.Camera(), 32))
    before = library.counters()

    (library.device.raw if by_the_program else library.device).destroy()
    for use in (
        lambda: renderer.render(library.placements, gpu.Camera(), 32),
        lambda: library.view("color"),
        lambda: library.replace("other", *level(RED)),
    ):
        with pytest.raises(gpu.DeviceLost):
            use()
    library.drop()

    library.attach(gpu.Device.open())
    np.testing.assert_array_equal(np.asarray(renderer.render(library.placements, gpu.Camera(), 32)), picture)
    assert len(np.unique(picture)) > 100
    assert library.counters() == before


@pytest.mark.parametrize(
    ("misuse", "name"),
    [
        (lambda: gpu.Library("vulkan"), "device"),
        (lambda: gpu.Library(budget="1 GB"), "budget"),
        (lambda: gpu.Library().put_maps("wall", "brick"), "maps"),
        (lambda: gpu.Library().sampler("nearest"), "sampler"),
        (lambda: gpu.preview("brick"), "maps"),
        (lambda: TextureRef("wall", "nearest"), "sampler"),
        (lambda: tx.Maps(*[QUADRANTS] * 4), "albedo"),
        (lambda: Placement(gpu.shapes.cube, Material()), "mesh"),
        (lambda: Placement(QUAD, "brick"), "material"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named(misuse, name):
    with pytest.raises(tx.TexelierError, match=name):
        misuse()

import gc

import numpy as np
import pytest

import texelier as tx
from tests.support.bakes import PATIENCE, Ramp
from tests.support.gpu import draw, encoded, gpu_device
from texelier import gpu, live
from texelier.baking.cache import MemoryStore
from texelier.field import RGB
from texelier.recipes import CardRecipe, Surface

BLACK = (0, 0, 0)


class Half(CardRecipe):
    @staticmethod
    def surface(p, uv):
        return Surface(height=0.5, albedo=RGB(1, 1, 1), roughness=1.0, alpha=uv.u)


class Haze(Half):
    translucent = True


@pytest.fixture
def library():
    return gpu.Library()


@pytest.fixture
def baker():
    return live.Baker(cache=MemoryStore())


def test_settings_alone_are_a_material(library):
    plain = live.LiveMaterial(library, base_color="#ff0000", emissive=(0, 1, 0), emissive_strength=3)
    material = plain.current()
    assert plain.ready and not list(library)
    assert (material.base_color, material.metallic, material.roughness) == ((1, 0, 0, 1), 0, 0.5)
    assert (material.emissive, material.emissive_strength) == ((0, 1, 0), 3)
    assert live.LiveMaterial(library, base_color=(1, 1, 1, 0.5)).current().alpha_mode == "blend"


def test_it_draws_at_once_and_then_glows_with_no_further_setting(gate, baker):
    library = gpu.Library(gpu_device())
    lamp = live.LiveMaterial(library, Ramp(color=(0, 1, 0), glow=0.5), 8, baker=baker)
    dark = {"environment_strength": 0}
    red, green, blue, _ = draw(library, lamp.current())[4, 4]
    assert green > 200 > max(red, blue) and not lamp.ready
    assert tuple(draw(library, lamp.current(), **dark)[4, 4, :3]) == BLACK
    gate.open.set()
    assert draw(library, lamp.wait(PATIENCE), **dark)[4, 4, :3] == pytest.approx(
        [encoded(0.5), 0, 0], abs=1.5
    )
    assert library.counters().missing_texture_uses == 0


def test_settings_multiply_the_maps(library):
    settings = {"emissive": (0.5, 0, 0), "emissive_strength": 2, "roughness": 0.3, "uv_scale": (2, 3)}
    material = live.LiveMaterial(library, Ramp(glow=4), 8, **settings).wait(PATIENCE)
    assert (material.emissive, material.emissive_strength) == ((0.5, 0, 0), 8)
    assert (material.roughness, material.metallic) == (0.3, 1)
    assert {ref.transform.scale for ref in material.textures().values()} == {(2, 3)}
    assert live.LiveMaterial(library, Ramp(glow=4), 8, emissive=BLACK).wait(PATIENCE).emissive == BLACK
    assert live.LiveMaterial(library, Ramp(), 8).wait(PATIENCE).emissive == BLACK


@pytest.mark.parametrize(
    ("recipe", "wrap", "mode"),
    [(Ramp(), "repeat", "opaque"), (Half(), "clamp", "mask"), (Haze(), "clamp", "blend")],
)
def test_wrap_and_alpha_are_right_before_and_after_the_maps(recipe, wrap, mode, library, gate):
    made = live.LiveMaterial(library, recipe, 8, baker=live.Baker())
    before = made.current()
    gate.open.set()
    for material in (before, made.wait(PATIENCE)):
        assert {ref.sampler.address_u for ref in material.textures().values()} == {wrap}
        assert (material.alpha_mode, material.double_sided) == (mode, wrap == "clamp")
    assert library.info(before.base_color_texture.texture).mip_count == 4


@pytest.mark.parametrize("in_files", [False, True])
def test_a_hit_has_its_maps_at_once_and_uploads_nothing(in_files, tmp_path):
    library = gpu.Library(gpu_device())
    baker = live.Baker(cache=tmp_path if in_files else MemoryStore())
    first = draw(library, live.LiveMaterial(library, Ramp(), 8, baker=baker).wait(PATIENCE))
    uploads = library.counters().uploads
    again = live.LiveMaterial(library, Ramp(), 8, baker=baker).current()
    assert (draw(library, again) == first).all() and library.counters().uploads == uploads


def test_of_several_changes_only_the_last_is_baked(library, gate, baker):
    made = live.LiveMaterial(library, Ramp(glow=1), 8, baker=baker, name="wall")
    for count in (2, 3, 4):
        made.change(Ramp(count=count))
    with pytest.raises(TimeoutError):
        made.wait(0)
    gate.open.set()
    assert made.wait(PATIENCE).emissive_texture is None and "wall/emissive" not in library
    assert gate.started == [Ramp(glow=1), made.recipe] and made.recipe.count == 4


def test_closing_or_dropping_cancels(library, gate, baker):
    closed, dropped = (live.LiveMaterial(library, Ramp(count=n), 8, baker=baker, name=str(n)) for n in (1, 2))
    closed.close()
    del dropped
    gc.collect()
    gate.open.set()
    baker.close()
    assert gate.finished == [] and "1/albedo" not in library and not closed.current().textures()


def test_a_failure_is_raised_once_and_the_material_still_draws(library):
    class Broken(Ramp):
        @staticmethod
        def surface(p, uv):
            raise KeyError("mine")

    made = live.LiveMaterial(library, Broken(), 8, baker=live.Baker())
    with pytest.raises(KeyError, match="mine"):
        made.wait(PATIENCE)
    assert made.current().base_color_texture.texture in library and not made.ready


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"roughness": 2}, "roughness"),
        ({"base_color": "red"}, "base_color"),
        ({"emissive": 1}, "emissive"),
        ({"uv_scale": "x"}, "scale"),
        ({"colour": "#fff"}, "did you mean 'base_color'"),
        ({"size": 0}, "size"),
    ],
)
def test_bad_settings_are_refused_at_once(settings, words, library):
    with pytest.raises(tx.TexelierError, match=words):
        live.LiveMaterial(library, "brick", **settings)
    assert not list(library)


def test_an_animation_waits_for_the_interval_and_for_a_change(library, gate):
    gate.open.set()
    recipe_at = live.animate(Ramp(), level=live.linear(0, 1, duration=1))
    animated = live.AnimatedMaterial(library, recipe_at, 4, baker=live.Baker())
    for frame in range(64 * 3):
        animated.at(frame / 64)
        animated.wait(PATIENCE)
    assert [recipe.level for recipe in gate.started] == [0, 0.25, 0.5, 0.75, 1]
    animated.at(0.5)
    assert animated.wait(PATIENCE) and animated.recipe.level == 0.5


def test_an_animation_has_one_bake_in_flight_and_then_skips_ahead(library, gate):
    animated = live.AnimatedMaterial(library, lambda t: Ramp(level=t / 10), 4, baker=live.Baker())
    for time in range(10):
        animated.at(time)
    gate.open.set()
    animated.wait(PATIENCE)
    animated.at(10)
    animated.wait(PATIENCE)
    assert [recipe.level for recipe in gate.started] == [0, 1]


def test_an_animation_never_goes_back_when_hits_and_bakes_mix(library, baker):
    for step in range(1, 21, 2):
        baker.submit(Ramp(level=step / 20), 4).result(PATIENCE)
    animated = live.AnimatedMaterial(
        library, lambda t: Ramp(level=t / 20), 4, interval=0, baker=baker, name="a"
    )
    shown = []
    for time in np.repeat(range(21), 20):
        animated.at(int(time))
        if animated.recipe:
            shown.append(np.asarray(library["a/orm"])[0, 0, 1])
        if time % 5 == 4:
            animated.wait(PATIENCE)
    assert shown == sorted(shown) and len(set(shown)) >= 4


def test_it_is_not_ready_while_other_maps_are_on_their_way(library, gate):
    first, second = Ramp(level=0.1), Ramp(level=0.2)
    gate.open.set()
    material = live.LiveMaterial(library, first, 8, baker=live.Baker(1))
    material.wait(PATIENCE)
    gate.open.clear()
    material.change(second)
    material.change(first)
    assert not material.ready
    gate.open.set()
    material.wait(PATIENCE)
    assert material.ready and material.recipe == first

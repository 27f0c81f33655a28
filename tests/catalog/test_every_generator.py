"""What must hold for every generator. A new one gets these tests by existing."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import texelier as tx
from tests.support.recipes import (
    MOVED_UV,
    WEATHERED,
    arrays,
    assert_nearly_equal,
    each,
    fields,
    forms,
    options,
    output,
    own_parameters,
    randomized,
    seeded,
)
from texelier.baking.plan import make_plan
from texelier.field.backends.reference import ReferenceBackend
from texelier.recipes.inputs import as_variables

SPECIFICATION = Path(__file__).parents[3] / "shared/spec/generators.json"


def declared(parameter):
    limits = {"min": parameter.low, "max": parameter.high} if parameter.kind in ("number", "integer") else {}
    kind = {"number": "float", "integer": "int", "switch": "bool"}.get(parameter.kind, parameter.kind)
    if kind == "group":
        return {"type": parameter.default.generator_name()}
    default = list(parameter.default) if kind == "color" else parameter.default
    return {"type": kind, "default": default, **limits} | (
        {"choices": [*parameter.choices]} if kind == "choice" else {}
    )


@each()
def test_keeps_the_names_defaults_and_ranges_that_saved_settings_rely_on(name):
    if not SPECIFICATION.exists():
        pytest.skip("the list of compatible parameters is not beside the checkout")
    listed, recipe = json.loads(SPECIFICATION.read_text())["generators"].get(name), tx.recipe(name)
    if listed is None:
        pytest.skip("symbios-texture has no such generator")
    assert recipe.family == listed["family"]
    assert {key: declared(recipe.parameters()[key]) for key in listed["parameters"]} == listed["parameters"]


@each()
def test_is_described(name):
    recipe = tx.recipe(name)
    assert recipe.summary()
    assert [path for path, parameter, _ in recipe.flat() if not parameter.help] == []


@each()
def test_says_how_to_sample_it(name):
    for form in forms(name):
        albedo = tx.bake(form, 64, threads=1).albedo
        assert albedo.wrap == ("repeat" if form.family == "surface" else "clamp")
        has_holes = name == "grating" or "perforated" in repr(form)
        assert (albedo.alpha == "opaque") == (form.family == "surface" and not has_holes)


@each()
def test_presets_differ(name):
    kind = type(tx.recipe(name))
    assert kind.family != "surface" or len(kind.presets) >= 2
    looks = [kind(), *(tx.recipe(f"{name}.{preset}") for preset in kind.presets)]
    assert len({arrays(look, 32, backend="reference")["albedo"].tobytes() for look in looks}) == len(looks)


def other_values(parameter, value):
    if parameter.kind == "color":
        return [tuple(0.9 if channel < 0.45 else 0.05 for channel in value)]
    if parameter.kind == "seed":
        return [value + 1]
    ends = options(parameter) if parameter.kind in ("choice", "switch") else (parameter.low, parameter.high)
    return [end for end in ends if end != value]


def switched_on(recipe):
    """`recipe` with each number that is 0 moved to mid-range, since some parameters wait on others."""
    zeros = {
        path: (p.low + p.high) / 2 for path, p, v in own_parameters(recipe) if p.kind == "number" and v == 0
    }
    return recipe.replace(**zeros)


@each()
def test_each_parameter_changes_the_output(name):
    bases = [base for form in forms(name) for base in (form, switched_on(form))]
    baked = cache(output)

    def matters(path, parameter):
        for size in (128, 512):
            for base in bases:
                value = next(value for other, _, value in base.flat() if other == path)
                changed = (base.replace(**{path: other}) for other in other_values(parameter, value))
                if all(output(recipe, size) != baked(base, size) for recipe in changed):
                    return True
        return False

    # A nested sprite lends its shape, and its parent lays out the atlas.
    rows = [row for row in own_parameters(bases[0]) if ".variant_" not in row[0]]
    assert [path for path, parameter, _ in rows if not matters(path, parameter)] == []


BLANK_ON_PURPOSE = {("puff", "density", 0)}


def check_sound(form, recipe, label):
    assert np.isfinite(fields(form, recipe, 96)).all(), f"NaN or infinity with {label}"
    maps = arrays(recipe, 256 if recipe.family == "sprite" else 96)
    if (recipe.generator_name(), *label) not in BLANK_ON_PURPOSE:
        assert maps["albedo"][..., 3].any(), f"nothing visible with {label}"
        assert np.ptp(maps["albedo"], axis=(0, 1)).any() or np.ptp(maps["height"]), f"blank with {label}"


@each()
def test_both_ends_of_every_range_and_random_recipes_are_sound(name):
    rng = seeded(name)
    for form in forms(name):
        for path, parameter, _ in own_parameters(form):
            if parameter.low is not None:
                for end in {parameter.low, parameter.high, *parameter.limits}:
                    check_sound(form, form.replace(**{path: end}), (path, end))
        for _ in range(6):
            recipe = randomized(form, rng)
            check_sound(form, recipe, (repr(recipe),))


@each("surface")
def test_fields_repeat_one_tile_over(name):
    rng = seeded(name)
    for form in forms(name):
        for recipe in (form, *(randomized(form, rng) for _ in range(5))):
            home = fields(form, recipe, 128)
            for tiles in ((1, 0), (0, 1), (-1, -1)):
                assert_nearly_equal(fields(form, recipe, 128, tiles), home, 0.004, f"{tiles} {recipe!r}")


@each("surface")
def test_weathered_maps_repeat_one_tile_over(name):
    recipe = randomized(tx.recipe(name), seeded(name)).replace(**WEATHERED)
    program = make_plan(recipe, MOVED_UV).program

    def texels(u, v):
        planes = program.run(
            ReferenceBackend(), (32, 32), as_variables(recipe) | {"tiles.u": u, "tiles.v": v}
        )
        return np.stack([planes[kind].view(np.uint8) for kind in ("albedo", "normal", "orm")]).astype(int)

    assert_nearly_equal(texels(1, 1), texels(0, 0), 1, repr(recipe))


@each("surface")
def test_fields_do_not_jump_at_the_border(name):
    """Repeating is not enough: a field that wraps its input repeats too, with a seam."""
    rng = seeded(name)
    for form in forms(name):
        for recipe in (form, *(randomized(form, rng) for _ in range(3))):
            # Half a texel back, less and more a hair, puts the first row and column each side of the border.
            before, after = (
                fields(form, recipe, 256, (step, step)) for step in (-1 / 512 - 2e-6, -1 / 512 + 2e-6)
            )
            jump = np.abs(after - before).max(axis=0)
            assert max(jump[0].mean(), jump[:, 0].mean()) < 0.03, repr(recipe)


@each("surface")
def test_baked_border_is_like_the_inside(name):
    for recipe in (tx.recipe(name), randomized(tx.recipe(name), seeded(name)).replace(**WEATHERED)):
        for kind, texels in arrays(recipe, 256).items():
            texels = texels / np.iinfo(texels.dtype).max
            for axis in (0, 1):
                steps = np.abs(np.roll(texels, -1, axis) - texels).mean(axis=(1 - axis, 2))
                assert steps[-1] <= 1.5 * steps[:-1].max() + 0.004, f"{kind} {recipe!r}"


def reduced(maps, side):
    """Premultiplied linear colour, alpha and visible height, averaged down to `side`."""
    alpha = maps["albedo"][..., 3:] / 255
    planes = np.dstack([tx.pixels.srgb_to_linear(maps["albedo"][..., :3]), maps["height"] / 65535]) * alpha
    factor = len(planes) // side
    return np.dstack([planes, alpha]).reshape(side, factor, side, factor, 5).mean(axis=(1, 3))


@each()
def test_large_bake_reduced_agrees_with_small_bake(name):
    large, small = (reduced(arrays(tx.recipe(name), size), 64) for size in (1024, 256))
    assert np.abs(large - small).mean(axis=(0, 1)).max() < 0.025
    assert np.abs((large - small).mean(axis=(0, 1))).max() < 0.015


@each("sprite")
def test_atlas_cells_differ_and_stay_in_their_cells(name):
    rng = seeded(name)
    for recipe in (tx.recipe(name), *(randomized(tx.recipe(name), rng) for _ in range(4))):
        albedo = arrays(recipe.replace(variant_rows=2, variant_cols=3), (576, 384))["albedo"]
        cells = albedo.reshape(2, 192, 3, 192, 4).swapaxes(1, 2).reshape(6, 192, 192, 4)
        alpha = cells[..., 3]
        assert len({(cell * (cell[..., 3:] > 0)).tobytes() for cell in cells}) == 6
        assert not alpha[:, [0, -1]].any() and not alpha[:, :, [0, -1]].any()
        # Stalks may stand on the cell's bottom or hang from its top, but nothing may be cut off at its sides.
        assert (alpha[:, :, [1, -2]] > 128).mean() < 0.01, repr(recipe)


@each()
def test_cpu_and_reference_agree(name):
    for form in forms(name):
        recipe = randomized(form, seeded(name))
        compiled, defined = arrays(recipe, (53, 37)), arrays(recipe, (53, 37), backend="reference")
        assert compiled.keys() == defined.keys()
        for kind in compiled:
            np.testing.assert_array_equal(compiled[kind], defined[kind], kind)

"""The preview, its views and the gallery, in Chromium."""

import json
from urllib.parse import urlencode

import numpy as np
import pytest
import trimesh

import texelier as tx
from tests.support.page import NO_DRAWING, centre, differs
from tests.support.studio import running

METRES = {"m": 1, "cm": 0.01, "mm": 0.001}
# Flat colours bake at once, and show where each layer is.
RED, BLUE = ({"generator": "paint", "color": color} for color in ([1, 0, 0], [0, 0, 1]))
BAND = {"name": "band", "source": BLUE, "mask.band.top": 0.25, "mask.band.bottom": 0.5}
DECAL = {
    "name": "spot",
    "source": {"generator": "stain"},
    "decal.at.u": 0.5,
    "decal.at.v": 0.75,
    "decal.size": 0.4,
}
# Of all the thumbnails, only those of these two are made.
TWO_THUMBNAILS = """
const observe = IntersectionObserver.prototype.observe;
IntersectionObserver.prototype.observe = function (canvas) {
    const tiles = "[data-source=dust], [data-source=water]";
    queueMicrotask(() => canvas.closest(tiles) && observe.call(this, canvas));
};
"""
OFF_SCREEN = """() => [...document.querySelectorAll("button, select, input, #ruler, #light, dialog[open]")]
    .filter((one) => one.checkVisibility())
    .filter((one) => {
        const { left, right } = one.getBoundingClientRect();
        const room = (one.parentNode.closest("body > *") ?? document.body).getBoundingClientRect();
        return left < Math.max(room.left, 0) - 1 || right > Math.min(room.right, innerWidth) + 1;
    })
    .map((one) => one.outerHTML.slice(0, 80))"""
PLAID = """
from texelier.field import RGB, fract, smoothstep
from texelier.recipes import Surface, SurfaceRecipe


class Plaid(SurfaceRecipe):
    "A tile of 1 m, with a red band down it and a blue one across."

    @staticmethod
    def surface(p, uv):
        red, blue = (smoothstep(0.69, 0.71, fract(axis)) for axis in (uv.u, uv.v))
        return Surface(height=0.5, albedo=RGB(red, 0.2, blue), roughness=1)
"""


@pytest.fixture
def plaid(tmp_path):
    (tmp_path / "plaid.py").write_text(PLAID)
    with running(f"{tmp_path / 'plaid.py'}:Plaid") as server:
        yield server


def stack(*layers):
    recipe = {"generator": "stack", "tile": "2x1m", "layers": [{"name": "base", "source": RED}, *layers]}
    return urlencode({"version": 2, "recipe": json.dumps(recipe)})


def outline(picture):
    """The left, top, width and height of what is solid."""
    rows, columns = np.nonzero(picture[..., 3] == 255)
    return [int(side) for side in (columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1)]


def ruled_metre(page):
    """The pixels in a metre, as one would read them off the ruler."""
    length, unit = page.inner_text("#ruler").split()
    return page.locator("#ruler i").bounding_box()["width"] / (float(length) * METRES[unit])


def middle(locator):
    box = locator.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def test_the_newest_request_wins(edit, studio):
    page, editor = edit(studio, setup=NO_DRAWING)
    editor.bakes.clear()
    page.locator("[data-path=bevel] [type=range]").evaluate("""slider => {
        for (let step = 1; step <= 30; step++) {
            slider.value = step / 100;
            slider.dispatchEvent(new Event("input"));
        }
        slider.dispatchEvent(new Event("change"));
    }""")
    editor.settle()
    assert [bake["recipe"]["bevel"] for bake in editor.bakes] == [0.01, 0.3]


def test_views_by_keyboard(edit, studio):
    page, editor = edit(studio)
    page.focus("#stage")
    first = last = editor.pixels()
    for key in ("ArrowLeft", "Shift+ArrowRight", "+", "2", "3"):
        page.keyboard.press(key)
        last, before = editor.pixels(), last
        assert differs(last, before), key
    lamp = page.locator("#light i")
    before = middle(lamp)
    page.mouse.move(*before)
    page.mouse.down()
    page.mouse.move(before[0], before[1] + 30)
    page.mouse.up()
    assert middle(lamp)[1] > before[1] + 3, "the dial is dragged by its dot too"
    page.keyboard.type("1f")
    assert np.array_equal(editor.pixels(), first)

    page.focus("[data-view=lit]")
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    editor.see("[data-view=albedo][aria-pressed=true]")
    page.fill("#mip", "5")
    maps = tx.bake("brick", 256).with_mips()
    for name, texture in maps.textures().items():
        shown = editor.pixels(f"[data-view={name}] .window")
        middles = ((np.arange(8) + 0.5) * len(shown) / 8).astype(int)
        level = texture.levels[5] / (257 if name == "height" else 1)
        assert np.abs(shown[np.ix_(middles, middles)][..., :3] - level[..., :3]).max() <= 1, name
    assert page.is_disabled("[data-view=emissive]")


def test_an_oblong_tile_its_ruler_its_figure_its_mask_and_the_wheel(edit, studio):
    page, editor = edit(studio, stack(BAND))
    page.click("[data-view=albedo]")
    left, top, width, height = outline(editor.pixels())
    assert (width, height) == pytest.approx(np.array([2, 1]) * ruled_metre(page), abs=2)

    page.select_option("#other-view", label="Mask: band")
    rows = editor.pixels()[top : top + height, left + width // 2]
    assert np.ptp(rows[:, :3], axis=1).max() == 0, "it is grey"
    assert np.nonzero(rows[:, 0] > 127)[0][[0, -1]] / height == pytest.approx([0.25, 0.5], abs=0.03)

    stage = page.locator("#stage").bounding_box()
    page.mouse.move(stage["x"] + left, stage["y"] + top)
    page.evaluate("addEventListener('wheel', () => (document.body.dataset.wheeled = ''))")
    page.mouse.wheel(0, -100)
    editor.see("[data-wheeled]")
    zoomed = outline(editor.pixels())
    assert zoomed[:2] == pytest.approx((left, top), abs=1) and zoomed[3] > 1.1 * height

    page.click("[data-view=tiled]")
    page.click("#figure")
    wall, metre = editor.pixels(), ruled_metre(page)
    starts = np.nonzero(np.diff((wall[:, 0, 2] > wall[:, 0, 0]).astype(int)) > 0)[0]
    assert len(starts) > 3 and np.diff(starts) == pytest.approx(metre, abs=1.5), "a band every metre"
    assert page.locator("#scale-figure path").bounding_box()["height"] == pytest.approx(1.75 * metre, abs=5)
    assert page.input_value("#other-view") == ""


def test_a_decal_is_dragged_in_one_step(edit, studio):
    page, editor = edit(studio, stack(DECAL), NO_DRAWING)
    page.locator("#layers").get_by_text("spot").dispatch_event("click")
    page.dispatch_event("#place-decal", "click")
    metre, ring = ruled_metre(page), page.locator("#decal")

    def drag(start, right, down):
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*(start + metre * np.array([right, down])), steps=3)

    def placing():
        return [editor.layers()["spot"][f"decal.{key}"] for key in ("at.u", "at.v", "size", "angle")]

    drag(middle(ring), -0.5, -0.25)
    page.mouse.up()
    assert placing() == pytest.approx([0.25, 0.5, 0.4, 0], abs=0.02)
    drag(middle(ring), 0.5, 0)
    page.keyboard.press("Escape")
    page.mouse.up()
    before, knob = placing(), middle(ring.locator("i"))
    reach = (knob - middle(ring))[0] / metre
    drag(knob, -reach, 2 * reach)
    page.mouse.up()
    assert placing() == pytest.approx([*before[:2], 0.8, 90], rel=0.1)
    page.keyboard.press("Control+z")
    assert placing() == before
    page.keyboard.press("Control+z")
    assert placing() == [0.5, 0.75, 0.4, 0]


def test_a_dropped_model_shows_the_material_at_its_real_size(edit, plaid, tmp_path):
    def is_in_centimetres(sent):
        return sent.url.endswith("/bake") and sent.post_data_json.get("unit") == 0.01

    page, editor = edit(plaid)
    (tmp_path / "broken.glb").write_text("no model")
    editor.drop([tmp_path / "broken.glb"])
    editor.see(".problem", "broken.glb")
    trimesh.creation.box((100, 300, 100)).export(tmp_path / "post.glb")
    held = editor.hold("bake")
    editor.drop([tmp_path / "post.glb"])
    with page.expect_request(is_in_centimetres):
        page.select_option("#model-unit", label="cm")
    page.evaluate("document.body.dataset.state = 'held'")  # The draft is read while the bake waits.
    draft = editor.pixels()
    next(route for route in held if is_in_centimetres(route.request)).continue_()
    editor.see("#status", "Baked the model")
    settled = editor.pixels()

    column = settled[:, settled.shape[1] // 2 - 12]
    is_blue = (column[:, 2] > column[:, 1])[column[:, 3] == 255]
    assert (np.diff(is_blue[len(is_blue) // 8 :].astype(int)) > 0).sum() == 3, "three bands in three metres"
    moved = np.abs(draft - settled).max(axis=2)[settled[..., 3] == 255]
    assert moved.any() and (moved > 40).mean() < 0.1, "the draft's bands lie where the bake's do"
    assert page.locator(".problem").count() == 0


def test_search_reads_presets_drops_late_replies_and_adds_layers(edit, studio):
    page, editor = edit(studio, "generator=paint", NO_DRAWING)

    def found():
        return page.eval_on_selector_all("#shelves .tile", "tiles => tiles.map(tile => tile.dataset.source)")

    held = editor.hold("search?q=lava")
    with page.expect_request("**/search?q=lava"):
        page.fill("#search", "lava")
    page.fill("#search", "rust")
    editor.see("#shelves h2", "Results")
    held[0].continue_()
    assert "rust" in found()[0] and "lava" not in found()
    page.fill("#search", "rusty metal")
    page.press("#search", "ArrowDown")
    editor.see("#shelves .tile:focus")
    assert any(source.startswith("metal") for source in found())

    page.fill("#search", "dus")
    page.dispatch_event("[aria-label='Add Dust as a layer']", "click")
    page.fill("#search", "stain")
    page.press("#search", "Shift+Enter")
    editor.see("#layers", "stain")
    assert list(editor.layers()) == ["paint", "dust", "stain"]


def test_thumbnails_give_way_and_all_recovers_from_a_restart(edit):
    def bakes(generator):
        return lambda sent: (
            sent.url.endswith("/bake") and sent.post_data_json["recipe"]["generator"] == generator
        )

    with running("paint") as first:
        page, editor = edit(first, setup=TWO_THUMBNAILS)
        page.fill("#search", "water")
        editor.see("[data-source=water] .thumbnail:not(.waiting)")
        assert not any(order["recipe"]["generator"] == "dust" for order in editor.bakes), "it is out of sight"
        page.route("**/bake", lambda route: bakes("dust")(route.request) or route.continue_())
        with page.expect_request(bakes("dust")):
            page.fill("#search", "dust")
        with page.expect_event("requestfailed", bakes("dust")):
            editor.enter("color", "#f00")
        red = editor.pixels()
    page.unroute("**/bake")
    editor.enter("color", "#00f")
    editor.see("[data-source=dust] .thumbnail.failed")
    editor.see("body[data-state=failed] .problem", "does not answer")
    assert np.array_equal(editor.pixels(), red)

    with running("brick", first.port):
        thumbnail = page.locator("[data-source=dust] .thumbnail:not(.waiting, .failed)")
        assert thumbnail.evaluate("c => c.getContext('2d').getImageData(80, 80, 1, 1).data[3]") == 255
        editor.see("body[data-state=ready]:not(:has(.problem))")
        assert centre(editor.pixels())[:3].argmax() == 2


def test_it_fits_down_to_a_tablet(edit, studio):
    page, editor = edit(studio, stack(BAND, DECAL), NO_DRAWING)
    page.locator("#layers").get_by_text("spot").dispatch_event("click")
    for width, height in (1024, 768), (800, 900), (768, 1024), (600, 900):
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate(
            "[document.documentElement].map(all => [all.scrollWidth, all.scrollHeight])"
        ) == [[width, height]]
        assert page.evaluate(OFF_SCREEN) == [], width
        assert page.locator("#stage").bounding_box()["width"] > 320
    for opener in "#download", "#vary", "#help":
        page.dispatch_event(opener, "click")
        editor.see("dialog[open]")
        assert page.evaluate(OFF_SCREEN) == [], opener
        page.keyboard.press("Escape")

"""The page in Chromium, used as an artist would use it."""

import json
import tomllib
import zipfile

import numpy as np
import pytest
from PIL import Image

import texelier as tx
from tests.support.page import centre, differs


def test_choose_drag_undo_mutate_reload_and_download(edit, studio):
    page, editor = edit(studio)
    page.select_option("#size", "512")
    brick = editor.pixels()
    page.fill("#search", "PAVE")
    page.click("[data-source=pavers]")
    pavers = editor.pixels()
    assert page.inner_text("#title") == "Pavers" and differs(pavers, brick)

    slider = page.locator("[data-path=scale] [type=range]")
    slider.hover(position={"x": 2, "y": 8})
    page.mouse.down()
    editor.see("#status", "Draft 256")
    page.mouse.move(page.viewport_size["width"], 300, steps=3)
    page.mouse.up()
    dragged = editor.pixels()
    assert differs(dragged, pavers) and "Baked 512" in page.inner_text("#status")
    assert editor.link()["scale"] == slider.get_attribute("max")

    page.keyboard.press("Control+z")
    assert np.array_equal(editor.pixels(), pavers), "the whole drag is one step"
    page.click("#redo")
    before = editor.link()
    with page.expect_request("**/bake"):
        page.click("#mutate")
    mutant, link = editor.pixels(), editor.link()
    assert link != before
    page.reload()
    assert np.array_equal(editor.pixels(), mutant) and editor.link() == link

    page.click("#download")
    page.fill("[name=width]", "32")
    page.fill("[name=height]", "16")
    page.select_option("[name=target]", "godot")
    with page.expect_download() as download:
        page.click("text=Download zip")
    archive = zipfile.ZipFile(download.value.path())
    recipe = tx.recipe(link.pop("generator"), **{key: link[key] for key in link if key != "version"})
    albedo = Image.open(archive.open("pavers_albedo.png")).convert("RGBA")
    assert np.array_equal(albedo, tx.bake(recipe, (32, 16)).albedo) and "pavers.tres" in archive.namelist()


def test_bad_values_are_explained_and_lose_nothing(edit, studio):
    page, editor = edit(studio, "generator=brick&bevel=lots")
    editor.see(".problem:has-text('bevel = lots')", "must be a number")
    editor.enter("bevel", "0,25")
    good = editor.pixels()
    editor.enter("bevel", "7")
    editor.see("[data-path=bevel] .complaint", "from 0 to 1")
    editor.enter("color_brick", "reddish")
    editor.see("[data-path=color_brick] .complaint", "#a04020")
    page.keyboard.press("Escape")
    broken = {"name": "wall.toml", "mimeType": "text/plain", "buffer": b'generator = "<u>brick</u>"'}
    editor.choose("open", "#open", broken)
    editor.see(".problem", "wall.toml: unknown generator '<u>brick</u>'")
    page.click("#download")
    page.fill("#order-name", "a/b")
    page.keyboard.press("Enter")
    editor.see("#download-problem", "name: must be")
    assert editor.link()["bevel"] == "0.25" and np.array_equal(editor.pixels(), good)

    page.keyboard.press("Escape")
    page.route("**/bake", lambda route: route.abort())
    editor.enter("bevel", "1")
    editor.see(".problem", "does not answer")
    assert editor.link()["bevel"] == "1" and np.array_equal(editor.pixels(), good)


def test_controls_files_and_copies(edit, studio):
    page, editor = edit(studio)
    saved = {"generator": "twig", "leaf": {"color_base": [0.2159, 0, 1]}}
    editor.choose("open", "#open", {"name": "A.JSON", "mimeType": "", "buffer": json.dumps(saved).encode()})
    page.click("summary:has-text('Leaf')")
    assert editor.value("leaf.color_base") == "#8000ff"
    editor.enter("leaf.color_edge", "08F")
    page.click("[data-path=sympodial] input")
    page.click("[data-path=sympodial] .revert")
    page.click(".dice")
    assert set(editor.link()) == {"version", "generator", "leaf.seed", "leaf.color_base", "leaf.color_edge"}

    with page.expect_download() as download:
        page.keyboard.press("Control+s")
    leaf = tomllib.loads(download.value.path().read_text())["leaf"]
    assert leaf["color_edge"] == pytest.approx([0, 0.2462, 1]) and leaf["seed"] == int(
        editor.value("leaf.seed")
    )
    page.click("[popovertarget=copy-menu]")
    page.click("text=As a command")
    editor.hear("Copied")
    assert "--set leaf.color_base=0.2159,0.0,1.0" in page.evaluate("navigator.clipboard.readText()")
    page.click("#reset")
    assert editor.link() == {"version": "1", "generator": "twig"}

    still = editor.pixels()
    assert np.array_equal(editor.pixels(), still) and still[0, 0, 3] == 0
    page.click("#sway")
    assert any(differs(editor.pixels(), editor.pixels()) for _ in range(10))


def test_a_script_reloads_and_its_mistakes_keep_the_picture(edit, scripted, script):
    page, editor = edit(scripted)
    red = editor.pixels()
    assert centre(red)[:3].argmax() == 0
    assert page.inner_text("#summary").startswith("<img") and page.evaluate("window.ran") is None
    page.hover("[data-path=tint]")
    editor.see("#hint", "<b>Its colour.</b>")

    source = script.read_text()
    script.write_text(source.replace("p.tint", "p.tint +"))
    editor.see(".problem", "paint.py, line 16")
    assert np.array_equal(editor.pixels(), red)
    editor.enter("metallic", "1")
    script.write_text(source.replace("1, 0, 0", "0.1, 0.1, 1"))
    editor.hear("Reloaded")
    mirror = editor.pixels()
    assert centre(mirror)[:3].argmax() == 2 and editor.value("metallic") == "1"
    assert page.locator(".problem").count() == 0
    # Without an environment, smooth metal would be black but for one highlight.
    blue = mirror[mirror[..., 3] == 255, 2]
    assert np.percentile(blue, 10) > 40 and np.percentile(blue, 97) > 200

    page.select_option("[data-path=finish] select", "<i>broken</i>")
    editor.see(".problem", "paint.py, line 15: KeyError: '<i>broken</i>'")
    assert np.array_equal(editor.pixels(), mirror)


def test_it_fits_a_small_laptop_and_every_control_has_a_name(edit, studio):
    page, _ = edit(studio, "generator=metal")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    unnamed = page.evaluate("""[...document.querySelectorAll("button, select, input:not([hidden])")]
        .filter(one => !(one.ariaLabel || one.labels.length || (one.matches("button") && one.textContent)))
        .map(one => one.outerHTML)""")
    assert unnamed == []


def test_a_typed_tile_shapes_the_plane_the_maps_and_the_download(edit, studio):
    page, editor = edit(studio)
    editor.enter("tile", "wide")
    editor.see("[data-path=tile] .complaint", "such as 2m")
    editor.enter("tile", "300 x 100cm")
    editor.see("#status", "Baked 256 × 85")
    assert editor.link()["tile"] == "3x1m" and editor.value("tile") == "3 × 1 m"

    def drawn_shape():
        drawn = editor.pixels()[..., 3] > 0
        return drawn[len(drawn) // 2].sum() / drawn.any(axis=1).sum()

    page.click("[data-shape=plane]")
    assert drawn_shape() == pytest.approx(3 / np.cos(0.5), rel=0.1)  # The camera looks up at it.
    page.click("[data-view=albedo]")
    assert drawn_shape() == pytest.approx(3, rel=0.05)
    page.reload()
    editor.settle()
    editor.see("#density", "85 texels a metre")
    page.click("#download")
    assert [page.input_value(f"[name={side}]") for side in ("width", "height")] == ["2048", "684"]
    page.fill("[name=density]", "100")
    assert [page.input_value(f"[name={side}]") for side in ("width", "height")] == ["300", "100"]

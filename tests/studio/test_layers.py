"""Building stacks in the page, and bringing files to it, in Chromium."""

import json
import zipfile

import numpy as np
from PIL import Image

import texelier as tx


def row(name, part=".main"):
    return f'[data-layer="{name}"] {part}'


def picture(path, seed=0):
    path.parent.mkdir(exist_ok=True)
    Image.fromarray(np.random.default_rng(seed).integers(0, 256, (8, 8, 3), np.uint8)).save(path)
    return path


def saved(page, folder):
    """The recipe as Ctrl+S downloads it, read by the library."""
    with page.expect_download() as download:
        page.keyboard.press("Control+s")
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    if path.suffix == ".zip":
        zipfile.ZipFile(path).extractall(folder)
    return tx.load_recipe(path.with_suffix(".toml")), path


def test_a_material_becomes_a_stack_that_saves_as_it_was_built(start, studio, tmp_path):
    page, editor = start(studio)
    page.set_viewport_size({"width": 880, "height": 700})
    editor.enter("tile", "2m")
    page.click("#add")
    page.click("#add-material")
    editor.pick("dust")
    editor.enter("thickness", "1.2cm")
    editor.enter("mask.patches", "0.25")
    editor.settle()
    asked = set()
    page.on("request", lambda sent: asked.add(sent.url.rpartition("/")[2]))
    editor.enter("mask.seed", "4")
    page.wait_for_function(
        """canvas => {
            const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
            const covered = data.filter((value, at) => at % 4 == 0 && value > 127).length / (data.length / 4);
            return Math.abs(covered - 0.25) < 0.05;
        }""",
        arg=page.locator(row("dust", ".mask canvas")).element_handle(),
        polling=50,
    )
    editor.settle()
    assert asked <= {"bake", "describe", "script", "logo.svg"}, "an edit fetches no icons or lists again"
    page.click(row("dust", ".mask"))
    editor.settle()
    assert any(bake.get("masks") == ["dust"] for bake in editor.bakes)

    editor.hold("bake")
    for mask in ("band", "cavity"):
        page.click("#add-mask")
        page.click(f"[id='add-mask:{mask}']")
    page.get_by_label("Remove Cavity").click()
    page.click("summary:has-text('Channels')")
    page.click("text=Colour only")
    page.click("[data-channel=roughness]")
    page.click("[data-tab=material]")
    editor.enter("seed", "9")

    page.dblclick(row("dust"))
    page.keyboard.type("PAINT\n")
    editor.see(".renaming", "Another layer has that name")
    page.focus("#whole")
    page.keyboard.press("Escape")
    assert not page.locator(".renaming").count(), "Esc reaches a refused field that was left"
    page.dblclick(row("dust"))
    page.fill(".renaming input", "grime")
    page.keyboard.press("Enter")
    page.keyboard.press("Control+d")
    page.click("[data-tab=placing]")
    page.click(".segments >> text=Scatter")
    editor.enter("scatter.count", "500")
    page.focus(row("grime 2"))
    page.keyboard.press("Alt+ArrowDown")
    assert list(editor.layers()) == ["paint", "grime 2", "grime"]
    page.drag_and_drop(row("paint"), row("grime"), target_position={"x": 60, "y": 3})
    assert list(editor.layers()) == ["grime 2", "grime", "paint"]
    assert "mask.seed" in editor.layers()["paint"], "or renaming it would change its masks"
    saved(page, tmp_path)
    editor.see(".problem.mild", "grime 2 is the lowest layer")
    page.click("#undo")

    page.click(row("grime 2", ".eye"))
    page.click(row("paint"))
    page.keyboard.press("Delete")
    editor.see(".problem", "cannot be a hidden one")
    assert editor.layers()["grime 2"]["hidden"] and editor.layers()["grime 2"]["scatter.count"] == 500
    page.click(row("paint"))
    page.click("#replace")
    editor.pick("water")
    assert editor.layers()["water"]["source"] == {"generator": "water"}
    page.click("#undo")
    page.click(row("grime 2"))
    page.click("#remove")
    page.reload()
    editor.see(row("grime"))

    mask = {"patches": 0.25, "band": [0.7, 1], "seed": 4}
    placing = {"thickness": "12mm", "mask": mask, "channels": ["albedo", "roughness"]}
    built = tx.stack("paint", {"name": "grime", "source": "dust", "set": {"seed": 9}, **placing}, tile="2m")
    assert saved(page, tmp_path)[0] == built


def test_dropped_images_and_scans_become_layers_and_travel_with_the_recipe(start, studio, tmp_path):
    page, editor = start(studio)
    editor.hold("bake")
    editor.enter("tile", "40cm")
    editor.see("#density", "640 texels a metre")
    editor.drop([picture(tmp_path / "logo.png")])
    page.click("#answers >> text=As a decal")
    assert editor.value("decal.size") == "20 cm", "a new decal is seen whole"
    editor.enter("decal.angle", "30")
    editor.drop([picture(tmp_path / "worn.png", 1)])
    page.click("#answers >> text=As a mask")
    editor.see("[data-path='mask.image']", "worn.png")

    for seed, name in enumerate(("Color", "Roughness")):
        picture(tmp_path / "Rock" / f"Rock_{name}.png", seed)
    (tmp_path / "Rock" / "Rock.json").write_text('{"id": "a scan library\'s own notes"}')
    editor.drop([tmp_path / "Rock"], "#layers")
    editor.see(row("Rock"))
    page.click("[data-tab=material]")
    editor.choose(None, "[data-path=height_map] .file", picture(tmp_path / "high.png", 2))
    editor.see("[data-path=height_map]", "high.png")
    (tmp_path / "broken.png").write_text("not a picture")
    editor.choose("add", "#add-image", tmp_path / "broken.png")
    editor.see(".problem", "broken.png")
    (tmp_path / "out").mkdir()
    editor.drop([tmp_path / "out"])
    editor.see(".problem", "out is empty")

    stack, archive = saved(page, tmp_path / "out")
    _, logo, rock = stack.layers
    assert logo.decal.angle == 30 and logo.mask.entries == ("image",) and rock.name == "Rock"
    travelled = {path.read_bytes() for path in (tmp_path / "out").rglob("*.png")}
    assert {(tmp_path / name).read_bytes() for name in ("logo.png", "worn.png", "high.png")} <= travelled

    editor.pick("dust")
    editor.drop([archive])
    editor.see(row("logo"))
    assert list(editor.layers()) == ["paint", "logo", "Rock"]
    editor.drop([archive.with_suffix(".toml")])
    editor.see(".problem", "logo")

    held = editor.hold("image")
    with page.expect_request("**/image"):
        editor.choose("add", "#add-image", picture(tmp_path / "ईंट.png"))
    editor.pick("dust")
    held.pop().continue_()
    page.click(".problem:has-text('ईंट.png was not used') >> text=Use it here")
    with page.expect_request("**/image"):
        page.click("#answers >> text=As a layer")
    page.unroute_all(behavior="ignoreErrors")
    editor.see(row("ईंट"))
    assert [layer.name for layer in saved(page, tmp_path / "out")[0].layers] == ["dust", "ईंट"]


def test_a_photos_matches_can_be_opened(start, studio, tmp_path):
    page, editor = start(studio)
    # The search itself takes seconds, and the routes' tests cover it.
    found = {"matches": [{"recipe": {"generator": "dust", "seed": 3}, "preset": "dust"}]}
    lines = "".join(json.dumps(line) + "\n" for line in ({"progress": 0.5}, found))
    page.route("**/page/match", lambda route: route.fulfill(body=lines))
    with page.expect_request("**/page/match") as request:
        editor.choose("open", "#open-photo", picture(tmp_path / "photo.png"))
    assert request.value.post_data_json["photo"].endswith("/photo.png")
    page.click("#matches button")
    assert editor.link() == {"version": "1", "generator": "dust", "seed": "3"}

"""The user's work is never lost in silence, in Chromium."""

import json
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

from tests.support.studio import SCRIPT, running

SAMPLES = Path(__file__).parents[1] / "promises" / "samples"


def entry(path):
    return f'[data-path="{path}"] .entry'


def replace_text(path, text):
    """At one stroke, so that the studio never reads half a file."""
    path.with_name("next").write_text(text)
    path.with_name("next").replace(path)


def test_save_writes_the_file_and_a_change_on_disk_is_loaded_or_asked_about(start, tmp_path):
    path = tmp_path / "wall.toml"

    def write(seed):
        replace_text(path, f'generator = "paint"\nseed = {seed}\n')

    def saved():
        return tomllib.loads(path.read_text())

    write(1)
    with running(path) as server:
        page, editor = start(server, "")
        assert page.text_content("#file") == "wall.tomlSaved"
        page.fill(entry("seed"), "11")
        page.keyboard.press("Control+s")
        editor.hear("Saved wall.toml")
        assert saved()["seed"] == 11, "a command takes what is being typed"

        write(2)
        editor.hear("Loaded wall.toml")
        assert editor.value("seed") == "2"
        editor.enter("seed", "3")
        page.reload()
        editor.see("#file", "Unsaved changes")
        write(4)
        page.click(".problem >> text=Keep mine")
        page.keyboard.press("Control+s")
        editor.see("#question", "has changed on disk")
        assert saved()["seed"] == 4 and editor.value("seed") == "3"
        page.click("text=Overwrite it")
        editor.see("#file[data-state=Saved]")
        assert saved()["seed"] == 3

        editor.pick("dust")
        page.keyboard.press("Control+s")
        with page.expect_download() as download:
            page.click("text=Download a copy")
        assert download.value.suggested_filename == "dust.toml" and saved()["generator"] == "paint"


def test_typing_is_taken_refused_or_dropped(start, studio):
    page, editor = start(studio, "generator=dust")
    editor.pick("paint")
    colour = editor.value("color")
    editor.enter("seed", "1,000")
    assert editor.link()["seed"] == "1000"
    page.keyboard.press("Control+z")

    page.fill(entry("color"), "#123456")
    page.keyboard.press("Control+z")
    assert editor.value("color") == colour and page.inner_text("#title") == "Paint"

    # What Chromium's picker sends when it is moved, and then cancelled.
    page.locator("[data-path=color] [type=color]").evaluate("""picker => {
        for (const value of ["#00ff00", picker.value]) {
            picker.value = value;
            picker.dispatchEvent(new Event("input"));
        }
    }""")
    editor.settle()
    assert editor.link() == {"version": "1", "generator": "paint"} and page.is_enabled("#redo")

    roughness = editor.value("roughness")
    page.fill(entry("roughness"), "1,000")
    page.locator(".inspector > .scrolls").evaluate("panel => (panel.scrollTop = 0)")
    page.keyboard.press("Control+s")
    complaint = page.locator("[data-path=roughness] .complaint")
    box, panel = complaint.bounding_box(), page.locator(".inspector > .scrolls").bounding_box()
    assert "from 0 to 1" in complaint.inner_text()
    assert panel["y"] <= box["y"] and box["y"] + box["height"] <= panel["y"] + panel["height"] + 1
    page.keyboard.press("Escape")
    assert editor.value("roughness") == roughness and not complaint.inner_text()
    assert not page.inner_text("#toast"), "nothing is saved in place of a refused value"

    for control in (entry("roughness"), "[data-path=roughness] [type=range]"):
        page.focus(control)
        for _ in range(5):
            page.keyboard.down("ArrowUp")
        page.keyboard.up("ArrowUp")
        assert float(editor.value("roughness")) == pytest.approx(float(roughness) + 0.05)
        page.keyboard.press("Control+z")
        assert editor.value("roughness") == roughness, "a held key is one step"

    page.focus("#size")
    page.keyboard.type("2r")
    assert page.input_value("#size") == "256" and "seed" in editor.link()
    editor.see("[data-shape=cube][aria-pressed=true]")


def test_units_idle_controls_and_weathering_switches(start, studio):
    page, editor = start(studio, "generator=brick")
    assert editor.value("feature_size") == "75 mm"
    for typed, metres in (("80", "0.08"), ("4in", "0.1016"), ("2 m", "2")):
        editor.enter("feature_size", typed)
        assert editor.link()["feature_size"] == metres
    assert float(page.get_attribute("[data-path=feature_size] [type=range]", "max")) < 2

    page.click("summary:has-text('Weathering')")
    page.click("summary:has-text('Streaks')")
    colour = '[data-path="weathering.streaks.color"]'
    editor.see(f"{colour}.idle", "No effect unless Amount is above 0")
    editor.hold("bake")
    switch = page.get_by_role("switch", name="Streaks")
    switch.check()
    editor.see(f"{colour}:not(.idle)")
    editor.enter("weathering.streaks.amount", "0.35")
    switch.uncheck()
    assert "weathering.streaks.amount" not in editor.link()
    switch.check()
    assert editor.link()["weathering.streaks.amount"] == "0.35"


def test_back_reload_and_recent_work(start, studio):
    page, editor = start(studio)
    editor.enter("seed", "5")
    editor.enter("seed", "6")
    editor.pick("dust")
    page.go_back()
    editor.see("#title", "Paint")
    assert editor.value("seed") == "6"
    page.reload()
    page.click("#undo")
    assert editor.value("seed") == "5"
    page.go_forward()
    editor.see("#title", "Dust")

    page.evaluate("addEventListener('pagehide', () => sessionStorage.clear())")
    page.goto(studio.address + "?another-tab#generator=water")
    page.click("[popovertarget=open-menu]")
    page.click("#recent button")
    editor.see("#title", "Paint")
    assert editor.value("seed") == "5"


def test_stored_addresses_and_recent_work_still_open(start, studio):
    stored = json.loads((SAMPLES / "studio_page.json").read_text())
    page, editor = start(studio, stored["address"])
    page.evaluate("text => (localStorage.recent = text)", json.dumps(stored["recent"]))
    assert editor.layers()["puddles"]["fill"] == 0.3 and not page.locator(".problem").count()
    page.click("[popovertarget=open-menu]")
    page.click("#recent >> text=Door")
    editor.see("#title", "Paint")
    assert editor.value("seed") == "7"


def test_picks_stay_and_late_replies_are_dropped(start, studio):
    page, editor = start(studio)
    with page.expect_response("**/breed") as first:
        page.keyboard.press("v")
    parents = first.value.json()[1::-1]
    cells = page.locator("#brood .pick")
    cells.nth(8).click()
    cells.nth(7).click()
    page.keyboard.press("Escape")
    page.reload()
    editor.settle()
    page.keyboard.press("v")
    for button in ("#reroll", "#breed"):
        before = cells.first.element_handle()
        with page.expect_response("**/breed") as later:
            page.click(button)
        before.wait_for_element_state("hidden")
        assert page.locator("#brood [aria-pressed=true]").count() == 2 and len(later.value.json()) == 7
    assert later.value.request.post_data_json["parents"] == parents
    page.keyboard.press("8")
    assert editor.link().keys() - {"version"} == parents[0].keys()
    page.keyboard.press("v")
    page.click("[aria-label='Use variation 1']")
    assert editor.link().keys() - {"version"} == later.value.json()[-1].keys()

    held = editor.hold("breed")
    with page.expect_request("**/breed"):
        page.click("#mutate")
    editor.pick("dust")
    with page.expect_response("**/breed") as late:
        held.pop().continue_()
    late.value.finished()
    assert editor.link() == {"version": "1", "generator": "dust"}

    page.unroute_all()
    page.keyboard.press("v")
    editor.see("#variations")
    page.go_back()
    page.locator("#variations").wait_for(state="hidden")


def test_a_scripts_values_outlast_its_changes_and_its_absence(start, script):
    source = script.read_text()
    with running(f"{script}:Paint") as server:
        page, editor = start(server, "")
        editor.enter("metallic", "0.9")
        editor.enter("tint", "#0000ff")
        link = editor.link()
    editor.see(".problem", "does not answer")

    with running("dust", server.port):
        editor.see("#controls", "needs the script paint.py")
        page.reload()
        editor.see(".problem", "paint.py")
        assert editor.link() == link and page.inner_text("#title") == "Paint"

    with running(f"{script}:Paint", server.port):
        editor.see("body[data-state=ready]")
        page.locator(".problem").first.wait_for(state="hidden")
        assert editor.value("metallic") == "0.9"

        replace_text(script, source.replace("number(0, 0, 1", "number(0, 0, 0.5"))
        editor.see(".problem", "metallic = 0.9")
        assert editor.value("tint") == "#0000ff"
        replace_text(script, source.replace("tint", "hue"))
        editor.see(".problem", "tint = 0,0,1")
        assert editor.value("metallic") == "0.9"

        page.goto(f"{server.address}?an-older-address#generator=paint&tint=0,1,0&metallic=0.4")
        editor.see(".problem", "tint = 0,1,0")
        assert editor.value("metallic") == "0.4"


def test_a_scripts_mistakes_are_placed_and_its_copy_runs_as_pasted(start, tmp_path):
    script, part = tmp_path / "art" / "paint.py", tmp_path / "art" / "part.py"
    script.parent.mkdir()
    script.write_text("import part\n" + SCRIPT.replace("height=0.5", "height=part.LEVEL"))
    part.write_text("LEVEL = 0.5\n")
    with running(f"{script}:Paint") as server:
        page, editor = start(server, "")
        editor.enter("metallic", "0.5")
        for file, old, new, problem in (
            (part, "LEVEL = 0.5", "while True: pass", "part.py, line 1: stopped after"),
            (part, "0.5", "1 / 0", "part.py, line 1: ZeroDivisionError"),
            (script, "(0, 0, 1,", "(0, 0, 1e999,", "paint.py, line 11: metallic"),
            (script, '"gloss", "<i>broken</i>"', "1, 2", "paint.py, line 12: finish"),
        ):
            good = file.read_text()
            server.workspace._patience = 0 if "while" in new else 60
            replace_text(file, good.replace(old, new))
            editor.see(".problem", problem)
            server.workspace._patience = 60
            replace_text(file, good)
        page.locator(".problem").first.wait_for(state="hidden")

        page.click("#download")
        for name, text in {"title": "door", "width": "8", "height": "4"}.items():
            page.fill(f"[name={name}]", text)
        page.select_option("[name=format]", "dds")
        with page.expect_download() as download:
            page.click("text=Download zip")
        page.click("[popovertarget=copy-menu]")
        page.click("text=As Python")
        editor.hear("Copied")
    subprocess.run(
        [sys.executable, "-c", page.evaluate("navigator.clipboard.readText()")], cwd=tmp_path, check=True
    )
    archive = zipfile.ZipFile(download.value.path())
    written = {path.name: path.read_bytes() for path in tmp_path.glob("*.dds")}
    assert written and written == {name: archive.read(name) for name in archive.namelist() if ".dds" in name}


def test_a_download_warns_and_can_be_cancelled(start, studio):
    page, editor = start(studio, "generator=soft_disc")
    page.click("#download")
    page.fill("[name=width]", "16")
    page.fill("[name=height]", "16")
    page.select_option("[name=format]", "dds")
    page.select_option("[name=codec]", "bc1")
    page.click("text=Download zip")
    editor.see(".problem.mild", "alpha")

    editor.hold("download")
    page.click("#download")
    with page.expect_request("**/download"):
        page.click("text=Download zip")
    with page.expect_event("requestfailed", lambda sent: sent.url.endswith("/download")):
        page.click("#download-cancel")

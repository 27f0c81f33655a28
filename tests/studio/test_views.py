"""The preview, its views and the gallery, in Chromium."""

import numpy as np

import texelier as tx
from tests.support.page import differs


def test_the_newest_request_wins(edit, studio):
    page, editor = edit(studio)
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


def test_thumbnails(edit, studio):
    page, _ = edit(studio, setup="addEventListener('DOMContentLoaded', () => (search.value = 'brick old'))")
    thumbnail = page.locator("[data-source='brick.old'] canvas:not(.waiting)")
    red, _, blue, alpha = thumbnail.evaluate("c => [...c.getContext('2d').getImageData(70, 70, 1, 1).data]")
    assert red > blue and alpha == 255

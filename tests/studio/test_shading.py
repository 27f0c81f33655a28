"""The page's WebGL shading against `texelier preview`, which draws the same bakes with wgpu."""

from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

import texelier as tx
from tests.studio.swatches import Kind, Swatch
from tests.support.gpu import gpu_device
from tests.support.studio import running
from texelier import gpu
from texelier.gpu.camera import heading
from texelier.gpu.environment import KEY_HEADING
from texelier.studio.lighting import lighting_called
from texelier.texture.channel_table import EXTRAS
from texelier.texture.maps import factors_of

SIDE, BAKED = 96, 64
# The mean difference in 8-bit sRGB steps. A refracted checkerboard is drawn by formula in the page.
TOLERANCE, GLASS_TOLERANCE = 1.5, 4
BEHIND = (150, 20)

# Frames the shape as `preview` does. Gives the picture, and then one without each channel in turn.
DRAW = """async ({ kind, shape, lamp, lighting, side, size }) => {
    const { bake, fetchLighting } = await import("/scripts/frames.js");
    const { Renderer } = await import("/scripts/render/renderer.js");
    const { subjectOf } = await import("/scripts/render/subject.js");
    window.canvas ??= new OffscreenCanvas(side, side);
    window.renderer ??= new Renderer(canvas);
    const whole = await bake({ recipe: { generator: "swatch", kind }, size });
    const lit = await fetchLighting(lighting);
    const pose = shape === "sphere"
        ? { subject: { ...subjectOf(shape, whole.tile, 4 / 3), firstUv: [-2 / 3, 1 / 3] },
            camera: { yaw: 0, pitch: Math.PI / 15, zoom: 0.826 } }
        : { subject: subjectOf(shape, whole.tile), camera: { yaw: 0, pitch: 0, zoom: 0.92 } };
    const draw = (frame) => {
        renderer.load(frame, lit);
        renderer.begin(0, 0, side, side);
        renderer.drawLit({ ...pose, light: lamp ? { yaw: lamp[0], pitch: lamp[1] } : undefined });
        const gl = canvas.getContext("webgl2"), pixels = new Uint8Array(4 * side * side);
        gl.readPixels(0, 0, side, side, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
        return pixels.toHex?.() ?? [...pixels].map((byte) => byte.toString(16).padStart(2, "0")).join("");
    };
    const without = (name) => {
        const { [name]: _, ...factors } = whole.factors;
        // A map is blanked, so that no other shader need be compiled.
        const blank = whole.texels[name] && { [name]: whole.texels[name].map((level) => level.map(() => 0)) };
        return { ...whole, factors, texels: { ...whole.texels, ...blank } };
    };
    const names = [...Object.keys(whole.factors), ...whole.extras.map(({ name }) => name)];
    return Object.fromEntries([["", draw(whole)], ...names.map((name) => [name, draw(without(name))])]);
}"""


@pytest.fixture(scope="module")
def page(browser):
    with running(f"{Path(__file__).with_name('swatches.py')}:Swatch") as server:
        blank = browser.new_page()
        blank.route("**/blank", lambda route: route.fulfill(body="<!doctype html>", content_type="text/html"))
        blank.goto(f"{server.address}blank")
        yield blank
        blank.close()


def pictures(page, kind, lighting="studio"):
    """`preview`'s picture, and the page's by the channel that each lacks. A leaf is lit from behind."""
    shape, lamp = ("card", BEHIND) if kind == "leaf" else ("sphere", None)
    lit = lighting_called(lighting)
    if lamp:
        turn = lamp[0] - KEY_HEADING[0]
        lit = replace(lit, light=gpu.Light(heading(*lamp)), environment_rotation=turn)
    if kind != "glass":
        lit = replace(lit, background=(0, 0, 0, 0), light=replace(lit.light, shadow=False))
    maps = tx.bake(Swatch(kind=kind), BAKED)
    expected = gpu.preview(maps, SIDE, shape=shape, lighting=lit, device=gpu_device())
    order = {"kind": kind, "shape": shape, "lighting": lighting, "side": SIDE, "size": BAKED}
    drawn = page.evaluate(DRAW, order | {"lamp": lamp and np.radians(lamp).tolist()})
    return np.asarray(expected), {
        name: np.frombuffer(bytes.fromhex(text), np.uint8).reshape(SIDE, SIDE, 4)[::-1]
        for name, text in drawn.items()
    }


def difference(a, b):
    """Within the sphere's outline, whose own pixels differ by antialiasing."""
    inside = np.hypot(*(np.indices((SIDE, SIDE)) + 0.5 - SIDE / 2)) < 0.39 * SIDE
    return np.abs(a.astype(int) - b)[inside, :3].mean()


@pytest.mark.parametrize("kind", get_args(Kind))
def test_it_matches_preview_and_would_not_without_any_one_channel(page, kind):
    expected, drawn = pictures(page, kind)
    tolerance = GLASS_TOLERANCE if kind == "glass" else TOLERANCE
    assert difference(expected, drawn.pop("")) < tolerance
    assert drawn or kind == "plain"
    assert [name for name, lacking in drawn.items() if difference(expected, lacking) < 1.5 * tolerance] == []


def test_the_swatches_use_every_channel():
    baked = [tx.bake(Swatch(kind=kind), BAKED) for kind in get_args(Kind)]
    assert {name for maps in baked for name in factors_of(maps)} == set(EXTRAS)


def test_another_lighting_matches_too(page):
    expected, drawn = pictures(page, "plain", "sunset")
    assert difference(expected, drawn[""]) < TOLERANCE
    assert difference(expected, pictures(page, "plain")[1][""]) > 10 * TOLERANCE

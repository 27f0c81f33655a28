from dataclasses import replace
from typing import NamedTuple

from texelier.field import (
    RGB,
    UV,
    Field,
    Value,
    clamp,
    exp2,
    floor,
    fract,
    maximum,
    mix,
    rounded,
    select,
    to_float,
)
from texelier.patterns import clouds, fractal, grid, saturate, stroke, visibility, warp, wave, whole
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Cloth(SurfaceRecipe):
    """Cloth woven from dyed yarn: twills, stripes, checks and tartans."""

    seed: int = param.seed(10)
    threads: int = param.integer(64, 16, 256, "Threads across the classic tile.", limit=4000)
    over: int = param.integer(2, 1, 4, "Weft threads that the warp floats over. 1 and 1 is a plain weave.")
    under: int = param.integer(2, 1, 4, "Weft threads that it then passes under.")
    sett: int = param.integer(32, 4, 128, "Threads in one repeat of the stripes.", limit=1000)
    band: float = param.number(0, 0, 1, "Width of the broad stripe, as a share of the sett.")
    lines: float = param.number(0, 0, 1, "Width of the fine lines between the bands.")
    guards: float = param.number(0, 0, 1, "Width of the pairs of lines that flank each band, as in a tartan.")
    check: float = param.number(
        1, 0, 1, "How much the weft repeats the warp's stripes. 0 leaves plain stripes."
    )
    slubs: float = param.number(0.35, 0, 1, "Thick and thin, light and dark stretches of yarn.")
    fading: float = param.number(0.15, 0, 1, "Uneven dye and wear.")
    gloss: float = param.number(0.1, 0, 1, "From wool to satin.")
    color_warp: Color = param.color("#54668c", "Colour of the threads that run down.")
    color_weft: Color = param.color("#6c7a9e", "Colour of the threads that run across.")
    color_band: Color = param.color("#182038", "Colour of the broad stripe.", needs="band")
    color_line: Color = param.color("#e8e4d8", "Colour of the fine lines.", needs="lines")
    color_guard: Color = param.color("#d8b830", "Colour of the flanking lines.", needs="guards")
    normal_strength: float = param.normal_strength(2.0)
    feature_size: float = param.feature_size("0.8mm", "Spacing of the threads.", count=lambda p: p.threads)

    revision = 2
    tags = param.tags(
        "textile twill woven clothing fabric", tartan="plaid scottish",
        gingham="check tablecloth picnic", carbon_fibre="fiber", baize="felt green",
    )  # fmt: skip
    presets = {
        "upholstery": {
            "threads": 80, "feature_size": "1.5mm", "over": 1, "under": 1, "slubs": 0.25, "fading": 0.05,
            "color_warp": "#807c74", "color_weft": "#9c988e",
        },
        "baize": {
            "threads": 200, "over": 1, "under": 1, "slubs": 0.45, "fading": 0.15, "gloss": 0,
            "color_warp": "#1c5028", "color_weft": "#1c4c24",
        },
        "tartan": {
            "threads": 256, "sett": 128, "band": 0.3, "lines": 0.3, "guards": 0.35, "slubs": 0.2,
            "color_warp": "#146420", "color_weft": "#146420", "color_band": "#101828",
        },
        "gingham": {
            "threads": 240, "sett": 48, "over": 1, "under": 1, "band": 0.5, "slubs": 0.1, "fading": 0.03,
            "color_warp": "#f4f0f0", "color_weft": "#f4f0f0", "color_band": "#e01820",
        },
        "houndstooth": {
            "threads": 96, "feature_size": "1.5mm", "sett": 8, "band": 0.5, "slubs": 0.15,
            "color_warp": "#dcd8cc", "color_weft": "#dcd8cc", "color_band": "#1c1c1c",
        },
        "carbon_fibre": {
            "threads": 32, "feature_size": "3mm", "slubs": 0.1, "fading": 0, "gloss": 1,
            "normal_strength": 0.4, "color_warp": "#242426", "color_weft": "#3e3e42",
        },
    }  # fmt: skip

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # The tile holds whole setts, and a sett holds whole repeats of the weave.
        repeat = to_float(p.over + p.under)
        sett = select(p.band + p.lines + p.guards > 0, whole(p.sett / repeat), 1.0) * repeat
        loom = grid(uv, p.threads, multiple=sett).at
        loom = warp(loom, 0.5 * p.slubs, p.seed + 1, 0.05, 3)
        ends = _yarn(p, loom, p.seed + 2, _striped(p, p.color_warp, loom, sett))
        weft = mix(p.color_weft, _striped(p, p.color_weft, loom.swapped(), sett), p.check)
        picks = _yarn(p, loom.swapped(), p.seed + 4, weft)
        return _finished(p, _woven(p, loom, ends, picks), loom)


class _Yarn(NamedTuple):
    color: RGB
    height: Field


def _striped(p: Inputs, ground: RGB, loom: UV, sett: Field) -> RGB:
    """The dye of the threads that run along v. A sett is mirrored about the middle of its band."""
    band = rounded(p.band * sett)
    from_middle = abs(fract((loom.u - 0.5 * band) / sett + 0.5) - 0.5) * sett
    seen = visibility(2 * loom.du / sett)

    def stripe(at: Value, width: Value) -> Field:
        """A stripe and its mirror image."""
        sides = (stroke(from_middle - middle, 0.5 * width, loom) for middle in (at, -at, sett - at))
        return mix(2 * width / sett, sum(sides, to_float(0)), seen)

    gap = 0.5 * (sett - band)
    color = mix(ground, p.color_band, clamp(stripe(0.25 * band, 0.5 * band)))
    line, guard = 0.1 * sett * p.lines, 0.06 * sett * p.guards
    color = mix(color, p.color_guard, clamp(stripe(0.5 * band + 0.2 * gap, guard)))
    color = mix(color, p.color_band, clamp(stripe(0.5 * band + 0.62 * gap, 2.5 * guard)))
    return mix(
        color,
        p.color_line,
        clamp(stripe(0.5 * sett - 0.25 * line, 0.5 * line) + stripe(0.25 * band, 0.6 * guard)),
    )


def _yarn(p: Inputs, loom: UV, seed: Value, dye: RGB) -> _Yarn:
    """Round threads that run along v. Spinning leaves them hairy, and thicker in places."""
    slub = p.slubs * fractal(loom, (0.25, 0.018), 3, seed, gain=1.25)
    fibres = fractal(loom, (3, 0.8), 2, seed + 1, gain=0.8)
    crown = -wave(loom.u, loom.du)
    color = dye * exp2(1.1 * slub + 0.35 * fibres + 0.2 * crown * (1 - p.gloss))
    return _Yarn(color, 0.06 * crown + 0.2 * slub + 0.04 * fibres)


def _woven(p: Inputs, loom: UV, ends: _Yarn, picks: _Yarn) -> Surface:
    """Each thread starts its float one pick later than the last, which gives a twill its slanting ribs."""
    repeat = to_float(p.over + p.under)
    share = p.over / repeat
    lifted = fract((floor(loom.u) + floor(loom.v) + 0.5) / repeat) < share
    rib = wave((loom.u + loom.v - 0.5 - 0.5 * p.over) / repeat, 1.2 * loom.footprint / repeat)
    # From afar only the ribs show, and so it is for a texel that lies across two threads.
    inside = 0.5 - maximum(abs(fract(loom.u) - 0.5), abs(fract(loom.v) - 0.5))
    sharp = visibility(2 * loom.footprint) * clamp(2 * inside / loom.footprint)
    on_top = mix(share + 1.8 * share * (1 - share) * rib, lifted, sharp)
    yarn = mix(picks, ends, clamp(on_top))
    return Surface(
        height=0.5 + yarn.height + 0.2 * rib,
        albedo=yarn.color,
        roughness=mix(0.9, 0.25, p.gloss) - 0.3 * yarn.height - 0.04 * rib,
        anisotropy=0.8 * p.gloss,
        anisotropy_rotation=0.25 * (1 - clamp(on_top)),
    )


def _finished(p: Inputs, cloth: Surface, loom: UV) -> Surface:
    """Washing takes the dye unevenly, and raises a fuzz that catches the light."""
    worn = clouds(loom, 0.016, 6, p.seed + 6, gain=0.85)
    fuzz = fractal(loom, 1.7, 3, p.seed + 7, gain=1.0) * (1 - p.gloss)
    return replace(
        cloth,
        height=cloth.height + 0.15 * worn + 0.05 * fuzz,
        albedo=cloth.albedo * exp2(0.9 * p.fading * worn + 0.35 * fuzz),
        height_scale=p.normal_strength * 0.4 / p.threads,
        sheen=saturate(p.color_warp, 0.5) * 0.6 * (1 - p.gloss),
        sheen_roughness=0.6,
    )

from dataclasses import replace

from texelier.catalog import Petal
from texelier.catalog.parts import NOTHING, backlit, overlay, petal_blade
from texelier.field import (
    RGB,
    TAU,
    UV,
    Field,
    exp2,
    floor,
    fract,
    hypot,
    loop,
    maximum,
    minimum,
    mix,
    random,
    rounded,
    scramble,
    select,
    smoothstep,
    sqrt,
    to_float,
    when,
)
from texelier.patterns import dome, fill, noise, stroke, visibility, warm
from texelier.recipes import Color, Inputs, SpriteRecipe, Surface, param

_BLUR = to_float(0.12)


def _add_petal(p: Inputs, at: UV, index: Field, below: Surface) -> Surface:
    """Every other petal lies behind its neighbours. Each opens to its own angle, and may hang back."""
    behind = floor((p.petal_count + 1) / 2)
    slot = select(index < behind, 2 * index, 2 * (index - behind) + 1)
    own, sector = scramble(p.seed, p.petal.seed, slot), TAU / p.petal_count
    # Petals narrow where there are many, and shrink where their corners would leave the cell.
    widen = minimum(1.3, 1.9 * sector * p.petal.peak * p.petal.length / p.petal.width)
    shrink = maximum(hypot(p.petal.peak * p.petal.length, 0.55 * widen * p.petal.width), 1.0)
    shrink *= 1 + 0.25 * random(own, 20) ** 4
    angle = (slot + random(own, 21, -0.16, 0.16)) * sector
    local = at.rotated(angle).scaled(shrink, shrink / widen).swapped()
    shape, stand = p.petal.replace(seed=own, curl=0.9 * p.petal.curl), local.at(0.5 + local.u, 1 - local.v)
    # The silhouette, blurred by a wide footprint, tells how near the margin is.
    petal, blurred = petal_blade(shape, stand), petal_blade(shape, UV(stand.u, stand.v, _BLUR, _BLUR)).alpha
    # A petal's rim rests on what is under it, since a step in height would be lit as a line of ink.
    level = 0.25 + 0.06 * at.radius + minimum(0.5 * p.petal.normal_strength, 0.9) * (petal.height - 0.25)
    level = mix(below.height + 0.002, level, smoothstep(0.4, 1, blurred))
    # Light that has passed through two petals is deeper in colour.
    deeper = mix(RGB(1, 1, 1), p.petal.color_edge * 0.85, blurred * below.alpha)
    shaded = replace(below, albedo=below.albedo * deeper, occlusion=below.occlusion * (1 - blurred))
    laid = overlay(
        replace(petal, height=level, albedo=petal.albedo * mix(RGB(1, 1, 1), deeper, 0.15)), shaded
    )
    girth = 0.5 * p.petal.width * minimum(0.1 + 2.2 * local.v / (p.petal.peak * p.petal.length), 1.0)
    near = (local.v > 0) & (abs(local.u) < girth + 0.36 * p.petal.curl * local.v**2 + 0.4 * _BLUR)
    petals_away = abs(fract(at.angle / TAU - slot / p.petal_count + 0.5) - 0.5) * p.petal_count
    return when(petals_away < 1.2 + 0.06 * p.petal_count, when(near, laid, below), below)


def _add_stamen(p: Inputs, at: UV, ring: Field, below: Surface) -> Surface:
    """Add the nearest stamen of one ring, a pale thread with an anther on its end. Old anthers are brown."""
    count = 26 - 3 * ring
    place = (at.angle / TAU + 0.5) * count
    own = scramble(p.seed, ring, place)
    length = random(own, 0, 1.55, 2.0) - 0.22 * ring
    swerve = random(own, 1, -0.22, 0.22) * (at.radius / length) ** 3
    across = (fract(place) - 0.5 - swerve) * at.radius * (TAU / count)
    anther = hypot(across, 0.7 * (at.radius - length) + random(own, 5, -0.5, 0.5) * across) - random(
        own, 2, 0.06, 0.095
    )
    head, thread = fill(anther, at), stroke(across, 0.02, at) * fill(at.radius - length, at)
    pollen = p.center_color * mix(RGB(0.85, 0.65, 0.2), RGB(0.35, 0.18, 0.1), random(own, 3) ** 2)
    stamen = Surface(
        height=below.height + 0.004 + 0.03 * smoothstep(0.02, -0.08, anther),
        albedo=mix(mix(p.petal.color_throat, p.center_color, 0.5) * 0.75, pollen, head),
        roughness=0.7,
        alpha=maximum(head, thread) * (random(own, 4) < 3 * p.dot_density - 0.7),
    )
    return when(at.radius < 2.15 - 0.22 * ring, overlay(stamen, below), below)


def _disc(p: Inputs, at: UV) -> Surface:
    """Florets where 13 spirals cross 21, as in a daisy. They open from the rim in. `at` is in its radii."""
    turn, out, jostle = at.angle / TAU, sqrt(at.radius), 0.4 * noise(at, 4, p.seed)
    first, second = 13 * turn + 17 * out + jostle, 21 * turn - 11 * out - jostle
    # This pairing of the two counts is the same on both sides of the angle's jump.
    floret = scramble(p.seed, 21 * rounded(first) - 13 * rounded(second))
    seen = visibility(at.footprint * 4.5 / maximum(at.radius, 0.3)) * minimum(4 * p.dot_density, 1.0)
    bump = (dome(1 - 1.7 * hypot(first - rounded(first), second - rounded(second))) - 0.65) * seen
    ripe = smoothstep(0.3, 0.6, at.radius + random(floret, 0, -0.2, 0.2) * seen + 0.6 * jostle)
    color = mix(p.center_color * RGB(0.42, 0.55, 0.2), p.center_color * RGB(0.8, 0.62, 0.2), ripe)
    cushion = 0.2 * (1 - at.radius**2) - 0.06 * smoothstep(0.4, 0, at.radius)
    return Surface(
        height=0.3 + cushion + random(floret, 2, 0.015, 0.05) * bump * at.radius,
        albedo=warm(color, -0.3 * bump) * exp2(1.1 * bump + random(floret, 1, -0.5, 0.2) * seen * ripe),
        roughness=0.75 - 0.15 * bump,
        alpha=fill(at.radius - 1 - 0.12 * bump - 0.2 * jostle, at),
    )


def _facing(p: Inputs, uv: UV) -> UV:
    """A flower seldom looks straight at the eye. Tipped away it is oval, and its near petals look shorter."""
    tipped = random(p.seed, 2) ** 2
    at = uv.centered().scaled(1 / 0.97).rotated(random(p.seed, 3) * TAU).scaled(1, 1 + 0.2 * tipped)
    return at.shifted(0, 0.15 * tipped * (at.u**2 + at.v**2 - 0.8)).rotated(random(p.seed, 1) * TAU)


class Flower(SpriteRecipe):
    """Overlapping petals, each its own, round a domed centre of florets and stamens."""

    revision = 2
    tags = param.tags("blossom daisy plant")

    variant_rows: int = param.integer(2, 1, 16, "Rows of variants in the atlas.")
    variant_cols: int = param.integer(2, 1, 16, "Columns of variants in the atlas.")
    petal: Petal = param.group("The petals. They narrow where there are too many to fit.")
    petal_count: int = param.integer(6, 4, 12, "Petals round the centre.", limit=(3, 48))
    center_radius: float = param.number(
        0.14, 0.05, 0.3, "Size of the centre. At 0.3 its stamens nearly reach the rim."
    )
    center_color: Color = param.color(0.96, 0.78, 0.25, "Colour of the centre.")
    dot_density: float = param.number(
        0.5, 0, 1, "Low is a smooth centre, then florets appear, then stamens.", label="Florets"
    )
    normal_strength: float = param.normal_strength(1.5)

    presets = {
        "daisy": {
            "petal": Petal.presets["daisy"],
            "petal_count": 12,
            "center_radius": 0.2,
            "dot_density": 0.22,
        },
        "rose": {"petal": Petal.presets["rose"], "petal_count": 5, "center_radius": 0.11, "dot_density": 0.9},
        "cherry": {
            "petal": Petal.presets["cherry"],
            "petal_count": 5,
            "center_radius": 0.1,
            "dot_density": 0.9,
        },
        "poppy": {
            "petal": Petal.presets["poppy"],
            "petal_count": 4,
            "center_color": (0.12, 0.16, 0.1),
            "dot_density": 1,
        },
        "sunflower": {
            "petal": Petal.presets["sunflower"],
            "petal_count": 30,
            "center_radius": 0.3,
            "center_color": (0.14, 0.07, 0.05),
            "dot_density": 0.22,
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        at = _facing(p, uv)
        bowl = replace(NOTHING, height=0.25 + 0.12 * at.radius)
        flower = loop(p.petal_count, lambda index, below: _add_petal(p, at, index, below), bowl)
        middle = at.scaled(1 / (1.45 * p.center_radius * p.petal.length))
        flower = when(middle.radius > 0.7, flower, bowl)
        stamens = loop(4, lambda ring, below: _add_stamen(p, middle, ring, below), flower)
        flower = when((middle.radius < 2.15) & (middle.radius > 0.8), stamens, flower)
        flower = when(middle.radius < 1.2 + middle.footprint, overlay(_disc(p, middle), flower), flower)
        return replace(
            backlit(when(at.radius < 1.05, flower, NOTHING), 0.35), height_scale=0.085 * p.normal_strength
        )

from dataclasses import replace

from texelier.catalog.parts.cutouts import NOTHING, dice, overlay
from texelier.catalog.parts.petals import OnPetal, petal_skin, place_on_petal
from texelier.catalog.parts.quick_noise import speckle
from texelier.catalog.sprites.petal import Petal
from texelier.field import (
    RGB,
    TAU,
    UV,
    Field,
    clamp,
    exp2,
    floor,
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
    to_int,
    when,
)
from texelier.field.hashing import GOLDEN
from texelier.patterns import dome, fill, stroke, visibility, warm
from texelier.recipes import Color, Inputs, Surface, param
from texelier.recipes.recipe import VariedSpriteRecipe


def _disc(p: Inputs, at: UV) -> Surface:
    """Florets where 13 spirals cross 21, as in a daisy. `at` is in radii of the disc."""
    turn, out = at.angle * (1 / TAU), sqrt(at.radius)
    jostle = 0.25 * speckle(at, 5, p.seed)
    first, second = 13 * turn + 17 * out + jostle, 21 * turn - 11 * out - jostle
    # This pairing of the two counts is the same on both sides of the angle's jump.
    floret = scramble(p.seed, 21 * rounded(first) - 13 * rounded(second))
    seen = visibility(at.footprint * 4.5 / maximum(at.radius, 0.3)) * minimum(4 * p.dot_density, 1.0)
    bump = (dome(1 - 1.7 * hypot(first - rounded(first), second - rounded(second))) - 0.65) * seen
    ripe = smoothstep(0.15, 0.75, at.radius + dice(floret, 0, -0.2, 0.2) * seen)
    color = mix(p.center_color * RGB(0.45, 0.62, 0.25), p.center_color * RGB(0.85, 0.72, 0.3), ripe)
    color = warm(color, -0.25 * bump) * exp2(0.8 * bump + dice(floret, 1, -0.15, 0.15) * seen)
    cushion = 0.24 * (1 - at.radius**2) - 0.06 * smoothstep(0.4, 0, at.radius)
    return Surface(
        height=0.31 + cushion + dice(floret, 2, 0.015, 0.04) * bump * at.radius,
        albedo=color,
        roughness=0.75 - 0.15 * bump,
        alpha=fill(at.radius - 1 - 0.08 * bump, at),
    )


def _add_stamen(p: Inputs, at: UV, ring: Field, below: Surface) -> Surface:
    """Add the nearest stamen of one ring, a pale thread with an anther on its end."""
    count = 26 - 3 * ring
    place = (at.angle * (1 / TAU) + 0.5) * count
    own = scramble(scramble(p.seed, ring) + to_int(floor(place)))
    length = dice(own, 0, 1.6, 2.0) - 0.24 * ring
    swerve = dice(own, 1, -0.22, 0.22) * (at.radius / length) ** 3
    across = (place - floor(place) - 0.5 - swerve) * at.radius * (TAU / count)
    anther = hypot(across, 0.7 * (at.radius - length)) - dice(own, 2, 0.055, 0.085)
    head = fill(anther, at)
    thread = stroke(across, 0.016, at) * fill(at.radius - length, at)
    pollen = warm(p.center_color * RGB(0.8, 0.62, 0.25), dice(own, 3, -0.05, 0.15))
    pollen *= 0.85 - 3 * minimum(anther, 0.0)
    stamen = Surface(
        height=below.height + 0.004 + 0.025 * smoothstep(0.02, -0.08, anther),
        albedo=mix(mix(p.petal.color_throat, p.center_color, 0.5) * 0.8, pollen, head),
        roughness=0.7,
        alpha=maximum(head, thread) * (dice(own, 4, 0, 0.99) < 3 * p.dot_density - 0.7),
    )
    return when(at.radius < 2.15 - 0.24 * ring, overlay(stamen, below), below)


class Flower(VariedSpriteRecipe):
    """Overlapping petals, each its own, round a domed centre of florets and stamens."""

    petal: Petal = param.group("The petals. They narrow where there are too many to fit.")
    petal_count: int = param.integer(6, 4, 12, "Petals round the centre.")
    center_radius: float = param.number(
        0.14, 0.05, 0.3, "Size of the centre. At 0.3 its stamens nearly reach the rim."
    )
    center_color: Color = param.color(0.96, 0.78, 0.25, "Colour of the centre.")
    dot_density: float = param.number(0.5, 0, 1, "Low is a smooth centre, then florets appear, then stamens.")
    normal_strength: float = param.normal_strength(1.5)

    presets = {
        "daisy": {
            "petal": Petal.presets["daisy"],
            "petal_count": 12,
            "center_radius": 0.2,
            "dot_density": 0.22,
        },
        "rose": {"petal": Petal.presets["rose"], "petal_count": 5, "center_radius": 0.11, "dot_density": 0.9},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        at = uv.centered().scaled(1 / 0.97).rotated(random(p.seed, 1) * TAU)
        sector = TAU / p.petal_count
        # A petal reaches no further round than the middle of the next, so that a texel lies on two at most.
        widen = minimum(1.25, 1.9 * sector * p.petal.peak * p.petal.length / p.petal.width)
        shrink = maximum(hypot(p.petal.peak * p.petal.length, 0.55 * widen * p.petal.width), 1.0)
        footprint, key = at.footprint * shrink / minimum(widen, 1.0), scramble(p.seed, p.petal.seed)
        turned = at.angle * (1 / sector)
        before = floor(turned)

        def place(step: int) -> OnPetal:
            index = before + step
            own = scramble(key + to_int(floor(select(index < 0, index + p.petal_count, index))))
            # Angles from a petal's middle are small enough for short series.
            angle = (turned - index + dice(own * GOLDEN, 4, -0.08, 0.08)) * sector
            squared, radius = angle * angle, at.radius * shrink
            aside = radius * angle * (1 - squared * (1 / 6 - squared * 0.0075))
            along = radius * (1 - squared * (0.5 - squared * 0.0385))
            return place_on_petal(p.petal, own, at.at(0.5 + aside * (1 / widen), 1 - along))[0]

        upper = place(1)
        lower = when(upper.outside > -footprint, place(0), upper)
        below, above = (clamp(0.5 - petal.outside * (1 / footprint)) for petal in (lower, upper))
        seen = select((above > 0.5) | (above >= below), upper, lower)
        skin = when(below + above > 0, petal_skin(p.petal, seen, footprint), NOTHING)
        shaded = clamp(1 - 9 * upper.outside) ** 2 * minimum(5 * (turned - before), 1.0) * below
        # Petals meet at one level, since a step in height would be lit as a line of ink.
        level = mix(0.3, skin.height, minimum(0.5 * p.petal.normal_strength, 0.8)) + 0.05 * at.radius
        bowl = 0.26 + 0.1 * at.radius
        level = mix(
            level, bowl + 0.004 * above, maximum(smoothstep(-0.1, 0, seen.outside), shaded * (above <= 0.5))
        )
        depth = maximum(0.85 * shaded * shaded * (1 - above), 0.7 * smoothstep(0.5, 0.1, at.radius))
        petals = replace(
            skin,
            height=level,
            albedo=skin.albedo * mix(RGB(1, 1, 1), p.petal.color_edge * 0.7, depth),
            alpha=mix(below, 1, above),
        )
        middle = at.scaled(shrink / (1.45 * p.center_radius * p.petal.length))
        stamens = loop(3, lambda ring, under: _add_stamen(p, middle, ring, under), petals)
        flower = when(
            (middle.radius < 2.15) & (middle.radius > 0.9) & (p.dot_density > 0.7 / 3), stamens, petals
        )
        flower = when(middle.radius < 1.1 + middle.footprint, overlay(_disc(p, middle), flower), flower)
        within = at.radius < minimum(1.03, p.petal.length + 0.3 * widen * p.petal.width * p.petal.peak**2)
        return replace(when(within, flower, NOTHING), height_scale=0.085 * p.normal_strength)

from texelier.catalog.parts.rust import rusted
from texelier.field import (
    UV,
    Field,
    clamp,
    floor,
    fract,
    maximum,
    minimum,
    random,
    select,
    sign,
    sqrt,
)
from texelier.patterns import fill, noise
from texelier.recipes import CardRecipe, Color, Inputs, Surface, param


class ChainLink(CardRecipe):
    """A fence of zigzag wires hooked through one another, with rust where they rub. It tiles."""

    seed: int = param.seed(83)
    cell_count: int = param.integer(8, 4, 16, "Diamonds across the card.")
    wire_radius: float = param.number(0.07, 0.02, 0.2, "Radius of the wire, as a share of a diamond's side.")
    weave_depth: float = param.number(0.6, 0, 1, "How far the wires rise over and dip under each other.")
    rust_level: float = param.number(0.2, 0, 1, "How far rust has spread: 0 is none and 1 is everywhere.")
    color_wire: Color = param.color(0.62, 0.64, 0.66, "Colour of the galvanised wire.")
    color_rust: Color = param.color(0.45, 0.24, 0.1, "Colour of the rust.")
    normal_strength: float = param.normal_strength(3.0)

    presets = {
        "new": {"cell_count": 10, "wire_radius": 0.045, "rust_level": 0.0},
        "derelict": {"wire_radius": 0.055, "rust_level": 0.75},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # Lengths are in diamond widths, from the nearest place where two wires hook.
        count, radius = p.cell_count, p.wire_radius * 0.5**0.5
        slack = noise(uv, 3, p.seed)
        grid = uv.scaled(count).shifted(0.05 * slack, 0.08 * slack)
        falling, rising = floor(grid.u + grid.v + 0.5), floor(grid.u - grid.v + 0.5)
        column, row = (falling + rising) * 0.5, (falling - rising) * 0.5
        hook = fract((column + 0.25) * (1 / count)) * 2 * count + 64 * floor(
            fract((row + 0.25) * (1 / count)) * 2 * count
        )
        x, y = grid.u - column, grid.v - row

        # Each wire runs straight, then bends just past the hook's centre and turns back.
        bend, past = minimum(1.3 * radius, 0.1), minimum(0.7 * radius, 0.05)
        slope = (1 + 4 * past) / (1 - 2 * bend)
        turning = minimum(abs(y) * (1 / bend), 1)
        centre = slope * (abs(y) + 0.5 * bend * (1 - turning) ** 2 - 0.25) + 0.25
        per_radius = 1 / (radius * sqrt(1 + (slope * turning) ** 2))
        # The wire that is in front below the hook is behind above it.
        front, back = (abs(side * x * sign(y) - centre) * per_radius for side in (1, -1))
        lift = 1 - (1 - minimum(abs(y) * 4, 1)) ** 3

        def top(aside: Field) -> Field:
            return sqrt(maximum(1.1 - aside * aside, 0.1))

        in_front = (front < back) | (front < 1) & (top(front) + 2.5 * lift > top(back))
        aside = select(in_front, front, back)
        shadow = select(in_front, 0.0, clamp(2.1 - front) * clamp(lift * 3))
        # Away from the hook the two levels meet those of the next hook.
        level = select(in_front, lift, -lift) * p.weave_depth
        grit = noise(uv, 190, p.seed + 1)
        rubbed = clamp(1 - (x * x + y * y) * 12) ** 2
        wire = Surface(
            height=0.33 + 0.3 * level + 0.33 * top(aside),
            albedo=p.color_wire * ((0.9 + 0.18 * grit - 0.2 * slack) * (1 - 0.5 * shadow)),
            roughness=0.48 + 0.15 * grit + 0.1 * rubbed,
            metallic=0.9,
            alpha=fill((minimum(front, back) - 1) * radius, grid),
            occlusion=1 - 0.6 * shadow,
            height_scale=p.normal_strength * radius / count,
        )
        damp = rubbed * random(p.seed, hook, 0.1, 0.9) + 0.45 * slack - 0.33
        return rusted(
            wire,
            p.rust_level,
            p.color_rust * 0.8,
            prone=damp + 0.4 * grit,
            wet=damp + 0.15,
            mottle=-slack,
            grit=grit,
            depth=0.02,
        )

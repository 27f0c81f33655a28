from texelier.catalog.parts.cutouts import dice
from texelier.catalog.parts.quick_noise import rays
from texelier.catalog.parts.rust import rusted
from texelier.field import (
    UV,
    Field,
    clamp,
    floor,
    fract,
    maximum,
    minimum,
    rounded,
    scramble,
    select,
    sign,
    sqrt,
    to_int,
)
from texelier.patterns import fill, noise, whole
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
        # Lengths are in diamond widths. A hook takes up some height, so fewer diamonds fit down than across.
        count, radius = p.cell_count, p.wire_radius * 0.5**0.5
        hook_length = minimum(2.9 * radius, 0.2)
        rows = whole(count / (1 + 2 * hook_length))
        pitch = 0.5 * count / rows
        # The hooks take up what rounding leaves over, which keeps the wires at 45°.
        hook_length = clamp(pitch - 0.5, 0.6 * hook_length, 1.6 * hook_length)
        bend, past = 0.48 * hook_length, 0.26 * hook_length
        slope = (0.5 + 2 * past) / (pitch - bend)

        down = uv.v * 2 * rows + 0.1 * rays(uv.v, 0, 5, p.seed)
        row = rounded(down)
        across = (
            uv.u * count + 0.5 * row + 0.07 * (rays(uv.v, 0, 4, p.seed + 1) + rays(uv.u, 0, 5, p.seed + 2))
        )
        x, y = across - rounded(across), (down - row) * pitch
        column = floor(fract((rounded(across) - 0.5 * row + 0.25) * (1 / count)) * 2 * count)
        hook = scramble(scramble(p.seed, row % (2 * rows)) + to_int(column))

        # Each wire runs straight, then bends just past the hook's centre and turns back.
        turning = minimum(abs(y) * (1 / bend), 1)
        centre = slope * (abs(y) + 0.5 * bend * (1 - turning) ** 2 - 0.5 * pitch) + 0.25
        per_radius = 1 / (radius * sqrt(1 + (slope * turning) ** 2))
        # The wire that is in front below the hook is behind above it.
        front, back = (abs(x * (side * sign(y)) - centre) * per_radius for side in (1, -1))
        lift = 1 - (1 - minimum(abs(y) * 2 / pitch, 1)) ** 3

        def top(aside: Field) -> Field:
            return sqrt(maximum(1.1 - aside * aside, 0.1))

        in_front = (front < back) | (front < 1) & (2.5 * lift > 0.7 * (front * front - back * back))
        shadow = select(in_front, 0.0, clamp(2.1 - front) * clamp(lift * 3))
        # Away from the hook the two levels meet those of the next hook.
        level = select(in_front, lift, -lift) * p.weave_depth
        weather, grit = noise(uv, 11, p.seed), noise(uv, 230, p.seed + 1)
        rubbed = clamp(1 - (x * x + y * y) * 10) ** 2
        wire = Surface(
            height=0.33 + 0.3 * level + 0.33 * top(select(in_front, front, back)) + 0.008 * grit,
            albedo=p.color_wire * ((0.8 + 0.2 * grit - 0.3 * weather) * (1 - 0.55 * shadow)),
            roughness=0.52 + 0.15 * grit + 0.1 * (rubbed + weather),
            metallic=0.9,
            alpha=fill((minimum(front, back) - 1) * radius, uv.scaled(count)),
            occlusion=1 - 0.6 * shadow,
            height_scale=p.normal_strength * radius / count,
        )
        damp = rubbed * dice(hook, 0, 0.05, 0.8) + 0.45 * weather - 0.3
        return rusted(
            wire,
            p.rust_level,
            p.color_rust * 0.7,
            prone=damp + 0.45 * grit,
            wet=damp + 0.15,
            mottle=-weather,
            grit=grit,
            depth=0.02,
        )

from texelier.catalog.parts.rust import rusted
from texelier.field import (
    TAU,
    UV,
    clamp,
    cos,
    exp2,
    floor,
    fract,
    maximum,
    mix,
    random,
    scramble,
    smoothstep,
    to_float,
    when,
)
from texelier.patterns import cells, dome, fill, fractal, warm, whole
from texelier.recipes import Color, Inputs, Surface, SurfaceRecipe, param


class Corrugated(SurfaceRecipe):
    """Galvanised wavy sheets, lapped and bolted, with rust gathering in the valleys."""

    seed: int = param.seed(31)
    ridges: int = param.integer(8, 2, 20, "Ridges across the tile.")
    ridge_depth: float = param.number(1.0, 0.3, 2.5, "Depth of the waves. 1 is common roofing sheet.")
    roughness: float = param.number(0.35, 0, 1, "How dull the bare sheet is.")
    rust_level: float = param.number(0.25, 0, 1, "How far rust has spread: 0 is none and 1 is everywhere.")
    metallic: float = param.number(0.85, 0, 1, "How metallic the sheet is. 0 is paint.")
    color_metal: Color = param.color(0.72, 0.74, 0.76, "Colour of the zinc or paint.")
    color_rust: Color = param.color(0.55, 0.3, 0.12, "Colour of the rust.")
    normal_strength: float = param.normal_strength(4.0)

    presets = {
        "new": {"ridges": 12, "rust_level": 0.0, "roughness": 0.3, "metallic": 1.0},
        "shanty": {"ridges": 14, "rust_level": 0.6, "roughness": 0.55, "color_rust": (0.45, 0.22, 0.1)},
        "barn": {
            "ridges": 12,
            "rust_level": 0.16,
            "roughness": 0.5,
            "metallic": 0.0,
            "color_metal": (0.09, 0.2, 0.13),
            "weathering": {"streaks": {"amount": 0.3}},
        },
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        count, seed = p.ridges, p.seed
        cloud = fractal(uv, (5, 3), 2, seed, gain=0.7)
        runs = fractal(uv, (count * 4, 2), 3, seed + 1, gain=0.8)
        blotch = fractal(uv, (26, 15), 3, seed + 2, gain=0.7)
        grit = fractal(uv, 170, 2, seed + 3, gain=0.9)

        # Lengths from here on are in ridge spacings.
        across = fract(uv.u) * count
        crest = 0.5 - 0.5 * cos((across + 0.02 * cloud) * TAU)
        # Each sheet's lower end lies over the next one, and is bolted through every other ridge or so.
        below = fract(uv.v - 0.22 + (0.05 * crest + 0.02 * cloud) / count) * count
        grid = uv.scaled(count)
        seam = smoothstep(0.07 + grid.footprint, 0, below) * fill(0.01 - below, grid)
        lap = maximum(smoothstep(count - 0.8, count, below), fill(below - 0.01, grid))
        ridge = floor(across)
        step = count / whole(count / 2)
        is_bolted = fract((ridge + 0.25) / step) * step < 1
        bolt_id = scramble(seed, ridge)
        drop = fract(uv.v - 0.22 + random(bolt_id, 1, 0.4, 0.5) / count + 0.1) - 0.1
        bolt = grid.at(across - ridge - 0.5 + 2 * (1 - is_bolted * 1.0), drop * count)
        washer = fill(bolt.radius - 0.15, bolt)
        head = dome((0.1 - bolt.radius) * 14)
        tear = (
            smoothstep(0.3, 0, abs(bolt.u) + 0.1 * runs)
            * smoothstep(-0.25, 0, bolt.v)
            * smoothstep(0.6, 0, drop)
        )

        no_bolt = (to_float(0),) * 3
        washer, head, tear = when(abs(bolt.u) < 0.45 + grid.footprint, (washer, head, tear), no_bolt)

        # Zinc freezes in flakes that each catch the light differently, then dulls to a chalky bloom.
        flake = cells(uv.shifted(0.004 * blotch, 0.002 * grit), count * 9, seed + 4)
        spangle = random(flake.id, 0, -1, 1) * p.metallic * clamp(2 - 4 * flake.local.footprint)
        chalk = smoothstep(-0.1, 0.7, 0.7 * blotch + 0.6 * runs - 0.5 * cloud + 0.2 * grit) * (
            0.3 + p.rust_level
        )
        grime = (1 - crest) ** 2 * (0.5 + 0.6 * runs)
        stops = 0.14 * spangle + 0.2 * runs + 0.1 * grit - 0.5 * grime - 0.25 - 0.5 * washer + 0.6 * head
        depth = (0.24 * p.ridge_depth + 0.14) / count
        rise = 0.24 * p.ridge_depth * crest + 0.03 * (cloud + lap) + 0.012 * washer + 0.05 * head
        sheet = Surface(
            height=(rise + 0.025) / (depth * count),
            albedo=mix(warm(p.color_metal, -0.02) * exp2(stops), p.color_metal * 0.9 + 0.05, 0.4 * chalk),
            roughness=mix(p.roughness, 1, 0.12 + 0.08 * spangle + 0.3 * chalk + 0.15 * grime),
            metallic=p.metallic,
            occlusion=1 - 0.9 * seam,
            height_scale=depth * p.normal_strength / 4,
        )
        damp = 0.22 - 0.45 * crest + 0.4 * lap * lap + 0.5 * cloud - 0.08
        return rusted(
            sheet,
            p.rust_level,
            p.color_rust * 0.8,
            prone=damp + 0.3 * runs + 0.35 * blotch + 0.25 * grit + 0.7 * tear * tear - 0.1,
            wet=damp + 0.55 * runs + 0.1 * blotch + 0.1 * grit + 0.9 * tear - 0.05,
            mottle=0.7 * runs - 0.6 * blotch,
            grit=grit,
            depth=depth,
        )

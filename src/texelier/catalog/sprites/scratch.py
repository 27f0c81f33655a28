from texelier.field import UV, Field, clamp, exp2, loop, maximum, random, scramble, smoothstep
from texelier.patterns import clouds, fractal, line_noise, stroke
from texelier.recipes import Color, Inputs, SpriteRecipe, Surface, param


class Scratch(SpriteRecipe):
    """A decal of the cuts and scuffing that something hard leaves as it is dragged across."""

    translucent = True

    variant_rows: int = param.integer(2, 1, 16, "Rows of variants in the atlas.")
    variant_cols: int = param.integer(2, 1, 16, "Columns of variants in the atlas.")
    color: Color = param.color("#dcd8d0", "Colour of what the cuts lay bare.")
    count: int = param.integer(9, 1, 24, "How many cuts there are.", limit=64)
    width: float = param.number(0.006, 0.002, 0.04, "Width of the widest, as a share of the cell.")
    fan: float = param.number(0.15, 0, 1, "From parallel cuts to ones that cross in all directions.")
    scuff: float = param.number(0.4, 0, 1, "A haze of rubbing among them.")
    metallic: float = param.number(0.0, 0, 1, "1 where they cut through to metal.")
    normal_strength: float = param.normal_strength(1.0)

    revision = 2
    tags = param.tags("scratch decal scrape damage", claws="gouge", scuff="skid rubber", bare_metal="keyed")
    presets = {
        "claws": {"count": 4, "width": 0.03, "fan": 0.03, "scuff": 0, "color": "#38322c"},
        "scuff": {"count": 16, "scuff": 1.0, "fan": 0.05, "color": "#1c1c1c", "normal_strength": 0.1},
        "bare_metal": {"count": 20, "fan": 0.8, "scuff": 0.1, "metallic": 1.0, "color": "#c4c6c8"},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        # An arm swings in an arc, so all the cuts bow the same way.
        at = uv.centered()
        swept = at.shifted(0, random(p.seed, 1, -0.3, 0.3) * (at.u**2 - 0.25))
        grit = clouds(uv, 40, 3, p.seed + 1, gain=0.9)
        cut, depth = _cuts(p, swept, grit)
        rubbed = fractal(swept.scaled(0.5), (3, 40), 3, p.seed + 2, gain=0.9) + 0.5 * grit
        haze = p.scuff * smoothstep(1, 0, at.u**2 * 1.4 + swept.v**2 * 7) * smoothstep(-0.4, 0.9, rubbed)
        return Surface(
            height=0.9 - 0.8 * depth,
            albedo=p.color * exp2(0.3 * grit - 0.3 * depth),
            roughness=0.85 - 0.5 * p.metallic + 0.1 * grit,
            metallic=p.metallic,
            alpha=maximum(cut, haze) * smoothstep(0.98, 0.88, at.radius),
            height_scale=p.normal_strength * 0.4 * p.width,
        )


def _cuts(p: Inputs, at: UV, grit: Field) -> tuple[Field, Field]:
    """Each point bites quickly, skips as it goes and lifts off slowly. The cover, and the V-shaped depth."""

    def add_cut(index: Field, found: tuple[Field, Field]) -> tuple[Field, Field]:
        own = scramble(p.seed, index)
        lane = (index + random(own, 1, 0.25, 0.75)) / p.count - 0.5
        line = at.rotated(1.57 * p.fan * random(own, 2, -1, 1)).shifted(
            random(own, 3, -0.15, 0.15), 0.7 * lane
        )
        run = 0.5 + 0.5 * line.u / random(own, 4, 0.35, 0.75)
        skips = line_noise(line.u, 9, own, line.footprint)
        force = clamp(7 * run) * clamp(1.4 * (1 - run)) * (0.85 + 0.6 * skips)
        half = p.width * force * exp2(-clamp(p.count / 8 - 0.4) * random(own, 5, 0, 2))
        cut = stroke(line.v, half * maximum(1 + 0.7 * grit, 0.0), line)
        depth = cut * force * clamp(1 - abs(line.v) / (half + line.footprint))
        return maximum(found[0], cut), maximum(found[1], depth)

    return loop(p.count, add_cut, (0 * grit, 0 * grit))

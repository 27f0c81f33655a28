from texelier.field import (
    UV,
    Field,
    Value,
    clamp,
    exp2,
    loop,
    maximum,
    mix,
    random,
    scramble,
    sign,
    smoothstep,
)
from texelier.patterns import clouds, facets, fill, line_noise, stroke
from texelier.recipes import Color, Inputs, SpriteRecipe, Surface, param


class Crack(SpriteRecipe):
    """A decal of a crack that forks and dies out, with chipped lips and dirt along it."""

    translucent = True

    variant_rows: int = param.integer(2, 1, 16, "Rows of variants in the atlas.")
    variant_cols: int = param.integer(2, 1, 16, "Columns of variants in the atlas.")
    color: Color = param.color("#1c1a17", "Colour of the dirt in the crack.")
    width: float = param.number(0.009, 0.002, 0.03, "Its greatest width, as a share of the cell.")
    branches: int = param.integer(5, 0, 12, "How many smaller cracks leave it.")
    radial: float = param.number(0.0, 0, 1, "From branches all along it to a star round one blow.")
    chipping: float = param.number(0.5, 0, 1, "How much of the lips has broken away.")
    normal_strength: float = param.normal_strength(1.0)

    revision = 2
    tags = param.tags("crack decal fracture damage", impact="star hit")
    presets = {
        "hairline": {"width": 0.003, "branches": 3, "chipping": 0.1},
        "impact": {"radial": 1.0, "branches": 10, "width": 0.008, "chipping": 0.8},
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        at = uv.centered()
        broken = facets(uv, 22, 3, p.seed + 1, gain=0.6)
        zigzag = (facets(uv, 7, 4, p.seed + stream, gain=0.55) for stream in (2, 3))
        gap, near = _network(p, at.shifted(*(0.055 * push for push in zigzag)), 1 + 1.3 * broken)
        inside = smoothstep(0.98, 0.9, at.radius)
        chip = fill((1.12 - near - 0.75 * p.chipping * (broken + 0.3)) * 0.04, at) * clamp(4 * near)
        dirt = near**2 * clamp(0.2 + 0.4 * clouds(uv, 12, 4, p.seed + 4, gain=0.8))
        return Surface(
            height=(0.9 - chip * (0.3 * near + 0.1 * broken)) * (1 - gap) ** 2,
            albedo=p.color * exp2(1.5 * (1 - gap) + 0.5 * broken),
            roughness=0.82 + 0.12 * gap + 0.15 * broken,
            alpha=inside * maximum(gap, 0.3 * chip + 0.7 * dirt),
            occlusion=1 - 0.7 * gap,
            height_scale=p.normal_strength * 0.008,
        )


def _network(p: Inputs, at: UV, gape: Field) -> tuple[Field, Field]:
    """How much of the texel is open, and how near it is to a crack, from 0 to 1."""

    def course(along: Value) -> Field:
        return line_noise(along, 1.6, p.seed) * mix(0.13, 0.0, p.radial)

    def split(away: Field, opening: Field) -> tuple[Field, Field]:
        near = clamp(1 - abs(away) / (0.01 + 0.05 * opening)) * clamp(3 * opening)
        return stroke(away, p.width * opening * maximum(gape, 0.25), at), near

    def add_branch(index: Field, found: tuple[Field, Field]) -> tuple[Field, Field]:
        own = scramble(p.seed, index)
        start = random(own, 1, -0.55, 0.55) * (1 - p.radial)
        side = 1 - 2 * (random(own, 2) < 0.5)
        lean = side * (1.57 - (1 - p.radial) * sign(start) * 0.75) + random(own, 3, -1, 1) * (0.35 + p.radial)
        branch = at.shifted(-start, -course(start)).rotated(lean)
        left = clamp(1 - branch.u / (random(own, 4, 0.25, 0.7) + 0.25 * p.radial)) * (branch.u > 0)
        gap, near = split(branch.v - 0.3 * branch.u * line_noise(branch.u, 3, own), 0.6 * left)
        return maximum(found[0], gap), maximum(found[1], near)

    trunk = split(at.v - course(at.u), clamp(1 - (at.u / 0.88) ** 2))
    return loop(p.branches, add_branch, trunk)

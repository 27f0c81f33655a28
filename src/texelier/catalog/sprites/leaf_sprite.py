from texelier.catalog import Leaf
from texelier.catalog.parts import backlit, leaf_blade
from texelier.field import UV, Field, clamp, exp2, minimum, mix, random, scramble
from texelier.patterns import vary
from texelier.recipes import Inputs, SpriteRecipe, Surface, param


def _grown(p: Inputs, seed: Field) -> Inputs:
    """No two leaves of a tree have the same teeth, lobes, veins or green."""
    leaf = p.leaf

    def jitter(stream: int, spread: float) -> Field:
        return mix(1, random(seed, stream, 1 - spread, 1 + spread), p.shape_jitter)

    green = vary(leaf.color_base, seed, 1.6 * p.tint_jitter, 0.6 * p.tint_jitter)
    grown: Inputs = leaf.replace(
        seed=seed,
        serration_strength=leaf.serration_strength * jitter(20, 0.9),
        lobe_count=leaf.lobe_count * jitter(21, 0.6),
        lobe_depth=minimum(leaf.lobe_depth * jitter(22, 1.0), 1.0),
        vein_angle=leaf.vein_angle * jitter(23, 0.6),
        vein_count=leaf.vein_count * jitter(24, 0.4),
        color_base=green,
        color_edge=mix(leaf.color_edge, green, random(seed, 25) * p.tint_jitter**0.5),
    )
    return grown


def _aged(p: Inputs, leaf: Inputs) -> Inputs:
    """Some were attacked more than others, and a few began to die long before the rest."""
    early = 0.9 * random(leaf.seed, 27) ** 5 + 1.6 * leaf.withering * random(leaf.seed, 28, -1, 1)
    return leaf.replace(
        blemishes=clamp(leaf.blemishes * (0.6 + 1.6 * random(leaf.seed, 29) ** 2)),
        withering=clamp(leaf.withering + early * p.tint_jitter),
    )


def _posed(p: Inputs, uv: UV, seed: Field) -> UV:
    """A leaf may be small, narrow or swung to one side. Its stalk stays at the top of the cell."""
    smaller = exp2(0.4 * random(seed, 30) ** 3 * p.shape_jitter)
    narrower = exp2(0.6 * random(seed, 26) ** 3 * p.shape_jitter)
    room = 0.08 * p.shape_jitter + 0.45 * (1 - 1 / (smaller * narrower))
    swing = random(seed, 31, -1, 1) * room * uv.v * (1.8 - 0.6 * uv.v)
    return uv.shifted(swing - 0.5, 0).scaled(smaller * narrower, smaller).shifted(0.5, 0)


class LeafSprite(SpriteRecipe):
    """An atlas of leaves that differ in outline, veins, tint, age and damage."""

    revision = 2
    tags = param.tags("fallen autumn foliage particle")

    variant_rows: int = param.integer(2, 1, 16, "Rows of variants in the atlas.")
    variant_cols: int = param.integer(2, 1, 16, "Columns of variants in the atlas.")
    leaf: Leaf = param.group("The leaf that the variants are drawn from.")
    shape_jitter: float = param.number(0.5, 0, 1, "How much the leaves differ in shape.")
    tint_jitter: float = param.number(0.25, 0, 1, "How much the leaves differ in colour and age.")

    presets = {name: {"leaf": values} for name, values in Leaf.presets.items()} | {
        "fallen": {
            "leaf": {"blemishes": 0.5, "withering": 0.62, "petiole_length": 0.15},
            "shape_jitter": 0.8,
            "tint_jitter": 0.4,
            "variant_rows": 4,
            "variant_cols": 4,
        }
    }

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        seed = scramble(p.seed, p.leaf.seed)
        return backlit(leaf_blade(_aged(p, _grown(p, seed)), _posed(p, uv, seed)))

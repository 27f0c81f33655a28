from texelier.catalog.cards.leaf import Leaf
from texelier.catalog.parts.leaves import leaf_blade
from texelier.field import UV, Field, exp2, minimum, mix, random, scramble
from texelier.patterns import vary
from texelier.recipes import Inputs, Surface, param
from texelier.recipes.recipe import VariedSpriteRecipe


class LeafSprite(VariedSpriteRecipe):
    """An atlas of leaves that differ in teeth, lobes, veins and tint."""

    leaf: Leaf = param.group("The leaf that the variants are drawn from.")
    shape_jitter: float = param.number(0.5, 0, 1, "How much the leaves differ in shape.")
    tint_jitter: float = param.number(0.25, 0, 1, "How much the leaves differ in colour.")

    presets = {name: {"leaf": values} for name, values in Leaf.presets.items()}

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        leaf, seed = p.leaf, scramble(p.seed, p.leaf.seed)

        def jitter(stream: int, spread: float) -> Field:
            return mix(1, random(seed, stream, 1 - spread, 1 + spread), p.shape_jitter)

        green = vary(leaf.color_base, seed, 1.2 * p.tint_jitter, 0.3 * p.tint_jitter)
        variant = leaf.replace(
            seed=seed,
            serration_strength=leaf.serration_strength * jitter(20, 0.9),
            lobe_count=leaf.lobe_count * jitter(21, 0.5),
            lobe_depth=minimum(leaf.lobe_depth * jitter(22, 0.9), 1.0),
            vein_angle=leaf.vein_angle * jitter(23, 0.5),
            vein_count=leaf.vein_count * jitter(24, 0.4),
            color_base=green,
            color_edge=mix(leaf.color_edge, green, random(seed, 25) * p.tint_jitter**0.5),
        )
        narrowing = exp2(random(seed, 26, 0, 0.5) * p.shape_jitter)
        return leaf_blade(variant, uv.shifted(-0.5, 0).scaled(narrowing, 1).shifted(0.5, 0))

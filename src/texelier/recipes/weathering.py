"""The parameters of the weathering that any surface can take."""

from texelier.recipes import param
from texelier.recipes.param import Color
from texelier.recipes.parameters import Parameters


class EdgeWear(Parameters):
    amount: float = param.number(0.0, 0, 1, "How strongly edges are worn.")
    color: Color = param.color(0.55, 0.55, 0.58, "Colour of what the wear lays bare.", needs="amount")
    threshold: float = param.number(0.35, 0, 1, "How sharp an edge must be to wear.", needs="amount")
    breakup_scale: float = param.number(8.0, 1, 32, "Frequency of the gaps in the wear.", needs="amount")
    roughness: float = param.number(0.35, 0, 1, "Roughness where worn.", needs="amount")
    metallic: float = param.number(0.9, 0, 1, "Metalness where worn.", needs="amount")


class Corrosion(Parameters):
    amount: float = param.number(0.0, 0, 1, "How fully the blotches hide what is below.")
    color: Color = param.color(0.34, 0.13, 0.05, "Colour of the crust.", needs="amount")
    coverage: float = param.number(0.18, 0, 1, "Share of the surface in blotches.", needs="amount")
    spread: float = param.number(
        0.08, 0, 0.25, "How far it creeps out of crevices, in classic tiles.", needs="amount"
    )
    barrier_scale: float = param.number(5.0, 1, 24, "Frequency of the blotches.", needs="amount")
    relief: float = param.number(
        0.04, 0, 0.5, "Thickness of the crust, as a share of the height range.", needs="amount"
    )
    roughness: float = param.number(0.92, 0, 1, "Roughness of the crust.", needs="amount")
    metallic: float = param.number(0.0, 0, 1, "Metalness of the crust.", needs="amount")


class CreviceDirt(Parameters):
    amount: float = param.number(0.0, 0, 1, "How much dirt has gathered.")
    color: Color = param.color(0.1, 0.09, 0.07, "Colour of the dirt.", needs="amount")
    depth: float = param.number(
        0.04, 0.005, 0.25, "Width of the recesses that catch it, in classic tiles.", needs="amount"
    )
    gravity: float = param.number(0.6, 0, 1, "How much settles on lips that face up.", needs="amount")
    roughness: float = param.number(0.95, 0, 1, "Roughness of the dirt.", needs="amount")
    occlusion: float = param.number(0.55, 0, 1, "How much the dirt shades its recess.", needs="amount")


class Streaks(Parameters):
    amount: float = param.number(0.0, 0, 1, "How dark the streaks are.")
    color: Color = param.color(0.12, 0.11, 0.1, "Colour of the streaks.", needs="amount")
    density: float = param.number(0.25, 0, 1, "Share of each ledge that drips.", needs="amount")
    length: float = param.number(0.35, 0, 1, "How far they run, in classic tiles.", needs="amount")
    wander: float = param.number(0.5, 0, 4, "How far they drift sideways.", needs="amount")
    roughness: float = param.number(0.85, 0, 1, "Roughness of the streaks.", needs="amount")


class Weathering(Parameters):
    """Layers that follow the finished height. One whose `amount` is 0 costs nothing."""

    seed: int = param.seed(0)
    edge_wear: EdgeWear = param.group("Wear on convex edges.")
    corrosion: Corrosion = param.group("Blotches that spread out of crevices.")
    crevice_dirt: CreviceDirt = param.group("Dirt in recesses and on lips.")
    streaks: Streaks = param.group("Stains that run down from ledges.")

    def active_layers(self) -> tuple[str, ...]:
        return tuple(name for name, layer in self if name != "seed" and layer.amount > 0)

"""The base classes of generators. A class is a generator, and an instance of it is a recipe."""

import hashlib
import inspect
import json
import re
from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any, ClassVar, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from texelier.errors import InputError, unknown_name
from texelier.field import UV, clamp, evaluate, floor, minimum, scramble, texel_uv
from texelier.field.expression import steady_floor
from texelier.lengths import Tile
from texelier.recipes import param
from texelier.recipes.genes import from_genes, mutated, to_genes
from texelier.recipes.inputs import Inputs, as_inputs, as_variables
from texelier.recipes.param import Parameter, snake_case
from texelier.recipes.parameters import Parameters, merge
from texelier.recipes.pictures import picture_form
from texelier.recipes.surface import Surface, with_uniform_scales
from texelier.recipes.weathering import Weathering

Family = Literal["surface", "card", "sprite"]
Rows = list[tuple[str, Parameter, Any]]


class Recipe(Parameters):
    """A generator's parameters, frozen and checked. Subclass one of the three families below."""

    family: ClassVar[Family]
    revision: ClassVar[int] = 1
    """Raise it when the same parameters give other pixels. It is part of cache keys."""
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    """Named looks, as the values that differ from the defaults."""
    translucent: ClassVar[bool] = False
    """Whether alpha is for blending. Otherwise it is a mask, cut at one half."""

    @staticmethod
    def surface(p: Inputs, uv: UV) -> Surface:
        """The material at `uv`, which runs from 0 to 1 across the classic tile, card or sprite cell."""
        raise InputError("a generator needs a static method `surface(p, uv)` that returns a Surface")

    @classmethod
    def generator_name(cls) -> str:
        return snake_case(cls.__name__)

    @classmethod
    def summary(cls) -> str:
        """The first line of the generator's docstring."""
        return (cls.__doc__ or "").strip().partition("\n")[0]

    @classmethod
    def preset(cls, name: str, /, **changes: Any) -> Self:
        if snake_case(name) not in cls.presets:
            raise InputError(unknown_name(f"{cls.generator_name()} preset", name, cls.presets))
        return cls(**merge(merge({}, cls.presets[snake_case(name)]), changes))

    def with_seed(self, seed: int) -> Self:
        """A copy with another seed, wherever this generator keeps it."""
        for path, parameter, _ in self.flat():
            if parameter.kind == "seed":
                return self.replace(**{path: seed})
        raise InputError(f"{self.generator_name()} has no seed")

    def fingerprint(self) -> str:
        """A digest of the generator's name and the values, the same in any process on any platform."""
        # Adding 0.0 turns -0.0 into 0.0.
        values = {
            path: value._digest
            if parameter.kind == "image"
            else value + 0.0
            if isinstance(value, float)
            else value
            for path, parameter, value in self.flat()
            if not (parameter.added and value == parameter.default)
        }
        return hashlib.sha256(
            json.dumps([self.generator_name(), values], sort_keys=True).encode()
        ).hexdigest()

    def evaluate(self, u: ArrayLike, v: ArrayLike, size: int | tuple[int, int] = 1024) -> Any:
        """The `Surface` at some points, as arrays, with the detail of a bake of `size` and no weathering."""
        return evaluate(trace(self, texel_uv()), u, v, size, as_variables(self))

    def mutate(self, rng: "np.random.Generator", rate: float = 0.3) -> Self:
        """A copy in which each parameter has moved with probability `rate`. Unused weathering stays off."""
        if not 0 <= rate <= 1:
            raise InputError(f"rate must be from 0 to 1, not {rate}")
        chosen = [row for row in in_use(self) if rng.random() < rate]
        return self.replace(**{path: mutated(parameter, value, rng) for path, parameter, value in chosen})

    def crossover(self, other: "Recipe", rng: "np.random.Generator") -> "Recipe":
        """Each parameter from either parent. Different generators do not mix, so one is returned whole."""
        if type(other) is not type(self):
            return (self, other)[rng.integers(2)]
        return self.replace(**{path: value for path, _, value in other.flat() if rng.random() < 0.5})

    def to_vector(self) -> NDArray[np.float64]:
        """The parameters as numbers from 0 to 1, in the order of `flat()`, less unused weathering."""
        return np.array([gene for _, parameter, value in in_use(self) for gene in to_genes(parameter, value)])

    def with_vector(self, vector: ArrayLike) -> Self:
        """A copy with the parameters that a vector like `self.to_vector()` stands for, clamped to 0 to 1."""
        genes, rows = np.asarray(vector, float), in_use(self)
        # A vector from before some parameters were added keeps its meaning.
        older = [row for row in rows if not row[1].added]
        rows = older if genes.shape == (_gene_count(older),) else rows
        length = _gene_count(rows)
        if genes.shape != (length,) or np.isnan(genes).any():
            raise InputError(f"a vector for this recipe is {length} numbers with no NaN, not {vector!r:.60}")
        remaining = iter(genes)
        return self.replace(
            **{
                path: from_genes(parameter, [next(remaining) for _ in to_genes(parameter, value)])
                for path, parameter, value in rows
            }
        )


class SurfaceRecipe(Recipe):
    """A material that tiles on both axes."""

    family: ClassVar[Family] = "surface"

    feature_size: float = param.feature_size("1m", "Width of the classic tile.")
    tile: Tile | None = param.tile("Real size of the tile. A larger one holds more features.")
    weathering: Weathering = param.group("Wear and dirt laid over the material.")

    @classmethod
    def parameters(cls) -> Mapping[str, Parameter]:
        declared = dict(super().parameters())
        inherited = [name for name in ("feature_size", "tile") if declared[name].added]
        for name in (*inherited, "weathering"):
            declared[name] = declared.pop(name)
        return declared


class CardRecipe(Recipe):
    """One picture with a silhouette in its alpha."""

    family: ClassVar[Family] = "card"


class SpriteRecipe(Recipe):
    """A card baked as an atlas. `surface` draws one cell, and `p.seed` is that cell's own."""

    family: ClassVar[Family] = "sprite"

    seed: int = param.seed(0)
    variant_rows: int = param.integer(1, 1, 16, "Rows of variants in the atlas.")
    variant_cols: int = param.integer(1, 1, 16, "Columns of variants in the atlas.")


def draw(recipe: Recipe, p: Inputs, uv: UV) -> Surface:
    if inspect.isfunction(inspect.getattr_static(recipe, "surface")):
        raise InputError(
            f"{type(recipe).__name__}.surface must be a @staticmethod that takes (p, uv) and no self"
        )
    surface = type(recipe).surface(p, uv)
    if not isinstance(surface, Surface):
        raise InputError(
            f"{type(recipe).__name__}.surface must return a Surface, not {type(surface).__name__}"
        )
    return with_uniform_scales(surface)


def trace(recipe: Recipe, uv: UV) -> Surface:
    """Record the recipe's fields over the whole image. They read `as_variables(recipe)` when they run."""
    p = as_inputs(recipe)
    if recipe.family != "sprite":
        return draw(recipe, p, uv)
    grid = uv.scaled(p.variant_cols, p.variant_rows)
    column, row = steady_floor(grid.u), floor(grid.v)
    cell = grid.shifted(-column, -row)
    sprite = draw(recipe, p.replace(seed=scramble(p.seed, row * p.variant_cols + column)), cell)
    # A cell's outermost texels stay clear, so that filtering never reaches into the next.
    texels_inside = minimum((0.5 - abs(cell.u - 0.5)) / cell.du, (0.5 - abs(cell.v - 0.5)) / cell.dv)
    alpha = clamp(sprite.alpha) * clamp(2 * texels_inside - 2)
    return replace(sprite, alpha=alpha, height_scale=sprite.height_scale / p.variant_cols)


def weathering_layers(recipe: Recipe) -> tuple[str, ...]:
    weathering = vars(recipe).get("weathering")
    return weathering.active_layers() if isinstance(weathering, Weathering) else ()


def _gene_count(rows: Rows) -> int:
    return sum(len(to_genes(parameter, value)) for _, parameter, value in rows)


def _weathering_in_use(rows: Rows) -> set[str]:
    """The dotted names of the weathering layers that are on, at any depth, and of their seeds."""
    found = (re.fullmatch(r"((?:.*\.)?weathering\.)(\w+)\.amount", path) for path, _, value in rows if value)
    return {match[1] + name for match in found if match for name in (match[2], "seed")}


def in_use(recipe: Recipe) -> Rows:
    """`recipe.flat()` without its real sizes and images, which are not a look, and weathering that is off."""
    rows = list(recipe.flat())
    live = _weathering_in_use(rows)
    return [
        (path, parameter, value)
        for path, parameter, value in rows
        if not (layer := re.match(r"(.*\.)?weathering\.\w+", path)) or layer[0] in live
        if parameter.kind not in ("tile", "image") and not parameter.unit
        # An inverted mask is another material, and no variation of this one.
        if not re.search(r"layers\..+\.mask\.invert$", path)
    ]


def structure(recipe: Recipe) -> Hashable:
    """All that decides the traced graph. Recipes that agree in it differ only in run-time numbers."""
    rows = list(recipe.flat())
    choices = tuple(value for _, parameter, value in rows if parameter.kind in ("choice", "switch"))
    images = tuple(picture_form(value) for _, parameter, value in rows if parameter.kind == "image")
    layers = (recipe._shape(), tuple(row[0] for row in rows)) if hasattr(recipe, "_shape") else None
    return type(recipe), choices, images, frozenset(_weathering_in_use(rows)), layers

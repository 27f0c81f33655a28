"""The objective function for matching a card or sprite to a photo."""

from functools import lru_cache, partial

import numpy as np

from texelier.evolution.appearance import Numbers, describe_cutout, product
from texelier.evolution.photos import Photo
from texelier.evolution.shading import Lamp, bake_square, halved, shade
from texelier.evolution.space import Point, Space
from texelier.recipes import Recipe

# Regularisation: the cost of moving a value across its range. It holds values that the photo does not show.
_PULL = 0.15
_OTHER_SEEDS = 48
# The model error: what remains in each feature of a true match, because the lighting here is simple.
_MODEL_ERROR = 0.025


class Objective:
    """Compares at one size. Calling it gives the residuals of a point."""

    def __init__(self, space: Space, photo: Photo, side: int) -> None:
        self._space, self._backdrop = space, photo.backdrop
        squares = np.array(photo.squares)
        while squares.shape[-1] > side:
            squares = halved(squares)
        self._wanted = np.mean([describe_cutout(square) for square in squares], axis=0)
        self._pulls = np.where(np.isin(space.kinds, ("choice", "switch")), 0, _PULL)
        # A photo's pixel is the mean of finer lit detail, so the bake's is too.
        self._bake = lru_cache(2)(partial(bake_square, size=2 * squares.shape[-1], threads=1))
        self._chance = np.zeros((0, len(self._wanted)), np.float32)

    def differences(self, recipe: Recipe, lamp: Lamp) -> Numbers:
        picture = halved(shade(self._bake(recipe), lamp, self._backdrop))
        return np.asarray(describe_cutout(picture) - self._wanted)

    def discount_seed_variance(self, point: Point, rng: np.random.Generator) -> None:
        """From now on, discount the ways in which this point's picture varies with its seed.

        Otherwise the search would bend sizes and colours to imitate where the photo's details happen to lie.
        """
        recipe, lamp = self._space.recipe(point), self._space.lamp(point)
        seeds = [path for path, parameter, _ in recipe.flat() if parameter.kind == "seed"]
        samples = []
        for _ in range(_OTHER_SEEDS):
            other = recipe.replace(**dict.fromkeys(seeds, int(rng.integers(2**31))))
            samples.append(self.differences(other, lamp))
        scatter = (samples - np.mean(samples, axis=0)) / _OTHER_SEEDS**0.5
        # Differences along each principal axis of the scatter shrink by model error over total error.
        variances, mixtures = np.linalg.eigh(product(scatter, scatter.T))
        errors = np.sqrt(_MODEL_ERROR**2 + abs(variances))
        self._chance = product((mixtures / np.sqrt(errors * (errors + _MODEL_ERROR))).T, scatter)

    def __call__(self, point: Point) -> Point:
        differences = self.differences(self._space.recipe(point), self._space.lamp(point))
        differences -= product(self._chance.T, product(self._chance, differences))
        return np.append(differences, (point - self._space.start) * self._pulls)

"""Fitting one surface recipe to a photo: its colours, then its scale, then its other parameters."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from texelier.evolution.appearance import Numbers
from texelier.evolution.counting import count_pieces, count_zigzags, lined_up, pieces_shown, resized
from texelier.evolution.fitting import Residuals, Trial, attempt, descend, ranked, sweep
from texelier.evolution.index import SIDE
from texelier.evolution.photos import Photo
from texelier.evolution.shading import Lamp, Picture, bake_trial, halved, shade
from texelier.evolution.signature import Signature, signature
from texelier.evolution.space import Point, Space, kept_values
from texelier.evolution.tinting import color_statistics, tinted
from texelier.recipes import Recipe

# Regularisation: the cost of moving a value across its range. It keeps a material near its preset.
_PULL, _COLOR_PULL, _LAMP_PULL = 3.5, 1.0, 0.3
_PALETTE_WEIGHT = 1.5
_NEAR_SCALES = (0.8, 1.25)
# A measured count of pieces is kept unless another scores much better.
_TRUST_IN_COUNT = 0.85
# A close-up's signature depends on where its few joints happen to lie, so they are lined up and counted.
_CLOSE_UP, _COST_OF_AN_OCTAVE = 3, 5.0


@dataclass(frozen=True)
class Candidate:
    name: str
    """The preset that it came from."""
    start: Recipe
    recipe: Recipe
    lamp: Lamp | None
    turned: bool = False
    """Whether it is compared with the photo's rows and columns swapped."""
    resizable: bool = True
    penalty: float = 1.0
    """How much nearer it must come than others, because it is a less likely answer."""
    distance: float = float("inf")

    def score(self) -> float:
        return self.distance * self.penalty


def mean_signature(squares: Collection[Picture]) -> Signature:
    return Signature(*(np.mean(part, axis=0) for part in zip(*map(signature, squares), strict=True)))


class Fitter:
    """Each public step returns a candidate that is measured against the photo."""

    def __init__(self, photo: Photo, keep: Collection[str]) -> None:
        self._backdrop, self._keep = photo.backdrop, keep
        squares = np.array(photo.squares)
        while squares.shape[-1] > SIDE:
            squares = halved(squares)
        self.squares = {False: squares, True: squares.swapaxes(2, 3)}
        """The photo as it is, and turned."""
        self._wanted = {turned: mean_signature(each) for turned, each in self.squares.items()}
        self.zigzags = count_zigzags(squares[len(squares) // 2])
        self._counts = {turned: count_pieces(each[len(each) // 2]) for turned, each in self.squares.items()}
        self._colors = color_statistics(squares)
        # A photo's pixel is the mean of finer detail, so the bake's is too.
        self._bake = lru_cache(4)(partial(bake_trial, size=2 * squares.shape[-1]))

    def _picture(self, candidate: Candidate) -> Picture:
        return halved(shade(self._bake(candidate.recipe), candidate.lamp, self._backdrop))

    def _differences(self, candidate: Candidate) -> Numbers:
        picture, photo = self._picture(candidate), self.squares[candidate.turned]
        courses, miscount = self._counts[candidate.turned][0], 0.0
        if courses and courses < _CLOSE_UP:
            miscount = abs(math.log2(pieces_shown(candidate.recipe) / courses)) * _COST_OF_AN_OCTAVE
            picture = lined_up(picture, photo[len(photo) // 2])
        got, wanted = signature(picture), self._wanted[candidate.turned]
        colors = (got.palette - wanted.palette) * _PALETTE_WEIGHT
        return np.concatenate([got.pattern - wanted.pattern, colors, np.array([miscount], np.float32)])

    def measured(self, candidate: Candidate) -> Candidate:
        return replace(candidate, distance=float(np.linalg.norm(self._differences(candidate))))

    def tinted(self, candidate: Candidate) -> Candidate:
        """Recoloured toward the photo. It iterates, since some of a generator's colours are fixed."""
        kept, steps = kept_values(candidate.recipe, self._keep), []
        for spread in (False, True, False):
            got = color_statistics(self._picture(candidate))
            candidate = replace(
                candidate, recipe=tinted(candidate.recipe, kept, got, self._colors, spread=spread)
            )
            steps.append(candidate)
        return min(map(self.measured, steps[::2]), key=Candidate.score)

    def has_holes(self, candidate: Candidate) -> bool:
        return self._bake(candidate.recipe).albedo.alpha != "opaque"

    def _recounted(self, candidate: Candidate) -> Recipe | None:
        """On the tile that shows as many courses as the photo, if both have some."""
        wanted, recipe = (self.zigzags, *self._counts[candidate.turned]), None
        # Twice, because a layout rounds its count to fit the tile.
        for _ in range(2):
            picture = self._picture(candidate)
            pairs = zip(
                wanted, (self.zigzags and count_zigzags(picture), *count_pieces(picture)), strict=True
            )
            if factor := next((count / got for count, got in pairs if count and got), None):
                candidate = replace(candidate, recipe=(recipe := resized(candidate.recipe, factor)))
        return recipe

    def counted(self, candidate: Candidate) -> Candidate:
        """On the tile that shows as many pieces as the photo, or on a nearby one that looks more like it."""
        if not candidate.resizable:
            return candidate
        recounted = self._recounted(candidate)
        recipes = {resized(candidate.recipe, factor): 1.0 for factor in (1, *_NEAR_SCALES)}
        recipes |= {recounted: _TRUST_IN_COUNT} if recounted else {}
        tried = (self.measured(replace(candidate, recipe=recipe)) for recipe in recipes)
        return min(tried, key=lambda each: each.distance * recipes[each.recipe])

    def _problem(self, candidate: Candidate, pull: float) -> tuple[Space, Residuals]:
        space = Space(candidate.recipe, self._keep, candidate.lamp)
        pulls = np.select(
            [space.kinds == "color", space.kinds == "lamp", np.isin(space.kinds, ("choice", "switch"))],
            [_COLOR_PULL, _LAMP_PULL, 0],
            _PULL,
        )

        def residuals(point: Point) -> Point:
            differences = self._differences(_moved(candidate, space, point))
            return np.append(differences, (point - space.start) * pulls * pull)

        return space, residuals

    def _settled(self, candidate: Candidate, space: Space, trial: Trial) -> Candidate:
        distance = float(np.linalg.norm(trial.residuals[: -len(trial.point)]))
        return replace(_moved(candidate, space, trial.point), distance=distance)

    def fitted(self, candidate: Candidate, size: float, *, only_colors: bool = False) -> Candidate:
        """After one descent step, with finite differences over `size` of each range."""
        space, residuals = self._problem(candidate, 1)
        reach = space.reach(size) * (space.kinds == "color" if only_colors else _seen(candidate, space))
        return self._settled(candidate, space, descend(residuals, attempt(residuals, space.start), reach))

    def swept(self, candidate: Candidate, rng: np.random.Generator, starts: int = 0) -> Candidate:
        """After `starts` random restarts, and a line search over the whole range of each parameter."""
        space, residuals = self._problem(candidate, 0.25)
        seen = _seen(candidate, space)
        points = [space.start, *(space.scattered(space.start, rng) for _ in range(starts))]
        best = ranked(attempt(residuals, point) for point in points)[0]
        places = {axis: values for axis, values in space.places(rng).items() if seen[axis]}
        return self._settled(candidate, space, sweep(residuals, best, places))


def _moved(candidate: Candidate, space: Space, point: Point) -> Candidate:
    return replace(candidate, recipe=space.recipe(point), lamp=candidate.lamp and space.lamp(point))


def _seen(candidate: Candidate, space: Space) -> Point:
    return np.asarray((space.kinds != "lamp") | (candidate.lamp is not None), float)

"""The stages of the search for a card or sprite."""

from collections.abc import Iterator

import numpy as np

from texelier.evolution.fitting import Trial, attempt, descend, ranked, sweep
from texelier.evolution.objective import Objective
from texelier.evolution.space import Space

_SAMPLES_PER_STEP = 40


class Search:
    """Colours first, then a random search, descent from the best few, and refinement of the winner."""

    def __init__(self, space: Space, rng: np.random.Generator, effort: float) -> None:
        self._space, self._rng = space, rng
        self._batches, self._rivals, self._finalists, self._polishes = (
            max(round(count * effort), 1) for count in (8, 5, 3, 2)
        )
        self.steps = 2 + self._batches + self._rivals + self._finalists + 3 * self._polishes
        self._colors = space.kinds == "color"

    def run(self, rough: Objective, fine: Objective) -> Iterator[Trial]:
        """Yields after each of `steps` steps. The last is the answer."""
        tinted = attempt(rough, self._space.start)
        for _ in range(2):
            yield (tinted := descend(rough, tinted, self._space.reach(0.15) * self._colors))

        rough.discount_seed_variance(tinted.point, self._rng)
        samples = []
        for _ in range(self._batches):
            samples += [
                attempt(rough, self._space.scattered(tinted.point, self._rng))
                for _ in range(_SAMPLES_PER_STEP)
            ]
            yield samples[-1]

        rivals = []
        for rival in [attempt(rough, tinted.point), *ranked(samples)[: self._rivals - 1]]:
            rival = sweep(
                rough, descend(rough, rival, self._space.reach(0.15)), self._space.places(self._rng)
            )
            rivals.append(descend(rough, rival, self._space.reach(0.1)))
            yield rivals[-1]

        fine.discount_seed_variance(ranked(rivals)[0].point, self._rng)
        finalists = []
        for rival in ranked(attempt(fine, rival.point) for rival in rivals)[: self._finalists]:
            finalists.append(descend(fine, rival, self._space.reach(0.12)))
            yield finalists[-1]

        best = ranked(finalists)[0]
        for _ in range(self._polishes):
            fine.discount_seed_variance(best.point, self._rng)
            yield (best := descend(fine, attempt(fine, best.point), self._space.reach(0.12)))
            yield (best := sweep(fine, best, self._space.places(self._rng)))
            yield (best := descend(fine, best, self._space.reach(0.06)))

"""The order in which a match is looked for."""

from collections.abc import Iterator

import numpy as np

from texelier.evolution.fitting import Trial, attempt, descend, ranked, sweep
from texelier.evolution.judging import Judge
from texelier.evolution.space import Point, Space

_SAMPLES_PER_STEP = 40


class Search:
    """Colours first, then a wide look at structures, a race between the best, and a polish of the winner."""

    def __init__(self, space: Space, rng: np.random.Generator, effort: float) -> None:
        self._space, self._rng = space, rng
        self._looks, self._rivals, self._finalists, self._polishes = (
            max(round(count * effort), 1) for count in (8, 5, 3, 2)
        )
        self.steps = 2 + self._looks + self._rivals + self._finalists + 3 * self._polishes
        self._colors = space.kinds == "color"
        self._named = np.isin(space.kinds, ("choice", "switch"))

    def _reach(self, size: float) -> Point:
        """How far to probe each axis: at least one whole number, and not at all for a choice."""
        options = self._space.options
        reach = np.maximum(np.where(self._colors, size / 3, size), (options > 0) / np.maximum(options, 2))
        return np.where(self._named, 0, reach)

    def _scattered(self, centre: Point) -> Point:
        redrawn = ~self._colors & (self._rng.random(len(centre)) < self._rng.uniform(0.2, 0.9))
        return np.where(redrawn, self._rng.random(len(centre)), centre)

    def _swept(self, judge: Judge, best: Trial) -> Trial:
        for axis in np.flatnonzero(~self._colors):
            count = min(self._space.options[axis] or 6, 12)
            offset = 0.5 if self._named[axis] else self._rng.random()
            best = sweep(judge, best, int(axis), (np.arange(count) + offset) / count)
        return best

    def run(self, rough: Judge, fine: Judge) -> Iterator[Trial]:
        """Yields after each of `steps` steps. The last is the answer."""
        tinted = attempt(rough, self._space.start)
        for _ in range(2):
            yield (tinted := descend(rough, tinted, self._reach(0.15) * self._colors))

        rough.allow_for_chance(tinted.point, self._rng)
        samples = []
        for _ in range(self._looks):
            samples += [attempt(rough, self._scattered(tinted.point)) for _ in range(_SAMPLES_PER_STEP)]
            yield samples[-1]

        rivals = []
        for rival in [attempt(rough, tinted.point), *ranked(samples)[: self._rivals - 1]]:
            rival = self._swept(rough, descend(rough, rival, self._reach(0.15)))
            rivals.append(descend(rough, rival, self._reach(0.1)))
            yield rivals[-1]

        fine.allow_for_chance(ranked(rivals)[0].point, self._rng)
        finalists = []
        for rival in ranked(attempt(fine, rival.point) for rival in rivals)[: self._finalists]:
            finalists.append(descend(fine, rival, self._reach(0.12)))
            yield finalists[-1]

        best = ranked(finalists)[0]
        for _ in range(self._polishes):
            fine.allow_for_chance(best.point, self._rng)
            yield (best := descend(fine, attempt(fine, best.point), self._reach(0.12)))
            yield (best := self._swept(fine, best))
            yield (best := descend(fine, best, self._reach(0.06)))

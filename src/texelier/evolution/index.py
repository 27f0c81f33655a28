"""The signature of every built-in surface preset at several scales, flat and lit.

Baking them all for each photo would compile every generator, so they come in a file. It only says which
presets to try: each is baked before it is ranked, so a stale row can cost a good match but not fake one.
"""

import io
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from texelier.catalog.lookup import generator, generators, recipe
from texelier.evolution.appearance import Numbers
from texelier.evolution.counting import resized
from texelier.evolution.shading import Lamp, bake_trial, halved, shade
from texelier.evolution.signature import Signature, signature
from texelier.files import write_file
from texelier.recipes.stack import generators_in

FILE = Path(__file__).with_name("index.npz")
SIDE = 128
SCALES = (0.4, 0.63, 1.0, 1.6, 2.5, 4.0)
LAMPS = (None, Lamp())

_AXES = 48
_STEP = 0.05


class Neighbour(NamedTuple):
    """One row of the index, and how far it is from a photo."""

    distance: float
    name: str
    scale: float
    lamp: Lamp | None


def surface_presets(names: Iterable[str] | None = None) -> list[str]:
    """The default and the presets of each built-in surface, or of those named."""
    kinds = {name: generator(name) for name in names or generators()}
    return [
        full
        for name, kind in kinds.items()
        if kind.family == "surface"
        for full in (name, *(f"{name}.{preset}" for preset in kind.presets))
    ]


def stamp(name: str) -> str:
    """A digest that changes when the preset's pixels do."""
    preset = recipe(name)
    return "-".join([preset.fingerprint()[:12], *(str(source.revision) for source in generators_in(preset))])


def _numbers(look: Signature) -> Numbers:
    return np.append(look.pattern, look.shade)


def measured(name: str) -> Numbers:
    """A preset's feature vectors, by scale and lamp."""
    bakes = (bake_trial(resized(recipe(name), scale), 2 * SIDE) for scale in SCALES)
    return np.array(
        [[_numbers(signature(halved(shade(maps, lamp, 0.02)))) for lamp in LAMPS] for maps in bakes]
    )


@dataclass(frozen=True)
class Index:
    centre: Numbers
    axes: Numbers
    """The few directions in which the presets differ most. Rows are measured along them."""
    stamps: dict[str, str]
    rows: dict[str, NDArray[np.int16]]

    @classmethod
    def of(cls, names: Iterable[str]) -> "Index":
        numbers = {name: measured(name) for name in names}
        every = np.concatenate([each.reshape(-1, each.shape[-1]) for each in numbers.values()])
        centre = every.mean(axis=0)
        axes = np.linalg.svd(every - centre, full_matrices=False).Vh[:_AXES]
        index = cls(centre, axes.astype(np.float16).astype(np.float32), {}, {})
        for name, each in numbers.items():
            index.stamps[name], index.rows[name] = stamp(name), index.row(each)
        return index

    def row(self, numbers: Numbers) -> NDArray[np.int16]:
        along = np.einsum("...k,ak->...a", numbers - self.centre, self.axes)
        return np.asarray(np.rint(along / _STEP), np.int16)

    def stale(self, names: Iterable[str]) -> list[str]:
        """Those of `names` that it lacks, or whose pixels have changed."""
        return [name for name in names if self.stamps.get(name) != stamp(name)]

    def updated(self, names: list[str]) -> "Index":
        """With just these presets. Only the stale ones are baked."""
        rows = self.rows | {name: self.row(measured(name)) for name in self.stale(names)}
        return Index(self.centre, self.axes, {n: stamp(n) for n in names}, {n: rows[n] for n in names})

    def neighbours(self, photo: Signature, names: Iterable[str]) -> list[Neighbour]:
        """Each preset at its nearest scale under each lamp. One that the file lacks is baked now."""
        wanted = self.row(_numbers(photo)).astype(np.float32)
        # The residual outside the principal axes is about the same for every row.
        missed = max(
            float(np.square(_numbers(photo) - self.centre).sum() - np.square(wanted * _STEP).sum()), 0
        )
        found = []
        for name in names:
            if name not in self.rows:
                self.rows[name] = self.row(measured(name))
            distances = np.sqrt(np.square((self.rows[name] - wanted) * _STEP).sum(axis=-1) + missed)
            for lamp, by_scale in zip(LAMPS, distances.T, strict=True):
                found.append(Neighbour(float(by_scale.min()), name, SCALES[by_scale.argmin()], lamp))
        return found

    def save(self, path: Path) -> None:
        np.savez_compressed(
            content := io.BytesIO(),
            centre=self.centre,
            axes=self.axes.astype(np.float16),
            names=list(self.stamps),
            stamps=list(self.stamps.values()),
            # With the axes first, numbers of like size lie together and pack smaller.
            rows=np.array([self.rows[name] for name in self.stamps]).T.copy(),
        )
        write_file(path, content.getvalue())


@cache
def load_index(path: Path = FILE) -> Index:
    with np.load(path) as file:
        names = file["names"].tolist()
        return Index(
            file["centre"],
            file["axes"].astype(np.float32),
            dict(zip(names, file["stamps"].tolist(), strict=True)),
            dict(zip(names, file["rows"].T, strict=True)),
        )

"""Which presets are worth trying for a photo, and the elimination rounds that pick among them."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

import numpy as np

from texelier.catalog.lookup import is_built_in, recipe
from texelier.evolution.candidates import Candidate, Fitter, mean_signature
from texelier.evolution.counting import can_resize, is_herringbone, resized
from texelier.evolution.index import LAMPS, SIDE, load_index, surface_presets
from texelier.evolution.shading import Picture
from texelier.evolution.space import kept_values
from texelier.recipes import Recipe
from texelier.recipes.recipe import structure, weathering_layers
from texelier.recipes.sizing import chosen_tile, feature_count
from texelier.texture import Texture
from texelier.texture.resizing import resize

# Penalties. Relief under a lamp can imitate stains, and holes can imitate dark tiles. A turned match
# runs the other way from its photo. A user who names a recipe would rather have that one than a preset.
_LIT, _HOLES, _TURNED, _NOT_NAMED = 1.15, 1.15, 1.2, 1.1
# The signature hardly tells a herringbone from other small pavers, so that layout is measured by itself.
_NOT_HERRINGBONE = 1.8
_PRESETS, _PRESETS_OF_A_GENERATOR = 20, 5
# On a first run, each is a second or so of compiling.
_KERNELS = 8
_RIVALS, _RANDOM_STARTS = 3, 80


def _enlarged(square: Picture) -> Picture:
    if square.shape[-1] == SIDE:
        return square
    larger = resize(Texture(np.ascontiguousarray(square.transpose(1, 2, 0)), wrap="mirror"), (SIDE, SIDE))
    return np.asarray(larger, np.float32).clip(0, 1).transpose(2, 0, 1)


def _layout_penalty(fitter: Fitter, preset: Recipe) -> float:
    return _NOT_HERRINGBONE if fitter.zigzags and not is_herringbone(preset) else 1.0


def _likely(fitter: Fitter, names: Sequence[str]) -> Iterable[tuple[Candidate, float]]:
    """Each preset once, with the scale at which the index finds it nearest. The nearest come first."""
    layouts = {name: _layout_penalty(fitter, recipe(name)) for name in names}
    neighbours = [
        (near, turned, (_LIT if near.lamp else 1) * (_TURNED if turned else 1) * layouts[near.name])
        for turned, squares in fitter.squares.items()
        for near in load_index().neighbours(mean_signature([_enlarged(square) for square in squares]), names)
    ]
    seen = set()
    for near, turned, penalty in sorted(neighbours, key=lambda row: row[0].distance * row[2]):
        if near.name not in seen:
            seen.add(near.name)
            preset = recipe(near.name)
            found = Candidate(near.name, preset, preset, near.lamp, turned, penalty=penalty)
            yield replace(found, distance=near.distance), near.scale


def from_catalog(fitter: Fitter, least: int, effort: float) -> list[Candidate]:
    """At least `least` presets of any generators."""
    wanted, kernels = max(round(_PRESETS * effort), least), max(round(_KERNELS * effort), least)
    chosen: list[Candidate] = []
    nearest = 0.0
    for candidate, scale in _likely(fitter, surface_presets()):
        forms = {structure(each.start) for each in (*chosen, candidate)}
        kinds = Counter(type(each.start) for each in chosen)
        if len(forms) <= kernels and kinds[type(candidate.start)] < _PRESETS_OF_A_GENERATOR * max(effort, 1):
            # The index saw the preset in its own colours, which is evidence that tinting discards.
            factor = ((candidate.score() + 1) / (nearest := nearest or candidate.score() + 1)) ** 0.5
            penalty = candidate.penalty * factor
            chosen.append(replace(candidate, recipe=resized(candidate.start, scale), penalty=penalty))
        if len(chosen) == wanted:
            break
    return chosen


def _holds_count(start: Recipe, kept: Collection[str], presets: Sequence[str]) -> bool:
    """Whether the user has fixed how many pieces the tile shows."""
    if chosen_tile(start) not in {None, *(chosen_tile(recipe(name)) for name in presets)}:
        return True
    counts = (
        feature_count(start.replace(**{path: end}))
        for path, parameter, _ in start.flat()
        if path in kept and parameter.kind in ("number", "integer")
        for end in (parameter.low, parameter.high)
    )
    return "tile" in kept or any(count != feature_count(start) for count in counts)


def around(fitter: Fitter, start: Recipe, keep: Collection[str], effort: float) -> list[Candidate]:
    """`start` itself, and then the likely presets of its generator, with its seeds and all that is kept."""
    built_in = is_built_in(type(start))
    presets = surface_presets([start.generator_name()]) if built_in else []
    kept = kept_values(start, keep)
    free = can_resize(start) and not _holds_count(start, kept, presets)
    kept |= {path: value for path, parameter, value in start.flat() if parameter.kind == "seed"}
    if weathering_layers(start):
        kept |= kept_values(start, ["weathering"])
    if not free:
        kept |= {path: value for path, p, value in start.flat() if p.kind == "tile" or p.unit}

    lit = (Candidate("", start, start, lamp, resizable=False, penalty=_LIT if lamp else 1) for lamp in LAMPS)
    own = min(map(fitter.tinted, lit), key=Candidate.score)
    own = replace(own, penalty=own.penalty * _layout_penalty(fitter, start))
    others = [(replace(own, recipe=start), 1.0)] * free
    if built_in:
        others += _likely(fitter, presets)
    else:
        others += [(replace(own, name=name, recipe=start.preset(name)), 1.0) for name in start.presets]
    return [own] + [
        replace(
            other,
            recipe=resized(other.recipe.replace(**kept), scale if free else 1),
            resizable=free,
            penalty=other.penalty * _NOT_NAMED,
        )
        for other, scale in others[: round(_PRESETS * effort / 2) + 1 if built_in else None]
    ]


def race(
    fitter: Fitter,
    entrants: Sequence[Candidate],
    winners: int,
    effort: float,
    rng: np.random.Generator,
    progress: Callable[[float], object],
) -> list[Candidate]:
    """The best `winners`, best first. Each round is slower than the last, and fewer take part in it."""

    def explored(each: Candidate) -> Candidate:
        each = fitter.fitted(each, 0.15, only_colors=True)
        rivals = [
            fitter.swept(each, rng, _RANDOM_STARTS * bool(turn))
            for turn in range(math.ceil(_RIVALS * effort))
        ]
        return min((fitter.fitted(rival, 0.15) for rival in rivals), key=Candidate.score)

    def screened(each: Candidate) -> Candidate:
        each = fitter.counted(fitter.tinted(each))
        if each.name and fitter.has_holes(each):
            each = replace(each, penalty=each.penalty * _HOLES)
        # The user's own recipe was not picked for its likeness, so it may need more steps.
        return each if each.name or each.resizable else explored(each)

    def polished(each: Candidate) -> Candidate:
        return fitter.counted(fitter.fitted(each, 0.08))

    rounds: list[tuple[Callable[[Candidate], Candidate], float]] = [
        (screened, len(entrants)),
        (lambda each: fitter.fitted(each, 0.15, only_colors=True), max(6 * effort, winners)),
        (lambda each: fitter.fitted(each, 0.15), max(3 * effort, winners)),
        *[(lambda each: fitter.swept(each, rng), effort)] * (effort >= 2),
        *[(polished, effort)] * round(effort**0.5),
    ]
    sizes = [min(max(round(size), 1), len(entrants)) for _, size in rounds]
    field, done = list(entrants), 0
    for (step, _), size in zip(rounds, sizes, strict=True):
        for place in range(size):
            field[place] = step(field[place])
            progress((done := done + 1) / sum(sizes))
        field.sort(key=Candidate.score)
    return field[:winners]

"""Each kind of parameter as numbers from 0 to 1, which is how mutation and search see a recipe."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from texelier.recipes.param import Parameter

# Standard deviations of a mutation: a share of a number's range, and of a colour's brightness and hue.
_NUMBER_STEP, _BRIGHTNESS_STEP, _HUE_STEP = 0.15, 0.1, 0.035
# Colours are spaced as the eye sees them, so that search spends as long on dark ones as on light ones.
_GAMMA = 2.2


def _options(parameter: Parameter) -> Sequence[Any]:
    if parameter.kind in ("integer", "seed"):
        return range(int(parameter.low or 0), int(parameter.high or 0) + 1)
    return parameter.choices or (False, True)


def to_genes(parameter: Parameter, value: Any) -> list[float]:
    """Three numbers for a colour, and one for anything else. Values are held to their sliders."""
    if parameter.low is not None and parameter.high is not None:
        value = min(max(value, parameter.low), parameter.high)
    if parameter.kind == "color":
        return [channel ** (1 / _GAMMA) for channel in value]
    if parameter.kind == "number":
        low, high = parameter.low or 0, parameter.high or 0
        return [(value - low) / (high - low or 1)]
    return [(_options(parameter).index(value) + 0.5) / len(_options(parameter))]


def from_genes(parameter: Parameter, genes: Sequence[float]) -> Any:
    """The reverse of `to_genes`. Numbers beyond 0 to 1 are clamped."""
    units = [min(max(float(gene), 0.0), 1.0) for gene in genes]
    if parameter.kind == "color":
        return tuple(_tidy(unit**_GAMMA) for unit in units)
    if parameter.kind == "number":
        low, high = parameter.low or 0, parameter.high or 0
        return min(max(_tidy(low + units[0] * (high - low)), low), high)
    options = _options(parameter)
    return options[min(int(units[0] * len(options)), len(options) - 1)]


def _tidy(value: float) -> float:
    """Few enough digits to read in a file, and to come back unchanged from a round trip."""
    return float(f"{round(value, 9):.6g}")


def mutated(parameter: Parameter, value: Any, rng: "np.random.Generator") -> Any:
    """A nearby value. Seeds, choices and switches have no neighbours, so they take any other."""
    genes = np.array(to_genes(parameter, value))
    if parameter.kind == "color":
        genes = genes * np.exp(rng.normal(0, 1.5 * _BRIGHTNESS_STEP)) + rng.normal(0, _HUE_STEP, 3)
    elif parameter.kind == "number":
        genes += rng.normal(0, _NUMBER_STEP)
    elif parameter.kind == "integer":
        step = rng.normal(0, _NUMBER_STEP)
        genes += np.copysign(max(abs(step), 1 / len(_options(parameter))), step)
    else:
        count = len(_options(parameter))
        genes = (genes + rng.integers(1, max(count, 2)) / count) % 1
    # Bouncing off the ends keeps values from piling up there.
    return from_genes(parameter, (1 - abs(1 - genes % 2)).tolist())

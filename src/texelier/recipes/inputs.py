"""A recipe as its generator sees it: numbers as run-time fields, and choices as plain values."""

from typing import Any

from texelier.errors import unknown_name
from texelier.field import RGB, variable
from texelier.recipes.lengths import Tile
from texelier.recipes.parameters import Parameters
from texelier.recipes.sizing import period_variables

_CHANNELS = "rgb"


class Inputs:
    """Named values for a generator or a shared shape.

    Numbers and seeds are `Field`s, colours are `RGB`s, groups are `Inputs`, and choices and switches are
    plain `str` and `bool`, so `if` works on those alone.
    """

    def __init__(self, /, **values: Any) -> None:
        vars(self).update(values)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(unknown_name("parameter", name, vars(self)))

    def replace(self, /, **changes: Any) -> "Inputs":
        """A copy with some values changed, as when each leaf of a twig gets its own seed."""
        return Inputs(**(vars(self) | changes))


def as_inputs(values: Parameters, prefix: str = "p.") -> Inputs:
    members: dict[str, Any] = {}
    for name, parameter in values.parameters().items():
        path = prefix + name
        match parameter.kind:
            case "group":
                members[name] = as_inputs(getattr(values, name), f"{path}.")
            case "color":
                members[name] = RGB(*(variable(f"{path}.{channel}") for channel in _CHANNELS))
            case "choice" | "switch":
                members[name] = getattr(values, name)
            case "tile":
                pass
            case _:
                members[name] = variable(path, "float" if parameter.kind == "number" else "int")
    return Inputs(**members)


def as_variables(values: Parameters, tile: Tile | None = None) -> dict[str, float]:
    """The numbers behind `as_inputs(values)`, and the period that fills `tile` or the recipe's own."""
    variables: dict[str, float] = {}
    for path, parameter, value in values.flat("p."):
        if parameter.kind == "color":
            variables |= {f"{path}.{channel}": part for channel, part in zip(_CHANNELS, value, strict=True)}
        elif parameter.kind not in ("choice", "switch", "tile"):
            variables[path] = value
    return variables | period_variables(values, tile)

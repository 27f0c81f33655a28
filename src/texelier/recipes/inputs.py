"""A recipe as its generator sees it: numbers as run-time fields, and choices as plain values."""

from typing import Any

from texelier.errors import InputError, unknown_name
from texelier.field import RGB, to_float, to_int, variable
from texelier.lengths import Tile
from texelier.recipes.parameters import Parameters
from texelier.recipes.pictures import picture_form, picture_variables
from texelier.recipes.sampling import Sampler
from texelier.recipes.sizing import period_variables

_CHANNELS = "rgb"
# No parameter can have this name.
_ORIGIN = "__origin__"


class Inputs:
    """Named values for a generator or a shared shape.

    Numbers and seeds are `Field`s, colours are `RGB`s, groups are `Inputs`, images are `Sampler`s, and
    choices and switches are plain `str` and `bool`, so `if` works on those alone.
    """

    def __init__(self, /, **values: Any) -> None:
        vars(self).update(values)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(unknown_name("parameter", name, vars(self).keys() - {_ORIGIN}))

    def replace(self, /, **changes: Any) -> "Inputs":
        """A copy with some values changed, as when each leaf of a twig gets its own seed."""
        return Inputs(**(vars(self) | changes))


def origin_of(inputs: Inputs) -> Parameters | None:
    """The values that `inputs` were made from. Only their choices hold for every recipe that is traced."""
    return vars(inputs).get(_ORIGIN)


def as_inputs(values: Parameters, prefix: str = "p.") -> Inputs:
    members: dict[str, Any] = {_ORIGIN: values}
    for name, parameter in values.parameters().items():
        path = prefix + name
        match parameter.kind:
            case "group":
                members[name] = as_inputs(getattr(values, name), f"{path}.")
            case "color":
                members[name] = RGB(*(variable(f"{path}.{channel}") for channel in _CHANNELS))
            case "choice" | "switch":
                members[name] = getattr(values, name)
            case "image":
                members[name] = Sampler(path, parameter.role == "color", picture_form(getattr(values, name)))
            case "tile":
                pass
            case _:
                members[name] = variable(path, "float" if parameter.kind == "number" else "int")
    return Inputs(**members)


def as_constants(values: Parameters) -> Inputs:
    """As `as_inputs`, with the numbers written into the graph."""
    members: dict[str, Any] = {_ORIGIN: values}
    for name, parameter in values.parameters().items():
        value = getattr(values, name)
        match parameter.kind:
            case "group":
                members[name] = as_constants(value)
            case "color":
                members[name] = RGB(*value)
            case "number" | "integer" | "seed":
                members[name] = to_float(value) if parameter.kind == "number" else to_int(value)
            case "image":
                raise InputError(f"{name} is an image, so its recipe must come in through param.group")
            case _:
                members[name] = value
    return Inputs(**members)


def values_of(values: Parameters, prefix: str = "p.") -> dict[str, Any]:
    """The numbers and images behind `as_inputs(values, prefix)`."""
    variables: dict[str, Any] = {}
    for path, parameter, value in values.flat(prefix):
        if parameter.kind == "color":
            variables |= {f"{path}.{channel}": part for channel, part in zip(_CHANNELS, value, strict=True)}
        elif parameter.kind == "image":
            variables |= picture_variables(value, path)
        elif parameter.kind not in ("choice", "switch", "tile"):
            variables[path] = value
    return variables


def as_variables(values: Parameters, tile: Tile | None = None) -> dict[str, Any]:
    """What a traced recipe reads: its values, and the period that fills `tile` or its own."""
    return values_of(values) | period_variables(values, tile)

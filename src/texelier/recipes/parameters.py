"""`Parameters`: a frozen, validated set of declared values."""

from collections.abc import Iterator, Mapping
from functools import cache
from types import MappingProxyType
from typing import Any, Self, get_args

from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo, field_validator
from pydantic.fields import FieldInfo

from texelier.errors import FileError, InputError, unknown_name
from texelier.lengths import parse_length, parse_tile
from texelier.recipes.param import Parameter, Tags, parse_color, snake_case
from texelier.recipes.pictures import as_picture


class ParameterError(InputError):
    def __init__(self, path: str, problem: str) -> None:
        super().__init__(path, problem)
        self.path, self.problem = path, problem

    def __str__(self) -> str:
        return f"{self.path}: {self.problem}"


def _needs(owner: type[BaseModel], name: str, given: Any) -> dict[str, tuple[str | bool, ...]]:
    needs = {given: ()} if isinstance(given, str) else given
    for other in needs.keys() - owner.model_fields.keys():
        raise InputError(
            f"{owner.__name__}.{name} needs an {unknown_name('parameter', other, owner.model_fields)}"
        )
    return {
        other: (values,) if isinstance(values, str | bool) else tuple(values)
        for other, values in needs.items()
    }


def _describe(owner: type[BaseModel], name: str, info: FieldInfo) -> Parameter:
    extra: Any = info.json_schema_extra
    if not isinstance(extra, dict) or "kind" not in extra:
        raise InputError(
            f"{owner.__name__}.{name} must be declared with param.number(), param.color() or the like"
        )
    annotation: Any = info.annotation
    limits = {key: getattr(rule, key) for rule in info.metadata for key in ("ge", "le") if hasattr(rule, key)}
    choices = get_args(annotation) if extra["kind"] == "choice" else ()
    if extra["kind"] == "choice" and not choices:
        raise InputError(f'{owner.__name__}.{name} must list its choices, as in Literal["a", "b"]')
    default = annotation(**info.default) if extra["kind"] == "group" else info.default
    if extra["kind"] == "image":
        default = as_picture(None, "data" if extra["role"] == "data" else "color")
    notes: Any = extra | {"needs": _needs(owner, name, extra.get("needs", {}))}
    return Parameter(
        **notes,
        default=default,
        help=info.description or "",
        choices=choices,
        limits=(limits["ge"], limits["le"]) if limits else None,
    )


@cache
def declarations(owner: type[BaseModel], others: tuple[str, ...] = ()) -> Mapping[str, Parameter]:
    """Of all the fields but `others`."""
    fields = {name: info for name, info in owner.model_fields.items() if name not in others}
    return MappingProxyType({name: _describe(owner, name, info) for name, info in fields.items()})


def _explain(error: Mapping[str, Any], declared: Mapping[str, Parameter]) -> ParameterError:
    cause = error.get("ctx", {}).get("error")
    name = str(error["loc"][0]) if error["loc"] else "recipe"
    if isinstance(cause, ParameterError):
        return ParameterError(f"{name}.{cause.path}", cause.problem)
    if error["type"] == "extra_forbidden":
        return ParameterError(name, unknown_name("parameter", name, declared).replace(f" {name!r}", "", 1))
    if cause is not None or name not in declared:
        return ParameterError(name, str(cause or error["msg"]))
    parameter = declared[name]
    span = parameter.span(*parameter.limits) if parameter.limits else ""
    wanted = {
        "number": f"a {'length' if parameter.unit else 'number'} from {span}",
        "switch": "true or false",
        "choice": f"one of {', '.join(map(str, parameter.choices))}",
        "group": "a table of parameters",
    }.get(parameter.kind, f"a whole number from {span}")
    return ParameterError(name, f"must be {wanted}, not {error['input']!r:.60}")


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with `changes` laid over it. Nested tables merge, and `"leaf.seed"` reaches into one."""
    result = dict(base)
    for key, value in changes.items():
        name, dot, rest = str(key).partition(".")
        value = {rest: value} if dot else value
        if isinstance(value, Mapping):
            inner = result.get(name)
            inner = dict(inner) if isinstance(inner, BaseModel) else inner
            value = merge(inner if isinstance(inner, Mapping) else {}, value)
        result[name] = value
    return result


class Parameters(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, ignored_types=(Tags,))

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**merge({}, values))
        except ValidationError as error:
            raise _explain(error.errors()[0], self.parameters()) from None

    @classmethod
    def parameters(cls) -> Mapping[str, Parameter]:
        """The declarations by name, in order."""
        return declarations(cls)

    @field_validator("*", mode="before")
    @classmethod
    def _read_as_typed(cls, value: Any, info: ValidationInfo) -> Any:
        if (parameter := cls.parameters().get(str(info.field_name))) is None:
            return value
        match parameter.kind:
            case "image":
                try:
                    return as_picture(value, "data" if parameter.role == "data" else "color")
                except FileError as error:
                    raise InputError(str(error)) from None
            case "color":
                return parse_color(value)
            case "choice" if isinstance(value, str):
                return {snake_case(str(choice)): choice for choice in parameter.choices}.get(
                    snake_case(value), value
                )
            case "group" if value is None or isinstance(value, Mapping):
                return parameter.default.replace(**value) if value else parameter.default
            case "number" | "integer" | "seed" if isinstance(value, bool):
                raise ValueError(f"must be a number, not {value}")
            case "number" if parameter.default is None and str(value).lower() == "none":
                return None
            case "number" if parameter.unit == "m":
                return parse_length(value)
            case "tile":
                return parse_tile(value)
        return value

    def replace(self, /, **changes: Any) -> Self:
        """A copy with some values changed. A dict changes part of a group."""
        return type(self)(**merge(dict(self), changes))

    def flat(self, prefix: str = "") -> Iterator[tuple[str, Parameter, Any]]:
        """Every value as (dotted name, declaration, value), with groups opened."""
        for name, parameter in self.parameters().items():
            value = getattr(self, name)
            if parameter.kind == "group":
                yield from value.flat(f"{prefix}{name}.")
            else:
                yield prefix + name, parameter, value


def without_effect(values: Parameters, prefix: str = "") -> dict[str, str]:
    """By dotted name, the parameters that do nothing at present, and what each is waiting for."""
    found: dict[str, str] = {}
    declared = values.parameters()
    for name, parameter in declared.items():
        if parameter.kind == "group":
            found |= without_effect(getattr(values, name), f"{prefix}{name}.")
        for other, wanted in parameter.needs.items():
            value, is_switch = getattr(values, other), declared[other].kind == "switch"
            if not (value in wanted if wanted else value):
                state = " or ".join(map(declared[other].format, wanted)) or (
                    "true" if is_switch else "above 0"
                )
                found[prefix + name] = f"no effect unless {prefix}{other} is {state}"
    return found

"""`Parameters`: a frozen, validated set of declared values."""

from collections.abc import Iterator, Mapping
from functools import cache
from types import MappingProxyType
from typing import Any, Self, get_args

from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo, field_validator
from pydantic.fields import FieldInfo

from texelier.errors import InputError, unknown_name
from texelier.recipes.param import Parameter, parse_color, snake_case


class ParameterError(InputError):
    def __init__(self, path: str, problem: str) -> None:
        super().__init__(path, problem)
        self.path, self.problem = path, problem

    def __str__(self) -> str:
        return f"{self.path}: {self.problem}"


def _describe(owner: type, name: str, info: FieldInfo) -> Parameter:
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
    return Parameter(
        extra["kind"], default, info.description or "", limits.get("ge"), limits.get("le"), choices
    )


@cache
def _declarations(owner: type[BaseModel]) -> Mapping[str, Parameter]:
    return MappingProxyType({name: _describe(owner, name, info) for name, info in owner.model_fields.items()})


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
    wanted = {
        "number": f"a number from {parameter.low} to {parameter.high}",
        "switch": "true or false",
        "choice": f"one of {', '.join(parameter.choices)}",
        "group": "a table of parameters",
    }.get(parameter.kind, f"a whole number from {parameter.low} to {parameter.high}")
    return ParameterError(name, f"must be {wanted}, not {error['input']!r:.60}")


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with `changes` laid over it. Nested tables merge, and `"leaf.seed"` reaches into one."""
    result = dict(base)
    for key, value in changes.items():
        name, dot, rest = str(key).partition(".")
        value = {rest: value} if dot else value
        if isinstance(value, Mapping):
            inner = result.get(name)
            inner = inner.model_dump() if isinstance(inner, BaseModel) else inner
            value = merge(inner if isinstance(inner, Mapping) else {}, value)
        result[name] = value
    return result


class Parameters(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**merge({}, values))
        except ValidationError as error:
            raise _explain(error.errors()[0], self.parameters()) from None

    @classmethod
    def parameters(cls) -> Mapping[str, Parameter]:
        """The declarations by name, in order."""
        return _declarations(cls)

    @field_validator("*", mode="before")
    @classmethod
    def _read_as_typed(cls, value: Any, info: ValidationInfo) -> Any:
        parameter = cls.parameters()[str(info.field_name)]
        match parameter.kind:
            case "color":
                return parse_color(value)
            case "choice" if isinstance(value, str):
                return {snake_case(choice): choice for choice in parameter.choices}.get(
                    snake_case(value), value
                )
            case "group" if value is None or isinstance(value, Mapping):
                return parameter.default.replace(**value) if value else parameter.default
            case "number" | "integer" | "seed" if isinstance(value, bool):
                raise ValueError(f"must be a number, not {value}")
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

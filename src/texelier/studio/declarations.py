"""Check that the page can make controls of a script's parameters, and say where one that it cannot is."""

import ast
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from texelier.errors import InputError
from texelier.recipes.param import Parameter
from texelier.recipes.parameters import ParameterError, Parameters
from texelier.sources.scripts import ScriptError


def _fault(parameter: Parameter) -> str | None:
    if not all(isinstance(choice, str) for choice in parameter.choices):
        return 'its choices must be text, as in Literal["one", "two"]; for numbers use param.integer'
    bounds = parameter.low, parameter.high, *(parameter.limits or ())
    if not all(bound is None or math.isfinite(bound) for bound in bounds):
        return "a slider needs finite bounds; a large `limit` allows typed values beyond its end"
    return None


def _assignments(file: Path) -> Iterator[tuple[str, str, int]]:
    """The class, the name and the line of each assignment in the body of a class."""
    with suppress(OSError, SyntaxError, ValueError):
        for owner in ast.walk(ast.parse(file.read_bytes())):
            for node in owner.body if isinstance(owner, ast.ClassDef) else ():
                targets = [node.target] if isinstance(node, ast.AnnAssign) else getattr(node, "targets", [])
                for target in targets:
                    yield getattr(owner, "name", ""), getattr(target, "id", ""), node.lineno


def located_error(kind: type, name: str, cause: str, files: Sequence[Path]) -> InputError:
    """An error that names the line on which `kind`, or a class that it inherits from, assigns `name`."""
    lines = {(owner, each): (file, line) for file in files for owner, each, line in _assignments(file)}
    for owner in kind.__mro__:
        if place := lines.get((owner.__name__, name)):
            return ScriptError(f"{place[0]}, line {place[1]}: {cause}")
    return ScriptError(f"{files[-1]}: {cause}")


def check_declarations(kind: type[Parameters], files: Sequence[Path]) -> None:
    """`files` are those that the script has imported, and last the script itself."""
    for field in kind.model_fields.values():
        if isinstance(field.annotation, type) and issubclass(field.annotation, Parameters):
            check_declarations(field.annotation, files)
    try:
        faults = {name: _fault(parameter) for name, parameter in kind.parameters().items()}
        for name, fault in faults.items():
            if fault:
                raise ParameterError(name, fault)
        kind()
    except ParameterError as error:
        raise located_error(kind, error.path.partition(".")[0], str(error), files) from None
    except InputError as error:
        named = re.match(rf"{kind.__name__}\.(\w+)", str(error))
        raise located_error(kind, named[1] if named else "", str(error), files) from None

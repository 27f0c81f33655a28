"""The keys of `texelier.toml` and their types.

These are pydantic's core schemas, because importing its models would double the time of an idle build.
"""

import os
import posixpath
import re
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import PureWindowsPath
from typing import Any

from pydantic_core import CoreSchema, ErrorDetails, SchemaValidator, ValidationError
from pydantic_core import core_schema as schema
from pydantic_core.core_schema import no_info_after_validator_function as after
from pydantic_core.core_schema import no_info_before_validator_function as before

from texelier.errors import InputError, check_choice
from texelier.lengths import format_tile, parse_tile

Options = dict[str, Any]


def _must_be(wanted: str, *choices: CoreSchema) -> CoreSchema:
    return schema.custom_error_schema(schema.union_schema([*choices]), "must_be", custom_error_message=wanted)


def _matching(wanted: str, pattern: str) -> CoreSchema:
    return _must_be(wanted, schema.str_schema(pattern=pattern, strict=True, regex_engine="python-re"))


def _one_or_more(item: CoreSchema, least: int = 1) -> CoreSchema:
    return before(lambda v: v if isinstance(v, list) and len(v) >= least else [v], schema.list_schema(item))


def _numbers(wanted: str, pattern: str, read: Callable[..., Any]) -> CoreSchema:
    """A number, or text with numbers in it, which `read` takes as its arguments."""
    text = before(str, schema.str_schema(pattern=f"^{pattern}$", strip_whitespace=True))
    return _must_be(wanted, after(lambda found: read(*map(int, re.findall(r"\d+", found))), text))


def _encodable(text: str) -> str:
    try:
        os.fsencode(text)
    except UnicodeEncodeError:
        raise ValueError(f"file names here cannot hold {text!a:.60}; use a UTF-8 locale") from None
    return text.strip()


def _inside_output(path: str) -> str:
    parsed = PureWindowsPath(path)
    if parsed.anchor or ".." in parsed.parts or path.lower().startswith(".texelier"):
        raise ValueError(f"must be a folder inside the project's output folder, not {path!r:.60}")
    return path


def _seed_range(first: int, last: int) -> range:
    if first > last:
        raise ValueError
    return range(first, last + 1)


def _dotted(table: Options) -> Options:
    """Nested tables become dotted names, as `--set` takes them."""
    flat: Options = {}
    for name, value in table.items():
        inner = _dotted(value) if isinstance(value, dict) else {None: value}
        flat |= {name if key is None else f"{name}.{key}": item for key, item in inner.items()}
    return flat


_SWITCH = _must_be("true or false", schema.bool_schema(strict=True))
_WHOLE = _must_be("a whole number", schema.int_schema(strict=True))
_NUMBER = _must_be("a number", schema.int_schema(strict=True), schema.float_schema(strict=True))
_TEXT = after(_encodable, _matching("text in quotes", r"^(?=\s*\S)[^\0]*\Z"))
_LENGTH = _must_be('a length such as "50cm"', _TEXT, _NUMBER)
_WORD = after(str.lower, _TEXT)
_SOURCE = after(lambda text: text.replace("\\", "/"), _TEXT)
_PATH = after(posixpath.normpath, _SOURCE)
_NAME = schema.chain_schema([_TEXT, _matching("a plain file name", r'^(?!\.)[^\\/:*?"<>|\x00-\x1f]*\Z')])
_TABLE = after(_dotted, _must_be("a table, such as { scale = 8 }", schema.dict_schema()))
_TABLES = _must_be("tables, each under a header such as [[recipes]]", _one_or_more(schema.dict_schema(), 0))
_A_SIZE = 'a size such as 1024 or "1024x512"', r"\d{1,9}(\s*[xX×]\s*\d{1,9})?"
_SIZE = _numbers(*_A_SIZE, lambda *sides: (sides[0], sides[-1]))
_SIDE_OR_SIZE = _numbers(*_A_SIZE, lambda *sides: sides if sides[1:] else sides[0])
_SEEDS = _numbers('a first and a last seed, such as "1..100"', r"\d{1,10}\s*\.\.\s*\d{1,10}", _seed_range)
_BLOCKS = schema.str_schema(pattern="^(?i)blocks$", to_lower=True, strict=True)
_PACKINGS = _must_be('a table, such as { rm = "roughness,metallic" }', schema.dict_schema(min_length=1))
_FOLDER = after(_inside_output, _PATH)

_EVERY = {"source": _one_or_more(_PATH), "output": _FOLDER}
_ENCODING = dict.fromkeys(("format", "codec", "quality"), _WORD)
_TARGETS = _must_be("text in quotes, or a list of it", _WORD, _one_or_more(_WORD))
_MODEL = {**_EVERY, "action": _WORD, "root": _PATH, "limit": _TABLE}
_MATERIALS = _must_be(
    'a recipe, or a table of them by material, such as { Wood = "plank" }',
    after(lambda source: {"*": source}, _SOURCE),
    schema.chain_schema([_TABLE, schema.dict_schema(values_schema=_SOURCE, min_length=1)]),
)
_EXPORT = {
    **_ENCODING,
    **dict.fromkeys(("zstd", "variants"), _SWITCH),
    "target": _TARGETS,
    "pack": schema.chain_schema([_PACKINGS, schema.dict_schema(_NAME, _TEXT)]),
}
KINDS = "recipes", "trims", "images", "models"
BAKING_ACTIONS = "texture", "maps"
"""Of a `[[models]]` entry. Each has keys of its own."""
KEYS: Mapping[str, Mapping[str, CoreSchema]] = {
    "project": {"version": schema.any_schema(), "output": _PATH, **dict.fromkeys(KINDS, _TABLES)},
    "recipes": {
        **_EVERY,
        **_EXPORT,
        "name": _NAME,
        "size": _SIDE_OR_SIZE,
        "tile": after(lambda tile: format_tile(parse_tile(tile)), schema.any_schema()),
        "density": _NUMBER,
        "seed": _WHOLE,
        "seeds": _SEEDS,
        **dict.fromkeys(("set", "sample"), _TABLE),
    },
    "trims": {
        **_EXPORT,
        "strips": _one_or_more(_SOURCE),
        "output": _FOLDER,
        "name": _NAME,
        "size": _SIDE_OR_SIZE,
        "density": _NUMBER,
        **dict.fromkeys(("padding", "seed"), _WHOLE),
    },
    "images": {
        **_EVERY,
        **_EXPORT,
        **dict.fromkeys(("role", "wrap", "alpha"), _WORD),
        **dict.fromkeys(("cutoff", "height-scale"), _NUMBER),
        **dict.fromkeys(("normal-from-height", "flip-green", "premultiply", "mips", "lossy"), _SWITCH),
        "resize": _must_be(_A_SIZE[0], _BLOCKS, _SIZE),
        "grid": _SIZE,
    },
    "models": {
        **_MODEL,
        **_ENCODING,
        "strict": _SWITCH,
        "max-size": _WHOLE,
        **dict.fromkeys(("slot-size", "slot-quality"), _TABLE),
    },
    "model texture": {
        **_MODEL,
        **_ENCODING,
        "material": _MATERIALS,
        **dict.fromkeys(("size", "seed"), _WHOLE),
        "seeds": _SEEDS,
        "set": _TABLE,
        "projection": _WORD,
        "unit": _LENGTH,
        "target": _TARGETS,
    },
    "model maps": {
        **_MODEL,
        **dict.fromkeys(("size", "samples"), _WHOLE),
        **dict.fromkeys(("reach", "distance"), _LENGTH),
        "high": _PATH,
        "format": _WORD,
    },
}


@cache
def _validator(form: str) -> SchemaValidator:
    fields = {key: schema.typed_dict_field(value) for key, value in KEYS[form].items()}
    return SchemaValidator(schema.typed_dict_schema(fields, total=False))


def _problem(error: ErrorDetails) -> str:
    if error["type"] != "must_be":
        return str(error["ctx"]["error"])
    value = error["input"]
    return f"must be {error['msg']}, not {str(value).lower() if isinstance(value, bool) else repr(value):.60}"


def validated(table: Mapping[str, Any], form: str) -> Options:
    """The checked values, under the names that argparse gives the same flags."""
    # Every kind of entry takes `size`, whatever its command calls that.
    size_key = next((key for key in ("resize", "max-size") if key in KEYS[form]), "size")
    written: dict[Any, str] = {}
    for spelling in table:
        key = size_key if spelling.lower() == "size" else spelling.lower().replace("_", "-")
        check_choice("key", key, KEYS[form])
        if written.setdefault(key, spelling) != spelling:
            raise InputError(f"{key} is given twice")
    try:
        checked = _validator(form).validate_python({key: table[written[key]] for key in written})
    except ValidationError as failure:
        error = failure.errors()[0]
        raise InputError(f"{written[error['loc'][0]]}: {_problem(error)}") from None
    return {key.replace("-", "_"): value for key, value in checked.items()}

"""The keys of a KTX2 file. Ours, `texelier`, holds as JSON what the format has no field for."""

import json
import re
import warnings
from typing import Any, get_args

from texelier import __version__
from texelier.errors import InputError
from texelier.texture import Texture
from texelier.texture.roles import Alpha, Role, Wrap

_KEY, _VERSION = b"texelier", 1
_CHOICES = {
    "role": get_args(Role),
    "wrap": get_args(Wrap),
    "alpha": get_args(Alpha),
    "channels": (1, 2, 3, 4),
}


def keys_for(texture: Texture) -> dict[bytes, bytes]:
    notes = {"version": _VERSION, **{name: getattr(texture, name) for name in (*_CHOICES, "cutoff")}}
    texts = {
        b"KTXorientation": "rdi" if texture.kind == "3-D" else "rd",
        b"KTXwriter": f"texelier {__version__}",
        _KEY: json.dumps(notes, separators=(",", ":")),
    }
    return {key: text.encode() + b"\0" for key, text in texts.items()}


def own_notes(keys: dict[bytes, bytes]) -> dict[str, Any]:
    """Role, wrap, alpha, cutoff and channels, or nothing if another program wrote the file."""
    if _KEY not in keys:
        return {}
    try:
        notes = json.loads(keys[_KEY].rstrip(b"\0"))
        if notes["version"] != _VERSION:
            warnings.warn("a newer Texelier wrote this file, so its role and wrap are not read", stacklevel=2)
            return {}
        if all(notes[name] in choices for name, choices in _CHOICES.items()) and 0 <= notes["cutoff"] <= 1:
            return {name: notes[name] for name in (*_CHOICES, "cutoff")}
    except (ValueError, TypeError, KeyError, RecursionError):
        pass
    raise InputError("the key 'texelier' is damaged")


def _text(keys: dict[bytes, bytes], key: str, default: bytes, pattern: str) -> str:
    text = keys.get(key.encode(), default)[:16].rstrip(b"\0").decode("latin-1")
    if not re.fullmatch(pattern, text):
        raise InputError(f"the key {key} has the unknown value {text!r}")
    return text


def orientation(keys: dict[bytes, bytes]) -> tuple[int, int, int]:
    """The steps through the slices, down the rows and along them that put the near top left texel first."""
    text = _text(keys, "KTXorientation", b"rd", "[rl]([du][oi]?)?")
    return -1 if "o" in text else 1, -1 if "u" in text else 1, -1 if "l" in text else 1


def swizzle(keys: dict[bytes, bytes]) -> str:
    return _text(keys, "KTXswizzle", b"rgba", "[rgba01]{4}")

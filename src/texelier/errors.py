"""The errors that Texelier raises on purpose."""

from collections.abc import Iterable
from difflib import get_close_matches


class TexelierError(Exception):
    """Base of every error that Texelier raises on purpose. Its text is one line that names the cause."""


class InputError(TexelierError, ValueError):
    """An argument, parameter or file that cannot be used."""


class FileError(TexelierError, OSError):
    """A file that cannot be read or written."""


def unknown_name(kind: str, name: object, known: Iterable[str]) -> str:
    """Say that `name` is no `kind`, and offer the nearest known name, or all of them if they are few."""
    known = list(known)
    message = f"unknown {kind} {name!r}"
    if nearest := get_close_matches(str(name).lower(), known, n=1, cutoff=0.5):
        return f"{message}; did you mean {nearest[0]!r}?"
    return f"{message}; choose from {', '.join(known)}" if 0 < len(known) <= 20 else message


def check_choice(kind: str, name: object, known: Iterable[str]) -> None:
    known = list(known)
    if name not in known:
        raise InputError(unknown_name(kind, name, known))


def needs_extra(extra: str) -> str:
    # Double quotes, since cmd.exe passes single ones on to pip.
    return f'needs an extra: pip install ".[{extra}]" in a clone, or "texelier[{extra}] @ git+URL"'

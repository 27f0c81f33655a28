"""Find generators and presets by what people call them."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from texelier.recipes import Recipe
from texelier.recipes.param import Tags

# Each ending, and what may have stood in its place: bricks, rusty, muddy, stony, wooden, tiled, paving.
_ENDINGS = {"s": "", "es": "", "ies": "y", "ves": "f", "y": "e", "en": "e", "ed": "e", "ing": "e", "lic": "l"}
_NAME, _PRESET, _TAG, _SUMMARY = 8.0, 6.0, 5.0, 1.0
_FILLERS = frozenset("a an and for in of on or the with texture textures material".split())  # noqa: SIM905


class Entry(NamedTuple):
    name: str
    """`brick` or `brick.old`."""
    words: dict[str, float]
    """How well each plain form describes it."""
    named: tuple[frozenset[str], ...]
    """The forms of each word in its name."""


@cache
def plain_forms(word: str) -> frozenset[str]:
    forms = {word}
    for ending, original in _ENDINGS.items():
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) >= 2 and not word.endswith("ss"):
            undoubled = stem[:-1] if stem[-1] == stem[-2] else stem
            forms |= {form for form in (stem, stem + original, undoubled) if len(form) > 2}
    return frozenset(forms)


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"[^\W_]+", text.casefold()) if word not in _FILLERS]


def tags_of(kind: type[Recipe], preset: str = "") -> list[str]:
    """A generator's own tags, or those that one of its presets adds."""
    tags = getattr(kind, "tags", None)
    return (tags.presets.get(preset, "") if preset else tags.words).split() if isinstance(tags, Tags) else []


def _entry(kind: type[Recipe], preset: str) -> Entry:
    name = kind.generator_name()
    weighted = [(word, _SUMMARY) for word in _words(kind.summary())]
    for tags in (tags_of(kind), tags_of(kind, preset) if preset else []):
        # Earlier tags say more.
        weighted += [(word, _TAG - 0.1 * place) for place, word in enumerate(_words(" ".join(tags)))]
    weighted += [(word, _PRESET) for word in _words(preset)] + [(word, _NAME) for word in _words(name)]
    words: dict[str, float] = {}
    for word, weight in weighted:
        for form in plain_forms(word):
            words[form] = max(words.get(form, 0), weight * (1 if form == word else 0.8))
    named = tuple(map(plain_forms, _words(f"{name} {preset}")))
    return Entry(f"{name}.{preset}" if preset else name, words, named)


@lru_cache(maxsize=1024)
def _entries_of(kind: type[Recipe]) -> list[Entry]:
    return [_entry(kind, preset) for preset in ("", *kind.presets)]


def entries(kinds: Iterable[type[Recipe]]) -> Iterator[Entry]:
    return (entry for kind in kinds for entry in _entries_of(kind))


def search(text: str, kinds: Iterable[type[Recipe]], unfinished: bool = False) -> list[str]:
    """The names that match the most words of `text`, the best first. Only whole words count.

    While `text` is being typed it is `unfinished`: a last word that is no name or tag stands for those
    that it starts.
    """
    known, wanted = list(entries(kinds)), [plain_forms(word) for word in _words(text)]
    if unfinished and (typed := re.search(r"[^\W_]+$", text.casefold())):
        vocabulary = {word for entry in known for word, weight in entry.words.items() if weight > _SUMMARY}
        is_filler = typed[0] in _FILLERS
        if not (wanted if is_filler else wanted[-1] & vocabulary):
            started = frozenset(word for word in vocabulary if word.startswith(typed[0]))
            wanted[-1:] = [started | plain_forms(typed[0])]
    ranks = {}
    for entry in known:
        scores = [max(entry.words.get(form, 0) for form in forms) for forms in wanted]
        # `brick.old` answers "brick" less well than `brick` does.
        unasked = sum(not any(forms & asked for asked in wanted) for forms in entry.named)
        if any(scores):
            ranks[entry.name] = sum(map(bool, scores)), sum(scores) - 1.5 * unasked
    most = max((matched for matched, _ in ranks.values()), default=0)
    return sorted((name for name in ranks if ranks[name][0] == most), key=lambda name: -ranks[name][1])

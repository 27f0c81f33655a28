"""Write docs/reference.md from the generators' declarations: `python -m scripts.reference`."""

from pathlib import Path

import texelier as tx
from texelier.recipes.weathering import Weathering

PAGE = Path(__file__).parents[1] / "docs/reference.md"

INTRODUCTION = """\
# Parameter reference

`make docs` writes this page from the declarations. `texelier show NAME` prints the same for one generator.
Colours are linear RGB, or `#rrggbb` in sRGB. Every surface also takes a [`tile`](recipes.md#real-sizes) and
[weathering](#weathering).
"""


def table(values, skip=()):
    yield "| Parameter | Default | Takes | Meaning |\n|---|---|---|---|"
    for name, parameter in values.parameters().items():
        if parameter.kind not in ("group", "tile"):
            takes = {"color": "colour", "seed": "seed"}.get(parameter.kind) or parameter.allowed()
            meaning = f"{parameter.label}: {parameter.help}" if parameter.label else parameter.help
            yield f"| `{name}` | {parameter.format(parameter.default)} | {takes} | {meaning} |"
        elif name not in skip:
            yield f"| `{name}.*` | | {type(parameter.default).__name__}'s parameters | {parameter.help} |"
    yield ""


def sections():
    yield INTRODUCTION
    recipes = {name: tx.recipe(name) for name in tx.generators()}
    for family in ("surface", "card", "sprite"):
        members = {name: recipe for name, recipe in recipes.items() if recipe.family == family}
        yield f"## {family.title()}s\n\n{' · '.join(f'[{name}](#{name})' for name in members)}\n"
        for name, recipe in members.items():
            presets = ", ".join(f"`{name}.{preset}`" for preset in recipe.presets)
            yield f"### {name}\n\n{recipe.summary()}{f' Presets: {presets}.' if presets else ''}\n"
            yield from table(recipe, skip=["tile", "weathering"])
    yield f"## Weathering\n\n{Weathering.__doc__} `weathering.seed` moves them all.\n"
    for name, parameter in Weathering.parameters().items():
        if parameter.kind == "group":
            yield f"### weathering.{name}\n\n{parameter.help}\n"
            yield from table(parameter.default)


def page():
    return "\n".join(sections())


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")

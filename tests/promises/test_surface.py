"""What is public stays so: names, signatures, flags, routes, and what recipes may say.

`surface.txt` has a line for each thing, and a word for each fact about it. After adding to the surface, run
`python -m tests.promises.test_surface`, which refuses to forget anything.
"""

import argparse
import inspect
from dataclasses import fields, is_dataclass
from importlib import import_module
from pathlib import Path
from typing import get_args

import texelier as tx
from texelier import cli
from texelier.catalog.lookup import generator
from texelier.gpu.previews import Shape
from texelier.recipes import Recipe, SurfaceRecipe
from texelier.studio.routes import routes
from texelier.studio.workspace import Workspace

RECORD = Path(__file__).with_name("surface.txt")
MODULES = """
    texelier texelier.assets texelier.assets.model texelier.catalog
    texelier.catalog.parts texelier.evolution texelier.export texelier.export.gltf texelier.field
    texelier.gpu texelier.gpu.models texelier.live texelier.live.evolution texelier.patterns
    texelier.recipes
""".split()  # noqa: SIM905


def arguments(function):
    """`name` for each, `0:name` if it may come by position, and `name=` if it may be left out."""
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        name = {parameter.VAR_POSITIONAL: "*", parameter.VAR_KEYWORD: "**"}.get(
            parameter.kind, parameter.name
        )
        if parameter.kind <= parameter.POSITIONAL_OR_KEYWORD:
            yield f"{place}:{name}"
        if parameter.default is not parameter.empty:
            yield f"{name}="
        elif parameter.kind > parameter.POSITIONAL_OR_KEYWORD:
            yield name


def describe_class(path, kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("texelier")]
    names = {name for base in ours for name in (*vars(base), *getattr(base, "__annotations__", ()))}
    names |= {field.name for field in fields(kind)} if is_dataclass(kind) else set()
    public = sorted(name for name in names if not name.startswith(("_", "model_")))
    yield (
        path,
        [*(arguments(kind) if "__init__" in names or "__new__" in names else ()), *(f".{n}" for n in public)],
    )
    for name in public:
        if callable(member := getattr(kind, name, None)) and inspect.isroutine(member):
            yield f"{path}.{name}", arguments(member)


def describe_module(path):
    module = import_module(path)
    yield path, sorted(module.__all__)
    for name in sorted(module.__all__):
        member = getattr(module, name)
        if inspect.ismodule(member):
            yield from describe_module(member.__name__)
        elif inspect.isclass(member) and member.__module__.startswith("texelier"):
            if member is Recipe or not issubclass(member, Recipe):
                yield from describe_class(f"{path}.{name}", member)
        elif inspect.isfunction(member):
            yield f"{path}.{name}", arguments(member)


def describe_command(path, parser):
    words = []
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                yield from describe_command(f"{path} {name}", inner)
            continue
        choices = action.choices or ()
        if action.dest == "shape":
            # It also takes a model's file, so argparse has no list of its words.
            choices = [word for word in get_args(Shape) if action.type(word) == word]
        words += [*action.option_strings, *(f"{action.dest}={choice}" for choice in choices)]
    yield path, words


def describe_parameters(recipe, wanted):
    for path, parameter, _ in recipe.flat():
        if wanted(path):
            ranged = parameter.kind in ("number", "integer") and path != "feature_size"
            limits = f"{parameter.low:g}..{parameter.high:g}" if ranged else ""
            yield from (f"{path}={value}" for value in parameter.choices or [limits or parameter.kind])


def describe_everything():
    for path in MODULES:
        yield from describe_module(path)
    for name in cli.COMMANDS:
        parser = argparse.ArgumentParser(add_help=False)
        import_module(f"texelier.cli.{name}").add_arguments(parser)
        yield from describe_command(f"$ texelier {name}", parser)
    public = [route for route in routes(Workspace("brick")) if route.path.startswith("/api/")]
    yield "studio", [f"{min(route.methods)}:{route.path}" for route in public]
    yield "weathering", describe_parameters(SurfaceRecipe(), bool)
    for name in tx.generators():
        own = describe_parameters(tx.recipe(name), lambda path: not path.startswith("weathering."))
        yield f"recipe {name}", [*(f".{preset}" for preset in generator(name).presets), *own]


def current():
    return {thing: list(facts) for thing, facts in describe_everything()}


def recorded():
    lines = (line.partition(" | ") for line in RECORD.read_text().splitlines())
    return {thing.removesuffix(" |"): facts.split() for thing, _, facts in lines}


def only_in(first, second):
    return [
        f"{thing} {fact}"
        for thing, facts in first.items()
        for fact in ["", *facts]
        if thing not in second or (fact and fact not in second[thing])
    ]


def test_nothing_public_is_gone():
    assert only_in(recorded(), current()) == []


def test_names_that_moved_are_still_where_they_were_released():
    from texelier import evolution
    from texelier.catalog import load_recipe, save_recipe
    from texelier.live import evolution as released

    assert (load_recipe, save_recipe) == (tx.load_recipe, tx.save_recipe)
    assert released.match is evolution.match


def test_nothing_became_public_unnoticed():
    assert only_in(current(), recorded()) == [], __doc__


if __name__ == "__main__":
    if RECORD.exists() and (gone := only_in(recorded(), current())):
        raise SystemExit("Programs rely on these:\n" + "\n".join(gone))
    RECORD.write_text(
        "".join(f"{thing} | {' '.join(facts)}".rstrip() + "\n" for thing, facts in current().items())
    )

"""`texelier evolve`: a sheet of variations of some recipes, or their matches for a photo."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from texelier.cli._common import add_json_flag, print_json
from texelier.cli._matching import PHOTO_FLAGS, add_photo_flags, progress_bar, turn_note
from texelier.cli._recipes import SOURCE_HELP, add_recipe_flags, recipes_from
from texelier.errors import InputError
from texelier.evolution import match, sheet, variations
from texelier.evolution.sheets import columns_for
from texelier.files import make_folder
from texelier.formats.writing import save
from texelier.outputs import claim_outputs
from texelier.recipes.sizing import takes_tile
from texelier.sources.recipe_files import save_recipe
from texelier.sources.resolving import Named, files_read

_BREEDING = {"count": 16, "rate": 0.5, "size": 256}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="NAME|FILE", help=f"{SOURCE_HELP}; several are crossed")
    parser.add_argument("-o", "--output", type=Path, default=Path(), metavar="DIR", help="default: here")
    add_recipe_flags(parser)
    parser.add_argument(
        "--keep", action="append", default=[], metavar="KEY", help="leave this parameter or group as it is"
    )
    add_json_flag(parser)

    breeding = parser.add_argument_group("variations")
    breeding.add_argument("--count", type=int, metavar="N", help="how many (default: 16)")
    breeding.add_argument(
        "--rate", type=float, metavar="X", help="the chance that each parameter moves (default: 0.5)"
    )
    breeding.add_argument("--size", type=int, metavar="N", help="pixels across each picture (default: 256)")

    matching = parser.add_argument_group("matching a photo")
    matching.add_argument("--like", type=Path, metavar="PHOTO", help="search for the look of this image")
    add_photo_flags(matching)


def _options(args: argparse.Namespace) -> dict[str, Any]:
    """The values of the flags that apply. One that does not is refused, rather than ignored."""
    own, others = (PHOTO_FLAGS, _BREEDING) if args.like else (_BREEDING, PHOTO_FLAGS)
    for flag in others:
        if getattr(args, flag) is not None:
            raise InputError(f"--{flag} {'does not go with' if args.like else 'needs'} --like")
    return {
        flag: usual if getattr(args, flag) is None else getattr(args, flag) for flag, usual in own.items()
    }


def _rng(parents: Sequence[Named], seed: int | None) -> np.random.Generator:
    """The same command gives the same files, and each generation gets other random numbers."""
    return np.random.default_rng([seed or 0, *(int(recipe.fingerprint(), 16) for _, recipe in parents)])


def _breed(parents: Sequence[Named], args: argparse.Namespace, count: int, rate: float, size: int) -> None:
    stock, name = [recipe for _, recipe in parents], parents[0].name
    children = variations(stock, count, _rng(parents, args.seed), rate=rate, keep=args.keep)
    columns_for(count, size)
    picture = args.output / f"{name}_sheet.png"
    files = [args.output / f"{name}_{number:02}.toml" for number in range(1, count + 1)]
    claim_outputs([picture, *files], files_read(*args.sources, recipes=stock))
    make_folder(args.output)
    with progress_bar("Baking") as progress:
        save(sheet(children, size, progress=progress), picture)
    for child, file in zip(children, files, strict=True):
        save_recipe(child, file)
    if args.json:
        rows = [
            {"number": number, "file": str(file), "fingerprint": child.fingerprint()}
            for number, (child, file) in enumerate(zip(children, files, strict=True), 1)
        ]
        print_json({"name": name, "sheet": str(picture), "variations": rows})
    else:
        print(f"{picture}  {files[0]}" + (f" to {files[-1].name}" if count > 1 else ""))


def _kept(start: Named, args: argparse.Namespace) -> list[str]:
    """A tile that the user typed is kept, even if a preset has the same."""
    typed = args.tile is not None or "tile" in dict(args.settings)
    return [*args.keep, "tile"] if typed and takes_tile(start.recipe) else list(args.keep)


def _match(starts: Sequence[Named], args: argparse.Namespace, **options: Any) -> None:
    if len({name.casefold() for name, _ in starts}) < len(starts):
        raise InputError("two recipes have the same name, and their matches would be the same files")
    files = {name: [args.output / f"{name}_match.{kind}" for kind in ("toml", "png")] for name, _ in starts}
    claim_outputs(
        [file for pair in files.values() for file in pair],
        [*files_read(*args.sources, recipes=[recipe for _, recipe in starts]), args.like],
    )
    make_folder(args.output)
    report = []
    for start in starts:
        with progress_bar(f"Matching {start.recipe.generator_name()}") as progress:
            rng = _rng([start], args.seed)
            found = match(start.recipe, args.like, rng, keep=_kept(start, args), progress=progress, **options)
        file, picture = files[start.name]
        save_recipe(found.recipe, file)
        save(found.picture, picture)
        report.append(
            {
                "name": start.name,
                "file": str(file),
                "picture": str(picture),
                "fingerprint": found.recipe.fingerprint(),
                "start_distance": found.start_distance,
                "distance": found.distance,
                "preset": found.preset,
                "turned": found.turned,
            }
        )
        if not args.json:
            distances = f"distance {found.distance:.2f}, from {found.start_distance:.2f}"
            print(f"{file}  {picture}  {distances}{turn_note(found)}")
    if args.json:
        print_json(report)


def run(args: argparse.Namespace) -> None:
    options = _options(args)
    recipes = recipes_from(list(dict.fromkeys(args.sources)), args)
    (_match if args.like else _breed)(recipes, args, **options)

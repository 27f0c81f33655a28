"""`texelier match`: the built-in surfaces that can look most like a photo, fitted to it."""

import argparse
from pathlib import Path

from texelier.cli._common import add_json_flag, print_json
from texelier.cli._matching import PHOTO_FLAGS, add_photo_flags, progress_bar, turn_note
from texelier.evolution import match_any
from texelier.evolution.matching import check_count
from texelier.evolution.sheets import choice_sheet
from texelier.files import make_folder
from texelier.formats.writing import save
from texelier.outputs import claim_outputs
from texelier.sources.recipe_files import save_recipe


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("photo", type=Path, metavar="PHOTO", help="a surface from the front, or a colour map")
    parser.add_argument("-o", "--output", type=Path, default=Path(), metavar="DIR", help="default: here")
    parser.add_argument("--count", type=int, default=4, metavar="N", help="how many recipes (default: 4)")
    add_photo_flags(parser)
    parser.set_defaults(**PHOTO_FLAGS)
    add_json_flag(parser)


def run(args: argparse.Namespace) -> None:
    check_count(args.count)
    name = args.photo.stem
    picture = args.output / f"{name}_sheet.png"
    files = [args.output / f"{name}_{number:02}.toml" for number in range(1, args.count + 1)]
    claim_outputs([picture, *files], [args.photo])
    make_folder(args.output)
    with progress_bar("Matching") as progress:
        options = {flag: getattr(args, flag) for flag in PHOTO_FLAGS}
        matches = match_any(args.photo, args.count, progress=progress, **options)
    save(choice_sheet([found.picture for found in matches]), picture)
    rows = []
    for number, (found, file) in enumerate(zip(matches, files, strict=True), 1):
        save_recipe(found.recipe, file)
        rows.append(
            {
                "number": number,
                "file": str(file),
                "preset": found.preset,
                "fingerprint": found.recipe.fingerprint(),
                "distance": found.distance,
                "turned": found.turned,
            }
        )
        if not args.json:
            print(f"{file}  distance {found.distance:.2f}  from {found.preset}{turn_note(found)}")
    if args.json:
        print_json({"name": name, "sheet": str(picture), "matches": rows})
    else:
        print(picture)

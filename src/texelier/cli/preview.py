"""`texelier preview`: a lit picture of a recipe, a folder of maps or a model."""

import argparse
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

from texelier import gpu
from texelier.assets.model.opening import is_model, model_files
from texelier.baking.maps import bake
from texelier.baking.sizes import size_at_density
from texelier.catalog.lookup import generators
from texelier.cli._common import add_json_flag, parse_size, print_json
from texelier.cli._model_texture import (
    MODEL_HELP,
    MODEL_SUFFIXES,
    add_projection_flags,
    materials_from,
    options_from,
)
from texelier.cli._recipes import SOURCE_HELP, add_density_flag, add_recipe_flags, recipe_from
from texelier.errors import InputError
from texelier.files import PathLike
from texelier.formats.gltf.limits import Limits
from texelier.formats.map_set import find_maps
from texelier.formats.obj_stl import is_obj_or_stl, to_glb
from texelier.formats.writing import FORMATS, format_of, save
from texelier.gpu.camera import heading
from texelier.gpu.environment import KEY_HEADING
from texelier.gpu.models import preview_model
from texelier.gpu.previews import Shape, check_picture_size
from texelier.gpu.staging import View
from texelier.outputs import claim_outputs
from texelier.sources.resolving import files_read
from texelier.texture import Texture


def _parse_shape(text: str) -> str | Path:
    if text.lower() in get_args(Shape):
        return text.lower()
    if not text.lower().endswith(MODEL_SUFFIXES):
        choices = ", ".join(get_args(Shape))
        raise argparse.ArgumentTypeError(
            f"invalid choice: {text!r} (choose from {choices}, or a {MODEL_HELP})"
        )
    return Path(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        metavar="NAME|FILE|DIR",
        help=f"{SOURCE_HELP}; a folder of maps, or DIR/NAME for one set in it; a model",
    )
    parser.add_argument("-o", "--output", type=Path, metavar="PNG", help="default: NAME_preview.png")
    parser.add_argument("--size", type=parse_size, default="768", metavar="N|WxH", help="default: 768")
    parser.add_argument(
        "--shape",
        type=_parse_shape,
        metavar="SHAPE|MODEL",
        help=f"{', '.join(get_args(Shape))} or a model's file (default: sphere, or card for a cut-out)",
    )
    add_projection_flags(parser)
    parser.add_argument("--tiles", type=float, metavar="N", help="repeats across a face, or half the sphere")
    parser.add_argument(
        "--relief", type=float, default=1.0, metavar="X", help="how far height moves the surface (default: 1)"
    )
    angles: dict[str, Any] = {"type": float, "nargs": 2, "metavar": ("AZIMUTH", "ELEVATION")}
    parser.add_argument("--camera", **angles, help="where it stands, in degrees to the right and up")
    parser.add_argument("--zoom", type=float, default=1.0, metavar="X", help="magnify (default: 1)")
    parser.add_argument("--light", **angles, help="where the lamp stands (default: -48 42)")
    parser.add_argument(
        "--environment", type=Path, metavar="HDR", help="light with this panorama, not the studio"
    )
    parser.add_argument("--exposure", type=float, default=1.0, metavar="X", help="a factor (default: 1)")
    parser.add_argument("--transparent", action="store_true", help="leave out the floor and background")
    parser.add_argument(
        "--root", type=Path, metavar="DIR", help="also read a model's sidecar files under DIR"
    )
    add_recipe_flags(parser)
    add_density_flag(parser, "to bake a recipe at (default: enough for the picture)")
    add_json_flag(parser)


def _heading(flag: str, angles: list[float]) -> View:
    try:
        return View(*angles)
    except InputError as error:
        raise InputError(f"{flag}: {error}") from None


def _view(args: argparse.Namespace) -> dict[str, Any]:
    """The camera's arguments, checked before anything is baked."""
    view = _heading("--camera", args.camera or [0, 0]).turned(None, None, args.zoom)
    return asdict(view) if args.camera else {"zoom": view.zoom}


def _lighting(args: argparse.Namespace) -> gpu.Lighting:
    changes: dict[str, Any] = {"background": (0, 0, 0, 0)} if args.transparent else {}
    if args.environment:
        changes |= {"environment": gpu.Environment.load(args.environment), "light": None}
    if args.light:
        lamp = _heading("--light", args.light)
        changes["light"] = gpu.Light(heading(lamp.azimuth, lamp.elevation))
        if not args.environment:
            # The studio's main softbox stands where the lamp does, and goes round with it.
            changes["environment_rotation"] = lamp.azimuth - KEY_HEADING[0]
    return gpu.Lighting(exposure=args.exposure, **changes)


def _names_maps(source: str) -> bool:
    path = Path(source)
    return path.is_dir() or (path.name != source and not path.exists() and not path.suffix)


def _refuse(args: argparse.Namespace, subject: str, **flags: bool) -> None:
    for flag, given in flags.items():
        if given:
            raise InputError(f"--{flag} is for {subject}, and {args.source} is not one")


def _refuse_recipe_flags(args: argparse.Namespace) -> None:
    given = {flag: getattr(args, flag) is not None for flag in ("seed", "tile", "density")}
    _refuse(args, "a recipe", **given, set=args.settings)


def _claim(args: argparse.Namespace, name: str, inputs: Iterable[PathLike]) -> Path:
    output: Path = args.output or Path(f"{name}_preview.png")
    claim_outputs([output], [*inputs, *filter(None, [args.environment])])
    return output


def _on_model(args: argparse.Namespace, setting: dict[str, Any]) -> tuple[str, Path, Texture]:
    from texelier.meshes.scene import read_scene
    from texelier.texturing.models import textured_glb

    if args.tiles is not None or args.relief != 1 or args.density is not None:
        raise InputError(
            "a material lies on a model at its real size, with no --tiles, --relief or --density"
        )
    ((name, recipe),) = materials_from([args.source], args)
    options = options_from(args, 512 if max(args.size) <= 256 else 1024 if max(args.size) <= 512 else 2048)
    scene = read_scene(args.shape, root=args.root)
    inputs: list[PathLike] = [*scene.files, *files_read(args.source, recipes=[recipe])]
    output = _claim(args, f"{args.shape.stem}_{name}", inputs)
    return name, output, preview_model(textured_glb(scene, recipe, options), args.size, **setting)


def _picture(args: argparse.Namespace) -> tuple[str, Path, Texture]:
    setting: dict[str, Any] = _view(args) | {"lighting": _lighting(args)}
    # `bake brick -o brick` must not change what `preview brick` means.
    source, is_generator = args.source, args.source in generators()
    is_mesh = is_obj_or_stl(source)
    shows_model = not is_generator and (is_mesh or is_model(source))
    if isinstance(args.shape, Path) and not shows_model:
        return _on_model(args, setting)
    if args.projection or args.unit:
        raise InputError("--projection and --unit are for a material on a model, as with --shape prop.glb")
    if shows_model:
        _refuse_recipe_flags(args)
        _refuse(args, "a material", shape=args.shape, tiles=args.tiles is not None, relief=args.relief != 1)
        name = Path(source).resolve().stem.removesuffix(".model")
        output = _claim(args, name, [source] if is_mesh else model_files(source, root=args.root))
        model = to_glb(source, Limits(), Limits().triangles) if is_mesh else source
        return name, output, preview_model(model, args.size, root=args.root, **setting)
    _refuse(args, "a model", root=args.root)
    if not is_generator and _names_maps(source):
        _refuse_recipe_flags(args)
        found = find_maps(source)
        found.warn_of_skipped()
        output = _claim(args, found.name, found.files.values())
        name, maps = found.name, found.load()
    elif Path(source).is_file() and Path(source).suffix[1:].lower() in (*FORMATS, "jpg"):
        raise InputError(f"{source} is one image; give the folder of a material's maps, or FOLDER/NAME")
    else:
        name, recipe = recipe_from(source, args)
        output = _claim(args, name, files_read(source, recipes=[recipe]))
        side = 512 if max(args.size) <= 384 else 1024 if max(args.size) <= 1024 else 2048
        maps = bake(recipe, side if args.density is None else size_at_density(recipe, args.density))
    picture = gpu.preview(maps, args.size, shape=args.shape, tiles=args.tiles, relief=args.relief, **setting)
    return name, output, picture


def run(args: argparse.Namespace) -> None:
    check_picture_size(args.size)
    if args.output:
        format_of(args.output)
        claim_outputs([args.output], filter(None, [args.environment]))
    name, output, picture = _picture(args)
    save(picture, output)
    adapter = gpu.default_device().name
    if args.json:
        print_json({"name": name, "file": str(output), "size": args.size, "adapter": adapter})
    else:
        print(f"{output}  {args.size[0]}×{args.size[1]}  drawn by {adapter}")

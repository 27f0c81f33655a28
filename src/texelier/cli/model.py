"""`texelier model`: import a glTF, shrink its textures, texture it, or bake maps of its shape."""

import argparse
from collections import Counter
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any, get_args

from texelier.assets.model import Limits, save_model
from texelier.assets.model.importing import limits_for
from texelier.assets.model.inspection import describe_model
from texelier.assets.model.opening import model_files, plan_models
from texelier.assets.model.optimizing import optimize, recoding_for
from texelier.assets.model.store import SUFFIX
from texelier.cli import _model_maps, _model_texture
from texelier.cli._common import add_json_flag, add_threads_flag, print_json, with_progress
from texelier.errors import InputError, unknown_name
from texelier.formats.block_encoding import Quality
from texelier.formats.compression import BASIS_CODECS
from texelier.formats.gltf.recoding import Format
from texelier.outputs import claim_outputs

_LIMITS = [field.name for field in fields(Limits)]


def _parse_limit(text: str) -> tuple[str, int]:
    name, _, number = text.lower().replace("-", "_").partition("=")
    if name not in _LIMITS:
        raise argparse.ArgumentTypeError(unknown_name("limit", name, _LIMITS))
    if not number.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a limit such as images=64")
    return name, int(number)


def _parse_slot(text: str) -> tuple[str, Any]:
    slot, _, value = text.partition("=")
    if not value:
        raise argparse.ArgumentTypeError(f"{text!r} is not a setting such as normal=512 or normal=best")
    return slot, int(value) if value.isdecimal() else value.lower()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    summary = "Compile glTF models into manifests and blobs, with each image prepared for its use."
    compiler = actions.add_parser("import", help=summary, description=summary, allow_abbrev=False)
    compiler.set_defaults(action=_import)
    compiler.add_argument("sources", nargs="+", type=Path, metavar="IN", help="a .glb or .gltf file")
    compiler.add_argument("-o", "--output", type=Path, default=Path(), metavar="DIR", help="default: here")
    compiler.add_argument(
        "--strict", action="store_true", help="admit only small, self-contained runtime content"
    )

    summary = "Remove a model's duplicate images, cap their size and recode each by its role."
    optimizer = actions.add_parser("optimize", help=summary, description=summary, allow_abbrev=False)
    optimizer.set_defaults(action=_optimize)
    optimizer.add_argument("source", type=Path, metavar="IN", help="a .glb or .gltf file")
    optimizer.add_argument("output", type=Path, metavar="OUT", help="the .glb or .gltf file to write")
    optimizer.add_argument(
        "--max-size", "--size", type=int, metavar="N", help="the longest side that an image keeps"
    )
    optimizer.add_argument(
        "--format",
        type=lambda text: text.lower().replace("jpg", "jpeg"),
        choices=get_args(Format),
        help="default: auto, which makes JPEG of opaque colour photos in PNG and loses nothing else",
    )
    optimizer.add_argument(
        "--codec",
        type=str.lower,
        choices=BASIS_CODECS,
        help="one Basis codec for all images (default: etc1s for colour, uastc for the rest)",
    )
    optimizer.add_argument(
        "--quality", type=str.lower, choices=get_args(Quality), default="default", help="of lossy formats"
    )
    for flag, metavar, example in (
        ("size", "SLOT=N", "normal=512"),
        ("quality", "SLOT=Q", "base_color=best"),
    ):
        optimizer.add_argument(
            f"--slot-{flag}",
            type=_parse_slot,
            action="append",
            default=[],
            metavar=metavar,
            help=f"the {flag} of one slot's images, such as {example}",
        )
    add_threads_flag(optimizer)

    bakers = []
    for name, module in (("texture", _model_texture), ("maps", _model_maps)):
        bakers.append(
            actions.add_parser(name, help=module.SUMMARY, description=module.SUMMARY, allow_abbrev=False)
        )
        bakers[-1].set_defaults(action=module.run)
        module.add_arguments(bakers[-1])

    for action in (compiler, optimizer, *bakers):
        action.add_argument("--root", type=Path, metavar="DIR", help="also read sidecar files under DIR")
        action.add_argument(
            "--limit",
            type=_parse_limit,
            action="append",
            default=[],
            metavar="NAME=N",
            help=f"change a limit: {', '.join(_LIMITS)}",
        )
        add_json_flag(action)


def _import(args: argparse.Namespace) -> None:
    sources = list(dict.fromkeys(args.sources))
    name, uses = Counter(source.stem.casefold() for source in sources).most_common(1)[0]
    if uses > 1:
        raise InputError(f"{uses} models would write {name}{SUFFIX}; rename one, or use different folders")
    limits = replace(limits_for(args.strict, None), **dict(args.limit))
    plans, reports = plan_models(sources, limits, args.strict, args.root), []
    # An imported model may be imported again in its place.
    inputs = [file for source in sources for file in model_files(source, limits, args.root)[1:]]
    claim_outputs([args.output / f"{source.stem}{SUFFIX}" for source in sources], inputs)
    for source, plan in with_progress(list(zip(sources, plans, strict=True)), "Importing"):
        model = plan.build()
        manifest, facts = save_model(model, args.output, source.stem), describe_model(model)
        reports.append({"source": str(source), "manifest": str(manifest), **facts})
        if not args.json:
            counts = {
                "triangles": facts["triangles"],
                "textures": len(model.textures),
                "GPU bytes": facts["gpu_bytes"],
            }
            print(manifest, *(f"{label}: {count:,}" for label, count in counts.items()), sep="  ")
    if args.json:
        print_json(reports)


def _image_state(facts: dict[str, Any]) -> str:
    return f"{facts['width']}×{facts['height']} {facts['format']}, {facts['bytes']:,} bytes"


def _optimize(args: argparse.Namespace) -> None:
    by_slot = dict(args.slot_size), dict(args.slot_quality)
    recoding = recoding_for(args.format, args.max_size, args.quality, args.codec, args.threads, *by_slot)
    progress = partial(with_progress, label="Recoding")
    limits = Limits(**dict(args.limit))
    # OUT may be IN, but not one of its sidecars.
    claim_outputs([args.output], model_files(args.source, limits, args.root)[1:])
    report = optimize(args.source, args.output, recoding, limits, args.root, progress)
    if args.json:
        print_json({"source": str(args.source), "file": str(args.output), **report})
        return
    print(args.output)
    for row in report["images"]:
        change = " -> ".join(dict.fromkeys(_image_state(row[when]) for when in ("before", "after")))
        print(f"  {row['image']!r} ({row['role'] or 'unknown use'}): {change}")
        if "note" in row:
            print(f"    {row['note']}")
    for label, key in (("images", "images"), ("file bytes", "file_bytes"), ("GPU bytes", "gpu_bytes")):
        print(f"  {label:<12} {report['before'][key]:,} -> {report['after'][key]:,}")


def run(args: argparse.Namespace) -> None:
    args.action(args)

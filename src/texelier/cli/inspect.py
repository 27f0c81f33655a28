"""`texelier inspect`: what a file holds, what it costs on a GPU, and how far it is from its source."""

import argparse
from pathlib import Path
from typing import Any, get_args

from texelier.cli._common import add_json_flag, print_json
from texelier.cli._encoding import role_sentence
from texelier.errors import InputError
from texelier.formats.inspection import compare, describe
from texelier.formats.reading import load
from texelier.texture.roles import Role


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        help="an image that convert reads, a GLB or glTF file, or an imported model's folder",
    )
    parser.add_argument(
        "--against", metavar="SOURCE", help="add PSNR against SOURCE, or angle error for normals"
    )
    parser.add_argument(
        "--role", type=str.lower, choices=get_args(Role), help="default: what the file or its name says"
    )
    parser.add_argument(
        "--root", type=Path, metavar="DIR", help="also read a model's sidecar files under DIR"
    )
    add_json_flag(parser)


def _texture_report(args: argparse.Namespace) -> dict[str, Any]:
    report = {"file": args.file, **describe(args.file, args.role)}
    if args.against:
        texture = load(args.file, args.role)
        source = load(args.against, texture.role)
        try:
            report |= {"against": args.against, **compare(texture, source)}
        except InputError as error:
            raise InputError(f"cannot compare {args.file} with {args.against}: {error}") from None
    return report


def _texture_rows(report: dict[str, Any]) -> dict[str, object]:
    sides = [report["width"], report["height"], report["depth"]][: {"1": 1, "3": 3}.get(report["kind"][0], 2)]
    size = "×".join(map(str, sides))
    if report["kind"] != "2-D":
        size += f" {report['kind']}" + (f" of {report['layers']}" if report["kind"].endswith("array") else "")
    rows = {
        "size": size,
        "format": ", ".join(
            filter(None, (report["format"].upper(), report["storage"], report["supercompression"]))
        ),
        "role": role_sentence(report["role"], report["role_source"]),
        **{name: report[name] for name in ("wrap", "alpha", "levels")},
        "file bytes": f"{report['file_bytes']:,}",
        "GPU bytes": "unknown" if report["gpu_bytes"] is None else f"{report['gpu_bytes']:,}",
    }
    if "psnr" in report:
        rows["PSNR"] = "infinite: no texel differs" if report["psnr"] is None else f"{report['psnr']:.2f} dB"
    if "mean_angle" in report:
        rows["angle error"] = f"{report['mean_angle']:.2f}° mean, {report['max_angle']:.2f}° at most"
    return rows


def run(args: argparse.Namespace) -> None:
    if args.file.lower().endswith((".glb", ".gltf", ".model.json")) or Path(args.file).is_dir():
        if args.against or args.role:
            raise InputError(f"--against and --role are for images, and {args.file} is not one")
        from texelier.cli._inspect_model import run as inspect_model

        inspect_model(args)
        return
    if args.root:
        raise InputError(f"--root is for a model, and {args.file} is not one")
    report = _texture_report(args)
    if args.json:
        print_json(report)
        return
    print(args.file)
    for label, value in _texture_rows(report).items():
        print(f"  {label:<12} {value}")

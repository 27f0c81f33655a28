"""`texelier model maps`: bake a mesh's position, normal, occlusion, curvature and thickness."""

import argparse
from pathlib import Path

from texelier.assets.model import Limits
from texelier.cli._common import add_threads_flag, parse_count, print_json

SUMMARY = "Bake a model's position, normal, occlusion, curvature and thickness maps."


def _parse_length(text: str) -> float:
    from texelier.lengths import parse_length

    try:
        return parse_length(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="IN", help="a .glb, .gltf, .obj or .stl file")
    parser.add_argument("-o", "--output", type=Path, default=Path(), metavar="DIR", help="default: here")
    parser.add_argument("--size", type=parse_count, default=1024, metavar="N", help="default: 1024")
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=("png", "exr"),
        default="png",
        help="default: png, in 16 bits over the ranges in NAME.maps.json; exr holds the values themselves",
    )
    parser.add_argument(
        "--high", type=Path, metavar="FILE", help="a detailed mesh, whose normals become a tangent-space map"
    )
    parser.add_argument(
        "--distance",
        type=_parse_length,
        metavar="LENGTH",
        help="how far from IN to look for the detailed mesh (default: 5%% of IN's diagonal)",
    )
    parser.add_argument(
        "--samples", type=parse_count, default=64, metavar="N", help="occlusion rays a texel (default: 64)"
    )
    parser.add_argument(
        "--reach",
        type=_parse_length,
        metavar="LENGTH",
        help="of occlusion rays, such as 50cm (default: endless)",
    )
    add_threads_flag(parser)


def run(args: argparse.Namespace) -> None:
    from texelier.meshes.maps import write_mesh_maps

    options = ("size", "high", "samples", "reach", "distance", "format", "root", "threads")
    files = write_mesh_maps(
        args.source,
        args.output,
        limits=Limits(**dict(args.limit)),
        **{key: getattr(args, key) for key in options},
    )
    if args.json:
        print_json({"source": str(args.source), "files": list(map(str, files))})
    else:
        print(*files, sep="\n")

"""`texelier inspect` for a model: its textures, their uses and their GPU bytes."""

import argparse
from collections import defaultdict
from typing import Any

from texelier.assets.model.inspection import describe_model
from texelier.assets.model.opening import open_model
from texelier.cli._common import print_json


def _uses(texture: dict[str, Any]) -> str:
    materials = defaultdict(list)
    for use in texture["uses"]:
        materials[use["slot"]].append(repr(use["material"]))
    return "; ".join(f"{slot.replace('_', ' ')} of {', '.join(names)}" for slot, names in materials.items())


def run(args: argparse.Namespace) -> None:
    report = {"file": args.file, **describe_model(open_model(args.file, root=args.root))}
    if args.json:
        print_json(report)
        return
    print(args.file)
    counts = {name: report[name] for name in ("nodes", "meshes", "triangles", "materials")}
    for label, count in {
        **counts,
        "textures": len(report["textures"]),
        "GPU bytes": report["gpu_bytes"],
    }.items():
        print(f"  {label:<12} {count:,}")
    for texture in report["textures"]:
        kind = f"{texture['alpha']} color" if texture["role"] == "color" else texture["role"]
        kind += f" cut at {texture['cutoff']:g}" * (texture["alpha"] == "mask")
        size = f"{texture['width']}×{texture['height']}"
        print(f"\n  {texture['image']!r}: {size} {kind}, {texture['gpu_bytes']:,} GPU bytes")
        print(f"    {_uses(texture)}")

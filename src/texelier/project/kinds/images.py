"""Images as items, each converted by itself."""

from pathlib import Path, PurePath

from texelier.assets.conversion import Conversion
from texelier.assets.variants import save_variants, variant_names
from texelier.errors import InputError
from texelier.formats.writing import save
from texelier.project.items import Item, ItemPlan
from texelier.project.kinds._options import check_variants, picked
from texelier.project.schema import Options


def _conversion(options: Options) -> Conversion:
    return Conversion(**options | {"format": options.get("format", "ktx2").replace("jpg", "jpeg")})


def check(options: Options) -> None:
    check_variants(options)
    if "grid" in options:
        raise InputError("grid goes with a target")
    _conversion(options)


def _output_name(item: Item) -> str:
    return f"{PurePath(item.source).stem}.{item.options.get('format', 'ktx2').replace('jpeg', 'jpg')}"


def plan(item: Item, root: Path) -> ItemPlan:
    stem = PurePath(item.source).stem
    variants = item.options.get("variants")
    return ItemPlan(
        [item.source], [f"{stem}.png", *variant_names(stem)] if variants else [_output_name(item)]
    )


def make(item: Item, root: Path, into: Path, threads: int) -> None:
    source, encoding = root / item.source, picked(item.options, "codec", "quality", "zstd", "lossy")
    texture, _ = _conversion(item.options).prepare(source)
    if item.options.get("variants"):
        save_variants(
            texture, into / f"{source.stem}.png", threads=threads, **picked(encoding, "quality", "zstd")
        )
    else:
        save(texture, into / _output_name(item), threads=threads, **encoding)

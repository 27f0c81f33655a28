"""glTF models as items: imported into manifests and blobs, or written again with smaller textures."""

from dataclasses import fields, replace
from pathlib import Path, PurePath
from urllib.parse import unquote

from texelier.assets.model import Limits, import_model, optimize_model, save_model
from texelier.assets.model.importing import limits_for
from texelier.assets.model.opening import sidecars
from texelier.assets.model.optimizing import recoding_for
from texelier.assets.model.store import SUFFIX
from texelier.errors import check_choice
from texelier.formats.gltf.document import Document
from texelier.project.entries import relative
from texelier.project.items import Item, ItemPlan
from texelier.project.kinds._options import picked, refuse
from texelier.project.schema import Options

_RECODING = ("format", "max_size", "quality", "codec", "slot_size", "slot_quality")


def _optimizes(options: Options) -> bool:
    return bool(options["action"] == "optimize" if "action" in options else picked(options, *_RECODING))


def _limits(options: Options) -> Limits:
    changes = {name.lower().replace("-", "_"): value for name, value in options.get("limit", {}).items()}
    for name in changes:
        check_choice("limit", name, (field.name for field in fields(Limits)))
    return replace(limits_for(options.get("strict", False), None), **changes)


def _recoding(options: Options) -> Options:
    return picked(options, *_RECODING) | ({"format": "jpeg"} if options.get("format") == "jpg" else {})


def _sidecar_root(options: Options, root: Path) -> Path | None:
    return root / options["root"] if "root" in options else None


def check(options: Options) -> None:
    check_choice("action", options.get("action", "import"), ("import", "optimize"))
    _limits(options)
    if _optimizes(options):
        refuse(options, ["strict"], "this optimizes")
        recoding_for(**_recoding(options))
    else:
        refuse(options, _RECODING, "this imports")


def _output_name(item: Item) -> str:
    return PurePath(item.source).stem + (".glb" if _optimizes(item.options) else SUFFIX)


def _sidecar_name(uri: str, path: Path, source: str, root: Path) -> str:
    """The path as the model spells it, which also leads to the file where links were not copied."""
    names = [relative(Path(source).parent / name.replace("\\", "/"), root) for name in (unquote(uri), uri)]
    return next((name for name in names if (root / name).resolve() == path), relative(path, root))


def plan(item: Item, root: Path) -> ItemPlan:
    document = Document(root / item.source, _limits(item.options), _sidecar_root(item.options, root))
    names = [_sidecar_name(uri, path, item.source, root) for uri, path in sidecars(document).items()]
    return ItemPlan(list(dict.fromkeys([item.source, *names])), [_output_name(item)])


def make(item: Item, root: Path, into: Path, threads: int) -> None:
    options, source = item.options, root / item.source
    limits, folder = _limits(options), _sidecar_root(options, root)
    if _optimizes(options):
        path = into / _output_name(item)
        optimize_model(source, path, limits=limits, root=folder, threads=threads, **_recoding(options))
    else:
        model = import_model(source, strict=options.get("strict", False), limits=limits, root=folder)
        save_model(model, into, source.stem)

"""glTF models as items: imported into manifests and blobs, or written again with smaller textures."""

from pathlib import Path, PurePath

from texelier.assets.model import import_model, optimize_model, save_model
from texelier.assets.model.optimizing import recoding_for
from texelier.assets.model.store import SUFFIX
from texelier.formats.gltf.document import Document
from texelier.project.items import Item, ItemPlan
from texelier.project.kinds._models import limits_of, model_inputs, reading
from texelier.project.kinds._options import picked, refuse
from texelier.project.schema import Options

_RECODING = ("format", "max_size", "quality", "codec", "slot_size", "slot_quality")


def _optimizes(options: Options) -> bool:
    return bool(options["action"] == "optimize" if "action" in options else picked(options, *_RECODING))


def _recoding(options: Options) -> Options:
    return picked(options, *_RECODING) | ({"format": "jpeg"} if options.get("format") == "jpg" else {})


def check(options: Options) -> None:
    limits_of(options)
    if _optimizes(options):
        refuse(options, ["strict"], "this optimizes")
        recoding_for(**_recoding(options))
    else:
        refuse(options, _RECODING, "this imports")


def _output_name(item: Item) -> str:
    return PurePath(item.source).stem + (".glb" if _optimizes(item.options) else SUFFIX)


def plan(item: Item, root: Path) -> ItemPlan:
    document = Document(root / item.source, **reading(item.options, root))
    return ItemPlan(model_inputs(item.source, document, root), [_output_name(item)])


def make(item: Item, root: Path, into: Path, threads: int) -> None:
    options, source = item.options, root / item.source
    if _optimizes(options):
        path = into / _output_name(item)
        optimize_model(source, path, threads=threads, **reading(options, root), **_recoding(options))
    else:
        model = import_model(source, strict=options.get("strict", False), **reading(options, root))
        save_model(model, into, source.stem)

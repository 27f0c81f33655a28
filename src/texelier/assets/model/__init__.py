"""glTF models: import them with their textures prepared, store them by hash, and shrink their files."""

from texelier.assets.model.importing import import_model
from texelier.assets.model.model import Model, Node, Primitive
from texelier.assets.model.optimizing import optimize_model
from texelier.assets.model.store import load_model, save_model
from texelier.formats.gltf.limits import Limits

__all__ = [
    "Limits",
    "Model",
    "Node",
    "Primitive",
    "import_model",
    "load_model",
    "optimize_model",
    "save_model",
]

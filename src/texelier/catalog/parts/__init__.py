"""What several generators share. The names in `__all__` are for your own generators too."""

from texelier.catalog.parts.cutouts import overlay
from texelier.catalog.parts.leaves import leaf_blade
from texelier.catalog.parts.petals import petal_blade

__all__ = [
    "leaf_blade", "overlay", "petal_blade",
]  # fmt: skip

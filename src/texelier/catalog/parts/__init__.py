"""What several generators share. The names in `__all__` are for your own generators too."""

from texelier.catalog.parts.corrosion import rusted
from texelier.catalog.parts.cutouts import NOTHING, backlit, overlay
from texelier.catalog.parts.foliage import leaf_skin, leaf_stalk
from texelier.catalog.parts.grass import Strap, tuft
from texelier.catalog.parts.leaves import leaf_blade, pinnate_blade
from texelier.catalog.parts.masonry import Outline, bedded, mortar, outline
from texelier.catalog.parts.petals import petal_blade
from texelier.catalog.parts.venules import Blade

__all__ = [
    "NOTHING", "Blade", "Outline", "Strap", "backlit", "bedded", "leaf_blade", "leaf_skin", "leaf_stalk",
    "mortar", "outline", "overlay", "petal_blade", "pinnate_blade", "rusted", "tuft",
]  # fmt: skip

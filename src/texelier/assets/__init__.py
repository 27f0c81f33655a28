"""Assets as a running program asks for them: by name, in the variant that suits its device."""

from texelier.assets.loader import Loader
from texelier.assets.selection import Variant
from texelier.assets.variants import save_variants

__all__ = ["Loader", "Variant", "save_variants"]

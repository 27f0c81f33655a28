"""Materials for running programs: background baking, one-call materials and animation.

This is also the public home of the bake cache's classes.
"""

from texelier.baking.cache import Cache, FileStore, MemoryStore, Store, pack_entry, unpack_entry
from texelier.live.baker import Baker
from texelier.live.curves import animate, ease_in, ease_in_out, ease_out, linear, stepped
from texelier.live.jobs import Job
from texelier.live.materials import AnimatedMaterial, LiveMaterial

__all__ = [
    "AnimatedMaterial",
    "Baker",
    "Cache",
    "FileStore",
    "Job",
    "LiveMaterial",
    "MemoryStore",
    "Store",
    "animate",
    "ease_in",
    "ease_in_out",
    "ease_out",
    "linear",
    "pack_entry",
    "stepped",
    "unpack_entry",
]

"""Keep baked maps for the next request, in memory, in files or in a store of your own."""

from texelier.baking.cache.entries import pack_entry, unpack_entry
from texelier.baking.cache.file_store import FileStore
from texelier.baking.cache.lookup import Cache
from texelier.baking.cache.stores import MemoryStore, Store

__all__ = ["Cache", "FileStore", "MemoryStore", "Store", "pack_entry", "unpack_entry"]

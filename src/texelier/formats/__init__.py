"""Bytes in and out: image files, GPU containers and block compression. Codec libraries load on first use."""

from texelier.formats.compression import compress, decompress
from texelier.formats.reading import load
from texelier.formats.writing import encode, save, save_maps

__all__ = ["compress", "decompress", "encode", "load", "save", "save_maps"]

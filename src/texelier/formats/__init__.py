"""Bytes in and out: image files, GPU containers and block compression. Codec libraries load on first use."""

from texelier.formats.reading import load
from texelier.formats.writing import encode, save

__all__ = ["encode", "load", "save"]

"""Bytes in and out: image files, GPU containers and block compression. Codec libraries load on first use."""

from texelier.formats.compression import compress as compress
from texelier.formats.compression import decompress as decompress
from texelier.formats.reading import load as load
from texelier.formats.writing import encode as encode
from texelier.formats.writing import save as save

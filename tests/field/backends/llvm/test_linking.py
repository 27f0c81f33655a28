"""Code reaches its constants by a 32-bit offset, and LLVM aborts the process if they are further apart."""

import ctypes
import mmap
import platform
import struct
import sys
from functools import cache

import numpy as np
import pytest

import texelier as tx
from texelier.field.backends import cpu
from texelier.field.backends.llvm import jit

MEGABYTE = 1 << 20
X86_64 = ("x86_64", "AMD64")
SHT_RELA, R_X86_64_64 = 4, 1


def kernel_giving_its_table(number, table_bytes, code_bytes):
    padding = f"[{table_bytes} x i8]"
    return f"""@table = private constant {{ i32, {padding} }} {{ i32 {number}, {padding} zeroinitializer }}
        define ptr @KERNEL() prefix [{code_bytes} x i8] zeroinitializer {{ ret ptr @table }}"""


@pytest.mark.skipif(not jit._HAS_JITLINK, reason="without JITLink, code holds whole addresses")
def test_a_kernel_lies_beside_its_constants_whatever_else_the_process_maps():
    held = []
    for number in range(8):
        # A large part needs new pages, while a small one would fit in what an earlier kernel left.
        sizes = (16, MEGABYTE) if number % 2 else (MEGABYTE, 16)
        code = jit.load_function(kernel_giving_its_table(number, *sizes))
        table = ctypes.CFUNCTYPE(ctypes.c_void_p)(code)()
        assert ctypes.c_int32.from_address(table).value == number
        assert abs(code - table) < 2 * MEGABYTE
        held += [mmap.mmap(-1, MEGABYTE) for _ in range(32)]


def relocation_types(elf):
    assert elf[:4] == b"\x7fELF"
    (table,), (count,) = struct.unpack_from("<Q", elf, 0x28), struct.unpack_from("<H", elf, 0x3C)
    sections = [struct.unpack_from("<4xI16xQQ", elf, table + 64 * index) for index in range(count)]
    entries = b"".join(elf[start : start + size] for kind, start, size in sections if kind == SHT_RELA)
    return {kind for (kind,) in struct.iter_unpack("<8xI12x", entries)}


@pytest.fixture
def compiled_without_jitlink(monkeypatch):
    """The objects that are linked in the way that Windows does it, here too."""
    objects, link = [], jit._link
    linker = cache(jit._linker.__wrapped__)
    monkeypatch.setattr(jit, "_HAS_JITLINK", False)
    monkeypatch.setattr(jit, "_linker", linker)
    monkeypatch.setattr(jit, "_addresses", {})
    monkeypatch.setattr(jit, "_link", lambda name, code: objects.append(code) or link(name, code))
    monkeypatch.setattr(cpu, "_compiled", {})
    return objects


@pytest.mark.skipif(sys.platform == "darwin" or platform.machine() not in X86_64, reason="reads x86-64 ELF")
def test_without_jitlink_code_holds_only_whole_addresses(request):
    # This leaves the other kind of object in the cache, under the same source.
    expected = tx.bake("brick", 32)
    objects = request.getfixturevalue("compiled_without_jitlink")
    for name, texture in tx.bake("brick", 32).textures().items():
        np.testing.assert_array_equal(texture.levels[0], expected.textures()[name].levels[0])
    assert set().union(*map(relocation_types, objects)) == {R_X86_64_64}

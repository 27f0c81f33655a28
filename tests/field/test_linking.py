"""Code reaches its constants by a 32-bit offset, and LLVM aborts the process if they are further apart."""

import ctypes
import mmap

from texelier.field.backends.jit import load_function

MEGABYTE = 1 << 20


def kernel_giving_its_table(number, table_bytes, code_bytes):
    padding = f"[{table_bytes} x i8]"
    return f"""@table = private constant {{ i32, {padding} }} {{ i32 {number}, {padding} zeroinitializer }}
        define ptr @KERNEL() prefix [{code_bytes} x i8] zeroinitializer {{ ret ptr @table }}"""


def test_a_kernel_lies_beside_its_constants_whatever_else_the_process_maps():
    held = []
    for number in range(8):
        # A large part needs new pages, while a small one would fit in what an earlier kernel left.
        sizes = (16, MEGABYTE) if number % 2 else (MEGABYTE, 16)
        code = load_function(kernel_giving_its_table(number, *sizes))
        table = ctypes.CFUNCTYPE(ctypes.c_void_p)(code)()
        assert ctypes.c_int32.from_address(table).value == number
        assert abs(code - table) < 2 * MEGABYTE
        held += [mmap.mmap(-1, MEGABYTE) for _ in range(32)]

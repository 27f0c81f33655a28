import os
import subprocess
import sys
import threading

import numpy as np
import pytest

from texelier import field as f
from texelier.field.backends.cpu import Cancelled, CpuBackend
from texelier.field.backends.planes import empty_plane
from texelier.field.program import Program

WAVES = Program({"out": f.materialize(f.sin(f.texel_uv().radius * 40))})


def test_a_cancelled_back_end_stops():
    backend = CpuBackend(2)
    backend.cancel()
    with pytest.raises(Cancelled):
        WAVES.run(backend, (64, 64))


def test_the_caller_does_all_the_rows_when_no_thread_starts(monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    expected = WAVES.run(CpuBackend(1), (900, 700))["out"]
    monkeypatch.setattr(threading.Thread, "start", refuse)
    np.testing.assert_array_equal(WAVES.run(CpuBackend(4), (900, 700))["out"], expected)


def test_memory_is_reused_only_after_its_last_view_is_gone():
    plane = empty_plane(331, 217, "int32")
    address, view = plane.ctypes.data, memoryview(plane[5:].view(np.uint8))
    del plane
    other = empty_plane(331, 217, "int32")
    assert other.ctypes.data != address
    del view
    assert empty_plane(331, 217, "int32").ctypes.data == address


SCRIPT = """
from texelier import field
from texelier.field.backends.llvm import jit
compile_object = jit.compile_object
jit.compile_object = lambda source: print("compiled") or compile_object(source)
print(field.render(field.texel_uv().u * 4, (2, 1)))
"""


def test_kernels_are_kept_on_disk_and_a_damaged_one_is_compiled_again(tmp_path):
    def run(folder=tmp_path):
        environment = os.environ | {"TEXELIER_CACHE_DIR": str(folder)}
        return subprocess.check_output([sys.executable, "-c", SCRIPT], env=environment, text=True)

    # The pass, and the function that runs passes in order.
    both_compiled = "compiled\ncompiled\n[[1. 3.]]\n"
    assert run() == both_compiled
    assert run() == "[[1. 3.]]\n"
    kernel, _ = (tmp_path / "kernels").iterdir()
    kernel.write_bytes(kernel.read_bytes()[:-9] + b"123456789")
    assert run() == "compiled\n[[1. 3.]]\n"
    assert run(kernel / "not a folder") == both_compiled


OTHER_CPU = """
import hashlib, sys
import texelier as tx
from texelier.field.backends.llvm import jit
jit._host()
if sys.argv[1:]:
    jit._host = lambda: ("generic", "")
    jit.has_512_bit_registers = lambda: sys.argv[1] == "32"
    from texelier.field.backends.llvm.writer import LANES
    assert LANES == int(sys.argv[1])
maps = [tx.bake(name, (75, 40)) for name in ("brick", "spark")]
print([hashlib.sha256(t.levels[0]).hexdigest() for m in maps for t in m.textures().values()])
"""


def test_code_for_the_plainest_cpu_gives_the_same_bytes_at_both_vector_widths():
    here, narrow, wide = (
        subprocess.check_output([sys.executable, "-c", OTHER_CPU, *lanes]) for lanes in ([], ["16"], ["32"])
    )
    assert here == narrow == wide


WITHOUT_MACHINE_CODE = """
import hashlib, sys, warnings
{sabotage}
import texelier as tx
from texelier.live import Baker
warnings.simplefilter("always", RuntimeWarning)
with Baker() as baker:
    maps = [tx.bake("spark", (24, 16)).with_mips(), baker.submit("spark", 16).result()]
print([hashlib.sha256(level).hexdigest() for m in maps for t in m.textures().values() for level in t.levels])
"""
REFUSING = """
from llvmlite import binding
def refuse(*_, **__):
    raise {}("not allowed")
binding.{} = refuse
"""


@pytest.mark.parametrize(
    "sabotage",
    [
        "sys.modules['llvmlite'] = None",
        REFUSING.format("OSError", "check_jit_execution"),
        REFUSING.format("RuntimeError", "create_lljit_compiler = binding.create_mcjit_compiler"),
    ],
    ids=["no llvmlite", "no executable memory", "no linker"],
)
def test_without_machine_code_the_same_maps_come_with_one_warning(sabotage):
    def run(sabotage):
        script = WITHOUT_MACHINE_CODE.format(sabotage=sabotage)
        return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)

    compiled, fallen_back = run(""), run(sabotage)
    assert fallen_back.stdout == compiled.stdout
    assert (compiled.stderr, fallen_back.stderr.count("machine code cannot run here")) == ("", 1)

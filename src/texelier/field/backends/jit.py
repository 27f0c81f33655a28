"""Turn LLVM IR into a function for this CPU. Machine code is kept on disk for the next process."""

import hashlib
from contextlib import suppress
from functools import cache
from threading import Lock
from typing import Any

import llvmlite
from llvmlite import binding as llvm

from texelier.errors import TexelierError
from texelier.files import cache_folder, read_file, write_file

_MOST_FILES, _LARGEST_FILE = 2000, 1 << 26
_lock = Lock()
# Code is unloaded when its library goes, so these stay for the life of the process.
_libraries: dict[str, Any] = {}


@cache
def _host() -> tuple[str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def has_512_bit_registers() -> bool:
    return "+avx512f" in _host()[1].split(",")


def _machine() -> Any:
    cpu, features = _host()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(
        cpu=cpu, features=features, opt=1, reloc="pic", codemodel="small", jit=True
    )


@cache
def _linker() -> Any:
    # JITLink gives a kernel one block. The older linker may part its code and constants by more than the
    # 2 GB that an offset reaches, and then aborts the process.
    return llvm.create_lljit_compiler(_machine(), use_jit_link=True)


def compile_object(source: str) -> bytes:
    machine = _machine()
    module = llvm.parse_assembly(source, llvm.create_context())
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    return bytes(machine.emit_object(module))


def _object_code(name: str, source: str) -> bytes:
    """Each file is a SHA-256 and then the code. The cache only saves time, so its failures are ignored."""
    folder = cache_folder() / "kernels"
    with suppress(TexelierError):
        stored = read_file(folder / name, _LARGEST_FILE)
        if hashlib.sha256(name.encode() + stored[32:]).digest() == stored[:32]:
            return stored[32:]
    code = compile_object(source.replace("@KERNEL", f"@{name}"))
    with suppress(OSError):
        write_file(folder / name, hashlib.sha256(name.encode() + code).digest() + code)
        if len(files := list(folder.iterdir())) > _MOST_FILES:
            for old in sorted(files, key=lambda file: file.stat().st_mtime)[: _MOST_FILES // 2]:
                old.unlink()
    return code


def load_function(source: str) -> int:
    """The address of the function `KERNEL` in `source`."""
    with _lock:
        identity = "\n".join([llvmlite.__version__, llvm.get_process_triple(), *_host(), source])
        name = f"kernel_{hashlib.sha256(identity.encode()).hexdigest()[:32]}"
        if name not in _libraries:
            library = llvm.JITLibraryBuilder().add_object_img(_object_code(name, source))
            # A CPU without a floor instruction calls the C library's.
            _libraries[name] = library.add_current_process().export_symbol(name).link(_linker(), name)
        return int(_libraries[name][name])

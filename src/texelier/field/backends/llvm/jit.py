"""The JIT: LLVM IR to a function for this CPU. Machine code is kept on disk for the next process."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import llvmlite
from llvmlite import binding as llvm

from texelier.errors import TexelierError
from texelier.files import cache_folder, read_file, write_file
from texelier.forking import lock_that_delays_forks

Facts = tuple[int, ...]
"""What a caller must know of a function, and could only tell by generating it again."""
Generate = Callable[[], tuple[str, Facts]]

_FILE_FORMAT = "2"
_MOST_FILES, _LARGEST_FILE = 2000, 1 << 26
# Code reaches its constants by a 32-bit offset, and LLVM aborts the process if they lie over 2 GB apart.
# JITLink gives a kernel one block. Windows has only MCJIT, which may part them, so there the code holds
# whole addresses.
_HAS_JITLINK = sys.platform != "win32"
_lock = lock_that_delays_forks()
# Code is unloaded when its library goes, so these stay for the life of the process.
_libraries: list[Any] = []
_addresses: dict[str, tuple[int, Facts]] = {}


@cache
def _host() -> tuple[str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def has_512_bit_registers() -> bool:
    return "+avx512f" in _host()[1].split(",")


def _target() -> tuple[str, str, str]:
    """The triple, which names the object format, then the relocation model and the code model."""
    triple = llvm.get_process_triple()
    if _HAS_JITLINK:
        return triple, "pic", "small"
    # MCJIT loads ELF, and not Windows's own COFF.
    return triple + ("-elf" if sys.platform == "win32" else ""), "static", "large"


def _machine() -> Any:
    (cpu, features), (triple, relocation, code_model) = _host(), _target()
    if "+avx2" in features.split(","):
        # For AMD, LLVM would take each gather apart, which runs no faster and takes far longer to compile.
        features += ",+fast-gather"
    return llvm.Target.from_triple(triple).create_target_machine(
        cpu=cpu, features=features, opt=1, reloc=relocation, codemodel=code_model, jit=True
    )


@cache
def _linker() -> Any:
    # LLVM would abort, or the first call crash, where a process may not make memory executable.
    llvm.check_jit_execution()
    if _HAS_JITLINK:
        return llvm.create_lljit_compiler(_machine(), use_jit_link=True)
    return llvm.create_mcjit_compiler(llvm.parse_assembly("", llvm.create_context()), _machine())


def _link(name: str, code: bytes) -> int:
    linker = _linker()
    if not _HAS_JITLINK:
        linker.add_object_file(llvm.ObjectFileRef.from_data(code))
        linker.finalize_object()
        return int(linker.get_function_address(name))
    # A CPU without a floor instruction calls the C library's.
    builder = llvm.JITLibraryBuilder().add_object_img(code).add_current_process()
    _libraries.append(builder.export_symbol(name).link(linker, name))
    return int(_libraries[-1][name])


def compile_object(source: str) -> bytes:
    machine = _machine()
    module = llvm.parse_assembly(source, llvm.create_context())
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    return bytes(machine.emit_object(module))


def _object_code(name: str, generate: Generate) -> tuple[bytes, Facts]:
    """A file is a SHA-256, a line of facts, then the code. The cache only saves time, so it may fail."""
    folder = cache_folder() / "kernels"
    with suppress(TexelierError):
        stored = read_file(folder / name, _LARGEST_FILE)
        if hashlib.sha256(name.encode() + stored[32:]).digest() == stored[:32]:
            line, _, code = stored[32:].partition(b"\n")
            return code, tuple(map(int, line.split()))
    source, facts = generate()
    code = compile_object(source.replace("@KERNEL", f"@{name}"))
    content = b" ".join(b"%d" % fact for fact in facts) + b"\n" + code
    with suppress(OSError):
        write_file(folder / name, hashlib.sha256(name.encode() + content).digest() + content)
        if len(files := list(folder.iterdir())) > _MOST_FILES:
            for old in sorted(files, key=lambda file: file.stat().st_mtime)[: _MOST_FILES // 2]:
                old.unlink()
    return code, facts


def load_generated(key: str, generate: Generate) -> tuple[int, Facts]:
    """The address of the function `KERNEL` in the source that `generate` gives, and its facts.

    `key` must tell apart all that `generate` may give, which is then called only if no code is cached.
    """
    with _lock:
        identity = "\n".join([_FILE_FORMAT, llvmlite.__version__, *_target(), *_host(), key])
        name = f"kernel_{hashlib.sha256(identity.encode()).hexdigest()[:32]}"
        if name not in _addresses:
            code, facts = _object_code(name, generate)
            _addresses[name] = _link(name, code), facts
        return _addresses[name]


def load_function(source: str) -> int:
    """The address of the function `KERNEL` in `source`."""
    return load_generated(source, lambda: (source, ()))[0]

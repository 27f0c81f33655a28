"""Cached machine code is found by a key, so kernels with one key must have one IR."""

import shutil
from pathlib import Path

import pytest

from texelier import field as f
from texelier.field.backends.llvm import keys
from texelier.field.backends.llvm.ir import translate
from texelier.field.image import materialize_together, source_image
from texelier.field.program import Program

U, V = f.texel_uv().u, f.texel_uv().v
A, B = source_image("a"), source_image("b")


def kernel(*values, storage="float32"):
    images = materialize_together([(value, storage) for value in values])
    return Program({str(index): image for index, image in enumerate(images)}).kernels[-1]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (kernel(U + 1), kernel(U + 2)),
        (kernel(U * 0.0), kernel(U * -0.0)),
        (kernel(U - V), kernel(V - U)),
        (kernel(U, U + V), kernel(U + V, U)),
        (kernel(U, storage="uint8"), kernel(U, storage="uint16")),
        (kernel(A.near(1)), kernel(A.near(1, wrap="clamp"))),
        (kernel(A.near() + A.near(1)), kernel(A.near() + B.near(1))),
        (kernel(source_image("a", "uint8").near()), kernel(source_image("a", "uint16").near())),
        (kernel(f.variable("a") * U + f.variable("a")), kernel(f.variable("a") * U + f.variable("b"))),
        (kernel(f.loop(3, lambda i, x: x + i, U)), kernel(f.loop(3, lambda i, x: x + x, U))),
    ],
)
def test_other_ir_has_another_key(first, second):
    assert translate(first) != translate(second)
    assert keys.kernel_key(first) != keys.kernel_key(second)


def test_the_names_of_variables_and_images_count_for_neither():
    first, second = kernel(A.near() * f.variable("a")), kernel(B.near() * f.variable("b"))
    assert (translate(first), keys.kernel_key(first)) == (translate(second), keys.kernel_key(second))


def test_an_edit_to_the_compiler_outdates_its_code(tmp_path):
    copy = shutil.copytree(Path(f.__file__).parent, tmp_path / "field")
    assert keys._compiler_digest(copy) == keys._COMPILER
    with (copy / "backends/llvm/ir.py").open("a") as file:
        file.write("EDITED = True\n")
    assert keys._compiler_digest(copy) != keys._COMPILER

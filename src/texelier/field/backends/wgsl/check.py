"""Try each adapter on a small bake whose answer is known, since a driver can be wrong and report nothing."""

from collections.abc import Callable
from typing import Any

import numpy as np

from texelier.field.backends.reference import ReferenceBackend
from texelier.field.backends.wgsl.device import GpuError, SafeDevice
from texelier.field.control import loop, when
from texelier.field.coordinates import TEXEL_X, TEXEL_Y, texel_uv
from texelier.field.expression import floor, sqrt, variable
from texelier.field.hashing import scramble
from texelier.field.image import materialize, materialize_together, source_image
from texelier.field.kernel import Backend
from texelier.field.program import Program

# Neither square nor whole workgroups.
_SIZE = 13, 10
_verdicts: dict[tuple[str, str], bool] = {}


def check_once(device: SafeDevice, subject: str, agrees: Callable[[], bool]) -> None:
    """Refuse an adapter on which `agrees` is false. It is asked once for each adapter and `subject`."""
    info = device.raw.adapter.info
    key = repr(sorted(info.items())), subject
    if key not in _verdicts:
        _verdicts[key] = agrees()
    if not _verdicts[key]:
        raise GpuError(
            f"{device.name} ({info['backend_type']}) got the {subject} of a test bake wrong; "
            "bake on the CPU, or update its driver"
        )


def _known_program() -> Program:
    """Two passes with every kind of storage, read and control flow, and no value near a rounding edge."""
    uv, word = texel_uv(), scramble(TEXEL_X, TEXEL_Y + variable("seed", "int"))
    ramp = sqrt(uv.u) * variable("gain") + floor((TEXEL_Y + 3.0) / 3) / (uv.v + 1)
    floats, words, shorts, octets = materialize_together(
        [(ramp, "float32"), (word, "int32"), (word >> 7, "uint16"), (word // 5, "uint8")]
    )
    total = loop(
        variable("steps", "int"), lambda step, total: total * 3 + shorts.near(step, -2), octets.near(-1, 1)
    )
    mixed = when(TEXEL_Y < 6, total ^ words.near(5, 5, "clamp"), total)
    slope = floats.near(1, 0) + floats.near(0, -1, "clamp") * source_image("given").near()
    return Program({"words": materialize(mixed, storage="int32"), "floats": materialize(slope)})


def passes_agree(backend: Backend[Any]) -> bool:
    """Whether `backend` gives the reference's whole numbers exactly, and its floats closely."""
    program, given = _known_program(), np.linspace(1, 2, 12, dtype=np.float32).reshape(3, 4)
    found, wanted = (
        program.run(each, _SIZE, {"seed": 7, "steps": 3, "gain": 0.75}, {"given": given})
        for each in (backend, ReferenceBackend())
    )
    same_words = np.array_equal(np.asarray(found["words"]), wanted["words"])
    return same_words and np.allclose(np.asarray(found["floats"]), wanted["floats"], rtol=1e-4)

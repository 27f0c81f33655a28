"""Index data: triangle lists, and sequences of any other kind. A damaged stream raises `IndexError`."""

from array import array
from collections import deque

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError

_WRAP, _LONGEST_VARINT = 0xFFFFFFFF, 5
_TABLE_BYTES, _SEQUENCE_TAIL = 16, 4


def _check_header(content: bytes, wanted: int, kind: str) -> None:
    if content[0] != wanted:
        raise InputError(f"meshopt {kind} start with the byte {wanted:#04x}, not {content[0]:#04x}")


class _Extras:
    """The bytes that triangles read when their code is not enough."""

    def __init__(self, content: bytes) -> None:
        self.content, self.at, self.last = content, 0, 0

    def byte(self) -> int:
        self.at += 1
        return self.content[self.at - 1]

    def step(self, difference: int) -> int:
        self.last = self.last + difference & _WRAP
        return self.last

    def index(self) -> int:
        value = 0
        for place in range(_LONGEST_VARINT):
            value |= ((byte := self.byte()) & 127) << 7 * place
            if byte < 128:
                return self.step((value & _WRAP) >> 1 ^ -(value & 1))
        raise IndexError


def decode_triangles(content: bytes, count: int) -> NDArray[np.uint32]:
    """Each triangle is told by the edges and vertices of those just before it, so this is one loop."""
    _check_header(content, 0xE1, "triangles")
    if count % 3:
        raise InputError(f"a count of {count:,} is not whole triangles")
    codes_end = 1 + count // 3
    if len(content) < codes_end + _TABLE_BYTES:
        raise IndexError
    extras, table = _Extras(content[codes_end:-_TABLE_BYTES]), content[-_TABLE_BYTES:]
    edges: deque[tuple[int, int]] = deque(maxlen=16)
    vertices: deque[int] = deque(maxlen=16)
    indices, fresh = array("I"), 0

    for code in content[1:codes_end]:
        low = code & 15
        if code < 0xF0:
            a, b = edges[code >> 4]
            if 0 < low < 13:
                c = vertices[low]
            else:
                if low:
                    c = extras.index() if low == 15 else extras.step(1 if low == 14 else -1)
                else:
                    c, fresh = fresh, fresh + 1
                vertices.appendleft(c)
        else:
            pair = table[low] if low < 14 else extras.byte()
            if low >= 14 and not pair:
                fresh = 0
            corners, added = [], []
            for source in (15 if low == 15 else 0, pair >> 4, pair & 15):
                if 0 < source < 15:
                    corners.append(vertices[source - 1])
                else:
                    corners.append(extras.index() if source else fresh)
                    added.append(corners[-1])
                    fresh += not source
            a, b, c = corners
            vertices.extendleft(added)
            edges.appendleft((b, a))
        edges.extendleft(((c, b), (a, c)))
        indices.extend((a, b, c))
    if extras.at != len(extras.content):
        raise IndexError
    return np.frombuffer(indices, np.uint32)


def decode_sequence(content: bytes, count: int) -> NDArray[np.uint32]:
    """Each index is a varint: a step from the last index of one of two runs, which its lowest bit picks."""
    _check_header(content, 0xD1, "indices")
    stream = np.frombuffer(content, np.uint8)[1:-_SEQUENCE_TAIL]
    ends = np.flatnonzero(stream < 128) + 1
    lengths = np.diff(ends, prepend=0)
    if len(ends) != count or ends[-1] != len(stream) or lengths.max() > _LONGEST_VARINT:
        raise IndexError
    values = np.zeros(count, np.uint32)
    for place in range(lengths.max()):
        longer = lengths > place
        values[longer] |= (stream[(ends - lengths)[longer] + place] & 127).astype(np.uint32) << 7 * place
    steps, in_second = values >> 2 ^ -(values >> 1 & 1), (values & 1).astype(bool)
    for run in (in_second, ~in_second):
        values[run] = steps[run].cumsum(dtype=np.uint32)
    return values

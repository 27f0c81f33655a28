"""Vertex data: each byte of an element is coded apart, as differences in groups of 16.

Where a group starts depends on all before it, so a plain loop finds the groups, and NumPy unpacks them.
A damaged stream raises `IndexError`.
"""

from array import array
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelier.errors import InputError

Bytes = NDArray[np.uint8]

_GROUP, _GROUPS_AT_ONCE = 16, 1 << 16
_LEAST_TAILS = {0xA0: 32, 0xA1: 24}
# The bits of each difference, by a group's two header bits. Version 1 has controls 0 to 3 for each byte.
_ZEROS, _LITERAL, _VERSION_0 = 2, 3, 4
_WIDTHS = {0: (0, 1, 2, 4), 1: (1, 2, 4, 8), _VERSION_0: (0, 2, 4, 8)}
_HEADERS = {
    control: [bytes(widths[byte >> shift & 3] for shift in (0, 2, 4, 6)) for byte in range(256)]
    for control, widths in _WIDTHS.items()
}
# For each width, the fields of every byte. Only single bits run from the lowest up.
_FIELDS = {
    width: (np.arange(256)[:, None] >> np.array(shifts) & (1 << width) - 1).astype(np.uint8)
    for width, shifts in {1: range(8), 2: (6, 4, 2, 0), 4: (4, 0), 8: (0,)}.items()
}


def _group_lengths(stream: Bytes, width: int) -> bytes:
    """The length of a group of this width, were it to start at each byte. A field of all ones adds a byte."""
    escapes = (_FIELDS[width] == (1 << width) - 1).sum(axis=1, dtype=np.uint8)[stream]
    lengths = np.full(len(stream), 2 * width, np.uint8)
    for step in range(2 * width):
        lengths[: len(stream) - step] += escapes[step:]
    return lengths.tobytes()


def _find_groups(content: bytes, count: int, stride: int, block: int) -> tuple[NDArray[Any], Bytes, int]:
    """Where each group starts, its width, and where the last one ends."""
    stream, has_controls = np.frombuffer(content, np.uint8), content[0] == 0xA1
    lengths = {width: _group_lengths(stream, width) for width in (1, 2, 4)}
    starts, widths, at = array("q"), bytearray(), 1
    for first in range(0, count, block):
        elements = min(block, count - first)
        groups = -(-elements // _GROUP)
        controls = [_VERSION_0] * stride
        if has_controls:
            controls = [content[at + byte // 4] >> 2 * (byte % 4) & 3 for byte in range(stride)]
            at += stride // 4
        for control in controls:
            if control in (_ZEROS, _LITERAL):
                widths += bytes([8 * (control == _LITERAL)]) * groups
                starts.extend(range(at, at + elements, _GROUP))
                at += elements * (control == _LITERAL)
                continue
            header = [_HEADERS[control][content[at + byte]] for byte in range(-(-groups // 4))]
            at += len(header)
            widths += (found := b"".join(header)[:groups])
            for width in found:
                starts.append(at)
                at += lengths[width][at] if width & 7 else 2 * width
    return np.frombuffer(starts, np.int64), np.frombuffer(widths, np.uint8), at


def _unpack(stream: Bytes, starts: NDArray[Any], width: int) -> Bytes:
    fields: Bytes = _FIELDS[width][stream[starts[:, None] + np.arange(2 * width)]].reshape(-1, _GROUP)
    if width < 8:
        escaped = fields == (1 << width) - 1
        places = (starts + 2 * width - 1)[:, None] + escaped.cumsum(axis=1)
        fields[escaped] = stream[places[escaped]]
    return fields


def _differences(content: bytes, count: int, stride: int, end: int) -> Bytes:
    """A row of coded differences for each element."""
    block = min(8192 // stride & ~15, 256)
    starts, widths, reached = _find_groups(content, count, stride, block)
    if reached != end:
        raise IndexError
    stream, groups = np.frombuffer(content, np.uint8), np.zeros((len(starts), _GROUP), np.uint8)
    for width in _FIELDS:
        chosen = np.flatnonzero(widths == width)
        for first in range(0, len(chosen), _GROUPS_AT_ONCE):
            batch = chosen[first : first + _GROUPS_AT_ONCE]
            groups[batch] = _unpack(stream, starts[batch], width)
    whole, rest = np.split(groups.ravel(), [count // block * block * stride])
    blocks = whole.reshape(-1, stride, block).swapaxes(1, 2).reshape(-1, stride)
    return np.concatenate([blocks, rest.reshape(stride, len(rest) // stride).T])[:count]


def _accumulate(coded: Bytes, baseline: Bytes, channel_mode: int) -> Bytes:
    """Four bytes of every element, from their differences."""
    kind, turn = channel_mode & 15, channel_mode >> 4
    if kind > 2 or (kind < 2 and turn):
        raise IndexError
    dtype = np.dtype(f"<u{1 << kind}")
    steps, start = np.ascontiguousarray(coded).view(dtype), baseline.view(dtype)
    if kind == 2:
        values = np.bitwise_xor.accumulate(steps >> turn | steps << (-turn & 31)) ^ start
    else:
        values = (steps >> 1 ^ -(steps & 1)).cumsum(axis=0, dtype=dtype) + start
    return np.asarray(values.view(np.uint8))


def decode_attributes(content: bytes, count: int, stride: int) -> Bytes:
    """(count, stride) bytes."""
    if content[0] not in _LEAST_TAILS:
        raise InputError(f"meshopt attributes start with the byte 0xa0 or 0xa1, not {content[0]:#04x}")
    channels = stride // 4
    tail = stride + channels * (content[0] == 0xA1)
    end = len(content) - max(tail, _LEAST_TAILS[content[0]])
    # A block of at most 256 elements takes a byte or more for each channel.
    if end <= channels * (count // 256):
        raise IndexError
    baseline = np.frombuffer(content, np.uint8, stride, len(content) - tail)
    modes = content[-channels:] if tail > stride else bytes(channels)
    rows = np.ascontiguousarray(_differences(content, count, stride, end))
    for channel, mode in enumerate(modes):
        four = np.s_[4 * channel : 4 * channel + 4]
        rows[:, four] = _accumulate(rows[:, four], baseline[four], mode)
    return rows

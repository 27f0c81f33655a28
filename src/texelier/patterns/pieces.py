"""What sets one brick, board or stone apart from the next.

Shared patterns draw on an id's negative streams, which leaves the others to the generator.
"""

from texelier.field import UV, Field, Value, random


def own_place(uv: UV, piece_id: Value) -> UV:
    """`uv` moved to where this piece was cut from, so that its markings stop at its joints."""
    return uv.shifted(random(piece_id, -2) * uv.period[0], random(piece_id, -3) * uv.period[1])


def tilt(local: UV, piece_id: Value, most: Value) -> Field:
    """The rise of a piece that was not laid level, with a slope of up to `most` along each axis."""
    return (local.u * random(piece_id, -4, -1, 1) + local.v * random(piece_id, -5, -1, 1)) * most

"""Work that is done once for each wide piece that a row crosses, and not for each texel."""

from texelier.field import Field, to_int
from texelier.field.expression import steady_floor


def steady(piece_id: Field) -> Field:
    """The same id, marked as lasting for long stretches. It pays where a row crosses only a few pieces."""
    # A float holds half of an id exactly.
    high, low = (to_int(steady_floor(half)) for half in (piece_id >> 16, piece_id & 0xFFFF))
    return high << 16 | low

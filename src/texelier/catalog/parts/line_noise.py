"""Noise of one number, for rings, ripples and stripes. It costs far less than noise of a position."""

from texelier.field import UV, Field, Value, floor, fract, mix, scramble, select, smoothstep, to_float, to_int
from texelier.field.hashing import GOLDEN, ROOT_2, ROOT_3
from texelier.patterns import visibility, whole


def wander(position: Field, seed: Value) -> Field:
    """Smooth noise along a line, from −1 to 1, with a new value at each whole number. It does not tile."""
    step = floor(position)
    key = scramble(seed) + to_int(step) * GOLDEN

    def value(bits: Field) -> Field:
        return to_float((bits ^ bits >> 15) * ROOT_2) * 2.0**-31

    return mix(value(key), value(key + GOLDEN), smoothstep(0, 1, position - step))


def along_v(uv: UV, frequency: Value, line_id: Field, stream: int) -> Field:
    """What `noise` gives along one upright line, such as a thread. It tiles, and fades in the same way."""
    count = whole(frequency)
    position = fract(uv.v + to_float(line_id >> 2 * stream & 1023) * 2.0**-10) * count
    step = floor(position)
    past = position - step

    def ramp(index: Field, offset: Field) -> Field:
        bits = (to_int(index) * GOLDEN ^ line_id + stream * ROOT_3) * ROOT_2
        return to_float(bits) * offset + to_float(bits << 6) * 0.3

    before, after = ramp(step, past), ramp(select(step == count - 1, 0.0, step + 1), past - 1)
    return mix(before, after, past * past * (3 - 2 * past)) * (visibility(count * uv.dv) * (1.6 * 2.0**-31))

"""Where a texel is, and how much ground it covers."""

from dataclasses import dataclass, replace

from texelier.field import node
from texelier.field.expression import Field, Value, choose, maximum, to_float, variable
from texelier.field.maths import atan2, cos, hypot, sin

Size = tuple[Value, Value]

TEXEL_X, TEXEL_Y = Field(node.X), Field(node.Y)
PASS_SIZE = Field(node.WIDTH), Field(node.HEIGHT)
"""The size of whichever image is being filled."""
FULL_SIZE = variable("size.width", "int"), variable("size.height", "int")
"""The size that the program was asked for."""
PERIOD = variable("period.u"), variable("period.v")
"""How far `texel_uv` runs across the image: the tile's sides, in classic tiles."""
CLASSIC_PERIOD = {"period.u": 1.0, "period.v": 1.0}


@dataclass(frozen=True, eq=False)
class UV:
    """A position, u to the right and v down, with the texel's footprint `du` by `dv` in the same units.

    Patterns read the footprint to smooth edges and fade fine detail, so derive positions with these methods.
    """

    u: Field
    v: Field
    du: Field
    dv: Field
    period: tuple[Value, Value] = (1.0, 1.0)
    """The tile's sides. Patterns repeat after this far, and round their counts to fit it."""

    @property
    def footprint(self) -> Field:
        return maximum(self.du, self.dv)

    @property
    def radius(self) -> Field:
        return hypot(self.u, self.v)

    @property
    def angle(self) -> Field:
        """Radians from +u toward +v, from −π to π."""
        return atan2(self.v, self.u)

    def at(self, u: Field, v: Field) -> "UV":
        """Another position with the same footprint and period."""
        return replace(self, u=u, v=v)

    def shifted(self, u: Value, v: Value) -> "UV":
        return self.at(self.u + u, self.v + v)

    def scaled(self, u: Value, v: Value | None = None) -> "UV":
        """The period stays, so a pattern of `uv.scaled(4)` repeats four times across the tile."""
        v = u if v is None else v
        du, dv = self.du * abs(to_float(u)), self.dv * abs(to_float(v))
        return UV(self.u * u, self.v * v, du, dv, self.period)

    def rescaled(self, u: Value, v: Value | None = None) -> "UV":
        """The same tile in other units. Patterns of it fit the tile once, whatever the factors are."""
        v = u if v is None else v
        period = self.period[0] * abs(to_float(u)), self.period[1] * abs(to_float(v))
        return replace(self.scaled(u, v), period=period)

    def centered(self) -> "UV":
        """0 to 1 mapped to −1 to 1."""
        return self.shifted(-0.5, -0.5).scaled(2)

    def swapped(self) -> "UV":
        return UV(self.v, self.u, self.dv, self.du, self.period[::-1])

    def rotated(self, angle: Value) -> "UV":
        """The position in a frame whose u axis points along `angle` (radians from +u toward +v)."""
        return self.along(cos(angle), sin(angle))

    def along(self, u: Value, v: Value) -> "UV":
        """The position in a frame whose u axis is the unit vector (u, v)."""
        # A quarter turn still tiles, with the sides exchanged.
        upright, (wide, high) = abs(to_float(v)) > abs(to_float(u)), self.period
        period = choose(upright, high, wide), choose(upright, wide, high)
        return UV(self.u * u + self.v * v, self.v * u - self.u * v, self.footprint, self.footprint, period)


def texel_uv() -> UV:
    """The centre of each texel. It runs from 0 to 1 across the image, or on to the period of a sized tile."""
    width, height = PASS_SIZE
    u, v = (TEXEL_X + 0.5) / width, (TEXEL_Y + 0.5) / height
    return UV(u * PERIOD[0], v * PERIOD[1], PERIOD[0] / width, PERIOD[1] / height, PERIOD)

"""`Vector`: three fields that stand for a point or a direction in space. +Y is up."""

from __future__ import annotations

from dataclasses import dataclass

from texelier.field import Field, Value, sqrt, to_float


@dataclass(frozen=True, eq=False)
class Vector:
    x: Field
    y: Field
    z: Field

    @staticmethod
    def of(x: Value, y: Value, z: Value) -> Vector:
        return Vector(to_float(x), to_float(y), to_float(z))

    def __add__(self, other: Vector) -> Vector:
        return Vector(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: Vector) -> Vector:
        return Vector(self.x - other.x, self.y - other.y, self.z - other.z)

    def __mul__(self, factor: Value) -> Vector:
        return Vector(self.x * factor, self.y * factor, self.z * factor)

    def dot(self, other: Vector) -> Field:
        return self.x * other.x + self.y * other.y + self.z * other.z

    def cross(self, other: Vector) -> Vector:
        return Vector(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )

    @property
    def length(self) -> Field:
        """Never quite 0, so that it may divide."""
        return sqrt(self.dot(self) + 1e-20)

    @property
    def unit(self) -> Vector:
        return self * (1 / self.length)

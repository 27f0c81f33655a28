"""How a texture's images are arranged: one alone, an array, a cube's faces, or the slices of a volume."""

from typing import Literal, NamedTuple

from texelier.errors import InputError

Kind = Literal["2-D", "2-D array", "cube", "cube array", "3-D"]

MAX_IMAGES = 2048
"""Direct3D's limit on layers, faces included, and on depth."""


class Arrangement(NamedTuple):
    kind: Kind = "2-D"
    images: int = 1
    """At level 0. A cube's are in the order +X, −X, +Y, −Y, +Z, −Z."""

    @property
    def faces(self) -> int:
        return 6 if self.kind in ("cube", "cube array") else 1

    @property
    def layers(self) -> int:
        """0 unless it is an array."""
        return self.images // self.faces if self.kind.endswith("array") else 0

    @property
    def depth(self) -> int:
        """0 unless it is 3-D."""
        return self.images if self.kind == "3-D" else 0

    def images_at(self, level: int) -> int:
        return max(1, self.depth >> level) if self.depth else self.images

    def check(self, width: int, height: int) -> None:
        exact = {"2-D": 1, "cube": 6}.get(self.kind, self.images)
        if self.images != exact or self.images % self.faces:
            wanted = "a multiple of 6" if self.kind == "cube array" else exact
            raise InputError(f"a {self.kind} texture has {wanted} images, not {self.images}")
        if not 1 <= self.images <= MAX_IMAGES:
            raise InputError(f"a {self.kind} texture has 1 to {MAX_IMAGES} images, not {self.images:,}")
        if self.faces == 6 and width != height:
            raise InputError(f"a cube's faces must be square, not {width}×{height}")

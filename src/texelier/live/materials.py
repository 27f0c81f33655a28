"""Materials that can be drawn at once, and whose maps arrive when they are baked."""

import math
from collections.abc import Callable
from concurrent import futures
from itertools import count
from typing import TYPE_CHECKING, Unpack

import numpy as np

from texelier.baking.maps import check_recipe
from texelier.baking.sizes import check_size
from texelier.errors import InputError
from texelier.live.baker import Baker, shared_baker
from texelier.live.jobs import Job
from texelier.live.settings import LiveSettings, check_settings
from texelier.recipes import Recipe
from texelier.texture import Maps, Material, Texture
from texelier.texture.checks import check_type
from texelier.texture.pixels import linear_to_srgb
from texelier.texture.roles import Alpha, Wrap
from texelier.texture.slot_layout import texture_key

if TYPE_CHECKING:
    from texelier.gpu import Library

_serials = count(1)


def _placeholders(recipe: Recipe) -> Maps:
    """One matte texel in the recipe's first colour. A card is clear, as it has no silhouette yet."""
    is_card = recipe.family != "surface"
    wrap: Wrap = "clamp" if is_card else "repeat"
    alpha: Alpha = "opaque" if not is_card else "straight" if recipe.translucent else "mask"
    color = next((value for _, parameter, value in recipe.flat() if parameter.kind == "color"), (0.5,) * 3)
    albedo = [*linear_to_srgb(np.array(color), np.uint8), 0 if is_card else 255]
    return Maps(
        albedo=Texture(np.array([[albedo]], np.uint8), "color", wrap, alpha=alpha),
        normal=Texture(np.array([[[128, 128, 255, 255]]], np.uint8), "normal", wrap),
        orm=Texture(np.array([[[255, 200, 0, 255]]], np.uint8), "data", wrap),
        height=Texture(np.zeros((1, 1), np.uint16), "data", wrap),
    )


class LiveMaterial:
    """Settings and an optional recipe as a material in `library`. Ask for `current()` in each frame.

    The settings are `base_color`, `roughness`, `metallic`, `emissive`, `emissive_strength` and `uv_scale`.
    The maps have the ids `name/albedo` and so on. Use it from the library's thread.
    """

    name: str
    recipe: Recipe | None
    """The recipe whose maps are shown. None until the first arrive."""

    def __init__(
        self,
        library: "Library",
        recipe: Recipe | str | None = None,
        size: int | tuple[int, int] = 1024,
        *,
        baker: Baker | None = None,
        name: str | None = None,
        **settings: Unpack[LiveSettings],
    ) -> None:
        if not hasattr(library, "put_maps"):
            raise InputError(f"a live material takes a gpu.Library first, not {library!r:.60}")
        check_type("baker", baker, Baker | None, "a Baker")
        self.name = name or f"live{next(_serials)}"
        self.recipe = None
        check_size(size)
        self._library, self._size, self._baker = library, size, baker or shared_baker()
        self._factors = check_settings(self.name, settings)
        self._material, self._ids = self._factors.plain, frozenset[str]()
        self._job: Job | None = None
        self._asked: Recipe | None = None
        self._wanted: Recipe | None = None
        if recipe is not None:
            self.change(recipe)

    def change(self, recipe: Recipe | str) -> None:
        """Move to another recipe, once the bake in flight is done. Of several changes the last is baked."""
        self._wanted = check_recipe(recipe)
        if not self._ids:
            self._show(_placeholders(self._wanted))
        self._ask()

    def _ask(self) -> None:
        if self._job is None and self._wanted is not None and self._wanted != self._asked:
            self._job, self._asked = self._baker.submit(self._wanted, self._size), self._wanted

    def _show(self, maps: Maps) -> None:
        ids = frozenset(f"{self.name}/{texture_key(name)}" for name in maps.textures())
        self._library._commit({}, self._ids - ids)
        self._library.put_maps(self.name, maps)
        self._material, self._ids = self._factors.over(maps), ids

    def current(self) -> Material:
        """The material to draw now. This never waits. It raises a failed bake's error, once."""
        self._ask()
        while self._job is not None and self._job.done():
            job, self._job = self._job, None
            if not job.cancelled():
                self._show(job.result())
                self.recipe = self._asked
            self._ask()
        return self._material

    @property
    def ready(self) -> bool:
        """Whether `current()` gives the maps of the recipe that was last asked for."""
        self.current()
        return self._job is None and self.recipe == self._wanted

    def wait(self, timeout: float | None = None) -> Material:
        """`current()`, once no bake is left. `TimeoutError` if one takes over `timeout` seconds."""
        self.current()
        while self._job is not None:
            if futures.wait([self._job], timeout).not_done:
                raise TimeoutError(f"{self.name} was not baked in {timeout} seconds")
            self.current()
        return self._material

    def close(self) -> None:
        """Cancel the bake in flight, and take the maps out of the library."""
        if self._job is not None:
            self._job.cancel()
        self._library._commit({}, self._ids)
        self._material, self._ids = self._factors.plain, frozenset()
        self._job = self._asked = self._wanted = self.recipe = None


class AnimatedMaterial(LiveMaterial):
    """A live material that follows `recipe_at(time)`. Ask for `at(time)` in each frame.

    It bakes again when no bake is in flight, the time has moved `interval` seconds since the last one began,
    and the recipe has changed. One bake at a time means that no result can overtake another.
    """

    def __init__(
        self,
        library: "Library",
        recipe_at: Callable[[float], Recipe],
        size: int | tuple[int, int] = 512,
        *,
        interval: float = 0.25,
        baker: Baker | None = None,
        name: str | None = None,
        **settings: Unpack[LiveSettings],
    ) -> None:
        if not callable(recipe_at):
            raise InputError(
                f"an animated material takes a function from time to recipe, not {recipe_at!r:.60}"
            )
        if not 0 <= interval < math.inf:
            raise InputError(f"interval must be 0 or more seconds, not {interval}")
        super().__init__(library, None, size, baker=baker, name=name, **settings)
        self._recipe_at, self._interval, self._began = recipe_at, interval, math.inf

    def at(self, time: float) -> Material:
        """The material to draw at `time`, in seconds. This never waits."""
        if not math.isfinite(time):
            raise InputError(f"time must be a finite number of seconds, not {time}")
        self.current()
        if self._job is None and abs(time - self._began) >= self._interval:
            recipe = check_recipe(self._recipe_at(time))
            # Recipes are equal when their generators and fingerprints are.
            if recipe != self._asked:
                self._began = time
                self.change(recipe)
        return self.current()

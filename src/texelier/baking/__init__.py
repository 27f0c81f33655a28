"""Recipes to maps."""

from texelier.baking.maps import bake

__all__ = ["bake"]

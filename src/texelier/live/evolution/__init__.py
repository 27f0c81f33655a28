"""Breed variations of recipes, and search for the recipe that looks like a photo."""

from texelier.live.evolution.breeding import variations
from texelier.live.evolution.matching import Match, match
from texelier.live.evolution.sheets import sheet

__all__ = ["Match", "match", "sheet", "variations"]

"""Breed variations of recipes, and search for the recipe that looks like a photo."""

from texelier.evolution.breeding import variations
from texelier.evolution.matching import Match, match, match_any
from texelier.evolution.sheets import sheet

__all__ = ["Match", "match", "match_any", "sheet", "variations"]

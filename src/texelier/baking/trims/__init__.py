"""Trim sheets: several materials as horizontal strips of one texture, each tiling along its length."""

from texelier.baking.trims.sheet import trim_sheet as trim_sheet

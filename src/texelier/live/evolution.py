"""Another name for `texelier.evolution`, which released programs use."""

from texelier.evolution import Match, match, sheet, variations

__all__ = ["Match", "match", "sheet", "variations"]

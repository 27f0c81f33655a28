"""Maps in the forms that engines take."""

from texelier.export.atlas import atlas_grid
from texelier.export.exporter import Exporter, export_maps
from texelier.export.targets import TARGETS

__all__ = ["TARGETS", "Exporter", "atlas_grid", "export_maps"]

"""The vocabulary of materials: noise, cells, lattices, shapes, colours and filters."""

from texelier.patterns.bonds import lay
from texelier.patterns.colors import ramp, saturate, vary, warm
from texelier.patterns.compositing import composite
from texelier.patterns.distances import bevel, distance
from texelier.patterns.erosion import Erosion, erode
from texelier.patterns.filters import blur, curvature, occlusion, slope
from texelier.patterns.fracture import Cracks, cracks, flakes
from texelier.patterns.grids import Grid, grid, whole
from texelier.patterns.grunge import Specks, drips, flaking, smudges, specks, stains
from texelier.patterns.heaps import Drawn, Pebble, Strewn, heap, pebble, strew
from texelier.patterns.lattices import Piece, bricks, hexagons
from texelier.patterns.levels import equalize, quantile
from texelier.patterns.marks import pores, scallops, scratches
from texelier.patterns.noises import (
    fractal,
    noise,
    patches,
    ridged,
    torus_noise,
    visibility,
    warp,
    wave,
)
from texelier.patterns.pieces import own_place, tilt
from texelier.patterns.profiles import line_noise, terraces
from texelier.patterns.regions import Region, flood_fill
from texelier.patterns.shapes import (
    box,
    circle,
    cover,
    dome,
    dot,
    fill,
    polygon,
    segment,
    smooth_max,
    smooth_min,
    stroke,
)
from texelier.patterns.smears import directional_blur, runoff, slope_blur
from texelier.patterns.timber import Grain, growth_rings, wood_grain
from texelier.patterns.triangle_noises import clouds, facets
from texelier.patterns.voronoi import Cell, Site, cells, scatter, spots

__all__ = [
    "Cell", "Cracks", "Drawn", "Erosion", "Grain", "Grid", "Pebble", "Piece", "Region", "Site", "Specks",
    "Strewn", "bevel", "blur", "box", "bricks", "cells", "circle", "clouds", "composite", "cover", "cracks",
    "curvature", "directional_blur", "distance", "dome", "dot", "drips", "equalize", "erode", "facets",
    "fill", "flakes", "flaking", "flood_fill", "fractal", "grid", "growth_rings", "heap", "hexagons", "lay",
    "line_noise", "noise", "occlusion", "own_place", "patches", "pebble", "polygon", "pores", "quantile",
    "ramp", "ridged", "runoff", "saturate", "scallops", "scatter", "scratches", "segment", "slope",
    "slope_blur", "smooth_max", "smooth_min", "smudges", "specks", "spots", "stains", "strew", "stroke",
    "terraces", "tilt", "torus_noise", "vary", "visibility", "warm", "warp", "wave", "whole", "wood_grain",
]  # fmt: skip

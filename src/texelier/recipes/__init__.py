"""What a generator is made of: a base class, declared parameters, and a `surface` function."""

from texelier.recipes import param
from texelier.recipes.combining import blend, surface_of
from texelier.recipes.inputs import Inputs
from texelier.recipes.param import Color
from texelier.recipes.pictures import Picture
from texelier.recipes.recipe import CardRecipe, Recipe, SpriteRecipe, SurfaceRecipe
from texelier.recipes.surface import Surface

__all__ = [
    "CardRecipe",
    "Color",
    "Inputs",
    "Picture",
    "Recipe",
    "SpriteRecipe",
    "Surface",
    "SurfaceRecipe",
    "blend",
    "param",
    "surface_of",
]

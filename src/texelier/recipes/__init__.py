"""What a generator is made of: a base class, declared parameters, and a `surface` function."""

from texelier.recipes import param
from texelier.recipes.inputs import Inputs
from texelier.recipes.param import Color
from texelier.recipes.recipe import CardRecipe, Recipe, SpriteRecipe, SurfaceRecipe
from texelier.recipes.surface import Surface

__all__ = ["CardRecipe", "Color", "Inputs", "Recipe", "SpriteRecipe", "Surface", "SurfaceRecipe", "param"]

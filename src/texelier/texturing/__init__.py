"""Lay a recipe on a model, and bake it into the model's UVs."""

from texelier.texturing.models import texture_model

__all__ = ["texture_model"]

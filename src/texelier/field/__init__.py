"""The field language: write one value per texel, and have it compiled to vector code."""

from texelier.field.color import RGB
from texelier.field.control import loop, select, when
from texelier.field.coordinates import UV, texel_uv
from texelier.field.evaluation import evaluate, render
from texelier.field.expression import (
    Field,
    Value,
    exp2,
    floor,
    log2,
    maximum,
    minimum,
    power,
    sqrt,
    to_float,
    to_int,
    variable,
)
from texelier.field.hashing import random, scramble
from texelier.field.image import Image, materialize
from texelier.field.maths import (
    PI,
    TAU,
    atan2,
    clamp,
    cos,
    exp,
    fract,
    hypot,
    linearstep,
    log,
    mix,
    rounded,
    sign,
    sin,
    smoothstep,
)

__all__ = [
    "PI", "RGB", "TAU", "UV", "Field", "Image", "Value", "atan2", "clamp", "cos", "evaluate", "exp", "exp2",
    "floor", "fract", "hypot", "linearstep", "log", "log2", "loop", "materialize", "maximum", "minimum",
    "mix", "power", "random", "render", "rounded", "scramble", "select", "sign", "sin", "smoothstep", "sqrt",
    "texel_uv", "to_float", "to_int", "variable", "when",
]  # fmt: skip

"""A model's shape, as each texel of its texture sees it.

Space is the scene's, in metres with +Y up. UVs and tangents follow glTF, as in `Mesh`.
"""

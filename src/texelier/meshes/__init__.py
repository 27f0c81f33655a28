"""Mesh baking: a model's position, normals, occlusion and curvature at each texel of its UV layout.

Space is the scene's, in metres with +Y up. UVs and tangents follow glTF, as in `Mesh`.
"""

"""Bake a stack: each layer's source into planes, then its mask, then the two together.

Every step is a small program of its own, so its machine code serves any stack that has that step.
"""

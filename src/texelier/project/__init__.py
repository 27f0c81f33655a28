"""Builds of what a `texelier.toml` lists.

A build with nothing to do must be quick, so only `jobs` and what it imports may load NumPy or pydantic.
"""

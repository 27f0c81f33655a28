"""Atlases of variants, a generator to a file."""

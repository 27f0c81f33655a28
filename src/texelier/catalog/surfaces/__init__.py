"""Materials that tile, a generator to a file."""

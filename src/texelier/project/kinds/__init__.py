"""The kinds of item.

Each module has `check(options)`, `plan(item, root)` and `make(item, root, into, threads)`, which returns
the recipe that it baked, if any.
"""

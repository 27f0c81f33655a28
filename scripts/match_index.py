"""Bring the index of `texelier match` up to date: `python -m scripts.match_index [--all]`."""

import argparse

from texelier.evolution.index import FILE, Index, load_index, surface_presets


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="bake every preset, after a change to the measure")
    names = surface_presets()
    if parser.parse_args().all:
        baked, index = names, Index.of(names)
    else:
        baked, index = load_index().stale(names), load_index().updated(names)
    index.save(FILE)
    print(f"{FILE.name}: baked {len(baked)} of {len(names)} presets")


if __name__ == "__main__":
    main()

"""`texelier list`: the catalogue."""

import argparse

from texelier.catalog.lookup import generator, generators
from texelier.cli._common import add_json_flag, print_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_json_flag(parser)


def run(args: argparse.Namespace) -> None:
    kinds = {name: generator(name) for name in generators()}
    if args.json:
        print_json(
            [
                {"name": name, "family": kind.family, "summary": kind.summary(), "presets": [*kind.presets]}
                for name, kind in kinds.items()
            ]
        )
        return
    for family in ("surface", "card", "sprite"):
        print(f"{family.title()}s")
        for name, kind in kinds.items():
            if kind.family == family:
                print(f"  {name:15}{kind.summary()}")
                if kind.presets:
                    print(f"  {'':15}{'  '.join(f'{name}.{preset}' for preset in kind.presets)}")

"""Every generator's default at 1024², beside the NumPy back end."""

import statistics

import texelier as tx
from benchmarks.timing import best_ms, once_ms


def times(name):
    compiled = best_ms(lambda: tx.bake(name, 1024), 4)
    return compiled, once_ms(lambda: tx.bake(name, 1024, backend="reference")) / compiled


if __name__ == "__main__":
    print("| Family | Median ms | Slowest | Times as fast as NumPy (geometric mean) |\n|---|---|---|---|")
    for family in ("surface", "card", "sprite"):
        rows = {name: times(name) for name in tx.generators() if tx.recipe(name).family == family}
        spent, gains = zip(*rows.values(), strict=True)
        slowest = f"{max(rows, key=rows.get)}, {max(spent):.0f} ms"
        gain = statistics.geometric_mean(gains)
        print(f"| {family} | {statistics.median(spent):.0f} | {slowest} | {gain:.0f} |")

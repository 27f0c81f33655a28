"""The editor's mutants and children."""

import numpy as np

from texelier.evolution.space import variant_counts
from texelier.recipes import Recipe

MUTATION_RATE = 0.3
_TRIES_FOR_A_NEW_CHILD = 20


def breed(parents: list[Recipe], count: int, rounds: int, rng: np.random.Generator) -> list[Recipe]:
    """Crosses of two parents, or copies of one, mutated `rounds` times. They differ where possible."""
    family = list(parents)
    for _ in range(count):
        for _ in range(_TRIES_FOR_A_NEW_CHILD):
            mother, father = (parents[index] for index in rng.choice(len(parents), 2, len(parents) < 2))
            child = mother.crossover(father, rng)
            for _ in range(rounds):
                child = child.mutate(rng, MUTATION_RATE).replace(**variant_counts(child))
            if child not in family:
                break
        family.append(child)
    return family[len(parents) :]

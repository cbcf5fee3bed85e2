"""Model-written articles of made-up words, as hard to classify as short news."""

import random

NAMES = ("alfa", "beta", "gama", "delta")


def synthetic(size, seed=0):
    """Pairs of text and category. The first category is the largest."""
    dice, pairs = random.Random(seed), []
    for _ in range(size):
        [topic] = dice.choices(range(4), (4, 3, 2, 2))
        weights = [3 if word % 4 == topic else 1 for word in range(400)]
        words = dice.choices(range(400), weights, k=24)
        pairs.append((" ".join(f"w{word}" for word in words), NAMES[topic]))
    return pairs

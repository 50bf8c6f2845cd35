"""Random integer programs for the adapters' tests, and their optima by enumeration."""

import itertools
import math
import random
from dataclasses import dataclass
from fractions import Fraction

# Each draws a coefficient. The last two make rows and objectives that no 64-bit unit holds.
NUMBERS = {
    "whole": lambda rng: rng.randint(-6, 6),
    "decimal": lambda rng: rng.randint(-30, 30) / 10,
    "long": lambda rng: rng.choice([1 / 3, -2 / 3, 0.1, 0.1 + 0.2, -0.3, 1, 0, 1e4, -1e4]),
    "far apart": lambda rng: rng.choice([1e25, -1e25, 1e-20 / 3, -1e-9, 1, -2, 0]),
}


def meant(number):
    return Fraction(repr(number)) if math.isfinite(number) else number


def dot(coefficients, x):
    return sum(meant(a) * int(value) for a, value in zip(coefficients, x, strict=True))


@dataclass
class Model:
    """Minimises costs x. Every solution is in the box, though the bounds may not say so."""

    costs: list
    lower: list
    upper: list
    rows: list  # (coefficients, lower, upper)
    box: list

    def holds(self, x):
        bounds = zip(self.lower, x, self.upper, strict=True)
        return all(least <= value <= most for least, value, most in bounds) and all(
            meant(least) <= dot(a, x) <= meant(most) for a, least, most in self.rows
        )

    def optimum(self):
        points = filter(self.holds, itertools.product(*self.box))
        return min((dot(self.costs, x) for x in points), default=None)


def draw(seed, numbers):
    """In one model of three, the bounds follow only from a diamond round the centre."""
    rng, number = random.Random(seed), NUMBERS[numbers]
    n = rng.randint(1, 3)
    centre = [rng.choice([0, 1, -7, 1000]) for _ in range(n)]
    lower = [c - rng.choice([0, 1, 1.5, 2]) for c in centre]
    upper = [c + rng.choice([0, 0.5, 1, 2]) for c in centre]
    rows = []
    if seed % 3 == 0:
        lower = [rng.choice([least, -math.inf, -1e30]) for least in lower]
        upper = [rng.choice([most, math.inf, 1e20]) for most in upper]
        for signs in itertools.product([1, -1], repeat=n):
            rows.append((signs, -math.inf, int(dot(signs, centre)) + 2))
    for _ in range(rng.randint(0, 3)):
        a = [number(rng) for _ in range(n)]
        near = float(dot(a, [c + rng.randint(-1, 1) for c in centre]))
        sides = [(near, math.inf), (-math.inf, near), (near, near), (near - 2, near + 1)]
        rows.append((a, *rng.choices(sides, [3, 3, 1, 2])[0]))
    box = [range(c - 2, c + 3) for c in centre]
    return Model([number(rng) for _ in range(n)], lower, upper, rows, box)


def is_optimum(value, optimum, numbers):
    """Costs that no 64-bit unit holds are rounded."""
    tolerance = 0 if numbers in ("whole", "decimal") else Fraction(1, 10**12)
    return 0 <= value - optimum <= tolerance * abs(optimum)

"""Seeded instances of the classes in the literature; docs/benchmarks.md credits them."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

Item = tuple[int, int]  # value, weight
Maker = Callable[[random.Random, int, int], list[Item]]


@dataclass(frozen=True)
class Instance:
    items: list[Item]
    capacity: int

    def text(self) -> str:
        lines = (f"{value} {weight}\n" for value, weight in self.items)
        return f"{len(self.items)} {self.capacity}\n{''.join(lines)}"

    def write(self, path: Path) -> Path:
        path.write_text(self.text())
        return path


def by_weight(value: Callable[[random.Random, int, int], int]) -> Maker:
    """A class whose weights are uniform in the range, with values that depend on them."""

    def make(rng: random.Random, n: int, top: int) -> list[Item]:
        weights = [rng.randint(1, top) for _ in range(n)]
        return [(max(value(rng, weight, top), 1), weight) for weight in weights]

    return make


def spanner(base: Maker) -> Maker:
    """Multiples, up to 10, of two items of the base class."""

    def make(rng: random.Random, n: int, top: int) -> list[Item]:
        span = [(-(-value // 5), -(-weight // 5)) for value, weight in base(rng, 2, top)]
        picks = [(rng.choice(span), rng.randint(1, 10)) for _ in range(n)]
        return [(value * times, weight * times) for (value, weight), times in picks]

    return make


def inverse_strongly(rng: random.Random, n: int, top: int) -> list[Item]:
    return [(weight, value) for value, weight in strongly(rng, n, top)]


def similar_weights(rng: random.Random, n: int, top: int) -> list[Item]:
    return [(rng.randint(1, top), 100 * top + rng.randint(0, top // 10)) for _ in range(n)]


def even_odd(rng: random.Random, n: int, top: int) -> list[Item]:
    return [(2 * value, 2 * weight) for value, weight in subset_sum(rng, n, top // 2)]


def avis(rng: random.Random, n: int, _top: int) -> list[Item]:
    weights = [n * (n + 1) + j for j in range(1, n + 1)]
    rng.shuffle(weights)
    return [(weight, weight) for weight in weights]


def layers(rng: random.Random, n: int, top: int) -> list[Item]:
    """A network's activations: a few tensor sizes, repeated, with measured (jittered) run times."""
    kinds = [(rng.randint(top // 10, top), rng.randint(top // 10, top)) for _ in range(8)]
    repeated = (kinds[i % len(kinds)] for i in range(n))
    return [(round(time * rng.uniform(0.98, 1.02)), size) for time, size in repeated]


def tiers(rng: random.Random, n: int, top: int) -> list[Item]:
    return tiers_of(
        rng,
        n,
        tier_capacity(top),
        groups=rng.choice([2, 6, 10, 14]),
        small=round(n * rng.choice([0.1, 0.2, 0.3])),
        offset=rng.choice([0, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1]),
        spread=rng.choice([100, 200, 300]),
    )


def tiers_of(
    rng: random.Random,
    n: int,
    capacity: int,
    *,
    groups: int,
    small: int,
    offset: float,
    spread: int,
) -> list[Item]:
    """Groups near a half, a quarter, ... of the capacity, and one group of small items."""
    shares = [2.0 ** -(1 + i * (groups - 1) // (n - small)) + offset for i in range(n - small)]
    bases = [int(share * capacity) for share in shares] + [0] * small
    return [(base + rng.randint(1, spread), base + rng.randint(1, spread)) for base in bases]


def tier_capacity(top: int) -> int:
    return 100 * top


uncorrelated = by_weight(lambda rng, _weight, top: rng.randint(1, top))
weakly = by_weight(lambda rng, weight, top: weight + rng.randint(-top // 10, top // 10))
strongly = by_weight(lambda _rng, weight, top: weight + top // 10)
subset_sum = by_weight(lambda _rng, weight, _top: weight)

CLASSES: dict[str, Maker] = {
    "uncorrelated": uncorrelated,
    "weakly": weakly,
    "strongly": strongly,
    "inverse-strongly": inverse_strongly,
    "almost-strongly": by_weight(
        lambda rng, weight, top: weight + top // 10 + rng.randint(-top // 500, top // 500)
    ),
    "subset-sum": subset_sum,
    "similar-weights": similar_weights,
    "spanner-uncorrelated": spanner(uncorrelated),
    "spanner-weakly": spanner(weakly),
    "spanner-strongly": spanner(strongly),
    "multiple-strongly": by_weight(
        lambda _rng, weight, top: weight + (3 if weight % 6 == 0 else 2) * top // 10
    ),
    "profit-ceiling": by_weight(lambda _rng, weight, _top: 3 * -(-weight // 3)),
    "circle": by_weight(
        lambda _rng, weight, top: 2 * math.isqrt(4 * top**2 - (weight - 2 * top) ** 2) // 3
    ),
    "avis": avis,
    "even-odd": even_odd,
    "tiers": tiers,
    "layers": layers,
}


def generate(name: str, n: int, top: int, share: float, seed: int = 0) -> Instance:
    """n items with numbers in the range `top`, and a capacity of `share` of their weight.

    Avis and tiers define their own capacity.
    """
    items = CLASSES[name](random.Random(f"{name} {n} {top} {share} {seed}"), n, top)
    weights = [weight for _, weight in items]
    capacity = max(int(sum(weights) * share), max(weights))
    if name == "avis":
        capacity = n * (n + 1) * ((n - 1) // 2) + n * (n - 1) // 2
    elif name == "even-odd":
        capacity |= 1
    elif name == "tiers":
        capacity = tier_capacity(top)
    return Instance(items, capacity)

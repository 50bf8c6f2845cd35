"""Seeded instances for each rule; docs/benchmarks.md credits the classes."""

import itertools
import json
import math
import random
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from generators import Item, generate


@dataclass(frozen=True)
class Ruled:
    items: list[Item]
    capacity: int | None
    rules: dict[str, Any] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        items = [{"value": value, "weight": weight} for value, weight in self.items]
        return {"capacity": self.capacity, "items": items, "rules": self.rules}

    def write(self, path: Path) -> Path:
        path.write_text(json.dumps(self.as_json()))
        return path

    @staticmethod
    def read(path: Path) -> "Ruled":
        read = json.loads(path.read_text())
        items = [(item["value"], item["weight"]) for item in read["items"]]
        return Ruled(items, read["capacity"], read["rules"])


def ruled(name: str, n: int, top: int, share: float, **rules: Any) -> Ruled:
    instance = generate(name, n, top, share)
    return Ruled(instance.items, instance.capacity, rules)


def grouped(groups: list[list[Item]], capacity: int, **rules: Any) -> Ruled:
    labels = [label for label, group in enumerate(groups) for _ in group]
    items = list(itertools.chain.from_iterable(groups))
    return Ruled(items, capacity, {"groups": labels, "one_per_group": True, **rules})


def strongly_group(rng: random.Random, n: int, top: int) -> list[Item]:
    """Running totals of a strongly correlated knapsack's items, lightest first."""
    steps = sorted(rng.randint(1, max(top // n, 1)) for _ in range(n))
    return [(weight + 10 * j, weight) for j, weight in enumerate(itertools.accumulate(steps), 1)]


def draws(rng: random.Random, n: int, top: int) -> list[int]:
    return rng.choices(range(1, top + 1), k=n)


GROUP_CLASSES: dict[str, Callable[[random.Random, int, int], list[Item]]] = {
    "uncorrelated": lambda rng, n, top: list(
        zip(draws(rng, n, top), draws(rng, n, top), strict=True)
    ),
    "weakly": lambda rng, n, top: [
        (max(w + rng.randint(-10, 10), 1), w) for w in draws(rng, n, top)
    ],
    "strongly": strongly_group,
    "subset-sum": lambda rng, n, top: [(w, w) for w in draws(rng, n, top)],
    "zig-zag": lambda rng, n, top: list(
        zip(sorted(draws(rng, n, top)), sorted(draws(rng, n, top)), strict=True)
    ),
}


def multiple_choice(name: str, groups: int, options: int, top: int) -> Ruled:
    """The capacity is halfway between the lightest selection and the most valuable one."""
    rng = random.Random(f"{name} {groups} {options} {top}")
    made = [GROUP_CLASSES[name](rng, options, top) for _ in range(groups)]
    lightest = sum(min(weight for _, weight in group) for group in made)
    richest = sum(max(group, key=lambda item: (item[0], -item[1]))[1] for group in made)
    return grouped(made, (lightest + richest) // 2)


def bit_widths(layers: int, overhead: bool = False, seed: int = 0) -> Ruled:
    """One of six widths for each layer of a transformer, at the least loss for 3.7 bits a weight.

    With `overhead`, each layer also stores a scale for each row, and a header.
    """
    rng = random.Random(f"widths {layers} {seed}")
    shapes = [(4096, 4096), (1024, 4096), (11008, 4096), (4096, 11008), (14336, 4096)]
    groups, weights = [], 0
    for _ in range(layers):
        rows, columns = rng.choice(shapes)
        weights += rows * columns
        frailty = rng.lognormvariate(0, 1) * 1e7
        groups.append(
            [
                (
                    round(frailty * 4.0 ** (2 - bits) * rng.uniform(0.8, 1.25)),
                    rows * columns * bits // 8 + overhead * (2 * rows + rng.randint(40, 90) * bits),
                )
                for bits in (2, 3, 4, 5, 6, 8)
            ]
        )
    return grouped(groups, int(weights * 3.7 / 8), minimize=True)


def team(name: str, n: int, size: int, top: int = 10**4) -> Ruled:
    """Exactly `size` items, with room for that many of a little under the mean weight."""
    made = ruled(name, n, top, 0.9 * size / n)
    return replace(made, rules={"min_items": size, "max_items": size})


def covering(name: str, n: int) -> Ruled:
    made = ruled(name, n, 10**5, 0.3)
    return Ruled(made.items, None, {"minimize": True, "min_weight": made.capacity})


def window(name: str, n: int, width: int) -> Ruled:
    """The cheapest selection within a narrow range of weights."""
    made = ruled(name, n, 10**4, 0.4)
    assert made.capacity
    return replace(made, rules={"minimize": True, "min_weight": made.capacity - width})


def signed(name: str, n: int) -> Ruled:
    """A fifth of the items give weight back, at a price."""
    made = ruled(name, n, 10**5, 0.2, allow_negative=True)
    return replace(
        made, items=[(-v, -w) if i % 5 == 0 else (v, w) for i, (v, w) in enumerate(made.items)]
    )


def portfolio(n: int, seed: int = 0) -> Ruled:
    """Projects of very different sizes: some mandatory, some ruled out, some alternatives."""
    rng = random.Random(f"portfolio {n} {seed}")
    costs = [100 * math.ceil(rng.lognormvariate(6, 1.2)) for _ in range(n)]
    items = [(round(cost * rng.uniform(0.8, 2.5)), cost) for cost in costs]
    groups = [i // 3 if i < n // 2 else None for i in range(n)]
    marked = rng.sample(range(n // 2, n), n // 10)
    rules = {"groups": groups, "required": marked[::2], "excluded": marked[1::2]}
    return Ruled(items, sum(costs) // 3, rules | {"max_items": n // 3})


AMOUNTS: dict[str, Callable[[random.Random], int]] = {
    "uniform": lambda rng: rng.randint(1_000, 1_000_000),
    "log-normal": lambda rng: math.ceil(rng.lognormvariate(11, 1.3)),
    "credit notes": lambda rng: rng.randint(1_000, 500_000) * (-1 if rng.random() < 0.1 else 1),
    "round": lambda rng: rng.randint(10, 10_000) * 100 + (rng.random() < 0.03) * rng.randint(1, 99),
}


def payment(kind: str, n: int, paid: int, seed: int = 0, error: int = 0) -> Ruled:
    """The fewest of n amounts in cents that make the total of `paid` of them, plus an error."""
    rng = random.Random(f"{kind} {n} {paid} {seed}")
    amounts = [AMOUNTS[kind](rng) for _ in range(n)]
    rules = {"exact": True, "minimize": True, "allow_negative": True}
    return Ruled([(1, amount) for amount in amounts], sum(rng.sample(amounts, paid)) + error, rules)

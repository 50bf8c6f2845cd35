"""Seeded everyday problems: the traits of real data, with one or two rules."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from traits import HEAVIEST, Column, Random, between, rounded, sizes, with_strays

Rules = dict[str, Any]


@dataclass
class Problem:
    traits: list[str]
    values: Column
    weights: Column
    share: float  # of the total weight, that fits
    capacity: int | None
    rules: Rules

    def as_json(self) -> dict[str, Any]:
        pairs = zip(self.values.tolist(), self.weights.tolist(), strict=True)
        items = [{"value": value, "weight": weight} for value, weight in pairs]
        limit = {} if self.capacity is None else {"capacity": self.capacity}
        return limit | {"items": items, "rules": self.rules}


def amounts(rng: Random, n: int) -> tuple[str, Column]:
    """Five common kinds of weight, or any mix of the plain problems' traits."""
    kind = str(rng.choice(["cents", "budgets", "prices", "files", "packs", "mixed"]))
    if kind == "mixed":
        shape, reals = sizes(rng, n, between(rng, 1e3, HEAVIEST))
        rounding, weights = rounded(rng, np.clip(reals, 1, HEAVIEST).astype(int))
        strays, weights = with_strays(rng, weights)
        return ", ".join(filter(None, [shape, rounding, strays])), weights
    if kind == "files":
        reals = rng.lognormal(rng.uniform(14, 18), rng.uniform(2, 3), n)
        return kind, np.clip(reals, 1e3, HEAVIEST).astype(int)
    if kind == "packs":
        packs = rng.choice(np.geomspace(1e3, between(rng, 1e4, 1e8), 99), rng.integers(3, 12))
        return kind, (rng.choice(packs, n) + rng.uniform(0, between(rng, 10, 1e4), n)).astype(int)
    reals = between(rng, 1e3, 1e7) * rng.lognormal(0, rng.uniform(0.7, 1.6), n)
    step = {"cents": 1, "prices": 100, "budgets": int(rng.choice([500, 1000, 10_000]))}[kind]
    return kind, (reals // step + 1).astype(int) * step - (kind == "prices")


def worth(rng: Random, weights: Column) -> tuple[str, Column]:
    n = len(weights)
    kind = str(rng.choice(["unrelated", "return", "margin", "weight", "fee", "score"]))
    margin = between(rng, 1e-3, 0.03)
    values = {
        "unrelated": rng.integers(1, int(between(rng, 100, 1e9)), n),
        "return": weights * rng.uniform(1, rng.uniform(1.3, 3), n),
        "margin": weights * rng.uniform(1.1 - margin, 1.1 + margin, n),
        "weight": weights,
        "fee": weights + int(np.median(weights) * between(rng, 0.01, 0.5)) + 1,
        "score": rng.integers(1, 11, n),
    }[kind]
    return kind, np.rint(values).astype(int)


def likely_count(rng: Random, problem: Problem) -> int:
    """A number of items that can fit: from a few to nearly the most."""
    weights = np.sort(problem.weights)
    most = int(np.searchsorted(weights.cumsum(), problem.share * weights.sum()))
    return max(int(most * rng.uniform(0.1, 0.95)), 1)


def runners_up(rng: Random, problem: Problem) -> None:
    problem.rules["best"] = int(rng.choice([3, 5, 10, 20]))


def count_limit(rng: Random, problem: Problem) -> None:
    problem.rules.pop("min_items", None)
    problem.rules["max_items"] = likely_count(rng, problem)


def exact_count(rng: Random, problem: Problem) -> None:
    problem.rules["min_items"] = problem.rules["max_items"] = likely_count(rng, problem)


def floor(rng: Random, problem: Problem) -> None:
    if problem.capacity is not None:
        problem.rules["min_weight"] = int(problem.capacity * (1 - between(rng, 1e-4, 0.1)))


def covering(_: Random, problem: Problem) -> None:
    problem.rules |= {"minimize": True, "min_weight": problem.capacity}
    problem.capacity = None


def some_groups(rng: Random, problem: Problem) -> None:
    n = len(problem.weights)
    grouped = rng.random(n) < rng.uniform(0.05, 0.6)
    labels = rng.integers(0, max(int(grouped.sum() / rng.uniform(2, 4)), 1), n)
    problem.rules["groups"] = np.where(grouped, labels.astype(object), np.array(None)).tolist()


def one_of_each(rng: Random, problem: Problem) -> None:
    """The capacity moves between the lightest and the heaviest selection."""
    size = int(rng.integers(2, 11))
    labels = np.arange(len(problem.weights)) // size
    members = np.split(problem.weights, range(size, len(labels), size))
    least, most = (sum(int(end(group)) for group in members) for end in (np.min, np.max))
    problem.rules |= {"groups": labels.tolist(), "one_per_group": True}
    problem.capacity = least + int((most - least) * problem.share)
    problem.share = problem.capacity / int(problem.weights.sum())


def capacity(rng: Random, problem: Problem) -> None:
    """Small whole numbers, such as staff; amounts like the weights; or amounts that follow them."""
    n = len(problem.weights)
    weights = [
        rng.integers(1, 41, n),
        rng.permutation(problem.weights),
        np.rint(problem.weights * rng.lognormal(0, rng.uniform(0.2, 1), n)).astype(int),
    ][rng.integers(3)]
    limit = int(weights.sum() * min(problem.share * rng.uniform(0.7, 1.3), 0.9))
    problem.rules.setdefault("capacities", [])
    problem.rules["capacities"].append({"weights": weights.tolist(), "capacity": limit})


def two_capacities(rng: Random, problem: Problem) -> None:
    capacity(rng, problem)
    capacity(rng, problem)


# In the order in which they apply. Neighbours in one list exclude each other.
RULES: list[list[Callable[[Random, Problem], None]]] = [
    [one_of_each, some_groups],
    [capacity, two_capacities],
    [count_limit, exact_count],
    [floor, covering],
    [runners_up],
]


def draw_with_rules(seed: int) -> Problem:
    rng = np.random.default_rng([seed, 1])
    n = int(between(rng, 30, 3000))
    shape, weights = amounts(rng, n)
    kind, values = worth(rng, weights)
    share = float(rng.uniform(0.1, 0.7))
    limit = int(weights.sum() * share)
    limit = int(float(f"{limit:.2e}")) if rng.random() < 0.3 else limit
    problem = Problem([f"n = {n}", shape, kind], values, weights, share, limit, {})
    chances = np.array([len(rules) for rules in RULES])
    picks = rng.choice(len(RULES), rng.integers(1, 3), replace=False, p=chances / chances.sum())
    rules = [RULES[pick][rng.integers(len(RULES[pick]))] for pick in sorted(picks)]
    for rule in rules:
        if rule not in (count_limit, exact_count) or one_of_each not in rules:
            rule(rng, problem)
            problem.traits.append(rule.__name__.replace("_", " "))
    return problem

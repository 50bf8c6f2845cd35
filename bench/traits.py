"""Seeded instances that compose the traits of real data at random."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Column = NDArray[np.int64]
Random = np.random.Generator
HEAVIEST = 10**10 - 1


@dataclass(frozen=True)
class Draw:
    traits: list[str]
    values: Column
    weights: Column
    counts: Column | None
    capacity: int


def between(rng: Random, low: float, high: float) -> float:
    """Each magnitude is equally likely."""
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def sizes(rng: Random, n: int, top: float) -> tuple[str, NDArray[np.float64]]:
    kind = str(rng.choice(["uniform", "log-normal", "Pareto", "magnitudes", "clusters", "repeats"]))
    if kind == "uniform":
        return kind, rng.uniform(1, top, n)
    if kind == "log-normal":
        return kind, top / 100 * rng.lognormal(0, rng.uniform(0.5, 3), n)
    if kind == "Pareto":
        return kind, top / 1000 * (1 + rng.pareto(rng.uniform(0.7, 2), n))
    if kind == "magnitudes":
        return kind, top ** rng.uniform(0.3, 1, n)
    if kind == "repeats":
        return kind, rng.choice(rng.uniform(1, top, rng.integers(2, 40)), n)
    centres = top * 0.9 / 1000 ** rng.uniform(0, 1, rng.integers(1, 7))
    if rng.random() < 0.5:
        centres = np.array([float(f"{centre:.0e}") for centre in centres])
    spread = centres.min() * between(rng, 1e-4, 0.1)
    return f"{len(centres)} clusters", rng.choice(centres, n) + rng.uniform(0, spread, n)


def rounded(rng: Random, weights: Column) -> tuple[str, Column]:
    kind = rng.choice(["", "round", "prices"], p=[0.45, 0.35, 0.2])
    steps = [2, 5, 10, 12, 60, 100, 512, 1000, 4096, 10**4, 10**6, int(rng.integers(3, 5000))]
    step = int(rng.choice([100, 100, 1000, 10] if kind == "prices" else steps))
    if not kind or step > np.median(weights):
        return "", weights
    weights = np.maximum(weights // step, 1) * step
    if kind == "round":
        return f"multiples of {step}", weights
    below = rng.choice([1, 1, 1, 5, 2, 0, step // 2 + 1], rng.integers(1, 4))
    return f"prices {step} - {sorted(set(below.tolist()))}", weights - rng.choice(
        below, len(weights)
    )


def with_strays(rng: Random, weights: Column) -> tuple[str, Column]:
    if rng.random() < 0.6:
        return "", weights
    count = int(rng.integers(1, 9))
    small = rng.random() < 0.4
    weights[:count] = rng.integers(1, 100 if small else weights.max() + 1, count)
    return f"{count} {'small ' if small else ''}strays", weights


def valued(rng: Random, weights: Column) -> tuple[str, Column]:
    n = len(weights)
    kind = rng.choice(6, p=[0.45, 0.1, 0.1, 0.15, 0.1, 0.1])
    if kind == 0:
        return "value = weight", weights.copy()
    if kind == 1:
        return "value = rate x weight", np.rint(weights * round(rng.uniform(0.2, 3), 2)).astype(int)
    if kind == 2:
        most = int(between(rng, 1, 1000))
        return f"value = weight + 0..{most}", weights + rng.integers(0, most + 1, n)
    if kind == 3:
        noise = between(rng, 1e-5, 0.2)
        values = np.rint(weights * rng.uniform(1 - noise, 1 + noise, n)).astype(int)
        return f"value = weight +- {noise:.0e}", values
    if kind == 4:
        return "value = weight + fee", weights + int(np.median(weights) * between(rng, 1e-3, 1)) + 1
    return "unrelated values", rng.integers(1, int(between(rng, 10, 1e9)), n)


def counted(rng: Random, weights: Column) -> tuple[str, Column | None]:
    if rng.random() < 0.8:
        return "", None
    most = int(between(rng, 2, min(1e12, 1e18 / float(weights.sum() + 10**9 * len(weights)))))
    return f"counts to {most}", rng.integers(1, most + 1, len(weights))


def draw(seed: int) -> Draw:
    rng = np.random.default_rng(seed)
    n = int(between(rng, 20, 100_000))
    top = between(rng, 1e3, HEAVIEST)
    shape, reals = sizes(rng, n, top)
    rounding, weights = rounded(rng, np.clip(reals, 1, HEAVIEST).astype(int))
    strays, weights = with_strays(rng, weights)
    order = str(rng.choice(["as drawn", "sorted", "reversed"]))
    if order != "as drawn":
        weights = np.sort(weights)[:: 1 if order == "sorted" else -1].copy()
    worth, values = valued(rng, weights)
    copies, counts = counted(rng, weights)
    total = int((weights if counts is None else weights * counts).sum())
    share = float(rng.choice([0.5, rng.uniform(0.01, 0.99), between(rng, 0.001, 0.5)]))
    capacity = max(int(total * share), int(np.median(weights)))
    if rng.random() < 0.3:
        capacity = int(float(f"{capacity:.2e}"))
    traits = [f"n = {n}", f"{shape} to {top:.0e}", rounding, strays, worth, copies, order]
    traits.append(f"capacity {share:.1%}")
    return Draw([trait for trait in traits if trait], values, weights, counts, capacity)

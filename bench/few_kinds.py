"""A few kinds of item with large counts, under a rule or two: cutting, packing, making change."""

import json
import math
import random
from collections.abc import Callable
from typing import Any

from harness import Bench, Row, pannier
from workloads import seconds, solve_all

Problem = dict[str, Any]
Rule = Callable[[random.Random, Problem, list[int]], None]  # with the counts of some selection


def between(rng: random.Random, low: float, high: float) -> int:
    """Each magnitude is equally likely."""
    return round(math.exp(rng.uniform(math.log(low), math.log(high))))


def total(amounts: list[int], counts: list[int]) -> int:
    return sum(amount * count for amount, count in zip(amounts, counts, strict=True))


def most_items(rng: random.Random, problem: Problem, some: list[int]) -> None:
    problem["rules"]["max_items"] = round(sum(some) * rng.uniform(0.7, 1.1))


def exact_count(_rng: random.Random, problem: Problem, some: list[int]) -> None:
    problem["rules"] |= {"min_items": sum(some), "max_items": sum(some)}


def exact_total(_rng: random.Random, problem: Problem, _some: list[int]) -> None:
    problem["rules"]["exact"] = True


def floor(rng: random.Random, problem: Problem, _some: list[int]) -> None:
    problem["rules"]["min_weight"] = max(problem["capacity"] - between(rng, 1, 100), 0)


def covering(_rng: random.Random, problem: Problem, _some: list[int]) -> None:
    problem["rules"] |= {"minimize": True, "min_weight": problem.pop("capacity")}


def second_capacity(rng: random.Random, problem: Problem, some: list[int]) -> None:
    top = between(rng, 10, 1e4)
    weights = [rng.randint(1, top) for _ in some]
    problem["rules"]["capacities"] = [{"weights": weights, "capacity": total(weights, some)}]


def runners_up(rng: random.Random, problem: Problem, _some: list[int]) -> None:
    problem["rules"]["best"] = between(rng, 2, 100)


def groups(rng: random.Random, problem: Problem, some: list[int]) -> None:
    problem["rules"]["groups"] = [rng.randrange(len(some)) for _ in some]


ON_THE_TOTAL: dict[str, Rule] = {"exact total": exact_total, "floor": floor, "covering": covering}
OTHERS: dict[str, Rule] = {
    "most items": most_items,
    "exact count": exact_count,
    "second capacity": second_capacity,
    "runners-up": runners_up,
    "groups": groups,
}
RULES = ON_THE_TOTAL | OTHERS


def values_for(rng: random.Random, weights: list[int]) -> list[int]:
    little = between(rng, 1, 100)
    rate = rng.uniform(0.5, 3)
    return rng.choice(
        [
            [weight + rng.randint(0, little) for weight in weights],
            [weight + rng.randint(0, 3) for weight in weights],
            [weight + little for weight in weights],
            [round(weight * rate) + 1 for weight in weights],
            weights,
        ]
    )


def draw(seed: int, most_copies: float = 1e6) -> tuple[list[str], Problem]:
    """The names of its rules, and the problem as a JSON file has it."""
    rng = random.Random(seed)
    n = rng.randint(3, 12)
    top = rng.choice([10_000, between(rng, 100, 1e4)])
    lightest = rng.choice([1, top // 10, top // 2])
    weights = [rng.randint(lightest, top) for _ in range(n)]
    pairs = zip(values_for(rng, weights), weights, strict=True)
    unlimited = rng.choice([0, 0, 0.3, 1])
    first = list(RULES)[seed % len(RULES)]
    names = [first, *rng.sample([name for name in OTHERS if name != first], rng.randint(0, 1))]
    counts = [between(rng, most_copies / 100, most_copies) for _ in range(n)]
    share = rng.uniform(0.05, 1)
    some = [round(count * share * rng.random()) for count in counts]
    items: list[dict[str, Any]] = [
        {"value": value, "weight": weight, "count": count}
        for (value, weight), count in zip(pairs, counts, strict=True)
    ]
    items = [item | {"count": "unlimited"} if rng.random() < unlimited else item for item in items]
    capacity = total(weights, some) + rng.randrange(top)
    problem = {"capacity": capacity, "items": items, "rules": {}}
    for name in names:
        RULES[name](rng, problem, some)
    return names, problem


def draw_plain(seed: int) -> Problem:
    """A few dozen heavy kinds, with no rule."""
    rng = random.Random(seed)
    top = between(rng, 1e8, 1e10)
    lightest = rng.choice([1, top // 10])
    weights = [rng.randint(lightest, top) for _ in range(rng.randint(10, 48))]
    most_copies = between(rng, 100, 1e6)
    counts = [rng.randint(1, most_copies) for _ in weights]
    rows = zip(values_for(rng, weights), weights, counts, strict=True)
    items = [{"value": value, "weight": weight, "count": count} for value, weight, count in rows]
    return {"capacity": round(total(weights, counts) * rng.uniform(0.05, 0.95)), "items": items}


def summary(label: str, results: list[Row]) -> Row:
    times = sorted(map(seconds, results))
    return {
        "draws": label,
        "number": len(times),
        "median ms": 1e3 * times[len(times) // 2],
        "slowest ms": 1e3 * times[-1],
        "% proved in 100 ms": f"{100 * sum(time < 0.1 for time in times) / len(times):.1f}",
        "most MB": max(result["peak_bytes"] for result in results) / 1e6,
    }


def measure(bench: Bench, label: str, problems: list[Problem]) -> Row:
    files = [bench.folder / f"kinds-{i}.json" for i in range(len(problems))]
    for problem, file in zip(problems, files, strict=True):
        file.write_text(json.dumps(problem))
    return summary(label, solve_all(pannier(1), files))


def suite(bench: Bench) -> None:
    seeds = range(80 if bench.quick else 1000)
    rows = [
        measure(bench, f"with rules, counts to {most:,}", [draw(seed, most)[1] for seed in seeds])
        for most in (10**3, 10**6, 10**9)
    ]
    rows.append(measure(bench, "plain and heavy", [draw_plain(seed) for seed in seeds]))
    bench.table("A few kinds", rows)

"""Seeded problems with linear rules: lineups, squads, mempools, portfolios and general programs."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from rule_generators import Ruled

Constraint = dict[str, Any]
Named = Iterator[tuple[str, Ruled]]


def positions_by_label(labels: Iterable[Hashable]) -> dict[Hashable, list[int]]:
    positions: dict[Hashable, list[int]] = defaultdict(list)
    for i, label in enumerate(labels):
        positions[label].append(i)
    return positions


@dataclass(frozen=True)
class Player:
    """One who can play in several positions is listed once for each, under one name."""

    name: str
    position: str
    team: str
    points: int
    salary: int


@dataclass(frozen=True)
class Roster:
    size: int
    budget: int
    places: dict[str, tuple[int, int]]  # least and most; "RB/WR" counts both positions together
    per_team: int | None = None


SQUAD = Roster(15, 1000, {"GK": (2, 2), "DEF": (5, 5), "MID": (5, 5), "FWD": (3, 3)}, 3)
FOOTBALL_PLACES = {"QB": (1, 1), "RB": (2, 3), "WR": (3, 4), "TE": (1, 2), "DST": (1, 1)}


def lineup(players: list[Player], roster: Roster) -> Ruled:
    constraints: list[Constraint] = []
    for place, (least, most) in roster.places.items():
        items = [i for i, player in enumerate(players) if player.position in place.split("/")]
        constraints.append({"name": place, "items": items, "min": least, "max": most})
    if roster.per_team:
        for team, items in positions_by_label(player.team for player in players).items():
            constraints.append({"name": team, "items": items, "max": roster.per_team})
    for name, items in positions_by_label(player.name for player in players).items():
        if len(items) > 1:
            constraints.append({"name": name, "items": items, "max": 1})
    rules = {"min_items": roster.size, "max_items": roster.size, "constraints": constraints}
    return Ruled([(player.points, player.salary) for player in players], roster.budget, rules)


def priced_players(
    n: int, teams: int, roster: Roster, step: int, noise: float, seed: int
) -> list[Player]:
    """Most are cheap. Salaries are multiples of `step`; points follow them, and the team's form."""
    rng = random.Random(f"players {n} {teams} {seed}")
    forms = [rng.uniform(0.8, 1.2) for _ in range(teams)]
    mean_salary = roster.budget / roster.size
    shares = [least + most for least, most in roster.places.values()]
    players = []
    for i, position in enumerate(rng.choices(list(roster.places), shares, k=n)):
        team = rng.randrange(teams)
        worth = 0.55 + 1.4 * forms[team] * rng.betavariate(1, 4)
        points = round(1500 * (worth - 0.3) * forms[team] * rng.lognormvariate(0, noise))
        salary = step * round(mean_salary * worth / step)
        players.append(Player(f"player {i}", position, f"team {team}", points, salary))
    return players


def lineups() -> Named:
    football = Roster(9, 50_000, FOOTBALL_PLACES, 4)
    for name, roster, teams, step in ("squad", SQUAD, 20, 1), ("football", football, 28, 100):
        for seed, (n, noise) in enumerate([(200, 0.3), (500, 0.1), (800, 0.03), (2000, 0.2)]):
            yield f"{name}-{n}", lineup(priced_players(n, teams, roster, step, noise, seed), roster)


BLOCK_WEIGHT = 4_000_000


def mempool(n: int, shape: str, largest: int, seed: int) -> Ruled:
    """Half of the clusters are one transaction. In the others, each needs the one before it
    ("chains"), any earlier one ("trees") or up to three ("webs"). Children often pay for parents.
    """
    rng = random.Random(f"mempool {n} {shape} {largest} {seed}")
    items: list[tuple[int, int]] = []
    needs: list[list[int]] = []
    while len(items) < n:
        first = len(items)
        size = 1 if rng.random() < 0.5 else round(2 * (largest / 2) ** (rng.random() ** 2))
        for child in range(first, min(first + size, n)):
            weight = 4 * rng.randint(110, 230) if rng.random() < 0.6 else 0
            weight = weight or 440 + round(rng.lognormvariate(7, 1.1))
            rate = 0.25 + rng.lognormvariate(0 if child == first else 0.3, 0.9)
            items.append((round(weight * rate), weight))
            if child > first:
                earlier = range(child - 1 if shape == "chains" else first, child)
                parents = set(rng.choices(earlier, k=rng.randint(1, 3) if shape == "webs" else 1))
                needs += [[child, parent] for parent in sorted(parents)]
    return Ruled(items, BLOCK_WEIGHT, {"needs": needs})


def mempools() -> Named:
    """Bitcoin's nodes have limited chains to 25 transactions, and clusters to 64."""
    for shape in "chains", "trees", "webs":
        for seed, (n, largest) in enumerate([(5000, 25), (8000, 64), (20_000, 25)]):
            yield f"{shape}-{n}-{largest}", mempool(n, shape, largest, seed)


def portfolio(n: int, budgets: int, related: bool, magnitude: int, seed: int) -> Ruled:
    """Projects that cost about 10^magnitude a year, with n/5 dependencies, n/10 conflicts, a least
    and a most number in each region, and at most 30% of the spending on a favoured category."""
    rng = random.Random(f"portfolio {n} {budgets} {related} {magnitude} {seed}")
    sizes = [10**magnitude * rng.lognormvariate(0, 0.9) for _ in range(n)]
    costs = [[math.ceil(size * rng.uniform(0.3, 1.7)) for size in sizes] for _ in range(budgets)]
    totals = [sum(column) for column in zip(*costs, strict=True)]
    favoured = [rng.random() < 0.3 for _ in range(n)]
    bases = totals if related else rng.sample(totals, n)
    values = [
        round(base * rng.uniform(1, 2.5) * (1.3 if more else 1))
        for base, more in zip(bases, favoured, strict=True)
    ]
    limits = [int(rng.uniform(0.3, 0.45) * sum(row)) for row in costs]

    regions = positions_by_label(rng.randrange(4 + n // 75) for _ in range(n))
    constraints: list[Constraint] = [
        {"name": f"region {r}", "items": items, "min": len(items) // 4, "max": len(items) // 2}
        for r, items in regions.items()
    ]
    # favoured spending <= 30% of all spending, times ten
    shares = [(7 if more else -3) * total for total, more in zip(totals, favoured, strict=True)]
    constraints.append({"name": "share", "items": list(range(n)), "coefficients": shares, "max": 0})
    rules = {
        "capacities": [
            {"weights": row, "capacity": limit}
            for row, limit in zip(costs[1:], limits[1:], strict=True)
        ],
        "constraints": constraints,
        "needs": [sorted(rng.sample(range(n), 2), reverse=True) for _ in range(n // 5)],
        "conflicts": [rng.sample(range(n), 2) for _ in range(n // 10)],
    }
    return Ruled(list(zip(values, costs[0], strict=True)), limits[0], rules)


def portfolios() -> Named:
    for step, n in enumerate((50, 100, 150, 300, 500, 1000)):
        for seed, magnitude in enumerate((2, 4, 6)):
            for related in False, True:
                budgets = 2 + (step + seed + 2 * related) % 4
                name = f"{n}-{budgets}-{'related' if related else 'unrelated'}-1e{magnitude}"
                yield name, portfolio(n, budgets, related, magnitude, seed)


def release_plan(customers: int, requirements: int, seed: int) -> Ruled:
    """Customers are worth something, and each needs a few requirements, which cost something."""
    rng = random.Random(f"release {customers} {requirements} {seed}")
    costs = [rng.randint(1, 7) for _ in range(requirements)]
    items = [(0, cost) for cost in costs] + [(rng.randint(10, 50), 0) for _ in range(customers)]
    needs = [
        [requirements + customer, needed]
        for customer in range(customers)
        for needed in rng.sample(range(requirements), rng.randint(3, 12))
    ]
    return Ruled(items, sum(costs) // 3, {"needs": needs})


def knapsacks(n: int, m: int, seed: int) -> Ruled:
    """Generalised assignment: each of n jobs goes in at most one of m knapsacks, and has a value
    and a weight of its own in each. Item j * m + k puts job j in knapsack k."""
    rng = random.Random(f"knapsacks {n} {m} {seed}")
    weights = [rng.randint(5, 25) for _ in range(n * m)]
    constraints: list[Constraint] = [
        {"items": list(range(j * m, j * m + m)), "max": 1} for j in range(n)
    ]
    for k in range(m):
        own = weights[k::m]
        items = list(range(k, n * m, m))
        constraints.append({"items": items, "coefficients": own, "max": 4 * sum(own) // (5 * m)})
    return Ruled([(rng.randint(10, 50), 0) for _ in weights], None, {"constraints": constraints})


def auction(bids: int, goods: int, seed: int) -> Ruled:
    """Set packing: each bid is for two to five goods, and each good is sold at most once."""
    rng = random.Random(f"auction {bids} {goods} {seed}")
    bundles = [rng.sample(range(goods), rng.randint(2, 5)) for _ in range(bids)]
    items = [(round(100 * len(bundle) * rng.uniform(0.5, 1.5)), 0) for bundle in bundles]
    bidders = ([i for i, bundle in enumerate(bundles) if good in bundle] for good in range(goods))
    return Ruled(items, None, {"constraints": [{"items": own, "max": 1} for own in bidders if own]})


def mixed_signs(n: int, m: int, seed: int) -> Ruled:
    """m constraints on three to eight items, with coefficients of either sign."""
    rng = random.Random(f"mixed {n} {m} {seed}")
    constraints: list[Constraint] = []
    for _ in range(m):
        items = rng.sample(range(n), rng.randint(3, 8))
        coefficients = [rng.choice([-1, 1, 1]) * rng.randint(1, 20) for _ in items]
        constraints.append(
            {"items": items, "coefficients": coefficients, "max": rng.randint(5, 25)}
        )
    return Ruled([(rng.randint(1, 100), 0) for _ in range(n)], None, {"constraints": constraints})


def at_sizes(make: Callable[[int, int, int], Ruled], *sizes: tuple[int, int]) -> Named:
    for seed, (n, m) in enumerate(sizes):
        yield f"{make.__name__}-{n}-{m}", make(n, m, seed)

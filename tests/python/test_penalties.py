"""Values of very different sizes, against enumeration in exact fractions."""

import itertools
import random
import warnings
from decimal import Decimal
from fractions import Fraction

import pannier
import pytest

ACCURACY = Fraction(1, 10**12)


def ordinary(rng):
    return Decimal(rng.randint(1, 9999)) / 100


def with_a_constant(sign):
    def values(rng, n):
        huge = sign * Decimal(rng.choice(["1e18", "1e20", "9.9e99", "1e300"]))
        return [huge if rng.random() < 0.3 else ordinary(rng) for _ in range(n)]

    return values


VALUES = {
    "penalty or bonus": with_a_constant(1),
    "negative penalty or bonus": with_a_constant(-1),
    "several sizes": lambda rng, n: [
        ordinary(rng).scaleb(rng.choice([0, 0, 0, 20, 40])) for _ in range(n)
    ],
    "no gap between sizes": lambda rng, n: [
        ordinary(rng).scaleb(rng.randint(-20, 20)) for _ in range(n)
    ],
    "both signs": lambda rng, n: [
        rng.choice([1, -1]) * ordinary(rng).scaleb(rng.choice([0, 0, 0, 25])) for _ in range(n)
    ],
}


def draw(rng, kind, as_floats):
    n = rng.randint(2, 7)
    values = VALUES[kind](rng, n)
    if as_floats:  # of 16 or 17 digits, so they mean their binary values
        values = [float(v) * 1.0000000000000123 for v in values] + [1 / 3]
    weights = [rng.randint(1, 9) for _ in values]
    options = {
        "minimize": True,
        "groups": [rng.randrange(3) for _ in values],
        "required": [rng.randrange(n)],
        "excluded": [rng.randrange(n)],
    }
    rules = {name: rule for name, rule in options.items() if rng.random() < 0.35}
    rules["one_per_group"] = "groups" in rules and rng.random() < 0.6
    return values, weights, rng.randint(1, sum(weights)), rules


def selections(values, weights, capacity, rules, counts=None):
    """(profit, weight) of each that obeys the rules."""
    sense = -1 if rules.get("minimize") else 1
    values, weights = list(map(Fraction, values)), list(map(Fraction, weights))
    ranges = [range(k + 1) for k in counts or [1] * len(values)]
    for i in rules.get("required", ()):
        ranges[i] = ranges[i][1:]
    for i in rules.get("excluded", ()):
        ranges[i] = [k for k in ranges[i] if k == 0]
    for copies in itertools.product(*ranges):
        labels = [g for g, k in zip(rules.get("groups", ()), copies, strict=False) if k]
        if (
            sum(copies) < rules.get("min_items", 0)
            or len(labels) > len(set(labels))
            or (rules["one_per_group"] and set(labels) != set(rules["groups"]))
        ):
            continue
        weight = sum(w * k for w, k in zip(weights, copies, strict=True) if k)
        profit = sense * sum(v * k for v, k in zip(values, copies, strict=True) if k)
        if rules.get("min_weight", 0) <= weight <= capacity and (
            "cutoff" not in rules or profit > sense * Fraction(rules["cutoff"])
        ):
            yield profit, weight


def is_close(got, wanted, share=ACCURACY):
    return abs(Fraction(got) - wanted) <= share * abs(wanted)


@pytest.mark.parametrize("as_floats", [False, True])
@pytest.mark.parametrize("kind", VALUES)
def test_selections(kind, as_floats):
    doubtful = 0
    for seed in range(250):
        rng = random.Random(seed)
        values, weights, capacity, rules = draw(rng, kind, as_floats)
        more = {
            "best": rng.choice([2, 5, 40]),
            "min_items": 2,
            "min_weight": capacity // 2,
            "cutoff": rng.choice([-1000, 0, 50]),
        }
        rules |= {name: rule for name, rule in more.items() if rng.random() < 0.3}
        counts = [rng.choice([1, 1, 1, 2]) for _ in values]
        result = pannier.solve(values, weights, capacity, counts=counts, **rules)
        every = selections(values, weights, capacity, rules, counts)
        best = sorted((profit for profit, _ in every), reverse=True)[: rules.get("best", 1)]
        assert result.status != "infeasible" or not best, seed
        sense = -1 if rules.get("minimize") else 1
        found = [one for one in [result, *result.others] if one.items is not None]
        totals = [
            sum(Fraction(values[i]) * k for i, k in zip(one.items, one.counts, strict=True))
            for one in found
        ]
        assert [one.value for one in found] == list(map(float, totals) if as_floats else totals)
        assert sorted((sense * one.value for one in found), reverse=True) == [
            sense * one.value for one in found
        ], seed
        if best:
            bound = sense * Fraction(result.bound)
            assert bound >= best[0] or (as_floats and float(bound) == float(best[0])), seed
        if result.status == "optimal":
            assert all(is_close(sense * t, b) for t, b in zip(totals, best, strict=True)), seed
        doubtful += result.status == "gap_limit"
    assert doubtful <= 3


@pytest.mark.parametrize("as_floats", [False, True])
@pytest.mark.parametrize("column", ["values", "weights"])
@pytest.mark.parametrize("kind", VALUES)
def test_frontiers(kind, column, as_floats):
    doubtful = 0
    for seed in range(200):
        values, weights, capacity, rules = draw(random.Random(seed), kind, as_floats)
        if column == "weights":
            values, weights = weights, list(map(abs, values))
            capacity = 2 * sum(weights)
        with warnings.catch_warnings(record=True) as heard:
            warnings.simplefilter("always")
            points = pannier.frontier(values, weights, capacity, **rules)
        assert bool(heard) == (points.status == "gap_limit")
        doubtful += bool(heard)
        every = list(selections(values, weights, capacity, rules))
        assert bool(points) == bool(every), seed
        if heard:
            continue
        sense = -1 if rules.get("minimize") else 1
        steps = [(sense * Fraction(value), Fraction(weight)) for weight, value in points]
        for profit, weight in steps:
            assert any(is_close(profit, p) and is_close(weight, w) for p, w in every), seed
        for p, w in every:
            reached = max(profit for profit, weight in steps if weight <= w * (1 + ACCURACY))
            assert reached >= p - abs(p) * ACCURACY, seed
    assert doubtful <= (10 if kind == "both signs" else 0)


def test_a_penalty_leaves_the_other_values_exact():
    losses, sizes = [0.1, 50, 1e20, 0.2, 90, 0.3, 20], [8, 4, 2, 8, 4, 8, 4]
    rules = {"groups": list("aaabbcc"), "one_per_group": True, "minimize": True}
    result = pannier.solve(losses, sizes, 20, **rules)
    assert (result.status, result.value, result.items) == ("optimal", 20.3, [0, 3, 6])
    points = pannier.frontier(losses, sizes, **rules)
    assert [(w, round(v, 9)) for w, v in points] == [
        (10, 1e20),
        (12, 160),
        (16, 70.2),
        (20, 20.3),
        (24, 0.6),
    ]
    assert pannier.frontier(losses, sizes, points=3, **rules)[0] == (12, 160)


def test_a_bonus_does_not_hide_the_rest():
    values = list(map(Decimal, ["1e30", "1e30", "0.1", "0.25", "0.2"]))
    for capacity, bonuses in ((12, 2), (7, 1)):
        result = pannier.solve(values, [5, 5, 1, 1, 1], capacity)
        assert result.status == "optimal"
        assert result.value == Decimal(f"{bonuses}{'0' * 30}.45")


def test_values_that_cancel_are_not_called_optimal():
    values = list(map(Decimal, ["1e30", "-1e30", "0.1", "0.25"]))
    result = pannier.solve(values, [1] * 4, 3, required=[0, 1])
    assert result.status == "gap_limit"
    assert result.value in values[2:] and result.bound >= Decimal("0.25")


def test_a_huge_weight_does_not_round_the_others():
    weights = list(map(Decimal, ["1e20", "0.1", "0.25", "0.2"]))
    for floor, value, weight in (("0.35", 3, "0.35"), ("0.5", 5, "1e20")):
        result = pannier.solve([5, 1, 2, 4], weights, min_weight=Decimal(floor), minimize=True)
        assert (result.status, result.value, result.weight) == ("optimal", value, Decimal(weight))
    result = pannier.solve([5, 1, 2, 4], weights, Decimal("0.3"), exact=True, allow_negative=True)
    assert (result.status, result.items) == ("optimal", [1, 3])

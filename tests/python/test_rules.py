import itertools
import math
import pickle
import random
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pannier
import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


def total(column, copies):
    return sum(Fraction(x) * k for x, k in zip(column, copies, strict=True))


def as_meant(column, *limits):
    """Floats that are all short mean the decimals that they print as, and so do their limits."""
    floats = [x for x in column if isinstance(x, float)]
    if all(x.is_integer() for x in floats) or any(float(f"{x:.15g}") != x for x in floats):
        return column, *limits
    return [Fraction(str(x)) for x in column], *(x and Fraction(str(x)) for x in limits)


def obeys(values, weights, capacity, rules, copies):
    weight, value = total(weights, copies), total(values, copies)
    taken = [g for g, k in zip(rules.get("groups", ()), copies, strict=False) if k]
    sign = -1 if rules.get("minimize") else 1
    return (
        (capacity is None or weight <= Fraction(capacity))
        and (not rules.get("exact") or weight == Fraction(capacity))
        and ("min_weight" not in rules or weight >= Fraction(rules["min_weight"]))
        and ("cutoff" not in rules or sign * value > sign * Fraction(rules["cutoff"]))
        and rules.get("min_items", 0) <= sum(copies) <= rules.get("max_items", 99)
        and len(taken) == len(set(taken))
        and all(
            total(c["weights"], copies) <= Fraction(c["capacity"])
            for c in rules.get("capacities", ())
        )
    )


def copies_of(selection, n):
    taken = dict(zip(selection.items, selection.counts, strict=True))
    return tuple(taken.get(i, 0) for i in range(n))


NUMBERS = {
    "tenths": lambda rng: rng.randint(1, 9) / 10,
    "wide floats": lambda rng: (
        rng.choice([1, 1, 3, 0.1, 1e-3]) * 2.0 ** rng.choice([0, 0, 20, -70])
    ),
    "cents": lambda rng: Decimal(rng.randint(1, 999)) / 100,
    "long decimals": lambda rng: Decimal(rng.randint(1, 6)) / 3 * rng.choice([1, 1, 10**6]),
    "whole": lambda rng: rng.randint(1, 9),
}


def draw(rng, kind):
    n = rng.randint(1, 6)
    values = [NUMBERS[rng.choice([kind, kind, kind, "whole"])](rng) for _ in range(n)]
    weights = [NUMBERS[kind](rng) * rng.choice([1, 1, 1, -1]) for _ in range(n)]
    some = [i for i in range(n) if rng.random() < 0.5]
    limit = sum(weights[i] for i in some) + (kind == "whole") * rng.choice(
        [0, 0, 0.5] if kind == "whole" else [0]
    )
    options = {
        "minimize": True,
        "cutoff": sum(values[i] for i in some),
        "min_items": rng.randint(1, 3),
        "max_items": rng.randint(1, 4),
        "groups": [rng.randrange(n) for _ in range(n)],
        "best": rng.randint(2, 5),
    }
    more = [[NUMBERS[kind](rng) for _ in range(n)] for _ in range(rng.randint(1, 3))]
    options["capacities"] = [{"weights": w, "capacity": sum(w[i] for i in some)} for w in more]
    rules = {k: v for k, v in options.items() if rng.random() < 0.3} | {"allow_negative": True}
    capacity, floor = rng.choice(
        [
            (limit, {}),
            (limit, {"exact": True}),
            (None, {"min_weight": limit}),
            (limit + 1, {"min_weight": limit}),
        ]
    )
    return values, weights, capacity, [rng.choice([1, 1, 2]) for _ in range(n)], rules | floor


@pytest.mark.parametrize("kind", NUMBERS)
def test_rounding_never_breaks_a_rule(kind):
    proved = 0
    for seed in range(500):
        values, weights, capacity, counts, rules = draw(random.Random(seed), kind)
        result = pannier.solve(values, weights, capacity, counts=counts, **rules)
        weights, capacity, floor = as_meant(weights, capacity, rules.get("min_weight"))
        values, cutoff = as_meant(values, rules.get("cutoff"))
        meant = {"min_weight": floor, "cutoff": cutoff}
        rules |= {name: limit for name, limit in meant.items() if name in rules}
        for more in rules.get("capacities", ()):
            more["weights"], more["capacity"] = as_meant(more["weights"], more["capacity"])
        sign = -1 if rules.get("minimize") else 1
        every = itertools.product(*(range(k + 1) for k in counts))
        valid = [x for x in every if obeys(values, weights, capacity, rules, x)]
        best = sorted((sign * total(values, x) for x in valid), reverse=True)[
            : rules.get("best", 1)
        ]
        found = [
            copies_of(one, len(values)) for one in [result, *result.others] if one.items is not None
        ]
        assert len(set(found)) == len(found) and set(found) <= set(valid), seed
        if result.status == "infeasible":
            assert not valid and result.message and result.bound is None, seed
        elif valid:
            assert sign * Fraction(result.bound) >= best[0] - abs(best[0]) / 2**52, seed
        if result.status == "optimal":
            slack = Fraction(result.value_resolution or 0) * sum(counts)
            for wanted, got in zip(best, found, strict=True):
                assert wanted - sign * total(values, got) <= slack, seed
        proved += result.status in ("optimal", "infeasible")
    assert proved == 500 if kind in ("cents", "whole") else proved > 250


def test_results():
    result = pannier.solve([5, 9, 4, 7], [2, 5, 3, 6], 8, groups=list("AABB"), best=2)
    assert (result.value, result.items) == (13, [1, 2])
    assert result.others == [pannier.Selection(12, 8, [0, 3], None)]
    assert pickle.loads(pickle.dumps(result)) == result
    none = pannier.solve([5, 9], [2, 5], 4, groups=[None, ("x", 1)], one_per_group=True)
    assert (none.status, none.value, none.weight, none.items) == ("infeasible", None, None, None)
    assert none.message.startswith("group ('x', 1): each of its items weighs more")


def test_the_fewest_items_win_without_values():
    amounts = list(map(Decimal, ["120.50", "75.25", "310.00", "-45.25"]))
    result = pannier.solve(None, amounts, Decimal("150.50"), exact=True, allow_negative=True)
    assert (result.value, result.items) == (3, [0, 1, 3])


def test_arrays_and_blank_labels():
    groups = np.array([1, 1, math.nan, math.nan])
    assert pannier.solve([1, 2, 3, 4], [1] * 4, 9, groups=groups).items == [1, 2, 3]
    assert pannier.solve(
        [1, 2, 3], [1] * 3, 9, required=np.array([0]), excluded={2}, max_items=1
    ).items == [0]
    assert pannier.solve([5, 3], [7, 4], None, min_weight=4.5, minimize=True).items == [0]


@pytest.mark.parametrize(
    ("rules", "error", "text"),
    [
        ({"maximize": True}, TypeError, "'maximize' is not a rule"),
        ({"required": [True, False]}, TypeError, "positions, not a flag"),
        ({"excluded": [-1]}, ValueError, "position -1"),
        ({"groups": [1]}, ValueError, "2 items but 1 groups"),
        ({"groups": "ab"}, TypeError, "sequence of labels"),
        ({"one_per_group": True}, ValueError, "needs groups"),
        ({"best": 0}, ValueError, "at least 1"),
        ({"min_items": 1.5}, TypeError, "must be an int"),
        ({"min_weight": -1}, ValueError, "allow_negative"),
        ({"cutoff": math.nan}, ValueError, "NaN"),
    ],
)
def test_mistakes(rules, error, text):
    with pytest.raises(error, match=text):
        pannier.solve([1, 2], [1, 2], 3, **rules)


def test_batches_and_frontiers():
    problem = ([5, 9], [2, 5], 8)
    problems = [
        problem,
        (*problem, {"max_items": 2}),
        (*problem, [3, 1], {"minimize": True, "min_items": 1}),
    ]
    assert [r.value for r in pannier.solve_many(problems, max_items=1)] == [9, 14, 5]
    points = pannier.frontier(
        [0.75, 0.25, 0.5], [2, 4, 2], groups=["q", "q", "k"], one_per_group=True, minimize=True
    )
    assert points == [(4, 1.25), (6, 0.75)]
    assert pannier.frontier([1], [5], 4, required=[0]) == []
    with pytest.raises(ValueError, match="cannot take best"):
        pannier.frontier(*problem, best=2)


def test_several_capacities():
    for weights in ([[10, 1], [1, 10]], np.array([[10, 1], [1, 10]])):
        result = pannier.solve([5, 4], weights, np.array([5, 20]))
        assert (result.value, result.weight, result.weights) == (4, 1, [1, 10])
        assert result.binding == [True, False]
    mixed = pannier.solve([5, 4], [[0.5, 0.25], [Decimal("0.1"), 2]], (1, Decimal("2.05")))
    assert mixed.weights == [0.5, Decimal("0.1")]
    assert pannier.solve([5, 4], [[10, 1]], [5]).weights == [1]
    assert pannier.solve_many([([5, 4], [[1, 1], [2, 1]], [2, 1])])[0].items == [1]
    with pytest.raises(ValueError, match="2 capacities but 1 rows"):
        pannier.solve([5, 4], [[10, 1]], [5, 20])
    with pytest.raises(ValueError, match="limit of 32"):
        pannier.solve([5], [[1]] * 33, [1] * 33)
    with pytest.raises(ValueError, match="several capacities"):
        pannier.frontier([5], [[1], [1]], [1, 1])


def test_a_stop_before_any_selection():
    rng = random.Random(1)
    weights = [rng.getrandbits(55) for _ in range(100)]
    result = pannier.solve(weights[::-1], weights, sum(weights) // 2, exact=True, time_limit=0.05)
    assert (result.status, result.value, result.items) == ("time_limit", None, None)
    assert 0 < result.bound < sum(weights)


@pytest.mark.parametrize(
    ("example", "text"),
    [
        pytest.param(
            "cutting_stock.py", "453 rolls, and no plan has fewer", marks=pytest.mark.large
        ),
        pytest.param("bit_widths.py", "accuracy", marks=pytest.mark.large),
        ("match_invoices.py", "INV-1003 + INV-1009 + CN-0204"),
    ],
)
def test_examples(example, text):
    done = subprocess.run(
        [sys.executable, EXAMPLES / example], capture_output=True, text=True, check=True
    )
    assert text in done.stdout


def test_groups_or_a_count_need_no_weights():
    values, tiers = [5, 9, -2, 7], ["a", "a", "b", None]
    assert pannier.solve(values, groups=tiers, one_per_group=True).value == 14
    assert pannier.solve(values, None, max_items=1).value == 9
    assert pannier.solve(values, [1, 20, 3, 400], min_items=4).weight == 424
    assert pannier.solve_many([(values, None, None, {"groups": tiers})])[0].value == 16
    with pytest.raises(TypeError, match="weights can be None only"):
        pannier.solve(values, None, 10, groups=tiers)
    with pytest.raises(TypeError, match="capacity can be None only"):
        pannier.solve(values)
    with pytest.raises(TypeError, match="exact needs a capacity"):
        pannier.solve(values, [1, 2, 3, 4], exact=True, max_items=2)

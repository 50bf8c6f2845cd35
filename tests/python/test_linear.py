"""Constraints, needs, conflicts and differ_by, and `quotas`."""

import itertools
import math
import pickle
import random
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pannier
import polars as pl
import pyarrow as pa
import pytest
from pannier import Activity

VALUES, WEIGHTS = [10, 8, 6, 4], [4, 3, 2, 1]

# Each of these prints as what it means.
NUMBERS = {
    "whole": lambda rng: rng.randint(-6, 9),
    "whole floats": lambda rng: float(rng.randint(-6, 9)),
    "tenths": lambda rng: rng.randint(-6, 9) / 10,
    "cents": lambda rng: Decimal(rng.randint(-600, 900)) / 100,
    "mixed": lambda rng: rng.choice([3, -1, 0.1, 2.5, Decimal("0.2"), np.int8(2), np.float32(0.3)]),
}


def meant(number):
    return Fraction(str(number))


def draw_constraint(rng, n):
    items = rng.choices(range(n), k=rng.randint(0, n))
    constraint = {"items": items, "name": rng.choice([None, "a rule"])}
    if rng.random() < 0.7:
        number = rng.choice(list(NUMBERS.values()))
        constraint["coefficients"] = [number(rng) for _ in items]
    some = sum(meant(c) for c in constraint.get("coefficients", [1] * n) if rng.random() < 0.5)
    for key in rng.choice([["max"], ["max"], ["min"], ["min", "max"]]):
        limit = some + Fraction(rng.choice([0, 0, 1, 25]), 10) * (1 if key == "max" else -1)
        exact = Decimal(limit.numerator) / limit.denominator
        constraint[key] = rng.choice([exact, float(exact), round(exact)])
    return constraint


def draw(rng):
    n = rng.randint(1, 6)
    values = [rng.randint(-5, 30) for _ in range(n)]
    weights = [rng.randint(0, 9) for _ in range(n)]
    options = {
        "needs": [rng.choices(range(n), k=2) for _ in range(rng.randint(0, 3))],
        "conflicts": [rng.choices(range(n), k=2) for _ in range(rng.randint(0, 2))],
        "minimize": True,
        "min_items": rng.randint(1, 2),
        "max_items": rng.randint(1, 4),
        "groups": [rng.randrange(n) for _ in range(n)],
        "required": [rng.randrange(n)] * (n > 1),
        "best": rng.randint(2, 5),
    }
    rules = {name: rule for name, rule in options.items() if rng.random() < 0.35}
    rules["constraints"] = [draw_constraint(rng, n) for _ in range(rng.randint(0, 2))]
    if "best" in rules and rng.random() < 0.6:
        rules["differ_by"] = rng.randint(1, 3)
    capacity = rng.choice([None, rng.randint(0, 30)])
    return values, weights, capacity, [rng.choice([1, 1, 2]) for _ in range(n)], rules


def activity(constraint, copies):
    coefficients = constraint.get("coefficients", itertools.repeat(1))
    return sum(
        meant(c) * copies[i] for i, c in zip(constraint["items"], coefficients, strict=False)
    )


def holds(constraint, copies):
    total = activity(constraint, copies)
    return meant(constraint.get("min", total)) <= total <= meant(constraint.get("max", total))


def obeys(weights, capacity, rules, copies):
    groups = [g for g, k in zip(rules.get("groups", ()), copies, strict=False) if k]
    return (
        (capacity is None or np.dot(weights, copies) <= capacity)
        and rules.get("min_items", 0) <= sum(copies) <= rules.get("max_items", 99)
        and len(groups) == len(set(groups))
        and all(copies[i] for i in rules.get("required", ()))
        and all(copies[b] or not copies[a] for a, b in rules.get("needs", ()))
        and not any(copies[a] and copies[b] for a, b in rules.get("conflicts", ()))
        and all(holds(constraint, copies) for constraint in rules["constraints"])
    )


def copies_of(selection, n):
    taken = dict(zip(selection.items, selection.counts, strict=True))
    return tuple(taken.get(i, 0) for i in range(n))


def check(problem, result):
    """Each selection must be a best one of those that the earlier ones leave."""
    values, weights, capacity, counts, rules = problem
    every = itertools.product(*(range(k + 1) for k in counts))
    left = [copies for copies in every if obeys(weights, capacity, rules, copies)]
    assert result.status == ("optimal" if left else "infeasible")
    if not left:
        assert result.constraints is None
        return
    best = min if "minimize" in rules else max
    for selection in [result, *result.others]:
        copies = copies_of(selection, len(values))
        assert copies in left
        assert selection.value == best(np.dot(values, other) for other in left)
        apart = [np.sum(np.sign(other) != np.sign(copies)) for other in left]
        least = rules.get("differ_by", 0)
        left = [x for x, d in zip(left, apart, strict=True) if x != copies and d >= least]
    assert not left or 1 + len(result.others) == rules.get("best", 1)
    for given, shown in zip(rules["constraints"], result.constraints, strict=True):
        assert meant(shown.total) == activity(given, copies_of(result, len(values)))
        assert shown[:1] + shown[2:4] == (given["name"], given.get("min"), given.get("max"))


def test_random_rules_agree_with_brute_force():
    feasible = 0
    for seed in range(1500):
        problem = values, weights, capacity, counts, rules = draw(random.Random(seed))
        result = pannier.solve(values, weights, capacity, counts=counts, **rules)
        check(problem, result)
        feasible += result.status == "optimal"
    assert 500 < feasible < 1400


@pytest.mark.parametrize("pooled", [False, True])
def test_a_batch_agrees_with_brute_force(pooled):
    def problems():
        return (draw(random.Random(seed)) for seed in range(2000, 2150))

    with ThreadPoolExecutor(2) as pool:
        results = pannier.solve_many(problems(), executor=pool if pooled else None)
    for problem, result in zip(problems(), results, strict=True):
        check(problem, result)
        assert pickle.loads(pickle.dumps(result)) == result


def test_a_batch_shares_rules_that_can_be_read_only_once():
    results = pannier.solve_many(
        [(VALUES, WEIGHTS, 10), (VALUES, WEIGHTS, 10, {"conflicts": None})],
        constraints=({"items": [i], "max": 0} for i in [3]),
        conflicts=zip([0], [1], strict=True),
    )
    assert [result.items for result in results] == [[0, 2], [0, 1, 2]]


def test_the_result_describes_each_constraint():
    constraints = [
        {"items": [0, 1], "max": 1, "name": "either"},
        {"items": [0, 2], "coefficients": [0.1, 0.2], "min": np.int64(0), "max": 9.5},
        {"items": [3], "coefficients": [Decimal("1.25")], "min": -math.inf, "max": 2},
    ]
    shown = pannier.solve(VALUES, constraints=constraints).constraints
    assert shown == [
        Activity("either", 1, None, 1, True),
        Activity(None, 0.3, 0, 9.5, False),
        Activity(None, Decimal("1.25"), None, 2, False),
    ]
    assert [type(one.total) for one in shown] == [int, float, Decimal]
    assert type(shown[1].min) is int
    assert pannier.solve(VALUES, needs=[(0, 1)]).constraints is None
    assert pannier.solve(VALUES, WEIGHTS, 5).constraints is None


@pytest.mark.parametrize("coefficient", [2**62 + 1, Decimal("1234567890.123456789012345678")])
def test_a_long_total_keeps_all_its_digits(coefficient):
    constraints = [{"items": [2, 0], "coefficients": [coefficient] * 2, "min": 1}]
    for result in pannier.solve_many(
        [([1, 1, 1], None, None, [2, 1, 1])] * 2, constraints=constraints
    ):
        assert Fraction(result.constraints[0].total) == 3 * Fraction(coefficient)


@pytest.mark.parametrize(
    ("coefficients", "most", "taken"),
    [
        ([1.1, 2.2], 3.3, 2),
        (np.float32([1.1, 2.2]), np.float32(3.3), 2),
        (pl.Series([1.1, 2.2], dtype=pl.Float32), Decimal("3.3"), 2),
        ([Decimal("1.1"), 2.2], 3.3, 2),
        ([1.1, 2.2], 3.29, 1),
        ([1, 2], 2.999, 1),
        ([1 / 3, 2 / 3], 1, 2),
        ([0.1 + 0.2, 0.0], 0.3, 1),
    ],
)
def test_floats_mean_what_they_do_as_weights(coefficients, most, taken):
    constraint = {"items": [0, 1], "coefficients": coefficients, "max": most}
    assert pannier.solve([1, 1], constraints=[constraint]).value == taken
    assert pannier.solve([1, 1], coefficients, most).value == taken


def test_limits_with_no_integer_between_them_are_infeasible():
    constraint = {"items": [0, 1, 2], "min": 1.2, "max": 1.8, "name": "a half"}
    result = pannier.solve(VALUES, constraints=[constraint])
    assert result.status == "infeasible"
    assert "a half" in result.message


COLUMNS = {
    "tuple": tuple,
    "range": lambda two: range(two[0], two[1] + 1),
    "int8": np.int8,
    "big-endian": lambda two: np.array(two, ">u4"),
    "NumPy's scalars": lambda two: list(np.array(two)),
    "Series": lambda two: pd.Series(two, index=[9, 0]),
    "nullable": lambda two: pd.Series(two, dtype="Int64"),
    "Index": pd.Index,
    "polars": pl.Series,
    "pyarrow": pa.array,
}


@pytest.mark.parametrize("column", COLUMNS.values(), ids=COLUMNS)
@pytest.mark.parametrize("mapping", [dict, OrderedDict])
def test_any_column_serves_in_a_constraint_and_as_a_pair(column, mapping):
    constraint = mapping(items=column([1, 2]), coefficients=column([3, 4]), max=6)
    assert pannier.solve(VALUES, constraints=[constraint]).items == [0, 1, 3]
    assert pannier.solve(VALUES, needs=[column([1, 2])], excluded=[2]).items == [0, 3]


TABLES = {
    "set": lambda pairs: set(map(tuple, pairs)),
    "array": np.array,
    "by columns": lambda pairs: np.asfortranarray(pairs, np.uint8),
    "objects": lambda pairs: np.array(pairs, object),
    "pandas": pd.DataFrame,
    "polars": lambda pairs: pl.DataFrame(pairs, orient="row"),
    "pyarrow": lambda pairs: pa.table(list(map(list, zip(*pairs, strict=True))), ["a", "b"]),
}


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_any_table_serves_as_pairs(table):
    assert pannier.solve([5, -2, 3, -4], needs=table([[0, 1], [2, 3]])).items == [0, 1]
    assert pannier.solve(VALUES, conflicts=table([[0, 1], [2, 3]])).items == [0, 2]


@pytest.mark.parametrize("none", [[], np.array([]), np.empty((0, 2))])
def test_there_may_be_no_pairs(none):
    assert pannier.solve(VALUES, needs=none, conflicts=none).value == 28


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"maximum": 1}, TypeError, "'maximum' is not a key; the keys are items, coeff"),
        ({"items": None}, TypeError, "items is missing"),
        ({"items": 3}, TypeError, ".* must be a sequence"),
        ({"items": [0, 4]}, ValueError, "items has the position 4, but there are 4 items"),
        ({"items": np.array([0, -1])}, ValueError, "items has the position -1"),
        ({"items": [2**70]}, ValueError, "items has the position"),
        ({"items": range(10**30)}, ValueError, "items has the position 9{30},"),
        ({"items": [0.0, 1.0]}, TypeError, "items takes the items' positions, not float"),
        ({"items": [True, False]}, TypeError, ".* not a flag for each"),
        ({"items": pd.Series([True] * 4)}, TypeError, ".* not a flag for each"),
        ({"items": iter([0])}, TypeError, "items can be read only once"),
        ({"items": {0, 1}, "coefficients": [1, 2]}, TypeError, "items is a set"),
        ({"coefficients": [1, 2, 3]}, ValueError, "there are 2 items but 3 coefficients"),
        ({"coefficients": [1, "2"]}, TypeError, "item 3: the coefficient must be an int"),
        ({"coefficients": [1, None]}, TypeError, "item 3: the coefficient is missing"),
        ({"coefficients": [2**63, 1]}, ValueError, "item 2: the coefficient overflows"),
        ({"max": None}, ValueError, "it needs a min or a max"),
        ({"max": math.inf}, ValueError, "it needs a min or a max"),
        ({"max": -math.inf}, ValueError, "max is infinite"),
        ({"min": math.nan}, ValueError, "min is NaN"),
        ({"min": "1"}, TypeError, "min must be an int"),
        ({"max": 2**63}, ValueError, "max overflows"),
    ],
)
def test_an_error_names_the_constraint(change, error, message):
    sound = {"items": [2, 3], "max": 1}
    with pytest.raises(error, match=rf"^constraints\[1\] \('north'\): {message}"):
        pannier.solve(VALUES, constraints=[sound, sound | {"name": "north"} | change])
    with pytest.raises(error, match=rf"^problem 0: constraints\[0\]: {message}"):
        pannier.solve_many([(VALUES, None, None)], constraints=[sound | change])


@pytest.mark.parametrize("name", ["north", "é" * 400, "x" + "é" * 400])
def test_the_library_names_the_constraint_too(name):
    constraint = {"items": [2, 3], "coefficients": [1, math.nan], "max": 1, "name": name}
    with pytest.raises(ValueError, match=name[:5]) as caught:
        pannier.solve(VALUES, constraints=[constraint])
    assert "NaN" in str(caught.value)


@pytest.mark.parametrize(
    ("rules", "error", "message"),
    [
        ({"constraints": {"items": [0], "max": 1}}, TypeError, "a list of dicts, not dict"),
        ({"constraints": [[0, 1]]}, TypeError, r"constraints\[0\]: it must be a dict, not list"),
        ({"constraints": [{"items": [], "max": 1, "name": 3}]}, TypeError, "must be a str"),
        ({"constraints": [{"items": [], "max": 1, "name": "\ud800"}]}, ValueError, "Unicode"),
        ({"needs": [0, 1]}, TypeError, r"needs\[0\] must be a pair of positions, not int"),
        ({"needs": [np.array(1)]}, TypeError, r"needs\[0\] must be a pair"),
        ({"needs": {0: 1}}, TypeError, "needs must be a sequence of pairs, not dict"),
        ({"needs": [(0, 1), {2, 3}]}, TypeError, r"needs\[1\] must be a pair"),
        ({"needs": [(0, 1), (1, 2, 3)]}, ValueError, r"needs\[1\] .* its length is 3"),
        ({"needs": np.zeros((2, 3), int)}, ValueError, r"the shape \(m, 2\), not \(2, 3\)"),
        ({"conflicts": np.array([[0, 1], [2, 4]])}, ValueError, r"conflicts\[1\] has .* 4,"),
        ({"conflicts": np.ma.array([[0, 1]], mask=[[0, 1]])}, TypeError, r"conflicts\[0\] takes"),
        ({"conflicts": [("a", "b")]}, TypeError, r"conflicts\[0\] takes .* not str"),
        ({"best": 2, "differ_by": 0}, ValueError, "differ_by must be at least 1"),
        ({"best": 2, "differ_by": 1.5}, TypeError, "differ_by must be an int"),
        ({"differ_by": 2}, ValueError, "differ_by.*best"),
    ],
)
def test_bad_rules_are_refused(rules, error, message):
    with pytest.raises(error, match=message):
        pannier.solve(VALUES, WEIGHTS, 5, **rules)


def test_a_flag_for_each_item_is_not_taken_for_positions():
    with pytest.raises(TypeError, match="not a flag for each"):
        pannier.solve([1] * 10, constraints=[{"items": np.arange(10) % 2, "max": 1}])


@pytest.mark.parametrize("rule", ["constraints", "needs", "conflicts", "differ_by"])
def test_a_frontier_refuses_them_by_name(rule):
    with pytest.raises(ValueError, match=f"a frontier cannot take {rule}"):
        pannier.frontier(VALUES, WEIGHTS, 5, **{rule: 2 if rule == "differ_by" else []})


def test_too_many_are_refused_before_they_fill_the_memory():
    long = {"items": np.arange(100_000), "max": 1}
    with pytest.raises(ValueError, match="more than 40000000 items"):
        pannier.solve([1] * 100_000, constraints=[long] * 1_000_000)
    with pytest.raises(ValueError, match="more than 4000000 constraints"):
        pannier.solve([1], constraints=[long] * 4_000_001)


def test_many_constraints_pass():
    n = 100_000
    constraints = [{"items": range(i, i + 10), "max": 10} for i in range(n - 9)]
    chain = np.column_stack([np.arange(1, n), np.arange(n - 1)])
    result = pannier.solve(np.ones(n, int), constraints=constraints, needs=chain)
    assert result.value == n
    assert [one.total for one in result.constraints] == [10] * (n - 9)


@pytest.fixture
def players():
    columns = {
        "team": ["a", "b", "a", None, "b", "a"],
        "position": [1, 1, 2, 2, 2, 2],
        "salary": np.float32([1.1, 5, 2.2, 1, 1, 4]),
        "points": [9, 3, 8, 1, 2, 7],
    }
    return pd.DataFrame(columns, index=[5, 4, 3, 2, 1, 0])


def test_quotas_use_positions_and_leave_out_missing_labels(players):
    assert pannier.quotas(players.team, max=2) == [
        {"name": "team: a", "items": [0, 2, 5], "max": 2},
        {"name": "team: b", "items": [1, 4], "max": 2},
    ]
    assert pannier.quotas(["", math.nan, 7, pd.NA], 1) == [{"name": "7", "items": [2], "min": 1}]
    assert pannier.quotas(players.team.astype("category"), max=2) == pannier.quotas(
        pl.Series("team", players.team.to_numpy(na_value=None).tolist()), max=2
    )


def test_quotas_add_up_to_a_lineup(players):
    need = {1: 1, 2: 3}
    rules = pannier.quotas(players.team, max=2) + pannier.quotas(players.position, need, need)
    assert pannier.solve(players.points, constraints=rules).items == [1, 2, 4, 5]


@pytest.mark.parametrize("mapping", [dict, pd.Series])
def test_a_label_with_no_limit_gets_no_quota(players, mapping):
    quotas = pannier.quotas(players.team, max=mapping({"a": math.inf, "b": 1}))
    assert quotas == [{"name": "team: b", "items": [1, 4], "max": 1}]


def test_quotas_limit_amounts_as_they_print(players):
    rules = pannier.quotas(players.team, max=3.3, amounts=players.salary)
    result = pannier.solve(players.points, constraints=rules)
    assert result.items == [0, 2, 3, 4]
    assert [one.total for one in result.constraints] == [3.3, 1]


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({}, TypeError, "needs a min or a max"),
        ({"min": {"c": 1}}, ValueError, "min has the label 'c', .*; the labels are 'a', 'b'$"),
        ({"max": [1, 2]}, TypeError, "max must be an int"),
        ({"max": pd.Series([1, 2], ["a", "a"])}, ValueError, "max has a label twice"),
        ({"max": 1, "amounts": [1]}, ValueError, "there are 6 labels but 1 amounts"),
    ],
)
def test_bad_quotas_are_refused(players, keywords, error, message):
    with pytest.raises(error, match=message):
        pannier.quotas(players.team, **keywords)

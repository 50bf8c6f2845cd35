import itertools
import math
import pickle
import random
from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np
import pandas as pd
import pannier
import pytest


def brute_force(values, weights, capacity, counts=None):
    choices = itertools.product(*(range(k + 1) for k in counts or [1] * len(values)))
    return max(
        sum(Fraction(v) * k for v, k in zip(values, picks, strict=True))
        for picks in choices
        if sum(Fraction(w) * k for w, k in zip(weights, picks, strict=True)) <= Fraction(capacity)
    )


def test_integers():
    result = pannier.solve([60, 100, 120], [10, 20, 30], 50)
    assert (result.status, result.value, result.weight, result.bound) == ("optimal", 220, 50, 220)
    assert (result.items, result.counts, result.value_resolution) == ([1, 2], None, None)
    assert type(result.value) is int
    assert pickle.loads(pickle.dumps(result)) == result


def test_no_items():
    assert pannier.solve([], [], 0.5).items == []
    assert pannier.frontier([], [], 3) == [(0, 0)]
    assert pannier.solve_many([]) == []


@pytest.mark.parametrize("dtype", ["int8", "uint64", "int64", ">i8", "float16", "float64", object])
def test_arrays(dtype):
    table = np.array([[60, 10], [100, 20], [120, 30]], dtype=dtype)
    assert pannier.solve(table[:, 0], table[:, 1], np.float32(50)).items == [1, 2]


def test_other_sequences():
    assert pannier.solve((np.int32(3), True), range(1, 3), 2.9).items == [0]
    assert pannier.solve(iter([3, 4]), [1, 2], 10**30).value == 7


def test_long_doubles():
    whole = np.array([[60, 100, 120], [10, 20, 30]], dtype=np.longdouble)
    assert pannier.solve(*whole, np.longdouble(50), counts=whole[0] / whole[0]).value == 220
    result = pannier.solve(*(whole / 3), np.longdouble(17))
    assert (result.items, result.value) == ([1, 2], pytest.approx(220 / 3))
    assert isinstance(pannier.frontier(*(whole / 3), 17)[-1].weight, float)
    heavier = 1 + np.longdouble(2) ** -58
    assert pannier.solve([1], [heavier], 1).items == ([] if heavier > 1 else [0])
    with pytest.raises(ValueError, match="NaN"):
        pannier.solve([1], [np.longdouble("nan")], 1)


def test_any_decimal_context():
    with localcontext() as context:
        context.prec = 1
        context.traps = dict.fromkeys(context.traps, True)
        assert pannier.solve([1.5, 2.5], [0.25, 0.5], 0.75, counts=[None, 1.0]).value == 4.5
        assert pannier.solve([1.5], [0.1], Decimal("0.1"), cutoff=Decimal("-1.1")).items == [0]
        assert pannier.solve([Decimal("1.25"), 0.5], [Decimal("0.25"), 1], 1.25).value == Decimal(
            "1.75"
        )
        assert pannier.solve([1], [0.5], Decimal("0.1"), exact=True).status == "infeasible"


def test_pandas_columns():
    table = pd.DataFrame(
        {"gain": [60, 100, 120], "kg": [1.0, 2, 3], "site": ["a", None, "a"]}, index=[7, 5, 9]
    )
    for frame in (
        table,
        table.convert_dtypes(),
        table.astype({"site": "category", "gain": "int32"}),
    ):
        assert pannier.solve(frame.gain, frame.kg, frame.kg.sum(), groups=frame.site).items == [
            1,
            2,
        ]
    assert pannier.solve(table.gain, table[["kg", "gain"]].T, pd.Series([5, 200])).items == [0, 2]
    with pytest.raises(TypeError, match="item 1: the value"):
        pannier.solve(pd.Series([1, None], dtype="Int64"), [1, 1], 1)


def test_decimals_are_exact():
    result = pannier.solve([Decimal("1.5"), 2], [Decimal("0.1"), Decimal("0.2")], Decimal("0.3"))
    assert (result.value, result.weight) == (Decimal("3.5"), Decimal("0.3"))


def test_floats_never_exceed_the_capacity():
    assert pannier.solve([1, 2, 0], [0.1, 0.2, 1 / 3], 0.3).items == [1]
    assert pannier.solve([1, 2], [0.5, 2**53 + 1], 2**53).items == [0]
    assert pannier.solve([1], [2.0**60 + 256], 2**60 + 255).items == []
    tiny = pannier.solve([1, 2], [2.0**-1000, 1.0], 1.0)
    assert tiny.items == [1]
    assert 0 < tiny.weight_resolution <= 2**-61


@pytest.mark.parametrize("kind", [int, float, Decimal])
def test_against_brute_force(kind):
    rng = random.Random(7)

    def number():
        return kind(rng.randrange(50)) if kind is int else kind(f"{rng.uniform(0.1, 50):.3f}")

    for _ in range(150):
        n = rng.randrange(6)
        values, weights = [number() for _ in range(n)], [number() for _ in range(n)]
        counts, capacity = [rng.randrange(3) for _ in range(n)], 2 * number()
        result = pannier.solve(values, weights, capacity, counts=counts)
        taken = list(zip(result.items, result.counts, strict=True))
        best = brute_force(values, weights, capacity, counts)
        assert sum(Fraction(values[i]) * k for i, k in taken) == best
        assert sum(Fraction(weights[i]) * k for i, k in taken) <= capacity
        assert float(result.value) == pytest.approx(float(best), rel=1e-15)


@pytest.mark.parametrize("unlimited", [None, math.inf, 10**30])
def test_unlimited_counts(unlimited):
    result = pannier.solve([5, 1], [2, 1], 13, counts=[unlimited, 1])
    assert (result.value, result.counts) == (31, [6, 1])


@pytest.mark.parametrize(
    ("arguments", "options", "error", "message"),
    [
        (([1, 2], [1, -2], 3), {}, ValueError, "item 1: the weight is negative"),
        (([1, math.nan], [1, 2], 3), {}, ValueError, "item 1: the value is NaN"),
        (([1, 2], [math.inf, 2], 3), {}, ValueError, "item 0: the weight is infinite"),
        (([1, Decimal("NaN")], [1, 2], 3), {}, ValueError, "item 1: the value is NaN"),
        (([1, "2"], [1, 2], 3), {}, TypeError, "item 1: the value"),
        (([1, 2], [1, None], 3), {}, TypeError, "item 1: the weight"),
        (([1, 2], np.ma.array([1, 2], mask=[0, 1]), 3), {}, TypeError, "item 1: the weight"),
        (([1, 2**63], [1, 2], 3), {}, ValueError, "item 1: the value overflows"),
        (([2**62, 2**62], [1, 1], 2), {}, ValueError, "item 1: the total"),
        (([1], [1, 2], 3), {}, ValueError, "1 values but 2 weights"),
        ((np.ones((2, 2)), [1, 2], 3), {}, ValueError, "one dimension"),
        (({1: 2}, [1], 3), {}, TypeError, "sequence"),
        (([1], [1], -0.5), {}, ValueError, "capacity is negative"),
        (([1], [1], math.nan), {}, ValueError, "capacity is NaN"),
        (([1], [1], "3"), {}, TypeError, "capacity"),
        (([1, 1], [2**62, 2**62], 2**63), {}, ValueError, "capacity overflows"),
        (([1], [1], 1), {"counts": [1.5]}, ValueError, "item 0: the count"),
        (([1], [1], 1), {"counts": [1, 1]}, ValueError, "2 counts"),
        (([1], [0], 1), {"counts": [None]}, ValueError, "item 0: it weighs nothing"),
        (([1], [1], 1), {"threads": 0}, ValueError, "threads"),
        (([1], [1], 1), {"time_limit": -1}, ValueError, "time_limit"),
        (([1], [1], 1), {"memory_limit": "1G"}, TypeError, "memory_limit"),
        (([1], [1], 1), {"gap": 2}, ValueError, "gap"),
    ],
)
def test_bad_input(arguments, options, error, message):
    with pytest.raises(error, match=message):
        pannier.solve(*arguments, **options)


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ({"time_limit": 0}, "time_limit"),
        ({"memory_limit": 100_000}, "memory_limit"),
        ({"gap": 0.001}, "gap_limit"),
    ],
)
def test_limits(hard, options, status):
    values, weights, capacity = hard(100)
    result = pannier.solve(values, weights, capacity, **options)
    assert result.status == status
    assert sum(weights[i] for i in result.items) == result.value < result.bound <= capacity


def test_frontier(hard):
    assert pannier.frontier([3, 4, 1], [2, 3, 0], 9) == [(0, 1), (2, 4), (3, 5), (5, 8)]
    assert pannier.frontier([3, 4], [2, 3], 8, points=3) == [(0, 0), (3, 4), (5, 7)]
    weights = [0.1, 0.2, 0.7, 0.05]
    for budget, value in pannier.frontier([1, 2, 4, 8], weights, 1.0):
        assert pannier.solve([1, 2, 4, 8], weights, budget).value == value
    with pytest.raises(MemoryError):
        pannier.frontier(*hard(60), memory_limit=100_000)
    with pytest.raises(TimeoutError):
        pannier.frontier(*hard(60), time_limit=0)

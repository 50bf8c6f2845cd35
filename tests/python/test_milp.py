"""pannier.milp, beside enumeration and scipy.optimize.milp."""

import itertools
import subprocess
import sys
from math import inf, nan

import numpy as np
import pannier
import pytest
from programs import NUMBERS, dot, draw, is_optimum
from scipy import optimize, sparse
from scipy.optimize import Bounds, LinearConstraint

FREE = (-inf, inf)


def milp(c, *constraints, bounds=None, integrality=1, **options):
    given = [LinearConstraint(*constraint) for constraint in constraints]
    return pannier.milp(
        c, integrality=integrality, bounds=bounds, constraints=given, options=options
    )


def test_importing_pannier_imports_neither_library():
    code = "import pannier, sys; pannier.milp; print({'numpy', 'scipy', 'pulp'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("numbers", NUMBERS)
def test_agrees_with_enumeration(numbers):
    statuses = set()
    for seed in range(90):
        model = draw(seed, numbers)
        result = milp(model.costs, *model.rows, bounds=(model.lower, model.upper))
        optimum = model.optimum()
        assert result.status == (2 if optimum is None else 0), seed
        if result.success:
            value = dot(model.costs, result.x)
            assert model.holds(result.x) and is_optimum(value, optimum, numbers), seed
            assert result.fun == result.mip_dual_bound == float(value), seed
        statuses.add(result.status)
    assert statuses == {0, 2}


def test_agrees_with_scipy():
    statuses = set()
    for seed in range(40):
        rng = np.random.default_rng(seed)
        n, m = rng.integers(4, 11), rng.integers(1, 5)
        matrix = rng.integers(-9, 10, (m, n)) * (rng.random((m, n)) < 0.7) / 4
        middle, lower = rng.integers(-20, 20, m), rng.integers(-5, 3, n)
        model = {
            "c": rng.integers(-99, 100, n) / 10,
            "integrality": np.where(lower > 0, rng.choice([1, 3], n), 1),
            "bounds": Bounds(lower, lower + rng.integers(0, 8, n)),
            "constraints": (matrix, middle - rng.choice([0, 5, inf], m), middle),
        }
        own = pannier.milp(**model)
        theirs = optimize.milp(**model, options={"mip_rel_gap": 0})
        assert (own.status, own.success, own.keys()) == (
            theirs.status,
            theirs.success,
            theirs.keys(),
        )
        assert own.fun == pytest.approx(theirs.fun, abs=1e-6), seed
        assert theirs.message.startswith(own.message)
        assert all((own[key] is None) == (theirs[key] is None) for key in own), seed
        statuses.add(own.status)
    assert statuses == {0, 2}


def test_is_refused_exactly_when_the_relaxation_is_unbounded():
    outcomes = set()
    for seed in range(40):
        rng = np.random.default_rng(seed)
        n = rng.integers(2, 5)
        matrix = rng.integers(-3, 4, (rng.integers(n, 3 * n), n))
        limits = matrix @ rng.integers(0, 4, n) + rng.integers(0, 9, len(matrix))
        lower, c = rng.choice([0, -inf], n), rng.integers(-5, 6, n)
        model = {"bounds": (lower, inf), "constraints": (matrix, -inf, limits)}
        axes = [*np.eye(n), *-np.eye(n)]
        bounded = all(optimize.milp(axis, **model).success for axis in axes)
        if bounded:
            theirs = optimize.milp(c, integrality=1, **model)
            assert pannier.milp(c, integrality=1, **model).fun == pytest.approx(theirs.fun), seed
        else:
            with pytest.raises(ValueError, match="is unbounded"):
                pannier.milp(c, integrality=1, **model)
        outcomes.add(bounded)
    assert outcomes == {True, False}


def test_bounds_may_follow_only_from_several_rows():
    assert list(milp([-1, -1], ([[1, -1], [-1, 2]], -inf, [1, 3])).x) == [5, 4]
    diamond = ([[1, 1], [1, -1]], -(10**9), 10**9)
    assert list(milp([2, 1], diamond, bounds=FREE).x) == [-(10**9), 0]


@pytest.mark.parametrize(
    "rows",
    [
        [([1, -1, 0], 1, inf), ([1, -1, 0], -inf, 0)],  # the relaxation
        [([2, -2, 0], 1, 1)],  # a divisor
        [([1, -1, 0], 0, 0), ([0, 0, 1], 2, inf)],  # a bounded variable
        [([0, 0, 0], 1, inf)],
        [([1, 0, 0], inf, inf)],
    ],
)
def test_infeasible_is_not_called_unbounded(rows):
    result = milp([1, 1, 1], *rows, bounds=([-inf, -inf, 0], [inf, inf, 1]))
    assert (result.status, result.success, result.x, result.fun) == (2, False, None, None)


def test_infeasible_only_in_integers_is_not_called_unbounded():
    odd_cycle = ([[0, 1, 1, 0], [0, 0, 1, 1], [0, 1, 0, 1]], 1, 1)
    assert milp([-1, 0, 0, 0], odd_cycle).status == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"integrality": None}, r"x\[0\] is continuous"),
        ({"integrality": [1, 2]}, r"x\[1\] is continuous"),
        ({"integrality": [1, 0], "bounds": (0.5, 0.5)}, r"x\[1\] is continuous"),
        ({"bounds": (0, [1, inf])}, r"x\[1\] is unbounded above"),
        ({"bounds": ([-1e30, 0], 1)}, r"x\[0\] is unbounded below"),
        ({"bounds": (1e19, 2e19)}, r"x\[0\] is unbounded above"),
        ({"bounds": (0, [1, nan])}, r"the bounds of x\[1\]: nan is not"),
        ({"bounds": (0, [1, 1, 1])}, "broadcastable"),
        ({"bounds": 1}, "`bounds` must be convertible"),
        ({"integrality": 4}, "integers 0-3"),
        ({"c": [1, inf]}, "finite numbers"),
        ({"c": []}, "at least one element"),
        ({"c": sparse.csr_array([[1, 1]])}, "dense"),
        ({"constraints": ([[1, 1], [1, nan]], 0, 1)}, "row 1 of the constraints: nan is not"),
        ({"constraints": ([1, 1, 1], 0, 1)}, "The shape of `A`"),
        ({"constraints": 1}, "must be convertible"),
        ({"options": {"time_limit": -1}}, "time limit must not be negative"),
        ({"options": {"mip_rel_gap": nan}}, "gap must not be negative"),
    ],
)
def test_refusals_name_the_cause(arguments, message):
    with pytest.raises(ValueError, match=message):
        pannier.milp(**{"c": [1, 1], "integrality": 1, "bounds": (0, 1)} | arguments)


def test_a_continuous_variable_may_be_fixed_at_an_integer():
    assert milp([1, 2], integrality=[1, 0], bounds=([0, 3], 3)).fun == 6


def test_every_form_of_constraints():
    one = ([2, 3], -inf, 12)
    twice = sparse.coo_array(([1, 1, 3], ([0, 0, 0], [0, 0, 1])))  # entries that add up
    forms = [one, [one], [one] * 3, LinearConstraint(*one), (twice, -inf, 12), [one, ([1, 1],)]]
    for form in forms:
        assert list(pannier.milp([-3, -5], integrality=True, constraints=form).x) == [0, 4]


def test_each_float_is_the_decimal_that_it_prints_as():
    assert milp([-1, -1, 1], ([0.1, 0.2, 1 / 3], -inf, 0.3), bounds=(0, 1)).fun == -2
    assert milp([-1, -1, 1], ([0.1, 0.2, 1e6 / 3], 0.3, 0.3), bounds=(0, 1)).fun == -2
    assert milp([0], ([1 / 3], 1, 1)).status == 2
    assert milp([0.1, 0.2], bounds=(1, 2)).fun == 0.3
    assert list(milp([-1], ([0.1], -inf, 100_000_000.3), bounds=(10**9, inf)).x) == [10**9 + 3]


def test_the_last_digit_of_a_long_row_counts():
    weights = [1e6, 0.1 + 0.2, 0.3, 0.7]
    assert list(milp([-9, -3, -2, -4], (weights, -inf, 1e6 + 1), bounds=(0, 1)).x) == [1, 0, 1, 1]


def test_costs_that_cancel_are_exact():
    result = milp([1e30, -1e30, 1e-5, -1e-5], ([1, -1, 0, 0], 0, 0), bounds=([1, 0, 0, 0], 3))
    assert (result.status, result.fun) == (0, -3e-5)


def test_semi_integer_variables():
    for least, most, c in itertools.product([-4, 0, 2, 5], [-2, 3, inf], [1, -1]):
        for row in (-3, 4), (1, 4), (-1, 1), (1, 1):
            allowed = [x for x in range(row[0], row[1] + 1) if x == 0 or least <= x <= most]
            result = milp([c], ([1], *row), bounds=(least, most), integrality=3)
            assert result.fun == min((c * x for x in allowed), default=None)


def test_a_time_limit_gives_the_best_so_far(hard):
    weights = [w >> 4 for w in hard(90)[0]]
    costs, capacity = [-w for w in weights], float(sum(weights) // 200 * 100)
    result = milp(costs, (weights, -inf, capacity), bounds=(0, 1), time_limit=0.05)
    assert (result.status, result.success, result.message) == (1, False, "Time limit reached.")
    assert result.mip_dual_bound <= result.fun == float(dot(costs, result.x))


def test_a_time_limit_covers_the_search_for_bounds():
    result = milp([1, 1], ([[1, 1], [1, -1]], -5, 5), bounds=FREE, time_limit=0)
    assert (result.status, result.x, result.mip_gap) == (1, None, None)


def test_the_gap_is_relative_to_the_objective_before_the_shift(hard):
    weights = [w >> 6 for w in hard(90)[0]]
    model = [-w for w in weights], (weights, -inf, 10**12)
    result = milp(*model, bounds=(-1, 1), mip_rel_gap=0.1)
    assert result.status == 0 and result.mip_dual_bound == -(10**12) < result.fun
    assert result.mip_gap == (result.fun - result.mip_dual_bound) / -result.fun <= 0.1


def test_options(capsys):
    options = {"disp": True, "presolve": False, "node_limit": 5, "threads": 1}
    with pytest.warns(RuntimeWarning, match="{'node_limit'}"):
        pannier.milp([-1.5], integrality=1, bounds=(0, 2), options=options)
    assert capsys.readouterr().out == "pannier: optimal, objective -3, bound -3\n"
    assert len(options) == 4


def test_a_bound_is_of_use_even_after_a_stop_at_once():
    result = milp([-1e20, -1 / 3] * 50, ([1, 2] * 50, -inf, 70), bounds=(0, 1), time_limit=0)
    assert result.status in (0, 1)
    assert result.x is None or -5.1e21 < result.mip_dual_bound <= result.fun

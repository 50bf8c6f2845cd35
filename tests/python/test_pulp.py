"""pannier.pulp.Solver, in the newest PuLP. The last test runs the others in the oldest."""

import itertools
import math
import os
import pickle
import random
import subprocess
import sys
import warnings
from decimal import Decimal
from fractions import Fraction

import pannier
import pulp
import pytest
from programs import NUMBERS, dot, draw, is_optimum, meant

# The tests build their models in the one way that every version has.
pytestmark = pytest.mark.filterwarnings("ignore:.*PuLP 4:DeprecationWarning")


def integer(name, lower=None, upper=None):
    return pulp.LpVariable(name, lower, upper, pulp.LpInteger)


def problem_of(objective, *constraints, sense=pulp.LpMaximize):
    problem = pulp.LpProblem("test", sense)
    if objective is not None:
        problem += objective
    for constraint in constraints:
        problem += constraint
    return problem


def solve(problem, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        status = problem.solve(pannier.pulp.Solver(**options))
    assert status == problem.status
    return pulp.LpStatus[status], pulp.LpSolution[problem.sol_status]


OPTIMAL = "Optimal", "Optimal Solution Found"
INFEASIBLE = "Infeasible", "No Solution Exists"


@pytest.mark.parametrize("numbers", NUMBERS)
def test_agrees_with_enumeration(numbers):
    for seed in range(100, 130):
        model, sign = draw(seed, numbers), (-1) ** seed
        ends = ([b if math.isfinite(b) else None for b in s] for s in (model.lower, model.upper))
        x = [integer(f"x{j}", *bounds) for j, bounds in enumerate(zip(*ends, strict=True))]
        costs = [(v, sign * cost) for v, cost in zip(x, model.costs, strict=True)]
        problem = problem_of(pulp.LpAffineExpression(costs), sense=sign)
        slacks = []
        for a, least, most in model.rows:
            for sense, limit in [(0, least)] if least == most else [(1, least), (-1, most)]:
                if math.isfinite(limit):
                    constraint = pulp.LpConstraint(list(zip(x, a, strict=True)), sense, rhs=limit)
                    problem += constraint
                    slacks.append((constraint, a, limit))
        optimum = model.optimum()
        assert solve(problem) == (INFEASIBLE if optimum is None else OPTIMAL), seed
        values = [v.value() for v in x]
        if optimum is not None:
            assert model.holds(values), seed
            assert is_optimum(dot(model.costs, values), optimum, numbers), seed
        for constraint, a, limit in slacks:
            assert constraint.slack == float(meant(limit) - dot(a, values)), seed


def test_values_slacks_and_constants(capsys):
    x, y = integer("x", -5), integer("y", 0.5)
    room, floor = 2 * x + 3 * y + 1 <= 9, y >= -2
    problem = problem_of(x + 2.5 * y + 100, room, floor)
    assert solve(problem, msg=True) == OPTIMAL
    assert [repr(v.varValue) for v in (x, y)] == ["-5.0", "6.0"]
    assert (pulp.value(problem.objective), room.slack, floor.slack) == (110, 0, -8)
    assert capsys.readouterr().out == "pannier: optimal, objective 110, bound 110\n"


def test_a_repeated_constraint_has_its_own_slack():
    x = integer("x", 0, 9)
    limits = [x <= 7, 2 * x <= 15, x <= 7, x <= 6]
    assert solve(problem_of(x, *limits)) == OPTIMAL
    assert [limit.slack for limit in limits] == [1, 3, 1, 0]


def test_a_changed_problem_is_read_again():
    x = integer("x", 0, 9)
    limit = 2 * x <= 9
    problem = problem_of(x, limit)
    assert solve(problem) == OPTIMAL and x.value() == 4
    limit.changeRHS(5)
    assert problem.resolve() == pulp.LpStatusOptimal and x.value() == 2
    x.upBound = 1
    assert problem.solver.solve(problem) == pulp.LpStatusOptimal and x.value() == 1


@pytest.mark.parametrize("objective", [None, 7])
def test_no_objective_or_a_constant(objective):
    x = integer("x")
    problem = problem_of(objective, 3 * x == 12)
    assert [solve(problem), solve(problem)] == [OPTIMAL, OPTIMAL]
    assert x.value() == 4
    assert objective is None or pulp.value(problem.objective) == 7


def test_no_variables():
    assert solve(problem_of(None)) == OPTIMAL
    assert solve(problem_of(None, pulp.lpSum([]) <= 1)) == OPTIMAL
    assert solve(problem_of(None, pulp.lpSum([]) >= 1)) == INFEASIBLE
    assert pannier.pulp.Solver().actualSolve(problem_of(None)) == pulp.LpStatusOptimal


def test_with_no_solution_each_variable_is_still_a_number():
    x, y, z = integer("x", 2, 5), integer("y", None, -1), integer("z", -1, 1)
    clash = x + y + z >= 9
    assert solve(problem_of(x, clash)) == INFEASIBLE
    assert (x.value(), y.value(), z.value(), clash.valid()) == (2, -1, 0, False)


def test_numbers_of_any_type():
    x = [integer(f"x{j}", 0, 1) for j in range(4)]
    terms = list(zip(x, [Fraction(1, 3), Fraction(2, 3), Decimal("0.1"), 0.2], strict=True))
    limit = pulp.LpConstraint(terms, pulp.LpConstraintEQ, rhs=1.3)
    assert solve(problem_of(x[0], limit)) == OPTIMAL
    large = integer("large", 0, 10**17 + 1)
    assert solve(problem_of(large)) == OPTIMAL and large.value() == 10**17 + 1


def test_refusals_name_the_variable():
    x = integer("x", 0, 1)
    with pytest.raises(pulp.PulpSolverError, match="share is continuous"):
        solve(problem_of(x + pulp.LpVariable("share", 0, 1)))
    with pytest.raises(pulp.PulpSolverError, match="debt is unbounded below"):
        solve(problem_of(x, x + integer("debt") <= 3))
    with pytest.raises(pulp.PulpSolverError, match=r"x is continuous.*mip=False"):
        solve(problem_of(x), mip=False)


@pytest.mark.parametrize("width", [1, 2])
def test_special_ordered_sets(width):
    for seed in range(10):
        rng = random.Random(seed)
        x = [integer(f"x{j}", rng.choice([-1, 0, 0, 0, 1]), 2) for j in range(4)]
        costs, order = [rng.randint(-5, 5) for _ in x], rng.sample(range(4), 4)
        problem = problem_of(pulp.lpDot(costs, x))
        (problem.sos1, problem.sos2)[width - 1]["set"] = dict(zip(x, order, strict=True))

        def allowed(point, order=order):
            places = [place for place, value in zip(order, point, strict=True) if value]
            return not places or max(places) - min(places) < width

        points = filter(allowed, itertools.product(*(range(v.lowBound, 3) for v in x)))
        optimum = max((dot(costs, point) for point in points), default=None)
        assert solve(problem) == (INFEASIBLE if optimum is None else OPTIMAL), seed
        values = [v.value() for v in x]
        assert optimum is None or (allowed(values) and dot(costs, values) == optimum), seed


def test_a_time_limit_is_reported_as_by_cbc(hard):
    weights, _, capacity = hard(90)
    total = pulp.lpDot(weights, [integer(f"x{j}", 0, 1) for j in range(90)])
    assert solve(problem_of(total, total <= capacity), timeLimit=0.05) == (
        "Optimal",
        "Solution Found",
    )
    assert solve(problem_of(total, total == capacity), timeLimit=0.01) == (
        "Not Solved",
        "No Solution Found",
    )


def test_the_gap_is_relative_to_the_objective_with_its_constant(hard):
    weights, _, capacity = hard(90)
    total = pulp.lpDot(weights, [integer(f"x{j}", 0, 1) for j in range(90)])
    problem = problem_of(total + (10**13 - capacity), total <= capacity)
    assert solve(problem, gapRel=0.1) == OPTIMAL
    taken = sum(w * int(v.value()) for v, w in total.items())
    assert 0 <= capacity - taken <= 10**12


def test_it_copies_and_pickles_as_a_solver_does():
    solver = pannier.pulp.Solver(5, 0.1, 2)
    assert isinstance(solver, pulp.LpSolver) and solver.available()
    settings = {"solver": "pannier", "timeLimit": 5, "gapRel": 0.1, "threads": 2, "msg": False}
    for other in solver.copy(), pickle.loads(pickle.dumps(solver)):
        assert other.toDict() == settings | {"mip": True}


def test_an_mps_file(tmp_path):
    x, y = integer("x", -3, 9), integer("y", 0)
    path = str(tmp_path / "model.mps")
    problem_of(x - 2 * y, x + 3 * y <= 7.5, sense=pulp.LpMinimize).writeMPS(path)
    variables, problem = pulp.LpProblem.fromMPS(path, sense=pulp.LpMinimize)
    assert solve(problem) == OPTIMAL
    assert (variables["x"].value(), variables["y"].value()) == (-3, 3)


def test_a_mask_from_numpy_serves_as_coefficients():
    np = pytest.importorskip("numpy")
    x, y = integer("x", 0, 3), integer("y", 0, 3)
    masked = pulp.LpAffineExpression([(x, np.True_), (y, np.False_)])
    problem_of(x + y, masked <= 1).solve(pannier.pulp.Solver())
    assert (x.value(), y.value()) == (1, 3)


def test_the_oldest_pulp(root):
    folder = os.path.join(sys.prefix, "oldest")
    if not os.path.isdir(folder):
        pytest.skip("scripts/test installs it")
    path = os.pathsep.join(filter(None, [folder, os.environ.get("PYTHONPATH")]))
    code = "import pulp, pytest; assert pulp.VERSION == '2.4'; raise SystemExit(pytest.main())"
    command = [sys.executable, "-c", code, "-q", __file__, "-k", "not oldest"]
    environment = os.environ | {"PYTHONPATH": path}
    done = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr

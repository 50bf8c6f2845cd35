"""A general solver as a peer, for plain files and pannier's JSON. Only solving is timed."""

import argparse
import json
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, sparse

Constraint = tuple[dict[int, int], float, float]  # amounts by item, low, high


@dataclass
class Model:
    values: list[int]  # to be maximised
    sign: int
    rows: list[Constraint]
    required: set[int]
    excluded: set[int]
    best: int = 1
    differ_by: int = 1

    def value(self, items: list[int]) -> int | None:
        """None if the selection breaks a rule."""
        taken = set(items)
        for amounts, low, high in self.rows:
            if not low <= sum(amounts[i] for i in amounts.keys() & taken) <= high:
                return None
        if self.required - taken or self.excluded & taken:
            return None
        return self.sign * sum(self.values[i] for i in taken)

    def apart_from(self, items: list[int]) -> "Model":
        """Adds:  the sum of 1 - x[i] over these items, and of x[i] over the rest, >= differ_by.
        Where the count is fixed at k, that is the sparser  sum over these <= k - differ_by / 2."""
        ones, k = dict.fromkeys(range(len(self.values)), 1), len(items)
        row: Constraint = ones | dict.fromkeys(items, -1), self.differ_by - k, np.inf
        if (ones, k, k) in self.rows:
            row = dict.fromkeys(items, 1), -np.inf, (2 * k - self.differ_by) // 2
        return replace(self, rows=[*self.rows, row])


class Answer(NamedTuple):
    items: list[int] | None  # None if it found no selection
    seconds: float
    proved: bool


def read_plain(path: Path) -> Model:
    _, capacity, *numbers = map(int, path.read_text().split())
    values, weights = numbers[::2], numbers[1::2]
    return Model(values, 1, [(dict(enumerate(weights)), -np.inf, capacity)], set(), set())


def linear_rows(rules: dict[str, Any]) -> Iterator[Constraint]:
    def summed(items: list[int], coefficients: list[int]) -> dict[int, int]:
        amounts: Counter[int] = Counter()
        for i, coefficient in zip(items, coefficients, strict=True):
            amounts[i] += coefficient
        return dict(amounts)

    for one in rules.get("constraints", []):
        amounts = summed(one["items"], one.get("coefficients", [1] * len(one["items"])))
        yield amounts, one.get("min", -np.inf), one.get("max", np.inf)
    yield from ((summed(pair, [1, -1]), -np.inf, 0) for pair in rules.get("needs", []))
    yield from ((summed(pair, [1, 1]), -np.inf, 1) for pair in rules.get("conflicts", []))


def read_json(path: Path) -> Model:
    given: dict[str, Any] = json.loads(path.read_text())
    rules, items = given.get("rules", {}), given["items"]
    sign = -1 if rules.get("minimize") else 1
    high = np.inf if given.get("capacity") is None else given["capacity"]
    low = high if rules.get("exact") else rules.get("min_weight", -np.inf)
    rows = [({i: item["weight"] for i, item in enumerate(items)}, low, high)]
    for more in rules.get("capacities", []):
        rows.append((dict(enumerate(more["weights"])), -np.inf, more["capacity"]))
    if "min_items" in rules or "max_items" in rules:
        limits = rules.get("min_items", 0), rules.get("max_items", np.inf)
        rows.append((dict.fromkeys(range(len(items)), 1), *limits))
    groups: dict[Any, dict[int, int]] = defaultdict(dict)
    for i, label in enumerate(rules.get("groups", [])):
        groups[label][i] = 1
    groups.pop(None, None)
    rows += [(group, int(rules.get("one_per_group", 0)), 1) for group in groups.values()]
    rows += linear_rows(rules)
    required, excluded = (set(rules.get(name, [])) for name in ("required", "excluded"))
    values = [sign * item["value"] for item in items]
    model = Model(values, sign, rows, required, excluded)
    if "differ_by" in rules:
        return replace(model, best=rules["best"], differ_by=rules["differ_by"])
    return model


def highs(model: Model, limit: float) -> Answer:
    n = len(model.values)
    cells = [(w, r, i) for r, row in enumerate(model.rows) for i, w in row[0].items()]
    amounts, places, items = zip(*cells, strict=True)
    matrix = sparse.csr_array(
        (np.array(amounts, float), (places, items)), shape=(len(model.rows), n)
    )
    rows = optimize.LinearConstraint(matrix, [r[1] for r in model.rows], [r[2] for r in model.rows])
    bounds = optimize.Bounds(
        [i in model.required for i in range(n)], [i not in model.excluded for i in range(n)]
    )
    costs = -np.array(model.values, float)
    start = time.perf_counter()
    result = optimize.milp(
        costs,
        constraints=rows,
        integrality=np.ones(n),
        bounds=bounds,
        options={"mip_rel_gap": 0, "time_limit": limit},
    )
    seconds = time.perf_counter() - start
    taken = None if result.x is None else [i for i, x in enumerate(result.x) if round(x)]
    return Answer(taken, seconds, result.status == 0)


def cp_sat(model: Model, limit: float) -> Answer:
    from ortools.sat.python import cp_model

    program = cp_model.CpModel()
    taken = [
        program.new_int_var(int(i in model.required), int(i not in model.excluded), "")
        for i in range(len(model.values))
    ]
    for amounts, low, high in model.rows:
        total = sum(amount * taken[i] for i, amount in amounts.items())
        program.add_linear_constraint(total, int(max(low, -(2**62))), int(min(high, 2**62)))
    program.maximize(sum(value * x for value, x in zip(model.values, taken, strict=True)))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 2
    solver.parameters.max_time_in_seconds = limit
    status = solver.solve(program)
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return Answer(None, solver.wall_time, False)
    items = [i for i, x in enumerate(taken) if solver.value(x)]
    return Answer(items, solver.wall_time, status == cp_model.OPTIMAL)


def branch_and_bound(model: Model, limit: float) -> Answer:
    """It takes capacities alone, so an empty selection stands for any other model."""
    from ortools.algorithms.python import knapsack_solver

    n = len(model.values)
    kind = knapsack_solver.SolverType.KNAPSACK_MULTIDIMENSION_BRANCH_AND_BOUND_SOLVER
    solver = knapsack_solver.KnapsackSolver(kind, "")
    solver.set_time_limit(limit)
    if any(low > -np.inf for _, low, _ in model.rows):
        return Answer([], 0, True)
    start = time.perf_counter()
    rows = [[row[0].get(i, 0) for i in range(n)] for row in model.rows]
    solver.init(model.values, rows, [int(row[2]) for row in model.rows])
    solver.solve()
    seconds = time.perf_counter() - start
    items = [i for i in range(n) if solver.best_solution_contains(i)]
    return Answer(items, seconds, solver.is_solution_optimal())


SOLVERS = {"highs": highs, "cp-sat": cp_sat, "or-tools": branch_and_bound}


def solve(solver: Callable[[Model, float], Answer], model: Model, limit: float) -> dict[str, Any]:
    """With `differ_by`, it solves again for each further selection, all within the one limit."""
    proved: list[list[int]] = []
    answer = solver(model, limit)
    seconds, value = answer.seconds, None if answer.items is None else model.value(answer.items)
    while answer.proved and answer.items is not None:
        proved.append(answer.items)
        if len(proved) == model.best or seconds >= limit:
            break
        model = model.apart_from(answer.items)
        answer = solver(model, limit - seconds)
        seconds += answer.seconds
    status = "optimal" if len(proved) == model.best else "time_limit"
    return {"status": status, "value": value, "seconds": seconds, "selections": proved}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("solver", choices=SOLVERS)
    parser.add_argument("--time-limit", type=float, default=1e6)
    parser.add_argument("files", type=Path, nargs="+")
    options = parser.parse_intermixed_args()
    for path in options.files:
        model = read_json(path) if path.suffix == ".json" else read_plain(path)
        print(json.dumps(solve(SOLVERS[options.solver], model, options.time_limit)), flush=True)


if __name__ == "__main__":
    main()

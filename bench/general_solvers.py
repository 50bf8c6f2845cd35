"""A general solver as a peer, for plain files and pannier's JSON. Only solving is timed."""

import argparse
import json
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import optimize, sparse


@dataclass
class Model:
    values: list[int]  # to be maximised
    sign: int
    rows: list[tuple[dict[int, int], float, float]]  # amounts by item, low, high
    required: set[int]
    excluded: set[int]


def read_plain(path: Path) -> Model:
    _, capacity, *numbers = map(int, path.read_text().split())
    values, weights = numbers[::2], numbers[1::2]
    return Model(values, 1, [(dict(enumerate(weights)), -np.inf, capacity)], set(), set())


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
    marked = (set(rules.get(name, [])) for name in ("required", "excluded"))
    return Model([sign * item["value"] for item in items], sign, rows, *marked)


def highs(model: Model, limit: float) -> tuple[list[int], float]:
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
    return [round(x) for x in result.x], time.perf_counter() - start


def cp_sat(model: Model, limit: float) -> tuple[list[int], float]:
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
    solver.solve(program)
    return [solver.value(x) for x in taken], solver.wall_time


def branch_and_bound(model: Model, limit: float) -> tuple[list[int], float]:
    """It takes capacities alone, so an empty selection stands for any other model."""
    from ortools.algorithms.python import knapsack_solver

    n = len(model.values)
    kind = knapsack_solver.SolverType.KNAPSACK_MULTIDIMENSION_BRANCH_AND_BOUND_SOLVER
    solver = knapsack_solver.KnapsackSolver(kind, "")
    solver.set_time_limit(limit)
    if any(low > -np.inf for _, low, _ in model.rows):
        return [0] * n, 0
    start = time.perf_counter()
    rows = [[row[0].get(i, 0) for i in range(n)] for row in model.rows]
    solver.init(model.values, rows, [int(row[2]) for row in model.rows])
    solver.solve()
    seconds = time.perf_counter() - start
    return [int(solver.best_solution_contains(i)) for i in range(n)], seconds


SOLVERS = {"highs": highs, "cp-sat": cp_sat, "or-tools": branch_and_bound}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("solver", choices=SOLVERS)
    parser.add_argument("--time-limit", type=float, default=1e6)
    parser.add_argument("files", type=Path, nargs="+")
    options = parser.parse_intermixed_args()
    for path in options.files:
        model = read_json(path) if path.suffix == ".json" else read_plain(path)
        taken, seconds = SOLVERS[options.solver](model, options.time_limit)
        value = model.sign * sum(v * x for v, x in zip(model.values, taken, strict=True))
        totals = (sum(w * taken[i] for i, w in row[0].items()) for row in model.rows)
        sound = all(
            row[1] <= total <= row[2] for row, total in zip(model.rows, totals, strict=True)
        )
        print(json.dumps({"value": value if sound else None, "seconds": seconds}), flush=True)


if __name__ == "__main__":
    main()

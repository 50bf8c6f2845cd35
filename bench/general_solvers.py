"""general_solvers.py SOLVER FILE...: a peer for pannier's JSON files. Only solving is timed."""

import json
import sys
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


def read(path: Path) -> Model:
    given: dict[str, Any] = json.loads(path.read_text())
    rules, items = given.get("rules", {}), given["items"]
    sign = -1 if rules.get("minimize") else 1
    high = np.inf if given.get("capacity") is None else given["capacity"]
    low = high if rules.get("exact") else rules.get("min_weight", -np.inf)
    rows = [({i: item["weight"] for i, item in enumerate(items)}, low, high)]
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


def highs(model: Model) -> tuple[list[int], float]:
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
        costs, constraints=rows, integrality=np.ones(n), bounds=bounds, options={"mip_rel_gap": 0}
    )
    return [round(x) for x in result.x], time.perf_counter() - start


def main() -> None:
    solve = {"highs": highs}[sys.argv[1]]
    for path in sys.argv[2:]:
        model = read(Path(path))
        taken, seconds = solve(model)
        value = model.sign * sum(v * x for v, x in zip(model.values, taken, strict=True))
        totals = (sum(w * taken[i] for i, w in row[0].items()) for row in model.rows)
        sound = all(
            row[1] <= total <= row[2] for row, total in zip(model.rows, totals, strict=True)
        )
        print(json.dumps({"value": value if sound else None, "seconds": seconds}), flush=True)


if __name__ == "__main__":
    main()

"""`pannier.torch.knapsack` beside PyTorch's four solvers. Needs pannier, torch and scipy."""

import json
import multiprocessing
import random
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from pathlib import Path

from harness import DATA, Bench, Row

Solver = Callable[[list[float], list[float], float], tuple[float, list[int], list[int]]]
Case = tuple[list[float], list[float], float]
NAMES = ["pannier", "greedy", "ilp", "dp", "dp_knapsack_sliding_hirschberg"]


def solver_named(name: str) -> Solver:
    import pannier.torch
    import scipy.optimize  # noqa: F401  (so that ilp's import is not timed)
    from torch._functorch._activation_checkpointing import knapsack

    if name == "pannier":
        return pannier.torch.knapsack
    solver: Solver = getattr(knapsack, name, None) or getattr(knapsack, f"{name}_knapsack")
    return solver


def kilobytes(key: str) -> int:
    return int(Path("/proc/self/status").read_text().split(key)[1].split()[0])


def measure(name: str, cases: list[Case], repeats: int) -> tuple[list[Row], float]:
    """In a process of its own: each case's time and exact totals, and the rise in peak memory."""
    solver = solver_named(name)
    solver([0.5, 0.6], [1.0, 2.0], 1.0)
    Path("/proc/self/clear_refs").write_text("5")
    before = kilobytes("VmRSS:")
    rows = []
    for memory, runtime, budget in cases:
        times = []
        for _ in range(repeats):
            start = time.perf_counter()
            saved = solver(memory, runtime, budget)[1]
            times.append(time.perf_counter() - start)
        used = sum(Fraction(memory[i]) for i in saved) / Fraction(budget)
        value = sum(Fraction(runtime[i]) for i in saved)
        rows.append({"seconds": statistics.median(times), "used": used, "value": value})
    return rows, (kilobytes("VmHWM:") - before) / 1e3


def compare(names: list[str], cases: list[Case], repeats: int) -> list[Row]:
    results = {}
    for name in names:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            results[name] = pool.submit(measure, name, cases, repeats).result()
    lines = []
    for name, (rows, megabytes) in results.items():
        pairs = list(zip(rows, results["pannier"][0], strict=True))
        fitting = [
            float(a["value"] / b["value"]) for a, b in pairs if a["used"] <= 1 and b["value"]
        ]
        lines.append(
            {
                "solver": name,
                "ms": 1e3 * statistics.geometric_mean(row["seconds"] for row in rows),
                "time / pannier": statistics.geometric_mean(
                    a["seconds"] / b["seconds"] for a, b in pairs
                ),
                "extra MB": megabytes,
                "overruns": sum(row["used"] > 1 for row in rows),
                "worst overrun %": 100 * max(0.0, *(float(row["used"] - 1) for row in rows)),
                "least value / pannier": min(fitting, default=None),
                "fitting plans that beat pannier": sum(
                    a["used"] <= 1 and a["value"] > b["value"] for a, b in pairs
                ),
            }
        )
    return lines


def suite(bench: Bench) -> None:
    models = [json.loads(file.read_text()) for file in sorted((DATA / "torch").glob("*.json"))]
    cases = [(model["memory"], model["runtime"], k / 20) for model in models for k in range(1, 20)]
    if cases:
        bench.table(f"PyTorch's solvers on {len(cases)} model budgets", compare(NAMES, cases, 5))
    # PyTorch's tables have 10,000 cells for each unit of memory.
    for n, cells in [(10, 1.4e8), (100, 3.8e8), (2000, 3.8e8)] if bench.paper else []:
        rng = random.Random(n)
        budget = cells / 10_000
        case = (
            [rng.uniform(0, 4 * budget / n) for _ in range(n)],
            [rng.random() for _ in range(n)],
            budget,
        )
        # The table needs 4 n W bytes, and the sliding solver about a second for each item.
        names = NAMES[:3] + NAMES[3:4] * (n == 10) + NAMES[4:] * (n <= 100)
        bench.table(f"PyTorch's solvers at n = {n}, W = {cells:.2g}", compare(names, [case], 1))

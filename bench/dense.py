"""`--method dense` beside the scalar Hirschberg and the full table."""

import random
from pathlib import Path

import baseline
from generators import Instance
from harness import BUILD, Bench, Row, pannier, same_value, thread_counts

PAPER = 380_000_000
HOUR = 3600


def instance(bench: Bench, n: int, heaviest: int, capacity: int) -> Path:
    rng = random.Random(n)
    items = [(rng.randint(1, 10_000), rng.randint(1, heaviest)) for _ in range(n)]
    return Instance(items, capacity).write(bench.folder / f"dense-{n}-{capacity}")


def measure(bench: Bench, n: int, heaviest: int, capacity: int) -> Row:
    file = instance(bench, n, heaviest, capacity)
    baselines = str(BUILD / "bench" / "baselines")
    cells = n * capacity
    counts = [k for k in thread_counts() if k > 1 or cells < 7e11]
    commands = {f"{k} thr": pannier(k, "--method", "dense") for k in counts}
    commands["auto"] = pannier(2)
    whole = cells <= (5e10 if bench.paper else 5e9)
    commands["scalar"] = [baselines, "hirschberg" if whole else "scaled"]
    if cells < 1e8:
        commands["table"] = [baselines, "table"]
    timings = bench.race(commands, file, limit=HOUR, rounds=15, patience=5)
    same_value(file.name, timings.values())
    row: Row = {"n": n, "W": f"{capacity:.2g}", "table GB": 8e-9 * cells}
    row["scalar"] = "run" if whole else "scaled"
    row |= {f"{name} s": None if one.failed else one.seconds for name, one in timings.items()}
    if alone := timings.get("1 thr"):
        row["vs scalar"] = timings["scalar"].seconds / alone.seconds
        row |= {f"{k} thr gain": alone.seconds / timings[f"{k} thr"].seconds for k in counts[1:]}
    row |= baseline.compare(bench, file, "--method", "dense")
    return row | {f"{k} thr MB": timings[f"{k} thr"].resident / 1e6 for k in counts if k > 1}


def suite(bench: Bench) -> None:
    sizes = [(2000, 10_000, 10_000), (400, 10_000, 10**6), (2000, 10_000, 10**6)]
    if not bench.quick:
        sizes.append((12_000, 10_000, 5 * 10**7))
    if bench.paper:  # the weights total twice the capacity
        sizes += [(n, 4 * PAPER // n, PAPER) for n in (100, 2000)]
    bench.table("Dense rows", [measure(bench, *size) for size in sizes])

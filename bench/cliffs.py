"""Ordinary instances, drawn at random, and the slowest of them."""

import pannier
from harness import Bench, Row
from traits import draw

LIMIT = 2.0  # seconds
SLOWEST = 20


def measure(seed: int) -> Row:
    drawn = draw(seed)
    result = pannier.solve(
        drawn.values, drawn.weights, drawn.capacity, counts=drawn.counts, time_limit=LIMIT
    )
    seconds = result.seconds if result.status == "optimal" else LIMIT
    return {"seed": seed, "s": seconds, "status": result.status, "traits": ", ".join(drawn.traits)}


def suite(bench: Bench) -> None:
    rows = sorted(map(measure, range(300 if bench.quick else 10_000)), key=lambda row: -row["s"])
    line: Row = {"draws": len(rows), "median ms": 1e3 * rows[len(rows) // 2]["s"]}
    for label, seconds in {"10 ms": 0.01, "100 ms": 0.1, "1 s": 1}.items():
        proved = sum(row["s"] < seconds for row in rows)
        line[f"% proved in {label}"] = f"{100 * proved / len(rows):.2f}"
    bench.table("Ordinary instances", [line])
    bench.table("Ordinary instances: the slowest", rows[:SLOWEST])

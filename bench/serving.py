"""Throughput, latency, and how promptly a limit stops a solve."""

import random
import statistics

from generators import Instance, generate
from harness import BUILD, Bench, Row, pannier, run


def stream(bench: Bench, name: str, n: int) -> Row:
    """Microseconds for each of a thousand different instances, through one process."""
    files = [generate(name, n, 10_000, 0.5, i).write(bench.folder / f"s{i}") for i in range(1000)]
    row: Row = {"class": name, "n": n}
    values = set()
    solvers = {"pannier": pannier(1), **bench.peers}
    if n <= 20 or name in ("uncorrelated", "weakly"):  # it takes seconds on the others
        solvers["branch and bound"] = [str(BUILD / "bench" / "baselines"), "branch"]
    if bench.baseline:
        solvers["baseline"] = pannier(1, command=bench.baseline)
    rounds = [
        [run([*command, *files], 10 * bench.limit)[0] for command in solvers.values()]
        for _ in range(5)
    ]
    for solver, runs in zip(solvers, zip(*rounds, strict=True), strict=True):
        seconds = statistics.median(sum(line["seconds"] for line in lines) for lines in runs)
        values.add(tuple(line["value"] for line in runs[0]))
        row[f"{solver} us"] = 1e6 * seconds / len(files)
    if len(values) > 1:
        raise SystemExit(f"{name}: the solvers disagree")
    return row


def small_suite(bench: Bench) -> None:
    classes = ["uncorrelated", "weakly", "strongly", "subset-sum"]
    sizes = (20,) if bench.quick else (10, 20, 50)
    bench.table("Small instances", [stream(bench, name, n) for name in classes for n in sizes])


def overshoot(bench: Bench, label: str, instance: Instance, method: str, limit: float) -> Row:
    file = instance.write(bench.folder / "instance")
    command = pannier(2, "--method", method, "--time-limit", str(limit))
    lines = [run([*command, file], 60)[0][0] for _ in range(3)]
    return {
        "solve": label,
        "status": lines[0]["status"],
        "held GB": lines[0]["peak_bytes"] / 1e9,
        "ms past the limit, with freeing": 1e3
        * (statistics.median(x["seconds"] for x in lines) - limit),
    }


def suite(bench: Bench) -> None:
    programs = [BUILD / "bench" / name for name in ("service", "service_system")]
    rows = [run([program, callers], 600)[0][0] for program in programs for callers in ("2", "16")]
    bench.table("Batches, and latency under concurrent callers", rows)
    rng = random.Random(1)
    weights = [rng.randrange(2**55) for _ in range(100)]
    subset_sum = Instance([(weight, weight) for weight in weights], sum(weights) // 2)
    bench.table(
        "Stopping",
        [
            overshoot(bench, "dense rows", generate("uncorrelated", 200, 10**7, 0.4), "dense", 3),
            overshoot(bench, "a hard subset sum", subset_sum, "auto", 0.5),
        ],
    )

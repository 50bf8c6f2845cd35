"""Throughput, latency, and how promptly a limit stops a solve."""

import random
import statistics

from generators import Instance, generate
from harness import BUILD, Bench, Row, pannier, run

WARM_UP = 10  # instances that a process first solves untimed, so that loading its code is not timed
PLAIN_CLASSES = ["uncorrelated", "weakly", "strongly", "subset-sum"]
# Pisinger's types 11 to 16, whose ratios tie or nearly tie.
HARD_CLASSES = [
    "spanner-uncorrelated",
    "spanner-weakly",
    "spanner-strongly",
    "multiple-strongly",
    "profit-ceiling",
    "circle",
]


def stream(
    bench: Bench, instances: list[Instance], *, branch: bool = False
) -> tuple[Row, list[int]]:
    """Microseconds for each of many different instances, through one process; and their optima."""
    files = [instance.write(bench.folder / f"s{i}") for i, instance in enumerate(instances)]
    first = files[-WARM_UP:]
    solvers = {"pannier": pannier(1), **bench.peers}
    if branch:
        solvers["branch and bound"] = [str(BUILD / "bench" / "baselines"), "branch"]
    if bench.baseline:
        solvers["baseline"] = pannier(1, command=bench.baseline)
    rounds = [
        [
            run([*command, *first, *files], 10 * bench.limit)[0][len(first) :]
            for command in solvers.values()
        ]
        for _ in range(5)
    ]
    row: Row = {}
    optima = [line["value"] for line in rounds[0][0]]
    for solver, runs in zip(solvers, zip(*rounds, strict=True), strict=True):
        if [line["value"] for line in runs[0]] != optima or len(optima) != len(files):
            raise SystemExit(f"{solver} has failed, or disagrees with pannier")
        seconds = statistics.median(sum(line["seconds"] for line in lines) for lines in runs)
        row[f"{solver} us"] = 1e6 * seconds / len(files)
    if bench.baseline:
        row["time / baseline"] = row["pannier us"] / row["baseline us"]
    return row, optima


def plain_row(bench: Bench, name: str, n: int) -> Row:
    instances = [generate(name, n, 10_000, 0.5, i) for i in range(1000)]
    branch = n <= 20 or name in ("uncorrelated", "weakly")  # it takes seconds on the others
    return {"class": name, "n": n} | stream(bench, instances, branch=branch)[0]


def hard_row(bench: Bench, name: str, n: int) -> Row:
    """The capacities go from 1% to 99% of the total weight, as Pisinger's do."""
    instances = [generate(name, n, 1000, (1 + i % 100) / 101, i) for i in range(1000)]
    return {"class": name, "n": n} | stream(bench, instances)[0]


def small_suite(bench: Bench) -> None:
    sizes = (20,) if bench.quick else (10, 20, 50)
    bench.table(
        "Small instances", [plain_row(bench, name, n) for name in PLAIN_CLASSES for n in sizes]
    )
    bench.table(
        "Small instances whose ratios tie",
        [hard_row(bench, name, n) for name in HARD_CLASSES for n in sizes],
    )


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
    counts = ("1", "2", "16")
    rows = [run([program, callers], 600)[0][0] for program in programs for callers in counts]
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

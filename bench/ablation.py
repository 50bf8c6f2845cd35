"""Each technique switched off in turn, and every workload beside another build."""

import subprocess
from pathlib import Path

from harness import BUILD, ROOT, Bench, Row, geometric_mean, pannier
from workloads import LIMIT, WORKLOADS, files_of, side_by_side, solve_all

# Those that the solver can do without. With one tree off, the other serves everywhere.
TECHNIQUES = [
    "few_items",
    "expanding_core",
    "lattice_bound",
    "cardinality_bound",
    "equal_weights",
    "dominance",
    "merging",
    "divisor",
    "cores",
    "cardinality_branching",
    "nested_core",
    "filling",
    "near_divisor",
    "remainders",
    "clusters",
    "beam_search",
    "lattice_branching",
    "dense_rows",
    "bit_rows",
    "four_rows",
    "sifting",
    "greedy_repair",
    "knapsack_relaxation",
    "partition",
    "restriction",
    "count_branching",
    "group_branching",
    "subset_sum",
    "strong_branching",
    "entropy",
    "meet_in_the_middle",
    "fewest_items",
    "activity_tree",
    "linear_tree",
    "two_lists",
    "neighbourhoods",
    "annealing",
    "aggregation",
    "grouping",
    "diving",
    "diagram_tree",
]


def tunable_command() -> Path:
    """A build that leaves out the technique named in PANNIER_WITHOUT."""
    folder = BUILD / "tunable"
    subprocess.check_output(["cmake", "-S", ROOT, "-B", folder, "-DPANNIER_TUNABLE=ON"])
    subprocess.check_output(["cmake", "--build", folder, "--parallel", "2"])
    return folder / "pannier"


def ablate(command: list[str], technique: str, users: dict[str, list[Path]]) -> Row:
    """Time without the technique over time with it, on the instances that it runs on."""
    without = ["env", f"PANNIER_WITHOUT={technique}", *command]
    times = {name: side_by_side([command, without], files) for name, files in users.items()}
    pairs = [pair for own in times.values() for pair in own]
    row: Row = {"without": technique, "runs on": len(pairs)}
    row |= {name: geometric_mean(off / on for on, off in own) for name, own in times.items()}
    row["10x slower"] = sum(off > 10 * on and off > 0.001 for on, off in pairs)
    row["10x faster"] = sum(on > 10 * off and on > 0.001 for on, off in pairs)
    return row | {"unproved": sum(on < LIMIT <= off for on, off in pairs)}


def suite(bench: Bench) -> None:
    command = pannier(1, command=tunable_command())
    ran: dict[str, dict[Path, set[str]]] = {}
    for name in WORKLOADS:
        files = files_of(bench, name)
        results = solve_all([*command, "--stats"], files)
        ran[name] = {file: set(one["stats"]) for file, one in zip(files, results, strict=True)}
    rows = []
    for technique in bench.techniques or TECHNIQUES:
        users = {name: [f for f in own if technique in own[f]] for name, own in ran.items()}
        rows.append(ablate(command, technique, users))
    bench.table("Ablation", rows)


def beside_baseline(bench: Bench) -> None:
    if not bench.baseline:
        print("\nWorkloads: skipped, since there is no --baseline")
        return
    rows = []
    for name in WORKLOADS:
        files = files_of(bench, name)
        row: Row = {"workload": name, "instances": len(files)}
        for threads in (1, 2):
            times = side_by_side(
                [pannier(threads), pannier(threads, command=bench.baseline)], files
            )
            bench.report[f"{name}, {threads} thr: seconds, and the baseline's"] = times
            row[f"time / baseline, {threads} thr"] = geometric_mean(a / b for a, b in times)
        rows.append(row)
    bench.table("Workloads", rows)

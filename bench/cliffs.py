"""Ordinary instances, drawn at random with and without rules, and the slowest of them."""

import itertools
import json
from pathlib import Path

import pannier
from everyday import draw_with_rules
from generators import Instance
from harness import Bench, Row, general_solver, run
from harness import pannier as command
from traits import draw
from workloads import LIMIT, seconds, solve_all

SLOWEST = 20
FIRST_RULED_SEED = 10_000  # the thresholds were tuned on lower ones
AT_ONCE = 100  # files
PEER_LIMIT = 1.0  # seconds, for each draw of the sample that the peers get


def measure(seed: int) -> Row:
    drawn = draw(seed)
    result = pannier.solve(
        drawn.values, drawn.weights, drawn.capacity, counts=drawn.counts, time_limit=LIMIT
    )
    time = result.seconds if result.status == "optimal" else LIMIT
    return {"seed": seed, "s": time, "status": result.status, "traits": ", ".join(drawn.traits)}


def summary(rows: list[Row]) -> Row:
    """The rows are in order of time."""
    line: Row = {"draws": len(rows), "median ms": 1e3 * rows[len(rows) // 2]["s"]}
    for label, time in {"10 ms": 0.01, "100 ms": 0.1, "1 s": 1}.items():
        proved = sum(row["s"] < time for row in rows)
        line[f"% proved in {label}"] = f"{100 * proved / len(rows):.2f}"
    return line


def sample_size(bench: Bench) -> int:
    return 5 if bench.quick else 50


def beside_peers(bench: Bench, title: str, peers: dict[str, list[str]], files: list[Path]) -> None:
    """Each solver runs once on each file. A peer whose optimum is not pannier's has proved none."""
    ours = [bench.once(command(1), file, PEER_LIMIT) for file in files]
    lines = []
    for name, peer in {"pannier": None, **peers}.items():
        own = [bench.once(peer, file, PEER_LIMIT) for file in files] if peer else ours
        pairs = zip(ours, own, strict=True)
        wrong = [not (a.failed or b.failed) and a.value != b.value for a, b in pairs]
        times = sorted(PEER_LIMIT if bad else b.seconds for b, bad in zip(own, wrong, strict=True))
        line = summary([{"s": time} for time in times])
        lines.append({"solver": name} | line | {"another optimum": sum(wrong)})
    bench.table(f"{title}: the first draws that the peers take", lines)


def plain(bench: Bench) -> None:
    rows = sorted(map(measure, range(300 if bench.quick else 10_000)), key=lambda row: -row["s"])
    bench.table("Ordinary instances", [summary(rows)])
    bench.table("Ordinary instances: the slowest", rows[:SLOWEST])
    if bench.peers:
        singles = (one for one in map(draw, itertools.count()) if one.counts is None)
        files = []
        for i, one in enumerate(itertools.islice(singles, sample_size(bench))):
            items = list(zip(one.values.tolist(), one.weights.tolist(), strict=True))
            files.append(Instance(items, one.capacity).write(bench.folder / f"ordinary-{i}"))
        beside_peers(bench, "Ordinary instances", bench.peers, files)


def write_ruled(seed: int, file: Path) -> str:
    """Returns its traits."""
    problem = draw_with_rules(seed)
    file.write_text(json.dumps(problem.as_json()))
    return ", ".join(problem.traits)


def measure_ruled(bench: Bench, seeds: range) -> list[Row]:
    files = [bench.folder / f"everyday-{i}.json" for i in range(len(seeds))]
    traits = [write_ruled(seed, file) for seed, file in zip(seeds, files, strict=True)]
    return [
        {"seed": seed, "s": seconds(result), "MB": result["peak_bytes"] / 1e6, "traits": own}
        | {"feasible": result["status"] != "infeasible"}
        for seed, own, result in zip(seeds, traits, solve_all(command(1), files), strict=True)
    ]


def beside_highs(bench: Bench, row: Row) -> Row:
    """pannier's selection after a second, less HiGHS's at the limit. HiGHS finds no runners-up."""
    file = bench.folder / "everyday.json"
    write_ruled(row["seed"], file)
    sign = -1 if "covering" in row["traits"] else 1
    (ours,), _ = run([*command(1, "--time-limit", "1"), file], 60)
    theirs, _ = run(
        [*general_solver("highs"), "--time-limit", str(bench.limit), file], 30 + 2 * bench.limit
    )
    value, peer_value = ours.get("value"), theirs[0]["value"] if theirs else None
    lead = "no selection" if value is None or peer_value is None else sign * (value - peer_value)
    return {"seed": row["seed"], "HiGHS s": theirs[0]["seconds"] if theirs else None, "lead": lead}


def with_rules(bench: Bench) -> None:
    end = FIRST_RULED_SEED + (300 if bench.quick else 5000)
    starts = range(FIRST_RULED_SEED, end, AT_ONCE)
    rows = [row for first in starts for row in measure_ruled(bench, range(first, first + AT_ONCE))]
    rows.sort(key=lambda row: -row["s"])
    bench.table("Everyday problems", [summary(rows) | {"most MB": max(row["MB"] for row in rows)}])
    bench.table("Everyday problems: the slowest", rows[:SLOWEST])
    solvable = sorted(r["seed"] for r in rows if r["feasible"] and "runners up" not in r["traits"])
    files = [bench.folder / f"everyday-{i}.json" for i in range(sample_size(bench))]
    for file, seed in zip(files, solvable, strict=False):
        write_ruled(seed, file)
    beside_peers(bench, "Everyday problems", {"HiGHS": general_solver("highs")}, files)
    unproved = [row for row in rows if row["s"] >= 1 and "runners up" not in row["traits"]]
    if unproved:
        bench.table("Those beside HiGHS", [beside_highs(bench, row) for row in unproved])


PARTS = {"plain": plain, "rules": with_rules}


def suite(bench: Bench) -> None:
    for part in PARTS.values():
        part(bench)

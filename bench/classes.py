"""The default method beside the peers, on generated and public instances."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import baseline
from generators import CLASSES, Instance, generate
from harness import DATA, Bench, Row, geometric_mean, pannier, same_value, thread_counts

HARD = 0.01  # seconds that a peer takes
SHAPES = [
    (50, 10**3, 0.5),
    (200, 10**5, 0.75),
    (1000, 10**7, 0.6),
    (10_000, 10**3, 0.99),
    (50, 10**7, 0.3),
    (200, 10**8, 0.5),
    (1000, 10**4, 0.01),
    (5000, 10**6, 0.5),
    (10_000, 10**5, 0.25),
    (100_000, 10**4, 0.4),
    (100_000, 10**8, 0.1),
]


def generated(quick: bool) -> Iterator[tuple[str, str, Instance]]:
    for name in CLASSES:
        for n, top, share in SHAPES[:4] if quick else SHAPES:
            # Tiers are defined up to about a thousand items, and Avis has only its size.
            if (name == "tiers" and n > 1000) or (name == "avis" and top > 10**6):
                continue
            yield name, f"{name} n={n} R={top:.0e} c={share}", generate(name, n, top, share)


def public() -> Iterator[tuple[str, str, Instance]]:
    for file in sorted((DATA / "jooken").glob("*.in")):
        numbers = [int(word) for word in file.read_text().split()]
        items = list(zip(numbers[2:-1:3], numbers[3:-1:3], strict=True))
        yield "jooken", file.stem, Instance(items, numbers[-1])


def measure(bench: Bench, group: str, name: str, instance: Instance) -> Row:
    file = instance.write(bench.folder / "instance")
    commands = {f"pannier {k}": pannier(k) for k in thread_counts()}
    timings = bench.race(commands | bench.peers, file)
    same_value(name, (timings[key] for key in timings if key.startswith("pannier")))
    best = timings["pannier 2"].value
    for peer in bench.peers:
        if best is not None and (timings[peer].value or 0) > best:
            raise SystemExit(f"{name}: {peer} found {timings[peer].value}, pannier {best}")
    wrong = [
        key for key, one in timings.items() if best is not None and one.value not in (None, best)
    ]
    failed = [key for key, one in timings.items() if one.failed] + wrong
    seconds = {key: bench.limit if key in failed else one.seconds for key, one in timings.items()}
    row = {"group": group, "name": name, "failed": failed, "wrong": wrong, **seconds}
    return row | baseline.compare(bench, file)


def summary(label: str, rows: list[Row], peers: list[str]) -> Row:
    line: Row = {"class": label, "instances": len(rows)}
    line["unsolved"] = sum("pannier 2" in row["failed"] for row in rows)
    line["slowest s"] = max(row["pannier 2"] for row in rows)
    for peer in peers:
        hard = [row[peer] / row["pannier 2"] for row in rows if row[peer] > HARD]
        easy = [row[peer] / row["pannier 1"] for row in rows if row[peer] <= HARD]
        timed = [row[peer] / row["pannier 2"] for row in rows if row[peer] > 0.001]
        line[f"{peer} unsolved"] = sum(peer in row["failed"] for row in rows)
        line[f"{peer} wrong"] = sum(peer in row["wrong"] for row in rows)
        line[f"{peer} over 10 ms"] = geometric_mean(hard)
        line[f"{peer} under"] = geometric_mean(easy)
        line[f"{peer} all"] = geometric_mean(row[peer] / row["pannier 2"] for row in rows)
        line[f"{peer} worst over 1 ms"] = min(timed, default=None)
    return line | baseline.summary(rows)


def draw_profile(rows: list[Row], peers: list[str], path: Path) -> None:
    """Dolan and Moré's performance profile."""
    import matplotlib.pyplot as plt

    solvers = ["pannier 2", *peers]
    settings: dict[Any, Any] = {"svg.fonttype": "none", "svg.hashsalt": "pannier"}
    with plt.rc_context(settings):
        figure, axes = plt.subplots(figsize=(7, 3.4), layout="constrained")
        for solver in solvers:
            solved = [row for row in rows if solver not in row["failed"]]
            ratios = sorted(row[solver] / min(row[one] for one in solvers) for row in solved)
            shares = [100 * i / len(rows) for i in range(len(ratios) + 1)]
            label = solver.replace(" 2", ", two threads")
            axes.step([1, *ratios, 1e6], [*shares, shares[-1]], where="post", label=label, lw=2)
        axes.set(xscale="log", xlim=(1, 1e5), ylim=(0, 102))
        axes.set_xlabel("time, as a multiple of the fastest solver's")
        axes.set_ylabel(f"% of {len(rows)} instances solved")
        axes.grid(alpha=0.3)
        axes.legend(loc="lower right")
        figure.savefig(path, metadata={"Date": None})


def compare(bench: Bench, title: str, instances: Iterator[tuple[str, str, Instance]]) -> None:
    rows = [measure(bench, *instance) for instance in instances]
    if not rows:
        print(f"\n{title}: skipped, since {DATA} is absent")
        return
    bench.report[f"{title}: each instance"] = rows
    peers = list(bench.peers)
    groups = dict.fromkeys(row["group"] for row in rows)
    lines = [summary(g, [row for row in rows if row["group"] == g], peers) for g in groups]
    bench.table(title, lines + ([summary("all", rows, peers)] if len(groups) > 1 else []))
    slow = [
        {"instance": row["name"], "1 thr s": row["pannier 1"]}
        | {f"{k} thr gain": row["pannier 1"] / row[f"pannier {k}"] for k in thread_counts()[1:]}
        for row in rows
        if row["pannier 1"] > 1
    ]
    if slow:
        bench.table(f"{title}: threads, on solves of over a second", slow)
    if peers:
        draw_profile(rows, peers, bench.output / f"{title.split()[0].lower()}-profile.svg")


def suite(bench: Bench) -> None:
    compare(bench, "Generated classes", generated(bench.quick))


def jooken_suite(bench: Bench) -> None:
    compare(bench, "Jooken instances", public())


def sizes_suite(bench: Bench) -> None:
    """Uncorrelated items: the paper's largest instance, then ever more of them."""
    rng = random.Random(1)
    rows = []
    for n, top in [
        (2000, 760_000),
        *((10**k, 10**6) for k in (5, 6, 7)[: 1 if bench.quick else 3]),
    ]:
        items = [(rng.randint(1, top), rng.randint(1, top)) for _ in range(n)]
        file = Instance(items, n * top // 4).write(bench.folder / "instance")
        peers = bench.race({"pannier": pannier(2), **bench.peers}, file)
        ours = peers.pop("pannier")
        same_value(f"n = {n}", [ours, *peers.values()])
        row: Row = {"n": n, "W": f"{n * top // 4:.2g}", "ms": 1e3 * ours.seconds}
        row |= {"ns per item": 1e9 * ours.seconds / n, "process MB": ours.resident / 1e6}
        row |= baseline.compare(bench, file)
        rows.append(row | {f"{peer} ms": 1e3 * one.seconds for peer, one in peers.items()})
    bench.table("Uncorrelated items", rows)

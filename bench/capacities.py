"""Several capacities, beside general solvers on two threads."""

import math
import random
from collections.abc import Iterator

from harness import DATA, Bench, Row, general_solver, geometric_mean, pannier, run, same_value
from rule_generators import Ruled

PEERS = ["highs", "cp-sat", "or-tools"]
EVERY = 5  # of Chu and Beasley's instances, the peers get one in so many


def with_rows(
    values: list[int], rows: list[list[int]], limits: list[int], **rules: object
) -> Ruled:
    more = [{"weights": row, "capacity": c} for row, c in zip(rows[1:], limits[1:], strict=True)]
    return Ruled(list(zip(values, rows[0], strict=True)), limits[0], {"capacities": more, **rules})


def orlib(name: str) -> Iterator[Ruled]:
    """Values are multiplied by ten where they have a decimal, since OR-Tools needs integers."""
    words = iter((DATA / "capacities" / f"{name}.txt").read_text().split())
    for _ in range(int(next(words))):
        n, m, _ = int(next(words)), int(next(words)), next(words)
        values = [float(next(words)) for _ in range(n)]
        scale = 1 if all(value.is_integer() for value in values) else 10
        rows = [[int(next(words)) for _ in range(n)] for _ in range(m)]
        yield with_rows([round(scale * v) for v in values], rows, [int(next(words)) for _ in rows])


def chu_beasley(m: int, n: int, share: float) -> Ruled:
    rng = random.Random(f"{m} {n} {share}")
    rows = [[rng.randint(0, 1000) for _ in range(n)] for _ in range(m)]
    values = [round(sum(column) / m + 500 * rng.random()) for column in zip(*rows, strict=True)]
    return with_rows(values, rows, [int(share * sum(row)) for row in rows])


def portfolio(n: int, years: int, seed: int) -> Ruled:
    """Each project spends in a stretch of the years. Some are alternatives, and some mandatory."""
    rng = random.Random(f"years {n} {years} {seed}")
    columns = []
    for _ in range(n):
        size = rng.lognormvariate(10, 1.3)
        first, last = sorted(rng.choices(range(years), k=2))
        columns.append(
            [(first <= y <= last) * math.ceil(size * rng.uniform(0.3, 1)) for y in range(years)]
        )
    rows = [list(row) for row in zip(*columns, strict=True)]
    values = [round(sum(column) * rng.uniform(1, 2.5)) for column in columns]
    groups = [i // 3 if i < n // 4 else None for i in range(n)]
    required = rng.sample(range(n // 4, n), n // 20)
    limits = [
        int(rng.uniform(0.25, 0.5) * sum(row)) + sum(row[i] for i in required) for row in rows
    ]
    return with_rows(values, rows, limits, groups=groups, required=required)


def portfolios(quick: bool) -> Iterator[Ruled]:
    for n in (30, 100, 300, 1000)[: 2 if quick else None]:
        for years in (2, 3, 4, 5):
            yield portfolio(n, years, 0)


def compare(
    bench: Bench, name: str, instances: list[Ruled], peers: list[str], every: int = 1
) -> Row:
    """pannier solves all the instances, and the peers one in `every`."""
    rows = []
    for i, instance in enumerate(instances):
        commands = {"pannier": pannier(2)}
        commands |= {peer: general_solver(peer) for peer in peers if i % every == 0}
        timings = bench.race(
            commands, instance.write(bench.folder / "instance.json"), rounds=3, patience=0.5
        )
        same_value(f"{name} {i}", timings.values())
        rows.append({key: one.seconds for key, one in timings.items()})
    bench.report[f"{name}: each instance"] = rows
    times = [row["pannier"] for row in rows]
    line: Row = {"set": name, "instances": len(rows)}
    line["unsolved"] = sum(time >= bench.limit for time in times)
    line |= {
        "mean ms": geometric_mean(1e3 * time for time in times),
        "slowest ms": 1e3 * max(times),
    }
    shared = [(row["pannier"], min(row[peer] for peer in peers)) for row in rows[::every]]
    line["with peers"] = len(shared)
    line["every peer fails"] = sum(theirs >= bench.limit for _, theirs in shared)
    ratios = [theirs / ours for ours, theirs in shared]
    return line | {"over the fastest peer": geometric_mean(ratios), "the least": min(ratios)}


def public(bench: Bench) -> None:
    if not (DATA / "capacities").is_dir():
        print(f"\nSeveral capacities: skipped, since {DATA} is absent")
        return
    sets = [("mknap1", 1), ("mknapcb1", EVERY), ("mknapcb4", EVERY)][: 2 if bench.quick else 3]
    step = 10 if bench.quick else 1
    rows = [compare(bench, name, list(orlib(name))[::step], PEERS, every) for name, every in sets]
    bench.table("Several capacities", rows)


def generated(bench: Bench) -> None:
    bench.table(
        "Portfolios", [compare(bench, "portfolios", list(portfolios(bench.quick)), ["highs"])]
    )


def stops(bench: Bench) -> None:
    rows = []
    for m, n in [(5, 500), (10, 250), (10, 500), (30, 100), (30, 250), (30, 500)][
        : 1 if bench.quick else None
    ]:
        file = chu_beasley(m, n, 0.25).write(bench.folder / "instance.json")
        (ours,), _ = run([*pannier(2, "--time-limit", "1"), file], 10)
        (theirs,), _ = run(
            [*general_solver("highs"), "--time-limit", str(bench.limit), file], 30 + 2 * bench.limit
        )
        if theirs["value"] > ours["bound"]:
            raise SystemExit(f"{m} x {n}: HiGHS found more than the bound")
        row: Row = {"capacities x items": f"{m} x {n}", "MB": ours["peak_bytes"] / 1e6}
        row[f"% above HiGHS after {bench.limit:g} s"] = 100 * (ours["value"] / theirs["value"] - 1)
        rows.append(row | {"% below the bound": 100 * (1 - ours["value"] / ours["bound"])})
    bench.table("Several capacities, stopped after a second", rows)


PARTS = {"public": public, "portfolios": generated, "stops": stops}


def suite(bench: Bench) -> None:
    for part in PARTS.values():
        part(bench)

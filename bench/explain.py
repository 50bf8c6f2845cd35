"""`--explain` beside the loop that it replaces: a solve for each item and each larger capacity."""

import itertools
import math
import statistics
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import capacities
import classes
import linear
import linear_generators
from everyday import draw_with_rules
from harness import DATA, Bench, Row, geometric_mean, pannier, run
from rule_generators import Ruled
from workloads import drawn, is_proved, solve_all, write

Problem = dict[str, Any]  # as a JSON file has it
Named = Iterator[tuple[str, Problem]]

THREADS = 2
MOST_ITEMS = 10_000  # of an ordinary instance
FEWEST_SAMPLED, MOST_SAMPLED = 8, 50  # items whose solves stand for the loop
REPEATED = 0.1  # seconds; a quicker call is timed three more times


def plain_classes(_: Bench) -> Named:
    for _class, name, instance in classes.generated(quick=True):
        yield name, Ruled(instance.items, instance.capacity).as_json()


def ordinary(_: Bench, *, counts: bool) -> Named:
    draws = ((f"seed {seed}", drawn(seed)) for seed in itertools.count())
    wanted = (
        (name, problem)
        for name, problem in draws
        if len(problem["items"]) <= MOST_ITEMS and ("count" in problem["items"][0]) == counts
    )
    return itertools.islice(wanted, 20)


def everyday(_: Bench) -> Named:
    for seed in range(20_000, 20_040):
        problem = draw_with_rules(seed)
        problem.rules.pop("best", None)  # the loop would pay for runners-up in each solve
        yield ", ".join(problem.traits), problem.as_json()


def several_capacities(_: Bench) -> Named:
    for problem in capacities.portfolios(quick=False):
        yield f"{1 + len(problem.rules['capacities'])} budgets", problem.as_json()
    if (DATA / "capacities").is_dir():
        for i, problem in itertools.islice(enumerate(capacities.orlib("mknapcb1")), 0, None, 10):
            yield f"mknapcb1 {i}", problem.as_json()


def four_budgets(_: Bench) -> Named:
    for seed in range(4):
        yield f"groups, seed {seed}", capacities.portfolio(150, 4, seed).as_json()
    for related, (seed, magnitude) in itertools.product((False, True), enumerate((2, 4, 6))):
        name = f"linear rules, {'related' if related else 'unrelated'}, 1e{magnitude}"
        yield name, linear_generators.portfolio(150, 4, related, magnitude, seed).as_json()


def with_linear_rules(bench: Bench, *, kind: str) -> Named:
    """Every other problem of that kind in the linear suite."""
    for name, problem in itertools.islice(linear.KINDS[kind](bench), 0, None, 2):
        yield name, problem.as_json()


KINDS: dict[str, Callable[[Bench], Named]] = {
    "classes": plain_classes,
    "ordinary": partial(ordinary, counts=False),
    "counts": partial(ordinary, counts=True),
    "everyday": everyday,
    "capacities": several_capacities,
    "four-budgets": four_budgets,
    "portfolios": partial(with_linear_rules, kind="portfolios"),
    "lineups": partial(with_linear_rules, kind="lineups"),
    "mempools": partial(with_linear_rules, kind="mempools"),
}


def with_item(problem: Problem, rule: str, item: int) -> Problem:
    """`rule` is "required" or "excluded"."""
    rules = problem.get("rules", {})
    return problem | {"rules": rules | {rule: [*rules.get(rule, []), item]}}


def with_capacity(problem: Problem, which: int, capacity: int) -> Problem:
    """`which` counts from the problem's own capacity, if it has one."""
    further = which - (problem.get("capacity") is not None)
    if further < 0:
        return problem | {"capacity": capacity}
    changed = list(problem["rules"]["capacities"])
    changed[further] = changed[further] | {"capacity": capacity}
    return problem | {"rules": problem["rules"] | {"capacities": changed}}


def timed(bench: Bench, file: Path, *flags: str) -> Row:
    """A quick call's time is the median of three that follow it in one process."""
    command = pannier(THREADS, "--time-limit", str(bench.limit), *flags)
    lines, _ = run([*command, file], 60 + 2 * bench.limit)
    if not lines:
        raise SystemExit(f"{' '.join(command)} failed on {file}")
    if lines[0]["seconds"] >= REPEATED:
        return lines[0]
    again, _ = run([*command, *[file] * 4], 60)
    return lines[0] | {"seconds": statistics.median(line["seconds"] for line in again[1:])}


def loop(bench: Bench, name: str, scenarios: list[tuple[Problem, int | None, bool]]) -> float:
    """Seconds to solve them. Each comes with the explanation's value, and whether that is exact."""
    files = [
        write(problem, bench.folder / f"scenario-{i}") for i, (problem, *_) in enumerate(scenarios)
    ]
    results = solve_all(pannier(THREADS), files)
    for (_, value, exact), result in zip(scenarios, results, strict=True):
        if exact and is_proved(result) and result["value"] != value:
            raise SystemExit(f"{name}: explained as {value}, but a solve gives {result['value']}")
    return math.fsum(result["seconds"] for result in results)


def measure(bench: Bench, name: str, problem: Problem) -> Row | None:
    """None if the problem itself has no proved optimum to explain."""
    file = write(problem, bench.folder / "explained")
    alone = timed(bench, file)
    if alone["status"] != "optimal":
        return None
    explained = timed(bench, file, "--explain")
    n, taken = len(problem["items"]), set(explained["items"])
    bounds = set(explained.get("reversed_bounds", []))

    size = min(n, MOST_SAMPLED, max(FEWEST_SAMPLED, int(bench.limit / 4 / alone["seconds"])))
    sample = [(2 * k + 1) * n // (2 * size) for k in range(size)]
    reversals = [
        (
            with_item(problem, "excluded" if i in taken else "required", i),
            explained["reversed"][i],
            i not in bounds,
        )
        for i in sample
    ]
    relaxations = [
        (with_capacity(problem, which, one["capacity"]), one["value"], "bound" not in one)
        for which, three in enumerate(explained["relaxed"])
        for one in three
    ]
    looped = alone["seconds"] + loop(bench, name, reversals) * n / size
    looped += loop(bench, name, relaxations)

    # An explanation that was cut short is compared with the share of the loop that it replaces.
    settled = max(n - len(bounds), 1) / n
    return {
        "instance": name,
        "items": n,
        "solve ms": 1e3 * alone["seconds"],
        "explain ms": 1e3 * explained["seconds"],
        "cut short": "explanation_status" in explained,
        "only bounds": len(bounds),
        "loop ms": 1e3 * looped,
        "loop / explain": looped * settled / explained["seconds"],
        # The rule that a scenario adds can slow its solve, which this ratio leaves out.
        "n solves / explain": n * alone["seconds"] * settled / explained["seconds"],
    }


def summary(kind: str, rows: list[Row]) -> Row:
    line: Row = {"kind": kind, "instances": len(rows)}
    line["cut short"] = sum(row["cut short"] for row in rows)
    for key in "solve ms", "explain ms", "loop ms", "loop / explain", "n solves / explain":
        line[key] = geometric_mean(row[key] for row in rows)
    line["the least"] = min(row["loop / explain"] for row in rows)
    return line | {"slowest explain ms": max(row["explain ms"] for row in rows)}


def suite(bench: Bench, kinds: tuple[str, ...] = tuple(KINDS)) -> None:
    measured = {}
    for kind in kinds:
        problems = itertools.islice(KINDS[kind](bench), 0, None, 5 if bench.quick else 1)
        measured[kind] = [row for named in problems if (row := measure(bench, *named))]
        bench.table(f"Explanations: {kind}", measured[kind])
    if len(kinds) > 1:
        measured["all"] = [row for rows in measured.values() for row in rows]
    lines = [summary(kind, rows) for kind, rows in measured.items() if rows]
    bench.table(f"Explanations: summary of {', '.join(kinds)}", lines)


PARTS = {kind: partial(suite, kinds=(kind,)) for kind in KINDS}

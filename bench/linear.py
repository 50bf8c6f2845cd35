"""Quotas, dependencies and conflicts, beside HiGHS and CP-SAT on two threads."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import linear_files as real
import linear_generators as generated
from general_solvers import read_json
from harness import Bench, Row, general_solver, geometric_mean, pannier, run
from linear_generators import Named
from rule_generators import Ruled

PEERS = ["highs", "cp-sat"]
ROUNDS = 5
DIVERSE_COUNT = 150


def checkout(bench: Bench, repository: str) -> Path | None:
    folder = bench.checkouts / repository.split("/")[1] if bench.checkouts else None
    if folder and folder.is_dir():
        return folder
    print(f"\nLinear rules: skipped {repository}, since --linear names no folder that has it")
    return None


def read(bench: Bench, repository: str, reader: Callable[[Path], Named]) -> Named:
    if folder := checkout(bench, repository):
        yield from reader(folder)


def lineups(bench: Bench) -> Named:
    yield from read(bench, real.SQUADS, real.squads)
    yield from read(bench, real.CONTESTS, real.contests)
    yield from generated.lineups()


def mempools(bench: Bench) -> Named:
    yield from read(bench, real.MEMPOOL, real.mempool)
    yield from generated.mempools()


def diverse(bench: Bench) -> Named:
    for name, problem in lineups(bench):
        if name in ("fpl-2023-24", "dk-nfl", "dk-nba", "football-500"):
            for differ_by in 4, 8:
                rules = problem.rules | {"best": DIVERSE_COUNT, "differ_by": differ_by}
                yield f"{name}-by-{differ_by}", replace(problem, rules=rules)


KINDS: dict[str, Callable[[Bench], Named]] = {
    "lineups": lineups,
    "mempools": mempools,
    "portfolios": lambda _: generated.portfolios(),
    "diverse": diverse,
    "nrp": lambda bench: read(bench, real.RELEASES, real.realistic_releases),
    "classic": lambda bench: read(bench, real.RELEASES, real.classic_releases),
    "conflicts": lambda bench: read(bench, real.GRAPHS, real.graphs),
    "knapsacks": lambda _: generated.at_sizes(
        generated.knapsacks, (30, 5), (60, 5), (100, 5), (60, 10), (100, 10)
    ),
    "auctions": lambda _: generated.at_sizes(
        generated.auction, (100, 50), (200, 50), (200, 100), (400, 100), (400, 200)
    ),
    "mixed-signs": lambda _: generated.at_sizes(
        generated.mixed_signs, (50, 25), (100, 50), (100, 100), (200, 100), (400, 200)
    ),
}


@dataclass(frozen=True)
class Outcome:
    seconds: float  # the limit, unless it is proved
    proved: bool
    value: int | None
    selections: list[list[int]]  # of a peer, only those that it proved
    bound: int | None = None

    @property
    def pace(self) -> float:
        """Seconds for each selection, so that a loop that was cut short can be compared."""
        return self.seconds / max(len(self.selections), 1)


def outcome(line: Row, limit: float) -> Outcome:
    proved = line["status"] == "optimal" and line["seconds"] <= limit
    selections = line.get("selections")
    if selections is None:
        ranks = [line, *line.get("others", [])]
        selections = [rank["items"] for rank in ranks if rank["items"] is not None]
    seconds = line["seconds"] if proved else limit
    return Outcome(seconds, proved, line["value"], selections, line.get("bound"))


def solve(bench: Bench, command: list[str], file: Path) -> Outcome:
    """The process first solves a small instance, so that loading its code is not timed."""
    first = generated.portfolio(30, 2, False, 2, 0).write(bench.folder / "linear-warm-up.json")
    limited = [*command, "--time-limit", str(bench.limit)]
    lines, _ = run([*limited, first, file], 30 + 2 * bench.limit)
    if len(lines) < 2:
        return Outcome(bench.limit, False, None, [])
    return outcome(lines[1], bench.limit)


def solve_with_pannier(bench: Bench, file: Path) -> Outcome:
    """The median of several runs, each in a new process; or one run, if it is long."""
    outcomes = [solve(bench, pannier(2), file)]
    while len(outcomes) < ROUNDS and outcomes[0].seconds < min(0.5, bench.limit):
        outcomes.append(solve(bench, pannier(2), file))
    return sorted(outcomes, key=lambda one: one.seconds)[len(outcomes) // 2]


def find_fault(
    file: Path, ours: Outcome, peers: dict[str, Outcome], optimum: int | None
) -> str | None:
    """Ties can send two solvers' further selections apart, so those are compared up to there."""
    model = read_json(file)
    values = [model.value(items) for items in ours.selections]
    if ours.bound is None:
        return "pannier gave no bound"
    if None in values or (values and values[0] != ours.value):
        return "pannier's selection breaks a rule, or has another value"
    pairs = itertools.combinations(map(set, ours.selections), 2)
    if any(len(one ^ other) < model.differ_by for one, other in pairs):
        return "two of pannier's selections are too alike"
    if optimum is not None and not (ours.value or 0) <= optimum <= ours.bound:
        return f"pannier has {ours.value} and a bound of {ours.bound}, but the optimum is {optimum}"
    for peer, theirs in peers.items():
        if (theirs.value or 0) > ours.bound:
            return f"{peer} has {theirs.value}, above pannier's bound of {ours.bound}"
        for own, other in zip(ours.selections, theirs.selections, strict=False):
            lead = (model.value(own) or 0) - (model.value(other) or 0)
            if lead < 0 and ours.proved:
                return f"{peer} has a better further selection"
            if lead > 0:  # HiGHS decides in floating point
                print(f"\n{file.stem}: {peer} calls optimal what pannier beats, or breaks a rule")
            if own != other:
                break
    return None


def measure(bench: Bench, name: str, problem: Ruled, peers: list[str], optimum: int | None) -> Row:
    file = problem.write(bench.folder / f"{name}.json")
    ours = solve_with_pannier(bench, file)
    theirs = {peer: solve(bench, general_solver(peer), file) for peer in peers}
    if fault := find_fault(file, ours, theirs, optimum):
        raise SystemExit(f"{name}: {fault}")
    row: Row = {"instance": name, "items": len(problem.items), "value": ours.value}
    for solver, one in {"pannier": ours, **theirs}.items():
        row |= {f"{solver} s": one.seconds, f"{solver} proved": one.proved}
        if "differ_by" in problem.rules:
            row[f"{solver} made"] = len(one.selections)
    row["over the faster peer"] = min(one.pace for one in theirs.values()) / ours.pace
    return row


def summary(kind: str, rows: list[Row], peers: list[str]) -> Row:
    line: Row = {"kind": kind, "instances": len(rows)}
    for solver in "pannier", *peers:
        line[f"{solver} proves"] = sum(row[f"{solver} proved"] for row in rows)
        line[f"{solver} ms"] = geometric_mean(1e3 * row[f"{solver} s"] for row in rows)
    line["pannier's slowest ms"] = max(1e3 * row["pannier s"] for row in rows)
    ratios = [row["over the faster peer"] for row in rows]
    return line | {"over the faster peer": geometric_mean(ratios), "the least": min(ratios)}


def known_optima(bench: Bench, kind: str) -> dict[str, int]:
    folder = checkout(bench, real.GRAPH_OPTIMA) if kind == "conflicts" else None
    return real.graph_optima(folder) if folder else real.OPTIMA


def suite(bench: Bench, kinds: tuple[str, ...] = tuple(KINDS)) -> None:
    summaries = []
    for kind in kinds:
        peers = ["highs"] if kind == "diverse" else PEERS
        optima = known_optima(bench, kind)
        problems = list(KINDS[kind](bench))[:: 7 if bench.quick else 1]
        if rows := [measure(bench, name, one, peers, optima.get(name)) for name, one in problems]:
            bench.table(f"Linear rules: {kind}", rows)
            summaries.append(summary(kind, rows, peers))
    if summaries:
        bench.table(f"Linear rules: summary of {', '.join(kinds)}", summaries)


PARTS = {kind: partial(suite, kinds=(kind,)) for kind in KINDS}

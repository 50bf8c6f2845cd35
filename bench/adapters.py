"""Lineups from pydfs-lineup-optimizer, a client of PuLP, with CBC and with pannier's solver.

The client and its PuLP are imported from the checkout and the environment. Each problem goes to
both solvers in turn, so both solve the same ones, and the client goes on with pannier's lineup.
"""

import importlib
import math
import random
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pannier
from harness import Bench, Row

# For each sport: the teams, and each team's players by position.
SLATES = {
    "BASKETBALL": (
        20,
        {"PG": 2, "PG/SG": 1, "SG": 2, "SG/SF": 1, "SF": 2, "SF/PF": 1, "PF": 1, "PF/C": 1, "C": 2},
    ),
    "FOOTBALL": (26, {"QB": 2, "RB": 4, "WR": 6, "TE": 3, "DST": 1}),
    "BASEBALL": (20, {"SP": 2, "C": 2, "1B": 2, "2B": 2, "3B": 2, "SS": 2, "OF": 5}),
}


def players(client: Any, sport: str) -> list[Any]:
    """Salaries in hundreds, most of them low. Points follow the salary, to two decimals."""
    rng = random.Random(1)
    teams, roster = SLATES[sport]
    game_info = importlib.import_module(f"{client.__name__}.player").GameInfo
    games = [game_info(f"T{t}", f"T{t + 1}", None) for t in range(0, teams, 2)]
    pool: list[Any] = []
    for team in range(teams):
        for positions in (p for p, count in roster.items() for _ in range(count)):
            salary = 100 * round(30 + 80 * rng.random() ** 2)
            points = round(salary / 220 * rng.gauss(1, 0.15), 2)
            name = str(len(pool))
            details = positions.split("/"), f"T{team}", salary, points
            pool.append(client.Player(name, "P", name, *details, game_info=games[team // 2]))
    return pool


def plain(client: Any, optimizer: Any) -> dict[str, Any]:
    return {}


def exposures(client: Any, optimizer: Any) -> dict[str, Any]:
    return {"max_exposure": 0.3}


def three_apart(client: Any, optimizer: Any) -> dict[str, Any]:
    optimizer.set_max_repeating_players(optimizer.settings.get_total_players() - 3)
    return {}


def random_points(client: Any, optimizer: Any) -> dict[str, Any]:
    optimizer.set_fantasy_points_strategy(client.RandomFantasyPointsStrategy())
    return {}


def passing_stack(client: Any, optimizer: Any) -> dict[str, Any]:
    optimizer.add_stack(client.PositionsStack(["QB", ("WR", "TE")]))
    return {"max_exposure": 0.5}


def team_stacks(client: Any, optimizer: Any) -> dict[str, Any]:
    hitters = ["C", "1B", "2B", "3B", "SS", "OF"]
    optimizer.add_stack(client.TeamStack(4, for_positions=hitters))
    optimizer.add_stack(client.TeamStack(3, for_positions=hitters))
    return {"max_exposure": 0.5}


# Each sets up the optimizer, and returns the keywords for its `optimize`.
Setup = Callable[[Any, Any], dict[str, Any]]
CASES: dict[str, tuple[str, Setup]] = {
    "basketball": ("BASKETBALL", plain),
    "basketball, 30% exposure": ("BASKETBALL", exposures),
    "basketball, 3 players apart": ("BASKETBALL", three_apart),
    "basketball, random points": ("BASKETBALL", random_points),
    "football": ("FOOTBALL", plain),
    "football, passing stack, 50% exposure": ("FOOTBALL", passing_stack),
    "baseball, stacks of 4 and 3, 50% exposure": ("BASEBALL", team_stacks),
}


def measure(client: Any, case: str, lineups: int, every: int = 1) -> Row:
    """The time in `LpProblem.solve`, over one lineup in `every`."""
    base = importlib.import_module(f"{client.__name__}.solvers").PuLPSolver
    solvers = {"CBC": base.LP_SOLVER, "pannier": pannier.pulp.Solver(threads=1)}
    seconds: dict[str, list[float]] = {name: [] for name in solvers}
    turns = iter(range(lineups))

    class Both:
        def actualSolve(self, problem: Any) -> Any:
            if next(turns) % every != every // 2:
                return solvers["pannier"].actualSolve(problem)
            values = []
            for name, solver in solvers.items():
                own = problem.copy()  # so that neither finds PuLP's list of variables made
                before = time.perf_counter()
                own.solve(solver)
                seconds[name].append(time.perf_counter() - before)
                values.append(own.objective.value())
            if not math.isclose(*values, rel_tol=1e-7):
                raise SystemExit(f"{case}: the solvers disagree: {values}")
            problem.assignStatus(own.status)
            return own.status

    sport, setup = CASES[case]
    solver = type("Timed", (base,), {"LP_SOLVER": Both()})
    optimizer = client.get_optimizer(client.Site.DRAFTKINGS, sport, solver=solver)
    pool = players(client, sport)
    optimizer.player_pool.load_players(pool)
    random.seed(1)
    found = list(optimizer.optimize(lineups, **setup(client, optimizer)))
    means = {name: 1e3 * sum(own) / len(own) for name, own in seconds.items()}
    return {
        "case": case,
        "players": len(pool),
        "lineups": len(found),
        **{f"{name} ms": mean for name, mean in means.items()},
        "CBC / pannier": means["CBC"] / means["pannier"],
    }


def suite(bench: Bench, checkout: Path) -> None:
    sys.path.insert(0, str(checkout))
    client = importlib.import_module("pydfs_lineup_optimizer")
    lineups, every = (20, 4) if bench.quick else (100, 10)
    rows = [measure(client, case, lineups, every) for case in CASES]
    bench.table("Lineups through PuLP, time to solve each", rows)

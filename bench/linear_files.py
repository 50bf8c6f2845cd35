"""Real problems with linear rules, from a folder of checkouts that docs/benchmarks.md lists."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

from linear_generators import BLOCK_WEIGHT, FOOTBALL_PLACES, SQUAD, Named, Player, Roster, lineup
from rule_generators import Ruled

SQUADS = "vaastav/Fantasy-Premier-League"
CONTESTS = "BenBrostoff/draftfast"
MEMPOOL = "psancheti110/SOB-Bitcoin-Miner"
RELEASES = "mandriv/next-release-problem"
GRAPHS = "ThallesFelipe/DCKP-Matheuristics"
GRAPH_OPTIMA = "fontanf/knapsackwithconflictssolver"

OPTIMA = {
    "fpl-2023-24": 2679,
    "dk-nfl": 169_488,
    "bitcoin": 5_801_816,
    "nrp-e1-30": 7919,
    "nrp-e2-30": 7446,
    "nrp1-30": 1204,
}


def rows_of(path: Path) -> Iterator[dict[str, str]]:
    """Headers are in lower case, without the spaces round them."""
    with path.open(newline="", encoding="utf-8-sig", errors="replace") as file:
        for row in csv.DictReader(file):
            yield {key.strip().lower(): cell for key, cell in row.items()}


def squads(checkout: Path) -> Named:
    """Element types 1 to 4 are the positions; one season has managers as a fifth."""
    positions = dict(zip("1234", SQUAD.places, strict=True))
    for path in sorted(checkout.glob("data/*/players_raw.csv")):
        players = [
            Player(row["id"], position, row["team"], int(row["total_points"]), int(row["now_cost"]))
            for row in rows_of(path)
            if (position := positions.get(row["element_type"]))
        ]
        yield f"fpl-{path.parent.name}", lineup(players, SQUAD)


def exactly(**numbers: int) -> dict[str, tuple[int, int]]:
    return {position: (number, number) for position, number in numbers.items()}


BASKETBALL_PLACES = dict.fromkeys(["PG", "SG", "SF", "PF"], (1, 3))
BASKETBALL_PLACES |= {"C": (1, 2), "PG/SG": (3, 4), "SF/PF": (3, 4)}
INFIELD = ["C", "1B", "2B", "3B", "SS"]
ROSTERS = {
    "dk-nfl": Roster(9, 50_000, FOOTBALL_PLACES),
    "dk-nfl-upload": Roster(9, 50_000, FOOTBALL_PLACES, 4),
    "dk-nfl-showdown": Roster(6, 50_000, exactly(CPT=1, FLEX=5), 5),
    "dk-nba": Roster(8, 50_000, BASKETBALL_PLACES, 4),
    "dk-nhl": Roster(9, 50_000, {"C": (2, 3), "W": (3, 4), "D": (2, 3), "G": (1, 1)}, 6),
    "dk-mlb": Roster(10, 50_000, exactly(P=2, OF=3) | dict.fromkeys(INFIELD, (1, 1)), 5),
    "dk-soccer": Roster(8, 50_000, exactly(GK=1) | dict.fromkeys("FMD", (2, 3)), 4),
    "dk-euro-league": Roster(6, 50_000, {"G": (2, 3), "F": (3, 4)}, 4),
    "fd-nba": Roster(9, 60_000, exactly(PG=2, SG=2, SF=2, PF=2, C=1), 4),
    "fd-nfl": Roster(
        9, 60_000, {"QB": (1, 1), "RB": (2, 3), "WR": (3, 4), "TE": (1, 2), "D": (1, 1)}, 4
    ),
    "fd-mlb": Roster(
        9, 35_000, {"P": (1, 1), "OF": (3, 4)} | dict.fromkeys(["C/1B", *INFIELD[2:]], (1, 2)), 4
    ),
}


def contest_players(path: Path, roster: Roster) -> Iterator[Player]:
    """Points are in thousandths, since CP-SAT needs integers. A captain's count half as much again.
    DraftKings and FanDuel name their columns differently."""
    known = {position for place in roster.places for position in place.split("/")}
    for row in rows_of(path):
        team = row.get("teamabbrev") or row["team"]
        name = f"{row.get('name') or row['id']} of {team}"
        points = 1000 * Decimal(row.get("avgpointspergame") or row.get("fppg") or 0)
        for position in (row.get("roster position") or row["position"]).split("/"):
            if position in known:
                scaled = points * Decimal("1.5") if position == "CPT" else points
                yield Player(name, position, team, round(scaled), int(row["salary"]))


def contests(checkout: Path) -> Named:
    for name, roster in ROSTERS.items():
        path = checkout / "draftfast" / "test" / "data" / f"{name}-salaries.csv"
        yield name, lineup(list(contest_players(path, roster)), roster)


def mempool(checkout: Path) -> Named:
    rows = list(rows_of(checkout / "mempool.csv"))
    positions = {row["tx_id"]: i for i, row in enumerate(rows)}
    needs = [
        [i, positions[parent]]
        for i, row in enumerate(rows)
        for parent in row["parents"].split(";")
        if parent
    ]
    items = [(int(row["fee"]), int(row["weight"])) for row in rows]
    yield "bitcoin", Ruled(items, BLOCK_WEIGHT, {"needs": needs})


def release(path: Path) -> Ruled:
    """The requirements, which cost, and then the customers, who pay. The capacity is all costs."""
    numbers = map(int, path.read_text().split())

    def counted() -> list[int]:
        return [next(numbers) for _ in range(next(numbers))]

    items = [(0, cost) for _level in range(next(numbers)) for cost in counted()]
    needs = []
    for _ in range(next(numbers)):
        earlier, later = next(numbers), next(numbers)
        needs.append([later - 1, earlier - 1])
    for _ in range(next(numbers)):
        items.append((next(numbers), 0))
        needs += [[len(items) - 1, requirement - 1] for requirement in counted()]
    return Ruled(items, sum(cost for _, cost in items), {"needs": needs})


def releases(folder: Path, percentages: tuple[int, ...]) -> Named:
    for path in sorted(folder.glob("nrp*.txt")):
        whole = release(path)
        assert whole.capacity is not None
        for percentage in percentages:
            budget = whole.capacity * percentage // 100
            yield f"{path.stem}-{percentage}", replace(whole, capacity=budget)


def realistic_releases(checkout: Path) -> Named:
    return releases(checkout / "data" / "realistic", (30, 50))


def classic_releases(checkout: Path) -> Named:
    return releases(checkout / "data" / "classic", (30, 50, 70))


def graph_name(path: Path) -> str:
    """sparse_rand/test_500_1000_r0.01-0.dat is rand-500-1000-0.01-0."""
    words = [path.parent.name.removeprefix("sparse_"), *path.stem.split("_")[1:]]
    return "-".join(word.removeprefix("r") if word[1].isdigit() else word for word in words)


def graph(path: Path) -> Ruled:
    """AMPL's statements: n, the capacity, `item value weight` lines, and pairs."""
    _, (capacity,), lines, ends = (
        [int(word) for word in re.findall(r"\d+", statement)]
        for statement in path.read_text().split(";")[:4]
    )
    conflicts = [ends[i : i + 2] for i in range(0, len(ends), 2)]
    items = list(zip(lines[1::3], lines[2::3], strict=True))
    return Ruled(items, capacity, {"conflicts": conflicts})


def graphs(checkout: Path) -> Named:
    """The first of each ten, at four of the six densities."""
    for sizes in "500_1000", "1000_2000":
        for density in "0.001", "0.005", "0.01", "0.05":
            for path in sorted(checkout.glob(f"*/*/sparse_*/test_{sizes}_r{density}-0.dat")):
                yield graph_name(path), graph(path)


def graph_optima(checkout: Path) -> dict[str, int]:
    return {
        graph_name(Path(row["path"])): int(row["best known solution value"])
        for row in rows_of(checkout / "data" / "data.csv")
        if "/sparse_" in row["path"] and row["best known bound"] == row["best known solution value"]
    }

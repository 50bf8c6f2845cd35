"""Runs solvers as processes, and prints tables."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from generators import generate
from rule_generators import multiple_choice

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
DATA = ROOT.parent / "shared" / "data"

Row = dict[str, Any]


@dataclass(frozen=True)
class Timing:
    seconds: float  # the limit, if the solver failed
    value: int | None  # None if it failed, or gave only a time
    resident: int = 0  # peak bytes
    failed: bool = False


def pannier(threads: int, *flags: str, command: Path = BUILD / "pannier") -> list[str]:
    return [str(command), "solve", "--json", "--threads", str(threads), *flags]


def general_solver(name: str) -> list[str]:
    return [sys.executable, str(ROOT / "bench" / "general_solvers.py"), name]


def run(command: Sequence[str | Path], limit: float) -> tuple[list[Row], int]:
    """The JSON lines that a command printed before it ended or was ended, and its peak memory."""
    with tempfile.NamedTemporaryFile("r") as peak:
        # GNU time starts the command from a small process, so the peak is the command's own.
        timed = [
            "/usr/bin/time",
            "-qf",
            "%M",
            "-o",
            peak.name,
            "timeout",
            "-sKILL",
            "--foreground",
            str(limit),
            *command,
        ]
        done = subprocess.run(timed, capture_output=True, text=True, check=False)
        lines = [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]
        return lines, 1024 * int(peak.read())


def geometric_mean(ratios: Iterable[float]) -> float | None:
    listed = list(ratios)
    return statistics.geometric_mean(listed) if listed else None


def cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return "" if value is None else str(value)


@dataclass
class Bench:
    folder: Path
    peers: dict[str, list[str]]
    limit: float
    paper: bool
    quick: bool
    output: Path
    baseline: Path | None  # another build of pannier
    group_peers: dict[str, list[str]]
    techniques: list[str]  # to ablate; empty for all
    checkouts: Path | None  # of the real problems with linear rules
    report: dict[str, Any] = field(default_factory=dict)
    starts: dict[tuple[str, ...], float] = field(default_factory=dict)

    def time_to_start(self, command: Sequence[str], small: Path) -> float:
        """Importing a general solver can take seconds, which must not come out of its limit."""
        key = (*command, small.name)
        if key not in self.starts:
            before = time.perf_counter()
            run([*command, small], 60)
            self.starts[key] = time.perf_counter() - before
        return self.starts[key]

    def once(self, command: Sequence[str], file: Path, limit: float) -> Timing:
        """The process first solves a small instance, so that loading its code is not timed."""
        first = self.folder / f"warm-up{file.suffix}"
        if not first.exists():
            grouped = file.suffix == ".json"
            (
                multiple_choice("weakly", 30, 10, 1000)
                if grouped
                else generate("weakly", 300, 1000, 0.5)
            ).write(first)
        grace = 1 + 1.5 * self.time_to_start(command, first)
        lines, resident = run([*command, first, file], limit + grace)
        last: Row = lines[1] if len(lines) == 2 else {"status": "failed"}
        if last.get("status", "optimal") != "optimal" or last["seconds"] > limit:
            return Timing(limit, None, resident, failed=True)
        return Timing(last["seconds"], last["value"], resident)

    def race(
        self,
        commands: dict[str, list[str]],
        file: Path,
        *,
        limit: float | None = None,
        rounds: int = 5,
        patience: float = 3,
    ) -> dict[str, Timing]:
        """Medians of runs taken in turn. A solver drops out on failing, or after `patience` s."""
        runs: dict[str, list[Timing]] = {name: [] for name in commands}
        for _ in range(rounds):
            for name, own in runs.items():
                spent = sum(one.seconds for one in own)
                if not any(one.failed for one in own) and (spent < patience or len(own) % 2 == 0):
                    own.append(self.once(commands[name], file, limit or self.limit))
        return {
            name: sorted(own, key=lambda one: one.seconds)[len(own) // 2]
            for name, own in runs.items()
        }

    def table(self, title: str, rows: list[Row]) -> None:
        self.report[title] = rows
        columns = list(dict.fromkeys(key for row in rows for key in row))
        lines = [columns, ["---"] * len(columns)]
        lines += [[cell(row.get(key)) for key in columns] for row in rows]
        print(
            f"\n### {title}\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n", flush=True
        )


def thread_counts() -> list[int]:
    cores = len(os.sched_getaffinity(0))
    return sorted({1, 2, cores, *(2**k for k in range(cores.bit_length()))})


def same_value(name: str, timings: Iterable[Timing]) -> None:
    values = {timing.value for timing in timings} - {None}
    if len(values) > 1:
        raise SystemExit(f"{name}: the solvers disagree: {values}")

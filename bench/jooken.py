"""All 3,240 instances of Jooken, Leyman and De Causmaecker, from a checkout of their repository."""

import csv
import statistics
from pathlib import Path

from harness import Bench, Row, pannier, run

RECORD = Path(__file__).with_name("jooken_open.csv")
AT_ONCE = 40


def read_optima(path: Path) -> dict[str, int]:
    with path.open(newline="") as file:
        return {row["name"]: int(row["optimum"]) for row in csv.DictReader(file)}


def summary(label: str, lines: list[Row]) -> Row:
    return {
        "instances": label,
        "count": len(lines),
        "proved": sum(line["status"] == "optimal" for line in lines),
        "geometric mean ms": 1e3 * statistics.geometric_mean(line["seconds"] for line in lines),
        "slowest s": max(line["seconds"] for line in lines),
        "most MB": max(line["peak_bytes"] for line in lines) / 1e6,
    }


def suite(bench: Bench, checkout: Path) -> None:
    """Checks the published optima, and those recorded here for the instances left open."""
    published = read_optima(checkout / "optima.csv")
    known = published | (read_optima(RECORD) if RECORD.exists() else {})
    names = sorted(published)
    command = pannier(2, "--format", "jooken", "--time-limit", str(bench.limit))
    lines: dict[str, Row] = {}
    for first in range(0, len(names), AT_ONCE):
        some = names[first : first + AT_ONCE]
        files = [checkout / "problemInstances" / name / "test.in" for name in some]
        lines |= zip(some, run([*command, *files], AT_ONCE * bench.limit)[0], strict=True)
    for name, line in lines.items():
        if known[name] >= 0 and not line["value"] <= known[name] <= line["bound"]:
            raise SystemExit(f"{name}: {line['value']}, but the optimum is {known[name]}")
    left_open = [name for name in names if published[name] < 0]
    proved = (name for name in left_open if lines[name]["status"] == "optimal")
    rows = (f"{name},{lines[name]['value']}\n" for name in proved)
    (bench.output / RECORD.name).write_text("name,optimum\n" + "".join(rows))
    bench.report["All of Jooken's: seconds"] = {name: lines[name]["seconds"] for name in names}
    bench.table(
        "All of Jooken's instances",
        [
            summary("published", [lines[name] for name in names if published[name] >= 0]),
            summary("left open", [lines[name] for name in left_open]),
        ],
    )

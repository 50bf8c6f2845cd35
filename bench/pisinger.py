"""Pisinger's own small instances ("Where are the hard knapsack problems?", 2005), from a folder."""

from collections.abc import Iterator
from pathlib import Path

from generators import Instance
from harness import Bench, Row, geometric_mean
from serving import stream

SIZES = (20, 50)


def read(path: Path) -> Iterator[tuple[Instance, int]]:
    """Each instance with its optimum. It has a name, lines for n, c, z and time, and its items."""
    for text in path.read_text().split("-----"):
        if lines := text.strip().splitlines():
            rows = (line.split(",") for line in lines[5:])
            items = [(int(value), int(weight)) for _, value, weight, _ in rows]
            capacity, optimum = (int(line.split()[1]) for line in lines[2:4])
            yield Instance(items, capacity), optimum


def measure(bench: Bench, path: Path) -> Row:
    instances, published = zip(*read(path), strict=True)
    row, optima = stream(bench, list(instances))
    if optima != list(published):
        raise SystemExit(f"{path.name}: the published optima differ")
    return {"file": path.stem} | row


def suite(bench: Bench, folder: Path) -> None:
    paths = [path for n in SIZES for path in sorted(folder.glob(f"knapPI_*_{n}_*.csv"))]
    if not paths:
        raise SystemExit(f"--pisinger: {folder} has no files such as knapPI_11_20_1000.csv")
    rows = [measure(bench, path) for path in paths]
    means = {key: geometric_mean(row[key] for row in rows) for key in rows[0] if key != "file"}
    bench.table("Pisinger's small instances", [*rows, {"file": "geometric mean"} | means])

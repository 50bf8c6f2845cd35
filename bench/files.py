"""Reading and printing many items, as whole processes."""

import random
import statistics
import subprocess
import tempfile
from pathlib import Path

from harness import BUILD, Bench, Row

# The start, a line for each item, and the end.
LAYOUTS = {
    "CSV with names": ("name,value,weight\n", "item{0},{1},{2}\n", ""),
    "CSV in cents": ("value,weight\n", "{3:.2f},{4:.2f}\n", ""),
    "plain": ("{0} 0\n", "{1} {2}\n", ""),
    "JSON": ('{{"items": [{{"value": 0, "weight": 0}}', ',\n{{"value": {1}, "weight": {2}}}', "]}"),
}


def write(file: Path, layout: str, n: int) -> None:
    start, line, end = LAYOUTS[layout]
    rng = random.Random(1)
    with file.open("w") as out:
        out.write(start.format(n))
        for i in range(n):
            value, weight = 1 + rng.getrandbits(20), 1 + rng.getrandbits(20)
            out.write(line.format(i, value, weight, value / 100, weight / 100))
        out.write(end)


def measure(command: Path, file: Path, *flags: str) -> tuple[float, int]:
    """Seconds, and peak bytes."""
    with tempfile.NamedTemporaryFile("r") as report:
        timed = [
            "/usr/bin/time",
            "-qf",
            "%e %M",
            "-o",
            report.name,
            str(command),
            "solve",
            str(file),
        ]
        subprocess.run(
            [*timed, *flags], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True
        )
        seconds, kilobytes = report.read().split()
    return float(seconds), 1024 * int(kilobytes)


def compare(bench: Bench, file: Path, layout: str, n: int) -> Row:
    """With no capacity, reading is nearly all the work."""
    builds = [BUILD / "pannier", *filter(None, [bench.baseline])]
    rounds = [
        [measure(build, file, "--capacity", "0", "--json")[0] for build in builds] for _ in range(3)
    ]
    reading = [statistics.median(own) for own in zip(*rounds, strict=True)]
    half = str(n * 2**18 // (100 if "cents" in layout else 1))
    whole, peak = measure(builds[0], file, "--capacity", half)
    names = sum(len(f"item{i}") for i in range(n)) if "names" in layout else 0
    return {
        "file": layout,
        "n": n,
        "reading, ns per item": 1e9 * reading[0] / n,
        "baseline over that": reading[1] / reading[0] if bench.baseline else None,
        "with solve and table, s": whole,
        "peak bytes per item, beyond names": (peak - names) / n,
    }


def suite(bench: Bench) -> None:
    rows = []
    file = bench.folder / "items"
    for layout in LAYOUTS:
        for n in (10**6,) if bench.quick else (10**6, 10**7):
            write(file, layout, n)
            rows.append(compare(bench, file, layout, n))
    bench.table("Large files", rows)

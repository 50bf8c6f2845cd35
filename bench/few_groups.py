"""Plain instances with two or three small groups added, beside their plain times."""

import json
import random
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

from harness import DATA, Bench, Row, pannier
from workloads import KINDS, drawn, side_by_side, with_groups, write

Problem = dict[str, Any]


def structured(bench: Bench) -> Iterator[Problem]:
    """Subset sums that only the techniques for structure make easy, from beside the data."""
    script = DATA.parent / "cliffs.py"
    for seed in range(1 if bench.quick else 5) if script.exists() else ():
        folder = bench.folder / f"structured-{seed}"
        subprocess.run([sys.executable, script, folder, str(seed + 1)], check=True)
        yield from (json.loads(file.read_text()) for file in sorted(folder.glob("*.json")))


def compare(bench: Bench, name: str, problems: Iterator[Problem], variants: int) -> Row:
    every = [(kind, exactly_one) for kind in KINDS for exactly_one in (False, True)]
    pairs = []
    for i, plain in enumerate(problems):
        rng = random.Random(f"{name} {i}")
        made = [plain, *(with_groups(plain, *how, rng) for how in rng.sample(every, variants))]
        files = [write(one, bench.folder / f"grouped-{j}") for j, one in enumerate(made)]
        (alone,), *others = side_by_side([pannier(2)], files)
        pairs += [(alone, grouped) for (grouped,) in others]
    bench.report[f"{name}: plain seconds, and with groups"] = pairs
    shares = sorted(grouped / (10 * alone + 0.02) for alone, grouped in pairs)
    row: Row = {"instances": name, "with groups": len(pairs)}
    row["within 10x + 20 ms"] = sum(share <= 1 for share in shares)
    return row | {"the most of that": max(shares, default=None)}


def suite(bench: Bench) -> None:
    ordinary = map(drawn, range(30 if bench.quick else 300))
    rows = [
        compare(bench, "structured", structured(bench), 8),
        compare(bench, "drawn", ordinary, 2),
    ]
    bench.table("A few groups", rows)

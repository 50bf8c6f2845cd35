"""The default method on 1, 2, 4 ... all cores, and what timed tasks predict for more."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from generators import Instance, generate
from harness import Bench, Row, pannier, run, same_value, thread_counts

PLANNED = 64  # threads that work is cut for in a prediction


def instances(quick: bool) -> Iterator[tuple[str, Instance]]:
    n = 44 if quick else 56
    yield f"subset sum, n = {n}", generate("subset-sum", n, 2**56, 0.5)
    n = 300_000 if quick else 3_000_000
    yield f"uncorrelated, n = {n:,}", generate("uncorrelated", n, 10**6, 0.5)
    if not quick:
        yield "strongly correlated, n = 200, range 1e12", generate("strongly", 200, 10**12, 0.5)


def predict(bench: Bench, file: Path) -> Row:
    """One thread runs the tasks of many, and times each. Noise only lengthens the span."""
    command = ["env", "OMP_THREAD_LIMIT=1", *pannier(PLANNED, "--stats"), str(file), str(file)]
    runs = [line["stats"]["tasks"] for line in run(command, 2 * bench.limit)[0]]
    return {
        "predicted: work / span": max(t["work_nanoseconds"] / t["span_nanoseconds"] for t in runs),
        "serial %": min(100 * t["serial_nanoseconds"] / t["work_nanoseconds"] for t in runs),
    }


def draw_curves(rows: list[Row], path: Path) -> None:
    import matplotlib.pyplot as plt

    counts = thread_counts()
    settings: dict[Any, Any] = {"svg.fonttype": "none", "svg.hashsalt": "pannier"}
    with plt.rc_context(settings):
        figure, axes = plt.subplots(figsize=(7, 4), layout="constrained")
        axes.plot(counts, counts, color="grey", linestyle=":", label="ideal")
        for row in rows:
            gains = [1, *(row[f"{k} thr gain"] for k in counts[1:])]
            axes.plot(counts, gains, marker="o", label=row["instance"])
        axes.set(xlabel="threads", ylabel="measured speed-up", xticks=counts)
        axes.grid(alpha=0.3)
        axes.legend()
        figure.savefig(path, metadata={"Date": None})


def suite(bench: Bench) -> None:
    rows = []
    for name, instance in instances(bench.quick):
        file = instance.write(bench.folder / "instance")
        timings = bench.race({str(k): pannier(k) for k in thread_counts()}, file, patience=10)
        same_value(name, timings.values())
        alone = timings["1"].seconds
        row: Row = {"instance": name, "1 thr s": alone}
        row |= {f"{k} thr gain": alone / timings[str(k)].seconds for k in thread_counts()[1:]}
        rows.append(row | predict(bench, file))
    bench.table("Scaling", rows)
    draw_curves(rows, bench.output / "scaling.svg")

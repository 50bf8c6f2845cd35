"""Each rule beside HiGHS, groups beside the peers, runners-up beside one solve, and payments."""

import itertools
from collections.abc import Iterator

import rule_generators as make
from classes import generated
from harness import DATA, Bench, Row, general_solver, geometric_mean, pannier, run, same_value
from rule_generators import Ruled

GROUP_SHAPES = [(k, n) for n in (10, 100, 1000) for k in (10, 100, 1000, 10_000) if k * n <= 10**6]


def each_rule(quick: bool) -> Iterator[tuple[str, Ruled]]:
    for layers in (200, 3000)[: 2 - quick]:
        yield f"{layers} layers of 6 widths", make.bit_widths(layers)
        yield f"{layers} layers, with overheads", make.bit_widths(layers, overhead=True)
    for name in ("uncorrelated", "weakly", "strongly"):
        for n, size in [(500, 40), (20_000, 700)][: 2 - quick]:
            yield f"exactly {size} of {n}, {name}", make.team(name, n, size)
        yield f"at most 300 of 2000, {name}", make.ruled(name, 2000, 10**5, 0.2, max_items=300)
        yield f"at least 880 of 2000, {name}", make.ruled(name, 2000, 10**5, 0.2, min_items=880)
        yield f"a floor, 2000 {name}", make.covering(name, 2000)
        yield f"a window, 1000 {name}", make.window(name, 1000, 5)
        yield f"an exact total, 500 {name}", make.ruled(name, 500, 10**4, 0.3, exact=True)
        yield f"negative weights, 2000 {name}", make.signed(name, 2000)
    for n in (100, 2000):
        yield f"a portfolio of {n}", make.portfolio(n)
    for file in sorted((DATA / "groups").glob("*.json")):
        yield file.stem, Ruled.read(file)


def beside_highs(bench: Bench) -> None:
    rows: list[Row] = []
    for name, instance in each_rule(bench.quick):
        file = instance.write(bench.folder / "instance.json")
        timings = bench.race(
            {"pannier": pannier(2), "HiGHS": general_solver("highs")}, file, patience=1
        )
        same_value(name, timings.values())
        ours, theirs = timings["pannier"], timings["HiGHS"]
        row: Row = {"instance": name, "pannier ms": 1e3 * ours.seconds, "HiGHS s": theirs.seconds}
        rows.append(row | {"ratio": theirs.seconds / ours.seconds})
    ratios = [row["ratio"] for row in rows]
    summary = [{"instance": "geometric mean", "ratio": geometric_mean(ratios)}]
    bench.table("Rules", [*rows, *summary, {"instance": "least", "ratio": min(ratios)}])


def groups(bench: Bench) -> None:
    """A peer gets JSON files with exactly one item of each group, and the groups in order."""
    lines, each = [], []
    for name in make.GROUP_CLASSES:
        rows = []
        for shape in GROUP_SHAPES[: 3 if bench.quick else None]:
            file = make.multiple_choice(name, *shape, 10_000).write(bench.folder / "instance.json")
            commands = {"1": pannier(1), "2": pannier(2), **bench.group_peers}
            timings = bench.race(commands, file, rounds=1 if shape[0] * shape[1] > 10**5 else 5)
            same_value(f"{name} {shape}", timings.values())
            rows.append({key: one.seconds for key, one in timings.items()})
            each.append({"class": name, "shape": shape, **rows[-1]})
        line: Row = {"class": name, "slowest ms": 1e3 * max(row["2"] for row in rows)}
        for peer in bench.group_peers:
            line[f"{peer} over 1 thread"] = geometric_mean(row[peer] / row["1"] for row in rows)
            line["over 2"] = geometric_mean(row[peer] / row["2"] for row in rows)
            line["least"] = min(row[peer] / row["2"] for row in rows)
        lines.append(line)
    bench.report["Groups: each instance"] = each
    bench.table("Groups", lines)


def runners_up(bench: Bench) -> None:
    """A search is stopped after a second, and then counts as that."""
    rows: list[Row] = []
    for group, name, instance in generated(quick=True):
        file = instance.write(bench.folder / "instance")
        commands = {
            str(k): pannier(2, "--best", str(k), "--time-limit", "1") for k in (1, 10, 1000)
        }
        longest = {"1000": commands.pop("1000")}  # printing that many takes seconds
        timings = bench.race(commands, file, patience=1) | bench.race(longest, file, rounds=1)
        same_value(name, timings.values())
        ratios = {k: min(timings[k].seconds, 1) / timings["1"].seconds for k in ("10", "1000")}
        rows.append({"class": group, "name": name, "failed": timings["1000"].failed, **ratios})
    bench.report["Runners-up: each instance"] = rows
    lines = []
    for group in [*dict.fromkeys(row["class"] for row in rows), "all"]:
        own = [row for row in rows if group in (row["class"], "all")]
        line: Row = {"class": group, "unsolved": sum(row["failed"] for row in own)}
        lines.append(
            line | {f"{k} best": geometric_mean(r[k] for r in own) for k in ("10", "1000")}
        )
    bench.table("Runners-up, in solves", lines)


def payments(bench: Bench) -> None:
    """Each payment is tried as it is, and a few cents out."""
    lines = []
    for kind, n in itertools.product(make.AMOUNTS, (60, 200, 1000, 5000)):
        cases = itertools.product(range(1, 11), range(1 if bench.quick else 3), (0, 37))
        files = [
            make.payment(kind, n, *case).write(bench.folder / f"payment{i}.json")
            for i, case in enumerate(cases)
        ]
        results, _ = run([*pannier(2, "--time-limit", "1"), *files], 2 * len(files) + 60)
        seconds = sorted(result["seconds"] for result in results)
        line: Row = {"amounts": f"{n} {kind}", "payments": len(results)}
        line["no match"] = sum(result["status"] == "infeasible" for result in results)
        line |= {"median ms": 1e3 * seconds[len(seconds) // 2], "slowest ms": 1e3 * seconds[-1]}
        lines.append(line | {"over 100 ms": sum(one > 0.1 for one in seconds)})
    bench.table("Payments", lines)


PARTS = {"highs": beside_highs, "groups": groups, "best": runners_up, "payments": payments}


def suite(bench: Bench) -> None:
    for part in PARTS.values():
        part(bench)

"""pannier's benchmarks. docs/benchmarks.md explains the tables."""

import argparse
import json
import os
import platform
import shlex
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import ablation
import activations
import adapters
import baseline
import capacities
import classes
import cliffs
import dense
import explain
import few_groups
import few_kinds
import files
import jooken
import linear
import pisinger
import python_calls
import ruled
import scaling
import serving
from harness import BUILD, Bench

SUITES = {
    "dense": dense.suite,
    "classes": classes.suite,
    "jooken": classes.jooken_suite,
    "sizes": classes.sizes_suite,
    "files": files.suite,
    "scaling": scaling.suite,
    "cliffs": cliffs.suite,
    "few-groups": few_groups.suite,
    "few-kinds": few_kinds.suite,
    "rules": ruled.suite,
    "capacities": capacities.suite,
    "linear": linear.suite,
    "explain": explain.suite,
    "small": serving.small_suite,
    "service": serving.suite,
    "python": python_calls.suite,
    "torch": activations.suite,
    "workloads": ablation.beside_baseline,
    "ablation": ablation.suite,
}
PARTS = {f"rules-{name}": part for name, part in ruled.PARTS.items()}
PARTS |= {f"cliffs-{name}": part for name, part in cliffs.PARTS.items()}
PARTS |= {f"capacities-{name}": part for name, part in capacities.PARTS.items()}
PARTS |= {f"linear-{name}": part for name, part in linear.PARTS.items()}
PARTS |= {f"explain-{name}": part for name, part in explain.PARTS.items()}


def machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    model = next(
        (x.split(": ")[1] for x in lines if x.startswith("model name")), platform.machine()
    )
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return f"{model}, {len(os.sched_getaffinity(0))} cores, {memory:.0f} GiB, {platform.system()}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument(
        "suites", nargs="*", metavar="SUITE", help=f"{', '.join(SUITES | PARTS)}; default: all"
    )
    parser.add_argument(
        "--peer",
        action="append",
        default=[],
        metavar="NAME=COMMAND",
        help='given plain files, it prints {"value": V, "seconds": S} on a line for each',
    )
    parser.add_argument(
        "--group-peer",
        action="append",
        default=[],
        metavar="NAME=COMMAND",
        help="the same for JSON files with groups, in the rules suite",
    )
    parser.add_argument(
        "--baseline",
        metavar="COMMAND|REVISION",
        help="another build of pannier to compare with: its command, or a git revision to build",
    )
    parser.add_argument(
        "--all-jooken",
        type=Path,
        metavar="FOLDER",
        help="run a checkout of JorikJooken/knapsackProblemInstances, and only the suites named",
    )
    parser.add_argument(
        "--pisinger",
        type=Path,
        metavar="FOLDER",
        help="run Pisinger's knapPI_*.csv files of 20 and 50 items, and only the suites named",
    )
    parser.add_argument(
        "--pydfs",
        type=Path,
        metavar="FOLDER",
        help="run a checkout of DimaKudosh/pydfs-lineup-optimizer, and only the suites named",
    )
    parser.add_argument(
        "--linear",
        type=Path,
        metavar="FOLDER",
        help="add the real problems in this folder's checkouts to the linear and explain suites",
    )
    parser.add_argument(
        "--without",
        action="append",
        default=[],
        choices=ablation.TECHNIQUES,
        metavar="TECHNIQUE",
        help="ablate only this one; it may be repeated",
    )
    parser.add_argument("--limit", type=float, default=60, help="seconds; a failure counts as this")
    parser.add_argument(
        "--paper", action="store_true", help="add the paper's sizes (8 GB, 15 minutes)"
    )
    parser.add_argument("--quick", action="store_true", help="fewer and smaller instances")
    parser.add_argument("--output", type=Path, default=BUILD / "bench", help="for JSON and plots")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(SUITES | PARTS):
        parser.error(f"no such suite: {', '.join(unknown)}")
    if options.linear and not options.linear.is_dir():
        parser.error(f"--linear: {options.linear} is not a folder")
    if not all("=" in peer for peer in options.peer + options.group_peer):
        parser.error("--peer and --group-peer take NAME=COMMAND")
    peers, group_peers = (
        {name: shlex.split(line) for name, line in (peer.split("=", 1) for peer in given)}
        for given in (options.peer, options.group_peer)
    )
    options.output.mkdir(parents=True, exist_ok=True)
    other = baseline.command_of(options.baseline) if options.baseline else None
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(
            Path(folder),
            peers,
            options.limit,
            options.paper,
            options.quick,
            options.output,
            other,
            group_peers,
            options.without,
            options.linear,
        )
        bench.report["machine"] = machine()
        print(machine())
        public: list[Callable[[Bench], None]] = []
        if options.all_jooken:
            public.append(partial(jooken.suite, checkout=options.all_jooken))
        if options.pisinger:
            public.append(partial(pisinger.suite, folder=options.pisinger))
        if options.pydfs:
            public.append(partial(adapters.suite, checkout=options.pydfs))
        names = options.suites or (["linear"] if options.linear else [] if public else [*SUITES])
        suites = [*((SUITES | PARTS)[name] for name in names), *public]
        for suite in suites:
            suite(bench)
            (options.output / "results.json").write_text(json.dumps(bench.report, indent=1))


if __name__ == "__main__":
    main()

"""Another build of pannier, as the peer."""

import subprocess
from pathlib import Path

from harness import BUILD, ROOT, Bench, Row, geometric_mean, pannier, same_value

THREADS = (1, 2)


def command_of(given: str) -> Path:
    """`given` is a pannier command, or a git revision, which is built once under build/."""
    if Path(given).is_file():
        return Path(given).resolve()
    asked = ["git", "-C", str(ROOT), "rev-parse", "--verify", "-q", f"{given}^{{commit}}"]
    commit = subprocess.run(asked, capture_output=True, text=True, check=False).stdout.strip()
    if not commit:
        raise SystemExit(f"--baseline: {given} is neither a file nor a git revision")
    source = BUILD / "baseline" / commit
    command = source / "build" / "pannier"
    if not command.exists():
        source.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", commit])
        subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
        subprocess.check_output(["cmake", "-S", source, "-B", command.parent])
        subprocess.check_output(["cmake", "--build", command.parent, "--parallel"])
    return command


def compare(bench: Bench, file: Path, *flags: str) -> Row:
    """This build's time over the baseline's, on each number of threads; empty with no baseline."""
    if not bench.baseline:
        return {}
    row = {}
    for k in THREADS:
        builds = {"own": pannier(k, *flags), "other": pannier(k, *flags, command=bench.baseline)}
        timings = bench.race(builds, file, rounds=9)
        same_value(file.name, timings.values())
        row[column(k)] = timings["own"].seconds / timings["other"].seconds
    return row


def column(threads: int) -> str:
    return f"time / baseline, {threads} thr"


def summary(rows: list[Row]) -> Row:
    columns = [column(k) for k in THREADS if column(k) in rows[0]]
    return {key: geometric_mean(row[key] for row in rows) for key in columns}

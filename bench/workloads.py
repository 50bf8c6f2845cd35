"""The suites' instances as files, for comparing two builds of pannier on many of them at once."""

import json
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import capacities
import classes
import linear_generators
import rule_generators
import ruled
from everyday import draw_with_rules
from generators import Instance, generate
from harness import DATA, Bench, Row, run
from rule_generators import Ruled
from traits import draw

LIMIT = 2.0  # seconds; a solve that is stopped counts as this
REPEATED = 0.02  # seconds; a quicker solve is timed three times
AT_ONCE = 50  # files in one process
KINDS = ["some items", "the heaviest items", "new items", "new items of other values"]  # in groups

Problem = Instance | Ruled | dict[str, Any]


def drawn(seed: int) -> dict[str, Any]:
    """One of the ordinary instances, as a JSON file has it."""
    made = draw(seed)
    pairs = zip(made.values.tolist(), made.weights.tolist(), strict=True)
    items = [{"value": value, "weight": weight} for value, weight in pairs]
    if made.counts is not None:
        for item, count in zip(items, made.counts.tolist(), strict=True):
            item["count"] = count
    return {"capacity": made.capacity, "items": items}


def with_groups(
    plain: dict[str, Any], kind: str, exactly_one: bool, rng: random.Random
) -> dict[str, Any]:
    """Two or three groups of two to four items. New items have weights like those of the rest."""
    items = list(plain["items"])
    labels = [label for label in range(rng.randint(2, 3)) for _ in range(rng.randint(2, 4))]
    if kind.startswith("new") or len(items) < 2 * len(labels):
        members = list(range(len(items), len(items) + len(labels)))
        for like in rng.choices(plain["items"], k=len(labels)):
            factor = rng.choice([1, rng.uniform(0.5, 1.5)])
            premium = rng.uniform(0.8, 1.3) if kind.endswith("values") else 1
            weight = max(round(like["weight"] * factor), 1)
            items.append({"value": round(like["value"] * factor * premium), "weight": weight})
    else:
        order = sorted(range(len(items)), key=lambda i: -items[i]["weight"])
        members = rng.sample(order[: len(labels)] if "heaviest" in kind else order, len(labels))
    group_of = dict(zip(members, labels, strict=True))
    rules = {"groups": [group_of.get(i) for i in range(len(items))], "one_per_group": exactly_one}
    return plain | {"items": items, "rules": rules}


def with_few_groups(quick: bool) -> Iterator[Problem]:
    for seed in range(1000, 1020 if quick else 1120):
        yield with_groups(drawn(seed), KINDS[seed % 4], seed % 8 < 4, random.Random(seed))


def small(quick: bool) -> Iterator[Problem]:
    for name in ("uncorrelated", "weakly", "strongly", "subset-sum"):
        for n in (10, 20, 50):
            yield from (generate(name, n, 10_000, 0.5, i) for i in range(5 if quick else 25))


def with_rules(quick: bool) -> Iterator[Problem]:
    yield from (instance for _, instance in ruled.each_rule(quick))
    for name in rule_generators.GROUP_CLASSES:
        for shape in [(10, 10), (100, 10), (1000, 10), (100, 100), (10, 1000)]:
            yield rule_generators.multiple_choice(name, *shape, 10_000)
    for _, _, plain in classes.generated(quick=True):
        yield Ruled(plain.items, plain.capacity, {"best": 10})
    for kind in rule_generators.AMOUNTS:
        for n in (60, 1000):
            for paid, error in [(3, 0), (6, 0), (6, 37), (9, 0)]:
                yield rule_generators.payment(kind, n, paid, error=error)


def everyday(quick: bool) -> Iterator[Problem]:
    return (draw_with_rules(seed).as_json() for seed in range(20_000, 20_100 if quick else 20_500))


def with_capacities(quick: bool) -> Iterator[Problem]:
    yield from capacities.portfolios(quick)
    if (DATA / "capacities").is_dir():
        yield from capacities.orlib("mknap1")
        yield from list(capacities.orlib("mknapcb1"))[:: 10 if quick else 2]
        yield from list(capacities.orlib("mknapcb4"))[:: 30 if quick else 3]


def with_linear_rules(quick: bool) -> Iterator[Problem]:
    lineups = [problem for _, problem in linear_generators.lineups()]
    others = [*linear_generators.mempools(), *linear_generators.portfolios()]
    problems = [
        *lineups,
        *(replace(one, rules=one.rules | {"best": 50, "differ_by": 6}) for one in lineups),
        *(problem for _, problem in others),
        *(linear_generators.release_plan(n, 12 * n, seed) for n in (200, 800) for seed in range(4)),
    ]
    yield from problems[:: 7 if quick else 1]


WORKLOADS: dict[str, Callable[[bool], Iterator[Problem]]] = {
    "classes": lambda quick: (instance for _, _, instance in classes.generated(quick)),
    "cliffs": lambda quick: map(drawn, range(100 if quick else 600)),
    "jooken": lambda _: (instance for _, _, instance in classes.public()),
    "small": small,
    "rules": with_rules,
    "few groups": with_few_groups,
    "everyday": everyday,
    "capacities": with_capacities,
    "linear": with_linear_rules,
}


def write(problem: Problem, stem: Path) -> Path:
    if isinstance(problem, Instance):
        return problem.write(stem)
    path = stem.with_suffix(".json")
    if isinstance(problem, Ruled):
        return problem.write(path)
    path.write_text(json.dumps(problem))
    return path


def files_of(bench: Bench, name: str) -> list[Path]:
    problems = WORKLOADS[name](bench.quick)
    return [write(problem, bench.folder / f"{name}-{i}") for i, problem in enumerate(problems)]


def solve_all(command: Sequence[str], files: Sequence[Path]) -> list[Row]:
    """A result for each file. The first is solved twice, so that loading the code is not timed."""
    if not files:
        return []
    limited = [*command, "--time-limit", str(LIMIT)]
    lines, _ = run([*limited, files[0], *files], 60 + 2 * LIMIT * len(files))
    if len(lines) != len(files) + 1:
        raise SystemExit(f"{' '.join(command)} failed on {files[max(len(lines) - 1, 0)]}")
    return lines[1:]


def is_proved(result: Row) -> bool:
    return result["status"] in ("optimal", "infeasible")


def seconds(result: Row) -> float:
    return min(float(result["seconds"]), LIMIT) if is_proved(result) else LIMIT


def side_by_side(commands: Sequence[Sequence[str]], files: Sequence[Path]) -> list[list[float]]:
    """Each file's least time under each command. The commands take turns, and must agree."""
    times: dict[Path, list[float]] = {file: [LIMIT] * len(commands) for file in files}
    values: dict[Path, set[Any]] = {file: set() for file in files}
    for first in range(0, len(files), AT_ONCE):
        some = list(files[first : first + AT_ONCE])
        for _ in range(3):
            for which, command in enumerate(commands):
                for file, result in zip(some, solve_all(command, some), strict=True):
                    times[file][which] = min(times[file][which], seconds(result))
                    values[file] |= {result.get("value")} if is_proved(result) else set()
            some = [file for file in some if max(times[file]) < REPEATED]
    if wrong := [file.name for file in files if len(values[file]) > 1]:
        raise SystemExit(f"the builds disagree on {', '.join(wrong)}")
    return list(times.values())

"""Floats that were typed as decimals mean those decimals."""

import json
import random
import struct
import subprocess
from array import array
from decimal import Decimal

import numpy as np
import pandas as pd
import pannier
import polars as pl
import pyarrow as pa
import pytest
from pannier import _core

COLUMNS = {
    "list": list,
    "numpy": np.array,
    "pandas": pd.Series,
    "nullable": lambda x: pd.Series(x, dtype="Float64"),
    "polars": pl.Series,
    "pyarrow": pa.array,
    "float32": lambda x: np.array(x, dtype=np.float32),
    "float32 scalars": lambda x: list(np.array(x, dtype=np.float32)),
    "float16": lambda x: np.array(x, dtype=np.float16),
    "pandas float32": lambda x: pd.Series(x, dtype="Float32"),
    "polars float32": lambda x: pl.Series(x, dtype=pl.Float32),
    "pyarrow float32": lambda x: pa.array(x, pa.float32()),
    "array": lambda x: array("f", x),
}


@pytest.mark.parametrize("kind", COLUMNS)
@pytest.mark.parametrize("limit", [3.3, np.float64(3.3), np.float32(3.3), Decimal("3.3")])
def test_short_floats_add_up_as_they_print(kind, limit):
    money = COLUMNS[kind]([1.1, 2.2, 4.0])
    result = pannier.solve(money, money, limit, exact=True)
    assert (result.items, result.value, result.weight, result.bound) == ([0, 1], 3.3, 3.3, 3.3)
    assert type(result.value) is type(result.weight) is float


def test_every_limit_follows_its_column():
    money = [0.1, 0.7, 5]
    assert pannier.solve([1, 1, 9], money, min_weight=0.8, minimize=True).items == [0, 1]
    assert pannier.solve([0.1, 0.2], [1, 1], 2, cutoff=0.3).status == "infeasible"
    assert pannier.solve([1, 1], [[1, 1], [0.1, 0.2]], [2, 0.3]).weights == [2, 0.3]
    assert pannier.solve([1, 1], [Decimal("0.1"), 0.2], 0.3).weight == Decimal("0.3")
    assert pannier.frontier([0.1, 0.2], [1.1, 2.2], 3.3)[-1] == (3.3, 0.3)
    assert pannier.solve_many([([1, 1], [0.1, 0.2], 0.3)] * 2)[1].items == [0, 1]


def test_payments_find_their_match():
    for seed in range(200):
        rng = random.Random(seed)
        cents = [rng.randint(1, 10**6) for _ in range(25)]
        total = sum(rng.sample(cents, 4))
        result = pannier.solve(None, pd.Series(cents) / 100, total / 100, exact=True)
        assert sum(cents[i] for i in result.items) == total and result.weight == total / 100


def test_no_match_names_numbers_that_are_not_what_they_seem():
    assert "0.30000000000000004" in pannier.solve(None, [0.1, 0.2], 0.1 + 0.2, exact=True).message
    assert "over 15 digits" in pannier.solve(None, [0.1, 0.2, 1 / 3], 0.3, exact=True).message
    assert ";" not in pannier.solve(None, [1.0, 2.0], 2.5, exact=True).message


def test_whole_floats_may_total_anything():
    assert pannier.solve([999999999999999.0] * 20000, [1] * 20000, 20000).value == pytest.approx(
        2e19
    )


def test_the_decimals_are_those_that_python_prints():
    rng = random.Random(1)
    for _ in range(3000):
        length, scale = rng.randint(1, 17), rng.choice([3, 25, 250])
        texts = [
            f"{rng.randint(-(10**length), 10**length)}e{rng.randint(-scale, scale)}"
            for _ in range(4)
        ]
        reals = [0.5, *map(float, texts)]
        printed = [Decimal(repr(x)) for x in reals]
        found = _core.short_decimals(array("d", reals).tobytes())
        if max(len(x.normalize().as_tuple().digits) for x in printed) > 15:
            assert found is None
        else:
            assert [Decimal(f"{d}e{e}") for d, e, _ in struct.iter_unpack("qii", found)] == printed


def test_pandas_and_the_command_agree(root, tmp_path):
    rng = random.Random(2)
    rows = [f"{rng.randint(1, 999) / 100},{rng.randint(1, 40) / 10}" for _ in range(30)]
    (tmp_path / "in.csv").write_text("\n".join(["value,weight", *rows]))
    frame = pd.read_csv(tmp_path / "in.csv")
    for capacity in (3.3, 7.1, 12.7, 20.3):
        command = [root / "build" / "pannier", "solve", tmp_path / "in.csv", "--json"]
        printed = json.loads(subprocess.check_output([*command, "--capacity", str(capacity)]))
        result = pannier.solve(frame.value, frame.weight, capacity)
        assert (result.value, result.weight) == (printed["value"], printed["weight"])

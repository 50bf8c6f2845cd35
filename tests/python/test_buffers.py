"""Arrays of every type and layout, which C reads through the buffer protocol."""

import dataclasses
import gc
import math
import pickle
import random
import sys
import tracemalloc
from array import array
from decimal import Decimal

import numpy as np
import pandas as pd
import pannier
import pytest
from pannier import _core

TYPES = ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"]


def unaligned(column):
    return np.frombuffer(b"\0" + column.tobytes(), column.dtype, offset=1)


LAYOUTS = {
    "contiguous": lambda column: column,
    "strided": lambda column: np.repeat(column, 3)[::3],
    "reversed": lambda column: column[::-1].copy()[::-1],
    "swapped": lambda column: column.astype(column.dtype.newbyteorder()),
    "unaligned and read-only": unaligned,
    "a field": lambda column: np.rec.fromarrays([column > 0, column]).f1,
    "pandas": pd.Series,
}


def untimed(result):
    return repr(dataclasses.replace(result, seconds=0))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", TYPES)
def test_an_array_means_what_its_list_does(dtype, layout, monkeypatch):
    drawn = np.random.default_rng(1).integers(0, [[120], [120], [3], [9]], (4, 20)).astype(dtype)
    if dtype[0] != "u":
        drawn[0, ::4] *= -1
        drawn[3] -= 4

    def solve(values, weights, counts, groups):
        return untimed(pannier.solve(values, weights, 400, counts=counts, groups=groups, best=3))

    expected = solve(*drawn.tolist())
    monkeypatch.delattr(pannier._numbers, "listed")  # which any pass in Python starts with
    if dtype[0] != "f":
        monkeypatch.delattr(pannier._labels, "listed")
    assert solve(*map(LAYOUTS[layout], drawn)) == expected


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("dtype", TYPES[:8])
def test_the_extremes_of_each_integer_type(dtype, order):
    least, most = np.iinfo(dtype).min, min(np.iinfo(dtype).max, 2**63 - 1)
    kind, data, _ = _core.column(np.array([least, most], order + dtype), False)
    assert (kind, list(array("q", data))) == ("q", [least, most])


def test_every_float16():
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    doubles = np.frombuffer(_core.column(halves, True)[1])
    assert np.array_equal(doubles, halves, equal_nan=True)


@pytest.mark.parametrize(("dtype", "lengths"), [(np.float16, (3, 4)), (np.float32, (6, 7))])
def test_narrow_floats_widen_to_what_they_print_as(dtype, lengths):
    rng = random.Random(1)
    low, high = (-11, 0) if dtype is np.float16 else (-50, 0)
    for _ in range(20_000):
        digits = rng.randint(-(10 ** lengths[1]), 10 ** lengths[1]) // 10 ** rng.randint(0, 3)
        narrow = float(dtype(f"{digits}e{rng.randint(low, high)}"))
        printed = (float(f"{narrow:.{length}g}") for length in lengths)
        expected = next((x for x in printed if float(dtype(x)) == narrow), None)
        wide = _core.widened(narrow, dtype().itemsize)
        assert wide == (narrow if narrow.is_integer() else expected)


def test_unsigned_numbers_past_int64():
    large = np.array([1, 2**63], np.uint64)
    with pytest.raises(ValueError, match="item 1: the weight overflows 64 bits"):
        pannier.solve([1, 1], large, 9)
    with pytest.raises(ValueError, match="the capacity overflows 64 bits"):
        pannier.solve([1, 1], [2**62, 2**62], large[1])
    assert pannier.solve([2, 1], [1, 1], 9, counts=large).counts == [1, 8]
    assert pannier.solve([2, 1], [1, 1], 9, groups=large).items == [0, 1]


def test_truth_values():
    truths = np.array([1, 0, 2], np.uint8).view(bool)
    result = pannier.solve(truths, truths, 9, counts=truths)
    assert (result.value, type(result.value), result.items) == (2, int, [0, 2])
    none = pannier.solve([1] * 3, [5, 1, 5], 4, groups=truths, one_per_group=True)
    assert none.message.startswith("group True: ")


def test_a_message_names_the_label_from_an_array():
    none = pannier.solve([1] * 3, [1, 5, 1], 4, groups=np.array([7, -1, 7]), one_per_group=True)
    assert none.message.startswith("group -1: ")


@pytest.mark.parametrize("count", [-1, -1.0, 0.5, math.nan, -math.inf])
def test_a_bad_count_in_an_array(count):
    with pytest.raises(ValueError, match=f"item 1: the count must be whole .*, not {count}"):
        pannier.solve([1, 1], [1, 1], 9, counts=np.array([1, count]))


@pytest.mark.parametrize(
    ("column", "error", "message"),
    [
        (b"ab", TypeError, "sequence of numbers, not bytes"),
        (np.int64(2), TypeError, "sequence of numbers, not int64"),
        (np.array(2), ValueError, "one dimension"),
        (pd.DataFrame({"a": [1, 2]}), ValueError, "one dimension"),
        (np.array([1j, 2]), TypeError, "item 0: the value .* not complex"),
        (np.array(["a", "b"]), TypeError, "item 0: the value .* not str"),
        (np.array([1, 2], "datetime64[D]"), TypeError, "item 0: the value .* not date"),
        (np.ma.array([1, 2], np.int32, mask=[0, 1]), TypeError, "item 1: the value is miss"),
    ],
)
def test_buffers_that_are_not_columns_of_numbers(column, error, message):
    with pytest.raises(error, match=message):
        pannier.solve(column, [1, 1], 9)


def test_a_batch_reads_each_problem_as_it_comes():
    def problems():
        reused = np.zeros(2, np.int64)
        for value in range(1, 100):
            reused[:] = value
            yield reused, [1, 2], 1, {"groups": [f"a{value}", "b"], "one_per_group": value % 2}

    for value, result in enumerate(pannier.solve_many(problems()), 1):
        assert result.value == (None if value % 2 else value)
        assert result.message.startswith("group 'b'") == bool(value % 2)


def test_a_result_is_what_its_constructor_makes():
    result = pannier.solve([5, 4], [[1, 2], [2, 1]], [2, 2], counts=[1, 2], best=2)
    made = dataclasses.replace(result)
    # A call that explains nothing leaves those fields, which come last, to the class's defaults.
    fields = list(vars(made).items())
    count = list(vars(made)).index("infeasible_rules")
    assert list(vars(result).items()) == fields[:count]
    assert all(value == getattr(type(result), name) for name, value in fields[count:])
    assert pickle.loads(pickle.dumps(result)) == made
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.value = 0


def test_no_buffer_reference_or_memory_is_kept():
    wholes, reals, text = array("q", [3, 2]), array("f", [1.1, 2.2]), memoryview(b"ab").cast("c")
    large, long = array("Q", [1, 2**63]), [Decimal(1) / 3, Decimal(10**6)]
    sound = [
        (wholes, reals, 2.5, wholes, {"groups": wholes, "best": 2}),
        (long, [long, reals], [10**7, 9], None, {"best": 2}),
        (None, wholes, 1.5, None, {"exact": True}),
        (wholes, wholes, 1, None, {"groups": ["a", "b"], "one_per_group": True}),
    ]
    wrong = [
        (wholes, large, 1, None, {}),
        (wholes, text, 1, None, {}),
        (wholes, [1], 1, None, {}),
        (wholes, wholes, -1, None, {}),
        (wholes, wholes, 1, reals, {}),
        (wholes, [1, -1], 1, None, {}),
        (wholes, wholes, 1, None, {"groups": [wholes, wholes]}),
    ]

    def call_each(times):
        for _ in range(times):
            pannier.solve_many(sound)
            pannier.frontier(wholes, reals, 9, groups=wholes)
            for *problem, counts, rules in sound:
                pannier.solve(*problem, counts=counts, **rules)
            for *problem, counts, rules in wrong:
                with pytest.raises((TypeError, ValueError)):
                    pannier.solve(*problem, counts=counts, **rules)
                with pytest.raises((TypeError, ValueError)):
                    pannier.solve_many([sound[0], (*problem, counts, rules)])
        gc.collect()
        references = [sys.getrefcount(x) for x in (wholes, reals, text, large, *long)]
        return references, tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        (references, held), (later_references, later_held) = call_each(20), call_each(200)
    finally:
        tracemalloc.stop()
    assert later_references == references
    assert later_held - held < 200 * 24  # less than one object in each round
    for column in (wholes, reals, large):
        column.append(1)  # which raises BufferError while a buffer is out
    text.release()

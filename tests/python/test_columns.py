"""The same table from each library that people keep tables in."""

import math

import numpy as np
import pandas as pd
import pannier
import polars as pl
import pyarrow as pa
import pytest

KINDS = {
    "pandas": lambda members: pd.Series(members).convert_dtypes(),
    "polars": pl.Series,
    "pyarrow": pa.array,
    "chunks": lambda members: pa.chunked_array([pa.array(members)[:1], pa.array(members)[1:]]),
    "pyarrow's scalars": lambda members: list(pa.array(members)),
    "masked": lambda members: np.ma.array(
        [m or members[0] for m in members], mask=[m is None for m in members]
    ),
}


@pytest.fixture(params=KINDS)
def column(request):
    return KINDS[request.param]


def test_numbers_labels_and_positions(column):
    result = pannier.solve(
        column([6, 10, 12, 1, 2]),
        column([1.5, 2.0, 3.0, 1.0, 1.0]),
        20,
        counts=column([2, 1, 1, 1, 1]),
        groups=column(["a", "b", "b", None, None]),
        excluded=column([2]),
    )
    assert (result.value, result.items, result.counts) == (25, [0, 1, 3, 4], [2, 1, 1, 1])


def test_gaps_are_errors(column):
    with pytest.raises((TypeError, ValueError), match="item 1: the count"):
        pannier.solve([1, 1], [1, 1], 9, counts=column([2, None]))
    with pytest.raises(TypeError, match="item 1: the weight"):
        pannier.solve([1, 1], column([2, None]), 9)


def test_a_masked_member_of_a_list_is_a_gap():
    members = list(np.ma.array([1, 2], mask=[0, 1]))
    with pytest.raises(TypeError, match="item 1: the weight is missing"):
        pannier.solve([1, 1], members, 9)
    with pytest.raises(ValueError, match="item 1: the count is missing"):
        pannier.solve([1, 1], [1, 1], 9, counts=members)


@pytest.mark.parametrize(
    "counts", [(1, None), np.array([1, None]), pl.Series([1, math.inf], dtype=pl.Float64)]
)
def test_no_limit_can_still_be_written(counts):
    assert pannier.solve([2, 1], [1, 1], 9, counts=counts).counts == [1, 8]


@pytest.mark.parametrize("rule", ["required", "excluded"])
@pytest.mark.parametrize("flags", [[0, 0, 1], [1, 1, 1], [0, 0, 0], [1, 0], [0.0, 1.0, 0.0]])
def test_flags_are_not_positions(rule, flags):
    for given in (flags, np.array(flags), pd.Series(flags)):
        with pytest.raises(TypeError, match="not a flag for each"):
            pannier.solve([1] * len(flags), [1] * len(flags), 1, **{rule: given})
    assert pannier.solve([1, 1], [1, 1], 2, required=[0, 1]).items == [0, 1]


SQUARE = {"kg": [9, 1], "litres": [2, 9]}  # by rows, item 1 would weigh 2 kg and not fit


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_table_has_a_column_for_each_capacity(table):
    assert pannier.solve([5, 4], table(SQUARE), [1, 9]).weights == [1, 9]
    tall = table({"kg": [9, 1, 0], "litres": [2.5, 8.5, 0.5]})
    result = pannier.solve([5, 4, 1], tall, [1, 9])
    assert (result.weights, type(result.weights[0])) == ([1, 9.0], int)


def test_labels_tell_which_way_a_square_frame_lies():
    frame = pd.DataFrame(SQUARE)
    assert pannier.solve([5, 4], frame.T, [1, 9]).items == [1]
    frame.index = ["a", "b"]
    for weights in (frame, frame.T):
        assert pannier.solve(pd.Series([5, 4], ["a", "b"]), weights, [1, 9]).items == [1]
        assert pannier.solve([5, 4], weights, pd.Series({"litres": 9, "kg": 1})).items == [1]
        with pytest.raises(ValueError, match="square DataFrame"):
            pannier.solve([5, 4], weights, [1, 9])
    by_year = pd.DataFrame({"a": [9, 2], "b": [1, 9]}, index=[2027, 2028])
    with pytest.raises(ValueError, match="square DataFrame"):
        pannier.solve([5, 4], by_year, [1, 9])


def test_labels_that_disagree_with_positions_are_refused():
    frame = pd.DataFrame({"kg": [1, 9], "litres": [2, 1]}, index=["a", "b"])
    with pytest.raises(ValueError, match="different orders"):
        pannier.solve(pd.Series({"b": 100, "a": 1}), frame, [5, 5])
    with pytest.raises(ValueError, match="'liters' has no weights"):
        pannier.solve(pd.Series({"a": 1, "b": 100}), frame, pd.Series({"liters": 5, "kg": 9}))

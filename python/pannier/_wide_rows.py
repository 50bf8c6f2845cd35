"""States a row as the library's constraints, even if its numbers are too long for those.

Here each variable y lies between 0 and its count. For a y <= b, write a = base * high + low and
b = base * b_high + b_low, where 0 <= low < base. Then `high y <= b_high` is a relaxation, which is
nearly always enough. And as in long addition, the row holds exactly if for some integer carry >= 0

    low y <= b_low + base * carry    and    high y + carry <= b_high.

The base is a power of ten, so that only the long decimals in a row have a low part.
"""

from __future__ import annotations

from collections.abc import Sequence
from operator import mul

from ._numbers import INT64_MAX
from ._program import Infeasible, Row, crossed

_MOST_TOTAL = 2**75  # of |coefficient| * count over a constraint; the library takes twice this


def _total(variables: Sequence[int], coefficients: Sequence[int], counts: list[int]) -> int:
    return sum(map(mul, map(abs, coefficients), map(counts.__getitem__, variables)))


def fits(row: Row, most_count: int) -> bool:
    """Whether the library surely takes it as it is."""
    total = sum(map(abs, row.coefficients))
    longest = max(total, abs(row.lower or 0), abs(row.upper or 0))
    return longest <= INT64_MAX and total * most_count <= _MOST_TOTAL


def _excess(row: Row, counts: list[int]) -> int:
    """How many times too large its numbers are, rounded down. Its one limit is the upper."""
    longest = max(*map(abs, row.coefficients), abs(row.upper or 0), 0)
    total = _total(row.variables, row.coefficients, counts)
    return max(longest // INT64_MAX, total // _MOST_TOTAL)


def _split(row: Row, counts: list[int], carry: bool) -> list[Row]:
    rows = []
    while excess := _excess(row, counts):
        copies = sum(counts[j] for j in row.variables)
        if copies > INT64_MAX - 1:
            raise ValueError("the ranges of the variables in a constraint total more than 2^63")
        # The low row totals at most 2 * base * copies, and must fit too.
        largest = min(10 * excess, INT64_MAX, _MOST_TOTAL // (2 * copies + 1))
        base = 10 ** (len(str(largest)) - 1)
        high_limit, low_limit = divmod(row.upper or 0, base)
        variables, high = list(row.variables), [a // base for a in row.coefficients]
        low = {j: a % base for j, a in zip(variables, row.coefficients, strict=True) if a % base}
        most = -((low_limit - _total(list(low), list(low.values()), counts)) // base)
        if carry and most > 0:
            rows.append(Row([*low, len(counts)], [*low.values(), -base], None, low_limit))
            variables.append(len(counts))
            high.append(1)
            counts.append(most)
        row = Row(variables, high, None, high_limit)
    return [*rows, row]


def narrowed(row: Row, counts: list[int], *, carry: bool) -> list[Row]:
    """Rows that fit, and relax this one. With carries, which join `counts`, they are equivalent."""
    rows = []
    for coefficients, limit in row.sides():
        terms = {j: a for j, a in zip(row.variables, coefficients, strict=True) if counts[j]}
        if crossed(sum(a * counts[j] for j, a in terms.items() if a < 0), limit):
            raise Infeasible
        if sum(a * counts[j] for j, a in terms.items() if a > 0) > limit:
            rows += _split(Row(list(terms), list(terms.values()), None, limit), counts, carry)
    return rows

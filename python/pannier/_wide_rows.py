"""States a row as the library's constraints, even if its numbers are too long for those.

Here each variable y lies between 0 and its count. For a y <= b, write a = base * high + low and
b = base * b_high + b_low, where b_low is the least such number that `low y` can be within. Then
`high y <= b_high` is a relaxation, which is nearly always enough. And as in long addition, the row
holds exactly if for some integer carry >= 0

    low y <= b_low + base * carry    and    high y + carry <= b_high.

The base is a power of ten, so that only the long decimals in a row have a low part.
"""

from __future__ import annotations

from operator import mul

from ._numbers import INT64_MAX
from ._program import Infeasible, Row

_MOST_TOTAL = 2**75  # of |coefficient| * count over a constraint; the library takes twice this


def _activities(terms: dict[int, int], counts: list[int]) -> tuple[int, int]:
    """The least and the greatest sum of coefficient * y."""
    ends = [a * counts[j] for j, a in terms.items()]
    return sum(end for end in ends if end < 0), sum(end for end in ends if end > 0)


def _with_term(row: Row, variable: int, coefficient: int) -> Row:
    return Row([*row.variables, variable], [*row.coefficients, coefficient], None, row.upper)


def fits(row: Row, most_count: int) -> bool:
    """Whether the library surely takes it as it is."""
    total = sum(map(abs, row.coefficients))
    longest = max(total, abs(row.lower or 0), abs(row.upper or 0))
    return longest <= INT64_MAX and total * most_count <= _MOST_TOTAL


def _excess(row: Row, counts: list[int]) -> int:
    """How many times too large its numbers are, rounded down. Its one limit is the upper."""
    longest = max(*map(abs, row.coefficients), abs(row.upper or 0), 0)
    total = sum(map(mul, map(abs, row.coefficients), map(counts.__getitem__, row.variables)))
    return max(longest // INT64_MAX, total // _MOST_TOTAL)


def _digits(row: Row, counts: list[int], base: int) -> tuple[Row, Row, int]:
    """The high row, the low one, and the most that the carry can be. Each low is nearest to 0."""
    high = [(a + base // 2) // base for a in row.coefficients]
    parts = zip(row.variables, row.coefficients, high, strict=True)
    low = {j: a - base * own for j, a, own in parts if a != base * own}
    least, most = _activities(low, counts)
    high_limit, above = divmod((row.upper or 0) - least, base)
    return (
        Row(row.variables, high, None, high_limit),
        Row(list(low), list(low.values()), None, least + above),
        -((least + above - most) // base),
    )


def _split(row: Row, counts: list[int], carry: bool) -> list[Row]:
    rows = []
    while excess := _excess(row, counts):
        copies = sum(counts[j] for j in row.variables)
        # The low row's limit is at most base * copies in size, its total twice that; both must fit.
        bases = [10**k for k in range(1, 19) if 10**k * (copies + 2) <= INT64_MAX]
        if not bases:
            raise ValueError("the variables of a constraint with long numbers range too widely")
        base = next((base for base in bases if base > excess), bases[-1])
        if carry:
            # Where the last digits are noise, as in 0.30000000000000004, a large base leaves the
            # short numbers that were meant, and a carry of 0 or 1. That is far easier to search.
            base = max(b for b in bases if b == base or _digits(row, counts, b)[2] <= 1)
        row, low, most = _digits(row, counts, base)
        if carry and most > 0:
            rows.append(_with_term(low, len(counts), -base))
            row = _with_term(row, len(counts), 1)
            counts.append(most)
    return [*rows, row]


def narrowed(row: Row, counts: list[int], *, carry: bool) -> list[Row]:
    """Rows that fit, and relax this one. With carries, which join `counts`, they are equivalent."""
    rows = []
    for coefficients, limit in row.sides():
        terms = {j: a for j, a in zip(row.variables, coefficients, strict=True) if counts[j]}
        least, most = _activities(terms, counts)
        if least > limit:
            raise Infeasible
        if most > limit:
            rows += _split(Row(list(terms), list(terms.values()), None, limit), counts, carry)
    return rows

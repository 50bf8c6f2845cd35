"""Finds the bounds that follow from a program's rows, since the library needs finite counts.

Propagation finds those that follow from one row at a time. Each side that is still open is then
maximised over the linear relaxation. Both are exact, so no solution is lost.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterable, Iterator

from ._program import LARGEST, Bounds, Deadline, Infeasible, Row, crossed
from ._simplex import Relaxation

# A variable with no more values than this is left for the library to tighten.
_NARROW = 1024


class _Domains:
    """The variables' bounds, which it tightens in place. A side is +1 for upper, -1 for lower."""

    def __init__(self, rows: list[Row], lower: Bounds, upper: Bounds, deadline: Deadline) -> None:
        self.rows, self.bounds, self.deadline = rows, {-1: lower, 1: upper}, deadline
        self.rows_of: list[list[int]] = [[] for _ in lower]
        for i, row in enumerate(rows):
            for j in row.variables:
                self.rows_of[j].append(i)

    def open_sides(self, j: int) -> list[int]:
        return [side for side, bounds in self.bounds.items() if bounds[j] is None]

    def tighten(self, j: int, side: int, most: int) -> bool:
        """Learns that side * x[j] <= most. True if that closes the side or halves the range."""
        own, other = self.bounds[side][j], self.bounds[-side][j]
        if most > LARGEST or (own is not None and most >= side * own):
            return False
        if other is not None and most < side * other:
            raise Infeasible
        self.bounds[side][j] = side * most
        return own is None or (other is not None and 2 * (most - side * other) <= abs(own - other))

    def _tighten_by(self, row: Row) -> Iterator[int]:
        """With a x <= b, each a[j] x[j] is at most b less the least that the other terms total."""
        for coefficients, limit in row.sides():
            terms = list(zip(row.variables, coefficients, strict=True))
            ends = [self.bounds[-1 if a > 0 else 1][j] for j, a in terms]
            if (endless := ends.count(None)) > 1:
                continue
            room = limit - sum(a * (end or 0) for a, end in zip(coefficients, ends, strict=True))
            for (j, a), end in zip(terms, ends, strict=True):
                if end is None or not endless:
                    most = (room + a * (end or 0)) // abs(a)
                    if self.tighten(j, 1 if a > 0 else -1, most):
                        yield j

    def propagate(self, changed: Iterable[int]) -> None:
        queue = deque(sorted({i for j in changed for i in self.rows_of[j]}))
        queued = set(queue)
        while queue:
            self.deadline.check()
            queued.remove(first := queue.popleft())
            for j in self._tighten_by(self.rows[first]):
                queue.extend(i for i in self.rows_of[j] if i not in queued)
                queued.update(self.rows_of[j])

    def limiting_rows(self, variables: list[int]) -> list[Row]:
        """The rows of these variables that may limit them.

        A variable that no row holds back on an open side can go as far as it takes to satisfy all
        its rows. So those limit nothing, and without them the next variable may be as free.
        """
        locks = {(j, side): 0 for j in variables for side in self.open_sides(j)}

        def locked_by(i: int) -> list[tuple[int, int]]:
            row = self.rows[i]
            pairs = (pair for a, _ in row.sides() for pair in zip(row.variables, a, strict=True))
            return [key for j, a in pairs if (key := (j, 1 if a > 0 else -1)) in locks]

        kept = {i: locked_by(i) for i in {i for j in variables for i in self.rows_of[j]}}
        for keys in kept.values():
            for key in keys:
                locks[key] += 1
        unlocked = [j for (j, _), count in locks.items() if not count]
        while unlocked:
            for i in self.rows_of[unlocked.pop()]:
                for key in kept.pop(i, ()):
                    locks[key] -= 1
                    if not locks[key]:
                        unlocked.append(key[0])
        return [self.rows[i] for i in sorted(kept)]

    def close_by_relaxation(self, variables: list[int]) -> None:
        rows = self.limiting_rows(variables)
        held = {j for row in rows for j in row.variables}
        boxes = [Row([j], [1], self.bounds[-1][j], self.bounds[1][j]) for j in sorted(held)]
        relaxation = Relaxation([*boxes, *rows], self.deadline)
        variables = [j for j in variables if j in held]
        # One maximum serves all those with one open side: each is bounded if their sum is.
        together = {j: sides[0] for j in variables if len(sides := self.open_sides(j)) == 1}
        if (most := relaxation.maximum(together)) is not None:
            total = Row(list(together), list(together.values()), None, math.floor(most))
            self.propagate(self._tighten_by(total))
        for j in variables:
            for side in self.open_sides(j):
                most = relaxation.maximum({j: side})
                if most is not None and self.tighten(j, side, math.floor(most)):
                    self.propagate([j])


def tighten_bounds(rows: list[Row], lower: Bounds, upper: Bounds, deadline: Deadline) -> None:
    """Changes the bounds in place, or raises Infeasible. A side that stays open is None."""
    wide = []
    for j, (least, most) in enumerate(zip(lower, upper, strict=True)):
        if least is None or most is None or not 0 <= most - least <= _NARROW:
            if crossed(least, most):
                raise Infeasible
            wide.append(j)
    if any(crossed(row.lower, row.upper) for row in rows):
        raise Infeasible
    if not wide:
        return
    for j in wide:
        for side, bounds in (-1, lower), (1, upper):
            if side * (bounds[j] or 0) > LARGEST:
                bounds[j] = None
    domains = _Domains(rows, lower, upper, deadline)
    domains.propagate(wide)
    if still_open := [j for j in wide if domains.open_sides(j)]:
        domains.close_by_relaxation(still_open)

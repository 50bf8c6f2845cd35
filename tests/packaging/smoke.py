"""Uses an installed package with nothing but the standard library, on any system."""

import random
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pannier

assert pannier.solve([6, 10, 12], [1, 2, 3], 5).items == [1, 2]
assert pannier.solve([1, 1], [Decimal("0.1"), Decimal("0.2")], Decimal("0.3")).value == 2
assert pannier.solve([1, 1], [0.1, 0.2], 0.3).value == 2
assert pannier.solve([1, 1, 1], [0.1, 0.2, 1 / 3], 0.3).value == 1
assert pannier.solve([-1e20, 0.5, 0.25], [1, 1, 1], 2).value == 0.75
assert pannier.solve([5, 9], [2, 5], 8, groups=["a", "a"], best=2).others[0].items == [0]
assert pannier.solve([5, 4], [[10, 1], [1, 10]], [5, 20], counts=[1, 2]).counts == [2]
assert pannier.frontier([3, 4], [2, 3], 5)[-1] == (5, 7)
assert pannier.frontier([3, 4], [2, 3], 3, selections=True)[-1].items == [1]
assert pannier.solve([6, 10, 12], [1, 2, 3], 5, explain=True).reversed == [18, 18, 16]
assert "capacity" in pannier.solve([6, 10], [1, 2], 2, min_items=2).infeasible_rules

# A build that forgets to count its references to None would abort.
for _ in range(100_000):
    assert pannier._core.decimal("nan") is None

rng = random.Random(1)
weights = [rng.randrange(1, 2**55) for _ in range(40)]
with ThreadPoolExecutor(3) as pool:
    found = pool.map(
        lambda k: pannier.solve(weights, weights, sum(weights) // 2, threads=k), [1, 2, 3]
    )
    assert len({tuple(result.items) for result in found}) == 1

assert not sysconfig.get_config_var("Py_GIL_DISABLED") or not sys._is_gil_enabled()
print("works")

"""Cuts orders from as few rolls as possible, by column generation (Gilmore and Gomory).

A linear program mixes the known cutting patterns, and its duals price the pieces. Any pattern that
is worth more than one roll would improve it, and pannier finds the five best in one call.
"""

import math

import numpy as np
import pannier
from scipy.optimize import LinearConstraint, linprog, milp

ROLL = 100
WIDTHS = [45, 36, 31, 14]
ORDERS = np.array([97, 610, 395, 211])

patterns = np.diag([ROLL // width for width in WIDTHS])
while True:
    relaxed = linprog(np.ones(patterns.shape[1]), A_ub=-patterns, b_ub=-ORDERS)
    prices = -relaxed.ineqlin.marginals
    result = pannier.solve(
        prices, WIDTHS, ROLL, counts=[None] * len(WIDTHS), best=5, cutoff=1 + 1e-9
    )
    if result.status == "infeasible":
        break
    columns = np.zeros((len(WIDTHS), 1 + len(result.others)), dtype=int)
    found: list[pannier.Result | pannier.Selection] = [result, *result.others]
    for column, pattern in enumerate(found):
        columns[pattern.items, column] = pattern.counts
    patterns = np.hstack([patterns, columns])

ones = np.ones(patterns.shape[1])
plan = milp(ones, constraints=LinearConstraint(patterns, lb=ORDERS), integrality=ones)
for rolls, pieces in zip(plan.x.round(), patterns.T, strict=True):
    if rolls:
        print(f"{rolls:4.0f} rolls of", " + ".join(map(str, np.repeat(WIDTHS, pieces))))
print(f"{plan.fun:.0f} rolls, and no plan has fewer than {math.ceil(relaxed.fun - 1e-6)}")

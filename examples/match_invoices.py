"""match_invoices.py [SHEET PAYMENT]: which invoices and credit notes make a payment?

The fewest documents come first. A second match means that the payer has to be asked.
"""

import csv
import sys
from decimal import Decimal
from pathlib import Path

import pannier

sheet, payment = sys.argv[1:] or (str(Path(__file__).with_name("invoices.csv")), "4094.45")
with open(sheet, newline="", encoding="utf-8-sig") as file:
    rows = list(csv.DictReader(file))

amounts = [Decimal(row["Amount"]) for row in rows]  # floats would not add up to the cent
result = pannier.solve(None, amounts, Decimal(payment), exact=True, allow_negative=True, best=3)
if result.status == "infeasible":
    sys.exit(f"No match: {result.message}")
for items in [result.items, *(other.items for other in result.others)]:
    print(payment, "=", " + ".join(rows[i]["Document"] for i in items))

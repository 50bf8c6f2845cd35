"""An exact 0/1 knapsack solver. See docs/python.md."""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from . import _core
from ._frontier import Frontier, Point
from ._milp import milp
from ._quotas import quotas
from ._results import Activity, Relaxation, Result, Selection
from ._rules import Rules
from ._solve import frontier, solve, solve_many

__all__ = [
    "Activity",
    "Frontier",
    "Point",
    "Relaxation",
    "Result",
    "Rules",
    "Selection",
    "frontier",
    "milp",
    "quotas",
    "solve",
    "solve_many",
]
__version__ = _core.version()

if TYPE_CHECKING:
    from . import pulp as pulp
    from . import torch as torch
else:

    def __getattr__(name: str) -> ModuleType:
        """Loads `pannier.pulp` or `pannier.torch`, and its library with it, on first use."""
        if name in ("pulp", "torch"):
            return importlib.import_module(f".{name}", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

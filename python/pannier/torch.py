"""Plans which activations PyTorch keeps and which it recomputes. See docs/pytorch.md."""

from __future__ import annotations

import hashlib
import inspect
import itertools
import logging
import math
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import __version__, solve
from ._numbers import Binary

try:
    import torch
    from torch._functorch import config
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "pannier.torch needs PyTorch: install pannier with its 'torch' extra", name="torch"
    ) from error

if TYPE_CHECKING:
    from torch._inductor.custom_graph_pass import CustomKnapsackSolver as _Base
else:
    try:
        from torch._inductor.custom_graph_pass import CustomKnapsackSolver as _Base
    except ImportError:  # 2.10 takes any callable
        _Base = object

__all__ = ["Plan", "Solver", "knapsack"]

_OLDEST, _NEWEST = (2, 10), (2, 16)  # that were tested
_PARTITIONER = "_optimize_runtime_with_given_memory"
_TIME_LIMIT = 10.0
_log = logging.getLogger("pannier")


def _choose(
    weights: Sequence[float], runtimes: Sequence[float], capacity: float, time_limit: float | None
) -> tuple[float, list[int], list[int]]:
    result = solve(Binary(runtimes), Binary(weights), capacity, time_limit=time_limit)
    if result.status != "optimal":
        _log.warning(
            "the activation plan fits but is not proven optimal (%s); its gap is %.3g%%",
            result.status,
            100 * (1 - float(result.value) / float(result.bound)),
        )
    recomputed = [True] * len(weights)
    for item in result.items:
        recomputed[item] = False
    return (
        float(result.value),
        result.items,
        list(itertools.compress(itertools.count(), recomputed)),
    )


def knapsack(
    memory: Sequence[float],
    runtime: Sequence[float],
    max_memory: float,
    *,
    time_limit: float | None = _TIME_LIMIT,
) -> tuple[float, list[int], list[int]]:
    """A drop-in for PyTorch's `dp_knapsack`: (run time saved, saved, recomputable).

    It works at full resolution, and the saved memory never exceeds `max_memory`.
    """
    return _choose(memory, runtime, max_memory, time_limit)


@dataclass(frozen=True)
class Plan:
    """One graph's knapsack problem, and the answer."""

    sizes: list[int]  # bytes of each activation
    runtimes: list[float]  # the cost of recomputing each, in the estimator's unit
    full_bytes: int  # what a budget of 1 stands for
    budget_bytes: int
    saved: list[int]


def _unsupported(cause: str) -> RuntimeError:
    versions = " to ".join(f"{major}.{minor}" for major, minor in (_OLDEST, _NEWEST))
    return RuntimeError(f"pannier.torch.Solver supports PyTorch {versions}, but {cause}")


def _has_hook() -> bool:
    from torch._functorch import partitioners

    code = getattr(getattr(partitioners, _PARTITIONER, None), "__code__", None)
    return (
        hasattr(config, "activation_memory_budget_solver")
        and hasattr(partitioners, "_size_of")
        and "runtimes" in getattr(code, "co_varnames", ())
    )


def _check_version() -> None:
    version = tuple(int(part) for part in re.findall(r"\d+", str(torch.__version__))[:2])
    if version < _OLDEST:
        raise _unsupported(f"this is {torch.__version__}")
    if version > _NEWEST:
        if not _has_hook():
            raise _unsupported(f"this is {torch.__version__}, which lacks the hook that it needs")
        warnings.warn(
            f"pannier.torch.Solver has not been tested with PyTorch {torch.__version__}",
            RuntimeWarning,
            stacklevel=3,
        )


def _partitioner_runtimes(count: int) -> list[float]:
    """The run times that PyTorch would hand to its own solvers.

    It passes none to a custom solver, and its estimator gives wrong numbers when it is called from
    inside one, so they are read from the partitioner's frame.
    """
    frame = inspect.currentframe()
    while frame and frame.f_code.co_name != _PARTITIONER:
        frame = frame.f_back
    runtimes = frame.f_locals.get("runtimes") if frame else None
    if not isinstance(runtimes, list) or len(runtimes) != count:
        raise _unsupported("it was not called by a partitioner that it can read run times from")
    return list(runtimes)


def _full_bytes(sizes: list[int], shares: list[float]) -> int:
    """The whole that PyTorch's shares are shares of."""
    size, share = max(zip(sizes, shares, strict=True), default=(0, 0))
    full = round(size / share) if share > 0 else 0
    if not all(math.isclose(s * full, b, rel_tol=1e-6) for b, s in zip(sizes, shares, strict=True)):
        raise _unsupported("this one's memory figures do not match its tensors' sizes")
    return full


class Solver(_Base):
    """The exact solver for `torch._functorch.config.activation_memory_budget_solver`.

    After `time_limit` seconds on a graph it settles for the best plan so far, and logs the gap.
    `last_plan` is the latest graph's Plan; None until PyTorch has called the solver.
    """

    def __init__(self, *, time_limit: float | None = _TIME_LIMIT) -> None:
        _check_version()
        self.time_limit = time_limit
        self.last_plan: Plan | None = None

    def __call__(
        self,
        memory: list[float],
        joint_graph: torch.fx.Graph,
        max_memory: float,
        node_info: Any,
        all_recomputable_banned_nodes: list[torch.fx.Node],
    ) -> tuple[list[int], list[int]]:
        from torch._functorch.partitioners import _size_of

        runtimes = _partitioner_runtimes(len(memory))
        sizes = [int(_size_of(node)) for node in all_recomputable_banned_nodes]
        full = _full_bytes(sizes, memory)
        budget = math.floor(Fraction(max_memory) * full)
        _, saved, recomputable = _choose(sizes, runtimes, budget, self.time_limit)
        self.last_plan = Plan(sizes, runtimes, full, budget, saved)
        return saved, recomputable

    def uuid(self) -> str | None:
        """The compile cache's key: all that a plan depends on, besides the graph and the budget."""
        estimator: Any = config.activation_memory_budget_runtime_estimator
        name = (
            estimator if isinstance(estimator, str) else getattr(estimator, "uuid", lambda: None)()
        )
        if name is None:
            return None  # an estimator that cannot be identified turns the cache off
        source = hashlib.sha256(Path(__file__).read_bytes()).hexdigest()[:16]
        return f"pannier {__version__} {source} {name} {self.time_limit}"

    def __getstate__(self) -> dict[str, Any]:
        """PyTorch 2.10 keys its cache on the pickled solver, so the last plan is left out."""
        return {**self.__dict__, "last_plan": None}

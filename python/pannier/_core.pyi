from typing import Final, TypeAlias

# The flags of pannier_rules.
MINIMIZE: Final[int]
EXACT: Final[int]
ONE_PER_GROUP: Final[int]
ALLOW_NEGATIVE: Final[int]
NO_CAPACITY: Final[int]
MIN_WEIGHT: Final[int]
MAX_ITEMS: Final[int]
CUTOFF: Final[int]

PackedCapacity: TypeAlias = tuple[str, bytes, bytes]  # kind, weights, capacity
# Flags, min_weight, cutoff, min_items, max_items, groups, required, excluded, best, capacities.
PackedRules: TypeAlias = tuple[
    int, bytes, bytes, int, int, bytes | None, bytes, bytes, int, tuple[PackedCapacity, ...]
]
# Value kind, values, weight kind, weights, capacity, counts, rules.
# Kinds: q int64, d double, f, t and g decimal.
Packed: TypeAlias = tuple[str, bytes, str, bytes, bytes, bytes | None, PackedRules | None]
Unit: TypeAlias = tuple[int, int, bool]  # radix, exponent, rounded
Totals: TypeAlias = tuple[int, int, float, float]  # value and weight in units, then as doubles
Outcome: TypeAlias = tuple[
    tuple[type[Exception] | None, str, int, list[str]],  # error, message, its group and cause
    str,  # status
    Totals | None,  # of the best selection
    tuple[int, float],  # the bound
    tuple[Unit, Unit],  # of values, and of weights
    tuple[bytes, bytes | None],  # items and counts
    list[tuple[Totals, bytes]],  # runners-up, with their changes
    list[tuple[int, float, Unit, bool]],  # the use of each capacity, and whether it binds
    tuple[bytes, bytes],  # points, and the fine ones if there are any
    float,  # seconds
]

def run(
    problems: tuple[Packed, ...],
    threads: int,
    time_limit: float,
    memory_limit: int,
    gap: float,
    points: int,  # negative to solve; otherwise finds frontiers
    watch_signals: bool,
    /,
) -> list[Outcome]: ...
def decimal(text: str, /) -> bytes | None: ...

# The decimals of at most 15 digits that doubles print as; None if some has more, and no bytes if
# all are whole, and so mean the same either way.
def short_decimals(reals: bytes, /) -> bytes | None: ...
def version() -> str: ...

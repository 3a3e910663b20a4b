"""Costs as callers give them, and as the whole numbers that a search adds up."""

import decimal
import math
from collections.abc import Iterable
from numbers import Real
from typing import Any

from ._checks import shown

MOST = 2**53
# The digits that are kept of the largest cost with a fraction, and the most that are kept of any cost.
_DIGITS, _MOST_DIGITS = 9, 12


def checked(cost: Any) -> float:
    """An int if it is whole, since numpy and pandas give whole numbers as floats."""
    is_inexact = isinstance(cost, (Real, decimal.Decimal)) and not isinstance(cost, int)
    if math.isnan(cost) if is_inexact else not hasattr(cost, "__index__"):
        raise ValueError(f"a cost must be a number, not {shown(cost)}")
    number: Any = cost
    if not -MOST <= number <= MOST:
        raise ValueError(f"a cost must be from {-MOST} to {MOST}")
    return int(number) if number == int(number) else float(number)


def in_units(costs: list[Any]) -> tuple[list[int], int]:
    """Each as a whole number of some decimal place, and that place."""
    fractional = [abs(cost) for cost in costs if type(cost) is float]
    if not fractional:
        return costs, 0
    own, largest = (decimal.Decimal(size).adjusted() + 1 for size in (max(fractional), max(map(abs, costs))))
    places = min(max(min(_DIGITS - own, _MOST_DIGITS - largest), 0), 300)
    scale = 10**places
    return [round(cost * scale) for cost in costs], places


def total(costs: Iterable[float]) -> float:
    costs = list(costs)
    return math.fsum(costs) if float in map(type, costs) else sum(costs)

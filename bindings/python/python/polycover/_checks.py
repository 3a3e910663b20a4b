"""Checks of what callers give. Every fault is a ValueError."""

import operator
import reprlib
from collections.abc import Iterable
from typing import Any


def shown(value: object) -> str:
    return reprlib.repr(value)


def whole(value: Any, what: str, least: int, most: int) -> int:
    """Takes a float too if it is whole, since numpy and pandas give those."""
    try:
        number = int(value) if isinstance(value, float) and value.is_integer() else operator.index(value)
    except TypeError:
        raise ValueError(f"{what} must be a whole number, not {shown(value)}") from None
    if not least <= number <= most:
        raise ValueError(f"{what} must be from {least} to {most}")
    return number


def listed(values: Any, what: str) -> list[Any]:
    """A text is refused, since it could mean one value or a value for each letter."""
    if isinstance(values, (str, bytes)) or not isinstance(values, Iterable):
        raise ValueError(f"{what} must be a list or another collection, not {shown(values)}")
    try:
        return list(values)
    except TypeError as error:
        raise ValueError(f"{what} must be a list or another collection: {error}") from error


def text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{what} must be a str, not {shown(value)}")
    return value

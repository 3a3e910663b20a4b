"""The keywords that every search takes."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from numbers import Real
from typing import Any, NamedTuple, TypedDict

from ._checks import listed, shown, text, whole

MOST = 2**64 - 1


class Progress(NamedTuple):
    """How far a long run has got. Times are in seconds, and what is not known is None."""

    elapsed: float
    share: float | None
    remaining: float | None
    solutions: int
    best_cost: float | None
    lower_bound: float | None


class Settings(TypedDict, total=False):
    strategy: str
    symmetry: bool
    separable: bool
    threads: int | None
    time_limit: float | timedelta | None
    tick_limit: int | None
    memory_limit: int | None
    force: Iterable[Any]
    exclude: Iterable[Any]
    progress: Callable[[Progress], object] | None


_DEFAULTS: dict[str, object] = {
    "distinct": None,
    "strategy": "auto",
    "symmetry": True,
    "threads": 0,
    "time_limit": None,
    "tick_limit": None,
    "memory_limit": None,
    "force": (),
    "exclude": (),
    "seed": None,
    "checkpoint": None,
    "separable": False,
    "wants_progress": False,
}


def for_native(given: Mapping[str, Any], position: Callable[[Any], int]) -> dict[str, object]:
    """Checked, and with every key. `position` finds an option by its name."""
    native = _DEFAULTS.copy()
    for key, value in given.items():
        if value is None:
            continue
        if key == "progress":
            if not callable(value):
                raise ValueError(f"progress must be a function, not {shown(value)}")
            native["wants_progress"] = True
        elif key in ("force", "exclude"):
            native[key] = [position(name) for name in listed(value, key)]
        else:
            native[key] = _CHECKS[key](value)
    return native


def _distinct(value: object) -> str | None:
    if not isinstance(value, (bool, str)) or value not in (False, True, "all", "rotations"):
        raise ValueError(f'distinct must be True, False or "rotations", not {shown(value)}')
    return "rotations" if value == "rotations" else "all" if value else None


def _seconds(value: object) -> float:
    seconds = value.total_seconds() if isinstance(value, timedelta) else value
    if not isinstance(seconds, Real) or not float(seconds) >= 0:
        raise ValueError(f"time_limit must be a number of seconds from 0, not {shown(value)}")
    return float(seconds)


def _path(value: object) -> str:
    if not isinstance(value, (str, os.PathLike)):
        raise ValueError(f"checkpoint must be a path, not {shown(value)}")
    return os.fsdecode(value)


_CHECKS: dict[str, Callable[[Any], object]] = {
    "distinct": _distinct,
    "strategy": lambda value: text(value, "strategy"),
    "symmetry": bool,
    "separable": bool,
    "threads": lambda value: whole(value, "threads", 1, 1024),
    "time_limit": _seconds,
    "tick_limit": lambda value: whole(value, "tick_limit", 0, MOST),
    "memory_limit": lambda value: whole(value, "memory_limit, in bytes,", 1, MOST),
    "seed": lambda value: whole(value, "seed", 0, MOST),
    "checkpoint": _path,
}

"""Models whose items and names are the caller's own objects."""

from __future__ import annotations

import itertools
import math
import os
import threading
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from . import _costs, _matrix, _native
from ._checks import listed, shown, whole
from ._problem import Problem
from ._solutions import Solution

Bounds = Mapping[Any, int | tuple[int, int | None]]
Costs = Mapping[Any, float] | Iterable[float]
Option = Iterable[Any] | Mapping[Any, Any]
_MOST_BOUND = 2**32 - 1
_PICKLE_VERSION = 2

# Guards every model's changes. A fork waits for it, since a child has no thread that would release it.
_LOCK = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_LOCK.acquire, after_in_parent=_LOCK.release, after_in_child=_LOCK.release)


class Model(Problem[Solution]):
    """Items, which are any hashable values, and options that cover them.

    A primary item is covered exactly once, or as often as its `bounds` say: a number, or the fewest and the most
    times, of which None is no limit. A secondary item is covered at most once, or by any number of options that give
    it the same colour.
    """

    _kind = Solution

    def __init__(
        self,
        primary: Iterable[Hashable] = (),
        secondary: Iterable[Hashable] = (),
        bounds: Bounds | None = None,
    ) -> None:
        primary = listed(primary, "primary")
        self._declare(primary + listed(secondary, "secondary"), [(1, 1)] * len(primary), bounds)

    def _declare(self, items: list[Any], ranges: list[tuple[int, int] | None], bounds: Bounds | None) -> None:
        """Items past the end of `ranges` are secondary."""
        self._items = items
        self._numbers = _numbered(items)
        self._ranges = ranges + [None] * (len(items) - len(ranges))
        if bounds is not None and not isinstance(bounds, Mapping):
            raise ValueError(f"bounds must be a dict from items to pairs, not {shown(bounds)}")
        for item, bound in (bounds or {}).items():
            if item not in self._numbers or self._ranges[self._numbers[item]] is None:
                raise ValueError(f"{shown(item)} has bounds, but is no primary item")
            self._ranges[self._numbers[item]] = _range(item, bound)
        self._builder = _native.Builder(list(zip(_labels(items), self._ranges, strict=True)))
        self._colours: dict[Hashable, str] = {}
        self._names: list[Any] = []
        self._costs: list[float] = []
        # These two are made when they are needed, and dropped when an option is added.
        self._built: _native.Problem | None = None
        self._positions: dict[Any, list[int]] | None = None

    def add(
        self,
        items: Option = (),
        colours: Mapping[Any, Hashable] | None = None,
        cost: float = 0,
        name: Any = None,
        *,
        weights: Mapping[Any, int] | None = None,
    ) -> Any:
        """Adds an option that covers `items`, and gives the secondary items in `colours` theirs.

        `items` may also be a dict from each item to its colour or None. The option covers each primary item in
        `weights` so many times. Returns the name, which is the option's position unless one is given.
        """
        if type(items) is not list and type(items) is not tuple:
            if isinstance(items, Mapping) and colours is None:
                colours = items
                items = ()
            items = listed(items, "an option")
        if type(cost) is not int or not -_costs.MOST <= cost <= _costs.MOST:
            cost = _costs.checked(cost)
        with _LOCK:
            numbers = self._numbers_of(items)
            painted = self._paint(numbers, colours) if colours is not None else ()
            weighed = self._weigh(numbers, weights) if weights is not None else ()
            self._builder.add(numbers, painted, weighed)
            self._costs.append(cost)
            self._names.append(len(self._names) if name is None else name)
            self._built = self._positions = None
            return self._names[-1]

    def _numbers_of(self, items: Iterable[Any]) -> list[int]:
        try:
            return list(map(self._numbers.__getitem__, items))
        except KeyError as error:
            raise ValueError(f"item {shown(error.args[0])} is not declared") from None
        except TypeError as error:
            raise ValueError(f"an item must be hashable: {error}") from None

    def _paint(self, numbers: list[int], colours: Mapping[Any, Hashable]) -> list[tuple[int, str]]:
        """An item whose colour is None joins `numbers`, and one that has a colour leaves them."""
        if not isinstance(colours, Mapping):
            raise ValueError(f"colours must be a dict from items to colours, not {shown(colours)}")
        painted = []
        for number, colour in zip(self._numbers_of(colours), colours.values(), strict=True):
            if number in numbers:
                numbers.remove(number)
            if colour is None:
                numbers.append(number)
                continue
            if self._ranges[number] is not None and isinstance(colour, int):
                raise ValueError(
                    f"item {shown(self._items[number])} is primary, and only secondary items take a colour; "
                    "a weight goes in `add(weights=...)`"
                )
            try:
                painted.append((number, self._colours.setdefault(colour, str(len(self._colours)))))
            except TypeError as error:
                raise ValueError(f"a colour must be hashable: {error}") from None
        return painted

    def _weigh(self, numbers: list[int], weights: Mapping[Any, int]) -> list[tuple[int, int]]:
        """An item that has a weight joins `numbers`."""
        if not hasattr(weights, "items"):
            raise ValueError(f"weights must be a dict from items to whole numbers, not {shown(weights)}")
        weighed = []
        for item, weight in weights.items():
            (number,) = self._numbers_of([item])
            if self._ranges[number] is None:
                raise ValueError(f"item {shown(item)} is secondary, and only primary items take a weight")
            weighed.append((number, whole(weight, f"the weight of item {shown(item)}", 1, _MOST_BOUND)))
        listed_already = set(numbers)
        numbers.extend(number for number, _ in weighed if number not in listed_already)
        return weighed

    @classmethod
    def from_options(
        cls,
        options: Mapping[Any, Option] | Iterable[Option],
        *,
        primary: Iterable[Hashable] | None = None,
        secondary: Iterable[Hashable] = (),
        bounds: Bounds | None = None,
        costs: Costs | None = None,
    ) -> Model:
        """From a dict of options by name, or a list of them. Each is a collection of items, or a dict as for `add`.

        Unless `primary` is given, it is every item that an option has and that is not secondary. `costs` are in the
        options' order, or by name. A Series of costs is matched to a Series of options by label.
        """
        names = list(options) if isinstance(options, Mapping) else None
        rows: list[Any] = (
            list(options.values()) if isinstance(options, Mapping) else listed(options, "options")
        )
        if not set(map(type, rows)) <= {list, tuple, set, frozenset}:
            rows = [row if isinstance(row, Mapping) else listed(row, "an option") for row in rows]
        secondary = listed(secondary, "secondary")
        flat = list(itertools.chain.from_iterable(rows))
        if primary is None:
            try:
                primary = list(itertools.filterfalse(set(secondary).__contains__, dict.fromkeys(flat)))
            except TypeError as error:
                raise ValueError(f"an item must be hashable: {error}") from None
            _check_inferred(primary, secondary, bounds)
        if _is_series(options) and _is_series(costs):
            costs = _by_label(options, costs)
        model = cls(primary, secondary, bounds)
        if any(issubclass(kind, Mapping) for kind in set(map(type, rows))):
            for row in rows:
                model.add(row)
        else:
            model._builder.add_rows(model._numbers_of(flat), list(map(len, rows)), ())
        return model._finish(names, len(rows), costs)

    @classmethod
    def from_matrix(
        cls,
        matrix: Any,
        *,
        secondary: Iterable[Hashable] = (),
        bounds: Bounds | None = None,
        costs: Costs | None = None,
    ) -> Model:
        """From rows of whole numbers: lists, a numpy array, a scipy.sparse matrix or a pandas DataFrame.

        Each row is an option and each column an item. Both go by position, or by a DataFrame's labels. A cell above 1
        is a weight.
        """
        rows = _matrix.read(matrix)
        optional = _numbered(listed(secondary, "secondary"))
        for item in optional.keys() - set(rows.columns):
            raise ValueError(f"the matrix has no column {shown(item)}")
        model = cls.__new__(cls)
        model._declare(rows.columns, [None if item in optional else (1, 1) for item in rows.columns], bounds)
        model._builder.add_rows(rows.filled, rows.lengths, rows.weights)
        return model._finish(rows.names, len(rows.lengths), costs)

    def _finish(self, names: list[Any] | None, count: int, costs: Costs | None) -> Model:
        self._names = list(range(count)) if names is None else names
        self._costs = [0] * count
        if costs is None:
            return self
        if _is_series(costs):
            labels = [label for label, _ in costs.items()]  # type: ignore[union-attr]
            if labels == self._names:
                costs = list(costs)
            elif names is None:
                raise ValueError(
                    "the labels of the Series of costs are not the options' positions; pass `list(costs)` if it is in "
                    "the options' order, or the options as a Series or a dict with the same labels"
                )
        if hasattr(costs, "items"):
            ordered: list[Any] = [0] * count
            for name, cost in costs.items():
                ordered[self._position(name)] = cost
        else:
            ordered = listed(costs, "costs")
        if len(ordered) != count:
            raise ValueError(f"there are {len(ordered)} costs for {count} options")
        is_plain = set(map(type, ordered)) <= {int} and max(map(abs, ordered), default=0) <= _costs.MOST
        self._costs = ordered if is_plain else list(map(_costs.checked, ordered))
        return self

    def option(self, name: Any) -> dict[Any, Any]:
        colours = list(self._colours)
        entries = self._compiled().option(self._position(name))
        return {self._items[item]: colour and colours[int(colour)] for item, colour in entries}

    def _item(self, number: int) -> Any:
        return self._items[number]

    def _cost(self, solution: Solution) -> float:
        return _costs.total(map(self._costs.__getitem__, solution.positions))

    def _compiled(self) -> _native.Problem:
        with _LOCK:
            if self._built is None:
                self._built = self._builder.build(*_costs.in_units(self._costs if any(self._costs) else []))
            return self._built

    def _position(self, name: Any) -> int:
        with _LOCK:
            try:
                if self._positions is None:
                    positions: dict[Any, list[int]] = {}
                    for position, own in enumerate(self._names):
                        positions.setdefault(own, []).append(position)
                    self._positions = positions
                found = self._positions.get(name, [])
            except TypeError:
                found = [position for position, own in enumerate(self._names) if own is name or own == name]
        if len(found) != 1:
            raise ValueError(f"{len(found) or 'no'} options have the name {shown(name)}")
        return found[0]

    def __repr__(self) -> str:
        secondary = self._ranges.count(None)
        return (
            f"<Model primary={len(self._items) - secondary} secondary={secondary} options={len(self._names)}>"
        )

    def __getstate__(self) -> tuple[Any, ...]:
        with _LOCK:
            native, positions = self._compiled(), range(len(self._names))
            options = list(zip(map(native.option, positions), self._costs, strict=True))
            weights = {position: own for position in positions if (own := native.weights(position))}
            return (
                _PICKLE_VERSION,
                self._items,
                self._ranges,
                dict(self._colours),
                list(self._names),
                options,
                weights,
            )

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        if state[0] > _PICKLE_VERSION:
            raise ValueError("this model was pickled by a later release of polycover")
        version, items, ranges, colours, names, options = state[:6]
        weights = state[6] if version > 1 else {}
        self._declare(items, ranges, None)
        self._colours, self._names = colours, names
        self._costs = [cost for _, cost in options]
        for position, (entries, _) in enumerate(options):
            plain = [item for item, colour in entries if colour is None]
            self._builder.add(
                plain, [entry for entry in entries if entry[1] is not None], weights.get(position, ())
            )


def _check_inferred(primary: list[Any], secondary: list[Any], bounds: Bounds | None) -> None:
    """Refuses the slips that would pass for further primary items."""
    colourable = set(map(str, secondary))
    for item in primary if colourable else ():
        if isinstance(item, str) and ":" in item:
            for name, _, colour in (item.partition(":"), item.rpartition(":")):
                if name in colourable:
                    raise ValueError(
                        f"{shown(item)} would be an item of its own; to colour {shown(name)}, give the option as a "
                        f"dict with {shown(name)}: {shown(colour)}, or else list the item in `primary`"
                    )
    for item in bounds.keys() - {*primary, *secondary} if isinstance(bounds, Mapping) else ():
        raise ValueError(
            f"{shown(item)} has bounds, but no option covers it; if that is meant, list it in `primary`"
        )


def _is_series(values: object) -> bool:
    return hasattr(values, "items") and not isinstance(values, Mapping)


def _by_label(options: Any, costs: Any) -> list[Any]:
    """The costs in the options' order."""
    if list(options.index) == list(costs.index):
        return list(costs)
    by_label = dict(costs.items())
    if len(by_label) < len(costs):
        raise ValueError("the Series of costs has a label twice, so it cannot be matched to the options")
    try:
        return [by_label[label] for label in options.index]
    except KeyError as error:
        raise ValueError(f"there is no cost with the label {shown(error.args[0])}") from None


def _numbered(items: list[Any]) -> dict[Any, int]:
    try:
        numbers = dict(zip(items, range(len(items)), strict=True))
    except TypeError as error:
        raise ValueError(f"an item must be hashable: {error}") from None
    if len(numbers) < len(items):
        twice = next(item for number, item in enumerate(items) if numbers[item] != number)
        raise ValueError(f"item {shown(twice)} is declared twice")
    return numbers


def _labels(items: list[Any]) -> list[str]:
    """Their names in messages and exports, which must differ and be Unicode."""
    labels = [item if type(item) is str and item.isprintable() else ascii(item) for item in items]
    if len(set(labels)) < len(labels):
        return [f"{label}#{number}" for number, label in enumerate(labels)]
    return labels


def _range(item: object, bound: Any) -> tuple[int, int]:
    what = f"a bound of item {shown(item)}"
    ends = list(bound) if isinstance(bound, (tuple, list)) else [bound, bound]
    if len(ends) != 2:
        raise ValueError(f"the bounds of item {shown(item)} must be a number or a pair, not {shown(bound)}")
    top = _MOST_BOUND if ends[1] is None or ends[1] == math.inf else whole(ends[1], what, 0, _MOST_BOUND)
    return whole(ends[0], what, 0, _MOST_BOUND), top

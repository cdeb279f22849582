"""Checked arguments of each column kind, and the shapes of their labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import (
    Integers,
    Style,
    Unsigned,
    bitmaps,
    integers,
    narrowest,
    number,
    require_shape,
    rule_text,
    style_name,
    words,
)
from ._results import Boards, Checks, WinningMoves

MOST_MOVES = 2**32 - 1
LARGEST_SIGNED = 2**63 - 1
# The shape of a move in a custom game, which is the only kind that is signed.
CHOICE = (7,)


@dataclass
class Asked:
    # The proto's `Outputs`.
    outputs: dict[str, int | str]
    checks: tuple[int, NDArray[np.uint8]] | None = None


@dataclass
class Columns:
    engine: _native.Engine
    queries: tuple[Any, Any]
    shape: tuple[int, ...]
    # The shape of one move.
    move: tuple[int, ...] = ()

    def values(self) -> Unsigned:
        return self._label(Asked({"values": True}))["values"].reshape(self.shape)

    def winners(self) -> NDArray[np.bool_]:
        bits = self._label(Asked({"winners": True}))["winners"]
        return np.unpackbits(bits, count=prod(self.shape)).view(np.bool_).reshape(self.shape)

    def best_moves(self, style: Style) -> NDArray[Any]:
        moves = self._label(Asked({"best_moves": True, "style": style_name(style)}))["best_moves"]
        return self._moves(moves).reshape(self.shape + self.move)

    def winning_moves(self, max_moves: int | None) -> WinningMoves:
        most = MOST_MOVES if max_moves is None else number("max_moves", max_moves, MOST_MOVES)
        labels = self._label(Asked({"max_winning_moves": most}))
        counts, moves = (
            labels["counts"].reshape(self.shape),
            self._moves(labels["moves"]).reshape(-1, *self.move),
        )
        return WinningMoves(counts, moves, None if max_moves is None else most)

    def check_moves(self, moves: Integers) -> Checks:
        if self.move == CHOICE:
            array = integers("moves", moves, LARGEST_SIGNED, ~LARGEST_SIGNED).astype("<i8")
        else:
            array = narrowest(integers("moves", moves))
        require_shape("moves", array, self.shape + self.move, "one move for each game")
        array = array.reshape(-1)
        labels = self._label(Asked({}, checks=(array.itemsize, array.view(np.uint8))))
        return Checks(
            labels["verdicts"].reshape(self.shape), labels["values_after"].reshape(self.shape)
        )

    def _moves(self, numbers: NDArray[Any]) -> NDArray[Any]:
        return numbers.view("<i8") if self.move == CHOICE else numbers

    def _label(self, asked: Asked) -> dict[str, NDArray[Any]]:
        return self.engine.label(self.queries, asked)


def duels(engine: _native.Engine, n: Integers) -> Columns:
    array = integers("n", n)
    return Columns(engine, ("digits_duel", words(array)), array.shape)


def heaps(engine: _native.Engine, rule: str, sizes: Integers) -> Columns:
    kind, array = f"heap:{rule_text(rule)}", integers("sizes", sizes)
    return Columns(engine, (kind, words(array)), array.shape, (2,))


def custom(engine: _native.Engine, rule: str, positions: Integers) -> Columns:
    text, array = rule_text(rule), integers("positions", positions, LARGEST_SIGNED)
    shape, parameters = (array.shape[:-1], array.shape[-1]) if array.ndim > 1 else (array.shape, 1)
    return Columns(engine, ((text, parameters), words(array)[0]), shape, CHOICE)


def coins(
    engine: _native.Engine, axes: Sequence[str], head_counts: Integers, heads: Integers
) -> Columns:
    if isinstance(axes, str) or not all(isinstance(axis, str) for axis in axes):
        raise TypeError(f"axes is {axes!r} and must be a list of strings")
    counts, coordinates = integers("head_counts", head_counts), integers("heads", heads)
    if coordinates.ndim != 1:
        require_shape(
            "heads",
            coordinates,
            (coordinates.size // max(len(axes), 1), len(axes)),
            "one row a coin",
        )
    # A value can be wider than any coordinate.
    wide = [np.require(array, np.uint64, ["C", "A"]).reshape(-1) for array in (counts, coordinates)]
    return Columns(engine, (list(axes), wide), counts.shape)


def products(engine: _native.Engine, a: Integers, b: Integers) -> Columns:
    first, second = integers("a", a), integers("b", b)
    require_shape("b", second, first.shape, "as a has")
    return Columns(engine, ("nim_product", words(first, second)), first.shape)


def grids(engine: _native.Engine, boards: Integers, max_rows: int, max_cols: int) -> Columns:
    limits = number("max_rows", max_rows), number("max_cols", max_cols)
    (count, rows, cols), bits = bitmaps(boards)
    return Columns(engine, ((rows, cols, *limits), bits), (count,), (4,))


def listed(engine: _native.Engine, boards: Boards) -> Columns:
    if not isinstance(boards, Boards):
        raise TypeError("boards must be a grundy.Boards; for arrays of LEDs, use the grid_ methods")
    counts, rows, cols, *limits = map(integers, Boards._fields, boards)
    limits = [np.broadcast_to(limit, counts.size) if limit.ndim == 0 else limit for limit in limits]
    arrays = [counts, rows, cols, *limits]
    for name, array in zip(Boards._fields, arrays, strict=True):
        require_shape(name, array, (array.size,), "which is flat")
    return Columns(engine, ("rectoggle", words(*arrays)), (counts.size,), (4,))

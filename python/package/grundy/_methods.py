from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _columns, _native
from ._arguments import Integers, Unsigned, number
from ._results import Boards, Checks, WinningMoves
from ._samples import Samples


class Methods(Samples, ABC):
    """What `Oracle` and `Client` can both do. They give the same answers.

    An argument can be any array, list or data-frame column of whole numbers. A bad entry raises
    `ValueError` with its index, and a query that has no answer raises `Refused`.
    """

    @property
    @abstractmethod
    def _engine(self) -> _native.Engine: ...

    def grid_values(self, boards: Integers, *, max_rows: int, max_cols: int) -> Unsigned:
        """The Grundy value of each Rectoggle board.

        `boards` has the shape (count, rows, columns), and holds bool, or 0 and 1.
        """
        return _columns.grids(self._engine, boards, max_rows, max_cols).values()

    def grid_winners(self, boards: Integers, *, max_rows: int, max_cols: int) -> NDArray[np.bool_]:
        """For each game, whether the player to move wins."""
        return _columns.grids(self._engine, boards, max_rows, max_cols).winners()

    def grid_best_moves(self, boards: Integers, *, max_rows: int, max_cols: int) -> Unsigned:
        """For each game a winning move, or else one that changes least.

        A move is top, left, bottom and right. A finished game has 1, 1, 0, 0.
        """
        return _columns.grids(self._engine, boards, max_rows, max_cols).best_moves()

    def grid_winning_moves(
        self, boards: Integers, *, max_rows: int, max_cols: int, max_moves: int | None = None
    ) -> WinningMoves:
        """Counts the winning moves of each game, and lists them: all, or at most `max_moves`."""
        return _columns.grids(self._engine, boards, max_rows, max_cols).winning_moves(max_moves)

    def grid_check_moves(
        self, boards: Integers, moves: Integers, *, max_rows: int, max_cols: int
    ) -> Checks:
        """Judges one move in each game. `moves` has the shape of `grid_best_moves`."""
        return _columns.grids(self._engine, boards, max_rows, max_cols).check_moves(moves)

    def board_values(self, boards: Boards) -> Unsigned:
        """The Grundy value of each Rectoggle board with listed LEDs."""
        return _columns.listed(self._engine, boards).values()

    def board_winners(self, boards: Boards) -> NDArray[np.bool_]:
        """For each game, whether the player to move wins."""
        return _columns.listed(self._engine, boards).winners()

    def board_best_moves(self, boards: Boards) -> Unsigned:
        """For each game a winning move, or else one that changes least.

        A move is top, left, bottom and right. A finished game has 1, 1, 0, 0.
        """
        return _columns.listed(self._engine, boards).best_moves()

    def board_winning_moves(self, boards: Boards, *, max_moves: int | None = None) -> WinningMoves:
        """Counts the winning moves of each game, and lists them: all, or at most `max_moves`."""
        return _columns.listed(self._engine, boards).winning_moves(max_moves)

    def board_check_moves(self, boards: Boards, moves: Integers) -> Checks:
        """Judges one move in each game. `moves` has the shape of `board_best_moves`."""
        return _columns.listed(self._engine, boards).check_moves(moves)

    def digits_duel(self, n: Integers) -> Unsigned:
        """The Grundy value of each Digits Duel, in the shape of `n`."""
        return _columns.duels(self._engine, n).values()

    def digits_duel_winners(self, n: Integers) -> NDArray[np.bool_]:
        """For each game, whether the player to move wins."""
        return _columns.duels(self._engine, n).winners()

    def digits_duel_best_moves(self, n: Integers) -> Unsigned:
        """For each game a winning move, or else one that changes least.

        A move is how many numbers go. A finished game has 0.
        """
        return _columns.duels(self._engine, n).best_moves()

    def digits_duel_winning_moves(
        self, n: Integers, *, max_moves: int | None = None
    ) -> WinningMoves:
        """Counts the winning moves of each game, and lists them: all, or at most `max_moves`."""
        return _columns.duels(self._engine, n).winning_moves(max_moves)

    def digits_duel_check_moves(self, n: Integers, moves: Integers) -> Checks:
        """Judges one move in each game. `moves` has the shape of `digits_duel_best_moves`."""
        return _columns.duels(self._engine, n).check_moves(moves)

    def heap_values(self, rule: str, sizes: Integers) -> Unsigned:
        """The Grundy value of each heap, under a rule such as "kayles" or "take:1,3,4"."""
        return _columns.heaps(self._engine, rule, sizes).values()

    def heap_winners(self, rule: str, sizes: Integers) -> NDArray[np.bool_]:
        """For each game, whether the player to move wins."""
        return _columns.heaps(self._engine, rule, sizes).winners()

    def heap_best_moves(self, rule: str, sizes: Integers) -> Unsigned:
        """For each game a winning move, or else one that changes least.

        A move is how many tokens go, and the part that is split off or else 0.
        A finished game has 0, 0.
        """
        return _columns.heaps(self._engine, rule, sizes).best_moves()

    def heap_winning_moves(
        self, rule: str, sizes: Integers, *, max_moves: int | None = None
    ) -> WinningMoves:
        """Counts the winning moves of each game, and lists them: all, or at most `max_moves`."""
        return _columns.heaps(self._engine, rule, sizes).winning_moves(max_moves)

    def heap_check_moves(self, rule: str, sizes: Integers, moves: Integers) -> Checks:
        """Judges one move in each game. `moves` has the shape of `heap_best_moves`."""
        return _columns.heaps(self._engine, rule, sizes).check_moves(moves)

    def coin_values(self, axes: Sequence[str], head_counts: Integers, heads: Integers) -> Unsigned:
        """The Grundy value of each coin-turning position, as uint64.

        Position i owns the next `head_counts[i]` rows of `heads`, which has a column for each axis.
        """
        return _columns.coins(self._engine, axes, head_counts, heads).values()

    def nim_product(self, a: Integers, b: Integers) -> Unsigned:
        """The nim product of each pair. `a` and `b` have one shape."""
        return _columns.products(self._engine, a, b).values()

    def evaluate(
        self, query: dict[str, Any], *, moves: bool = False, max_winning_moves: int | None = None
    ) -> dict[str, Any]:
        """Answers any one query. Both are dicts shaped as the proto's messages, with int numbers.

        >>> import grundy
        >>> grundy.Oracle().evaluate({"digits_duel": {"n": 4}}, moves=True)
        {'evaluation': {'winner': 'WINNER_FIRST', 'grundy': 1, 'best_move': {'remove': 2}}}

        `moves` adds a best move. `max_winning_moves` counts the winning moves and lists at most
        that many. A query that has no answer gets a dict with the key "refusal".

        The query can also be whatever `grundy eval` reads as one, such as a parsed line of
        `grundy sample`.
        """
        return self._evaluate([_native.Query(query, "query")], moves, max_winning_moves)[0]

    def evaluate_batch(
        self,
        queries: Iterable[dict[str, Any]],
        *,
        moves: bool = False,
        max_winning_moves: int | None = None,
    ) -> list[dict[str, Any]]:
        """Answers each query as `evaluate` does, in order."""
        built = [_native.Query(query, f"queries[{at}]") for at, query in enumerate(queries)]
        return self._evaluate(built, moves, max_winning_moves)

    def _evaluate(
        self, queries: list[_native.Query], moves: bool, most: int | None
    ) -> list[dict[str, Any]]:
        if most is not None:
            most = number("max_winning_moves", most, _columns.MOST_MOVES)
        answers = self._engine.evaluate(queries, moves, most)
        return [answers.take() for _ in queries]

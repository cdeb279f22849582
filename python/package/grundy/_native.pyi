from collections.abc import Sequence
from typing import Any, Self, final

import numpy as np
from numpy.typing import NDArray

from ._columns import Asked
from ._engines import File, Settings

__all__ = ["VERSION", "Answers", "Engine", "Query", "Sampler"]

VERSION: str

@final
class Query:
    def __new__(cls, value: dict[str, Any], name: str) -> Self: ...

@final
class Answers:
    def take(self) -> dict[str, Any]: ...

@final
class Engine:
    @staticmethod
    def local(tables: File | None, max_work: int | None) -> Engine: ...
    @staticmethod
    def connect(settings: Settings) -> Engine: ...
    def label(self, queries: tuple[Any, Any], asked: Asked) -> dict[str, NDArray[Any]]: ...
    def evaluate(
        self, queries: list[Query], moves: bool, max_winning_moves: int | None
    ) -> Answers: ...

@final
class Sampler:
    def __new__(cls, count: int, seed: int, losing_share: float) -> Self: ...
    def duels(self, n: tuple[int, int]) -> NDArray[np.uint64]: ...
    def grids(self, shape: tuple[int, int, int, int]) -> NDArray[np.uint8]: ...
    def boards(
        self, grid: tuple[int, int], ranges: Sequence[tuple[int, int]]
    ) -> list[NDArray[np.uint64]]: ...

from array import array
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias, TypeVar, final

import numpy as np
from numpy.typing import NDArray

FREE: int
TIMED: int
UNTIMED: int
FINENESS_OF_WEIGHTS: int
VARIABLES: dict[str, tuple[int, int]]

_Name = TypeVar("_Name")
_Production: TypeAlias = tuple[int, int, int, int, int]
_Costs: TypeAlias = Sequence[float] | None

@final
class JoinWeights:
    def __new__(cls, templates: list[list[str]], weights: array[int], usual: int) -> JoinWeights: ...

@final
class Joins:
    def __new__(
        cls,
        model: JoinWeights,
        tokens: list[tuple[int, int, int]],
        pairs: list[list[tuple[int, int]]],
        edges: list[tuple[int, int]],
    ) -> Joins: ...

@final
class Tables:
    def __init__(
        self, spans: list[int], entries: list[_Production], states: int, moves: list[_Production]
    ) -> None: ...
    def described(self) -> tuple[list[int], list[_Production], int, list[_Production]]: ...

@final
class Chart:
    def __new__(
        cls,
        tables: Tables,
        costs: array[float] | NDArray[np.float64],
        words: list[list[tuple[int, float]]],
        charges: Mapping[int, tuple[_Costs, _Costs, _Costs]] | None = None,
        joins: Joins | None = None,
        brackets: list[tuple[int, int, float]] | None = None,
        per_bit: float = 0,
    ) -> Chart: ...
    @property
    def cost(self) -> float: ...
    def derive(self, forced: list[int]) -> list[int]: ...
    def detours(self, forced: list[int]) -> tuple[list[int], list[tuple[int, int, float]]]: ...
    def sample(self, random: Callable[[], float]) -> list[int]: ...
    def expect(
        self,
        names: dict[int, _Name] | None = None,
        least: float = 0.0,
        join_counts: NDArray[np.float64] | None = None,
        among: list[tuple[_Name, int, int]] | None = None,
    ) -> tuple[array[float], dict[int, array[float]], dict[tuple[_Name, int, int], float]]: ...
    def arrivals(self, states: list[int]) -> list[list[float]]: ...

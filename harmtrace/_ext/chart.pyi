from array import array
from collections.abc import Collection, Sequence
from typing import TypeAlias, final

COST_LIMIT: int
FREE: int
TIMED: int
UNTIMED: int
FINENESS_OF_WEIGHTS: int
VARIABLES: dict[str, tuple[int, int]]

_Production: TypeAlias = tuple[int, int, int, int, int, int]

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
    def places(self, start: int, stop: int) -> array[int]: ...

@final
class Tables:
    def __init__(
        self, spans: list[int], entries: list[_Production], states: int, moves: list[_Production]
    ) -> None: ...

@final
class Chart:
    def __new__(
        cls,
        tables: Tables,
        words: list[list[tuple[int, int]]],
        charges: dict[int, Sequence[int]] | None = None,
        joins: Joins | None = None,
        bans: dict[int, Collection[int]] | None = None,
    ) -> Chart: ...
    @property
    def cost(self) -> int: ...
    def derive(self, forced: list[int]) -> list[int]: ...
    def detours(self, forced: list[int]) -> tuple[list[int], list[tuple[int, int, int]]]: ...

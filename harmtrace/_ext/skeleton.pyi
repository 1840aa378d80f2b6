from array import array
from typing import TypeAlias, final

PLUMBING: int
BRANCH: int
READ: int
INSERTED: int

_Numbers: TypeAlias = list[int]
_Nodes: TypeAlias = tuple[
    _Numbers, _Numbers, _Numbers, _Numbers, _Numbers, _Numbers, _Numbers, _Numbers, _Numbers
]

def spelt(events: list[int], starts: array[int], choices: array[int]) -> list[int]: ...

@final
class Plan:
    def __new__(
        cls, firsts: list[int], productions: list[tuple[int, int, list[tuple[int, int]]]]
    ) -> Plan: ...
    def follow(
        self, start: int, choices: list[int]
    ) -> tuple[_Numbers, list[int | None], _Numbers, _Nodes]: ...

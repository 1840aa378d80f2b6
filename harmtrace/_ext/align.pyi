from typing import final

import numpy as np
from numpy.typing import NDArray

_Codes = NDArray[np.int32]
_Places = NDArray[np.int64]
_Sequences = tuple[_Codes, _Places] | tuple[_Codes, _Places, _Places]

BACKENDS: tuple[str, ...]

@final
class Aligner:
    def __new__(cls, table: NDArray[np.int8], gap: int, last_cell: bool, backend: str) -> Aligner: ...
    def cancel(self) -> None: ...
    def scores(
        self, queries: _Sequences, targets: _Sequences, groups: NDArray[np.intp] | None = None
    ) -> NDArray[np.int64]: ...
    def trace(
        self, query: NDArray[np.int32], target: NDArray[np.int32]
    ) -> tuple[int, list[tuple[int | None, int | None]]]: ...

def sums(sequences: _Sequences, values: NDArray[np.int8]) -> NDArray[np.int64]: ...

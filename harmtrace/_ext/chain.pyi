from array import array

import numpy as np
from numpy.typing import NDArray

def scores(
    weights: array[int],
    blend: int,
    before: array[int],
    positions: list[int],
    rows: list[int],
    anchors: list[int],
    strengths: list[float],
    kept: float = ...,
) -> array[int]: ...
def expect(
    odds: NDArray[np.float64],
    moves: NDArray[np.float64],
    changes: NDArray[np.float64],
    stops: NDArray[np.intc],
) -> array[float]: ...
def totals(scored: array[int]) -> list[int]: ...
def likeliest(surprises: array[int]) -> list[int]: ...
def pooled(surprises: array[int], groups: list[int], turns: list[int]) -> array[int]: ...
def surprises(scored: array[int], moves: list[int], changes: list[int]) -> array[int]: ...

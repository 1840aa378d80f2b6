from array import array

def scores(
    weights: array[int],
    blend: int,
    before: array[int],
    positions: list[int],
    rows: list[int],
    anchors: list[int],
    strengths: list[float],
) -> array[int]: ...
def totals(scored: array[int]) -> list[int]: ...
def likeliest(surprises: array[int]) -> list[int]: ...
def surprises(scored: array[int], moves: list[int], changes: list[int]) -> array[int]: ...

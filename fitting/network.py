"""Trains the network of `harmtrace.compose.neighbours`, with dropout and AdamW."""

import numpy as np
from scipy import sparse, special

from harmtrace.compose.neighbours import (
    CODES,
    INPUTS,
    LENGTH,
    PLACE,
    REACH,
    ROOT,
    SONORITY,
    STEP,
    UNKNOWN,
    Codes,
    Floats,
    inputs,
)

WIDTH, EPOCHS, BATCH = 128, 20, 512
RATE, DECAY, DROPOUT = 0.006, 0.08, 0.1
# The shares of windows that are cut short, as typed passages are, or have more gaps.
PASSAGE, OPEN = 0.2, 0.15


def masked(around: Codes, random: np.random.Generator) -> Codes:
    around, steps, count = around.copy(), np.arange(-REACH, REACH + 1), len(around)

    def reach(*choices: int) -> Codes:
        return random.choice(choices, (count, 1))

    short = random.random((count, 1)) < PASSAGE
    opened = random.random((count, 1)) < np.where(short, 2 * OPEN, OPEN / 2)
    more = opened * reach(1, 1, 1, 2, 3)
    gaps = ((steps > 0) & (steps <= more)) | ((steps < 0) & (-steps <= opened * reach(0, 0, 0, 0, 0, 1, 2)))
    beyond = short & ((steps > more + reach(0, 1, 1, 1, 2, 3)) | (-steps > reach(0, 1, 1, 1, 2, 3, 4)))
    around[:, :, ROOT][gaps | beyond] = UNKNOWN
    around[:, :, LENGTH][beyond] = UNKNOWN
    # A passage may start at any bar of a tune.
    around[:, :, PLACE] = (around[:, :, PLACE] + short * 2 * reach(*range(8))) % 16
    return around


def train(around: Codes, keys: Codes) -> list[Floats]:
    """The layers under which the middle chords are likeliest, rounded as they are stored."""
    random = np.random.default_rng(0)
    shapes = (INPUTS, WIDTH), (WIDTH, WIDTH), (1, WIDTH), (WIDTH, CODES)
    layers = [0.08 * random.standard_normal(shape, np.float32) for shape in shapes]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    step, steps = 0, EPOCHS * (len(around) // BATCH)
    for _ in range(EPOCHS):
        on, anchors = inputs(masked(around, random), keys)
        hidden = (around[:, REACH, ROOT] - anchors) % 12 + 12 * around[:, REACH, SONORITY]
        for batch in random.permutation(len(around))[: len(around) // BATCH * BATCH].reshape(-1, BATCH):
            step += 1
            rate = RATE * min(step / 100, 1 - step / steps)
            slopes = gradients(layers, on[batch], hidden[batch], random)
            for layer, slope, mean, square in zip(layers, slopes, means, squares, strict=True):
                mean += 0.1 * (slope - mean)
                square += 0.01 * (slope * slope + 1e-12 - square)
                layer -= rate * (mean / np.sqrt(square) + DECAY * layer)
    return [(np.round(layer / STEP) * STEP).astype(np.float32) for layer in layers]


def gradients(layers: list[Floats], on: Codes, hidden: Codes, random: np.random.Generator) -> list[Floats]:
    first, second, bias, last = layers
    rows = np.arange(0, on.size + 1, on.shape[1])
    given = sparse.csr_array((np.ones(on.size, np.float32), on.ravel(), rows), shape=(len(on), INPUTS))
    lower = given @ first
    kept = ((lower > 0) & (random.random(lower.shape, np.float32) > DROPOUT)) / np.float32(1 - DROPOUT)
    lower *= kept
    upper = np.maximum(lower @ second + bias, 0)
    error = special.softmax(upper @ last, axis=1)
    error[np.arange(len(on)), hidden] -= 1
    at_upper = error @ last.T * (upper > 0)
    at_lower = at_upper @ second.T * kept
    at_first: Floats = np.asarray(given.T @ at_lower)
    return [at_first, lower.T @ at_upper, at_upper.sum(axis=0, keepdims=True), upper.T @ error]

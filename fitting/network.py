"""Trains the network of `harmtrace.compose.chord_model`, with dropout and AdamW."""

from typing import Any

import jax
import numpy as np
import optax

from harmtrace.compose.chord_model import (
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

WIDTH, EPOCHS, BATCH, WARM_UP = 128, 20, 512, 100
RATE, DECAY, DROPOUT = 0.006, 0.08, 0.1
# The shares of windows that are cut short, as typed passages are, or have more gaps.
PASSAGE, OPEN = 0.2, 0.15


def masked(around: Codes, random: np.random.Generator) -> Codes:
    """Hides some of each window's neighbours at random, as the gaps and ends of a typed passage do."""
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


def loss(layers: list[Any], active: Any, hidden: Any, kept: Any) -> Any:
    """Gives minus the log chance of the hidden chords. Dropout leaves only the units that are `kept`."""
    first, second, bias, last = layers
    lower = jax.nn.relu(first[active].sum(axis=1)) * kept / (1 - DROPOUT)
    scores = jax.nn.relu(lower @ second + bias) @ last
    return optax.softmax_cross_entropy_with_integer_labels(scores, hidden).sum()


def train(around: Codes, keys: Codes) -> list[Floats]:
    """Gives the layers under which the middle chords are likeliest, rounded as they are stored."""
    random, batches = np.random.default_rng(0), len(around) // BATCH
    shapes = (INPUTS, WIDTH), (WIDTH, WIDTH), (1, WIDTH), (WIDTH, CODES)
    layers = [0.08 * random.standard_normal(shape, np.float32) for shape in shapes]
    optimiser = optax.adamw(
        lambda step: RATE * jax.numpy.minimum(step / WARM_UP, 1 - step / (EPOCHS * batches)),
        b2=0.99,
        weight_decay=DECAY,
    )

    def step(layers: list[Any], state: Any, *batch: Any) -> Any:
        updates, state = optimiser.update(jax.grad(loss)(layers, *batch), state, layers)
        return optax.apply_updates(layers, updates), state

    compiled, state = jax.jit(step), optimiser.init(layers)
    for _ in range(EPOCHS):
        active, anchors = inputs(masked(around, random), keys)
        hidden = (around[:, REACH, ROOT] - anchors) % 12 + 12 * around[:, REACH, SONORITY]
        for batch in random.permutation(len(around))[: batches * BATCH].reshape(-1, BATCH):
            kept = random.random((BATCH, WIDTH), np.float32) > DROPOUT
            layers, state = compiled(layers, state, active[batch], hidden[batch], kept)
    return [(np.round(np.asarray(layer) / STEP) * STEP).astype(np.float32) for layer in layers]

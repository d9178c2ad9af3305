"""The learned networks, in arithmetic that gives the same result on any machine.

Weights and activations are whole numbers, and every sum stays far below 2**53. So float64 holds each one exactly,
whatever order a BLAS library adds in.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from app.games.doudizhu.bot.features import ONE

UNIT = 2048
"""A weight, an activation or a score of 1."""
FOLDER = Path(__file__).parent


class Evaluator:
    """A ReLU network. Its weights are the position's matrix, then each layer's matrix and bias."""

    def __init__(self, weights: Sequence[NDArray[np.int16]]) -> None:
        self._position, *rest = (weight.astype(np.float64) for weight in weights)
        self._layers = list(zip(rest[::2], rest[1::2], strict=True))

    def scores(self, position: bytearray, moves: Sequence[bytearray]) -> list[int]:
        # A stack of one-row products never grows large enough for BLAS to wake its threads.
        rows = np.frombuffer(b"".join(moves), np.uint8).reshape(len(moves), 1, -1).astype(np.float64)
        matrix, bias = self._layers[0]
        layer = np.floor((rows @ matrix + np.frombuffer(position, np.uint8) @ self._position) / ONE) + bias
        for matrix, bias in self._layers[1:]:
            layer = np.floor(np.maximum(layer, 0) @ matrix / UNIT) + bias
        return [int(score) for score in layer.ravel().tolist()]


@cache
def load(name: str) -> Evaluator:
    with np.load(FOLDER / f"{name}.npz") as arrays:
        return Evaluator([arrays[key] for key in arrays.files])

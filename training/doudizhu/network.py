"""A small ReLU network that scores moves, with its gradients and its optimiser."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from app.games.doudizhu.bot.evaluator import UNIT
from app.games.doudizhu.bot.features import ONE

Floats = NDArray[np.float32]
Rows = NDArray[np.uint8]


class Network:
    """`weights` are the position's matrix, then each layer's matrix and bias. The first layer adds the position in."""

    def __init__(self, weights: list[Floats]) -> None:
        self.weights = weights

    @classmethod
    def untrained(cls, rng: np.random.Generator, position_width: int, *widths: int) -> "Network":
        """`widths` are the move's, then the hidden layers'."""
        weights = [rng.normal(0, position_width**-0.5, (position_width, widths[1]))]
        for inputs, outputs in zip(widths, (*widths[1:], 1), strict=True):
            scale = 0.01 if outputs == 1 else (1.5 / inputs) ** 0.5
            weights += [rng.normal(0, scale, (inputs, outputs)), np.zeros((1, outputs))]
        return cls([weight.astype(np.float32) for weight in weights])

    def scores(self, positions: Rows, moves: Rows, owners: NDArray[np.intp]) -> Floats:
        """One score for each move. `owners` gives each move's position."""
        self._positions = np.multiply(positions, 1 / ONE, dtype=np.float32)
        layer = np.multiply(moves, 1 / ONE, dtype=np.float32)
        self._inputs = []
        for index in range(1, len(self.weights), 2):
            self._inputs.append(layer)
            layer = layer @ self.weights[index]
            if index == 1:
                layer += (self._positions @ self.weights[0] + self.weights[2])[owners]
            else:
                layer += self.weights[index + 1]
            if index + 2 < len(self.weights):
                np.maximum(layer, 0, out=layer)
        return layer[:, 0]

    def gradients(self, slopes: Floats) -> list[Floats]:
        """Given the loss's slope in each of the last scores: a row for each position, a column for each move."""
        slope = slopes.reshape(-1, 1).astype(np.float32) / len(slopes)
        gradients: list[Floats] = []
        for depth in reversed(range(len(self._inputs))):
            gradients[:0] = [self._inputs[depth].T @ slope, slope.sum(0, keepdims=True)]
            if depth:
                slope = np.dot(slope, self.weights[1 + 2 * depth].T)
                slope *= self._inputs[depth] > 0
        return [self._positions.T @ slope.reshape(*slopes.shape, -1).sum(1), *gradients]

    def quantised(self) -> list[NDArray[np.int16]]:
        """The weights as the bot's `Evaluator` takes them."""
        return [np.clip(np.rint(weight * UNIT), -(2**15), 2**15 - 1).astype(np.int16) for weight in self.weights]

    def save(self, path: Path) -> None:
        np.savez_compressed(path, *self.quantised())


class Optimiser:
    """Adam in the eigenbasis of each matrix's gradients (one-sided SOAP), as the features are strongly correlated."""

    REFRESH = 60
    DECAY = 0.02

    def __init__(self, network: Network) -> None:
        self.network, self.steps = network, 0
        self.means = [np.zeros_like(weight) for weight in network.weights]
        self.squares = [np.zeros_like(weight) for weight in network.weights]
        self.bases = [np.eye(len(weight), dtype=np.float32) for weight in network.weights]
        self.spreads = [np.zeros_like(basis) for basis in self.bases]

    def step(self, slopes: Floats, rate: float) -> None:
        self.steps += 1
        rate *= min(1, self.steps / 50) * (1 - 0.99**self.steps) ** 0.5
        for index, gradient in enumerate(self.network.gradients(slopes)):
            if self.steps % 4 == 1:
                self.spreads[index] += 0.03 * (gradient @ gradient.T - self.spreads[index])
            if self.steps % self.REFRESH == 1:
                self._turn_basis(index)
            weight, mean, square = self.network.weights[index], self.means[index], self.squares[index]
            turned = self.bases[index].T @ gradient
            mean += 0.1 * (turned - mean)
            # The floor keeps unused inputs out of the slow subnormal numbers.
            square += 0.01 * (turned * turned + 1e-16 - square)
            weight *= 1 - rate * self.DECAY
            weight -= self.bases[index] @ (rate * mean / np.sqrt(square))

    def _turn_basis(self, index: int) -> None:
        basis = np.linalg.eigh(self.spreads[index] + 1e-14)[1]
        turn = basis.T @ self.bases[index]
        self.means[index], self.squares[index] = turn @ self.means[index], turn**2 @ self.squares[index]
        self.bases[index] = basis

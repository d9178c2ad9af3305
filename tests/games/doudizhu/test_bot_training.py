import numpy as np
import pytest

from app.games.doudizhu.bot.evaluator import UNIT, Evaluator
from training.doudizhu.network import Network, Optimiser

OWNERS = np.arange(40).repeat(2)


@pytest.fixture
def problem():
    rng = np.random.default_rng(6)
    positions, moves = rng.integers(0, 24, (40, 5), np.uint8), rng.integers(0, 24, (80, 7), np.uint8)
    network = Network.untrained(rng, 5, 7, 16, 8)
    network.weights[-2] *= 50
    return network, positions, moves, rng.normal(size=(40, 2))


def test_gradients_match_finite_differences(problem):
    network, positions, moves, slopes = problem
    network.weights = [weight.astype(np.float64) for weight in network.weights]
    before = network.scores(positions, moves, OWNERS)
    for weight, gradient in zip(network.weights, network.gradients(slopes), strict=True):
        weight[0, 0] += 1e-6
        change = (network.scores(positions, moves, OWNERS) - before) @ slopes.ravel() / len(slopes)
        weight[0, 0] -= 1e-6
        assert change / 1e-6 == pytest.approx(gradient[0, 0], abs=1e-4)


def test_the_optimiser_learns_and_the_bot_reads_the_same_scores(problem):
    network, positions, moves, _ = problem
    targets, optimiser = abs(moves[:, 0] / 16 - positions[OWNERS, 1] / 16), Optimiser(network)
    for _ in range(300):
        optimiser.step((network.scores(positions, moves, OWNERS) - targets).reshape(40, 2), 0.01)
    scores = network.scores(positions, moves, OWNERS)
    assert np.mean((scores - targets) ** 2) < 0.1 * targets.var()
    exact = Evaluator(network.quantised()).scores(bytearray(positions[0]), [bytearray(row) for row in moves[:2]])
    assert np.array(exact) / UNIT == pytest.approx(scores[:2], abs=0.01)

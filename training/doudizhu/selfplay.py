"""Learns to play from self-play alone.

The policy sees what a seat sees. A critic sees all three hands and is used only here: at each choice it values the few
moves that the policy likes best, and the policy learns from all of them at once, which is far less noisy than learning
from who won.
"""

from typing import NamedTuple

import numpy as np

from app.games.doudizhu.bot.board import TURN
from app.games.doudizhu.bot.features import HAND_WIDTH, MOVE_WIDTH, POSITION_WIDTH, SEATING_WIDTH
from training.doudizhu.network import Network, Optimiser
from training.doudizhu.tables import OPEN_MOVE_WIDTH, OPEN_POSITION_WIDTH, Tables, shuffled

HIDDEN = (256, 128, 64)
STRENGTH_HIDDEN = (48, 24)
ROUNDS_AT_ONCE = 512
BATCH = 1024
SHORTLIST = 3
EXPLORATION = 0.12
TRACE = 0.75
CORRECTION = 0.5
"""How far the policy trusts what followed the chosen move over the critic's value of it."""
AVERAGING = 0.05


class Choices(NamedTuple):
    """A row for each choice, and a column for each shortlisted move. Values are for the side that chooses."""

    positions: np.ndarray
    moves: np.ndarray
    offered: np.ndarray
    open_positions: np.ndarray
    open_move: np.ndarray
    chosen: np.ndarray
    values: np.ndarray
    returns: np.ndarray


class Learner:
    """`average` is the policy's recent mean, which plays best. `strength` values a hand before the first play."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng, self.rounds = rng, 0
        self.policy = Network.untrained(self.rng, POSITION_WIDTH, MOVE_WIDTH, *HIDDEN)
        self.critic = Network.untrained(self.rng, OPEN_POSITION_WIDTH, OPEN_MOVE_WIDTH, *HIDDEN)
        self.average = Network([weight.copy() for weight in self.policy.weights])
        self.policy_optimiser, self.critic_optimiser = Optimiser(self.policy), Optimiser(self.critic)
        self.strength = Network.untrained(self.rng, SEATING_WIDTH, HAND_WIDTH, *STRENGTH_HIDDEN)
        self.strength_optimiser = Optimiser(self.strength)

    def improve(self, rate: float, temperature: float) -> float:
        """Plays some rounds and learns from them. Gives the critic's mean squared error."""
        tables = Tables(*shuffled(self.rng, ROUNDS_AT_ONCE))
        deals = tables.deals()
        choices, outcomes = self._play(tables)
        _fit(self.strength_optimiser, *deals, np.outer(outcomes, (1, -1, -1, 1)).ravel(), 2 * rate)
        order = self.rng.permutation(len(choices.chosen))
        errors = []
        for rows in np.array_split(order, round(len(order) / BATCH)):
            batch = Choices(*(column[rows] for column in choices))
            errors.append(_fit(self.critic_optimiser, batch.open_positions, batch.open_move, batch.returns, rate))
            self._teach_policy(batch, rate, temperature)
        for mean, weight in zip(self.average.weights, self.policy.weights, strict=True):
            mean += AVERAGING * (weight - mean)
        self.rounds += ROUNDS_AT_ONCE
        return float(np.mean(errors))

    def _teach_policy(self, batch: Choices, rate: float, temperature: float) -> None:
        """Draws the scores towards the moves' values over the temperature, give or take a constant for each choice."""
        rows = np.arange(len(batch.chosen))
        scores = self.policy.scores(batch.positions, batch.moves.reshape(-1, MOVE_WIDTH), rows.repeat(SHORTLIST))
        scores = scores.reshape(-1, SHORTLIST)
        _, tried = _chances(scores, batch.offered)
        slopes = tried * (temperature * scores - batch.values)
        slopes[rows, batch.chosen] -= CORRECTION * (batch.returns - batch.values[rows, batch.chosen])
        self.policy_optimiser.step(slopes - tried * slopes.sum(1, keepdims=True), rate)

    def _play(self, tables: Tables) -> tuple[Choices, np.ndarray]:
        """Gives every choice made, and what each deal was worth to its landlord."""
        steps = []
        while len((offer := tables.offer())[0]):
            rounds, positions, moves, options, owners = offer
            rows = np.arange(len(rounds))
            scores = self.policy.scores(positions, moves, owners)
            listed, offered = shortlist(scores, self.rng.gumbel(0, 2, len(scores)), owners)
            wanted, tried = _chances(scores[listed], offered)
            chosen = np.where(offered, tried / self.rng.exponential(size=tried.shape), -1).argmax(1)

            listed_owners = owners[listed[offered]]
            open_positions, open_moves = tables.reveal(rounds, positions, options[listed[offered]], listed_owners)
            values = np.zeros(listed.shape, np.float32)
            values[offered] = np.tanh(self.critic.scores(open_positions, open_moves, listed_owners))
            open_move = open_moves[np.searchsorted(listed_owners, rows) + chosen]

            returns = np.empty(len(rounds), np.float32)
            choices = Choices(positions, moves[listed], offered, open_positions, open_move, chosen, values, returns)
            sides = np.where(tables.boards[rounds, TURN] == 0, 1, -1)
            trace = TRACE * np.minimum(1, wanted[rows, chosen] / tried[rows, chosen])
            steps.append((choices, rounds, sides, (wanted * values).sum(1), values[rows, chosen], trace))
            tables.play(rounds, options[listed[rows, chosen]])

        # Retrace (Munos et al., 2016), so that exploring moves don't count against the moves before them.
        ahead = tables.results
        for choices, rounds, sides, expected, value, trace in reversed(steps):
            choices.returns[:] = np.clip(sides * ahead[rounds], -1, 1)
            ahead[rounds] = sides * (expected + trace * (choices.returns - value))
        return Choices(*map(np.concatenate, zip(*(step[0] for step in steps), strict=True))), ahead


def _fit(optimiser: Optimiser, positions: np.ndarray, moves: np.ndarray, targets: np.ndarray, rate: float) -> float:
    """One step towards values between -1 and 1. Gives the mean squared error."""
    errors = np.tanh(optimiser.network.scores(positions, moves, np.arange(len(moves)))) - targets
    optimiser.step(errors[:, None], rate)
    return float(np.mean(errors**2))


def best_moves(scores: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """For each position, the index of its best move."""
    return np.argsort(owners * 1e4 - scores)[np.flatnonzero(np.diff(owners, prepend=-1))]


def shortlist(scores: np.ndarray, noise: np.ndarray, owners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each position, its best move and the next best by noisy scores; and which of those places are filled."""
    noisy = scores + noise
    noisy[best_moves(scores, owners)] += 1e3
    sizes = np.bincount(owners)
    offered = np.arange(SHORTLIST) < sizes[:, None]
    places = (sizes.cumsum() - sizes)[:, None] + np.arange(SHORTLIST) * offered
    return np.argsort(owners * 1e4 - noisy)[places], offered


def _chances(scores: np.ndarray, offered: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The policy's chance of each move, and that chance with exploration."""
    wanted = np.exp(np.maximum(scores - scores.max(1, keepdims=True), -30)) * offered
    wanted /= wanted.sum(1, keepdims=True)
    return wanted, (1 - EXPLORATION) * wanted + EXPLORATION * offered / offered.sum(1, keepdims=True)

"""Trains a small network on Five Men's Morris, measures its regret, and plays it against Perfect.

The network guesses a position's outcome. It moves to the child that looks worst for the opponent.
"""

import tempfile
from itertools import pairwise

import morris_tb
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Rows = NDArray[np.int8]
rng = np.random.default_rng(1)
game = morris_tb.Game("five")
sizes = [2 * len(game.points) + 2, 128, 64, 1]
layers = [rng.normal(0, (2 / a) ** 0.5, (a, b)).astype(np.float32) for a, b in pairwise(sizes)]
momenta = [np.zeros_like(layer) for layer in layers]


def forward(boards: Rows, hands: Rows) -> list[Floats]:
    """Each layer's input, and last the guessed outcomes."""
    values = [np.hstack([boards == 1, boards == -1, hands / 2], dtype=np.float32)]
    for layer in layers[:-1]:
        values.append(np.maximum(values[-1] @ layer, 0))
    return [*values, values[-1] @ layers[-1]]


def learn(boards: Rows, hands: Rows, outcomes: Rows, rate: float) -> None:
    """One step down the squared error."""
    *inputs, guesses = forward(boards, hands)
    error = (guesses - outcomes[:, None]) / len(outcomes)
    for layer, momentum, given in reversed(list(zip(layers, momenta, inputs, strict=True))):
        momentum[:] = 0.9 * momentum + given.T @ error
        error = error @ layer.T * (given > 0)
        layer -= rate * momentum


def network(position: morris_tb.Position) -> int:
    children = position.successors()
    return int(children.action[forward(children.boards, children.hands)[-1].argmin()])


def report(title: str, tables: morris_tb.Tables, test: morris_tb.Plies) -> float:
    regret = tables.regret(network, test.boards, test.hands)
    phases = ", ".join(f"{name} {part.regret:.3f}" for name, part in regret.by_phase.items())
    result = morris_tb.match(network, morris_tb.Perfect(tables), games=40, seed=1)
    print(f"{title}: regret {regret.regret:.3f} ({phases})")
    print(f"  against Perfect: {result.wins} won, {result.draws} drawn, {result.losses} lost")
    return regret.regret


with tempfile.TemporaryDirectory() as folder:
    morris_tb.build(game, folder)
    tables = morris_tb.Tables(game, folder)
    test = tables.self_play(5_000, error_rate=0.2, seed=2)
    before = report("Untrained", tables, test)

    # It has to judge the positions after every move, and not only those that get played.
    plies = tables.self_play(100_000, error_rate=0.2, seed=1)
    children = game.successors(plies.boards, plies.hands)
    outcomes = tables.outcomes(children.boards, children.hands)
    for rate in np.linspace(0.05, 0, 10_000).tolist():
        rows = rng.integers(len(children), size=256)
        symmetry = rng.choice(game.symmetries)
        learn(children.boards[rows][:, symmetry], children.hands[rows], outcomes[rows], rate)

    after = report("Trained", tables, test)
    assert after < before / 2, "the network has not learned"

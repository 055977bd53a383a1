"""The three forms of a policy, as the weights that the library takes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import arrays
from .answers import AnyMove
from .game import Game
from .position import Position


def weights(
    game: Game,
    policy: Callable[[Position], AnyMove] | ArrayLike,
    boards: ArrayLike,
    hands: ArrayLike,
) -> NDArray[Any]:
    """A weight for each legal move of each row."""
    rows, actions = game._legal(game._encode(boards, hands))
    count = np.shape(hands)[0]
    for row in np.flatnonzero(np.bincount(rows, minlength=count) == 0)[:1]:
        raise ValueError(f"row {row}: the game is over")
    if callable(policy):
        positions = game.from_arrays(boards, hands)
        policy = [_action(row, each, policy(each)) for row, each in enumerate(positions)]
    if np.iterable(policy) and np.ndim(next(iter(policy), 0)) > 0:
        chances = arrays.shaped("chances", policy, count, game.action_count)
        if chances.dtype.kind not in "biuf":
            raise ValueError(f"row 0: chances must be numbers, not {chances.dtype}")
        return np.asarray(chances[rows, actions])
    chosen = arrays.below("actions", policy, count, game.action_count)
    return np.asarray(actions == chosen[rows])


def _action(row: int, position: Position, move: AnyMove) -> int:
    try:
        return position._play.action(move)
    except ValueError as error:
        raise ValueError(f"row {row}: {error}") from None

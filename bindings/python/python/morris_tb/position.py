"""One position of a game."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from .answers import Answer, Moves, pairs, spell
from .arrays import Small, Successors

if TYPE_CHECKING:
    from .game import Game

SIDES = ("white", "black")


class State:
    """What can be asked of a `Position` and of a `Play`."""

    game: "Game"

    @property
    def _play(self) -> _native.Play:
        raise NotImplementedError

    def _line(self, moves: Moves = ()) -> dict[str, Any]:
        """The parameters of a request about the position after these further moves."""
        first, clock, played = self._play.past()
        return {"position": first, "clock": clock, "moves": " ".join([*played, spell(moves)])}

    def __str__(self) -> str:
        return self._play.text()

    def _repr_svg_(self) -> str:
        return self.game._session.ask("svg", pairs(position=str(self)), None)

    @property
    def side(self) -> str:
        """`white` or `black`, whichever is to move."""
        return self._play.side()

    @property
    def men(self) -> dict[str, list[str]]:
        """Each side's points."""
        return dict(zip(SIDES, self._play.men(), strict=True))

    @property
    def hands(self) -> dict[str, int]:
        return dict(zip(SIDES, self._play.hands(), strict=True))

    @property
    def moves(self) -> list[str]:
        """The legal moves. A game that has ended has none."""
        return self._play.moves()

    @property
    def actions(self) -> list[int]:
        """The same as actions, in the same order."""
        return self._play.actions()

    @property
    def mask(self) -> NDArray[np.bool_]:
        """For each action, whether it is legal."""
        return np.frombuffer(self._play.mask(), np.bool_)

    @property
    def ending(self) -> Answer | None:
        """The `text` and the `winner` of a game that has ended."""
        ending = self._play.ending()
        return None if ending is None else Answer(text=ending[0], winner=ending[1])

    def to_arrays(self) -> tuple[Small, Small]:
        """Its board and its hands, as a batch of one row."""
        row = np.frombuffer(self._play.observation(), "<i2")[None, :-1].astype(np.int8)
        return row[:, :-2], row[:, -2:]

    def successors(self) -> Successors:
        """The position after each move that the board allows, as arrays."""
        return self.game.successors(*self.to_arrays())


@dataclass(frozen=True)
class Position(State):
    """A position, from `Game.position`. It remembers its moves, and draws itself in Jupyter."""

    game: "Game"
    text: str
    #: The plies since the last placement or capture.
    clock: int = 0
    #: The game that has led to it, which nothing changes any more.
    _past: _native.Play | None = field(default=None, repr=False, compare=False)

    @classmethod
    def _after(cls, game: "Game", play: _native.Play) -> "Position":
        return cls(game, play.text(), play.clock(), play)

    @cached_property
    def _play(self) -> _native.Play:
        return self._past or self.game._follow(position=self.text, clock=self.clock)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.game, self._line())

    def __str__(self) -> str:
        return self.text

    def play(self, moves: Moves) -> "Position":
        """The position after one move or several."""
        return self.game.position(self, moves)


def _restore(game: "Game", line: dict[str, Any]) -> Position:
    return Position._after(game, game._follow(**line))


def line(
    game: "Game", position: State | str, moves: Moves, clock: int | None = None
) -> dict[str, Any]:
    """The parameters of a request about a position. A clock of its own cuts it off from its past."""
    if isinstance(position, State):
        if position.game.points != game.points:
            raise ValueError(f"that position is of another game: {position.game!r}")
        if clock is None:
            return position._line(moves)
    return {"position": str(position), "moves": moves, "clock": clock}

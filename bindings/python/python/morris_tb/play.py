"""A game in progress."""

from typing import Any

from . import _native
from .answers import AnyMove, Moves
from .game import Game
from .position import Position, State, line
from .record import Record


class Play(State):
    """A game with its history, which ends by all of its rules.

    >>> play = Play(Game())
    >>> play.push("d6")
    >>> play.side, len(play.moves), play.history
    ('black', 23, ['d6'])
    """

    def __init__(self, game: Game, position: State | str = "start", moves: Moves = ()) -> None:
        self.game = game
        self._own = game._follow(**line(game, position, moves))

    @property
    def _play(self) -> _native.Play:
        return self._own

    def __reduce__(self) -> tuple[Any, ...]:
        return Play, (self.game, self.position)

    def __repr__(self) -> str:
        return f"<Play: {self}>"

    def copy(self) -> "Play":
        """A game of its own, with the same history."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, _own=self._own.copy())
        return twin

    def push(self, move: AnyMove) -> None:
        """Plays a move, as text or as an action. One that is illegal changes nothing."""
        self._own.push(move)

    def pop(self) -> str:
        """Takes back the last move, and gives it."""
        move = self._own.pop()
        if move is None:
            raise IndexError("there is no move to take back")
        return move

    @property
    def position(self) -> Position:
        """The current position, which later moves leave as it is."""
        return Position._after(self.game, self._own.copy())

    @property
    def history(self) -> list[str]:
        """The moves so far."""
        return self._own.past()[2]

    @property
    def clock(self) -> int:
        """The plies since the last placement or capture."""
        return self._own.clock()

    def record(self, **tags: str) -> Record:
        """Its record, with tags such as `White="Ann"`. `str` writes it."""
        return self.game._record(self._line(), tags)

"""The library's own players."""

from collections.abc import Callable
from typing import Any

from . import _native
from .answers import AnyMove, Moves, whole
from .game import Game
from .position import Position, State, line
from .tables import Tables

#: Any function from a position to a move.
Policy = Callable[[Position], AnyMove]


class Player:
    """A player as `morris match` names it, such as `random` or `engine:level=3`.

    It is a function from a position to a move. `time_ms` bounds each move of `perfect`, and of an
    engine or a program whose name gives no limit.
    """

    def __init__(
        self, name: str, tables: Tables | Game, seed: int = 0, *, time_ms: int | None = None
    ) -> None:
        self.__setstate__((name, tables, seed, time_ms))

    def __getstate__(self) -> tuple[Any, ...]:
        """A copy has these settings, and begins its choices again."""
        return self._recipe

    def __setstate__(self, recipe: tuple[Any, ...]) -> None:
        name, tables, seed, time_ms = self._recipe = recipe
        self.name: str = name
        self.tables: Tables = Tables(tables) if isinstance(tables, Game) else tables
        if name.strip().lower().startswith("engine"):
            self.tables._require_folder()
        time_ms = None if time_ms is None else whole("time_ms", time_ms)
        self._player = _native.Player(self.tables._session, name, whole("a seed", seed), time_ms)

    def __repr__(self) -> str:
        return f"Player({self.name!r}, {self.tables!r})"

    def move(self, position: State | str = "start", moves: Moves = ()) -> str:
        """Its move. Give the game's moves, or a `Play`, so that it can avoid a repetition."""
        game = self.tables.game
        return self._player.choose(game._follow(**line(game, position, moves)))

    def __call__(self, position: State) -> str:
        return self.move(position)


class Perfect(Player):
    """The player that never gives up value. With `traps`, it picks moves after which others err."""

    def __init__(
        self, tables: Tables, seed: int = 0, *, traps: bool = True, time_ms: int | None = None
    ) -> None:
        name = "perfect" if traps else "perfect:traps=false"
        super().__init__(name, tables, seed, time_ms=time_ms)

"""The states of OpenSpiel's `nine_mens_morris`, and a bot. It needs `open-spiel` 2 or later."""

import re
from functools import partial
from typing import Any, NamedTuple

import pyspiel

from .game import Game
from .horizon import Hurried
from .play import Play
from .players import Perfect
from .tables import Tables

_VERSION = getattr(pyspiel, "__version__", "1")
if int(_VERSION.split(".")[0]) < 2:
    raise ImportError(
        f"open-spiel {_VERSION} forbids some legal slides; install version 2 or later"
    )

#: After so many plies OpenSpiel calls a game a draw.
MOST_PLIES = 200
POINTS = 24
#: OpenSpiel's rules, but for its number of plies.
_STANDARD = Game(repetition=0)
#: These change no legal move of the standard game.
_FREE_RULES = {"repetition", "no-progress", "endgame-no-progress", "full-board", "fly-in-hand"}


class Turn(NamedTuple):
    """A state as `Tables.probe` takes it: `tables.probe(*turn)`."""

    #: The position at the start of the turn. A probe or search of it observes `MOST_PLIES`.
    position: str
    #: The placement or slide that has closed a mill, if a capture is owed; else nothing.
    begun: str


def _points(action: int) -> tuple[int | None, int]:
    """An action is a point to place on or to capture, or 24 + 24 * origin + target."""
    origin, target = divmod(action, POINTS)
    return (origin - 1 if origin else None), target


def _text(action: int) -> str:
    return "-".join(_STANDARD.points[point] for point in _points(action) if point is not None)


def turn(state: Any) -> Turn:
    """Converts a state, even in the middle of a capture."""
    drawing, _, facts = str(state).partition("Current player: ")
    board = re.findall(r"[WB.]", drawing)
    found = re.search(r"Turn number: (\d+)\s+Men to deploy: (\d+) (\d+)", facts)
    if len(board) != POINTS or not found:
        raise ValueError("that is no state of nine_mens_morris")
    side = facts[0]
    plies, white, black = map(int, found.groups())
    hands = {"W": white, "B": black}
    begun = ""
    if "Capture time" in facts:
        action = state.history()[-1]
        origin, target = _points(action)
        begun = _text(action)
        board[target] = "."
        if origin is None:
            hands[side] += 1
        else:
            board[origin] = side
    position = Hurried(f"{''.join(board)} {side.lower()} {hands['W']} {hands['B']}")
    position.plies_left = MOST_PLIES - plies
    return Turn(position, begun)


def play(state: Any) -> Play:
    """The game that has led to a state, up to the start of its turn."""
    game = Play(_STANDARD)
    move = ""
    for action in state.history():
        move += ("x" if move else "") + _text(action)
        if move in game.moves:
            game.push(move)
            move = ""
    return game


def actions(move: str) -> list[int]:
    """The one or two actions of a move such as `d2-d3xa1`."""
    path, *captures = move.split("x")
    *origin, target = map(_STANDARD.points.index, path.split("-"))
    first = POINTS + POINTS * origin[0] + target if origin else target
    return [first, *map(_STANDARD.points.index, captures)]


class Bot(pyspiel.Bot):  # type: ignore[misc]
    """Plays perfectly where the tables reach, and elsewhere as the engine does."""

    def __init__(self, tables: Tables, seed: int = 0, *, time_ms: int = 100) -> None:
        pyspiel.Bot.__init__(self)
        rules = _STANDARD.rules.keys() - _FREE_RULES
        is_standard = all(tables.game.rules[rule] == _STANDARD.rules[rule] for rule in rules)
        if tables.game.name != "standard" or not is_standard:
            raise ValueError("OpenSpiel plays the standard game")
        # Under a draw rule that OpenSpiel lacks, a losing move could pass for a draw.
        self.tables = Tables(_STANDARD, tables.folder)
        self.seed = seed
        self.time_ms = time_ms
        self._perfect = Perfect(self.tables, seed)
        #: The moves before its last choice, and that move.
        self._chosen: tuple[list[str], str] = ([], "")

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Bot, time_ms=self.time_ms), (self.tables, self.seed)

    def restart_at(self, state: Any) -> None:
        """It reads the whole game from each state."""

    def step(self, state: Any) -> int:
        game = play(state)
        begun = turn(state).begun
        if not begun:
            self._chosen = game.history, self._choose(game)
            return actions(self._chosen[1])[0]
        history, move = self._chosen
        if history != game.history or not move.startswith(f"{begun}x"):
            move = self._finish(game, begun)
        return actions(move)[1]

    def _choose(self, game: Play) -> str:
        if all(move.value != "unknown" for move in self.tables.probe(game).moves):
            return self._perfect.move(game)
        return self.tables.search(game, time_ms=self.time_ms, seed=self.seed).move or ""

    def _finish(self, game: Play, begun: str) -> str:
        """The best capture for a mill that another has closed for it."""
        probe = self.tables.probe(game, begun)
        if probe.value != "unknown":
            return probe.moves[0].move
        time_ms = max(self.time_ms // len(probe.moves), 1)
        moves = [move.move for move in probe.moves]
        return min(moves, key=lambda move: self.tables.search(game, move, time_ms=time_ms).score)

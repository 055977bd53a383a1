"""The states of OpenSpiel's `nine_mens_morris`, and a bot. It needs the package `open-spiel`."""

import re
from typing import Any, NamedTuple

import pyspiel

from .game import Game
from .tables import Perfect, Tables

POINTS = 24
_STANDARD = Game()
#: These change no legal move of the standard game.
_FREE_RULES = {"repetition", "no-progress", "endgame-no-progress", "full-board", "fly-in-hand"}


class Turn(NamedTuple):
    """A state as `Tables.probe` takes it: `tables.probe(*turn)`."""

    #: The position at the start of the turn.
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
    found = re.search(r"Men to deploy: (\d+) (\d+)", facts)
    if len(board) != POINTS or not found:
        raise ValueError("that is no state of nine_mens_morris")
    side = facts[0]
    hands = dict(zip("WB", map(int, found.groups()), strict=True))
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
    return Turn(f"{''.join(board)} {side.lower()} {hands['W']} {hands['B']}", begun)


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
        self.tables = tables
        self.time_ms = time_ms
        self._perfect = Perfect(tables, seed)

    def restart_at(self, state: Any) -> None:
        """It keeps nothing of a game."""

    def step(self, state: Any) -> int:
        position, begun = turn(state)
        probe = self.tables.probe(position, begun)
        if begun:
            # The best capture, which is as good as the one that it meant to make.
            return actions(probe.moves[0].move)[1]
        if all(move.value != "unknown" for move in probe.moves):
            return actions(self._perfect.move(position))[0]
        return actions(self.tables.search(position, time_ms=self.time_ms).move or "")[0]

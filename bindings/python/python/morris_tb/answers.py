"""Questions as the library takes them, and its answers, which are the JSON of `docs/reference/api.md`."""

import json
import operator
from collections.abc import Iterable
from typing import Any, Literal, SupportsIndex

Outcome = Literal["win", "draw", "loss", "unknown"]
Moves = str | Iterable[str]
#: A move as text, or as an action.
AnyMove = str | SupportsIndex


class Answer(dict[str, Any]):
    """A JSON object whose fields can also be read as attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


class Value(Answer):
    """An outcome, with its distance in plies where that is known."""

    value: Outcome
    plies: int | None


class Move(Value):
    """A move, valued for the side that makes it and counting its ply."""

    move: str
    #: Only under a move limit: the value in the ordinary tables.
    unlimited: Value
    limited: Value | None


class Probe(Value):
    """A position's value for the side to move, and its moves, best first."""

    position: str
    #: Only under a move limit: the value in the ordinary tables.
    unlimited: Value
    limited: Value | None
    moves: list[Move]
    line: list[str]
    cut_short: bool


class Search(Value):
    """The engine's move. Its value is unknown unless it is proved."""

    move: str | None
    score: int
    depth: int
    nodes: int
    pv: list[str]


class Regret(Answer):
    """What a policy gives up, where a win counts 1, a draw 0 and a loss -1."""

    positions: int
    #: The mean of the position's outcome less the move's.
    regret: float
    #: The chance that a move gives up the outcome.
    mistakes: float
    #: The same three for `placing`, `moving` and `flying`, as far as the positions have those.
    by_phase: dict[str, Answer]


def parse(text: str) -> Any:
    return json.loads(text, object_hook=Answer)


def spell(value: object) -> str:
    """A value as the command line takes it."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(str, value))
    return str(value)


def pairs(**parameters: object) -> list[tuple[str, str]]:
    return [(name, spell(value)) for name, value in parameters.items() if value is not None]


def whole(name: str, number: SupportsIndex) -> int:
    """Checks a count, a seed or an action."""
    try:
        if 0 <= operator.index(number) < 2**64:
            return operator.index(number)
    except TypeError:
        pass
    raise ValueError(f"{name} is a whole number from 0, not {number!r}")

"""Questions as the library takes them, and its answers, which are the JSON of `docs/reference/api.md`."""

import json
from collections.abc import Iterable
from typing import Any, Literal

Outcome = Literal["win", "draw", "loss", "unknown"]
Moves = str | Iterable[str]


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

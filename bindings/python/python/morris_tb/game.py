"""Games, positions and records. None of them needs tables."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from . import arrays
from ._native import Session
from .answers import Answer, Moves, pairs, parse, spell

Folder = str | PathLike[str]


class Game:
    """A built-in variant or a variant file, with rules as keywords: `Game("six", flying=True)`."""

    def __init__(self, variant: Folder = "standard", **rules: object) -> None:
        name = fspath(variant)
        toml = Path(name).read_text("utf-8") if name.lower().endswith(".toml") else None
        self.__setstate__((name, toml, [f"{key}={value}" for key, value in pairs(**rules)]))

    def __getstate__(self) -> tuple[str, str | None, list[str]]:
        return self._recipe

    def __setstate__(self, recipe: tuple[str, str | None, list[str]]) -> None:
        self._recipe = recipe
        self._session = self._open(None)
        board = self._ask("board")
        #: The variant's name.
        self.name: str = board.variant
        #: The points' names, in reading order.
        self.points: list[str] = [point.name for point in board.points]
        #: Every rule's value, by its key.
        self.rules: dict[str, str] = dict(board.rules)
        self._words = ", ".join([board.title, *board.house_rules])

    def _open(self, folder: Folder | None) -> Session:
        return Session(*self._recipe, folder)

    def _ask(self, topic: str, body: str | None = None, **parameters: object) -> Any:
        return parse(self._session.ask(topic, pairs(**parameters), body))

    def __repr__(self) -> str:
        return f"<Game: {self._words}>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Game):
            return NotImplemented
        return (self.name, self._recipe[1], self.rules) == (
            other.name,
            other._recipe[1],
            other.rules,
        )

    def __hash__(self) -> int:
        return hash(self.name)

    def position(self, position: str = "start", moves: Moves = ()) -> "Position":
        """A position in any notation, after any moves."""
        analysis = self._ask("analysis", position=position, moves=moves, values=False)
        return Position(self, analysis.position, analysis.clock, _past(analysis))

    def to_arrays(self, positions: Iterable["Position | str"]) -> tuple[arrays.Small, arrays.Small]:
        """The boards and hands of some positions, as the batches of `Tables` take them."""
        return arrays.decode(len(self.points), self._session.rows(list(map(str, positions))))

    def from_arrays(self, boards: ArrayLike, hands: ArrayLike) -> list["Position"]:
        """The positions of some boards and hands, with the mover as White wherever it can be."""
        texts = self._session.texts(*arrays.encode(len(self.points), boards, hands))
        return [Position(self, text) for text in texts]

    def records(self, text: str) -> list["Record"]:
        """The games of a text, in any form that `morris review` reads."""
        documents = self._ask("document", text, game="all").documents
        return [Record(self, document) for document in documents]

    def record(self, moves: Moves, position: str = "start", **tags: str) -> "Record":
        """A record of these moves, with tags such as `White="Ann"`."""
        document = self._ask("document", position=position, moves=moves)
        if document.error:
            raise ValueError(document.error)
        document["tags"] = list(tags.items())
        return Record(self, document)


def _past(analysis: Any) -> tuple[str, int, tuple[str, ...]] | None:
    """A position with its clock, and the moves from there that may count for a repetition."""
    if not (analysis.played and analysis.clock):
        return None
    return analysis.first, max(analysis.clock - len(analysis.played), 0), tuple(analysis.played)


@dataclass(frozen=True)
class Position:
    """A position, from `Game.position`. It remembers its moves, and draws itself in Jupyter."""

    game: Game
    text: str
    #: The plies since the last placement or capture.
    clock: int = 0
    _past: tuple[str, int, tuple[str, ...]] | None = field(default=None, repr=False, compare=False)

    def _line(self, moves: Moves = ()) -> dict[str, Any]:
        """The parameters of a request about the position after these moves."""
        first, clock, played = self._past or (self.text, self.clock, ())
        return {"position": first, "clock": clock, "moves": " ".join([*played, spell(moves)])}

    def __str__(self) -> str:
        return self.text

    def _repr_svg_(self) -> str:
        return self.game._session.ask("svg", pairs(position=self.text), None)

    @cached_property
    def _facts(self) -> Any:
        return self.game._ask("analysis", **self._line(), values=False)

    @property
    def side(self) -> str:
        """`white` or `black`, whichever is to move."""
        return str(self._facts.side)

    @property
    def men(self) -> dict[str, list[str]]:
        """Each side's points."""
        return dict(self._facts.men)

    @property
    def hands(self) -> dict[str, int]:
        return dict(self._facts.hands)

    @property
    def moves(self) -> list[str]:
        """The legal moves. A game that has ended has none."""
        return [move.move for move in self._facts.moves]

    @property
    def ending(self) -> Answer | None:
        """The `text` and the `winner` of a game that has ended."""
        ending: Answer | None = self._facts.ending
        return ending

    def play(self, moves: Moves) -> "Position":
        """The position after one move or several."""
        after = self.game._ask("analysis", **self._line(moves), values=False)
        return Position(self.game, after.position, after.clock, _past(after))


class Record:
    """A recorded game. `str` writes it, with its comments and variations."""

    def __init__(self, reader: Game, document: Any) -> None:
        is_own = document.variant == reader.name
        name, toml, _ = reader._recipe if is_own else (document.variant, None, [])
        #: Its variant and rules, which its tags may have chosen.
        self.game: Game = reader
        if not (is_own and document.rules == reader.rules):
            self.game = Game.__new__(Game)
            self.game.__setstate__(
                (name, toml, [f"{key}={value}" for key, value in document.rules.items()])
            )
        self.tags: dict[str, str] = dict(document.tags)
        self.result: str = document.result
        #: Why reading stopped early, if it did.
        self.error: str | None = document.error
        self.warnings: list[str] = document.warnings
        self._document = document

    @property
    def first(self) -> Position:
        return Position(self.game, self._document.position, self._document.clock)

    @property
    def moves(self) -> list[str]:
        """The main line."""
        return [move.move for ply, move in enumerate(self._document.moves, 1) if move.ply == ply]

    def __str__(self) -> str:
        document = {**self._document, "tags": list(self.tags.items()), "result": self.result}
        return self.game._session.ask("record", [], json.dumps(document))

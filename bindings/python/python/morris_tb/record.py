"""Recorded games."""

import json
from typing import TYPE_CHECKING, Any

from .position import Position

if TYPE_CHECKING:
    from .game import Game


class Record:
    """A recorded game. `str` writes it, with its comments and variations."""

    def __init__(self, reader: "Game", document: Any) -> None:
        is_own = document.variant == reader.name
        name, toml, _ = reader._recipe if is_own else (document.variant, None, [])
        #: Its variant and rules, which its tags may have chosen.
        self.game: Game = reader
        if not (is_own and document.rules == reader.rules):
            self.game = object.__new__(type(reader))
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

"""A board with its rules, and all that needs no tables."""

from collections.abc import Iterable
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import arrays
from ._native import Play, Session
from .answers import Moves, pairs, parse, whole
from .arrays import Numbers, Small, Successors
from .position import Position, State, line
from .record import Record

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
        #: Every action is a number under this one.
        self.action_count: int = self._session.action_count()
        self._words = ", ".join([board.title, *board.house_rules])

    def _open(self, folder: Folder | None) -> Session:
        return Session(*self._recipe, folder)

    def _ask(self, topic: str, body: str | None = None, **parameters: object) -> Any:
        return parse(self._session.ask(topic, pairs(**parameters), body))

    def _follow(self, **line: object) -> Play:
        return Play(self._session, pairs(**line))

    def _encode(self, boards: ArrayLike, hands: ArrayLike) -> tuple[bytes, bytes]:
        return arrays.encode(len(self.points), boards, hands)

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

    def position(self, position: State | str = "start", moves: Moves = ()) -> Position:
        """A position in any notation, after any moves."""
        return Position._after(self, self._follow(**line(self, position, moves)))

    def to_arrays(self, positions: Iterable[State | str]) -> tuple[Small, Small]:
        """The boards and hands of some positions, as batches take them."""
        return arrays.decode(len(self.points), *self._session.rows(list(map(str, positions))))

    def from_arrays(self, boards: ArrayLike, hands: ArrayLike) -> list[Position]:
        """The positions of some boards and hands, with the mover as White wherever it can be."""
        return [Position(self, text) for text in self._session.texts(self._encode(boards, hands))]

    def successors(self, boards: ArrayLike, hands: ArrayLike) -> Successors:
        """Every legal move of every row, with the position after it."""
        row, action, *after = self._session.successors(self._encode(boards, hands))
        children = arrays.decode(len(self.points), *after)
        return Successors(arrays.numbers(row), arrays.numbers(action), *children)

    def _legal(self, rows: tuple[bytes, bytes]) -> tuple[Numbers, Numbers]:
        row, action = self._session.legal(rows)
        return arrays.numbers(row), arrays.numbers(action)

    def masks(self, boards: ArrayLike, hands: ArrayLike) -> NDArray[np.bool_]:
        """Whether each action is legal in each row. The shape is (N, action_count)."""
        legal = self._legal(self._encode(boards, hands))
        masks = np.zeros((np.shape(hands)[0], self.action_count), np.bool_)
        masks[legal] = True
        return masks

    def action(self, move: str) -> int:
        """The action of a move such as `d2-d3xa1`, whether or not it is legal anywhere."""
        if not isinstance(move, str):
            raise ValueError(f"a move is text, not {move!r}")  # noqa: TRY004
        return self._session.action(move)

    def action_text(self, action: SupportsIndex) -> str:
        """The move of an action."""
        return self._session.action_text(whole("an action", action))

    @cached_property
    def symmetries(self) -> Numbers:
        """A permutation of the points for each symmetry. The first moves nothing.

        `boards[:, symmetries[s]]` are the images of some boards.
        """
        return _frozen(np.array(self._session.symmetries(), np.int64))

    @cached_property
    def action_symmetries(self) -> Numbers:
        """The same for the actions: `masks[:, action_symmetries[s]]` go with those images."""
        count = len(self.symmetries)
        every = np.tile(np.arange(self.action_count, dtype="<i8"), count)
        images = self._action_images(every, np.arange(count).repeat(self.action_count))
        return _frozen(images.reshape(count, -1))

    def _action_images(self, actions: Numbers, symmetries: Numbers) -> Numbers:
        chosen = symmetries.astype(np.uint8).tobytes()
        return arrays.numbers(*self._session.action_images(actions.tobytes(), chosen))

    def images(
        self, boards: ArrayLike, actions: ArrayLike, symmetry: ArrayLike
    ) -> tuple[Small, Numbers]:
        """Some boards, each with an action, under a symmetry: one number for all, or one for each."""
        boards = arrays.integers("boards", boards, None, len(self.points))
        count = len(boards)
        actions = arrays.below("actions", actions, count, self.action_count)
        each = np.full(count, symmetry) if np.ndim(symmetry) == 0 else symmetry
        chosen = arrays.below("symmetries", each, count, len(self.symmetries))
        # A point gets the man of its image, so the men themselves go the opposite way.
        known = self.symmetries.tolist()
        inverses = np.array([known.index(np.argsort(points).tolist()) for points in known])
        images = np.empty_like(boards)
        for number, points in enumerate(self.symmetries):
            rows = np.flatnonzero(chosen == number)
            images[rows] = boards[rows][:, points]
        return images, self._action_images(actions, inverses[chosen])

    def records(self, text: str) -> list[Record]:
        """The games of a text, in any form that `morris review` reads."""
        documents = self._ask("document", text, game="all").documents
        return [Record(self, document) for document in documents]

    def record(self, moves: Moves, position: str = "start", **tags: str) -> Record:
        """A record of these moves, with tags such as `White="Ann"`."""
        return self._record({"position": position, "moves": moves}, tags)

    def _record(self, line: dict[str, Any], tags: dict[str, str]) -> Record:
        document = self._ask("document", **line)
        if document.error:
            raise ValueError(document.error)
        document["tags"] = list(tags.items())
        return Record(self, document)


def _frozen(array: Numbers) -> Numbers:
    array.flags.writeable = False
    return array

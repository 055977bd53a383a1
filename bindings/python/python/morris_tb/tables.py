"""A game's tables, and all that they answer."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, arrays
from .answers import Answer, AnyMove, Moves, Probe, Regret, Search, pairs, parse, whole
from .arrays import ILLEGAL, UNKNOWN, Plies, Small
from .game import Folder, Game
from .horizon import Hurried, shorten, shorten_search
from .position import Position, State
from .position import line as _line
from .record import Record
from .regret import weights

Games = str | Record | Iterable[Record]


def folder_or_usual(folder: Folder | None) -> str | None:
    """The folder that the command line would use. A user without a home may have none."""
    if folder is None:
        folder = os.environ.get("MORRIS_TABLES") or _native.data_tables()
    return None if folder is None else os.path.abspath(folder)


def _text(games: Games) -> str:
    return str(games) if isinstance(games, str | Record) else "\n".join(map(str, games))


class Tables:
    """The tables or the pack in a folder, and the small ones that are embedded.

    The folder is by default the command line's: `MORRIS_TABLES`, or the one in your data directory.

    Threads may share it, and it can be sent to a `multiprocessing` worker. In a batch, `boards` is
    an integer array (N, points) in reading order, with 1 for the mover, -1 for the other side and 0
    for empty, and `hands` is (N, 2): the mover's, then the other side's.
    """

    def __init__(self, game: Game, folder: Folder | None = None) -> None:
        self.game = game
        self.folder = folder_or_usual(folder)
        self._session = game._open(self.folder)

    def __reduce__(self) -> tuple[type["Tables"], tuple[Game, str | None]]:
        return Tables, (self.game, self.folder)

    def __repr__(self) -> str:
        return f"Tables({self.game!r}, {self.folder!r})"

    def _require_folder(self) -> None:
        """For work that would go on without tables, and not show that in its answer."""
        is_named = self.folder is not None and self.folder != str(_native.data_tables())
        if is_named and not os.path.exists(str(self.folder)):
            raise FileNotFoundError(f"there is no folder {self.folder}")

    def _ask(self, topic: str, body: str | None = None, **parameters: object) -> Any:
        return parse(self._session.ask(topic, pairs(**parameters), body))

    def probe(
        self,
        position: State | str = "start",
        moves: Moves = (),
        *,
        clock: int | None = None,
        line: bool = False,
    ) -> Probe:
        """The value of a position and of each move. With `line`, also best play to the end."""
        asked = _line(self.game, position, moves, clock)
        probe = Probe(self._ask("mainline" if line else "probe", **asked))
        if isinstance(position, Hurried):
            shorten(probe, self._plies_left(position, asked))
        return probe

    def _plies_left(self, position: Hurried, asked: Mapping[str, object]) -> int:
        return max(position.plies_left - self.game._session.plies_in(pairs(**asked)), 0)

    def search(
        self,
        position: State | str = "start",
        moves: Moves = (),
        *,
        depth: int | None = None,
        nodes: int | None = None,
        time_ms: int | None = None,
        level: int | None = None,
        seed: int = 0,
    ) -> Search:
        """The engine's move. With no limit it takes half a second."""
        self._require_folder()
        limits = {"depth": depth, "nodes": nodes, "time_ms": time_ms, "level": level, "seed": seed}
        asked = _line(self.game, position, moves)
        search = Search(self._ask("search", None, **asked, **limits))
        if isinstance(position, Hurried):
            shorten_search(search, self._plies_left(position, asked))
        return search

    def _values(
        self, boards: ArrayLike, hands: ArrayLike, clocks: ArrayLike | None, plies: bool
    ) -> NDArray[Any]:
        rows = self.game._encode(boards, hands)
        if clocks is None:
            (values,) = self._session.values(rows, plies)
        else:
            clocks = arrays.below("clocks", clocks, np.shape(hands)[0], 2**16)
            (values,) = self._session.limited(rows, clocks.astype("<u2").tobytes())
        return np.frombuffer(values, arrays.VALUE)

    def outcomes(
        self, boards: ArrayLike, hands: ArrayLike, clocks: ArrayLike | None = None
    ) -> Small:
        """1 for a win, 0 for a draw, -1 for a loss, or `UNKNOWN`. The `clocks` are 0 unless given."""
        return self._values(boards, hands, clocks, False)["outcome"].copy()

    def plies(
        self, boards: ArrayLike, hands: ArrayLike, clocks: ArrayLike | None = None
    ) -> NDArray[np.int16]:
        """The plies to the end, or -1. With `clocks`, to the next placement, capture or end."""
        return self._values(boards, hands, clocks, True)["plies"].copy()

    def moves(self, boards: ArrayLike, hands: ArrayLike, *, plies: bool = True) -> NDArray[np.void]:
        """Every legal move of every row, valued for the side that makes it.

        The fields are `row`, `origin` (the number of points, for a placement), `target`, `captures`
        (a bit for each point), `outcome`, `plies` and `action`. Without `plies` it is quicker. A
        removal from a full board is a placement whose target is the man that it takes. The moves
        are in the order of `Game.successors`.
        """
        (moves,) = self._session.moves(self.game._encode(boards, hands), plies)
        return np.frombuffer(moves, arrays.MOVE)

    def policy(self, boards: ArrayLike, hands: ArrayLike) -> Small:
        """The outcome of each move with its best capture, or `ILLEGAL`, by row, origin and target.

        The shape is (N, points + 1, points), and the last origin is the hand.
        """
        moves = self.moves(boards, hands, plies=False)
        points = len(self.game.points)
        policy = np.full((len(np.asarray(hands)), points + 1, points), ILLEGAL, np.int8)
        # An unknown capture may be better than any but a winning one.
        for outcome in (-1, 0, UNKNOWN, 1):
            chosen = moves[moves["outcome"] == outcome]
            policy[chosen["row"], chosen["origin"], chosen["target"]] = outcome
        return policy

    def sample(self, count: int, seed: int = 0, *, reachable: bool = False) -> tuple[Small, Small]:
        """The boards and hands of unfinished positions that the tables cover, no two symmetric.

        They are drawn evenly from all arrangements, or with `reachable` from random games. There are
        fewer than `count` only if they run out.
        """
        self._require_folder()
        rows = self._session.sample(whole("count", count), whole("a seed", seed), reachable)
        return arrays.decode(len(self.game.points), *rows)

    def self_play(self, count: int, error_rate: float = 0.1, seed: int = 0) -> Plies:
        """The first `count` plies of games from the start, with their positions and actions.

        With the chance `error_rate` a ply is any legal move, and otherwise any of the best.
        """
        played = self._session.self_play(whole("count", count), error_rate, whole("a seed", seed))
        game, clocks, action = map(arrays.numbers, played[:3])
        return Plies(game, *arrays.decode(len(self.game.points), *played[3:]), clocks, action)

    def regret(
        self, policy: Callable[[Position], AnyMove] | ArrayLike, boards: ArrayLike, hands: ArrayLike
    ) -> Regret:
        """How much value a policy gives up in some positions, in all and `by_phase`.

        The policy is a function from a position to a move, an action for each row, or an array
        (N, action_count) of chances. Those of illegal actions are left out, and the rest scaled to 1.
        """
        chances = weights(self.game, policy, boards, hands).astype("<f8").tobytes()
        return Regret(parse(self._session.regret(self.game._encode(boards, hands), chances)))

    def find(self, subspace: str, *, limit: int = 20, **filters: object) -> list[Position]:
        """Positions by `value`, `plies`, `pattern`, `zugzwang` or `unique`; at random with `seed`."""
        found = self._ask("find", None, subspace=subspace, limit=limit, **filters)
        return [Position(self.game, each.position) for each in found.positions]

    def count(self, subspace: str, **filters: object) -> int:
        """How many positions `find` could give."""
        return int(self._ask("find", None, subspace=subspace, count=True, **filters).count)

    def openings(
        self, moves: Moves = (), *, depth: int = 2, repertoire: str | None = None
    ) -> Answer:
        """The tree of openings after some moves, or a repertoire for `white` or `black`."""
        return Answer(self._ask("openings", moves=moves, depth=depth, repertoire=repertoire))

    def review(self, games: Games, number: int = 1, *, time_ms: int | None = None) -> Answer:
        """A verdict on each move of one game. A mistake has its `reason` and its `refutation`.

        For `time_ms`, by default 2,000, the engine gives an `estimate` of the moves that no table covers.
        """
        return Answer(self._ask("review", _text(games), game=number, time_ms=time_ms))

    def summary(self, games: Games, *, time_ms: int | None = None) -> Answer:
        """Each player's totals."""
        return Answer(self._ask("summary", _text(games), time_ms=time_ms))

    def annotate(self, games: Games, *, time_ms: int | None = None) -> str:
        """The games with marks, values, reasons and better lines."""
        return self._session.ask("annotate", pairs(time_ms=time_ms), _text(games))

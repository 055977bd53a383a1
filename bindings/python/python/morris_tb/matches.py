"""Matches between functions and the library's players."""

from collections.abc import Callable
from functools import cached_property

from . import _native
from .answers import Answer, parse, whole
from .game import Game
from .players import Perfect, Player, Policy
from .position import Position, State
from .record import Record
from .tables import Tables


class MatchResult(Answer):
    """The score for the first player, with all that `morris match --json` gives."""

    games: int
    wins: int
    draws: int
    losses: int
    #: The share of the points, from 0 to 1, and its 95% interval.
    score: float
    interval: list[float]
    #: Each one's `name`, its `judged_moves`, and the `mistakes` among those.
    players: list[Answer]
    _game: Game
    _text: str

    @cached_property
    def records(self) -> list[Record]:
        """The games."""
        return self._game.records(self._text) if self.games else []


def match(
    first: Policy | str,
    second: Policy | str,
    games: int = 2,
    seed: int = 0,
    *,
    game: Game | None = None,
    tables: Tables | None = None,
    start: State | str = "start",
    opening_plies: int = 4,
    adjudicate: int = 100,
    time_ms: int | None = None,
) -> MatchResult:
    """Plays games in pairs, each pair from a random opening that keeps the value, with both colours.

    A player is a function from a `Position` to a move, a `Player`, or the name of one. `time_ms` is
    for the named ones. Functions run on this thread, one game at a time.

    The game, and the tables that judge the moves, are by default those of a `Player` or else the
    standard ones. A game is called a draw after `adjudicate` plies without a placement or capture,
    or ten times as many while the tables call it won.
    """
    known = [player.tables for player in (first, second) if isinstance(player, Player)]
    if tables is not None:
        known.insert(0, tables)
    judge = known[0] if known else Tables(game or Game())
    game = game or judge.game
    for other in known:
        if other.game != game:
            raise ValueError(f"the match is of {game!r}, but it has tables of {other.game!r}")

    named = [
        Player(p, judge, time_ms=time_ms) if isinstance(p, str) else p for p in (first, second)
    ]
    terms = {"games": games, "seed": seed, "opening_plies": opening_plies, "adjudicate": adjudicate}
    score, text = _native.run_match(
        judge._session,
        [_entrant(game, player) for player in named],
        game.position(start)._play,
        {name: whole(name, number) for name, number in terms.items()},
    )
    result = MatchResult(parse(score))
    result._game = game
    result._text = text
    return result


def _entrant(
    game: Game, player: Policy
) -> _native.Player | tuple[str, Callable[[_native.Play], object]]:
    # A subclass may choose in its own way.
    if isinstance(player, Player) and type(player) in (Player, Perfect):
        return player._player
    if not callable(player):
        raise ValueError(f"a player is a function or a name, not {player!r}")  # noqa: TRY004
    name = getattr(player, "__name__", type(player).__name__)
    return name, lambda play: player(Position._after(game, play))

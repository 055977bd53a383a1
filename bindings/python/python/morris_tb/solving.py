"""Building and checking tables. Ctrl-C stops either, and the next call resumes."""

from collections.abc import Callable
from typing import Literal

from .answers import Answer, parse
from .game import Folder, Game
from .tables import folder_or_usual

#: Takes the share of the work that is done, from 0 to 1.
Progress = Callable[[float], object]


def build(
    game: Game,
    folder: Folder | None = None,
    *,
    phase: Literal["all", "moving"] = "all",
    max_total: int | None = None,
    distances: bool = True,
    limited: bool = False,
    progress: Progress | None = None,
) -> Answer:
    """Builds what the folder lacks, as `morris build` does, and gives that command's JSON."""
    if phase not in ("all", "moving"):
        raise ValueError(f"a phase is all or moving, not {phase!r}")
    session = game._open(folder_or_usual(folder))
    built = session.build(phase == "moving", max_total, distances, limited, progress)
    return Answer(parse(built))


def verify(
    game: Game,
    folder: Folder | None = None,
    *,
    against: Folder | None = None,
    progress: Progress | None = None,
) -> Answer:
    """Checks every entry, as `morris verify` does; `passed` has the verdict.

    A pack is checked `against` the folder of the full tables.
    """
    return Answer(parse(game._open(folder_or_usual(folder)).verify(against, progress)))

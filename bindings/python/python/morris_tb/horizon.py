"""Positions of a game that is drawn after a fixed number of plies, as OpenSpiel's is."""

from .answers import Probe, Search, Value


class Hurried(str):
    """The text of a position, in a game that has only `plies_left`."""

    plies_left: int


def shorten(probe: Probe, plies_left: int) -> None:
    """Lets a win or a loss stand only if it comes in time. The moves stay in their order."""
    outcome = probe.value
    for value in (probe, *probe.moves):
        _shorten_value(value, plies_left)
    if plies_left == 0:
        probe.moves.clear()
    if "line" in probe and probe.value != outcome:
        probe.update(line=probe.line[:plies_left], cut_short=probe.value == "unknown")


def shorten_search(search: Search, plies_left: int) -> None:
    """The same for a search. Its win may not be the shortest, so one that is too late is unknown."""
    if plies_left == 0:
        search.update(value="draw", plies=None, move=None, score=0, pv=[])
    elif search.value != "draw" and (search.plies is None or search.plies > plies_left):
        search.update(value="unknown", plies=None)


def _shorten_value(value: Value, plies_left: int) -> None:
    if value.value == "draw" or (value.plies is not None and value.plies <= plies_left):
        return
    is_too_late = value.plies is not None or plies_left == 0
    value.update(value="draw" if is_too_late else "unknown", plies=None)
    value.pop("wait", None)

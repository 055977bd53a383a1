"""Between numpy arrays and the bytes that the native part takes and gives."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

#: The outcome of a position that the tables do not decide.
UNKNOWN = -2
#: In a policy, a move that cannot be made.
ILLEGAL = -3

Small = NDArray[np.int8]
Numbers = NDArray[np.int64]

VALUE = np.dtype([("outcome", "i1"), ("plies", "<i2")])
MOVE = np.dtype(
    [
        ("row", "<u4"),
        ("origin", "u1"),
        ("target", "u1"),
        ("captures", "<u4"),
        *VALUE.descr,
        ("action", "<i8"),
    ]
)


@dataclass(frozen=True, eq=False)
class Successors:
    """Every legal move of some positions, in the order of their rows."""

    #: The row of the position that it is made in.
    row: Numbers
    action: Numbers
    #: The position after it, which is seen from the opponent's side.
    boards: Small
    hands: Small

    def __len__(self) -> int:
        return len(self.row)


@dataclass(frozen=True, eq=False)
class Plies:
    """The plies of some games, in order."""

    #: The number of the game, from 0.
    game: Numbers
    #: The position before the ply.
    boards: Small
    hands: Small
    clocks: Numbers
    #: The move that was made.
    action: Numbers

    def __len__(self) -> int:
        return len(self.game)


def shaped(name: str, values: ArrayLike, *shape: int | None) -> NDArray[Any]:
    """Checks the shape, in which None is any length."""
    try:
        array = np.asarray(values)
    except ValueError:
        rows: Any = values
        row = next((n for n, row in enumerate(rows) if np.shape(row) != shape[1:]), 0)
        raise ValueError(f"row {row}: a row of {name} has the shape {shape[1:]}") from None
    wanted = tuple(len(array) if size is None and array.ndim else size for size in shape)
    if array.shape != wanted:
        words = str(shape).replace("None", "N")
        is_short = array.ndim > 0 and array.shape[1:] == shape[1:]
        row = min(len(array), shape[0] or 0) if is_short else 0
        raise ValueError(f"row {row}: {name} must have the shape {words}, not {array.shape}")
    return array


def integers(name: str, values: ArrayLike, *shape: int | None) -> NDArray[Any]:
    """Checks the type too."""
    array = shaped(name, values, *shape)
    if array.size and not np.issubdtype(array.dtype, np.integer):
        raise ValueError(
            f"row {_first_stranger(values)}: {name} must be integers, not {array.dtype}"
        )
    return array


def _first_stranger(rows: Any) -> int:
    """The first row that is not made of integers."""
    kinds = (np.asarray(row).dtype for row in rows)
    return next((n for n, kind in enumerate(kinds) if not np.issubdtype(kind, np.integer)), 0)


def below(name: str, values: ArrayLike, count: int | None, end: int) -> Numbers:
    """Checks that there are `count` integers, each from 0 to just under `end`."""
    array = integers(name, values, count)
    for row in np.flatnonzero((array < 0) | (array >= end))[:1]:
        raise ValueError(f"row {row}: {name} are from 0 to {end - 1}, not {array[row]}")
    return array.astype("<i8")


def narrow(array: NDArray[Any]) -> bytes:
    """As int8. A value that does not fit becomes one that the native part refuses."""
    if array.size and array.dtype != np.int8 and (array.min() < -127 or array.max() > 127):
        array = np.where((array < -127) | (array > 127), 127, array)
    return array.astype(np.int8, copy=False).tobytes()


def encode(points: int, boards: ArrayLike, hands: ArrayLike) -> tuple[bytes, bytes]:
    boards = integers("boards", boards, None, points)
    return narrow(boards), narrow(integers("hands", hands, len(boards), 2))


def decode(points: int, boards: bytearray, hands: bytearray) -> tuple[Small, Small]:
    return (
        np.frombuffer(boards, np.int8).reshape(-1, points),
        np.frombuffer(hands, np.int8).reshape(-1, 2),
    )


def numbers(buffer: bytearray) -> Numbers:
    return np.frombuffer(buffer, "<i8")

"""Between numpy arrays and the bytes that the native part takes and gives."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

#: The outcome of a position that the tables do not decide.
UNKNOWN = -2
#: In a policy, a move that cannot be made.
ILLEGAL = -3

Small = NDArray[np.int8]

VALUE = np.dtype([("outcome", "i1"), ("plies", "<i2")])
MOVE = np.dtype(
    [("row", "<u4"), ("origin", "u1"), ("target", "u1"), ("captures", "<u4"), *VALUE.descr]
)


def integers(name: str, values: ArrayLike, *shape: int | None) -> NDArray[Any]:
    """Checks the type and the shape, in which None is any length."""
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
    if array.size and not np.issubdtype(array.dtype, np.integer):
        raise ValueError(f"row 0: {name} must be integers, not {array.dtype}")
    return array


def narrow(array: NDArray[Any]) -> bytes:
    """As int8. A value that does not fit becomes one that the native part refuses."""
    if array.size and array.dtype != np.int8 and (array.min() < -1 or array.max() > 127):
        array = np.where((array < -1) | (array > 127), 127, array)
    return array.astype(np.int8, copy=False).tobytes()


def encode(points: int, boards: ArrayLike, hands: ArrayLike) -> tuple[bytes, bytes]:
    boards = integers("boards", boards, None, points)
    return narrow(boards), narrow(integers("hands", hands, len(boards), 2))


def encode_clocks(count: int, clocks: ArrayLike) -> bytes:
    array = integers("clocks", clocks, count)
    for row in np.flatnonzero((array < 0) | (array > 65535))[:1]:
        raise ValueError(f"row {row}: a clock is from 0 to 65535")
    return array.astype("<u2").tobytes()


def decode(points: int, rows: bytes) -> tuple[Small, Small]:
    array = np.frombuffer(rows, np.int8).reshape(-1, points + 2)
    return array[:, :points].copy(), array[:, points:].copy()

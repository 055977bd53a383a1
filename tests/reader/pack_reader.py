"""A reader of a pack's stored entries that follows docs/reference/format.md. It does not search."""

import struct
from io import BytesIO
from pathlib import Path
from typing import Any

from xxhash import xxh3_64_intdigest as xxh3

from reader import DRAW, LOSS, WIN, Board, Index, Men, TableError, image, members, move

ONE = 65536
LEAF = 32768
Ribbons = tuple[bytes, bytes]  # A filter and its corrections


def take(head: BytesIO, layout: str) -> tuple[Any, ...]:
    return struct.unpack(f"<{layout}", head.read(struct.calcsize(f"<{layout}")))


def read_frame(path: Path, identity: int) -> tuple[BytesIO, BytesIO]:
    """A file's head, and what follows its checksum."""
    data = path.read_bytes()
    file = BytesIO(data)
    magic, version, own_identity, length = take(file, "8sIQI")
    head = file.read(length)
    checksum = xxh3(data[: file.tell()])
    if (magic, version, own_identity, *take(file, "Q")) != (b"MORRISPK", 2, identity, checksum):
        raise TableError(f"{path} is no sound file of this pack")
    return BytesIO(head), file


def split_mix(seed: int, step: int) -> int:
    x = (seed + step * 0x9E3779B97F4A7C15) % 2**64
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    x = (x ^ x >> 27) * 0x94D049BB133111EB % 2**64
    return x ^ x >> 31


def ribbon_bit(ribbon: bytes, key: int) -> int:
    if not ribbon:
        return 0
    a, b, c = (split_mix(2**32 * len(ribbon) + key, step) for step in (1, 2, 3))
    start = (a >> 32) * (max(len(ribbon) - 16, 0) + 1) >> 32
    bits = int.from_bytes(ribbon[start : start + 16], "little")
    return ((bits & (b + 2**64 * c)).bit_count() + a) % 2


def says_yes(ribbons: Ribbons, key: int, filter_bits: int) -> bool:
    passes = all(ribbon_bit(ribbons[0], key + n) for n in range(filter_bits))
    return passes and ribbon_bit(ribbons[1], key) == 1


def wrapped(number: int, bits: int) -> int:
    half = 1 << (bits - 1)
    return (number + half) % (2 * half) - half


class Network:
    def __init__(self, head: BytesIO, board: Board) -> None:
        (self.banks,) = take(head, "B")
        self.score_biases: tuple[int, ...] = take(head, "3i")
        self.score_weights = [take(head, "32h") for _ in range(3 if self.banks else 0)]
        self.hidden_biases = take(head, "32h") if self.banks else ()
        self.hidden_weights = [take(head, "32h") for _ in range(16 * self.banks)]
        self.rows = [take(head, "16b") for _ in range(self.banks * board.size * 243)]
        self.windows = []
        for point, neighbours in enumerate(board.neighbours):
            mills = {p for mill in board.mills if mill >> point & 1 for p in members(mill)}
            window = dict.fromkeys([point, *members(neighbours), *sorted(mills)])
            self.windows.append(list(window)[:5])

    def scores(self, men: Men) -> list[int]:
        if not self.banks:
            return list(self.score_biases)
        digits = [(men[0] >> p & 1) + 2 * (men[1] >> p & 1) for p in range(len(self.windows))]
        states = [sum(digits[p] * 3**n for n, p in enumerate(window)) for window in self.windows]
        sums = []
        for bank in range(self.banks):
            first = bank * len(states)
            rows = [self.rows[(first + point) * 243 + state] for point, state in enumerate(states)]
            sums += [128 * min(max(sum(column), 0), 255) for column in zip(*rows, strict=True)]
        hidden = []
        for n, bias in enumerate(self.hidden_biases):
            terms = (s * w[n] >> 16 for s, w in zip(sums, self.hidden_weights, strict=True))
            hidden.append(max(wrapped(bias + sum(terms), 16), 0))
        return [
            wrapped(bias + sum(h * w for h, w in zip(hidden, weights, strict=True)), 32)
            for bias, weights in zip(self.score_biases, self.score_weights, strict=True)
        ]


class PackedTable:
    def __init__(self, path: Path, board: Board, index: Index) -> None:
        self.index = index
        self.dark: int = take(read_frame(path.parent / "pack.index", board.identity)[0], "I")[0]
        head, pieces = read_frame(path, board.identity)
        movers, others, _, _, self.stored = take(head, "5B")
        self.shards = -(-index.layout(movers, others)[0] // 2**18)
        self.network = Network(head, board)
        (self.short,) = take(head, "H")
        self.trees = {}
        self.filter_bits = {}
        for outcome in (WIN, LOSS):
            (length,) = take(head, "H")
            self.trees[outcome] = take(head, f"{length}H")
            self.filter_bits[outcome] = take(head, "32B") if length else ()
        self.pieces: list[Ribbons] = []
        for filter_length, corrections_length, checksum in struct.iter_unpack("<IIQ", head.read()):
            self.pieces.append((pieces.read(filter_length), pieces.read(corrections_length)))
            if xxh3(b"".join(self.pieces[-1])) != checksum:
                raise TableError(f"a piece of {path} is damaged")

    def stores(self, men: Men) -> bool:
        a, b = ((side & self.dark).bit_count() % 2 for side in men)
        return bool(self.stored >> (a + 2 * b) & 1)

    def own_image(self, men: Men) -> Men:
        """The arrangement that has the rank of `men`."""
        index = self.index
        _, rows = index.layout(men[0].bit_count(), men[1].bit_count())
        images = (image(symmetry, men) for symmetry in index.group)
        return next(
            moved
            for moved in images
            if (row := rows.get(index.row_half.part(moved)))
            and index.column_half.part(moved) in row.columns
        )

    def read(self, men: Men) -> tuple[int, int | None]:
        """The code of a stored position's outcome, and its wait if that is long."""
        key = 64 * self.index.entry(men)
        least = min(move(symmetry, men[0]) for symmetry in self.index.group)
        shard = (split_mix(least, 1) >> 32) * self.shards >> 32
        scores = self.network.scores(self.own_image(men))
        order = sorted((DRAW, WIN, LOSS), key=lambda code: -scores[code])
        x, y, z = (scores[code] for code in order)
        outcome = order[2]
        for question, margin in enumerate([x - y - max(0, ONE - (y - z) // 4), y - z]):
            filter_bits = min(max(margin // ONE, 0), 24)
            if not says_yes(self.pieces[shard], key + 32 * question, filter_bits):
                outcome = order[question]
                break
        if outcome == DRAW or not self.trees[outcome]:
            return outcome, None

        margin = scores[outcome] - max(scores[code] for code in order if code != outcome)
        confidence = min(max(margin // ONE + 4, 0), 31)
        ribbons = self.pieces[self.shards + shard]
        if not says_yes(ribbons, key, self.filter_bits[outcome][confidence]):
            return outcome, None
        number = self.trees[outcome][0]
        while number < LEAF:
            key += 1
            number = self.trees[outcome][number + ribbon_bit(ribbons[1], key)]
        return outcome, number - LEAF

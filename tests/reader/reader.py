"""A reader of table files that follows docs/reference/format.md, and uses no other code of the project.

python reader.py VARIANT.toml TABLES_DIR "WW./.../.../B.B.B./.../.../..W w 0 0"
"""

import struct
import sys
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations, pairwise, product
from pathlib import Path
from typing import NamedTuple

import zstandard
from xxhash import xxh3_64_intdigest as xxh3

MODEL = Path(__file__).resolve().parents[2] / "core/src/table/codec/model.txt"
OUTCOMES, DISTANCES = 0, 1
WDL_BLOCK = 4096
DTM_BLOCKS = {1: 32768, 2: 4096}  # By version
DRAW, WIN, LOSS = 0, 1, 2

Symmetry = bytes  # The image of each point
Men = tuple[int, int]  # An arrangement: the mover's set of points, and the other side's
Subspace = tuple[int, int, int, int]  # M, O, MH, OH


class TableError(Exception):
    """A file is damaged, or is not one that this reader can answer from."""


def as_set(points: Iterable[int]) -> int:
    return sum(1 << point for point in points)


def members(points: int) -> list[int]:
    return [point for point in range(points.bit_length()) if points >> point & 1]


class Board:
    """The points, lines and mills of a variant file, and the identity of its rules."""

    def __init__(self, path: Path) -> None:
        file = tomllib.loads(path.read_text(encoding="utf-8"))
        places = file["points"]
        self.names = sorted(places, key=lambda name: (-places[name][1], places[name][0]))
        mills = [list(map(self.names.index, mill.split())) for mill in file["mills"]]
        lines = [list(map(self.names.index, line.split())) for line in file.get("lines", [])]
        self.size = len(self.names)
        self.mills = sorted(map(as_set, mills))
        self.neighbours = [0] * self.size
        for line in mills + lines:
            for a, b in pairwise(line):
                self.neighbours[a] |= 1 << b
                self.neighbours[b] |= 1 << a

        rules = file.get("rules", {})
        flying = rules.get("flying", True)
        lasker = rules.get("lasker", False)
        words = [self.size, *self.neighbours, *self.mills, flying, lasker]
        words += [rules.get("take-from-mills", False), rules.get("multiple-mills", False)]
        words.append(["draw", "loss", "remove"].index(rules.get("full-board", "draw")))
        if flying and lasker and not rules.get("fly-in-hand", True):
            words.append(1)
        words += {"always": [2], "in-mill": [3]}.get(rules.get("swing-ban"), [])
        if rules.get("placing-capture") == "hand":
            words.append(4)
        self.identity = xxh3(struct.pack(f"<{len(words)}I", *words))

    def symmetries(self, start: Symmetry = b"") -> Iterator[Symmetry]:
        """Those that begin with the images `start`, in sorted order."""
        point = len(start)
        if point == self.size:
            if sorted(move(start, mill) for mill in self.mills) == self.mills:
                yield start
            return
        used = as_set(start)
        joined = as_set(start[p] for p in members(self.neighbours[point]) if p < point)
        for target, neighbours in enumerate(self.neighbours):
            alike = neighbours.bit_count() == self.neighbours[point].bit_count()
            if alike and target not in start and neighbours & used == joined:
                yield from self.symmetries(start + bytes([target]))

    def mills_with_one_more(self, point: int, points: int) -> list[int]:
        """For each mill of `point` with exactly one other point in `points`, that one as a set."""
        others = [mill & points & ~(1 << point) for mill in self.mills if mill >> point & 1]
        return [other for other in others if other.bit_count() == 1]


@cache
def move(symmetry: Symmetry, points: int) -> int:
    return as_set(symmetry[point] for point in members(points))


def image(symmetry: Symmetry, men: Men) -> Men:
    return move(symmetry, men[0]), move(symmetry, men[1])


def generate(generators: list[Symmetry]) -> set[Symmetry]:
    group = set(generators)
    while new := {bytes(a[p] for p in b) for a in generators for b in group} - group:
        group |= new
    return group


def choose_group(symmetries: list[Symmetry], limit: int) -> list[Symmetry]:
    if len(symmetries) <= limit:
        return symmetries
    groups = []
    for start in range(len(symmetries)):
        generators = symmetries[:1]
        for symmetry in symmetries[start:] + symmetries[:start]:
            if len(generate([*generators, symmetry])) <= limit:
                generators.append(symmetry)
        groups.append(generate(generators))
    largest = max(groups, key=len)
    return sorted(largest)


def choose_column_half(board: Board, orbits: list[int]) -> int:
    costs = {
        point: 64 * board.neighbours[point].bit_count()
        - len(board.mills_with_one_more(point, orbit))
        for orbit in orbits
        for point in members(orbit)
    }
    unions = [sum(orbits[n] for n in members(number)) for number in range(1 << len(orbits))]
    small = [union for union in unions if union.bit_count() <= board.size // 2]
    return min(small, key=lambda half: (-half.bit_count(), sum(costs[p] for p in members(half))))


def quartet_arrangements(quartet: int, movers: int, others: int) -> list[Men]:
    return sorted(
        (mover, as_set(other))
        for mover in map(as_set, combinations(members(quartet), movers))
        for other in combinations(members(quartet & ~mover), others)
    )


def shares(quartets: list[int], movers: int, others: int) -> Iterator[list[list[Men]]]:
    """Each way to share the men among the quartets, as the arrangements of each quartet."""
    if not quartets:
        if movers == others == 0:
            yield []
        return
    for m, o in product(range(movers + 1), range(others, -1, -1)):
        if last := quartet_arrangements(quartets[-1], m, o):
            yield from ([*rest, last] for rest in shares(quartets[:-1], movers - m, others - o))


class Half:
    """The row half or the column half, and the ranks of the arrangements on it."""

    def __init__(self, board: Board, points: int) -> None:
        self.points = points
        self.quartets: list[int] = []
        free = members(points)
        while free:
            quartet = 0
            while free and quartet.bit_count() < 4:
                partners = [board.mills_with_one_more(point, points) for point in free]
                ties = [sum(bool(one & quartet) for one in ones) for ones in partners]
                quartet |= 1 << free.pop(ties.index(max(ties)))
            self.quartets.append(quartet)
        self.ranks = cache(self._ranks)

    def part(self, men: Men) -> Men:
        return men[0] & self.points, men[1] & self.points

    def _ranks(self, movers: int, others: int) -> dict[Men, int]:
        ordered: list[Men] = []
        for digits in shares(self.quartets, movers, others):
            counted = [(0, 0)]
            for digit in sorted(digits, key=lambda digit: (len(digit) % 4 != 0, len(digit))):
                counted = [(m | mover, o | other) for m, o in digit for mover, other in counted]
            ordered += counted
        return {men: rank for rank, men in enumerate(ordered)}

    def lowest(self, movers: int, others: int, symmetries: Iterable[Symmetry]) -> list[Men]:
        """The arrangements that none of the symmetries maps to a lower rank, by rank."""
        ranks = self.ranks(movers, others)
        kept = list(ranks)
        for symmetry in symmetries:
            kept = [men for men in kept if ranks[image(symmetry, men)] >= ranks[men]]
        return kept


class Row(NamedTuple):
    first_entry: int
    columns: dict[Men, int]


class Index:
    """The order of entries on one board."""

    def __init__(self, board: Board) -> None:
        symmetries = list(board.symmetries())
        if len(symmetries) > 48:
            raise TableError("the order for more than 48 symmetries is not specified")
        limit = 16
        while True:
            self.group = choose_group(symmetries, limit)
            orbits = [as_set({s[point] for s in self.group}) for point in range(board.size)]
            orbits = list(dict.fromkeys(orbits))
            column_half = choose_column_half(board, orbits)
            row_half = sum(orbits) - column_half
            if limit == 1 or row_half.bit_count() <= min(16, 2 * column_half.bit_count() + 2):
                break
            limit = len(self.group) - 1
        self.row_half = Half(board, row_half)
        self.column_half = Half(board, column_half)
        self.row_orbits = [orbit for orbit in orbits if orbit & row_half]
        self.rows = cache(self._rows)
        self.columns = cache(self._columns)
        self.layout = cache(self._layout)

    def stabiliser(self, men: Men) -> int:
        return as_set(n for n, symmetry in enumerate(self.group) if image(symmetry, men) == men)

    def _rows(self, movers: int, others: int) -> list[tuple[Men, int]]:
        """A section's rows in order, each as its arrangement R and R's stabiliser."""
        rows: list[tuple[int, list[int], int, Men]] = []
        for x in self.row_half.lowest(movers, others, self.group[1:]):
            r = x
            stabiliser = self.stabiliser(x)
            if stabiliser != 1:  # Otherwise every image has the same one
                r = min((image(symmetry, x) for symmetry in self.group), key=self.stabiliser)
                stabiliser = self.stabiliser(r)
            in_orbits = [(side & orbit).bit_count() for side in r for orbit in self.row_orbits]
            rows.append((stabiliser, in_orbits, len(rows), r))
        return [(r, stabiliser) for stabiliser, _, _, r in sorted(rows)]

    def _columns(self, movers: int, others: int, stabiliser: int) -> dict[Men, int]:
        symmetries = [self.group[n] for n in members(stabiliser)[1:]]
        return {men: n for n, men in enumerate(self.column_half.lowest(movers, others, symmetries))}

    def _layout(self, movers: int, others: int) -> tuple[int, dict[Men, Row]]:
        """The number of entries of a subspace, and its rows by their arrangement R."""
        entries = 0
        rows = {}
        for m, o in product(range(movers + 1), range(others + 1)):
            for r, stabiliser in self.rows(m, o):
                columns = self.columns(movers - m, others - o, stabiliser)
                rows[r] = Row(entries, columns)
                entries += len(columns)
        return entries, rows

    def entry(self, men: Men) -> int:
        _, rows = self.layout(men[0].bit_count(), men[1].bit_count())
        for symmetry in self.group:
            moved = image(symmetry, men)
            row = rows.get(self.row_half.part(moved))
            column = self.column_half.part(moved)
            if row and column in row.columns:
                return row.first_entry + row.columns[column]
        raise ValueError("the men are not an arrangement on this board")


@cache
def model() -> dict[tuple[int, int], list[tuple[int, int]]]:
    """For each context and state, the symbol and the number x."""
    contexts = {}
    for line in MODEL.read_text(encoding="utf-8").splitlines():
        first, second, *pairs = line.split()
        slots = {int(symbol): int(count) for symbol, count in (pair.split(":") for pair in pairs)}
        listed = [symbol for symbol, count in slots.items() for _ in range(count)]
        at_state = {163 * n % 256: symbol for n, symbol in enumerate(listed)}
        states = []
        for _, symbol in sorted(at_state.items()):
            states.append((symbol, slots[symbol]))
            slots[symbol] += 1
        contexts[int(first), int(second)] = states
    return contexts


class Stream:
    """The bits of an outcome frame, and its four coders."""

    def __init__(self, data: bytes) -> None:
        self.rest = int.from_bytes(data, "little")
        while self.rest and not self.bits(1):
            pass
        self.states = [self.bits(8) for _ in range(4)]

    def bits(self, count: int) -> int:
        number = self.rest & ((1 << count) - 1)
        self.rest >>= count
        return number

    def symbol(self, coder: int, context: tuple[int, int]) -> int:
        symbol, x = model()[context][self.states[coder]]
        k = 9 - x.bit_length()
        self.states[coder] = (x << k) + self.bits(k) - 256
        return self.bits(8) if symbol == 255 else symbol


def decode_outcomes(frame: bytes, entries: int) -> list[int]:
    size = (entries + 3) // 4
    if len(frame) == 1:
        content = list(frame) * size
    else:
        stream = Stream(frame[1:])
        content = [frame[0]] * 64
        step = 0
        distance = 1
        for _ in range(0, size, 16):
            step = stream.symbol(0, (0, step))
            unlikeness, changes = divmod(step, 2)
            if changes:
                distance = stream.symbol(1, (0, 8)) + 1
            for place in range(16):
                like = content[-distance]
                content.append(stream.symbol(place % 4, (unlikeness, like)) if unlikeness else like)
        if any(stream.states):
            raise TableError("the outcome code does not end with its states at 0")
        del content[:64]
    return [byte >> shift & 3 for byte in content for shift in (0, 2, 4, 6)][:entries]


def decode_distances(frame: bytes, outcomes: list[int]) -> list[int | None]:
    """The plies of each entry, or None for a draw."""
    content = zstandard.ZstdDecompressor().decompressobj().decompress(b"\x28\xb5\x2f\xfd" + frame)
    decided = len(outcomes) - outcomes.count(DRAW)
    long = (halved for (halved,) in struct.iter_unpack("<H", content[decided:]))
    halved = (next(long) if byte == 255 else byte for byte in content[:decided])
    return [
        None if outcome == DRAW else 2 * next(halved) + (outcome == WIN) for outcome in outcomes
    ]


class File:
    """One .wdl or .dtm file, whose header has been checked."""

    def __init__(self, path: Path, kind: int, subspace: Subspace, identity: int) -> None:
        self.path = path
        self.data = data = path.read_bytes()
        version = self.number(8, 2)
        if data[:8] != b"MORRISTB" or version not in DTM_BLOCKS:
            raise TableError(f"{path} is not a table of format version 1 or 2")
        self.block_entries = WDL_BLOCK if kind == OUTCOMES else DTM_BLOCKS[version]
        checksum_at = 80 + 8 * self.number(72, 8)
        if xxh3(data[:checksum_at]) != self.number(checksum_at, 8):
            raise TableError(f"{path}: the header fails its checksum")
        if (data[10], tuple(data[12:16]), self.number(16, 8)) != (kind, subspace, identity):
            raise TableError(f"{path} holds another table than its name and folder say")
        if self.number(32, 8) != len(data):
            raise TableError(f"{path} has the wrong length")
        if not data[11]:
            raise TableError(f"{path} is a derived table, and this reader does not search moves")
        self.entries = self.number(24, 8)
        self.counts = [self.number(at, 8) for at in range(80, checksum_at, 8)]
        self.offsets_at = checksum_at + 8
        self.seed = identity ^ self.number(12, 4) << 32 ^ kind << 31

    def number(self, at: int, size: int) -> int:
        return int.from_bytes(self.data[at : at + size], "little")

    def extent(self, block: int) -> tuple[int, int]:
        at = self.offsets_at + 5 * block
        return self.number(at, 5), self.number(at + 5, 5)

    def frame(self, block: int) -> bytes:
        start, end = self.extent(block)
        frame = self.data[start + 4 : end]
        if xxh3(frame, self.seed ^ block) % 2**32 != self.number(start, 4):
            raise TableError(f"{self.path}: block {block} fails its checksum")
        return frame


class Table:
    """The values of one subspace, by entry."""

    def __init__(self, folder: Path, subspace: Subspace, identity: int) -> None:
        name = "-".join(map(str, subspace))
        self.wdl = File(folder / f"{name}.wdl", OUTCOMES, subspace, identity)
        dtm = folder / f"{name}.dtm"
        self.dtm = File(dtm, DISTANCES, subspace, identity) if dtm.exists() else None
        self.outcomes = cache(self._outcomes)
        self.distances = cache(self._distances)

    def _outcomes(self, block: int) -> list[int]:
        entries = min(WDL_BLOCK, self.wdl.entries - block * WDL_BLOCK)
        return decode_outcomes(self.wdl.frame(block), entries)

    def _distances(self, dtm: File, block: int) -> list[int | None]:
        size = dtm.block_entries
        firsts = range(block * size, min((block + 1) * size, dtm.entries), WDL_BLOCK)
        outcomes = [outcome for first in firsts for outcome in self.outcomes(first // WDL_BLOCK)]
        return decode_distances(dtm.frame(block), outcomes)

    def value(self, entry: int) -> str:
        outcome = self.outcomes(entry // WDL_BLOCK)[entry % WDL_BLOCK]
        if outcome == DRAW:
            return "draw -"
        word = "win" if outcome == WIN else "loss"
        if self.dtm is None:
            return f"{word} ?"
        block, place = divmod(entry, self.dtm.block_entries)
        return f"{word} {self.distances(self.dtm, block)[place]}"


def parse_position(board: Board, text: str) -> tuple[Subspace, Men]:
    """Reads `BOARD SIDE WHITE_HAND BLACK_HAND`, as seen by the mover."""
    points, side, white_hand, black_hand = text.upper().replace("/", "").split()
    if len(points) != board.size or set(points) - set("WB.") or side not in ("W", "B"):
        raise ValueError(f"{text!r} is not a position on this board")
    hands = {"W": int(white_hand), "B": int(black_hand)}
    other_side = "B" if side == "W" else "W"
    mover = as_set(point for point, man in enumerate(points) if man == side)
    other = as_set(point for point, man in enumerate(points) if man == other_side)
    return (mover.bit_count(), other.bit_count(), hands[side], hands[other_side]), (mover, other)


class Reader:
    """The stored values of one variant in a folder of tables."""

    def __init__(self, variant: Path, tables: Path) -> None:
        self.board = Board(variant)
        self.index = Index(self.board)
        self.tables = tables
        self.table = cache(self._table)

    def _table(self, subspace: Subspace) -> Table:
        folder = next(self.tables.glob(f"*-{self.board.identity:016x}"), None)
        if folder is None:
            raise TableError(f"{self.tables} has no tables for these rules")
        return Table(folder, subspace, self.board.identity)

    def value(self, position: str) -> str:
        subspace, men = parse_position(self.board, position)
        return self.table(subspace).value(self.index.entry(men))


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    try:
        print(Reader(Path(sys.argv[1]), Path(sys.argv[2])).value(sys.argv[3]))
    except (TableError, OSError, ValueError) as error:
        sys.exit(f"error: {error}")

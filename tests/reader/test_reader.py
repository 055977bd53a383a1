"""Holds the reader to the vectors of docs/reference/format.md, and to the program that $MORRIS names."""

import os
import random
import shutil
import struct
import subprocess
import tempfile
import unittest
from collections import Counter
from functools import cache
from itertools import combinations
from pathlib import Path

import zstandard

import reader
from pack_reader import PackedTable
from reader import Board, Reader, TableError, as_set, members, parse_position

ROOT = Path(__file__).resolve().parents[2]
VARIANTS = ROOT / "core/src/game/variants"
EMBEDDED = ROOT / "core/tablebases"
PAGE = (ROOT / "docs/reference/format.md").read_text(encoding="utf-8")
WIN_IN_ONE = "WW./.../.../B.B.B./.../.../..W w 0 0"


@cache
def built_in(variant):
    return Reader(VARIANTS / f"{variant}.toml", EMBEDDED)


def page_table(heading):
    """The cells of the page's table whose first line begins with `heading`."""
    lines = PAGE[PAGE.index(heading) :].split("\n\n")[0].splitlines()[2:]
    assert lines, heading
    return [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in lines]


def morris(*arguments, lines=()):
    command = [os.environ["MORRIS"], *arguments]
    text = "".join(f"{line}\n" for line in lines)
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def position(board, men, side="w", hands=(0, 0)):
    white, black = men if side == "w" else men[::-1]
    white_hand, black_hand = hands if side == "w" else hands[::-1]
    points = ("W" if white >> p & 1 else "B" if black >> p & 1 else "." for p in range(board.size))
    return f"{''.join(points)} {side} {white_hand} {black_hand}"


def arrangements(board, movers, others):
    for mover in combinations(range(board.size), movers):
        for other in combinations(set(range(board.size)) - set(mover), others):
            yield as_set(mover), as_set(other)


def random_men(rng, symmetry, movers, others):
    """An arrangement that the symmetry leaves as it is, or None if this try found none."""
    powers = reader.generate([symmetry])
    cycles = sorted({as_set({power[point] for power in powers}) for point in symmetry})
    rng.shuffle(cycles)
    mover = other = 0
    for cycle in cycles:
        if (mover | cycle).bit_count() <= movers:
            mover |= cycle
        elif (other | cycle).bit_count() <= others:
            other |= cycle
    return (mover, other) if (mover.bit_count(), other.bit_count()) == (movers, others) else None


def blocked_men(board, movers, others):
    """Every arrangement in which the other side's men are exactly the mover's neighbours."""
    for points in combinations(range(board.size), movers):
        around = as_set({n for p in points for n in members(board.neighbours[p])} - set(points))
        if around.bit_count() == others:
            yield as_set(points), around


class Vectors(unittest.TestCase):
    def test_identities(self):
        for variant, identity in page_table("| Variant | Identity |"):
            with self.subTest(variant):
                self.assertEqual(f"{Board(VARIANTS / f'{variant}.toml').identity:016x}", identity)

    def test_quartets(self):
        standard = built_in("standard")
        halves = [standard.index.row_half, standard.index.column_half]
        for half, (_, *quartets) in zip(halves, page_table("| Standard board |"), strict=True):
            names = [[standard.board.names[p] for p in members(q)] for q in half.quartets]
            self.assertEqual(names, [quartet.split() for quartet in quartets])

    def test_positions(self):
        for variant, text, name, entries, entry, value in page_table("| Variant | Position |"):
            with self.subTest(f"{variant} {text}"):
                tables = built_in(variant)
                subspace, men = parse_position(tables.board, text)
                self.assertEqual("-".join(map(str, subspace)), name)
                self.assertEqual(tables.index.layout(*subspace[:2])[0], int(entries))
                self.assertEqual(tables.index.entry(men), int(entry))
                if value:
                    self.assertEqual(tables.value(text), value)

    def test_file(self):
        wdl = built_in("standard").table((3, 3, 0, 0)).wdl
        draws, wins, losses = wdl.counts
        start, end = wdl.extent(0)
        wdl.frame(0)
        prose = " ".join(PAGE.split())
        self.assertIn(f"`{wdl.path.name}` has {len(wdl.data):,} bytes", prose)
        self.assertIn(f"{draws:,} draws, {wins:,} wins and {losses:,} losses", prose)
        self.assertIn(f"from offset {start} to {end}.", prose)
        self.assertIn(f"checksum is `{wdl.seed:016x}`", prose)
        self.assertIn(f"the bytes `{wdl.data[start : start + 4].hex(' ')}`", prose)


class Files(unittest.TestCase):
    def setUp(self):
        self.tables = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def compare(self, variant, tables, positions):
        command = ["probe", "--variant", variant, "--tables", self.tables, "--batch", "-"]
        values = morris(*command, lines=positions)
        for text, value in zip(positions, values, strict=True):
            self.assertEqual(tables.value(text), value, text)
        return values

    def test_the_stored_entries_of_a_pack(self):
        variant = self.tables / "unflown.toml"
        text = (VARIANTS / "standard.toml").read_text(encoding="utf-8")
        variant.write_text(text.replace("[rules]", "[rules]\nflying = false"), encoding="utf-8")
        game = ["--variant", variant, "--tables", self.tables]
        part = ["--phase", "moving", "--max-total", "9"]
        limit = ["--rule", "no-progress=1000"]
        morris("build", "--no-distances", *game, *part, *limit)
        morris("tables", "pack", *game, *part, "--to", self.tables / "pack")
        board = Board(variant)
        path = max((self.tables / "pack").glob("*/*.pack"), key=lambda path: path.stat().st_size)
        table = PackedTable(path, board, reader.Index(board))
        self.assertTrue(table.network.banks > 0 and table.shards > 1)

        rng = random.Random(0)
        movers, others = map(int, path.stem.split("-")[:2])
        points = [rng.sample(range(board.size), movers + others) for _ in range(3000)]
        drawn = [(as_set(each[:movers]), as_set(each[movers:])) for each in points]
        stored = [men for men in drawn if table.stores(men)]
        lines = [f"{position(board, men)} 0" for men in stored]
        values = morris("probe", *game, *limit, "--batch", "-", "--limited", lines=lines)
        long_waits = 0
        for men, value in zip(stored, values, strict=True):
            outcome, wait = value.split()
            long_wait = int(wait) if wait != "-" and int(wait) > table.short else None
            self.assertEqual(table.read(men), (["draw", "win", "loss"].index(outcome), long_wait))
            long_waits += long_wait is not None
        self.assertGreater(long_waits, 10)

    def test_a_sample_of_each_embedded_table(self):
        standard = built_in("standard")
        group = standard.index.group
        rng = random.Random(1)
        files = sorted(EMBEDDED.glob("*/*.wdl"))
        self.assertEqual(len(files), 6)
        sample = []
        for file in files:
            movers, others, _, _ = map(int, file.stem.split("-"))
            entries, _ = standard.index.layout(movers, others)
            self.assertEqual(standard.table((movers, others, 0, 0)).wdl.entries, entries)
            plain = [random_men(rng, group[0], movers, others) for _ in range(400)]
            tries = [random_men(rng, rng.choice(group[1:]), movers, others) for _ in range(600)]
            symmetric = [men for men in tries if men]
            self.assertGreater(len(symmetric), 50)
            sample += plain + symmetric + list(blocked_men(standard.board, movers, others))
        positions = [position(standard.board, men, rng.choice("wb")) for men in sample]
        values = self.compare("standard", standard, positions)
        self.assertIn("loss 0", values)
        self.assertEqual({value.split()[0] for value in values}, {"win", "draw", "loss"})

    def test_whole_tables_of_three_mens_morris(self):
        morris("build", "--variant", "three", "--tables", self.tables)
        three = Reader(VARIANTS / "three.toml", self.tables)
        for subspace in [(3, 3, 0, 0), (2, 2, 1, 1), (2, 3, 1, 0)]:
            with self.subTest(subspace):
                table = three.table(subspace)
                every = list(arrangements(three.board, *subspace[:2]))
                side = "w" if subspace[2] == subspace[3] else "b"
                positions = [position(three.board, men, side, subspace[2:]) for men in every]
                values = [value.split() for value in self.compare("three", three, positions)]
                self.assertEqual(set(map(three.index.entry, every)), set(range(table.wdl.entries)))
                outcomes = Counter(outcome for outcome, _ in values)
                self.assertEqual(table.wdl.counts, [outcomes[o] for o in ("draw", "win", "loss")])
                plies = Counter(int(plies) for _, plies in values if plies != "-")
                self.assertEqual(Counter(dict(enumerate(table.dtm.counts))), plies)

    def copy(self, name):
        shutil.copytree(EMBEDDED, self.tables, dirs_exist_ok=True)
        return next(self.tables.glob(f"*/{name}"))

    def value(self):
        tables = Reader(VARIANTS / "standard.toml", self.tables)
        tables.index = built_in("standard").index
        return tables.value(WIN_IN_ONE)

    def test_outcomes_work_alone(self):
        self.copy("3-3-0-0.dtm").unlink()
        self.assertEqual(self.value(), "win ?")

    def test_distances_of_version_1(self):
        tables = Reader(
            VARIANTS / "standard.toml", Path(__file__).parents[1] / "fixtures/tables-v1"
        )
        tables.index = built_in("standard").index
        self.assertEqual(tables.value(".......W..WBB...WB.....W b 0 0"), "win 23")

    def test_damage_is_refused(self):
        for name in ["3-3-0-0.wdl", "3-3-0-0.dtm"]:
            path = self.copy(name)
            data = path.read_bytes()
            for message, damaged in {
                "format version 1": data[:8] + b"\x03" + data[9:],
                "header fails": data[:80] + bytes([data[80] ^ 1]) + data[81:],
                "wrong length": data[:-1],
                "another table": path.with_stem("3-4-0-0").read_bytes(),
                r"block \d+ fails": data[:1000] + bytes(byte ^ 1 for byte in data[1000:]),
            }.items():
                path.write_bytes(damaged)
                with self.subTest(name), self.assertRaisesRegex(TableError, message):
                    self.value()

    def test_a_derived_table_is_refused(self):
        path = self.copy("3-3-0-0.wdl")
        header = bytearray(path.read_bytes()[:104])
        header[11] = 0
        header[32:40] = struct.pack("<Q", 112)
        path.write_bytes(header + struct.pack("<Q", reader.xxh3(header)))
        with self.assertRaisesRegex(TableError, "derived table"):
            self.value()

    def test_long_distances(self):
        content = bytes([255, 254, 255]) + struct.pack("<2H", 300, 255)
        frame = zstandard.ZstdCompressor(write_content_size=False).compress(content)[4:]
        outcomes = [reader.WIN, reader.DRAW, reader.WIN, reader.LOSS]
        self.assertEqual(reader.decode_distances(frame, outcomes), [601, None, 509, 510])

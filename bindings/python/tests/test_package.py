import multiprocessing
import os
import pickle
import shutil
import signal
import tempfile
import threading
import unittest
from pathlib import Path
from unittest import mock

import morris_tb
import numpy as np
import support
from morris_tb import Game, Tables

WORDS = {1: "win", 0: "draw", -1: "loss", morris_tb.UNKNOWN: "unknown"}
WIN_IN_1 = "WW./.../.../B.B.B./.../.../..W w 0 0"


def setUpModule():
    global folder, game, tables
    game = Game("three", no_progress=4)
    tables = support.solved(game)
    folder = tables.folder


def outcomes_of(arguments):
    tables, boards, hands = arguments
    return tables.outcomes(boards, hands).tolist()


class Positions(unittest.TestCase):
    def test_rules_are_keywords(self):
        rules = Game("six", flying=True, men=(6, 5), take_from_mills=True).rules
        self.assertEqual(
            (rules["flying"], rules["men"], rules["take-from-mills"]), ("true", "6,5", "true")
        )
        self.assertRaisesRegex(ValueError, "unknown rule", Game, fly=True)
        self.assertRaises(ValueError, Game, "chess")

    def test_a_position_plays_and_draws_itself(self):
        position = Game().position().play("d6 f4")
        self.assertEqual(str(position), ".../.W./.../....B./.../.../... w 8 8")
        self.assertEqual(
            (position.side, len(position.moves), position.men["black"]), ("white", 22, ["f4"])
        )
        self.assertEqual(pickle.loads(pickle.dumps(position)), position)
        self.assertTrue(position._repr_svg_().startswith("<svg"))
        self.assertRaisesRegex(ValueError, "occupied", position.play, "d6")

    def test_a_position_remembers_its_repetitions(self):
        cycle = "a7-a4 c5-c4 a4-a7 c4-c5"
        position = Game().position("W.W/.../B../.B..W./.../.B./... w 0 0", cycle)
        self.assertIsNone(position.ending)
        for move in cycle.split():
            position = position.play(move)
        self.assertEqual((position.ending.text, position.moves), ("Draw by repetition", []))
        self.assertEqual(Tables(Game()).probe(position).value, "draw")

    def test_records_keep_their_variations_and_their_rules(self):
        first, second = Game().records('1. d6 {good} (1. a1 g7) f4 *\n[Variant "three"]\n1. b2 *')
        self.assertEqual((first.moves, second.game.name), (["d6", "f4"], "three"))
        self.assertIn("1. d6 {good} (1. a1 g7) 1... f4", str(first))
        self.assertIn('[White "Ann"]', str(Game().record(["d6", "f4"], White="Ann")))


class Questions(unittest.TestCase):
    def test_probes_lines_and_clocks(self):
        probe = tables.probe("start", line=True)
        self.assertEqual((probe.value, probe.plies, probe.moves[0].move), ("win", 9, "b2"))
        self.assertEqual(len(probe.line), 9)
        late = game.position("start", probe.line[:6])
        self.assertEqual(
            [tables.probe(late, clock=clock).limited.value for clock in (0, 3)], ["win", "draw"]
        )
        self.assertEqual(Tables(Game()).probe(WIN_IN_1).plies, 1)
        self.assertEqual(support.bare().probe().value, "unknown")

    def test_players(self):
        moves = []
        player = morris_tb.Perfect(tables)
        while not game.position("start", moves).ending:
            moves.append(player.move("start", moves))
        self.assertEqual(game.position("start", moves).ending.winner, "white")
        self.assertEqual(support.bare().search(depth=3).depth, 3)
        self.assertRaises(morris_tb.MissingTableError, morris_tb.Perfect(support.bare()).move)

    def test_a_mistyped_folder_is_an_error_where_no_answer_would_show_it(self):
        missing = Tables(Game(), Path(folder, "typo"))
        self.assertRaises(FileNotFoundError, missing.sample, 100, 1)
        self.assertRaises(FileNotFoundError, missing.search)

    def test_the_usual_folder_is_the_command_lines(self):
        with mock.patch.dict(os.environ, MORRIS_TABLES=folder):
            self.assertEqual(Tables(game).probe().value, "win")
        with (
            tempfile.TemporaryDirectory() as home,
            mock.patch.dict(os.environ, HOME=home, XDG_DATA_HOME=home),
        ):
            os.environ.pop("MORRIS_TABLES", None)
            self.assertEqual(Tables(Game("three")).search(depth=2).depth, 2)
            support.command("build", "--variant", "three")
            self.assertEqual(Tables(Game("three")).probe().value, "win")
            self.assertFalse(morris_tb.build(Game("three")).built)

    def test_searches_and_reports(self):
        found = tables.find("3-3-0-0", plies="3..5", limit=10_000)
        self.assertEqual(len(found), tables.count("3-3-0-0", plies="3..5"))
        # The move limit of 4 plies draws every win in 5.
        self.assertEqual({tables.probe(position).plies for position in found}, {3, 4})
        plain = Tables(Game("three"), folder)
        found = plain.find("3-3-0-0", plies="3..5", limit=10_000)
        self.assertEqual({plain.probe(position).plies for position in found}, {3, 4, 5})
        self.assertRaisesRegex(ValueError, "plys", tables.find, "3-3-0-0", plys=3)
        record = game.record("b2 b3 a3 a2 b1", White="Ann")
        self.assertTrue(tables.review(record).plies[4].mistake)
        self.assertEqual(tables.review(record, time_ms=0).plies[3].reason.kind, "open-mill")
        self.assertEqual(tables.summary([record, record]).players[0].games, 2)
        self.assertIn("b1?", tables.annotate(record))
        self.assertIn("b2", str(tables.openings(depth=1)))


class Batches(unittest.TestCase):
    def test_batches_agree_with_single_probes(self):
        boards, hands = tables.sample(300, seed=1)
        np.testing.assert_array_equal(boards, tables.sample(300, seed=1)[0])
        outcomes, plies = tables.outcomes(boards, hands), tables.plies(boards.astype(int), hands)
        limited = tables.outcomes(boards, hands, np.full(300, 2))
        moves, policy = tables.moves(boards, hands), tables.policy(boards, hands)
        self.assertEqual(
            (outcomes.dtype, plies.dtype, policy.shape), (np.int8, np.int16, (300, 10, 9))
        )
        np.testing.assert_array_equal(policy.max(axis=(1, 2)), outcomes)
        for row, position in enumerate(game.from_arrays(boards, hands)):
            probe = tables.probe(position)
            self.assertEqual(WORDS[outcomes[row]], probe.value)
            self.assertIn(plies[row], (probe.plies, -1))
            self.assertEqual(WORDS[limited[row]], tables.probe(position, clock=2).value)
            own = moves[moves["row"] == row]
            self.assertCountEqual(
                [(game.points[m["target"]], WORDS[m["outcome"]]) for m in own],
                [(m.move.split("x")[0][-2:], m.value) for m in probe.moves],
            )

    def test_without_a_limit_batches_have_every_distance(self):
        plain = Tables(Game("three"), folder)
        boards, hands = plain.sample(100, seed=1)
        plies, moves = plain.plies(boards, hands), plain.moves(boards, hands)
        for row, position in enumerate(plain.game.from_arrays(boards, hands)):
            probe = plain.probe(position)
            self.assertEqual(plies[row], probe.plies or -1)
            self.assertCountEqual(
                moves[moves["row"] == row]["plies"], [m.plies or -1 for m in probe.moves]
            )

    def test_bad_arrays_name_their_first_bad_row(self):
        good = np.zeros((5, 9), int)
        hands = np.full((5, 2), 3)
        for value in (2, -2, 256, 257, 1):
            boards = good.copy()
            boards[3:, 0] = value
            self.assertRaisesRegex(ValueError, "^row 3: ", tables.outcomes, boards, hands)
        for arguments, row in [
            ((good, np.where(np.arange(5)[:, None] > 1, -1, hands)), 2),
            ((good[:, :8], hands), 0),
            ((good, hands[:4]), 4),
            ((good.astype(float), hands), 0),
            (([[0] * 9, [0] * 8], hands[:2]), 1),
            (([[0] * 9, [0.5] * 9], hands[:2]), 1),
            ((good, hands, [0, -1, 0, 0, 0]), 1),
        ]:
            self.assertRaisesRegex(ValueError, f"^row {row}: ", tables.outcomes, *arguments)
        self.assertEqual(len(tables.outcomes(good[:0], hands[:0])), 0)

    def test_workers_can_use_tables(self):
        arguments = (tables, *tables.sample(200))
        wanted = outcomes_of(arguments)
        for method in {"fork", "spawn"} & set(multiprocessing.get_all_start_methods()):
            with multiprocessing.get_context(method).Pool(2) as pool:
                self.assertEqual(pool.map_async(outcomes_of, [arguments] * 2).get(60), [wanted] * 2)


class Waiting(unittest.TestCase):
    """Each of these calls would take hours, so a fault shows as a test that does not end."""

    def test_ctrl_c_stops_any_call(self):
        signal.signal(signal.SIGINT, signal.default_int_handler)
        bare = support.bare()
        engine = morris_tb.Player("engine:depth=60", bare)
        for call in [
            lambda: bare.search(depth=60),
            engine.move,
            lambda: morris_tb.match(engine, "random"),
            lambda: morris_tb.match("random", "random", 10**12),
            lambda: morris_tb.match(support.first_move, support.first_move, 10**12),
            lambda: tables.self_play(10**12),
            lambda: bare.sample(10**12, reachable=True),
        ]:
            threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
            self.assertRaises(KeyboardInterrupt, call)
        self.assertEqual(engine.move(WIN_IN_1)[:5], "g1-g7")

    def test_no_call_waits_for_other_threads(self):
        inside = threading.Barrier(os.cpu_count() + 1)
        done = threading.Event()

        def wait(position):
            if not done.is_set():
                inside.wait()
                done.wait()
            return position.moves[0]

        matches = [
            threading.Thread(target=morris_tb.match, args=(wait, "random", 1))
            for _ in range(os.cpu_count())
        ]
        for each in matches:
            each.start()
        inside.wait()
        self.assertEqual(len(tables.outcomes(*tables.sample(100))), 100)
        done.set()
        for each in matches:
            each.join()


class Building(unittest.TestCase):
    def test_ctrl_c_stops_a_build_and_the_next_resumes(self):
        # A job in the background starts with the signal ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        with tempfile.TemporaryDirectory() as other:

            def interrupt(share):
                if share > 0:
                    os.kill(os.getpid(), signal.SIGINT)

            self.assertRaises(
                KeyboardInterrupt, morris_tb.build, Game("five"), other, progress=interrupt
            )
            shares = []
            built = morris_tb.build(Game("five"), other, progress=shares.append)
            self.assertTrue(built.skipped > 0 and built.built)
            self.assertEqual((built.start.value, shares[-1], shares), ("draw", 1, sorted(shares)))

    def test_damage_is_an_exception_of_its_own(self):
        self.assertTrue(morris_tb.verify(game, folder).passed)
        with tempfile.TemporaryDirectory() as other:
            shutil.copytree(folder, other, dirs_exist_ok=True)
            next(Path(other).glob("*/0-0-3-3.wdl")).write_bytes(b"damaged")
            self.assertRaises(morris_tb.CorruptTableError, Tables(game, other).probe)


@unittest.skipUnless(
    {"MORRIS_REFERENCE", "MORRIS_TABLES"} <= set(os.environ), "needs the whole game"
)
class Reference(unittest.TestCase):
    def test_every_value_of_malom(self):
        lines = Path(os.environ["MORRIS_REFERENCE"], "reference/malom-standard.txt").read_text()
        positions, values, plies = zip(
            *(line.rsplit(" ", 2) for line in lines.splitlines()), strict=True
        )
        whole = Tables(Game(), os.environ["MORRIS_TABLES"])
        rows = whole.game.to_arrays(positions)
        self.assertEqual(tuple(WORDS[outcome] for outcome in whole.outcomes(*rows)), values)
        self.assertEqual(tuple("-" if n < 0 else str(n) for n in whole.plies(*rows)), plies)

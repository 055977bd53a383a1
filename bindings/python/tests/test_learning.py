import random
import unittest
from collections import Counter
from pathlib import Path

import morris_tb
import numpy as np
import support
from morris_tb import Game, Play
from numpy.testing import assert_array_equal

RULES = {
    "flying": [True, False],
    "fly_in_hand": [True, False],
    "lasker": [False, False, True],
    "take_from_mills": [True, False],
    "multiple_mills": [True, False],
    "full_board": ["draw", "loss", "remove"],
    "swing_ban": ["off", "always", "in-mill"],
    "placing_capture": ["board", "hand"],
}
SWING = "WWW/W.W/.../....../B.B/.B./B.B w 0 0"


def eager_game(game, rng):
    """The positions of a random game whose players mostly close a mill if they can."""
    play = Play(game)
    while play.moves and len(play.history) < 90:
        yield play.position
        moves = play.moves
        if rng.random() < (0.05 if play.hands[play.side] else 0.8):
            moves = [move for move in moves if "x" in move] or moves
        play.push(rng.choice(moves))


def grid(*rules):
    """Three rows of four points, where four men are enough to swing."""
    names = [[f"{column}{row}" for column in "abcd"] for row in "321"]
    mills = [row[first : first + 3] for row in names for first in (0, 1)]
    mills += map(list, zip(*names, strict=True))
    points = ", ".join(
        f"{name} = [{ord(name[0]) - 96}, {name[1]}]" for row in names for name in row
    )
    mills = [" ".join(mill) for mill in mills]
    path = Path(support.folder(), "grid.toml")
    path.write_text(f"mills = {mills}\npoints = {{ {points} }}\nrules = {{ men = 5 }}\n")
    return Game(path, **dict(rules))


class Successors(unittest.TestCase):
    def test_they_agree_with_the_moves_under_every_rule(self):
        rng = random.Random(1)
        seen = Counter()
        for number in range(60):
            rules = {key: rng.choice(values) for key, values in RULES.items()}
            game = grid(*rules.items(), ("men", 6)) if number % 3 else Game("twelve", **rules)
            positions = [position for _ in range(3) for position in eager_game(game, rng)]
            children = game.successors(*game.to_arrays(positions))
            moves = [(n, move) for n, position in enumerate(positions) for move in position.moves]
            assert_array_equal(children.row, [row for row, _ in moves])
            assert_array_equal(children.action, [game.action(move) for _, move in moves])
            after = [Play(game, str(positions[row]), move) for row, move in moves]
            boards, hands = game.to_arrays(after)
            assert_array_equal(children.boards, boards)
            assert_array_equal(children.hands, hands)
            for child in rng.sample(range(len(moves)), 20):
                play = Play(game, positions[children.row[child]])
                self.assertCountEqual(np.flatnonzero(play.mask), play.actions)
                action = children.action[child]
                play.push(rng.choice([action, game.action_text(action)]))
                self.assertEqual(str(play), str(after[child]))
                (read,) = game.from_arrays(*play.to_arrays())
                self.assertEqual(read.moves, game.position(str(play)).moves)
            seen["bans"] += np.sum(abs(boards) == 2)
            seen["removals"] += sum(move.startswith("x") for _, move in moves)
            seen["double captures"] += sum(move.count("x") > 1 for _, move in moves)
            seen["captures from the hand"] += np.sum(
                hands[:, 0] < game.to_arrays(positions)[1][children.row, 1]
            )
        self.assertGreater(min(seen.values()), 5, seen)

    def test_a_child_keeps_its_ban_and_so_its_value(self):
        game = grid(("swing_ban", "always"))
        tables = support.solved(game)
        boards, hands = tables.sample(20_000, seed=1)
        children = game.successors(boards, hands)
        outcomes = tables.outcomes(children.boards, children.hands)
        moves = tables.moves(boards, hands)
        assert_array_equal(moves["action"], children.action)
        assert_array_equal(moves["outcome"], -outcomes)
        unbanned = np.sign(children.boards) * (abs(children.boards) < 3)
        self.assertTrue((tables.outcomes(unbanned, children.hands) != outcomes).any())

    def test_the_documented_numbers(self):
        game = Game()
        self.assertEqual((game.action_count, game.symmetries.shape), (15_000, (16, 24)))
        self.assertEqual((game.action("D7-a7xg7"), game.action("d7")), (603, (24 * 24 + 1) * 25))
        self.assertEqual(game.action_text(np.int64(603)), "d7-a7xg7")
        assert_array_equal(game.symmetries[0], np.arange(24))
        board = Game("morabaraba").position(SWING, "d7-d6xd2 a1-d1").to_arrays()[0][0]
        assert_array_equal(board[:6], [1, 3, 1, 1, 2, 1])
        for wrong in (-1, 15_000, 2**70, 1.0, "d7", None):
            self.assertRaises(ValueError, game.action_text, wrong)
        for wrong in ("", "z9", "a7xd7xg7", "a7-d7-g7", 3):
            self.assertRaises(ValueError, game.action, wrong)

    def test_images_keep_boards_masks_and_actions_together(self):
        rng = random.Random(2)
        for game in (Game(), grid(("swing_ban", "always"), ("multiple_mills", True))):
            boards, hands = game.to_arrays(p for _ in range(3) for p in eager_game(game, rng))
            masks = game.masks(boards, hands)
            children = game.successors(boards, hands)
            self.assertEqual(masks.sum(), len(children))
            for points, actions in zip(game.symmetries, game.action_symmetries, strict=True):
                assert_array_equal(game.masks(boards[:, points], hands), masks[:, actions])
            chosen = np.random.default_rng(1).integers(len(game.symmetries), size=len(children))
            images, actions = game.images(boards[children.row], children.action, chosen)
            turned = game.successors(images, hands[children.row])
            assert_array_equal(
                turned.boards[turned.action == actions[turned.row]],
                np.take_along_axis(children.boards, game.symmetries[chosen], axis=1),
            )
            assert_array_equal(game.images(images, actions, 0)[1], actions)
            self.assertRaisesRegex(ValueError, "^row 1: ", game.images, boards[:2], [0, -1], 0)
            self.assertRaisesRegex(ValueError, "^row 1: ", game.images, boards[:2], [0, 0], [0, 99])

    def test_no_rows_and_finished_games_have_none(self):
        game = Game()
        boards, hands = game.to_arrays(["WW./.../.../B.B.B./.../.../... w 0 0"])
        for count in (0, 1):
            children = game.successors(boards[:count], hands[:count])
            self.assertEqual((children.boards.shape, children.hands.shape), ((0, 24), (0, 2)))
            self.assertEqual(game.masks(boards[:count], hands[:count]).shape, (count, 15_000))


class Truth(unittest.TestCase):
    def setUp(self):
        self.game = Game("three")
        self.tables = support.solved(self.game)
        self.rows = self.tables.sample(400, seed=1)

    def test_self_play_errs_as_often_as_it_is_told(self):
        mistakes = []
        for rate in (0, 0.3, 1):
            plies = self.tables.self_play(3000, rate, seed=1)
            self.assertEqual(len(plies), 3000)
            mistakes.append(self.tables.regret(plies.action, plies.boards, plies.hands).mistakes)
            play = Play(self.game)
            for row in np.flatnonzero(plies.game == 1):
                assert_array_equal(play.to_arrays()[0][0], plies.boards[row])
                self.assertEqual(play.clock, plies.clocks[row])
                play.push(plies.action[row])
            self.assertIsNotNone(play.ending)
        self.assertEqual(mistakes[0], 0)
        self.assertAlmostEqual(mistakes[1] / mistakes[2], 0.3, delta=0.15)
        assert_array_equal(self.tables.self_play(50, 1, seed=1).action, plies.action[:50])
        self.assertRaises(ValueError, self.tables.self_play, 10, 1.5)
        self.assertRaises(morris_tb.MissingTableError, support.bare().self_play, 10)

    def test_regret_is_that_of_single_probes(self):
        worth = {"win": 1, "draw": 0, "loss": -1}
        of_the_first = {"placing": [], "moving": []}
        of_any = []
        positions = self.game.from_arrays(*self.rows)
        for position in positions:
            probe = self.tables.probe(position)
            losses = {move.move: worth[probe.value] - worth[move.value] for move in probe.moves}
            phase = "placing" if position.hands[position.side] else "moving"
            of_the_first[phase].append(losses[position.moves[0]])
            of_any.append(np.mean(list(losses.values())))
        regret = self.tables.regret(support.first_move, *self.rows)
        self.assertEqual(regret.by_phase.keys(), of_the_first.keys())
        for phase, losses in of_the_first.items():
            self.assertEqual(regret.by_phase[phase].positions, len(losses))
            self.assertAlmostEqual(regret.by_phase[phase].regret, np.mean(losses))
            self.assertAlmostEqual(regret.by_phase[phase].mistakes, np.mean(np.array(losses) > 0))
        self.assertEqual(self.tables.regret([p.actions[0] for p in positions], *self.rows), regret)
        even = np.ones((400, self.game.action_count), np.float32)
        self.assertAlmostEqual(self.tables.regret(even, *self.rows).regret, np.mean(of_any))
        self.assertEqual(self.tables.regret(morris_tb.Perfect(self.tables), *self.rows).regret, 0)

    def test_a_bad_policy_names_its_first_bad_row(self):
        masks = self.game.masks(*self.rows)
        for wrong in (0, -1, 10**6):
            actions = masks.argmax(axis=1)
            actions[7:] = wrong
            self.assertRaisesRegex(ValueError, "^row 7: ", self.tables.regret, actions, *self.rows)
        for wrong in (0, -1, np.nan, np.inf):
            chances = masks.astype(float)
            chances[7:] = wrong
            self.assertRaisesRegex(ValueError, "^row 7: ", self.tables.regret, chances, *self.rows)
        for policy in (masks[:, :5], np.zeros(400), lambda position: "z9", None):
            self.assertRaisesRegex(ValueError, "^row 0: ", self.tables.regret, policy, *self.rows)

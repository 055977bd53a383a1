import copy
import pickle
import random
import threading
import unittest
import warnings

import morris_tb
import numpy as np
import support
from morris_tb import Game, Perfect, Play, Player, match
from morris_tb.pettingzoo import env
from pettingzoo.test import api_test, seed_test

SHUFFLE = "W.W/.../B../.B..W./.../.B./... w 0 0"
CYCLE = ["a7-a4", "c5-c4", "a4-a7", "c4-c5"]


class Plays(unittest.TestCase):
    def test_a_repetition_ends_the_game_and_its_record(self):
        play = Play(Game(), SHUFFLE)
        for move in CYCLE * 2:
            self.assertIsNone(play.ending)
            play.push(move)
        self.assertEqual(play.ending, {"text": "Draw by repetition", "winner": None})
        self.assertEqual((play.moves, play.actions, play.mask.any()), ([], [], False))
        self.assertRaisesRegex(ValueError, "over", play.push, CYCLE[0])
        self.assertEqual(support.bare().probe(play).value, "draw")
        (record,) = Game().records(str(play.record(White="Ann")))
        self.assertEqual((record.moves, record.result), (CYCLE * 2, "1/2-1/2"))
        self.assertEqual((record.first.text, record.tags["White"]), (SHUFFLE, "Ann"))
        self.assertEqual((play.pop(), play.ending), (CYCLE[-1], None))

    def test_the_move_limit_counts_from_the_first_clock(self):
        game = Game(no_progress=6)
        play = Play(game, morris_tb.Position(game, SHUFFLE, 4), CYCLE[:1])
        self.assertEqual((play.clock, play.ending), (5, None))
        play.push(CYCLE[1])
        self.assertIsNotNone(play.ending)
        self.assertEqual(game.records(str(play.record()))[0].first.clock, 4)

    def test_a_bad_move_changes_nothing(self):
        play = Play(Game(), moves="d6")
        for wrong in ("d6", "z9", "", "a7 a1", 0, -1, 15_000, 2**70, 1.5, None, ["a7"]):
            self.assertRaises(ValueError, play.push, wrong)
        self.assertRaisesRegex(ValueError, "occupied", play.push, Game().action("d6"))
        self.assertEqual((play.history, play.pop()), (["d6"], "d6"))
        self.assertRaises(IndexError, play.pop)

    def test_copies_have_the_history_and_go_their_own_way(self):
        play = Play(Game(), SHUFFLE, (CYCLE * 2)[:-1])
        position = play.position
        for twin in (
            play.copy(),
            copy.copy(play),
            copy.deepcopy(play),
            pickle.loads(pickle.dumps(play)),
        ):
            twin.push(CYCLE[-1])
            self.assertEqual((bool(twin.ending), play.ending), (True, None))
        play.pop()
        self.assertTrue(pickle.loads(pickle.dumps(position)).play(CYCLE[-1]).ending)


class Matches(unittest.TestCase):
    def setUp(self):
        self.game = Game("three")
        self.tables = support.solved(self.game)

    def test_a_function_plays_the_perfect_player(self):
        threads = set()

        def careless(position):
            threads.add(threading.current_thread())
            return rng.choice(position.actions)

        results = []
        for _ in range(2):
            rng = random.Random(1)
            results.append(match(careless, Perfect(self.tables), games=20, seed=1))
        result = results[0]
        self.assertEqual((result, threads), (results[1], {threading.current_thread()}))
        self.assertEqual(result.wins + result.draws + result.losses, 20)
        self.assertGreater(result.losses, 10)
        self.assertEqual(
            [(p.name, p.mistakes > 0) for p in result.players],
            [("careless", True), ("perfect", False)],
        )
        self.assertEqual([r.tags["White"] for r in result.records], ["careless", "perfect"] * 10)
        self.assertEqual(self.tables.summary(result.records).players[0].games, 20)

    def test_it_plays_the_games_of_the_command_line(self):
        words = ["match", "scorer", "engine:depth=2", "--games", "10", "--seed", "3"]
        wanted = support.command(*words, "--variant", "three", "--tables", self.tables.folder)
        self.assertEqual(match("scorer", "engine:depth=2", 10, 3, tables=self.tables), wanted)

    def test_a_failure_ends_the_match_and_reaches_the_caller(self):
        def fail(position):
            raise ZeroDivisionError("mine")

        self.assertRaisesRegex(ZeroDivisionError, "mine", match, "random", fail, 10**9)
        for wrong in ("z9", None, 0):
            self.assertRaises(ValueError, match, lambda _, move=wrong: move, "random")
        self.assertRaisesRegex(ValueError, "unknown player", match, "nobody", "random")
        self.assertRaises(ValueError, match, 3, "random")
        self.assertRaisesRegex(ValueError, "command line", Player, "network:a", self.tables)
        self.assertRaises(ValueError, match, "random", "random", -1)
        self.assertRaises(ValueError, match, Perfect(self.tables), "random", game=Game())
        self.assertRaises(morris_tb.MissingTableError, match, Perfect(support.bare()), "random")

    def test_a_player_that_may_not_finish_a_win_is_not_called_perfect(self):
        outcomes = support.solved(self.game, distances=False)
        result = match(Perfect(outcomes), Perfect(outcomes, time_ms=50))
        self.assertEqual([player.name for player in result.players], ["perfect", "safe"])

    def test_players_can_be_pickled(self):
        for player in (Perfect(self.tables, 5, traps=False), Player("random", self.game, 5)):
            twin = pickle.loads(pickle.dumps(player))
            self.assertIs(type(twin), type(player))
            moves = [[each.move("start", "a1") for _ in range(9)] for each in (player, twin)]
            self.assertEqual(*moves)

    def test_a_time_ends_a_search_that_would_take_hours(self):
        engine = Player("engine:depth=60,time-ms=20", support.bare())
        self.assertIn(engine.move(), Game().position().moves)


class Environments(unittest.TestCase):
    def test_pettingzoo_accepts_them(self):
        # It advises on names and shapes.
        warnings.simplefilter("ignore")
        for game in (Game(), Game("three", no_progress=4), Game("morabaraba"), Game("dooz")):
            api_test(env(game), num_cycles=300)
        api_test(env(max_plies=9, render_mode="ansi"), num_cycles=50)
        seed_test(env, num_cycles=100)

    def test_the_winner_gets_the_reward(self):
        game = Game("three")
        perfect = Perfect(support.solved(game))
        environment = env(game)
        rewards = {}
        for agent in environment.agent_iter():
            seen, rewards[agent], terminated, _, _ = environment.last()
            environment.step(None if terminated else game.action(perfect(environment.play)))
        self.assertEqual(rewards, {"white": 1, "black": -1})
        self.assertFalse(seen["action_mask"].any())

    def test_each_agent_sees_its_own_side(self):
        environment = env(Game("three"))
        environment.step("a3")
        self.assertRaises(ValueError, environment.step, "a3")
        for agent, man, hands, moves in (("white", 1, [2, 3], 0), ("black", -1, [3, 2], 8)):
            seen = environment.observe(agent)
            np.testing.assert_array_equal(seen["observation"], [man, *[0] * 8, *hands, 0])
            self.assertEqual(seen["action_mask"].sum(), moves)

"""MORRIS_STATES and MORRIS_GAMES set how much is compared and played."""

import importlib
import os
import pickle
import random
import unittest
from unittest import mock

import numpy as np
import pyspiel
import support
from morris_tb import Game, Search, Tables, openspiel

SPIEL = pyspiel.load_game("nine_mens_morris")


def random_states(seed):
    rng = random.Random(seed)
    while True:
        state = SPIEL.new_initial_state()
        while not state.is_terminal():
            yield state
            state.apply_action(rng.choice(state.legal_actions()))


class OpenSpiel(unittest.TestCase):
    def test_legal_moves_agree(self):
        game = Game()
        rng = random.Random(1)
        state = SPIEL.new_initial_state()
        captures = 0
        for _ in range(int(os.environ.get("MORRIS_STATES", "5000"))):
            if state.is_terminal():
                state = SPIEL.new_initial_state()
            position, begun = openspiel.turn(state)
            moves = [move for move in game.position(position).moves if move.startswith(begun)]
            ours = {openspiel.actions(move)[bool(begun)] for move in moves}
            self.assertEqual(ours, set(state.legal_actions()), str(state))
            captures += bool(begun)
            state.apply_action(rng.choice(state.legal_actions()))
        self.assertGreater(captures, 50)

    def test_a_game_is_read_from_its_state(self):
        for _, state in zip(range(600), random_states(2), strict=False):
            position = Game().position(openspiel.turn(state).position)
            self.assertEqual(str(openspiel.play(state)), str(position))

    def test_a_result_stands_only_if_it_fits(self):
        tables = support.bare()
        seen = set()
        for state in random_states(3):
            if state.move_number() < 190:
                continue
            position, begun = openspiel.turn(state)
            left = 200 - len(openspiel.play(state).history)
            free, probe = tables.probe(str(position), begun), tables.probe(position, begun)
            for before, after in zip([free, *free.moves], [probe, *probe.moves], strict=True):
                if before.plies:
                    self.assertEqual(after.value, before.value if before.plies <= left else "draw")
                    seen.add(before.plies - left)
            if {-1, 0, 1} <= seen:
                break

    def test_a_search_claims_no_win_that_comes_too_late(self):
        tables = support.bare()
        position, _ = openspiel.turn(SPIEL.new_initial_state())
        won = type(position)(str(tables.find("3-3-0-0", value="win", plies=5, limit=1)[0]))
        for won.plies_left, value in [(5, "win"), (4, "unknown"), (0, "draw")]:
            self.assertEqual(tables.search(won, depth=6).value, value)

    def test_the_bot_takes_the_man_that_the_engine_chose(self):
        closing = (s for s in random_states(4) if any("x" in m for m in openspiel.play(s).moves))
        state = next(closing)
        first, *_, last = [move for move in openspiel.play(state).moves if "x" in move]
        bot = pickle.loads(pickle.dumps(openspiel.Bot(support.bare(), 1, time_ms=7)))
        self.assertEqual(bot.time_ms, 7)
        for move in (first, last):
            after = state.clone()
            with mock.patch.object(Tables, "search", return_value=Search(move=move)) as search:
                for _ in range(2):
                    after.apply_action(bot.step(after))
            self.assertEqual(after.history()[-2:], openspiel.actions(move))
            self.assertEqual(search.call_args.args[0].history, openspiel.play(state).history)
        state.apply_action(openspiel.actions(first)[0])
        self.assertIn(openspiel.Bot(support.bare()).step(state), state.legal_actions())

    def test_an_old_version_is_refused(self):
        with mock.patch.object(pyspiel, "__version__", "1.6.4"):
            self.assertRaisesRegex(ImportError, "version 2", importlib.reload, openspiel)

    def test_the_bot_does_not_lose_to_mcts(self):
        tables = Tables(Game(), os.environ.get("MORRIS_TABLES"))
        returns = []
        for number in range(int(os.environ.get("MORRIS_GAMES", "2"))):
            evaluator = pyspiel.RandomRolloutEvaluator(1, number)
            mcts = pyspiel.MCTSBot(SPIEL, evaluator, 2, 100, 100, True, number, False)
            seat = number % 2
            bots = [mcts, mcts]
            bots[seat] = openspiel.Bot(tables, number, time_ms=20)
            returns.append(pyspiel.evaluate_bots(SPIEL.new_initial_state(), bots, number)[seat])
        print("wins, draws and losses:", [int(np.sum(np.array(returns) == r)) for r in (1, 0, -1)])
        self.assertNotIn(-1, returns)

"""MORRIS_STATES and MORRIS_GAMES set how much is compared and played."""

import os
import random
import unittest

import numpy as np
import pyspiel
from morris_tb import Game, Tables, openspiel

SPIEL = pyspiel.load_game("nine_mens_morris")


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

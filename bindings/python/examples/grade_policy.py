"""Grades a policy against the truth: how often does its move keep the outcome?"""

import tempfile

import morris_tb
import numpy as np

game = morris_tb.Game("five")
with tempfile.TemporaryDirectory() as folder:
    morris_tb.build(game, folder, distances=False)
    tables = morris_tb.Tables(game, folder)
    boards, hands = tables.sample(10_000, seed=1, reachable=True)
    truth = tables.policy(boards, hands).reshape(len(boards), -1)

# Your network's scores go here: one for each origin and target. These are random.
scores = np.random.default_rng(1).random(truth.shape)

chosen = np.where(truth == morris_tb.ILLEGAL, -np.inf, scores).argmax(axis=1)
keeps = truth[np.arange(len(truth)), chosen] == truth.max(axis=1)
print(f"The policy keeps the outcome in {keeps.mean():.1%} of {len(keeps):,} positions.")

"""Times successors, and the steps of games. Each figure is the median of five runs."""

import random
import statistics
import time
from collections.abc import Callable

import morris_tb
import numpy as np
from morris_tb.pettingzoo import Env

STEPS = 100_000
game = morris_tb.Game()
rng = random.Random(1)


def random_games(steps: int) -> list[morris_tb.Position]:
    positions = []
    play = morris_tb.Play(game)
    for _ in range(steps):
        if play.ending:
            play = morris_tb.Play(game)
        positions.append(play.position)
        play.push(rng.choice(play.moves))
    return positions


boards, hands = game.to_arrays(random_games(STEPS))


def successors() -> int:
    return len(game.successors(boards, hands))


def steps_of_play() -> int:
    play = morris_tb.Play(game)
    for _ in range(STEPS):
        if moves := play.moves:
            play.push(rng.choice(moves))
        else:
            play = morris_tb.Play(game)
    return STEPS


def steps_of_the_environment() -> int:
    env = Env(game)
    for _ in range(STEPS):
        observation, _, terminated, truncated, _ = env.last()
        if terminated or truncated:
            env.reset()
        else:
            legal = observation["action_mask"].view(np.bool_).nonzero()[0]
            env.step(legal[rng.randrange(len(legal))])
    return STEPS


def rate(work: Callable[[], int]) -> float:
    began = time.perf_counter()
    return work() / (time.perf_counter() - began)


for work in (successors, steps_of_play, steps_of_the_environment):
    median = statistics.median(rate(work) for _ in range(5))
    print(f"{work.__name__.replace('_', ' ')}: {median:,.0f} a second")

"""Any game as a PettingZoo environment, in which the agents take turns. It needs `pettingzoo`."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from .answers import AnyMove, whole
from .game import Game
from .play import Play
from .position import SIDES

Observation = dict[str, NDArray[Any]]


class Env(AECEnv):  # type: ignore[misc]
    """The agents are `white` and `black`. A win is worth 1, and a loss -1.

    An observation has an `action_mask`, and the `observation` itself: the board and the two hands,
    as in a batch but seen from that agent's side, and then the clock. A game that the rules have not
    ended after `max_plies` is truncated.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": "morris_v0",
        "render_modes": ["ansi"],
        "is_parallelizable": False,
    }

    def __init__(
        self, game: Game | None = None, *, max_plies: int = 1000, render_mode: str | None = None
    ) -> None:
        super().__init__()
        if render_mode not in (None, "ansi"):
            raise ValueError(f"the render mode is ansi, not {render_mode!r}")
        self.game = game or Game()
        self.max_plies = whole("max_plies", max_plies)
        self.render_mode = render_mode
        self.possible_agents = list(SIDES)
        self.action_spaces = {side: spaces.Discrete(self.game.action_count) for side in SIDES}
        self.observation_spaces = {side: _observation_space(self.game) for side in SIDES}
        self._start = Play(self.game)
        self.reset()

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begins a game. It has no chance in it, so the seed changes nothing."""
        #: The game so far.
        self.play = self._start.copy()
        self.agents = list(SIDES)
        self.agent_selection = self.play.side
        self.rewards = dict.fromkeys(SIDES, 0)
        self._cumulative_rewards = dict.fromkeys(SIDES, 0)
        self.terminations = dict.fromkeys(SIDES, False)
        self.truncations = dict.fromkeys(SIDES, False)
        self.infos: dict[str, dict[str, Any]] = {side: {} for side in SIDES}

    def observe(self, agent: str) -> Observation:
        play = self.play._own
        seen = np.frombuffer(play.observation(), np.int16)
        if agent == play.side():
            return {"observation": seen, "action_mask": np.frombuffer(play.mask(), np.int8)}
        turned = np.concatenate([-seen[:-3], seen[[-2, -3, -1]]])
        return {"observation": turned, "action_mask": np.zeros(self.game.action_count, np.int8)}

    def step(self, action: AnyMove | None) -> None:
        """Plays the selected agent's move. One that is illegal is a `ValueError`."""
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        play = self.play._own
        play.push(action)
        self.agent_selection = play.side()
        if (ending := play.ending()) is not None:
            _, winner = ending
            if winner is not None:
                self.rewards = {side: 1 if side == winner else -1 for side in SIDES}
                self._accumulate_rewards()
            self.terminations = dict.fromkeys(SIDES, True)
        elif play.plies() >= self.max_plies:
            self.truncations = dict.fromkeys(SIDES, True)

    def render(self) -> str | None:
        """The position's text."""
        return str(self.play) if self.render_mode else None

    def close(self) -> None:
        """It holds nothing that needs closing."""


def _observation_space(game: Game) -> spaces.Dict:
    points = len(game.points)
    low = np.array([-3] * points + [0, 0, 0], np.int16)
    high = np.array([3] * points + [points, points, np.iinfo(np.int16).max], np.int16)
    return spaces.Dict(
        observation=spaces.Box(low, high, dtype=np.int16),
        action_mask=spaces.Box(0, 1, (game.action_count,), np.int8),
    )


#: The name by which PettingZoo's own games are made.
env = Env

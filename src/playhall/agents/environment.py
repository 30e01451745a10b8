"""A game as a PettingZoo environment."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from operator import index
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from playhall.agents.encoding import Numbering, Observe, Observer, examples
from playhall.agents.features import NUMBER_MAX
from playhall.agents.opening import Table, Unplayable, is_authors, player_ids
from playhall.agents.playout import Playout, Position
from playhall.agents.repertoire import choices, require_moves
from playhall.core.declare.codec import decoder, encode
from playhall.core.declare.context import BotView, PlayerView
from playhall.core.declare.declarations import Command, PlayerId
from playhall.core.declare.game import Game
from playhall.core.run.trial import NotedChance

Observation: TypeAlias = dict[str, NDArray[Any]]
Reward: TypeAlias = Callable[[PlayerView, PlayerView], float]


class Environment(AECEnv):  # type: ignore[misc]
    """Nothing is played until it is first used, so a game's file may make one for its bot."""

    def __init__(
        self,
        game: Game,
        players: int,
        settings: Mapping[str, Any],
        observe: Observe | None,
        reward: Reward | None,
        actions: Sequence[Command] | None,
        moves_max: int,
    ) -> None:
        super().__init__()
        self.metadata = {"name": game.name, "render_modes": ["ansi"], "is_parallelizable": False}
        self.render_mode = "ansi"
        self.possible_agents = list(player_ids(players))
        self.agents: list[PlayerId] = []
        self._game, self._settings, self._moves_max = game, dict(settings), moves_max
        self._given_observe, self._reward, self._given_actions = observe, reward, actions
        self._chance = NotedChance()
        self._opening: Position | None = None  # If it is the same every time.
        self._legal: dict[int, Command] = {}
        self._moves = 0

    @cached_property
    def _playout(self) -> Playout:
        return Playout(self._game, self._chance)

    @cached_property
    def _numbering(self) -> Numbering:
        require_moves(self._game)
        return Numbering(self._game, len(self.possible_agents), self._settings, self._given_actions)

    @cached_property
    def _observe(self) -> Callable[[PlayerView], NDArray[Any]]:
        if (given := self._given_observe) is None:
            return _observer(self._game, len(self.possible_agents), encode(self._settings))

        def as_array(view: PlayerView) -> NDArray[Any]:
            seen = given(view)
            return seen if isinstance(seen, np.ndarray) else np.array(seen, np.float32, ndmin=1)

        return as_array

    @property
    def actions(self) -> tuple[Command, ...]:
        """The move that each action stands for."""
        return self._numbering.moves

    @cached_property
    def action_spaces(self) -> dict[PlayerId, spaces.Space[Any]]:
        return {agent: spaces.Discrete(self._numbering.count) for agent in self.possible_agents}

    @cached_property
    def observation_spaces(self) -> dict[PlayerId, spaces.Space[Any]]:
        first = next(examples(self._game, len(self.possible_agents), self._settings))
        seen = self._observe(first.view(self.possible_agents[0]))
        low, high = _bounds(seen.dtype)
        return {
            agent: spaces.Dict(
                observation=spaces.Box(low, high, seen.shape, seen.dtype.type),
                action_mask=spaces.Box(0, 1, (self._numbering.count,), np.int8),
            )
            for agent in self.possible_agents
        }

    def action_space(self, agent: PlayerId) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: PlayerId) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        if seed is not None:
            self._chance.seed(index(seed))
        self._playout.go_to(self._opening or self._open())
        self.agents = agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(agents, 0.0)
        self.terminations = dict.fromkeys(agents, False)
        self.truncations = dict.fromkeys(agents, False)
        self.infos: dict[PlayerId, dict[str, Any]] = {agent: {} for agent in agents}
        self._moves = 0
        if not self._pass_turn():
            raise Unplayable(f"Nobody has a legal move at the start of {self._game.title}.")

    def _open(self) -> Position:
        self._chance.used = False
        table = Table(self._game, self._chance)
        table.start(self.possible_agents, self._settings)
        position = table.machine.state, table.now, None
        self._opening = None if self._chance.used else position
        return position

    def _pass_turn(self) -> bool:
        turn = self._playout.turn()
        self._legal = self._numbering.number(turn[1] if turn else ())
        if turn is not None:
            self.agent_selection = turn[0]
        return turn is not None

    def observe(self, agent: PlayerId) -> Observation:
        if not self._playout.state:
            raise RuntimeError("Call reset() first.")
        return self._observation(
            self._playout.view(agent), self._legal if agent == self.agent_selection else {}
        )

    def _observation(self, view: PlayerView, legal: dict[int, Command]) -> Observation:
        mask = np.zeros(self._numbering.count, np.int8)
        flags = mask.data
        for number in legal:
            flags[number] = 1
        return {"observation": self._observe(view), "action_mask": mask}

    def step(self, action: int | None) -> None:
        if not self.agents:
            raise RuntimeError("No game is being played. Call reset() first.")
        agent, playout = self.agent_selection, self._playout
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if action is None or not 0 <= index(action) < self._numbering.count:
            raise ValueError(f"An action is a number from 0 to {self._numbering.count - 1}, not {action!r}.")
        self._cumulative_rewards[agent] = 0.0
        if (move := self._legal.get(index(action))) is None:
            # As in PettingZoo's own board games, so that a learner which ignores the mask can still learn.
            self.infos[agent] = {"illegal_action": index(action)}
            self._end(self.terminations)
            self._pay({each: -float(each == agent) for each in self.agents})
            return
        before = [playout.view(each) for each in self.agents] if self._reward else []
        playout.play(agent, move)
        self._moves += 1
        goes_on = self._pass_turn()
        finished = not goes_on and playout.members.phase == "finished"
        if not goes_on or self._moves >= self._moves_max:
            self._end(self.terminations if finished else self.truncations)
        if self._reward is not None:
            self._pay({view.player: float(self._reward(view, playout.view(view.player))) for view in before})
        elif finished and (winners := playout.members.winners):
            self._pay({each: 1.0 if each in winners else -1.0 for each in self.agents})

    def _end(self, flags: dict[PlayerId, bool]) -> None:
        flags |= dict.fromkeys(self.agents, True)
        self._legal = {}

    def _pay(self, rewards: dict[PlayerId, float]) -> None:
        self.rewards = rewards
        self._accumulate_rewards()

    def render(self) -> str:
        """The game's own common slices."""
        pieces = self._game.rules.slices.values()
        shown = [piece.name for piece in pieces if piece.visibility == "common" and is_authors(piece.kind)]
        return "\n".join(repr(value) for name, value in self._playout.state.items() if name in shown)

    def close(self) -> None:
        pass

    def has_moves(self, view: PlayerView) -> bool:
        """The `when` of a bot that moves whenever this environment would let it."""
        return bool(choices(self._game, view))

    def bot(self, policy: Callable[[Observation], int]) -> Callable[[BotView], Command | None]:
        """A bot's function, which shows the policy a seat just as this environment would."""

        def choose(view: BotView) -> Command | None:
            if not (legal := self._numbering.number(choices(self._game, view))):
                return None
            action = index(policy(self._observation(view, legal)))
            if action not in legal:
                raise ValueError(f"The policy chose the action {action}, which its mask rules out.")
            return legal[action]

        # Learning the layout can take longer than a move may, so the arena has it done as the bot loads.
        vars(choose)["playhall_prepare"] = lambda: self.observation_spaces
        return choose


@lru_cache(maxsize=16)
def _observer(game: Game, players: int, settings: bytes) -> Observer:
    """Training makes many environments of one game, and each would play the same examples."""
    return Observer(game, players, decoder(dict[str, Any])(settings))


def _bounds(kind: np.dtype[Any]) -> tuple[float, float]:
    if kind.kind == "f":
        limit = min(NUMBER_MAX, float(np.finfo(kind).max))
        return -limit, limit
    if kind.kind in "iu":
        return max(np.iinfo(kind).min, -(2**53)), min(np.iinfo(kind).max, 2**53)
    if kind.kind == "b":
        return 0, 1
    raise TypeError(f"`observe` must return numbers, and it returned an array of {kind}.")

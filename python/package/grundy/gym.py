"""Gymnasium environments in which an agent plays Rectoggle against the engine.

Importing this module registers them as "grundy/Rectoggle-v0".
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "grundy.gym needs Gymnasium, which the extra `gym` installs", name=error.name
    ) from error

from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete, MultiBinary
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from . import _native
from ._arguments import Integers, number
from ._game import GridGame
from ._samples import led_range

__all__ = ["RectoggleEnv", "RectoggleVectorEnv"]

_Array: TypeAlias = NDArray[Any]
_Info: TypeAlias = dict[str, Any]

# The bits of an event, as in game/turn.rs.
_WON, _LOST = 1, 2
_FLAGS = {"illegal": 4, "blunder": 8, "opponent_blunder": 16}
_REWARDS = np.array([0.0, 1.0, -1.0])
# Starts are drawn at least this many at a time.
_FEWEST_STARTS = 64


class RectoggleVectorEnv(VectorEnv[_Array, _Array, _Array]):
    """Many games at once. A step is the agent's action and the opponent's reply.

    The reward is 1 for a win, -1 for a loss, and otherwise 0. An illegal action loses at once. A
    game that has ended starts again on the next step, which ignores its action.

    At each turn, with the chance `error_rate`, the opponent plays a random move that does not win.
    Otherwise it plays strongly. `losing_share`, `min_leds` and `max_leds` choose the first boards,
    as in `sample_grids`.
    """

    metadata = {
        "render_modes": ["ansi"],
        "render_fps": 1,
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }

    def __init__(
        self,
        num_envs: int,
        rows: int = 8,
        cols: int = 8,
        *,
        max_rows: int = 4,
        max_cols: int = 4,
        error_rate: float = 0.0,
        losing_share: float = 0.0,
        min_leds: int | None = None,
        max_leds: int | None = None,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        if not 0 <= error_rate <= 1:
            raise ValueError(f"error_rate is {error_rate} and must be from 0 to 1")
        if render_mode not in (None, "ansi"):
            raise ValueError(f'render_mode is {render_mode!r} and must be "ansi" or None')
        self.num_envs, self.render_mode = _positive("num_envs", num_envs), render_mode
        self.metadata = dict(self.metadata)
        self.game = GridGame(rows, cols, max_rows=max_rows, max_cols=max_cols)
        self.single_observation_space = MultiBinary((self.game.rows, self.game.cols))
        self.single_action_space = Discrete(len(self.game.moves))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

        self._error_rate, self._losing_share = float(error_rate), losing_share
        self._leds = led_range(min_leds, max_leds)
        self._most_steps = (
            None if max_episode_steps is None else _positive("max_episode_steps", max_episode_steps)
        )
        self._bits: NDArray[np.uint8] | None = None
        self._steps = np.zeros(self.num_envs, np.int64)
        self._ended = np.zeros(self.num_envs, np.bool_)
        # This refuses impossible settings now, and not at the first reset.
        self._starts = self._draw(_FEWEST_STARTS, 0)[:0]

    def reset(
        self, *, seed: int | None = None, options: _Info | None = None
    ) -> tuple[_Array, _Info]:
        """Starts every game again. One seed decides all of them."""
        if options:
            raise ValueError(f"reset takes no options, but got {list(options)}")
        super().reset(seed=seed)
        if seed is not None:
            self._starts = self._starts[:0]
        self._bits = self._take_starts(self.num_envs).copy()
        self._steps[:], self._ended[:] = 0, False
        events = np.zeros(self.num_envs, np.uint8)
        return self._observe(events, np.full(self.num_envs, -1, np.int64))

    def step(self, actions: Integers) -> tuple[_Array, _Array, _Array, _Array, _Info]:
        """Plays one action in each game, and the opponent's reply."""
        before, chosen = self._state(), self.game._checked(actions, self.num_envs)
        rolls = self.np_random.random(self.num_envs)
        bits, events, replies = self.game._native.turn(
            before.reshape(-1), chosen, rolls, self._error_rate
        )
        after, again = bits.reshape(before.shape), np.flatnonzero(self._ended)
        if len(again):
            after[again] = self._take_starts(len(again))
            events[again], replies[again], self._steps[again] = 0, -1, -1
        self._bits = after
        self._steps += 1

        outcomes = events & (_WON | _LOST)
        terminated = outcomes != 0
        if self._most_steps is None:
            truncated = np.zeros(self.num_envs, np.bool_)
        else:
            truncated = self._steps >= self._most_steps
        self._ended = terminated | truncated
        boards, info = self._observe(events, replies)
        return boards, _REWARDS.take(outcomes), terminated, truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """For each game and each action, whether the action is legal."""
        return self.game._masks(self._state())

    def render(self) -> tuple[Any, ...] | None:
        """Each board as lines of `#` for a lit LED and `.` for a dark one."""
        if self.render_mode is None:
            return None
        boards = np.where(self.game._unpack(self._state()), "#", ".")
        return tuple("".join("".join(row) + "\n" for row in board) for board in boards)

    def _state(self) -> NDArray[np.uint8]:
        if self._bits is None:
            raise ResetNeeded("call reset first")
        return self._bits

    def _observe(self, events: NDArray[np.uint8], replies: _Array) -> tuple[_Array, _Info]:
        # Gymnasium's spaces take a mask only as int8.
        info: _Info = {"action_mask": self.action_masks().view(np.int8), "opponent_action": replies}
        info |= {name: events & bit != 0 for name, bit in _FLAGS.items()}
        present = np.ones((len(info), self.num_envs), np.bool_)
        info |= {f"_{name}": row for name, row in zip(info, present, strict=True)}
        return self.game._unpack(self._state()).view(np.int8), info

    def _take_starts(self, count: int) -> NDArray[np.uint8]:
        while len(self._starts) < count:
            drawn = self._draw(
                max(self.num_envs, _FEWEST_STARTS), int(self.np_random.integers(2**63))
            )
            self._starts = np.concatenate([self._starts, drawn])
        taken, self._starts = self._starts[:count], self._starts[count:]
        return taken

    def _draw(self, count: int, seed: int) -> NDArray[np.uint8]:
        """At most `count` boards, since a dark board is not a game."""
        sampler = _native.Sampler(count, seed, self._losing_share)
        bits = sampler.grids(self.game._shape, self._leds).reshape(count, -1)
        if self._losing_share:
            bits = bits[bits.any(axis=1)]
        if not len(bits):
            raise ValueError("these settings give only dark boards; lower losing_share")
        return bits


class RectoggleEnv(gymnasium.Env[_Array, Any]):
    """One game, with the settings and rules of `RectoggleVectorEnv`. It needs a reset to go on."""

    metadata = {"render_modes": ["ansi"], "render_fps": 1}

    def __init__(
        self,
        rows: int = 8,
        cols: int = 8,
        *,
        max_rows: int = 4,
        max_cols: int = 4,
        error_rate: float = 0.0,
        losing_share: float = 0.0,
        min_leds: int | None = None,
        max_leds: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        self._games = RectoggleVectorEnv(
            1,
            rows,
            cols,
            max_rows=max_rows,
            max_cols=max_cols,
            error_rate=error_rate,
            losing_share=losing_share,
            min_leds=min_leds,
            max_leds=max_leds,
            render_mode=render_mode,
        )
        self.game, self.render_mode = self._games.game, render_mode
        self.observation_space = self._games.single_observation_space
        self.action_space = self._games.single_action_space

    def reset(
        self, *, seed: int | None = None, options: _Info | None = None
    ) -> tuple[_Array, _Info]:
        """Starts a new game."""
        super().reset(seed=seed)
        boards, info = self._games.reset(seed=seed, options=options)
        return boards[0], _first(info)

    def step(self, action: Integers) -> tuple[_Array, float, bool, bool, _Info]:
        """Plays the action, and the opponent's reply. Once the game is over it does nothing."""
        chosen = number("action", action, len(self.game.moves) - 1)
        if self._games._ended[0]:
            boards, info = self._games._observe(np.zeros(1, np.uint8), np.full(1, -1))
            return boards[0], 0.0, True, False, _first(info)
        boards, rewards, terminated, _, info = self._games.step(np.array([chosen]))
        return boards[0], float(rewards[0]), bool(terminated[0]), False, _first(info)

    def action_masks(self) -> NDArray[np.bool_]:
        """For each action, whether it is legal."""
        return self._games.action_masks().reshape(-1)

    def render(self) -> str | None:
        """The board as lines of `#` for a lit LED and `.` for a dark one."""
        frames = self._games.render()
        return None if frames is None else frames[0]


def _first(info: _Info) -> _Info:
    scalars = {name: info[name][0].item() for name in ["opponent_action", *_FLAGS]}
    return {"action_mask": info["action_mask"][0], **scalars}


def _positive(name: str, value: int) -> int:
    if (checked := number(name, value)) == 0:
        raise ValueError(f"{name} is 0 and must be at least 1")
    return checked


gymnasium.register(
    "grundy/Rectoggle-v0",
    entry_point="grundy.gym:RectoggleEnv",
    vector_entry_point="grundy.gym:RectoggleVectorEnv",
)

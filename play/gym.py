"""`GymPlayer`: a `Player` that finds out for itself what a Gymnasium environment shows and takes."""

import math
from copy import deepcopy
from typing import Any

import numpy as np

from ..agents.registry import DEFAULT_AGENT, AgentChoice, raw_source_of
from ..bridge.ale import ACTIONS
from ..game.direction import Direction
from ..game.errors import InputError
from ..game.game_state import GameState
from ..perception.arrays import ACTION_DIRECTIONS
from .player import MAX_FRAME_SKIP, Player

SKIP_NAMES = ("_skip", "frame_skip")  # what Gymnasium's and Stable-Baselines3's wrappers call their skips
DIAGONAL = math.sqrt(0.5)  # how far a continuous joystick goes along each axis at once


class GymPlayer:
    """For `ALE/MsPacman` or wakka's own environment, under any wrappers, or for a synchronous vector of them.

    `options` are those of `Player`. It notices a new game by itself.
    """

    def __init__(self, env: Any, agent: AgentChoice = DEFAULT_AGENT, **options: Any) -> None:
        core = getattr(env, "unwrapped", env)
        self._is_vector = hasattr(core, "num_envs")
        if self._is_vector and not hasattr(core, "envs") and not hasattr(core, "batch"):
            raise InputError(
                f"GymPlayer can't reach the games inside a {type(core).__name__}. "
                "Make it with gymnasium.make_vec(..., vectorization_mode='sync')."
            )
        count = core.num_envs if self._is_vector else 1
        self._seats = [_seat(env, number, deepcopy(agent) if number else agent, options) for number in range(count)]
        self.player = self._seats[0].player

    def reset(self) -> None:
        for seat in self._seats:
            seat.player.reset()

    def act(self, observation: Any) -> Any:
        """What `env.step` wants."""
        if self._is_vector:
            return np.array(
                [seat.act(observation[index] if seat.raw else None) for index, seat in enumerate(self._seats)]
            )
        return self._seats[0].act(observation)


class _Seat:
    """The player of one game. A subclass says how to see that game and how to move in it."""

    player: Player
    raw = False  # whether the environment's observation is the emulator's own
    _last_frame = 0

    def steer(self, frame: int, observation: Any) -> Direction:
        elapsed, self._last_frame = frame - self._last_frame, frame
        if elapsed < 0:
            self.player.reset()
        elif elapsed and self.player.seen:  # the clock tells what any wrapper skips, even one that we don't know
            self.player.frame_skip = min(elapsed, MAX_FRAME_SKIP)
            return self.player.steer(observation, elapsed - self.player.frame_skip)
        return self.player.steer(observation)


class _AleSeat(_Seat):
    def __init__(self, atari: Any, skip: int, untouched: bool, agent: AgentChoice, options: dict[str, Any]) -> None:
        # ale-py has no public names for these.
        if not isinstance(atari._frameskip, int):
            raise InputError(f"The environment skips a random {atari._frameskip} frames. Make it with frameskip=4.")
        if atari.continuous and atari.continuous_action_threshold >= DIAGONAL:
            raise InputError("At this continuous_action_threshold she can't move diagonally. Keep it under 0.7.")
        shown = {"ram": "ram", "rgb": "pixels"}.get(atari._obs_type)
        self._atari, self._source = atari, options.get("source") or raw_source_of(agent) or shown or "pixels"
        # A wrapper that skips frames also blends the last two, which ruins RAM and colours alike.
        self.raw = untouched and skip == 1 and shown == self._source and not atari.sound_obs
        if options.get("delay") and not self.raw:
            raise InputError("With a delay, GymPlayer needs plain RAM or RGB observations. Remove the wrappers.")
        limit = max(atari.ale.getInt("max_num_frames_per_episode"), 0)
        options = {"frame_skip": skip * atari._frameskip, "max_frames": limit} | options | {"source": self._source}
        self.player = Player(agent, **options)
        self._meanings: list[str] = atari.get_action_meanings()

    def act(self, observation: Any) -> Any:
        atari, ale = self._atari, self._atari.ale
        frame = ale.getEpisodeFrameNumber()
        if not self.raw or (frame - self._last_frame > atari._frameskip and not self.player.delay):
            observation = ale.getRAM() if self._source == "ram" else ale.getScreenRGB()
        name = ACTIONS[self.steer(frame, observation)].name
        if not atari.continuous:
            return self._meanings.index(name)
        across, up = ("RIGHT" in name) - ("LEFT" in name), ("UP" in name) - ("DOWN" in name)
        return np.array([name != "NOOP", math.atan2(up, across), 0], np.float32)  # radius, angle and the button


class _OwnSeat(_Seat):
    def __init__(self, batch: Any, index: int, skip: int, agent: AgentChoice, options: dict[str, Any]) -> None:
        self._batch, self._index = batch, index
        own = batch.options
        usual = {"frame_skip": skip * own.frameskip, "game": own.game, "max_frames": own.max_num_frames_per_episode}
        options = usual | options | {"source": None}
        self.player = Player(agent, **options)
        if self.player.delay:
            raise InputError("wakka's environments show the present, so GymPlayer takes no delay there.")

    def act(self, _observation: Any) -> int:
        state = GameState(self._batch.games[[self._index]], self._batch.worlds)
        state.game.dice = 0  # the player must not foresee the simulator's choices
        return ACTION_DIRECTIONS.index(self.steer(int(self._batch.episodes[self._index].frames), state))


def _seat(outermost: Any, number: int, agent: AgentChoice, options: dict[str, Any]) -> _AleSeat | _OwnSeat:
    inside = getattr(getattr(outermost, "unwrapped", None), "envs", None)
    env = inside[number] if inside else outermost
    core = getattr(env, "unwrapped", None)
    if not hasattr(core, "batch") and getattr(core, "_game", None) != "ms_pacman":
        raise InputError(f"GymPlayer plays ALE/MsPacman and wakka/MsPacman, not {getattr(core, '_game', env)}.")
    if any(each.action_space != each.unwrapped.action_space for each in (outermost, env)):
        raise InputError("A wrapper changes the environment's actions, and GymPlayer can't undo that. Remove it.")
    skip, wrapper = 1, env
    while wrapper is not core:
        skip, wrapper = skip * math.prod(vars(wrapper).get(name, 1) for name in SKIP_NAMES), wrapper.env
    if hasattr(core, "batch"):
        return _OwnSeat(env.unwrapped.batch, 0 if inside else number, skip, agent, options)
    untouched = all(each.observation_space == each.unwrapped.observation_space for each in (outermost, env))
    return _AleSeat(core, skip, untouched, agent, options)

"""`GymPlayer`: a `Player` that finds out for itself what a Gymnasium environment shows and takes."""

import math
from copy import deepcopy
from typing import Any

import numpy as np

from ..agents.registry import DEFAULT_AGENT, AgentChoice, raw_source_of
from ..bridge.ale import ACTIONS
from ..game.direction import PARTS, STEPS, Direction
from ..game.errors import InputError
from ..game.game_state import GameState
from .player import MAX_FRAME_SKIP, Player

SKIP_NAMES = ("_skip", "frame_skip")  # what Gymnasium's and Stable-Baselines3's wrappers call their skips
SOURCES = {"ram": "ram", "rgb": "pixels"}  # by ale-py's `obs_type`
DIAGONAL = math.sqrt(0.5)  # how far a continuous joystick goes along each axis at once
NO_DELAY = "With a delay, GymPlayer needs plain RAM or RGB observations. Remove the wrappers."


class GymPlayer:
    """A player for `ALE/MsPacman` or wakka's own environment, under any wrappers, or a synchronous vector of them.

    `options` are those of `Player`. It notices a new game by itself.
    """

    def __init__(self, env: Any, agent: AgentChoice = DEFAULT_AGENT, **options: Any) -> None:
        core = getattr(env, "unwrapped", env)
        self._is_vector = hasattr(core, "num_envs")
        is_ours = hasattr(core, "batch")  # our environments can't be imported without Gymnasium
        if self._is_vector and not hasattr(core, "envs") and not is_ours:
            raise InputError(
                f"GymPlayer can't reach the games inside a {type(core).__name__}. "
                "Make it with gymnasium.make_vec(..., vectorization_mode='sync')."
            )
        count = core.num_envs if self._is_vector else 1
        self._seats = [_Seat(env, index, deepcopy(agent) if index else agent, options) for index in range(count)]
        self.player = self._seats[0].player

    def reset(self) -> None:
        for seat in self._seats:
            seat.player.reset()

    def act(self, observation: Any) -> Any:
        """Return the action, or the array of actions, that `env.step` wants."""
        if not self._is_vector:
            return self._seats[0].act(observation)
        # Under a wrapper, the observation may not have a row for each game. Then no seat uses it.
        rows = (observation[index] if seat.uses_observation else None for index, seat in enumerate(self._seats))
        return np.array([seat.act(row) for seat, row in zip(self._seats, rows, strict=True)])


class _Seat:
    """A `Player` at one game: that at `index` of a vector, or a single environment's."""

    uses_observation = False  # only if it is the emulator's own, which no wrapper has changed
    _last_frame = 0

    def __init__(self, outermost: Any, index: int, agent: AgentChoice, options: dict[str, Any]) -> None:
        members = getattr(getattr(outermost, "unwrapped", None), "envs", None)
        env = members[index] if members else outermost
        core: Any = getattr(env, "unwrapped", None)
        self._core = core
        self._index = 0 if members else index
        if not hasattr(core, "batch") and getattr(core, "_game", None) != "ms_pacman":
            raise InputError(f"GymPlayer plays ALE/MsPacman and wakka/MsPacman, not {getattr(core, '_game', env)}.")
        if any(each.action_space != each.unwrapped.action_space for each in (outermost, env)):
            raise InputError("A wrapper changes the environment's actions, and GymPlayer can't undo that. Remove it.")
        skip = _wrappers_skip(env)
        if hasattr(core, "batch"):
            setup = core.batch.setup
            defaults: Any = {"frame_skip": skip * setup.frame_skip, "game": setup.game, "max_frames": setup.max_frames}
            self.player = Player(agent, **defaults | options | {"source": None})
            self.act = self._act_in_wakka
            if self.player.delay:
                raise InputError("wakka's environments show the present, so GymPlayer takes no delay there.")
            return
        # ale-py's `AtariEnv` has no public names for its settings.
        if not isinstance(core._frameskip, int):
            raise InputError(f"The environment skips a random {core._frameskip} frames. Make it with frameskip=4.")
        if core.continuous and core.continuous_action_threshold >= DIAGONAL:
            raise InputError("At this continuous_action_threshold she can't move diagonally. Keep it under 0.7.")
        shown = SOURCES.get(core._obs_type)
        self._source = options.get("source") or raw_source_of(agent) or shown or "pixels"
        self._meanings: list[str] = core.get_action_meanings()
        same_space = all(each.observation_space == each.unwrapped.observation_space for each in (outermost, env))
        # A wrapper that skips frames also blends the last two, which ruins RAM and colours alike.
        self.uses_observation = same_space and skip == 1 and shown == self._source and not core.sound_obs
        if options.get("delay") and not self.uses_observation:
            raise InputError(NO_DELAY)
        max_frames = max(core.ale.getInt("max_num_frames_per_episode"), 0)
        defaults = {"frame_skip": skip * core._frameskip, "max_frames": max_frames}
        self.player = Player(agent, **defaults | options | {"source": self._source})
        self.act = self._act_in_ale

    def _act_in_wakka(self, _observation: Any) -> Any:
        batch = self._core.batch
        state = GameState(batch.games[[self._index]], batch.worlds)  # indexing by a list makes a copy
        state.game.dice = 0  # the player must not foresee the simulator's choices
        return batch.actions.index_of(self._steer(int(batch.episodes[self._index].frames), state))

    def _act_in_ale(self, observation: Any) -> Any:
        ale = self._core.ale
        frame = ale.getEpisodeFrameNumber()
        wrapper_skipped = frame - self._last_frame > self._core._frameskip  # one that we don't know by name
        rescaled = self.uses_observation and np.asarray(observation).dtype.kind == "f"  # as by VecNormalize
        if rescaled and self.player.delay:
            raise InputError(NO_DELAY)
        if not self.uses_observation or rescaled or (wrapper_skipped and not self.player.delay):
            observation = ale.getRAM() if self._source == "ram" else ale.getScreenRGB()
        stick = self._steer(frame, observation)
        return _continuous_action(stick) if self._core.continuous else self._meanings.index(ACTIONS[stick].name)

    def _steer(self, frame: int, observation: Any) -> Direction:
        """Ask the player. `frame` is the game's own clock, which tells of a new game, and of what any wrapper skips."""
        elapsed = frame - self._last_frame
        self._last_frame = frame
        if elapsed < 0:
            self.player.reset()
        if elapsed <= 0 or not self.player.seen:
            return self.player.steer(observation)
        self.player.frame_skip = min(elapsed, MAX_FRAME_SKIP)
        return self.player.steer(observation, dropped=elapsed - self.player.frame_skip)


def _wrappers_skip(env: Any) -> int:
    """Return how many steps of the core environment one step of `env` takes, as far as its wrappers say."""
    skip = 1
    while env is not env.unwrapped:
        skip *= math.prod(vars(env).get(name, 1) for name in SKIP_NAMES)
        env = env.env
    return skip


def _continuous_action(stick: Direction) -> Any:
    """Return the joystick's radius and angle, and the button."""
    right = sum(STEPS[way][0] for way in PARTS[stick])
    up = -sum(STEPS[way][1] for way in PARTS[stick])
    return np.array([stick != Direction.NONE, math.atan2(up, right), 0], np.float32)

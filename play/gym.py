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


class GymPlayer:
    """Plays `ALE/MsPacman` or wakka's own environment, under any wrappers, or a synchronous vector of them.

    `options` are those of `Player`. It notices a new game by itself.
    """

    def __init__(self, env: Any, agent: AgentChoice = DEFAULT_AGENT, **options: Any) -> None:
        core = getattr(env, "unwrapped", env)
        self._is_vector = hasattr(core, "num_envs")
        if self._is_vector and not hasattr(core, "envs") and not _is_ours(core):
            raise InputError(
                f"GymPlayer can't reach the games inside a {type(core).__name__}. "
                "Make it with gymnasium.make_vec(..., vectorization_mode='sync')."
            )
        count = core.num_envs if self._is_vector else 1
        agents = [agent, *(deepcopy(agent) for _ in range(count - 1))]
        self._adapters = [_adapter_for(env, index, each, options) for index, each in enumerate(agents)]
        self.player = self._adapters[0].player

    def reset(self) -> None:
        for adapter in self._adapters:
            adapter.player.reset()

    def act(self, observation: Any) -> Any:
        """The action, or array of actions, that `env.step` wants."""
        if not self._is_vector:
            return self._adapters[0].act(observation)
        # Under a wrapper, the observation may not have a row for each game. Then no adapter uses it.
        actions = [
            adapter.act(observation[index] if adapter.uses_observation else None)
            for index, adapter in enumerate(self._adapters)
        ]
        return np.array(actions)


class _Adapter:
    """Joins a `Player` to one game. A subclass says how to see that game and how to move in it."""

    player: Player
    uses_observation = False  # only if it is the emulator's own, which no wrapper has changed
    _last_frame = 0

    def steer(self, frame: int, observation: Any) -> Direction:
        """`frame` is the game's own clock, which tells of a new game, and of what any wrapper skips."""
        elapsed = frame - self._last_frame
        self._last_frame = frame
        if elapsed < 0:
            self.player.reset()
        if elapsed <= 0 or not self.player.seen:
            return self.player.steer(observation)
        self.player.frame_skip = min(elapsed, MAX_FRAME_SKIP)
        return self.player.steer(observation, dropped=elapsed - self.player.frame_skip)


class _AleAdapter(_Adapter):
    """For ale-py's `AtariEnv`, which has no public names for its settings."""

    def __init__(
        self, atari: Any, wrappers_skip: int, same_space: bool, agent: AgentChoice, options: dict[str, Any]
    ) -> None:
        if not isinstance(atari._frameskip, int):
            raise InputError(f"The environment skips a random {atari._frameskip} frames. Make it with frameskip=4.")
        if atari.continuous and atari.continuous_action_threshold >= DIAGONAL:
            raise InputError("At this continuous_action_threshold she can't move diagonally. Keep it under 0.7.")
        self._atari = atari
        self._meanings: list[str] = atari.get_action_meanings()
        shown = SOURCES.get(atari._obs_type)
        self._source = options.get("source") or raw_source_of(agent) or shown or "pixels"
        # A wrapper that skips frames also blends the last two, which ruins RAM and colours alike.
        self.uses_observation = same_space and wrappers_skip == 1 and shown == self._source and not atari.sound_obs
        if options.get("delay") and not self.uses_observation:
            raise InputError("With a delay, GymPlayer needs plain RAM or RGB observations. Remove the wrappers.")
        defaults: dict[str, Any] = {
            "frame_skip": wrappers_skip * atari._frameskip,
            "max_frames": max(atari.ale.getInt("max_num_frames_per_episode"), 0),
        }
        self.player = _player(agent, defaults | options, self._source)

    def act(self, observation: Any) -> Any:
        ale = self._atari.ale
        frame = ale.getEpisodeFrameNumber()
        wrapper_skipped = frame - self._last_frame > self._atari._frameskip  # one that we don't know by name
        rescaled = self.uses_observation and np.asarray(observation).dtype.kind == "f"  # as by VecNormalize
        if rescaled and self.player.delay:
            raise InputError("With a delay, GymPlayer needs plain RAM or RGB observations. Remove the wrappers.")
        if not self.uses_observation or rescaled or (wrapper_skipped and not self.player.delay):
            observation = ale.getRAM() if self._source == "ram" else ale.getScreenRGB()
        stick = self.steer(frame, observation)
        if self._atari.continuous:
            return _continuous_action(stick)
        return self._meanings.index(ACTIONS[stick].name)


def _player(agent: AgentChoice, options: dict[str, Any], source: str | None) -> Player:
    return Player(agent, source, **{name: value for name, value in options.items() if name != "source"})


class _WakkaAdapter(_Adapter):
    """For one game of wakka's own environments. The player is shown its state."""

    def __init__(self, batch: Any, index: int, wrappers_skip: int, agent: AgentChoice, options: dict[str, Any]) -> None:
        self._batch = batch
        self._index = index
        setup = batch.setup
        defaults: dict[str, Any] = {
            "frame_skip": wrappers_skip * setup.frame_skip,
            "game": setup.game,
            "max_frames": setup.max_frames,
        }
        self.player = _player(agent, defaults | options, None)
        if self.player.delay:
            raise InputError("wakka's environments show the present, so GymPlayer takes no delay there.")

    def act(self, _observation: Any) -> int:
        state = GameState(self._batch.games[[self._index]], self._batch.worlds)  # indexing by a list makes a copy
        state.game.dice = 0  # the player must not foresee the simulator's choices
        frame = int(self._batch.episodes[self._index].frames)
        return self._batch.actions.index_of(self.steer(frame, state))


def _adapter_for(
    outermost: Any, index: int, agent: AgentChoice, options: dict[str, Any]
) -> _AleAdapter | _WakkaAdapter:
    """For the game at `index` of a vector, or for a single environment's."""
    members = getattr(getattr(outermost, "unwrapped", None), "envs", None)
    env = members[index] if members else outermost
    core: Any = getattr(env, "unwrapped", None)
    if not _is_ours(core) and getattr(core, "_game", None) != "ms_pacman":
        raise InputError(f"GymPlayer plays ALE/MsPacman and wakka/MsPacman, not {getattr(core, '_game', env)}.")
    if any(each.action_space != each.unwrapped.action_space for each in (outermost, env)):
        raise InputError("A wrapper changes the environment's actions, and GymPlayer can't undo that. Remove it.")
    if _is_ours(core):
        return _WakkaAdapter(core.batch, 0 if members else index, _wrappers_skip(env), agent, options)
    same_space = all(each.observation_space == each.unwrapped.observation_space for each in (outermost, env))
    return _AleAdapter(core, _wrappers_skip(env), same_space, agent, options)


def _is_ours(core: Any) -> bool:
    """Whether it is one of wakka's environments, which can't be imported without Gymnasium."""
    return hasattr(core, "batch")


def _wrappers_skip(env: Any) -> int:
    """How many steps of the core environment one step of `env` takes, as far as its wrappers say."""
    skip = 1
    while env is not env.unwrapped:
        skip *= math.prod(vars(env).get(name, 1) for name in SKIP_NAMES)
        env = env.env
    return skip


def _continuous_action(stick: Direction) -> Any:
    """The joystick's radius and angle, and the button."""
    right = sum(STEPS[way][0] for way in PARTS[stick])
    up = -sum(STEPS[way][1] for way in PARTS[stick])
    return np.array([stick != Direction.NONE, math.atan2(up, right), 0], np.float32)

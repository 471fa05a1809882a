"""Speeds, as ratios within one run. Contenders take turns, so that a busy machine slows them all alike."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ..agents.registry import BUILT_IN, DEFAULT_AGENT
from ..bridge.ale import ACTIONS, STICKY, load_rom
from ..evaluation.games import FIRST_TUNING_SEED
from ..evaluation.outputs import Outputs
from ..game.atari import atari_world
from ..game.direction import Direction
from ..game.platforms import MAX_FRAMES
from ..game.state import Game, Phase
from ..game.world import GHOST_COUNT, World
from ..perception import Reader
from ..play.loop import play_game
from ..play.outcome import Ending
from ..play.player import Player
from ..play.setup import SIMULATOR, Setup
from ..simulator import forward
from ..simulator.dice import roll
from ..simulator.rules import new_game, start, step
from ..support.kernel import kernel
from ..support.progress import tracked
from ..support.record import Records
from ..viewer.spectators import EVERY_FRAME, Showing

ROM_FRAMES = 4000
RULES_FRAMES = 5_000_000
FORWARD_STEPS = 50_000
TRIAL_FRAMES = 6000
PLAYING_SECONDS = 1  # for which an agent's simulated games are counted
FILMED_FRAMES = 400
OPENING_FRAMES = 264  # the opening is a still picture, which would flatter the encoder
# The other ways in which the default agent's thinking is timed: each one's source and frame skip.
VIEWS = {"pixels": ("pixels", 1), "frame skip 4": ("ram", 4), "pixels, frame skip 4": ("pixels", 4)}
VIEW_FRAMES = 12_000  # at most, of each of those games


def run_bench(rounds: int) -> dict[str, Any]:
    contenders: dict[str, Callable[[int], int]] = {
        "ale": _bare_ale,
        "play": lambda seed: play_game(Setup(agent="influence", max_frames=ROM_FRAMES), seed).frames,
        "simulator": lambda seed: _rules_alone(Game.zeros(), atari_world(), seed, RULES_FRAMES),
        "step": _forward_steps,
        "mp4": partial(_filmed, ".mp4"),
        "webm": partial(_filmed, ".webm"),
    }
    if find_spec("gymnasium"):
        contenders |= _vector_contenders()
    for contender in contenders.values():
        contender(FIRST_TUNING_SEED)  # compiles it
    frames = Counter[str]()
    seconds = dict.fromkeys(contenders, 0.0)
    for seed in tracked(range(FIRST_TUNING_SEED, FIRST_TUNING_SEED + rounds), rounds, "Rounds"):
        for name, contender in contenders.items():
            began = time.process_time()
            frames[name] += contender(seed)
            seconds[name] += time.process_time() - began
    rates = {name: frames[name] / seconds[name] for name in contenders}
    steps = {name: rates.pop(name) for name in ("vector", "ale_vector") if name in rates}
    moves_a_second = rates.pop("step")
    return {
        "step_in_ale_frames": rates["ale"] / moves_a_second,
        "pixel_reader_in_ale_frames": pixel_reading_time(FIRST_TUNING_SEED, rounds * ROM_FRAMES),
        "play_vs_ale": rates["play"] / rates["ale"],
        "simulator_vs_ale": rates["simulator"] / rates["ale"],
        "vector_vs_ale": steps["vector"] / steps["ale_vector"] if steps else None,
        "video_in_ale_frames": {kind: rates["ale"] / rates[kind] for kind in ("mp4", "webm")},
        "frames_a_second": rates,
        "steps_a_second": steps,
    }


def _filmed(suffix: str, seed: int) -> int:
    """Play and film a game, and return the frames filmed. Emulating, thinking, drawing and encoding all count."""
    with TemporaryDirectory() as folder:
        outputs = Outputs(showing=Showing(video=Path(folder, f"game{suffix}"), filmed=EVERY_FRAME[OPENING_FRAMES:]))
        setup = Setup(agent="influence", max_frames=OPENING_FRAMES + FILMED_FRAMES)
        return outputs.play(setup, seed).frames - OPENING_FRAMES


def _bare_ale(seed: int) -> int:
    ale = load_rom(seed)
    for frame in range(ROM_FRAMES):
        ale.act(ACTIONS[(frame >> 5) % 4])
        if ale.game_over():
            return frame + 1
    return ROM_FRAMES


def _forward_steps(seed: int) -> int:
    """Make moves of 8 frames with the public `step`, all in play, and return their number."""
    state = forward.step(new_game(atari_world(), seed), Direction.LEFT, OPENING_FRAMES + 60, seed)
    for dice in range(FORWARD_STEPS):
        forward.step(state, Direction.LEFT, 8, dice)
    return FORWARD_STEPS


@kernel
def _rules_alone(games: Records[Game], worlds: Records[World], seed: int, frames: int) -> int:
    """Play at random, and return the frames of play. Pauses cost next to nothing, so they aren't counted."""
    game = games[0]
    stick = 0
    played = 0
    game.phase = Phase.OVER
    while played < frames:
        if game.phase == Phase.OVER:
            game.dice = np.uint64(seed + played)
            start(game, worlds[0], GHOST_COUNT)
        if (game.clock & 15) == 0:
            stick = roll(game, 4)
        step(game, worlds[0], stick)
        played += game.phase == Phase.PLAY
    return played


def simulated_games_a_second(agent: str) -> float:
    """Return the whole games that an agent plays in a second. A slow one is timed on a part of the frame limit."""
    setup = Setup(agent=agent, emulator=SIMULATOR)
    play_game(replace(setup, max_frames=1), FIRST_TUNING_SEED)
    began = time.process_time()
    trial = play_game(replace(setup, max_frames=TRIAL_FRAMES), FIRST_TUNING_SEED)
    whole = (time.process_time() - began) * setup.max_frames / trial.frames
    if trial.ending != Ending.GAME_OVER and whole > 10 * PLAYING_SECONDS:
        return 1 / whole
    began = time.process_time()
    games = 0
    while (spent := time.process_time() - began) <= PLAYING_SECONDS:
        games += 1
        play_game(setup, FIRST_TUNING_SEED + games)
    return games / spent


def pixel_reading_time(seed: int, max_frames: int) -> float:
    """Return the 2600 pixel reader's time for a frame of one game, over ALE's time for that frame."""
    player = Player("influence")
    reader = Reader("pixels")
    ale = load_rom(seed)
    reader.follow(ale.getScreenRGB())  # compiles it
    reading = emulating = 0.0
    while ale.getEpisodeFrameNumber() < max_frames and not ale.game_over():
        action = player.act(ale.getRAM())
        emulating += _timed(ale.act, action)[1]
        reading += _timed(reader.follow, ale.getScreenRGB())[1]
    return reading / emulating


def _timed(function: Callable[[Any], Any], argument: Any) -> tuple[Any, float]:
    """Return the function's result, and the processor's seconds that it took."""
    began = time.thread_time()
    return function(argument), time.thread_time() - began


def thinking_times(
    agent: str, seed: int, max_frames: int, source: str = "ram", frame_skip: int = 1
) -> dict[str, float]:
    """Measure the processor's time from an observation to its action, over a game's frames of play.

    The unit is this very game's mean time for a frame of ALE, so both are timed under the same load.
    """
    player = Player(agent, source, frame_skip=frame_skip, max_frames=MAX_FRAMES)
    ale = load_rom(seed)
    observe = ale.getRAM if source == "ram" else ale.getScreenRGB
    player.act(observe())  # compiles it
    player.reset()
    thinking = []
    emulating = []
    while len(emulating) < max_frames and not ale.game_over():
        action, seconds = _timed(player.act, observe())
        emulating += [_timed(ale.act, action)[1] for _ in range(frame_skip)]
        if player.seen and player.seen.phase == Phase.PLAY:
            thinking.append(seconds)
    mean = float(np.mean(thinking))
    p99 = float(np.percentile(thinking, 99))
    frame = float(np.mean(emulating))
    return {
        "mean_ms": 1000 * mean,
        "p99_ms": 1000 * p99,
        "mean_ale_frames": mean / frame,
        "p99_ale_frames": p99 / frame,
    }


def thinking_by_view(seed: int, max_frames: int) -> dict[str, dict[str, float]]:
    return {
        view: thinking_times(DEFAULT_AGENT, seed, min(max_frames, VIEW_FRAMES), *VIEWS[view])
        for view in tracked(VIEWS, len(VIEWS), "Views")
    }


def agent_speeds(seed: int, max_frames: int) -> dict[str, dict[str, float]]:
    return {
        agent: thinking_times(agent, seed, max_frames) | {"simulated_games_a_second": simulated_games_a_second(agent)}
        for agent in tracked(BUILT_IN, len(BUILT_IN), "Agents")
    }


# The vector environment and ale-py's, as contenders for the benchmark. Both need Gymnasium.

GAMES = 1024
STEPS = 600  # more than a game of random play lasts, so that new games are timed too
ALE_GAMES = 4
ALE_STEPS = 150


def _vector_contenders() -> dict[str, Callable[[int], int]]:
    """Return contenders that take random actions from a seed, at frame skip 4, and return their number of steps."""
    from ale_py.vector_env import AtariVectorEnv

    from ..envs.vector import make_vector

    theirs = AtariVectorEnv("ms_pacman", num_envs=ALE_GAMES, num_threads=1, repeat_action_probability=STICKY)
    ours = make_vector(GAMES)
    for env in (theirs, ours):
        env.reset(seed=0)
    return {"ale_vector": partial(_step, theirs, ALE_STEPS), "vector": partial(_step, ours, STEPS)}


def _step(env: Any, steps: int, seed: int) -> int:
    for actions in np.random.default_rng(seed).integers(9, size=(steps, env.num_envs)):
        env.step(actions)
    return steps * env.num_envs

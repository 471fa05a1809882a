"""`GymPlayer` under Gymnasium's wrappers and vectors."""

import json
import os
import subprocess
import sys
from pathlib import Path

import ale_py
import gymnasium
import numpy as np
import pytest
from gymnasium import wrappers

from wakka.agents import Direction
from wakka.game.errors import InputError
from wakka.play import GymPlayer, Player
from wakka.play.recordings import load_recording

gymnasium.register_envs(ale_py)
ALE, OURS = "ALE/MsPacman-v5", "wakka.envs:wakka/MsPacman-v0"
STEPS = 130  # 64 of them in play


def make(**options):
    return gymnasium.make(ALE, **{"repeat_action_probability": 0.0} | options)


def route(env, steps=STEPS):
    """Her place and the score, as the player saw them at each step."""
    player, (observation, _), seen = GymPlayer(env, "influence"), env.reset(seed=0), []
    for _ in range(steps):
        observation = env.step(player.act(observation))[0]
        seen.append((player.player.seen.pacman, player.player.seen.score))
    assert player.player.frame_skip == 4
    return seen


@pytest.fixture(scope="module")
def plain():
    routes = {obs_type: route(make(obs_type=obs_type)) for obs_type in ("ram", "rgb")}
    assert all(seen[-1][1] >= 100 for seen in routes.values())
    return routes


class Secretly(gymnasium.Wrapper):
    """Skips frames without saying so, and spoils the observation."""

    def step(self, action):
        observation, *rest = [self.env.step(action) for _ in range(4)][-1]
        return 0 * observation, *rest


WRAPPED = {
    "skipping": lambda kind: wrappers.MaxAndSkipObservation(make(obs_type=kind, frameskip=1), 4),
    "stacked": lambda kind: wrappers.FrameStackObservation(make(obs_type=kind), 4),
    "preprocessed": lambda kind: wrappers.AtariPreprocessing(make(obs_type=kind, frameskip=1), noop_max=0),
    "unknown": lambda kind: Secretly(make(obs_type=kind, frameskip=1)),
    "continuous": lambda kind: make(obs_type=kind, continuous=True),
    "all actions": lambda kind: make(obs_type=kind, full_action_space=True),
    "vector": lambda kind: gymnasium.vector.SyncVectorEnv([lambda: make(obs_type=kind)] * 2),
}


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *(("skipping", "ram"), ("continuous", "ram"), ("preprocessed", "rgb")),
        *(
            pytest.param(name, "ram", marks=pytest.mark.slow)
            for name in ("stacked", "unknown", "all actions", "vector")
        ),
        pytest.param("skipping", "rgb", marks=pytest.mark.slow),
    ],
)
def test_a_wrapped_game_goes_as_the_plain_one(name, kind, plain):
    assert route(WRAPPED[name](kind)) == plain[kind]


class Counter:
    def __init__(self):
        self.decisions = 0

    def reset(self):
        self.decisions = 0

    def decide(self, state):
        assert not state.game.dice
        self.decisions += 1
        return Direction.UP_LEFT


@pytest.mark.parametrize(("name", "mode"), [(ALE, "sync"), (OURS, "sync"), (OURS, None)])
def test_each_game_of_a_vector_has_its_own_agent_which_starts_afresh(name, mode):
    options = {"obs_type": "ram"} if name == ALE else {}
    env, agent = gymnasium.make_vec(name, 2, mode, max_num_frames_per_episode=40, **options), Counter()
    player, (observation, _) = GymPlayer(env, agent), env.reset(seed=0)
    for _ in range(14):  # ten steps, the one that starts the next game, and three of that
        actions = player.act(observation)
        assert actions.tolist() == [6, 6]
        observation = env.step(actions)[0]
    assert agent.decisions == 3


@pytest.mark.parametrize(
    ("env", "cause"),
    [
        (lambda: gymnasium.make_vec(ALE, 1), "vectorization_mode='sync'"),
        (lambda: gymnasium.make("CartPole-v1"), "plays ALE/MsPacman"),
        (lambda: make(frameskip=(2, 5)), "random"),
        (lambda: wrappers.MaxAndSkipObservation(make(), 5), "frame_skip is 20"),
        (lambda: wrappers.RescaleAction(make(continuous=True), np.float32(-1), np.float32(1)), "changes"),
        (lambda: make(continuous=True, continuous_action_threshold=0.9), "diagonally"),
    ],
)
def test_where_it_cant_play_it_says_why_at_once(env, cause):
    with pytest.raises(InputError, match=cause):
        GymPlayer(env(), "paper")


def test_a_frame_in_opencvs_order_is_refused():
    frame, _ = make().reset()
    with pytest.raises(InputError, match="BGR"):
        Player("influence", "pixels").act(frame[..., ::-1])


@pytest.mark.slow
def test_minari_collects_an_agents_games(tmp_path, monkeypatch):
    minari = pytest.importorskip("minari", reason="needs pip install 'minari[create,hdf5]'")
    monkeypatch.setitem(os.environ, "MINARI_DATASETS_PATH", str(tmp_path))
    example = Path(__file__).parents[1] / "examples" / "collect_minari.py"
    printed = subprocess.run([sys.executable, example], capture_output=True, text=True, check=True).stdout
    games = list(minari.load_dataset("wakka/paper-v0"))
    assert [game.rewards.sum() for game in games] == [int(score) for score in printed.split()]
    assert all(game.observations.shape == (len(game) + 1, 65) and game.rewards.sum() > 500 for game in games)


def test_it_plays_from_the_emulator_when_a_wrapper_rescales_the_ram_and_keeps_its_space():
    """As Stable-Baselines3's VecNormalize does."""

    def score(change):
        env = gymnasium.make("ALE/MsPacman-v5", obs_type="ram")
        player, observation, points = GymPlayer(env, "paper"), env.reset(seed=1000)[0], 0
        for _ in range(200):
            observation, reward, *_ = env.step(player.act(change(observation)))
            points += reward
        return points

    assert score(lambda ram: (ram - np.float32(100)) / 50) == score(lambda ram: ram) > 100


@pytest.mark.long
@pytest.mark.parametrize("seed", [0, 1])  # Gymnasium gives ALE a negative seed for the first, and a positive one next
def test_the_v5_protocol_plays_gymnasiums_own_game(seed, cli, tmp_path):
    env = gymnasium.make(ALE)
    player, (observation, _) = GymPlayer(env, "influence"), env.reset(seed=seed)
    for _ in range(250):
        observation = env.step(player.act(observation))[0]

    options = ("--agent", "influence", "--seed", seed, "--games", 1, "--max-frames", 1000, "--record", tmp_path)
    code, out, errors = cli("eval", "--protocol", "v5", *options, "--json")
    assert code == 0, errors
    recording = load_recording(tmp_path / f"seed-{seed}.json")
    ale = recording.start()
    for action in recording.frames():
        ale.act(action)
    assert np.array_equal(ale.getRAM(), env.unwrapped.ale.getRAM())
    assert (recording.seed < 0, json.loads(out)["seeds"]) == (seed == 0, [seed])


@pytest.mark.parametrize("options", ["v4", "v5 --source ram", "v5 --sticky 0", "v5 --delay 2", "v5 --launch simulator"])
def test_a_protocol_refuses_what_would_change_its_games(options, cli):
    code, _, errors = cli("eval", "--protocol", *options.split())
    assert (code, "protocol" in errors) == (2, True)

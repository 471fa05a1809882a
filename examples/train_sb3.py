"""Trains PPO in the simulator, then scores it there and on the ROM. It needs `pip install stable-baselines3`.

python train_sb3.py --minutes 10
wakka eval --agent train_sb3:Trained --frame-skip 4     # scores the saved network like any other agent
"""

import argparse
import time

import gymnasium
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.vec_env import VecEnv

from wakka.agents import Direction, GameState, Parameter
from wakka.play import ACTION_DIRECTIONS

ENVIRONMENT = "wakka.envs:wakka/MsPacman-v0"
GAMES = 256
TRAINING_SEED = 1000
LEARNING_RATE = 2e-3  # at the start; it falls to 0 by the deadline
torch.set_num_threads(1)  # a network this small gains nothing from more threads


class TrainingEnv(VecEnv):
    """An adapter from wakka's vector environment to that of Stable-Baselines3, which also shapes the rewards."""

    def __init__(self) -> None:
        self.env = gymnasium.make_vec(ENVIRONMENT, GAMES)
        super().__init__(GAMES, self.env.single_observation_space, self.env.single_action_space)

    def reset(self) -> np.ndarray:
        observations, info = self.env.reset(seed=TRAINING_SEED)
        self.lives = info["lives"]
        return observations

    def step_async(self, actions: np.ndarray) -> None:
        self.actions = actions

    def step_wait(self) -> tuple:
        observations, points, terminated, truncated, info = self.env.step(self.actions)
        died = info["lives"] < self.lives
        over = terminated | truncated
        if over.any():
            observations, info = self.env.reset(options={"reset_mask": over})
        self.lives = info["lives"]
        # The square root keeps a ghost's points from drowning out the dots'. Each life counts as an episode.
        rewards = np.sqrt(points) / 10 - died
        return observations, rewards, died | over, [{}] * GAMES

    def get_attr(self, name: str, indices: object = None) -> list:
        return [getattr(self.env, name)] * GAMES

    def close(self) -> None:
        self.env.close()

    set_attr = env_method = env_is_wrapped = None  # PPO calls none of these


class Deadline(BaseCallback):
    """A callback that stops the training when its time is up."""

    def __init__(self, minutes: float) -> None:
        super().__init__()
        self.seconds = 60 * minutes
        self.end = time.monotonic() + self.seconds

    def share_left(self) -> float:
        return max(self.end - time.monotonic(), 0) / self.seconds

    def _on_step(self) -> bool:
        return self.share_left() > 0


class Trained:
    """The saved network as an agent. `--params` can name another file, as `model = "other.zip"`."""

    observes = "objects"
    parameters = (Parameter("model", "ppo.zip"),)

    def __init__(self, model: str) -> None:
        self.model = PPO.load(model)

    def decide(self, state: GameState, observation: np.ndarray) -> Direction:
        action, _ = self.model.predict(observation, deterministic=True)
        return ACTION_DIRECTIONS[action]


def scores(model: PPO, backend: str, seeds: range) -> np.ndarray:
    env = gymnasium.make_vec(ENVIRONMENT, len(seeds), backend=backend)
    observations, _ = env.reset(seed=list(seeds))
    totals = np.zeros(len(seeds))
    playing = np.ones(len(seeds), bool)
    while playing.any():
        actions, _ = model.predict(observations, deterministic=True)
        observations, points, terminated, truncated, _ = env.step(actions)
        totals += points * playing
        playing &= ~(terminated | truncated)
    return totals


def report(name: str, totals: np.ndarray) -> None:
    margin = 2 * totals.std(ddof=1) / len(totals) ** 0.5  # two standard errors
    print(f"{name}: mean {totals.mean():,.0f} ± {margin:,.0f} over {len(totals):,} games")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    minutes = parser.parse_args().minutes
    env = TrainingEnv()
    env.reset()  # this compiles the simulator before the clock starts
    deadline = Deadline(minutes)
    model = PPO(
        "MlpPolicy",
        env,
        learning_rate=lambda _: LEARNING_RATE * deadline.share_left(),
        n_steps=64,
        batch_size=1024,
        n_epochs=2,
        gamma=0.993,
        ent_coef=0.01,
        policy_kwargs={"net_arch": [128, 64], "activation_fn": torch.nn.ReLU},
        seed=TRAINING_SEED,
        device="cpu",
    )
    model.learn(total_timesteps=10**12, callback=deadline)
    model.lr_schedule = model.learning_rate = 0.0  # the schedule holds the deadline, which can't be saved
    model.save("ppo.zip")
    print(f"Trained for {model.num_timesteps:,} steps, in {time.process_time():.0f} CPU seconds.")
    report("Simulator", scores(model, "simulator", range(1000)))
    # The ROM's games are played one at a time, since a vector steps all its games until the longest ends.
    report("ROM", np.concatenate([scores(model, "ale", range(seed, seed + 1)) for seed in range(30)]))

"""Trains PPO in the simulator, then scores it there and on the ROM. It needs `pip install stable-baselines3`.

python train_sb3.py --minutes 10
wakka eval --agent train_sb3:Trained --frame-skip 4     # the saved network, as any other agent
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
GAMES, TRAINING_SEED = 256, 1000
torch.set_num_threads(1)  # a network this small gains nothing from more


class Training(VecEnv):
    """Stable-Baselines3 has a vector interface of its own. This one also shapes the rewards for learning."""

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
        died, over = info["lives"] < self.lives, terminated | truncated
        if over.any():
            observations, info = self.env.reset(options={"reset_mask": over})
        self.lives = info["lives"]
        # Square roots keep a ghost from drowning out the dots, and each life is an episode.
        return observations, np.sqrt(points) / 10 - died, died | over, [{}] * GAMES

    def get_attr(self, name: str, indices: object = None) -> list:
        return [getattr(self.env, name)] * GAMES

    def close(self) -> None:
        self.env.close()

    set_attr = env_method = env_is_wrapped = None  # PPO calls none of these


class Deadline(BaseCallback):
    def __init__(self, minutes: float) -> None:
        super().__init__()
        self.seconds, self.end = 60 * minutes, time.monotonic() + 60 * minutes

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
        return ACTION_DIRECTIONS[self.model.predict(observation, deterministic=True)[0]]


def scores(model: PPO, backend: str, seeds: range) -> np.ndarray:
    env = gymnasium.make_vec(ENVIRONMENT, len(seeds), backend=backend)
    observations, _ = env.reset(seed=list(seeds))
    totals, playing = np.zeros(len(seeds)), np.ones(len(seeds), bool)
    while playing.any():
        observations, points, terminated, truncated, _ = env.step(model.predict(observations, deterministic=True)[0])
        totals += points * playing
        playing &= ~(terminated | truncated)
    return totals


def report(name: str, totals: np.ndarray) -> None:
    margin = 2 * totals.std(ddof=1) / len(totals) ** 0.5
    print(f"{name}: mean {totals.mean():,.0f} ± {margin:,.0f} over {len(totals):,} games")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    env, minutes = Training(), parser.parse_args().minutes
    env.reset()
    deadline = Deadline(minutes)
    model = PPO(
        "MlpPolicy",
        env,
        learning_rate=lambda _: 2e-3 * deadline.share_left(),
        n_steps=64,
        batch_size=1024,
        n_epochs=2,
        gamma=0.993,
        ent_coef=0.01,
        policy_kwargs={"net_arch": [128, 64], "activation_fn": torch.nn.ReLU},
        seed=TRAINING_SEED,
        device="cpu",
    )
    model.learn(10**12, deadline)
    model.lr_schedule = model.learning_rate = 0.0  # the schedule holds the deadline, which can't be saved
    model.save("ppo.zip")
    print(f"Trained for {model.num_timesteps:,} steps, in {time.process_time():.0f} CPU seconds.")
    report("Simulator", scores(model, "simulator", range(1000)))
    # One at a time, since every game of a vector plays on until the longest ends.
    report("ROM", np.concatenate([scores(model, "ale", range(seed, seed + 1)) for seed in range(30)]))

"""Collects an agent's games as a Minari dataset. It needs `pip install 'minari[create,hdf5]'`."""

import gymnasium
import minari

from wakka.play import GymPlayer

env = minari.DataCollector(gymnasium.make("wakka.envs:wakka/MsPacman-v0"))  # add backend="ale" for the ROM
player = GymPlayer(env, "paper")
for seed in range(1000, 1003):
    observation, info = env.reset(seed=seed)
    over = False
    while not over:
        observation, reward, terminated, truncated, info = env.step(player.act(observation))
        over = terminated or truncated
    print(info["score"])
env.create_dataset("wakka/paper-v0", algorithm_name="wakka paper", description="Three games of Ms. Pac-Man")

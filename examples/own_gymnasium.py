"""Let wakka play in Gymnasium, at its usual frame skip of 4. Needs `pip install gymnasium`."""

import ale_py
import gymnasium

from wakka.play import GymPlayer

gymnasium.register_envs(ale_py)
env = gymnasium.make("ALE/MsPacman-v5", obs_type="ram", max_episode_steps=750)
player = GymPlayer(env, agent="influence")

observation, _ = env.reset(seed=1000)
points = 0.0
done = False
while not done:
    observation, reward, terminated, truncated, _ = env.step(player.act(observation))
    points += float(reward)
    done = terminated or truncated
print(int(points))

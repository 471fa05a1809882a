"""Gymnasium environments. Importing this registers `wakka/MsPacman-v0`."""

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("wakka's environments need Gymnasium. In wakka's folder: pip install '.[rl]'") from error

gymnasium.register(
    "wakka/MsPacman-v0",
    entry_point="wakka.envs.single:MsPacmanEnv",
    vector_entry_point="wakka.envs.vector:make_vector",
)

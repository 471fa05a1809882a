"""The Gymnasium environments: the same game in the simulator and on the ROM, singly and in a vector."""

import copy

import ale_py
import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import AtariPreprocessing, FrameStackObservation

from wakka.agents import Direction
from wakka.bridge.ale import ACTIONS
from wakka.game import atari
from wakka.game.errors import InputError
from wakka.game.platforms import world_named
from wakka.perception.arrays import ACTION_DIRECTIONS, CORRIDORS, DANGER, DOTS, PACMAN, PILLS, PREY, Grid, Objects, Seen
from wakka.play import GymPlayer
from wakka.play.loop import play_game
from wakka.play.setup import Setup
from wakka.simulator.rules import new_game

ID = "wakka.envs:wakka/MsPacman-v0"
pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def random_scores(backend, games, seed):
    env, dice = gymnasium.make_vec(ID, games, backend=backend), np.random.default_rng(seed)
    env.reset(seed=seed)
    scores, playing = np.zeros(games), np.ones(games, bool)
    while playing.any():
        _, points, over, _, info = env.step(dice.integers(9, size=games))
        scores += points * playing
        assert (scores == info["score"])[playing].all()
        playing &= ~over
    return scores


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"obs_type": "grid"},
        *(
            pytest.param(options, marks=pytest.mark.slow)
            for options in ({"backend": "ale"}, {"game": "arcade"}, {"game": "thesis", "obs_type": "grid"})
        ),
    ],
    ids=str,
)
def test_gymnasium_accepts_it(options):
    check_env(gymnasium.make(ID, **options).unwrapped)


def test_the_defaults_are_ales():
    gymnasium.register_envs(ale_py)
    theirs, ours = gymnasium.make("ALE/MsPacman-v5"), gymnasium.make(ID).unwrapped
    assert [ACTIONS[way].name for way in ACTION_DIRECTIONS] == theirs.unwrapped.get_action_meanings()
    assert ours.action_space == theirs.action_space
    for name in ("frameskip", "repeat_action_probability", "max_num_frames_per_episode"):
        assert getattr(ours.options, name) == theirs.spec.kwargs[name]


@pytest.mark.parametrize("obs_type", ["objects", "grid"])
def test_both_back_ends_show_the_same_until_a_ghost_chooses_at_random(obs_type):
    options = {"obs_type": obs_type, "repeat_action_probability": 0}
    rom, simulator = (gymnasium.make(ID, backend=backend, **options) for backend in ("ale", "simulator"))
    np.testing.assert_equal(rom.reset(seed=0), simulator.reset(seed=0))
    for action in [3] * 72 + [2] * 2:
        np.testing.assert_equal(step := rom.step(action), simulator.step(action))
    assert step[4]["score"] > 0


@pytest.mark.exhaustive
def test_random_play_scores_the_same_on_both_back_ends():
    rom = np.concatenate([random_scores("ale", 1, seed) for seed in range(1000, 1080)])
    simulated = random_scores("simulator", 4000, 1000)
    print(f"ROM {rom.mean():.0f} ± {2 * rom.std() / len(rom) ** 0.5:.0f}; simulator {simulated.mean():.0f}")
    assert abs(rom.mean() - simulated.mean()) < 2 * simulated.std() / len(rom) ** 0.5


@pytest.mark.parametrize(
    "options",
    [
        {"max_num_frames_per_episode": 1802},
        pytest.param({"game": "arcade", "ghosts": "ant-colony"}, marks=pytest.mark.slow),
    ],
)
def test_the_compiled_vector_is_a_vector_of_single_games(options):
    compiled, singles = (gymnasium.make_vec(ID, 4, mode, **options) for mode in (None, "sync"))
    np.testing.assert_equal(compiled.reset(seed=5), singles.reset(seed=5))
    ends = 0
    for number, actions in enumerate(np.random.default_rng(0).integers(9, size=(1000, 4))):
        np.testing.assert_equal(step := compiled.step(actions), singles.step(actions))
        assert step[0] in compiled.observation_space
        ends += (step[2] | step[3]).sum()
        if number == 100:
            mask = np.array([False, True, False, False])
            np.testing.assert_equal(*(env.reset(options={"reset_mask": mask})[0] for env in (compiled, singles)))
    assert ends >= 4


@pytest.mark.parametrize("backend", ["simulator", "ale"])
def test_the_frame_limit_truncates(backend):
    env = gymnasium.make(ID, backend=backend, max_num_frames_per_episode=10)
    env.reset()
    steps = [env.step(0) for _ in range(3)]
    assert [(step[2], step[3], step[4]["episode_frame_number"]) for step in steps[1:]] == [(0, 0, 8), (0, 1, 10)]


def test_the_grid_is_the_mazes_drawing():
    state = new_game(world_named("atari"))
    state.game.ghosts[3].edible = True
    planes = Grid(state.worlds)(state.games)[0, :, 1:-1, 1:-1]
    drawing = np.array([list(row) for row in atari.drawing(0)])[1::2, 1::2]
    for plane, marks in ((DOTS, "."), (PILLS, "o"), (PACMAN, "P"), (PREY, "G")):
        assert (planes[plane] == (drawing == marks)).all()
    assert planes[DANGER].any()
    assert (planes[CORRIDORS] == (drawing != "#")).all()
    assert Grid(world_named("arcade")).shape[1] == 31


def test_objects_tell_how_near_things_lie_along_each_way():
    state = new_game(world_named("atari"), ghost_count=2)
    danger, prey = state.game.ghosts[:2]
    danger.x, danger.y = 82, 98  # one cell to her left: 6 pixels, at 0.75 a frame
    prey.x, prey.y, prey.edible = 102, 98, True
    seen = Objects(state.worlds)(state.games).view(Seen.dtype)[0, 0]
    assert seen.open.tolist() == [0, 1, 0, 1]
    assert seen.near_danger[3] == pytest.approx(30 / (30 + 8))
    assert seen.near_prey[1] == pytest.approx(30 / (30 + 14 / 0.75))
    assert seen.near_prey[3] < 0.25  # round a block
    assert seen.ghosts["dangerous"].tolist() == [1, 0, 0, 0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"backend": "mame"}, "no backend"),
        ({"obs_type": "rgbb"}, "no obs_type"),
        ({"obs_type": "rgb"}, "backend='ale'"),
        ({"frame_skip": 2}, "no option called 'frame_skip'.*frameskip"),
        ({"difficulty": 1}, "only 0"),
        ({"level": 3, "backend": "ale"}, "only on level 1"),
        ({"stack_size": 0}, "stack_size"),
        ({"game": "arcade", "backend": "ale"}, "only the 2600"),
        ({"ghosts": "pincer"}, "own ghosts"),
        ({"frameskip": (2, 5)}, "frameskip"),
        ({"repeat_action_probability": float("nan")}, "from 0 to 1"),
    ],
)
def test_bad_options_are_named(options, cause):
    for make in (gymnasium.make, gymnasium.make_vec):
        with pytest.raises(InputError, match=cause):
            make(ID, **options)


@pytest.mark.parametrize("actions", [[0, 9], [-1, 0], [0], [0.0, 1.0]])
def test_an_action_outside_the_set_is_refused(actions):
    env = gymnasium.make_vec(ID, 2)
    env.reset()
    with pytest.raises(InputError, match="from 0 to 8"):
        env.step(actions)


@pytest.mark.parametrize("backend", ["simulator", "ale"])
def test_a_seed_gives_the_game_that_play_game_gives(backend):
    env = gymnasium.make(ID, backend=backend, max_num_frames_per_episode=700, render_mode="rgb_array")
    player = GymPlayer(env, "paper")
    observation, info = env.reset(seed=1000)
    while info["episode_frame_number"] < 700:
        observation, *_, info = env.step(player.act(observation))
    states = []
    setup = Setup(agent="paper", emulator=backend, frame_skip=4, max_frames=700)
    outcome = play_game(setup, 1000, [lambda match: states.append(match.state)])
    assert outcome.score == info["score"] > 0
    np.testing.assert_equal(observation, Objects(states[-1].worlds)(states[-1].games)[0])
    assert env.render().shape[2] == 3


def play(env, steps, seed=0):
    return [
        env.step(action) for action in np.random.default_rng(seed).integers(9, size=(steps, *env.action_space.shape))
    ]


@pytest.mark.parametrize("make", [gymnasium.make, lambda name, **options: gymnasium.make_vec(name, 2, **options)])
def test_the_seed_that_it_reports_repeats_an_unseeded_game(make):
    env = make(ID)
    env.reset()
    first = play(env, 200)
    env.reset(seed=env.np_random_seed)
    np.testing.assert_equal(play(env, 200), first)


@pytest.mark.parametrize("backend", ["simulator", "ale"])
def test_a_copy_goes_on_as_the_original_does(backend):
    options = {"obs_type": "rgb"} if backend == "ale" else {}
    env = gymnasium.make(ID, backend=backend, frameskip=2, repeat_action_probability=0.7, **options)
    copy.deepcopy(env).reset()
    env.reset(seed=3)
    play(env, 140)
    for seed in range(6):
        twin = copy.deepcopy(env)
        np.testing.assert_equal(play(twin, 30, seed), play(env, 30, seed))


@pytest.mark.parametrize("mode", AutoresetMode)
def test_each_autoreset_mode_stacks_and_ends_as_gymnasiums_own_wrappers_do(mode):
    options = {"terminal_on_life_loss": True, "max_episode_steps": 170, "level": 2}
    fast = gymnasium.make_vec(ID, 4, autoreset_mode=mode, stack_size=3, **options)
    wrappers = [lambda env: FrameStackObservation(env, 3)]
    singles = gymnasium.make_vec(ID, 4, "sync", {"autoreset_mode": mode}, wrappers, **options)
    assert fast.observation_space == singles.observation_space
    np.testing.assert_equal(fast.reset(seed=5), singles.reset(seed=5))
    ends = np.zeros(2)
    for actions in np.random.default_rng(0).integers(9, size=(500, 4)):
        ours, theirs = fast.step(actions), singles.step(actions)
        for info in (ours[4], theirs[4]):
            info["final_obs"] = list(info.get("final_obs", ()))
        np.testing.assert_equal(ours, theirs)
        ends += ours[2].sum(), ours[3].sum()
        if mode == AutoresetMode.DISABLED and (ended := ours[2] | ours[3]).any():
            with pytest.raises(gymnasium.error.ResetNeeded):
                fast.step(actions)
            np.testing.assert_equal(*(env.reset(options={"reset_mask": ended})[0] for env in (fast, singles)))
    assert ends.min() > 0


def test_a_level_can_be_chosen_for_every_game_or_for_one():
    env = gymnasium.make(ID, level=5)
    levels = [env.reset(options=options)[0][38] * 32 for options in (None, {"level": 8}, {})]
    assert levels == [5, 8, 5]
    with pytest.raises(InputError, match="no option called 'lives'"):
        env.reset(options={"lives": 9})


@pytest.mark.long
def test_a_team_and_a_maze_can_be_paths(fixtures):
    files = {
        name: fixtures / "released" / "8c344de" / file for name, file in (("ghosts", "team.toml"), ("maze", "maze.txt"))
    }
    env = gymnasium.make(ID, game="arcade", obs_type="grid", render_mode="rgb_array", **files)
    assert env.reset(seed=0)[0].shape != gymnasium.make(ID, game="arcade", obs_type="grid").observation_space.shape
    assert play(env, 120)[-1][4]["score"] > 0
    assert env.render().shape[1] >= 600


@pytest.mark.parametrize("full", [False, True])
def test_directions_and_ales_actions_mean_what_they_say(full):
    gymnasium.register_envs(ale_py)
    theirs = gymnasium.make("ALE/MsPacman-v5", full_action_space=full).unwrapped.get_action_meanings()
    env = gymnasium.make(ID, full_action_space=full, difficulty=0)
    assert env.unwrapped.get_action_meanings() == theirs

    def after(action):
        env.reset(seed=0)
        return [env.step(action)[0] for _ in range(80)][-1].tolist()

    assert after(Direction.RIGHT) == after(ale_py.Action.RIGHTFIRE) == after(theirs.index("RIGHT")) != after(0)


@pytest.mark.parametrize("obs_type", ["rgb", "grayscale", "ram"])
def test_the_roms_own_observations_are_ales(obs_type):
    gymnasium.register_envs(ale_py)
    options = {"obs_type": obs_type, "repeat_action_probability": 0}
    ours, theirs = gymnasium.make(ID, backend="ale", **options), gymnasium.make("ALE/MsPacman-v5", **options)
    assert ours.observation_space == theirs.observation_space
    for env in (ours, theirs):
        env.reset(seed=0)
    np.testing.assert_equal(*([step[:2] for step in play(env, 100)] for env in (ours, theirs)))


def test_atari_preprocessing_works_on_the_rom():
    rom = gymnasium.make(ID, backend="ale", obs_type="rgb", frameskip=1)
    env = AtariPreprocessing(rom, terminal_on_life_loss=True)
    assert env.reset(seed=0)[0].shape == (84, 84)
    while not (step := env.step(0))[2]:
        pass
    assert step[4]["lives"] == 2 and step[0].std() > 10


@pytest.mark.parametrize(
    "options",
    [{}, {"backend": "ale"}, pytest.param({"game": "arcade", "ghosts": "msa"}, marks=pytest.mark.long)],
    ids=str,
)
def test_a_restored_state_plays_on_as_it_did(options):
    env = gymnasium.make(ID, repeat_action_probability=0, stack_size=2, **options).unwrapped
    env.reset(seed=1000)
    play(env, 80)
    by_ale, by_env = env.ale.cloneState(), env.clone_state()
    first = play(env, 60, 1)
    env.ale.restoreState(by_ale)
    np.testing.assert_equal(play(env, 60, 1), first)
    env.reset(seed=1001)
    for _ in range(2):
        env.restore_state(by_env)
        np.testing.assert_equal(play(copy.deepcopy(env), 60, 1), first)
        np.testing.assert_equal(play(env, 60, 1), first)
    with pytest.raises(InputError, match="not from an environment like this"):
        env.restore_state(None)


def test_on_the_rom_a_restored_state_gives_what_it_gives_in_ales_own_environment():
    def steps(env):
        env.reset(seed=1000)
        for _ in range(80):
            env.step(3)
        saved = env.unwrapped.ale.cloneState()
        for _ in range(2):
            for _, reward, *_, info in (env.step(2 if step < 15 else 1) for step in range(40)):
                yield reward, info["episode_frame_number"]
            env.unwrapped.ale.restoreState(saved)

    options = {"obs_type": "ram", "repeat_action_probability": 0}
    ours, theirs = gymnasium.make(ID, backend="ale", **options), gymnasium.make("ALE/MsPacman-v5", **options)
    assert list(steps(ours)) == list(steps(theirs))


@pytest.mark.parametrize("full", [False, True])
def test_the_keys_are_ales(full):
    ours, theirs = (gymnasium.make(name, full_action_space=full).unwrapped for name in (ID, "ALE/MsPacman-v5"))
    assert ours.get_keys_to_action() == theirs.get_keys_to_action()


def test_gymnasiums_keyboard_player_plays_it(monkeypatch):
    for driver in ("SDL_VIDEODRIVER", "SDL_AUDIODRIVER"):
        monkeypatch.setenv(driver, "dummy")
    import pygame
    from gymnasium.utils.play import play as play_by_keyboard

    actions = []

    def press_a_then_quit(_before, _after, action, *_):
        actions.append(action)
        pygame.event.post(pygame.event.Event(pygame.QUIT if len(actions) > 1 else pygame.KEYDOWN, key=pygame.K_a))

    play_by_keyboard(gymnasium.make(ID, render_mode="rgb_array"), callback=press_a_then_quit)
    assert actions == [0, 3]

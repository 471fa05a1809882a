"""The two promises: what a release offered keeps working, and what it wrote still opens."""

import json
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
import typer
from ale_py import Action, ALEInterface, roms

from lab.program import LAB
from wakka.agents import Agent, Direction, GameState, Parameter, Thoughts, make_agent
from wakka.agents.lookahead import Lookahead
from wakka.agents.lookahead.learnt.features import FRAMES
from wakka.agents.lookahead.learnt.network import Accumulator, estimate, refresh
from wakka.agents.lookahead.learnt.weights import read_weights
from wakka.calibration.profile import Profile
from wakka.cli.app import WAKKA, build
from wakka.game.errors import InputError
from wakka.game.platforms import world_named
from wakka.perception import Reader
from wakka.play import GymPlayer, Player
from wakka.play.simulated import Conditions
from wakka.simulator.rules import new_game
from wakka.tuning import Range, Search, Trial, best_of, climbs, run_search

RELEASED = Path(__file__).parent / "fixtures" / "released" / "8c344de"
SECOND_RELEASE = RELEASED.with_name("0734acb")


def stored(name):
    return json.loads((RELEASED / name).read_text())


@pytest.fixture
def ale():
    """At the first frame of play."""
    ale = ALEInterface()
    ale.loadROM(roms.get_rom_path("ms_pacman"))
    for _ in range(280):
        ale.act(Action.NOOP)
    return ale


@pytest.mark.parametrize(("name", "flags"), stored("commands.json").items())
def test_every_flag_is_still_there(name, flags):
    program = LAB if name in LAB.commands else WAKKA  # the changelog tells of the move
    options = typer.main.get_command(build(program=program)).commands[name].params
    assert set(flags) <= {flag for option in options for flag in (*option.opts, *option.secondary_opts)}


def test_a_recording_replays_to_its_score(cli):
    code, out, _ = cli("replay", RELEASED / "recording.json", "--json")
    assert code == 0
    assert json.loads(out)["score"] == stored("recording.json")["score"]
    assert {"seed", "score", "frames", "levels", "ending", "accounts"} <= json.loads(out).keys()


@pytest.mark.parametrize("agent", ["influence", "lookahead"])
def test_a_parameter_file_loads_whole_and_plays(agent, ale):
    path = RELEASED / f"{agent}.toml"
    player = Player(agent, params=path)
    values = tomllib.loads(path.read_text())["params"]
    replaced = {name: values[name] for name in values.keys() & Lookahead.retired if agent == "lookahead"}
    assert (player.params | replaced).items() >= values.items()  # the next test has those named as having no effect
    assert player.act(ale.getRAM()) in (Action.LEFT, Action.RIGHT, Action.UP, Action.DOWN)


def test_values_that_have_no_effect_are_named(cli, tmp_path, caplog):
    (tmp_path / "empty.toml").touch()
    for path in (RELEASED / "lookahead.toml", tmp_path / "empty.toml", RELEASED / "influence.toml"):
        agent = "influence" if path.stem == "influence" else "lookahead"
        assert cli("play", "--agent", agent, "--params", path, "--max-frames", 1)[0] == 0
    idle, empty = caplog.messages
    assert "22 of 26 values have no effect on atari" in idle and "dot_worth" in idle and "sets no parameter" in empty


def test_the_second_releases_recording_profile_and_search_open_whole(cli, tmp_path):
    def stored(name):
        return json.loads((SECOND_RELEASE / name).read_text())

    replayed = json.loads(cli("replay", SECOND_RELEASE / "recording.json", "--json")[1])
    assert replayed["score"] == stored("recording.json")["score"]
    assert json.loads(Profile.load(SECOND_RELEASE / "profile.json").model_dump_json()) == stored("profile.json")
    folder = shutil.copytree(SECOND_RELEASE / "search", tmp_path / "search")
    options = {key: stored("search/search.json")[key] for key in ("agent", "method", "trials", "games")}
    frames = stored("search/search.json")["max_frames"]
    trials = run_search(Search(**options, conditions=Conditions(max_frames=frames)), folder, jobs=1)
    assert best_of(trials).mean == stored("search/report.json")["best_score"]
    assert (folder / "trials.csv").read_text() == (SECOND_RELEASE / "search" / "trials.csv").read_text()


def test_released_weights_play_and_their_checkpoint_resumes(cli, ale, tmp_path):
    class Mine(Lookahead):
        weights = SECOND_RELEASE / "train" / "weights.npz"

    assert isinstance(Player(Mine).act(ale.getRAM()), Action)
    folder = shutil.copytree(SECOND_RELEASE / "train", tmp_path / "train")
    about = json.loads(read_weights(folder / "checkpoint.npz")[1]["about"].item())
    (folder / "weights.npz").unlink()
    code, out, _ = cli(*about["command"].split()[1:], "--out", folder, "--jobs", 1, "--json")
    assert (code, json.loads(out)["rounds"]) == (0, about["history"])
    written, released = read_weights(folder / "weights.npz")[0], read_weights(Mine.weights)[0]
    assert np.array_equal(written.rows, released.rows)


@pytest.mark.long
def test_a_released_checkpoint_trains_on(cli, tmp_path):
    arrays = dict(np.load(SECOND_RELEASE / "train" / "checkpoint.npz"))
    about = json.loads(arrays["about"].item())
    about["history"].pop()
    np.savez(tmp_path / "checkpoint.npz", **arrays | {"about": json.dumps(about)})
    code, out, _ = cli(*about["command"].split()[1:], "--out", tmp_path, "--jobs", 1, "--json")
    assert (code, json.loads(out)["rounds"][:-1]) == (0, about["history"])
    before, after = (read_weights(folder / "checkpoint.npz")[0] for folder in (SECOND_RELEASE / "train", tmp_path))
    assert 0 < np.abs(after.rows - before.rows).max() < 0.1


def test_weights_with_one_output_give_the_estimate_that_they_gave():
    class Mine(Lookahead):
        weights = SECOND_RELEASE / "train" / "weights.npz"

    evaluation, accumulator = Mine().states[0].evaluation, Accumulator.zeros()[0]
    state = new_game(world_named("atari"), 1000)
    refresh(evaluation.network, accumulator, state.game, state.worlds[0])
    estimate(evaluation.network, accumulator, evaluation.activations, state.game, state.worlds[0])
    points, frames = accumulator.outlook[:FRAMES].sum(), accumulator.outlook[FRAMES]
    assert (points, frames) == pytest.approx((3563.54, 2246), abs=0.1)  # as in release 0.2.0


def test_a_profile_loads_whole():
    loaded = json.loads(Profile.load(RELEASED / "profile.json").model_dump_json())
    assert all(loaded[key] == value for key, value in stored("profile.json").items() if key != "format")


def test_a_team_plays_on_a_maze(cli):
    files = ("--ghosts", RELEASED / "team.toml", "--maze", RELEASED / "maze.txt")
    code, out, _ = cli("duel", "--agent", "paper", *files, "--max-frames", 900, "--json")
    assert code == 0
    assert json.loads(out)["score"] > 0


@pytest.mark.long
def test_a_saved_death_has_all_that_it_had(cli, tmp_path):
    assert cli("eval", "--agent", "paper", "--games", 1, "--seed", 1000, "--deaths", tmp_path)[0] == 0
    old, new = stored("death.json"), json.loads(min(tmp_path.glob("*.json")).read_text())
    assert new["format"] == old["format"]
    assert new.keys() >= old.keys()
    assert new["states"][0].keys() >= old["states"][0].keys()
    assert new["states"][0]["ghosts"][0].keys() >= old["states"][0]["ghosts"][0].keys()


def test_a_search_opens_with_its_trials_unchanged(cli, tmp_path):
    folder = shutil.copytree(RELEASED / "search", tmp_path / "search")
    trials = run_search(Search("paper", "random", 6, 2), folder, jobs=1)
    assert trials[1] == Trial(1, {"p_dots": 2, "p_run": 81, "p_chase": 91}, (2010, 9820))
    options = ("--agent", "paper", "--method", "random", "--trials", 6, "--games", 2, "--rom-games", 0, "--jobs", 1)
    code, out, _ = cli("tune", *options, "--out", folder, "--json")
    assert code == 0
    for key in ("trials", "best_trial", "best_score", "best_params"):
        assert json.loads(out)[key] == stored("search/report.json")[key]
    for key, figure in stored("search/report.json")["search"].items():
        assert json.loads(out)["search"][key] == pytest.approx(figure, rel=1e-12)
    assert (folder / "trials.csv").read_text() == (RELEASED / "search" / "trials.csv").read_text()


def test_the_player_takes_its_arguments_by_place_and_name(ale):
    player = Player("paper", "ram", 2, 4, params={"p_dots": 10}, compensate=False)
    assert isinstance(player.act(ale.getRAM()), Action)
    player.reset()
    with pytest.raises(InputError):
        Player(agent="paper", source="pixels", delay=0, frame_skip=1).act(ale.getRAM())
    assert issubclass(InputError, ValueError)


def test_the_gym_player_takes_a_players_options():
    import gymnasium

    env = gymnasium.make("ALE/MsPacman-v5", obs_type="ram")
    player = GymPlayer(env, agent="paper", params={"p_dots": 10})
    assert env.action_space.contains(player.act(env.reset(seed=1)[0]))
    player.reset()


def test_a_state_has_every_name_in_the_manual(ale):
    reader = Reader("ram")
    state = reader.read(ale.getRAM()).copy()
    reader.reset()
    assert isinstance(state, GameState)
    assert (state.pacman[1], state.heading, state.fruit, state.blue_frames) == (98, Direction.LEFT, None, 0)
    assert Direction.LEFT in state.exits
    assert (len(state.pills), len(state.dots)) == (4, state.dots_left - 4)
    assert (state.lives, state.maze, state.level, state.levels_cleared, state.phase.name) == (3, 0, 1, 0, "PLAY")
    assert state.score == 10 * (154 - state.dots_left)
    assert [ghost.name for ghost in state.ghosts] == ["orange", "cyan", "pink", "red"]
    assert state.ghosts[0]._fields[:6] == ("name", "x", "y", "heading", "mode", "edible")
    assert state.ghosts[2].mode.name == "PEN"
    assert state.as_dict().keys() >= stored("death.json")["states"][0].keys() - {"stick"}


def test_the_pixel_reader_follows_and_says_whether_it_sees_a_maze(ale):
    reader = Reader("pixels")
    assert reader.follow(ale.getScreenRGB(), frames=4, stick=1).maze == 0
    assert reader.sees_maze
    reader.read(np.zeros((210, 160, 3), np.uint8))
    assert not reader.sees_maze


@pytest.mark.parametrize("name", ["paper", "influence", "lookahead", "wakka.agents.paper:PathPaper"])
def test_each_agent_in_the_manual_decides_and_shows_its_thoughts(name, ale):
    state = Reader("ram").read(ale.getRAM())
    agent: Agent = make_agent(name, {})
    assert isinstance(agent.decide(state), Direction)
    assert isinstance(agent.thoughts(state), Thoughts)
    if name == "influence":
        assert list(agent.layers(state)) == ["dots", "pills", "prey", "fruit", "danger", "escape", "scent"]


def test_what_a_plug_in_declares():
    parameter = Parameter("fear", 20, 0, 60, "Pixels", True)
    assert parameter == Parameter(name="fear", default=20, low=0, high=60, meaning="Pixels", whole=True)
    thoughts = Thoughts(None, [(1, 2)], [[(3, 4)]])
    assert (thoughts.influence, thoughts.route, thoughts.ghost_routes) == (None, [(1, 2)], [[(3, 4)]])


def test_a_search_from_python(tmp_path):
    short, seen = Conditions("atari", 600, 0, 0.25, "classic", None), []
    search = Search("paper", "hill-climb", 4, 2, 0, short, {"p_dots": Range(1, 20, 1)}, (), [{}, {"p_run": 50}], 0.2)
    trials = run_search(search, tmp_path, 1, None, seen.append)
    assert len(trials) == len(seen) == 4
    assert best_of(trials).mean == max(sum(trial.scores) / 2 for trial in trials)
    assert [path[0].params["p_run"] for path in climbs(trials, 2)] == [Player("paper").params["p_run"], 50]

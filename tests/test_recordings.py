"""Recordings of any game, and going about in them."""

import json
import random

import numpy as np
import pytest
from computer import Computer, Console
from hypothesis import given
from hypothesis import strategies as st

from wakka.bridge.keys import Keys
from wakka.game.direction import Direction
from wakka.game.errors import InputError
from wakka.game.state import Phase
from wakka.play.emulators.replay import Moment, open_replay, replay_of
from wakka.play.loop import play_game
from wakka.play.recorder import Recorder
from wakka.play.recordings import COLUMNS, Frame, load_recording, pack, unpack
from wakka.play.setup import Setup
from wakka.screen.emulator import Coach

IN_ALE = Setup(agent="paper", max_frames=2000)
SIMULATED = Setup("arcade", 3000, sticky=0.0, agent="paper", emulator="simulator", ghosts="pincer")


def recorded(setup):
    """With the state after each frame."""
    recorder, states = Recorder(), [None]
    play_game(setup, 0, [recorder, lambda match: states.append(match.state.as_dict())])
    return recorder.recording, states


@pytest.fixture(scope="module")
def simulated():
    return recorded(SIMULATED)


@pytest.mark.parametrize("setup", [IN_ALE, SIMULATED], ids=["inputs", "states"])
@pytest.mark.long
def test_a_replay_shows_any_frame_as_it_was_played(setup, tmp_path):
    recording, states = recorded(setup)
    (tmp_path / "game.json").write_text(recording.as_text())
    replay = open_replay(tmp_path / "game.json")
    replay.start()
    for frame in [len(states) - 1, *random.Random(0).sample(range(1, len(states)), 25)]:
        replay.seek(frame)
        assert replay.state.as_dict() == states[frame]
    phases = [state["phase"] for state in states[1:]]
    deaths = [frame + 1 for frame in range(1, len(phases)) if phases[frame - 1 : frame + 1] == ["play", "dying"]]
    assert replay.moments[Moment.DEATH] == deaths != []
    assert replay.recording.player == "paper"


def test_a_replay_of_states_says_where_it_was_played(cli, tmp_path):
    file = tmp_path / "game.json"
    played = json.loads(cli("duel", "--agent", "paper", "--ghosts", "msa", "--record", file, "--json")[1])
    replayed = json.loads(cli("replay", file, "--json")[1])
    assert (replayed["score"], replayed["frames"], replayed["player"]) == (played["score"], played["frames"], "paper")
    assert replayed["protocol"]["simulated"] and replayed["protocol"]["ghosts"] == "msa"


def test_the_first_recording_of_states_still_opens(cli, fixtures):
    result = json.loads(cli("replay", fixtures / "states-1.json", "--json")[1])
    assert (result["score"], result["frames"], result["player"]) == (820, 900, "paper")


@given(st.binary(min_size=Frame.dtype.itemsize, max_size=Frame.dtype.itemsize), st.permutations(range(3)))
def test_a_block_keeps_every_number(content, order):
    frames = Frame.zeros(3)
    frames[order[0]] = np.frombuffer(content, Frame.dtype)[0]
    frames["game"]["dice"] = 0  # they would tell a retry's future
    frames["game"]["rates"] = 0  # the tracker's, and not the game's
    assert (unpack(pack(frames), COLUMNS, 3) == frames).all()


def test_a_column_that_is_no_longer_known_is_passed_over(simulated):
    frames = simulated[0].block(1)
    renamed = [name.replace("game.score", "game.retired") for name in COLUMNS]
    opened = unpack(pack(frames), renamed, len(frames))
    assert not opened["game"]["score"].any() and (opened["game"]["pacman"] == frames["game"]["pacman"]).all()


def out_of_the_maze(stored):
    frames = unpack(stored["blocks"][0], COLUMNS, 600)
    frames[300].game.pacman.y = 999
    return {"blocks": [pack(frames), *stored["blocks"][1:]]}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda stored: {"blocks": stored["blocks"][1:]}, "can't hold"),
        (lambda stored: {"blocks": [block[:-8] for block in stored["blocks"]]}, "not a valid recording"),
        (out_of_the_maze, "game.pacman.y"),
        (lambda _: {"format": 2}, "format"),
        (lambda _: {"maze": ["#"]}, "not a valid recording"),
        (lambda _: {"game": "os:system"}, "name it in --game"),
    ],
)
def test_a_damaged_recording_is_refused(simulated, tmp_path, change, message):
    stored = json.loads(simulated[0].as_text())
    (tmp_path / "game.json").write_text(json.dumps(stored | change(stored)))
    with pytest.raises(InputError, match=message):
        open_replay(tmp_path / "game.json")


def test_a_retry_in_the_simulator_obeys_the_joystick(simulated):
    replay = replay_of(simulated[0])
    replay.start()
    places = []
    for stick in (Direction.LEFT, Direction.RIGHT):
        replay.seek(next(frame for frame, state in enumerate(simulated[1]) if state and state["phase"] == "play"))
        replay.retry()
        for _ in range(12):
            replay.hold(stick)
        places.append(replay.state.pacman[0])
    assert places[0] + 10 < places[1]


@pytest.mark.long
def test_the_coach_records_a_persons_game_and_sends_no_key(monkeypatch, tmp_path):
    keys = Keys(start="f2")
    console = Console(keys)
    computer = Computer(monkeypatch, console)
    scores = []

    def hands(_sent):
        """They go left, and after a while press Game Reset."""
        scores.append(int(f"{console.ale.getRAM()[121]:x}{console.ale.getRAM()[120]:02x}"))
        return frozenset({"f2"} if computer.frames == 700 else {"left"})

    computer.arriving = hands
    setup = Setup(agent="paper", emulator="window", source="pixels", sticky=0.0, max_frames=2000, human=True)
    recorder = Recorder()
    outcome = play_game(setup, 0, [recorder], Coach(setup, computer.window()))
    assert computer.pressed == []
    assert (outcome.score, outcome.handling["player"]) == (max(scores), "human") and 0 < outcome.frames < 800
    (tmp_path / "game.json").write_text(recorder.recording.as_text())
    recording = load_recording(tmp_path / "game.json")
    assert (recording.player, recording.protocol.source, recording.score) == ("human", "screen", max(scores))
    assert Phase.PLAY in recording.block(0)["game"]["phase"]

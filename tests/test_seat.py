"""Taking the joystick, going about a replay and retrying, at a window whose keys are scripted."""

from contextlib import nullcontext, suppress

import pytest
from PIL import Image

from wakka.evaluation.outputs import Outputs
from wakka.game.direction import Direction
from wakka.play.emulators.replay import replay_of
from wakka.play.loop import play_game
from wakka.play.recorder import Recorder
from wakka.play.recordings import load_recording
from wakka.play.setup import Setup
from wakka.viewer import spectators
from wakka.viewer.controls import Controls
from wakka.viewer.panel import WIDTH, compose
from wakka.viewer.spectators import Showing

PAPER = Setup(agent="paper", max_frames=400, sticky=0.0)


class Scripted:
    """Its keys are pressed, or its frames clicked, at the showings with those numbers. It is closed at the last."""

    def __init__(self, monkeypatch, keys, last=10_000):
        self.controls = Controls()
        self.pressed = []
        self.scenes = []
        self.timeline = self.sought = None
        self._keys = keys
        self._last = last
        monkeypatch.setattr(spectators, "open_window", lambda: nullcontext(self))

    def show(self, scene):
        self.scenes.append(scene)
        if len(self.scenes) == self._last:
            raise KeyboardInterrupt
        done = self._keys.get(len(self.scenes), "")
        self.pressed, self.sought = (done.split(), None) if isinstance(done, str) else ([], done)

    hold = show


@pytest.fixture(scope="module")
def recording():
    recorder = Recorder()
    play_game(Setup(agent="paper", max_frames=1900), 0, [recorder])  # she dies at frame 1,805
    return recorder.recording


def watch(recording, record=None, retry_from=None):
    replay = replay_of(recording)
    setup = Setup(agent="paper", max_frames=0)
    with suppress(KeyboardInterrupt):
        Outputs(record, Showing(watch=True, retry_from=retry_from)).play(setup, 0, (), replay)


def test_a_game_that_a_person_touched_is_not_the_agents(monkeypatch, tmp_path):
    window = Scripted(monkeypatch, {280: "j", 281: "right", 320: "j"})
    outcome = Outputs(tmp_path / "game.json", Showing(watch=True)).play(PAPER, 0)
    assert {scene.stick for scene in window.scenes[282:319]} == {Direction.RIGHT}
    assert [window.scenes[index].player for index in (270, 300, 330)] == ["paper", "human", "paper"]
    assert outcome.handling["player"] == load_recording(tmp_path / "game.json").player == "paper+human"
    assert "not the agent's" in outcome.handling["void"]


def test_steering_keys_do_nothing_while_the_agent_has_the_joystick(monkeypatch):
    Scripted(monkeypatch, {281: "right", 300: "up i"})
    assert Outputs(showing=Showing(watch=True)).play(PAPER, 0) == play_game(PAPER, 0)


def test_hints_are_shown_only_when_asked_for(monkeypatch):
    window = Scripted(monkeypatch, {280: "j", 300: "i"})
    Outputs(showing=Showing(watch=True)).play(PAPER, 0)
    assert window.scenes[290].thoughts.influence is None and window.scenes[310].thoughts.influence is not None
    assert [compose(window.scenes[index]).shape[1] for index in (290, 310)] == [640, 640 + WIDTH]


def test_a_video_keeps_its_size_when_a_person_takes_the_joystick(monkeypatch, tmp_path):
    Scripted(monkeypatch, {390: "j"})
    Outputs(showing=Showing(True, tmp_path / "v.gif", range(380, 401))).play(PAPER, 0)
    with Image.open(tmp_path / "v.gif") as gif:
        assert (gif.n_frames, gif.width) == (7, 640 + WIDTH)


def test_a_replay_jumps_to_a_death_and_steps_back(monkeypatch, recording):
    window = Scripted(monkeypatch, {1: "d", 3: "b", 4: "b", 5: "left"}, last=6)
    watch(recording)
    assert [scene.frame for scene in window.scenes] == [2, 1626, 1627, 1626, 1625, 1505]
    assert window.scenes[1].state.as_dict() == window.scenes[3].state.as_dict()


def test_a_replays_timeline_shows_a_death_long_before_it_comes_and_a_click_goes_there(monkeypatch, recording):
    window = Scripted(monkeypatch, {70: 1700}, last=71)
    watch(recording)
    assert (window.timeline.length, window.timeline.moments["death"]) == (1900, [1805])
    assert [scene.frame for scene in window.scenes[-2:]] == [71, 1701]


def test_a_retry_on_the_rom_is_saved_as_a_game_that_ale_can_check(monkeypatch, recording, cli, tmp_path):
    window = Scripted(monkeypatch, {3: "right"}, last=60)
    watch(recording, tmp_path / "retry.json", retry_from=1700)
    assert [(scene.frame, bool(scene.prompt)) for scene in window.scenes[2:4]] == [(1700, True), (1701, False)]
    assert (window.goal.frame, window.goal.met) == (1865, False)
    retry = load_recording(tmp_path / "retry.json")
    assert (retry.player, retry.frame_count) == ("paper+human", 1757)
    assert list(retry.frames())[:1700] == list(recording.frames())[:1700]
    assert "matches" in cli("replay", tmp_path / "retry.json")[1]


def test_a_retry_that_is_handed_straight_over_is_not_the_agents_game(monkeypatch, recording, tmp_path):
    Scripted(monkeypatch, {1: "j"}, last=20)
    watch(recording, tmp_path / "retry.json", retry_from=1700)
    assert load_recording(tmp_path / "retry.json").player == "paper+human"


@pytest.mark.parametrize(
    ("command", "message"),
    [("play --agent human", "needs a display"), ("eval --agent human", "one game at a time")],
)
def test_where_a_person_cant_play(cli, command, message):
    code, _, errors = cli(*command.split())
    assert code == 2 and message in errors

"""A person's game in a made-up window, whose emulator is slowed, paused, rewound or closed."""

from types import SimpleNamespace

import numpy as np
import pytest
from computer import Computer, Console

from wakka.bridge.ale_window import room_beside
from wakka.bridge.grabber import Area
from wakka.bridge.keys import Keys
from wakka.calibration.finder import overlap
from wakka.game.errors import InputError
from wakka.game.state import Phase
from wakka.perception import Reader
from wakka.play.loop import play_game
from wakka.play.outcome import Ending
from wakka.play.recordings import load_recording
from wakka.play.setup import Setup
from wakka.screen.emulator import Coach
from wakka.screen.timeline import Timeline

pytestmark = pytest.mark.long

WAYS = ("left", "up", "right", "down", "right", "up")


@pytest.fixture
def computer(monkeypatch):
    """Its game is about to begin, and the person wanders."""
    computer = Computer(monkeypatch, Console(Keys(start="f2")), grab_seconds=0.008)
    computer.ale = computer.machine.ale
    for _ in range(150):
        computer.ale.act(0)
    computer.arriving = lambda _: frozenset({WAYS[computer.ale.getEpisodeFrameNumber() // 45 % len(WAYS)]})
    return computer


def coached(computer, frames, window=None):
    """Returns the outcome, the timeline, and by how much each frame's number was ahead of the cartridge's own."""
    window = window or computer.window()
    setup = Setup(agent="paper", emulator="window", source="pixels", sticky=0.0, max_frames=frames, human=True)
    ahead = []
    spectators = [lambda match: ahead.append(match.frames - computer.ale.getEpisodeFrameNumber())]
    return play_game(setup, 0, spectators, Coach(setup, window)), window.timeline, ahead


@pytest.mark.parametrize("speed", [0.5, 0.75, 2])
def test_an_emulator_at_another_speed_is_named_and_its_own_frames_are_counted(computer, speed):
    computer.machine.frame_rate *= speed
    _, timeline, ahead = coached(computer, 800)
    assert abs(ahead[-1] - ahead[-100]) <= 12 * max(speed, 1)
    assert computer.said[1].startswith("The emulator runs at about")
    assert timeline.speed == pytest.approx(speed, rel=0.1)
    assert "of the game's speed" in timeline.void


def test_frames_that_a_busy_machine_drops_are_not_taken_for_a_slow_emulator(computer):
    computer.grab_seconds = 0.035
    _, timeline, ahead = coached(computer, 1000)
    assert (timeline.void, computer.said[1:]) == (None, [])
    assert np.ptp(ahead) <= 3


def test_ghosts_that_are_misplaced_on_joining_a_game_are_no_sign_of_its_speed(fixtures):
    recording = load_recording(fixtures / "21-levels.json").until(7500)
    ale = recording.start()
    feed = SimpleNamespace(game="atari", speed=1.0)
    for frame, action in enumerate(recording.frames()):
        if frame % 120 == 0:
            reader, timeline = Reader("pixels"), Timeline(feed)
        ale.act(action)
        timeline.watch(reader.follow(ale.getScreenRGB()), 1)
        assert (feed.speed, timeline.void) == (1, None)


@pytest.mark.parametrize("shows", ["the game", "a menu"])
def test_a_pause_adds_no_frames(computer, shows):
    window = computer.window()
    computer.search_seconds = 0.05
    computer.paused = lambda: 4 < computer.now < 10
    computer.paint = lambda picture: np.full_like(picture, 90) if computer.paused() and shows == "a menu" else picture
    _, timeline, ahead = coached(computer, 300, window)
    assert computer.now > 10
    assert np.ptp(ahead) <= 6
    assert timeline.void is None


def test_a_game_that_runs_on_under_cover_keeps_its_frames(computer):
    computer.covered = lambda: 4 < computer.now < 6
    assert np.ptp(coached(computer, 400)[2]) <= 3


@pytest.mark.parametrize("loaded_after", [45, 200], ids=["while she dies", "in her next life"])
def test_a_game_that_goes_back_is_marked_with_the_frames_that_were_undone(computer, loaded_after):
    """She stands in a corner, so the score is the same before and after."""

    def hands(_):
        frame = computer.frames
        if frame == 420:
            saved.append(computer.ale.cloneState())
        if not died and reader.read(computer.ale.getRAM()).phase == Phase.DYING:
            died.append(frame)
        if died and frame == died[0] + loaded_after:
            computer.ale.restoreState(saved[0])
        return frozenset({"left"})

    saved, died, reader = [], [], Reader("ram")
    computer.arriving = hands
    computer.closed = lambda: bool(died) and computer.frames > died[0] + loaded_after + 60
    _, timeline, ahead = coached(computer, 0)
    ((first, last),) = timeline.jumps
    late = ahead[0] + 150  # the recording began after the computer did
    assert first - late == pytest.approx(died[0], abs=20)
    assert last - late == pytest.approx(died[0] + loaded_after, abs=20)
    assert "saved state" in timeline.void


def test_a_state_from_further_on_is_marked_too(computer):
    def hands(_):
        if computer.frames == 200:
            computer.ale.setRAM(122, 2)  # 20,000 points
        return frozenset({"left"})

    computer.arriving = hands
    ((first, last),) = coached(computer, 300)[1].jumps
    assert first == last


def test_the_coach_ends_with_its_game_when_the_window_closes(computer):
    computer.closed = lambda: computer.now > 5
    outcome = coached(computer, 0)[0]
    assert (outcome.ending, outcome.score > 0, computer.now < 10) == (Ending.INTERRUPTED, True, True)


def test_an_agent_does_not_wait_for_a_window_that_has_closed(computer):
    window = computer.window()
    computer.closed = lambda: True
    with pytest.raises(InputError, match="window has closed"):
        computer.play(600, window=window)
    assert computer.now < 10


def test_our_window_is_placed_on_a_monitor_and_clear_of_the_users_game():
    random = np.random.default_rng(0)
    monitors = [Area(0, 0, 1024, 768)]
    for left, top in random.integers(0, (384, 340), (200, 2)).tolist():
        game = Area(left, top, left + 640, top + 420)
        place = room_beside(game, monitors)
        assert overlap(place, game) == 0
        assert min(place) >= 0 and place.right <= 1024 and place.bottom <= 768
    assert room_beside(monitors[0], monitors) is None
    assert room_beside(monitors[0], [*monitors, Area(-1280, 0, 0, 800)]).right <= 0

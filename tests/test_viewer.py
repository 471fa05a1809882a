"""What the viewer draws and plays."""

import importlib.util
from itertools import islice

import av
import numpy as np
import pytest

from wakka.agents import Direction, Thoughts
from wakka.game.platforms import ARCADE, ATARI, world_named
from wakka.game.state import Phase
from wakka.simulator.rules import new_game
from wakka.viewer.controls import Controls
from wakka.viewer.picture import draw
from wakka.viewer.scene import Scene
from wakka.viewer.sound import SAMPLES, Tones

RED_GHOST, BLUE_GHOST = (200, 72, 72), (66, 114, 194)


@pytest.mark.parametrize(("suffix", "codecs"), [(".mp4", ["h264", "aac"]), (".webm", ["vp8", "opus"])])
def test_a_video_has_the_cartridges_sound_in_time(cli, tmp_path, suffix, codecs):
    """The opening tune stops as she starts, at frame 264."""
    path = tmp_path / f"game{suffix}"
    assert cli("play", "--agent", "paper", "--max-frames", 266, "--video", path, "--video-from", 201)[0] == 0
    with av.open(path) as video:
        assert [stream.codec_context.name for stream in video.streams] == codecs
        assert video.streams.video[0].format.name == "yuv420p"
        sound = np.hstack([piece.to_ndarray()[0] for piece in video.decode(audio=0)])
    loud = sound[: 66 * 800].reshape(66, 800).std(1) > 0.02
    assert loud[:62].all()
    assert not loud[64]
    if suffix == ".mp4":  # with its index first, it plays while it downloads
        assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")


@pytest.mark.parametrize("colour", [RED_GHOST, BLUE_GHOST])
@pytest.mark.parametrize("heat", [-1.0, 0.0, 1.0, np.nan])
def test_a_ghost_has_a_black_rim_on_any_floor(colour, heat):
    state = new_game(world_named("atari"))
    state.game.phase, (x, y) = Phase.PLAY, state.ghosts[3][1:3]
    frame = np.full((198, 160, 3), ATARI.viewport.floor, np.uint8)
    frame[y + 1 : y + 11, x - 12 : x - 4] = colour
    scene = Scene([frame], ATARI.viewport, state, Direction.NONE, Thoughts(np.full(state.layout.cell_count, heat)))
    row = draw(scene)[2 * (y + 5), 4 * (x - 12) - 3 :][:4].tolist()
    assert row[1:] == [[0, 0, 0], [0, 0, 0], list(colour)]
    assert row[0] != [0, 0, 0]
    assert (draw(scene, overlays=False) == frame.repeat(2, 0).repeat(4, 1)).all()


def test_overlays_fall_in_place_on_the_arcades_own_frames(shared):
    spec = importlib.util.spec_from_file_location("frames", shared / "arcade" / "frames.py")
    spec.loader.exec_module(source := importlib.util.module_from_spec(spec))
    frame, _ = next(islice(source.frames(shared / "arcade" / "traces" / "from-level-1.csv.gz"), 1, None))
    state = new_game(world_named("arcade"))
    state.game.phase, state.game.ghosts[0].x = Phase.PLAY, -15  # off the screen, in a tunnel
    state.game.pacman.x, state.game.pacman.y = 112, 188  # where the trace starts
    thoughts = Thoughts(np.ones(state.layout.cell_count), route=[state.pacman])
    picture = draw(Scene([frame], ARCADE.viewport, state, Direction.NONE, thoughts))
    rows, columns = np.nonzero((frame[:272] == (255, 255, 0)).all(2))
    marked = np.argwhere((picture == 255).all(2)).mean(0)
    assert marked / 3 == pytest.approx((rows.mean(), columns.mean()), abs=3)
    assert (picture[: 3 * 16] == frame[:16].repeat(3, 0).repeat(3, 1)).all()  # no cloud over the score


def test_a_game_without_sound_of_its_own_gets_tones():
    state, tones = new_game(world_named("arcade")), Tones(60)
    assert tones(state).any()  # the opening
    state.game.phase = Phase.PLAY
    assert not [tones(state) for _ in range(60)][-1].any()
    state.game.dots_left -= 1
    chomp = np.hstack([tones(state) for _ in range(6)])
    assert 240 <= abs(np.fft.rfft(chomp)).argmax() * 60 * SAMPLES / len(chomp) <= 520


def test_the_keys_pause_step_and_change_the_speed():
    controls = Controls()
    for key in "n", "n", "n", "-", "[-]", "=":
        controls.press(key)
    assert [controls.holds_the_game() for _ in range(4)] == [False, False, True, True]
    assert controls.status() == "paused, speed 0.5x"
    for key in "p" + 9 * "+":
        controls.press(key)
    assert (controls.holds_the_game(), controls.speed) == (False, 8)

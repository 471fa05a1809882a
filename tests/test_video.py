"""Videos survive whatever ends a game, and never replace a good file with a bad one."""

import os
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np
import pytest

from wakka.agents import Direction, Thoughts
from wakka.game.errors import InputError
from wakka.game.platforms import Viewport, world_named
from wakka.simulator.rules import new_game
from wakka.viewer.scene import Scene
from wakka.viewer.video import SUFFIXES, open_video

pytestmark = pytest.mark.parametrize("suffix", SUFFIXES)


@pytest.fixture(scope="module")
def film():
    """Shows a video so many frames of noise, which no codec can shrink."""
    state, dice = new_game(world_named("atari")), np.random.default_rng(0)

    def show(video, frames):
        for noise in dice.integers(256, size=(frames, 48, 64, 3), dtype=np.uint8):
            video.show(Scene([noise], Viewport((0, 0), (2, 2), (0, 0, 0)), state, Direction.NONE, Thoughts()))

    return show


def seconds_in(path):
    with av.open(f"file:{path}") as file:
        return sum(1 for _ in file.decode(video=0)) / (20 if path.suffix == ".gif" else 30)


@contextmanager
def room_for(size):
    """As a full disk does, this makes writes fail part-way."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("stem", ["10:30", "pipe:1", "100%d é"])
def test_any_name_is_a_file(suffix, stem, film, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with open_video(Path(stem + suffix)) as video:
        film(video, 12)
    assert os.listdir() == [stem + suffix]
    assert seconds_in(Path(stem + suffix).rename("plain" + suffix)) == 0.2


@pytest.mark.parametrize("error", [FileNotFoundError(2, "weights.pt"), KeyboardInterrupt()])
def test_a_failure_elsewhere_keeps_the_frames_and_is_not_blamed_on_them(suffix, error, film, tmp_path):
    with pytest.raises(type(error)) as raised, open_video(tmp_path / f"v{suffix}") as video:
        film(video, 30)
        raise error
    assert raised.value is error
    assert os.listdir(tmp_path) == [f"v{suffix}"]
    assert seconds_in(tmp_path / f"v{suffix}") == 0.5


@pytest.fixture
def older(suffix, film, tmp_path):
    """A video that an earlier game left."""
    path = tmp_path / f"v{suffix}"
    with open_video(path) as video:
        film(video, 6)
    return path


def test_a_finished_video_replaces_an_older_one(older, film):
    with open_video(older) as video:
        film(video, 12)
    assert os.listdir(older.parent) == [older.name]
    assert seconds_in(older) == 0.2


def test_a_stopped_game_leaves_the_older_video_whole(older, film):
    with pytest.raises(KeyboardInterrupt), open_video(older) as video:
        film(video, 12)
        raise KeyboardInterrupt
    assert seconds_in(older) == 0.1
    assert seconds_in(older.with_stem("v.partial")) == 0.2


@pytest.mark.parametrize("difference", ["unsigned", "cut short", "text"])
def test_anyone_elses_file_is_refused_before_the_game(difference, older):
    ours = older.read_bytes()
    others = {"unsigned": ours.replace(b"by wakka", b"by other"), "cut short": ours[:20], "text": b"Made by wakka"}
    older.write_bytes(others[difference])
    with pytest.raises(InputError, match="not a video as wakka wrote it"), open_video(older):
        pytest.fail("the game began")
    assert older.read_bytes() == others[difference]


@pytest.mark.parametrize("frames", [4, 240])  # the short one fails only as it is closed
def test_a_full_disk_keeps_the_older_file(suffix, frames, film, older):
    with pytest.raises(InputError, match=f"Can't write .*v{suffix}"), room_for(2000), open_video(older) as video:
        film(video, frames)
    assert os.listdir(older.parent) == [older.name]
    assert seconds_in(older) == 0.1


@pytest.mark.slow
def test_a_full_disk_ends_a_command_with_one_message(suffix, cli, tmp_path):
    """There the encoder works behind the game, with more scenes waiting when it fails."""
    game = "play", "--agent", "paper", "--max-frames"
    cli(*game, 1, "--video", tmp_path / "compiles.gif")
    with room_for(2000):
        code, _, errors = cli(*game, 30 if suffix == ".gif" else 2000, "--video", tmp_path / f"v{suffix}")
    assert (code, errors.count("\n"), os.listdir(tmp_path)) == (2, 1, ["compiles.gif"])
    assert f"Can't write {tmp_path}" in errors


def test_a_game_that_fails_before_its_first_frame_keeps_the_older_file(older):
    with pytest.raises(ZeroDivisionError), open_video(older):
        raise ZeroDivisionError
    assert os.listdir(older.parent) == [older.name]
    assert seconds_in(older) == 0.1


def test_pictures_go_to_the_disk_and_not_into_memory(suffix, film, tmp_path):
    with open_video(tmp_path / f"v{suffix}") as video:
        film(video, 900)
        assert sum(draft.stat().st_size for draft in tmp_path.iterdir()) > 100_000

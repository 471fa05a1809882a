"""Videos survive whatever ends a game, and never replace a good file with a bad one."""

import os
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

from wakka.agents import Direction, Thoughts
from wakka.game.errors import InputError
from wakka.game.platforms import Viewport, world_named
from wakka.simulator.rules import new_game
from wakka.viewer.scene import Scene
from wakka.viewer.video import SUFFIXES, VIDEO, open_video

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


def write_unsigned(path, size, picture_rate, sound_layout="mono", colours=64):
    """With its defaults, a video as wakka 0.1 wrote them."""
    width, height = size
    pictures = np.random.default_rng(0).integers(256, size=(2, height // 4, width // 4, 3), dtype=np.uint8)
    pictures = pictures.repeat(4, 1).repeat(4, 2)
    if path.suffix == ".gif":
        first, second = (Image.fromarray(each).quantize(colours, Image.Quantize.FASTOCTREE) for each in pictures)
        first.save(path, append_images=[second], duration=1000 // picture_rate, loop=0)
        return
    picture_codec, sound_codec = ("libx264", "aac") if path.suffix == ".mp4" else ("libvpx", "libopus")
    with av.open(path, "w") as file:
        video = file.add_stream(picture_codec, picture_rate, {"deadline": "realtime"}, width=width, height=height)
        video.codec_context.colorspace = 6
        video.codec_context.thread_count = 1
        audio = file.add_stream(sound_codec, 48_000, layout=sound_layout)
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 4096), np.int16), "s16", "mono")
        silence.sample_rate = 48_000
        file.mux([*video.encode(av.VideoFrame.from_ndarray(pictures[0])), *audio.encode(silence)])
        file.mux([*video.encode(), *audio.encode()])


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


def test_a_video_from_before_they_were_signed_is_ours(suffix, tmp_path):
    path = tmp_path / f"v{suffix}"
    write_unsigned(path, (640, 396), 20 if suffix == ".gif" else 30)
    assert VIDEO.recognises(path)


@pytest.mark.parametrize("difference", ["size", "rate", "sound or colours", "cut short", "text"])
def test_anyone_elses_file_is_refused_before_the_game(suffix, difference, tmp_path):
    path = tmp_path / f"v{suffix}"
    size = (640, 400) if difference == "size" else (640, 396)
    rate = 25 if difference == "rate" else 20 if suffix == ".gif" else 30
    write_unsigned(path, size, rate, *(("stereo", 256) if difference == "sound or colours" else ()))
    content = {"cut short": path.read_bytes()[:20], "text": b"Made by wakka"}.get(difference, path.read_bytes())
    path.write_bytes(content)
    with pytest.raises(InputError, match="not a video as wakka wrote it"), open_video(path):
        pytest.fail("the game began")
    assert path.read_bytes() == content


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

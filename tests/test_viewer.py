"""What the viewer draws and plays."""

import importlib.util
from dataclasses import replace
from itertools import combinations, islice

import av
import cv2
import numpy as np
import pytest
from PIL import Image

from wakka.agents import Direction, Thoughts
from wakka.game.platforms import ARCADE, world_named
from wakka.game.state import Phase
from wakka.perception.atari import palette
from wakka.perception.atari.pixels import art
from wakka.play.loop import play_game
from wakka.play.setup import Setup
from wakka.simulator.rules import new_game
from wakka.viewer.camera import Camera
from wakka.viewer.controls import Controls
from wakka.viewer.panel import compose
from wakka.viewer.picture import BEST, DOT, NEUTRAL, WALL, WORST, draw
from wakka.viewer.scene import SAMPLES, Scene, Tones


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


def scenes_of(setup, first):
    camera, scenes = Camera(setup.game), []
    play_game(setup, 1000, [lambda match: scenes.append(camera.shoot(match))])
    return scenes[first:]


@pytest.fixture(scope="module")
def scenes():
    return scenes_of(Setup(agent="influence", max_frames=700), first=400)


def where(picture, colour):
    return (picture == colour).all(axis=2)


def test_she_and_each_ghost_are_drawn_once_however_they_move_and_flicker(scenes):
    for scene in scenes[::7]:
        picture = draw(scene, overlays=False)[: 2 * art.MAZE_BOTTOM]
        ghosts = [ink for ghost, ink in zip(scene.state.ghosts, palette.GHOSTS, strict=True) if not ghost.edible]
        for ink in (palette.PACMAN, *ghosts):
            rows, columns = np.nonzero(where(picture, ink))
            if len(rows) and np.ptp(columns) < 300:  # not hidden by another, nor split by a tunnel
                assert np.ptp(rows) < 2 * art.SPRITE_HEIGHT and np.ptp(columns) < 4 * art.SPRITE_WIDTH
        assert scene.state.ghosts[3].edible or where(picture, palette.GHOSTS[3]).any()


@pytest.mark.parametrize("heat", [-1.0, 0.0, 1.0, np.nan])
def test_nothing_covers_a_sprite_and_under_the_map_the_walls_are_grey(scenes, heat):
    for scene in scenes[::29]:
        ghosts = [(ghost.x, ghost.y) for ghost in scene.state.ghosts]
        thoughts = replace(scene.thoughts, influence=heat * np.arange(scene.state.layout.cell_count), route=ghosts)
        plain = draw(scene, overlays=False)[8 : 2 * art.MAZE_BOTTOM]
        picture = draw(scene._replace(thoughts=thoughts))[8 : 2 * art.MAZE_BOTTOM]
        walls = where(plain, palette.WALLS[0])
        sprites = ~(walls | where(plain, palette.BACKGROUND))
        assert (picture[sprites] == plain[sprites]).all()
        assert not where(picture, palette.WALLS[0]).any()
        assert (where(picture, WALL) | where(picture, DOT))[walls].mean() > 0.9


def test_the_floor_is_bluest_where_the_map_or_the_chosen_cause_is_best(scenes):
    scene = scenes[0]
    x = scene.state.graph.places[:, 0].astype(float)
    scene = scene._replace(thoughts=Thoughts(x, causes={"east": 2 * x, "west": -x}))

    def bluer_side(cause):
        blue = draw(scene, cause=cause)[:340, :, 2].astype(int)
        return np.sign(blue[:, 320:].sum() - blue[:, :320].sum())

    assert [bluer_side(cause) for cause in (None, "east", "west")] == [1, 1, -1]


# What is seen without the long, the middle and the short cones, in linear RGB (Machado, Oliveira and Fernandes, 2009).
COLOUR_BLINDNESS = {
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


@pytest.mark.parametrize("kind", COLOUR_BLINDNESS)
def test_the_colour_blind_can_tell_the_maps_colours_apart(kind):
    linear = (np.array([[BEST, NEUTRAL, WORST, WALL, DOT]]) / 255) ** 2.2
    seen = (linear @ np.transpose(COLOUR_BLINDNESS[kind])).clip(0, 1) ** (1 / 2.2)
    (lab,) = cv2.cvtColor(seen.astype(np.float32), cv2.COLOR_RGB2Lab)
    assert min(np.linalg.norm(one - other) for one, other in combinations(lab, 2)) > 20
    assert np.linalg.norm(lab[0] - lab[2]) > 60


@pytest.fixture
def written(monkeypatch):
    texts = []
    monkeypatch.setattr("wakka.viewer.panel.write", lambda _, text, *place, **how: texts.append(text) or 0)
    return texts


def test_the_picture_gives_the_frame_the_level_the_agent_and_each_moves_very_numbers(scenes, written):
    moves = {Direction.LEFT: {"dots": 150.0, "danger": -30.0}, Direction.UP: {"dots": 40.0, "danger": -700.0}}
    compose(scenes[0]._replace(thoughts=Thoughts(moves=moves, choice=Direction.LEFT)))
    assert ["Frame", "401", "Level", "1", "influence"] in [text.split() for text in written]
    assert {"dots", "danger", "150", "-30", "40", "-700", "120", "-660"} <= set(written)


class Leaning:
    """Holds left until a wall stops her, and goes on holding it."""

    search_share = 0.25

    def decide(self, state):
        return Direction.LEFT

    def thoughts(self, state):
        return Thoughts(moves={Direction.LEFT: {"rest": 2.0}, Direction.RIGHT: {"rest": 1.0}}, choice=Direction.LEFT)


def test_a_move_into_a_wall_is_shown_as_a_wait(written):
    going, *_, waiting = scenes_of(Setup(agent=f"{__name__}:Leaning", max_frames=400, sticky=0), first=270)
    for scene, move, has_ring in ((going, "left", False), (waiting, "wait", True)):
        written.clear()
        rows, columns = np.nonzero(where(compose(scene)[:340, :640], (255, 255, 255)))
        assert (min(np.ptp(rows), np.ptp(columns)) > 40) == has_ring
        assert {"left", "wait"} & set(written) == {move} and f"Best: {move}" in written


def test_the_caption_says_when_she_has_had_little_time_to_search():
    (scene,) = scenes_of(Setup(agent=f"{__name__}:Leaning", max_frames=2), first=1)
    assert scene.player == "Leaning, searched in 25% of decisions"


def test_every_picture_of_a_game_has_one_size():
    scenes = scenes_of(Setup("arcade", 300, agent="influence", emulator="simulator"), first=0)
    assert len({compose(scene).shape for scene in scenes[::20]}) == 1


def test_c_goes_through_the_causes_and_back_to_the_whole_map():
    controls, shown = Controls(), []
    for _ in range(4):
        shown.append(controls.cause_among(["dots", "time"]))
        controls.press("c")
    assert shown == [None, "dots", "time", None]


def test_overlays_fall_in_place_on_the_arcades_own_frames(shared):
    spec = importlib.util.spec_from_file_location("frames", shared / "arcade" / "frames.py")
    spec.loader.exec_module(source := importlib.util.module_from_spec(spec))
    frame, _ = next(islice(source.frames(shared / "arcade" / "traces" / "from-level-1.csv.gz"), 1, None))
    state = new_game(world_named("arcade"))
    state.game.phase, state.game.ghosts[0].x = Phase.PLAY, -15  # off the screen, in a tunnel
    state.game.pacman.x, state.game.pacman.y = 112, 188  # where the trace starts
    thoughts = Thoughts(
        np.ones(state.layout.cell_count), moves={Direction.LEFT: {}, Direction.RIGHT: {}}, choice=Direction.LEFT
    )
    picture = draw(Scene([frame], ARCADE.viewport, state, Direction.NONE, thoughts))
    rows, columns = np.nonzero((frame[:272] == (255, 255, 0)).all(2))
    marked = np.argwhere((picture == 255).all(2)).mean(0)
    assert marked / 3 == pytest.approx((rows.mean(), columns.mean() - 9), abs=3)  # her arrow
    assert (picture[: 3 * 16] == frame[:16].repeat(3, 0).repeat(3, 1)).all()  # no cloud over the score
    assert (picture[3 * 25, 3 * 112] == WALL).all()  # the top wall, which starts inside a rounded corner


def test_a_game_without_sound_of_its_own_gets_tones():
    state, tones = new_game(world_named("arcade")), Tones()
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


def test_a_gif_says_where_it_is_cut(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("wakka.viewer.video.GIF_SECONDS", 1)
    game = "play", "--agent", "paper", "--video", tmp_path / "v.gif", "--video-from", 301, "--max-frames"
    assert "stops at" not in cli(*game, 360)[2]
    assert "v.gif stops at frame 361" in "".join(cli(*game, 400)[2].split("\n"))
    with Image.open(tmp_path / "v.gif") as gif:
        assert gif.n_frames == 20

"""The arcade's pixel reader and calibration. Its artwork is not ours, so most of these need the `shared` folder."""

import gzip
import json
import runpy
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from lab.arcade import accuracy, masks
from lab.arcade.artwork import Artwork, artwork_in
from lab.arcade.painter import Painter
from lab.arcade.traces import read_trace
from lab.calibration import Screen, find_box
from lab.looks import Look
from wakka.calibration.finder import find_maze
from wakka.calibration.pictures import read_screenshot
from wakka.calibration.profile import Profile
from wakka.game.arcade import arcade_world
from wakka.game.direction import LEFT, UP
from wakka.game.errors import InputError
from wakka.game.state import Game, Phase
from wakka.perception import Reader
from wakka.perception.arcade import pixels
from wakka.perception.arcade.screen import COLOURS, SCHEMES, dot_places, walls
from wakka.simulator.arcade.ghosts import RED
from wakka.simulator.arcade.rules import start_level
from wakka.simulator.rules import advance, new_game

RGB = np.array([*COLOURS.values()], np.uint8)
TARGETS = {"pacman_within_2": 0.995, "ghost_within_3": 0.98, "edible": 0.98, "dots_left": 0.99, "score": 0.99}
FORESIGHT = {"hostile_within_3_from_30_frames_old": 0.9}
STRETCHED = Look(game="arcade", corner=(130, 9), size=(432, 576), scaling="linear")


def bare_maze(scheme):
    """Drawn from our own description of the walls, with no sprites and no text."""
    return RGB[scheme.wall * walls()[scheme.maze] + scheme.dots * dot_places()[scheme.maze]]


def short_of(shares, targets):
    return {name: shares[name] for name, target in targets.items() if shares[name] < target}


@pytest.fixture(scope="module")
def artwork(shared):
    return artwork_in(shared / "arcade/pictures")


@pytest.fixture(scope="module")
def independent(shared):
    """A trace's games, and its pictures as a painter that is not ours draws them."""
    frames = runpy.run_path(str(shared / "arcade/frames.py"))["frames"]

    def along(level):
        path = shared / f"arcade/traces/from-level-{level}.csv.gz"
        return (frame for frame, _ in frames(path)), read_trace(path).games

    return along


@pytest.fixture(scope="module")
def lives_at_random():
    """A simulated game from a level, to its end, with the joystick shaken at random."""

    def play(level, seed):
        state, games = new_game(arcade_world(), seed), []
        start_level(state.game, state.worlds[0], level)
        sticks = iter(np.random.default_rng(seed).integers(4, size=2000).repeat(24).tolist())
        while len(games) < 9 or games[-9][0].phase != Phase.OVER:
            advance(state.games, state.worlds, next(sticks), 1)
            games.append(state.games.copy())
        return np.concatenate(games, dtype=Game.dtype)

    return play


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.long
def test_each_maze_is_known_in_each_of_its_colours(scheme):
    state = Reader("pixels", "arcade").read(bare_maze(scheme))
    assert (state.maze, state.level) == (scheme.maze, scheme.first_level)
    assert state.dots_left == (224, 244, 242, 238)[scheme.maze]


@pytest.mark.parametrize("scheme", SCHEMES[:4])
def test_a_frame_in_bgr_is_refused(scheme):
    with pytest.raises(InputError, match="red and blue"):
        Reader("pixels", "arcade").read(bare_maze(scheme)[..., ::-1])


def test_pictures_of_nothing_leave_the_state_as_it_was():
    reader, noise = Reader("pixels", "arcade"), np.random.default_rng(0).integers(256, size=(288, 224, 3), dtype="u1")
    before = reader.read(bare_maze(SCHEMES[1])).as_dict()
    for frame in (noise, *(np.broadcast_to(colour, noise.shape) for colour in RGB)):
        assert reader.read(frame).as_dict() == before
        assert not reader.sees_maze


@given(st.integers(0, 2**32))
def test_rubbish_in_a_maze_never_puts_anyone_in_a_wall(seed):
    dice, reader = np.random.default_rng(seed), Reader("pixels", "arcade")
    frame = bare_maze(SCHEMES[seed % len(SCHEMES)])
    for _ in range(8):
        for y, x in dice.integers((288, 224), size=(3, 2)):
            frame[y : y + dice.integers(20), x : x + dice.integers(20)] = dice.choice(RGB)
        state = reader.follow(frame, int(dice.integers(5)), int(dice.integers(9)))
        assert state.exits
        assert all(-15 <= ghost.x <= 240 and 0 <= ghost.y < 248 for ghost in state.ghosts)


def test_calibration_tells_the_games_apart(tmp_path, cli):
    scheme = SCHEMES[3]
    Image.fromarray(STRETCHED.screenshot(bare_maze(scheme))).save(image := tmp_path / "shot.png")
    _, out, _ = cli("calibrate", "--image", image, "--profile", tmp_path / "profile.json", "--json")
    assert json.loads(out)["maze_box"] == pytest.approx((130, 57, 562, 553), abs=0.5)
    assert (Profile.load(tmp_path / "profile.json").game, json.loads(out)["maze"]) == ("arcade", scheme.maze)
    with pytest.raises(InputError, match="Give --game arcade"):
        find_maze(read_screenshot(image), game="atari")


@pytest.mark.parametrize("part", [np.s_[9:50, 100:600], np.s_[556:, :], np.s_[200:350, 200:400]])
def test_a_covered_arcade_is_refused(part):
    image = STRETCHED.screenshot(bare_maze(SCHEMES[0]))
    image[part] = 230
    with pytest.raises(InputError, match="partly covered"):
        find_maze(image, game="arcade")


@pytest.mark.slow
@pytest.mark.parametrize("maze", range(4))
def test_the_real_screen_is_found(shared, maze):
    picture = read_screenshot(shared / f"arcade/pictures/maze-{maze}.png")
    assert find_maze(picture).box == pytest.approx((0, 24, 224, 272), abs=0.2)
    assert find_box(Look.random(maze, "arcade"), picture)[0] < 0.6


@pytest.mark.slow
def test_a_stretched_and_smoothed_window_can_be_read(independent):
    pictures, games = independent(3)
    pictures = list(islice(pictures, 2000, 2400))
    screen = Screen(replace(STRETCHED, gamma=1.2, gains=(0.9, 0.85, 0.95)), pictures[0])
    assert not short_of(accuracy.shares([accuracy.read(map(screen.show, pictures), games[2000:2400])]), TARGETS)


def test_the_masks_are_those_that_the_command_measures(artwork):
    assert masks.measure(artwork) == (Path(pixels.__file__).parent / "masks.txt").read_text()


@pytest.mark.slow
def test_a_game_joined_in_the_middle_with_colours_a_few_units_off(independent):
    pictures, games = independent(1)
    shifted = ((frame + np.array([-4, 5, -6])).clip(0, 255) for frame in islice(pictures, 1900, 3900))
    shares = accuracy.shares([accuracy.read(shifted, games[1900:3900])])
    assert not short_of(shares, TARGETS | {"fruit_within_3": 0.99, "level": 1})


@pytest.mark.parametrize(
    ("score", "maze", "lives", "level", "pacman", "red", "fruit"),
    [
        (12540, 1, 2, 4, (211, 132), (212, 117), None),
        (4230, 0, 5, 2, (76, 80), (67, 68), (124, 148)),
        (7690, 1, 4, 3, (76, 29), (80, 12), (123, 91)),
        (7760, 1, 4, 3, (100, 57), (100, 40), (148, 93)),
    ],
)
def test_captured_frames(shared, score, maze, lives, level, pacman, red, fruit):
    state = Reader("pixels", "arcade").read(read_screenshot(shared / f"arcade/pictures/no-walls-{score}.png"))
    assert (state.score, state.maze, state.lives, state.level) == (score, maze, lives, level)
    assert (state.pacman, state.ghosts[-1][1:3], state.fruit) == (pacman, red, fruit)


@pytest.mark.slow
@pytest.mark.parametrize("level", [14, 18])
def test_a_whole_game_as_the_board_draws_it(artwork, lives_at_random, level):
    games = lives_at_random(level, 1000 + level)
    reading = accuracy.read(accuracy.painted(games, artwork), games)
    looser = {"ghost_within_3": 0.97}  # in so short a game, it counts when two blue ghosts are taken for each other
    assert not short_of(accuracy.shares([reading]), TARGETS | looser | {"level": 1, "lives": 1, "phase": 0.98})
    assert (reading.believed[-1].phase, reading.believed[-1].lives) == (Phase.OVER, 0)


@pytest.mark.slow
def test_the_title_and_the_demonstration_are_no_game_and_a_new_one_is(shared, artwork, lives_at_random):
    games, reader = lives_at_random(1, 1000), Reader("pixels", "arcade")
    pictures = list(accuracy.painted(games[:600], artwork))
    game_over = Painter(artwork).paint(games[-1:])
    reader.read(game_over)
    assert reader.read(read_screenshot(shared / "arcade/pictures/title.png")).score == games[-1].score > 0
    assert not reader.sees_maze
    for frame in pictures:
        demonstration = frame.copy()
        demonstration[160:168, 72:152], demonstration[:16] = game_over[160:168, 72:152], pictures[0][:16]
        assert reader.read(demonstration).phase == Phase.OVER
    state = reader.read(pictures[50])
    assert (state.phase, state.score, state.lives, state.dots_left) == (Phase.INTRO, 0, 3, 224)


@pytest.mark.slow
def test_the_score_rolls_over(artwork):
    state, painter, reader = new_game(arcade_world()), Painter(artwork), Reader("pixels", "arcade")
    for state.game.score in (999_980, 999_990, 1_000_000, 1_001_600):
        assert reader.read(painter.paint(state.games)).score == state.score


@pytest.mark.slow
@pytest.mark.parametrize(("right", "down"), [(8, 3), (-3, 0), (17, 5), (0, -2)])
def test_a_score_that_is_drawn_aside_is_found(artwork, right, down):
    state, painter, reader = new_game(arcade_world()), Painter(artwork), Reader("pixels", "arcade")
    for state.game.score in (0, 80, 7650, 123_490):
        picture = painter.paint(state.games).copy()
        score = picture[8:16, :56].copy()
        picture[:24] = 0
        picture[8 + down : 16 + down, max(right, 0) : 56 + right] = score[:, max(-right, 0) :]
        assert reader.read(picture).score == state.score


@pytest.mark.slow
def test_a_turn_that_she_has_missed_is_not_believed(artwork):
    state, painter, reader = new_game(arcade_world()), Painter(artwork), Reader("pixels", "arcade")
    advance(state.games, state.worlds, LEFT, 300)
    her = state.game.pacman
    her.x, her.y, her.heading = 52, 20, UP  # toward the top row, where only the way left is open
    for stick in [UP] * 20 + [LEFT] * 3 + [UP] * 4:
        advance(state.games, state.worlds, UP, 1)
        believed = reader.follow(painter.paint(state.games), 1, stick)
    assert (believed.pacman, believed.heading, believed.game.unsteered) == ((52, 12), UP, False)


@pytest.mark.slow
def test_a_ghost_that_stays_under_another_is_not_sent_its_own_way(artwork):
    state, painter, reader = new_game(arcade_world()), Painter(artwork), Reader("pixels", "arcade")
    ghosts, trail, gaps = state.game.ghosts, [], []
    for frame in range(1100):
        advance(state.games, state.worlds, LEFT, 1)
        state.game.pacman.x, state.game.pacman.y = 116, 236
        trail.append(ghosts.copy()[RED])
        if frame > 500:  # pink follows red, and catches up with it
            ghosts[RED - 1] = trail[-1 - max(600 - frame, 0) // 5]
        believed = reader.follow(painter.paint(state.games), 1, LEFT).game.ghosts[RED - 1]
        if frame > 600 and state.phase == Phase.PLAY:
            gaps.append(abs(believed.x - ghosts[RED].x) + abs(believed.y - ghosts[RED].y))
    assert len(gaps) > 200 and max(gaps) < 8


@pytest.mark.slow
def test_the_accuracy_command(shared, lab):
    trace, pictures = shared / "arcade/traces/from-level-1.csv.gz", shared / "arcade/pictures"
    _, out, _ = lab("accuracy", trace, "--artwork", pictures, "--max-frames", 900, "--frame-skip", 3, "--json")
    assert json.loads(out)["frames"] == 300
    assert json.loads(out)["ghost_within_3"] > 0.98
    code, _, error = lab("accuracy", trace)
    assert code == 2 and "--artwork" in error


@pytest.mark.slow
def test_a_game_is_played_from_pictures_alone(shared, lab):
    options = ("--agent", "paper", "--games", 1, "--seed", 1000, "--max-frames", 1200, "--jobs", 1, "--json")
    code, out, _ = lab("pictures", shared / "arcade/pictures", *options)
    assert code == 0
    assert json.loads(out)["mean"] > 500


def test_missing_or_misshapen_artwork_is_named(tmp_path):
    with pytest.raises(InputError, match=r"no .*maze-0\.png"):
        Artwork(tmp_path)
    Image.new("RGB", (448, 576)).save(tmp_path / "maze-0.png")
    with pytest.raises(InputError, match="must be 224 by 288"):
        Artwork(tmp_path)


@given(cut=st.integers(0, 900), junk=st.text('09,-x"\n\0²', max_size=5), packed=st.booleans())
def test_a_damaged_trace_is_read_or_gets_a_message(shared, tmp_path_factory, cut, junk, packed):
    with gzip.open(shared / "arcade/traces/from-level-1.csv.gz") as file:
        good = b"".join(islice(file, 6))
    content, path = good[:cut] + junk.encode() + good[cut + 1 :], tmp_path_factory.getbasetemp() / "trace"
    path.write_bytes(gzip.compress(content)[: 300 + cut] if packed else content)
    try:
        assert 0 < len(read_trace(path).games) < 11
    except InputError as error:
        assert "is not a trace" in str(error)


@pytest.mark.exhaustive
def test_the_targets_on_every_trace(independent):
    readings = [accuracy.read(*independent(level)) for level in (1, 3, 6, 10, 14, 21)]
    shares = accuracy.shares(readings)
    print(shares, accuracy.cost(readings))
    assert not short_of(shares, TARGETS | FORESIGHT)

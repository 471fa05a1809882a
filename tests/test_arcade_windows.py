"""The arcade in the windows that people have, and the pictures that once ended a game too soon."""

import json

import numpy as np
import pytest

from lab.arcade.artwork import artwork_in
from lab.arcade.painter import Painter
from lab.calibration import Screen
from lab.looks import Look
from wakka.calibration.finder import find_maze
from wakka.calibration.pictures import read_screenshot
from wakka.calibration.profile import grab_from, learn_profile
from wakka.game.arcade import arcade_world
from wakka.game.direction import LEFT
from wakka.game.state import Mode, Phase
from wakka.perception import Reader
from wakka.perception.arcade.screen import COLOURS, SCHEMES, dot_places, walls
from wakka.simulator.arcade.levels import is_flashing, set_blue_time
from wakka.simulator.rules import advance, new_game

pytestmark = pytest.mark.long

LOOKS = 120


@pytest.fixture(scope="module")
def artwork(shared):
    return artwork_in(shared / "arcade/pictures")


def in_play(level, frames=330):
    state = new_game(arcade_world(), 1000, level=level)
    advance(state.games, state.worlds, LEFT, frames)
    return state


@pytest.mark.parametrize(
    ("name", "pacman", "score"),
    [
        ("bilinear-2x", (115, 236), 180),
        ("columns-3x", (115, 236), 180),
        ("swing-remake", (212, 188), None),
        ("retroarch-bezel", (112, 188), None),
    ],
)
def test_other_peoples_windows(shared, name, pacman, score):
    image = read_screenshot(shared / f"cases/arcade-windows/{name}.png")
    rectifier = learn_profile(image, find_maze(image)).rectifier()
    reader = Reader("pixels", "arcade")
    state = reader.read(rectifier.frame(grab_from(image, rectifier.region)))
    assert reader.sees_maze and state.pacman == pytest.approx(pacman, abs=1) and score in (None, state.score)


def test_the_box_inside_a_bezel(shared, cli, tmp_path):
    image = shared / "cases/arcade-windows/retroarch-bezel.png"
    _, out, _ = cli("calibrate", "--image", image, "--profile", tmp_path / "profile.json", "--json")
    assert json.loads(out)["maze_box"] == pytest.approx((90, 60, 630, 680), abs=1)


def read_through(look, picture):
    reader = Reader("pixels", "arcade")
    state = reader.read(Screen(look, picture).show(picture))
    assert reader.sees_maze, look
    return state


@pytest.mark.parametrize("seeds", [range(6), pytest.param(range(6, LOOKS), marks=pytest.mark.exhaustive)])
def test_any_zoom_filter_scanlines_and_bezel_in_each_colour_scheme(artwork, seeds):
    for seed in seeds:
        true = in_play(SCHEMES[seed % len(SCHEMES)].first_level, 330 + seed % 50)
        look = Look.random(seed, "arcade")
        picture = Painter(artwork).paint(true.games)
        state = read_through(look, picture)
        assert (state.maze, state.score, state.lives) == (true.maze, true.score, true.lives), (seed, look)
        assert state.pacman == pytest.approx(true.pacman, abs=2), (seed, look)
        unscaled = Reader("pixels", "arcade").read(picture)  # one frame doesn't show the pills that have blinked off
        assert state.dots_left == pytest.approx(unscaled.dots_left, abs=1), (seed, look)


@pytest.mark.parametrize("zoom", [1.1, 1.5, 1.75, 1.9, 2])
def test_a_smoothed_maze_keeps_its_colours_and_its_dots(zoom):
    """This needs no artwork."""
    scheme = SCHEMES[0]
    inks = scheme.wall * walls()[scheme.maze] + scheme.dots * dot_places()[scheme.maze]
    look = Look(game="arcade", corner=(40, 9), size=(round(224 * zoom), round(288 * zoom)), scaling="linear")
    state = read_through(look, np.array([*COLOURS.values()], np.uint8)[inks])
    assert (state.maze, state.level, state.dots_left) == (0, 1, 224)


def test_flashing_ghosts_below_the_pen_are_never_read_as_game_over(artwork):
    state = in_play(1)
    game = state.game
    for time in range(2, 200):
        set_blue_time(game, time)
        if is_flashing(game):
            break
    game.ghosts["edible"] = True
    painter = Painter(artwork)
    reader = Reader("pixels", "arcade")
    for first, second in [(105, 137), *np.random.default_rng(0).integers(76, 149, (300, 2)).tolist()]:
        for ghost, x in zip(game.ghosts[2:], (first, second), strict=True):
            ghost.x, ghost.y, ghost.mode = x, 140, Mode.CHASE
        painter.paint(state.games)  # sprites lag by a frame
        picture = painter.paint(state.games)
        assert (picture[160:168, 72:152] == COLOURS["red"]).all(2).any()
        assert reader.read(picture).lives == 3, (first, second)


def test_a_spare_life_that_goes_as_she_dies_is_no_game_over(artwork):
    state = in_play(1)
    state.game.lives = 2
    painter = Painter(artwork)
    reader = Reader("pixels", "arcade")
    phases = set()
    while state.phase != Phase.INTRO:
        picture = painter.paint(state.games)
        if state.phase == Phase.DYING:
            picture[272:, :112] = 0
        for _ in range(2 if state.phase == Phase.DYING else 1):  # its death is slower than the board's, too
            phases.add(reader.read(picture).phase)
        advance(state.games, state.worlds, LEFT, 1)
    assert Phase.DYING in phases and Phase.OVER not in phases

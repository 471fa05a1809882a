"""What the arcade's picture plainly shows overrules whatever the pixel reader believes."""

from itertools import combinations

import numpy as np
import pytest

from lab.arcade.artwork import artwork_in
from lab.arcade.painter import Painter
from wakka.game.arcade import arcade_world
from wakka.game.direction import DOWN, LEFT, RIGHT, UP, step_x, step_y
from wakka.game.state import Game, Mode, Phase, put_dot, take_dot
from wakka.perception import Reader
from wakka.simulator.arcade.ghosts import RED
from wakka.simulator.arcade.levels import set_blue_time
from wakka.simulator.arcade.rules import frighten
from wakka.simulator.rules import advance, new_game

SETTLING = 12  # frames that the reader sees before its belief is spoilt
MENDING = 10


@pytest.fixture(scope="module")
def artwork(shared):
    return artwork_in(shared / "arcade/pictures")


def belief_of(reader):
    return reader._reader._beliefs[0].game


def kind(ghost):
    """What it looks like, and whether it is in the pen. One that bobs there looks like one that starts to leave."""
    return "eyes" if ghost.mode >= Mode.EYES else "blue" if ghost.edible else "own", ghost.mode not in (0, 1, 2, 5)


def is_clear(game):
    """Whether all are in play, in view, and cover nobody."""
    places = [(int(each.x), int(each.y)) for each in (game.pacman, *game.ghosts)]
    apart = all(max(abs(x - other_x), abs(y - other_y)) >= 14 for (x, y), (other_x, other_y) in combinations(places, 2))
    return game.phase == Phase.PLAY and apart and all(8 <= x <= 216 for x, _ in places)


def clear_view(dice):
    """Returns some frames of a game, in which ghosts may be blue, white, eyes or in the pen."""
    while True:
        state = new_game(arcade_world(), dice.integers(1000, 10**6), level=dice.choice([1, 2, 3, 6, 10, 14, 18]))
        game = state.game
        advance(state.games, state.worlds, dice.integers(4), dice.integers(130, 500))
        if dice.random() < 0.7:
            frighten(game)
            for ghost in game.ghosts:
                if dice.random() < 0.5:
                    ghost.edible = False
                    ghost.mode = Mode.EYES if ghost.mode <= Mode.CHASE and dice.random() < 0.6 else ghost.mode
            advance(state.games, state.worlds, dice.integers(4), dice.integers(1, dice.choice([30, 300])))
        games = Game.zeros(SETTLING + MENDING)
        for frame in range(len(games)):
            advance(state.games, state.worlds, LEFT, 1)
            games[frame] = game
        steady = all(kind(one) == kind(other) for one, other in zip(games[-4].ghosts, game.ghosts, strict=True))
        if steady and all(map(is_clear, games)):
            return games


def misplace(game, ghost, other, dice):
    maze = arcade_world()[0].mazes[game.maze]
    cell = dice.integers(maze.cell_count)
    places = (maze.cell_x[cell], maze.cell_y[cell]), (other.x, other.y), (game.pacman.x, game.pacman.y), (-12, 68)
    ghost.x, ghost.y = places[dice.integers(len(places))]


def swap(game, ghost, other, dice):
    for field in ("x", "y", "heading", "mode", "edible"):
        ghost[field], other[field] = other[field], ghost[field]


def recolour(game, ghost, other, dice):
    ghost.edible = not ghost.edible
    ghost.mode = Mode.CHASE if ghost.mode >= Mode.EYES else ghost.mode
    set_blue_time(game, dice.choice([0, 300]) if not ghost.edible else 300)


def take_for_eyes(game, ghost, other, dice):
    ghost.mode, ghost.edible = dice.choice([Mode.EYES, Mode.ENTERING]), False


def take_for_penned(game, ghost, other, dice):
    ghost.mode = dice.choice([Mode.PEN, Mode.LEAVING])
    if dice.random() < 0.5:
        ghost.x, ghost.y = dice.choice([96, 112, 128]), 116


def turn(game, ghost, other, dice):
    ghost.heading = (ghost.heading + dice.integers(1, 4)) % 4


ERRORS = (misplace, swap, recolour, take_for_eyes, take_for_penned, turn)


def is_taken_for(believed, true):
    """A turn or a step in the pen may be foreseen a frame early or late."""
    near = abs(believed.x - true.x) + abs(believed.y - true.y) <= 2
    at_turn = abs(true.x % 8 - 4) + abs(true.y % 8 - 4) <= 2 or kind(true)[1]
    return near and kind(believed) == kind(true) and (at_turn or believed.heading == true.heading)


@pytest.mark.parametrize("seeds", [range(1000, 1040), pytest.param(range(1040, 1600), marks=pytest.mark.exhaustive)])
def test_from_any_wrong_belief_a_clear_view_puts_each_ghost_right_within_ten_frames(artwork, seeds):
    still_wrong = []
    for seed in seeds:
        dice = np.random.default_rng(seed)
        games, painter = clear_view(dice), Painter(artwork)
        pictures = [painter.paint(games[frame : frame + 1]) for frame in range(len(games))]
        for errors in [*([error] for error in ERRORS), dice.choice(ERRORS, 6)]:
            reader = Reader("pixels", "arcade")
            for picture in pictures[:SETTLING]:
                reader.follow(picture)
            for error in errors:
                one, other = dice.choice(4, 2, replace=False)
                error(belief_of(reader), belief_of(reader).ghosts[one], belief_of(reader).ghosts[other], dice)
            for picture in pictures[SETTLING:]:
                reader.follow(picture)
            believed = belief_of(reader).ghosts
            for index, true in enumerate(games[-2].ghosts):  # sprites are drawn a frame late
                alike = [believed[index]] if kind(true)[0] == "own" else believed  # no picture tells the others apart
                if not any(is_taken_for(ghost, true) for ghost in alike):
                    still_wrong.append((seed, [error.__name__ for error in errors], index))
    assert still_wrong == []


def test_a_ghost_that_was_taken_for_another_while_blue_is_hostile_once_it_shows_its_colour(shared):
    with np.load(shared / "cases/remake-misreads/blue-ghosts-swapped.npz") as case:
        pictures, places, states = case["pictures"], case["ghosts"], case["ghost_states"]
    reader, missed = Reader("pixels", "arcade"), []
    for frame, picture in enumerate(pictures):
        for ghost, place, state in zip(reader.follow(picture).ghosts, places[frame], states[frame], strict=True):
            right = ghost.mode < Mode.EYES and not ghost.edible and np.abs(place - ghost[1:3]).sum() <= 4
            if state.startswith("chase") and not right:
                missed.append((frame, ghost.name))
    assert missed == []


@pytest.mark.parametrize(("way", "x", "y"), [(RIGHT, 60, 36), (LEFT, 160, 36), (DOWN, 28, 76), (UP, 28, 110)])
def test_she_is_not_placed_on_red_when_he_is_just_behind_her(artwork, way, x, y):
    misplaced = []
    for gap in range(3, 12):
        state, painter, reader = new_game(arcade_world()), Painter(artwork), Reader("pixels", "arcade")
        her, red = state.game.pacman, state.game.ghosts[RED]
        state.game.phase = Phase.PLAY
        her.heading = red.heading = red.arcade.turn = way
        for step in range(24):
            her.x, her.y = x + step * step_x(way), y + step * step_y(way)
            behind = max(gap, 14 - step)
            red.x, red.y = her.x - behind * step_x(way), her.y - behind * step_y(way)
            if step == 16:
                belief_of(reader).pacman.x, belief_of(reader).pacman.y = red.x, red.y
            painter.paint(state.games)  # for the next, whose sprites are a frame late
            read = reader.follow(painter.paint(state.games), 1, way)
            if np.abs(np.subtract(read.pacman, state.pacman)).sum() > 1:
                misplaced.append((gap, step, read.pacman, state.pacman))
    assert not misplaced, str(misplaced)


def half_drawn(painter, state, columns, level=None):
    """A picture with dots in only so many columns, from the right, and with this level's row of fruit."""
    shown = state.copy()
    shown.game.level, shown.game.phase = level or state.level, Phase.OVER  # for which there are no sprites
    for cell in np.flatnonzero(state.layout.cell_x < 224 - 8 * columns):
        take_dot(shown.game, cell)
    picture = painter.paint(shown.games)
    picture[160:168, 72:152] = 0
    return picture


@pytest.mark.parametrize(("level", "frames"), [(1, 4), (6, 4), (7, 4), (16, 4), (20, 9), (132, 4)])
def test_the_level_is_counted_while_the_board_draws_the_next_maze(artwork, level, frames):
    state, painter, reader = new_game(arcade_world(), level=level), Painter(artwork), Reader("pixels", "arcade")
    game = state.game
    game.dots[:] = 0
    put_dot(game, state.layout.cell_at[236, 28])
    game.dots_left, game.phase, game.pacman.x, game.pacman.y = 1, Phase.PLAY, 52, 236
    reader.follow(painter.paint(state.games))
    belief_of(reader).level, reader._reader._beliefs[0].level_known = level, True  # as if followed from the start
    while state.level == level:
        read = reader.follow(painter.paint(state.games), 1, LEFT)
        advance(state.games, state.worlds, LEFT, 1)
    for frame in range(frames + 1):
        read = reader.follow(half_drawn(painter, state, 28 * frame // frames, level))
    for _ in range(140):
        read = reader.follow(painter.paint(state.games), 1, LEFT)
        advance(state.games, state.worlds, LEFT, 1)
    assert (read.level, read.phase) == (level + 1, Phase.PLAY)


@pytest.mark.parametrize("first_row", [0, 29])
def test_nor_do_the_level_and_dots_change_while_it_is_drawn_after_a_death(artwork, first_row):
    state, painter, reader = new_game(arcade_world(), level=8), Painter(artwork), Reader("pixels", "arcade")
    for cell in np.flatnonzero((state.layout.cell_y < 8 * first_row) | (state.layout.cell_x > 120)):
        take_dot(state.game, cell)
    while state.lives == 3:
        before = reader.read(painter.paint(state.games))
        advance(state.games, state.worlds, UP, 1)
    for columns in (0, 0, 0, 0, 16, 20, 24, 28):
        read = reader.follow(half_drawn(painter, state, columns))
        assert (read.level, read.phase, read.dots) == (before.level, Phase.DYING, before.dots)

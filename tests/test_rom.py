"""The mazes and the RAM reader, against the real ROM."""

import random
from collections import Counter

import numpy as np
import pytest

from wakka.bridge.ale import ACTIONS, load_rom
from wakka.game.atari import atari_world
from wakka.game.direction import Direction
from wakka.game.state import Mode, Phase
from wakka.perception import Reader
from wakka.perception.atari import ram
from wakka.play import Player
from wakka.play.recordings import load_actions
from wakka.simulator.atari.ghosts import call_off_chase

FLOOR, BLUE_GHOST = (0, 28, 136), (66, 114, 194)
GHOST_COLOURS = {"orange": (180, 122, 48), "cyan": (84, 184, 153), "pink": (198, 89, 179), "red": (200, 72, 72)}


def check_against_screen(state, before, screen):
    """Dots are drawn where the reader has them, and each hostile ghost's colour shows only where it has the ghost."""
    maze = state.layout
    if state.dots_left == before.dots_left:
        dots, actors = set(state.dots), [state.pacman, state.fruit or (0, 0), *((g.x, g.y) for g in state.ghosts)]
        for x, y in zip(maze.cell_x[: maze.cell_count].tolist(), maze.cell_y.tolist(), strict=False):
            if y not in (14, 146) and all(abs(y - b) > 10 or 10 < abs(x - a) < 140 for a, b in actors):
                assert (tuple(screen[y + 5, x - 9]) != FLOOR) == ((x, y) in dots)
    ghosts = {ghost.name: ghost for ghost in before.ghosts}
    for name, colour in GHOST_COLOURS.items():
        rows, columns = np.nonzero((screen[:172] == colour).all(2))
        if len(rows):
            assert not ghosts[name].edible
            assert abs(rows.min() - (ghosts[name].y + 1)) <= 2
            body = ghosts[name].mode < Mode.EYES and 20 < ghosts[name].x < 160
            assert not body or abs(columns.min() - (ghosts[name].x - 12)) <= 2
    if (screen[:172] == BLUE_GHOST).all(2).any():
        assert any(ghost.edible for ghost in before.ghosts)


def follow(ale, next_action):
    """Yields each frame's state, having checked it against what ALE itself reports and draws."""
    reader, rewards = Reader("ram"), 0
    before = reader.read(ale.getRAM())
    while not ale.game_over() and (action := next_action()) is not None:
        rewards += ale.act(action)
        state = reader.read(ale.getRAM())
        assert state.lives == ale.lives()
        assert state.score == rewards - (rewards >= 10_000)  # ALE counts the bonus-life flag as a point
        if ale.getFrameNumber() % 97 == 0 and state.phase == before.phase == Phase.PLAY:
            assert state.dots_left == len(state.dots) + len(state.pills)
            if state.game.blue_ticks <= before.game.blue_ticks:
                check_against_screen(state, before, ale.getScreenRGB())
        yield state
        before = state


@pytest.fixture(scope="module")
def long_game(fixtures):
    """The emulator's state and the reader's at the start of each level, and the reader's at the end."""
    recording = load_actions(fixtures / "21-levels.json")
    ale, actions, starts, modes = recording.start(), recording.frames(), {}, set()
    for state in follow(ale, lambda: next(actions, None)):
        if state.level not in starts and state.phase == Phase.PLAY:
            starts[state.level] = ale.cloneState(), state
        if ale.getFrameNumber() % 16 == 0:
            modes.update(ghost.mode for ghost in state.ghosts)
    assert modes == set(Mode)
    return starts, state


@pytest.mark.long
def test_reader_follows_21_levels(long_game):
    starts, last = long_game
    assert (last.score, last.levels_cleared) == (133_880, 21)
    assert [state.maze for _, state in starts.values()] == [0, 0, 1, 1, 2, 2, 3, 3] + [2, 3] * 7
    assert [starts[level][1].dots_left for level in (1, 3, 5, 7)] == [154, 150, 158, 154]


@pytest.mark.parametrize(("mode", "names"), [(0, 4), (1, 1), (2, 2), (3, 3)])
def test_reader_follows_each_mode_to_game_over(mode, names):
    ale, dice = load_rom(1000, mode=mode), random.Random(mode)
    states = list(follow(ale, lambda: dice.choice(ACTIONS[:4])))
    assert [ghost.name for ghost in states[-1].ghosts] == ["orange", "cyan", "pink", "red"][:names]
    assert {state.phase for state in states} >= {Phase.INTRO, Phase.PLAY, Phase.DYING}
    assert (states[-1].phase, states[-1].lives) == (Phase.OVER, 0)


@pytest.mark.parametrize("level", [1, 9])
@pytest.mark.long
def test_score_rolls_over(long_game, level):
    ale, player = load_rom(), Player("influence")
    ale.restoreState(long_game[0][level][0])
    for address, value in zip((120, 121, 122), (0x51, 0x99, 0x99), strict=True):
        ale.setRAM(address, value)
    reader = Reader("ram")
    first = state = reader.read(ale.getRAM())
    assert first.score == 999_950
    while state.dots_left > first.dots_left - 8:
        ale.act(player.act(ale.getRAM()))
        state = reader.read(ale.getRAM())
    assert state.score == 1_000_030


def test_a_reader_takes_a_new_game_for_no_roll_over():
    ale, reader = load_rom(), Reader("ram")
    fresh = ale.getRAM()
    ale.setRAM(122, 0x70)
    assert reader.read(ale.getRAM()).score == 700_000
    assert reader.read(fresh).score == 0


def put_her(ale, x, y):
    ale.setRAM(ram.PACMAN_X, x)
    ale.setRAM(ram.PACMAN_Y, y)


def pen_ghosts(ale):
    for ghost in range(4):
        for address, value in ((ram.GHOST_STATE, 0x73), (ram.GHOST_X, 82), (ram.GHOST_Y, 70)):
            ale.setRAM(address + ghost, value)


def chase_on_the_rom(saved, spells_to_come):
    """The reader's state at each frame of it. Ghosts are held where they are, far from her."""
    ale, reader, states = load_rom(sticky=0), Reader("ram"), []
    ale.restoreState(saved)
    ale.setRAM(ram.WADING, 15)  # its low bits say who is chasing
    ale.setRAM(ram.LATE, 128 + spells_to_come)
    while not states or ale.getRAM()[ram.LATE] >= 128:
        for ghost in range(4):
            for address, value in ((ram.GHOST_STATE, 0x51), (ram.GHOST_X, 36), (ram.GHOST_Y, 2)):
                ale.setRAM(address + ghost, value)
        states.append(reader.read(ale.getRAM()))
        ale.act(0)
    return states


@pytest.mark.parametrize("level", [1, 3, 5, 7])
@pytest.mark.long
def test_a_chase_lasts_as_long_as_the_roms_and_its_end_is_not_read(long_game, level):
    chases = [chase_on_the_rom(long_game[0][level][0], spells) for spells in range(8)]
    assert all(chase[0].games == chases[0][0].games for chase in chases)
    assert [chase[-1].game.atari.spells for chase in chases] == list(range(8))
    lengths = Counter()
    for seed in range(200):
        game = chases[0][0].copy().game
        first, game.dice = int(game.clock), seed
        while game.ghosts[0].mode == Mode.CHASE:
            game.clock += 1
            call_off_chase(game)
        lengths[game.clock - first] += 1
    assert sorted(lengths) == [len(chase) for chase in chases]
    assert list(lengths.values()) == pytest.approx([25] * 8, abs=15)


@pytest.mark.parametrize("level", [1, 3, 5, 7])
@pytest.mark.long
def test_every_wall_is_the_roms(long_game, level):
    saved, state = long_game[0][level]
    ale, maze = load_rom(sticky=0), state.layout
    for cell in range(maze.cell_count):
        x, y = int(maze.cell_x[cell]), int(maze.cell_y[cell])
        for way in range(4):
            ale.restoreState(saved)
            pen_ghosts(ale)
            put_her(ale, x, y)
            ale.setRAM(ram.PACMAN_STATE, way ^ 1)  # across the way to be tried: the ROM looks for walls as she turns
            for _ in range(2):
                ale.act(ACTIONS[way])
            moved = ale.getRAM()[ram.PACMAN_X] != x if way & 1 else ale.getRAM()[ram.PACMAN_Y] != y
            assert moved == (maze.neighbour[cell, way] >= 0), (x, y, Direction(way))


@pytest.mark.parametrize(
    ("start", "way", "goal"),
    [
        ((18, 158), Direction.RIGHT, (158, 158)),
        ((66, 26), Direction.DOWN, (66, 98)),
        ((26, 50), Direction.LEFT, (150, 50)),
    ],
    ids=["across", "down", "tunnel"],
)
@pytest.mark.long
def test_travel_times_are_the_roms(long_game, start, way, goal):
    ale, maze = load_rom(sticky=0), atari_world()[0].mazes[0]
    ale.restoreState(long_game[0][1][0])
    for address in range(ram.DOTS, ram.DOTS + 42):
        ale.setRAM(address, 0)
    put_her(ale, *start)
    frames = 0
    while abs(int(ale.getRAM()[ram.PACMAN_X]) - goal[0]) + abs(int(ale.getRAM()[ram.PACMAN_Y]) - goal[1]) > 1:
        pen_ghosts(ale)
        ale.act(ACTIONS[way])
        frames += 1
        assert frames < 300
    assert frames == pytest.approx(maze.travel[maze.cell_at[start[::-1]], maze.cell_at[goal[::-1]]], abs=2.5)

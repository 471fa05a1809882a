"""From power-on to game over on the stand-in board, in real MAME."""

from contextlib import closing
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np
import pytest
import stand_in
from desktop import needs
from stand_in import DEATH, LEVEL_END, PUBLISHED, QUICK, FruitEaten, Glitch

from lab.arcade.painter import scheme_of
from wakka.agents import Direction
from wakka.bridge.mame import open_lock_step
from wakka.game.state import Phase
from wakka.perception import Reader
from wakka.perception.arcade.screen import COLOURS, dot_places, walls
from wakka.play.emulators.mame import Mame
from wakka.play.loop import play_game
from wakka.play.setup import Setup
from wakka.simulator.arcade.levels import pause_left

pytestmark = [pytest.mark.long, needs("mame")]

BRISK = replace(QUICK, ready=20, drawing=5, play=30, dying=10, flashing=40, intermission=20, game_over=20)


def byte(ram, address):
    return int(ram[address - 0x4000])


def start(rom, seed):
    """The state and the memory with which play begins."""
    with closing(Mame(Setup("arcade", rom=rom))) as mame:
        mame.start(seed)
        return mame.state, mame.observe()


def played(folder, ritual):
    rom = stand_in.write_rom_set(folder, ritual)
    return play_game(Setup("arcade", 5000, agent="test_board_ritual:Still", emulator="mame", rom=rom), 0)


class Still:
    def decide(self, state):
        return Direction.NONE


def test_the_stand_in_tests_its_memory_as_the_listing_says_and_no_game_is_read_in_that(tmp_path):
    stand_in.write_rom_set(tmp_path, PUBLISHED)
    reader = Reader("ram", "arcade")
    in_game = []
    in_attract_mode = []
    with open_lock_step("arcade", tmp_path, range(0x4000, 0x5000)) as mame:
        for frame in range(1, 240):
            mame.step()
            assert reader.read(mame.ram).phase == Phase.OVER
            if byte(mame.ram, 0x4E00) == 3 and byte(mame.ram, 0x4E14):
                in_game.append(frame)
            if byte(mame.ram, 0x4E00) == byte(mame.ram, 0x4D00) == 1:
                in_attract_mode.append(frame)
    assert np.mean(in_game) == pytest.approx(45, abs=10) and np.mean(in_attract_mode) == pytest.approx(50, abs=10)


@pytest.mark.parametrize("seeds", [range(3), pytest.param(range(3, 50), marks=pytest.mark.exhaustive)])
def test_every_seed_starts_with_one_coin_before_her_first_move(tmp_path, seeds):
    rom = stand_in.write_rom_set(tmp_path, PUBLISHED)
    moments = set()
    for seed in seeds:
        state, ram = start(rom, seed)
        assert (state.phase, state.lives, state.score) == (Phase.INTRO, 3, 0)
        assert (byte(ram, stand_in.COINS), byte(ram, stand_in.BLUE_MAZE)) == (1, 0)
        moments.add(byte(ram, stand_in.STARTED_AT))
    assert len(moments) > 0.7 * len(seeds)


@pytest.mark.parametrize(
    "difference",
    [
        {"masks": (0xF0, 0x0F), "last_seed": 0x33},
        {"masks": (0xFF,), "ram_test_pass": 20},
        {"ram_test_pass": 16},
        {"red_on_marquee": 0},
        {"coin_press": 10},
        {"coins_a_credit": 2},
        {"start_press": 15, "before_start": 300},
        {"starting": 500},
        {"lives": 1},
        {"lives": 5},
    ],
    ids=str,
)
def test_a_board_on_which_the_listing_is_wrong_starts_too(tmp_path, difference):
    ritual = replace(PUBLISHED, **difference)
    state, ram = start(stand_in.write_rom_set(tmp_path, ritual), seed=1)
    assert (state.phase, state.lives, byte(ram, stand_in.MODE)) == (Phase.INTRO, ritual.lives, 3)


@pytest.mark.parametrize("level_lag", [0, 1, 5])
def test_each_level_has_its_own_account_through_deaths_and_an_intermission(tmp_path, level_lag):
    outcome = played(tmp_path, replace(BRISK, plot=(LEVEL_END, DEATH, LEVEL_END, LEVEL_END), level_lag=level_lag))
    assert (outcome.levels, outcome.ending) == (3, "game over")
    assert [(account.level, account.deaths) for account in outcome.accounts] == [(1, 0), (2, 1), (3, 0), (4, 2)]


def each_frame(folder, ritual, frames):
    """The memory after each, and the state that is read from it."""
    with closing(Mame(Setup("arcade", rom=stand_in.write_rom_set(folder, ritual)))) as mame:
        mame.start(0)
        return [mame.hold(Direction.NONE) or (mame.observe(), mame.state.copy()) for _ in range(frames)]


def test_ready_ends_on_the_boards_clock_and_just_when_it_is_expected_to(tmp_path):
    frames = each_frame(tmp_path, replace(BRISK, ready=120, play=31, dying=12, lives=5), 800)
    states = [state for _, state in frames]
    lengths = [len(list(run)) for phase, run in groupby(state.phase for state in states) if phase == Phase.INTRO]
    assert len(lengths) == 5 and all(115 <= length < 120 for length in lengths[1:])
    ends = [last for last, state in pairwise(states[150:]) if (last.phase, state.phase) == (Phase.INTRO, Phase.PLAY)]
    assert [pause_left(state.game) for state in ends] == [1] * 4


def picture_of(ram, level):
    """The maze as far as it has been drawn, in our own description of its walls. The stand-in has no artwork."""
    scheme, tiles = scheme_of(level), np.zeros((36, 28), np.uint8)
    tiles[3:34] = ram[0x3A1 - 32 * np.arange(28) + np.arange(31)[:, None]]
    drawn = np.isin(tiles, (0x10, 0x14)).repeat(8, 0).repeat(8, 1)
    built = (tiles == stand_in.WALL_TILE).any(0).repeat(8)
    inks = scheme.wall * walls()[scheme.maze] * built + scheme.dots * dot_places()[scheme.maze] * drawn
    return np.array([*COLOURS.values()], np.uint8)[inks]


@pytest.mark.parametrize(("level", "drawing"), [(6, 5), (14, 5), (14, 14)])
def test_the_pixel_reader_counts_the_level_while_the_maze_is_drawn_over_several_frames(tmp_path, level, drawing):
    frames = each_frame(tmp_path, replace(BRISK, first_level=level, plot=(LEVEL_END,), drawing=drawing), 130)
    frames = frames[[state.phase for _, state in frames].index(Phase.LEVEL_CHANGE) :]
    reader = Reader("pixels", "arcade")
    levels = [reader.follow(picture_of(ram, level)).level for ram, _ in frames]
    dots = {int(np.isin(ram[:0x400], (0x10, 0x14)).sum()) for ram, _ in frames}
    assert len([count for count in dots if 20 < count < 220]) >= 2
    assert (levels[0], levels[-1], frames[-1][1].level) == (level, level + 1, level + 1)


@pytest.mark.parametrize("scored_after", [0, 1])
def test_a_pear_on_level_9_is_booked_as_fruit(tmp_path, scored_after):
    outcome = played(tmp_path, replace(BRISK, first_level=9, plot=(FruitEaten(2000, scored_after),)))
    assert [(account.fruit, account.ghosts) for account in outcome.accounts] == [(2000, 0)]


def test_no_single_frame_ends_a_game_or_changes_the_level(tmp_path):
    wrong = {stand_in.MODE: 1, stand_in.LIVES: 0, stand_in.GAME_STATE: 7, stand_in.LEVEL: 4}
    outcome = played(tmp_path, replace(BRISK, plot=tuple(Glitch(*each) for each in wrong.items())))
    assert outcome.levels == 0 and [(account.level, account.deaths) for account in outcome.accounts] == [(1, 3)]

"""`Reader("pixels")` against the RAM of the real ROM."""

import json
from itertools import islice, pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from ale_py import Action
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from lab.pixel_accuracy import compare
from lab.program import LAB
from wakka.bridge.ale import ACTIONS, load_rom, stick_of
from wakka.cli.app import build
from wakka.game.errors import InputError
from wakka.game.state import Game, Mode, Phase
from wakka.perception import Reader
from wakka.perception.atari import palette
from wakka.perception.atari.pixels.belief import Observation
from wakka.perception.atari.pixels.scanner import Scanner
from wakka.perception.atari.ram import DOTS_EATEN, LIVES, SCORE
from wakka.play.recordings import load_actions

TARGETS = {"pacman_within_2": 0.995, "ghost_within_3": 0.97, "edible": 0.98, "dots_left_within_1": 0.99, "score": 0.99}
BLACK = np.zeros((210, 160, 3), np.uint8)


def shoot(ale, actions):
    """Each frame, with its joystick and its true state, until the actions or the game end."""
    ram, shots = Reader("ram"), []
    for action in actions:
        ale.act(action)
        state = ram.read(ale.getRAM())
        shots.append(SimpleNamespace(frame=ale.getScreenRGB(), stick=stick_of(action), state=state))
        if ale.game_over():
            break
    return shots


def random_actions(seed):
    return np.random.default_rng(seed).choice([2, 3, 4, 5], 600).repeat(12).tolist()


def judge(shots, frames=1, steer=False, reader=None):
    reader = reader or Reader("pixels")
    believed, true = Game.zeros(len(shots)), Game.zeros(len(shots))
    for index, shot in enumerate(shots):
        believed[index] = reader.follow(shot.frame, frames, shot.stick if steer else None).game
        true[index] = shot.state.game
    return compare(believed, true)


def short_of(shares, targets):
    return {name: shares[name] for name, target in targets.items() if shares[name] < target}


@pytest.fixture(scope="module")
def film(fixtures):
    """Pills, eaten ghosts, fruit and tunnels."""
    recording = load_actions(fixtures / "21-levels.json")
    return shoot(recording.start(), islice(recording.frames(), 3000))


@pytest.fixture(scope="module")
def lost_game():
    return shoot(load_rom(1000), random_actions(1))


def test_the_targets_are_met_without_the_joystick(film):
    assert not short_of(judge(film), TARGETS)


def test_hidden_fields_are_inferred(film):
    exact = ("pacman_exact", "pacman_heading", "chewing", "clock", "dots_exact", "blue_ticks", "ghosts_eaten")
    targets = dict.fromkeys((*exact, "phase", "wait", "ghost_exact", "fruit_present"), 0.99)
    targets |= {"ghost_heading": 0.97, "ghost_mode": 0.9, "ghost_plan": 0.7, "ghost_plan_among_guesses": 0.97}
    assert not short_of(judge(film, steer=True), targets)


@pytest.mark.parametrize("first", range(4))
def test_frame_skip(film, first):
    shares = judge(film[first::4], frames=4, steer=True)
    assert not short_of(shares, TARGETS | {"pacman_within_2": 0.98})


@pytest.mark.parametrize("first", range(4))
def test_with_frame_skip_some_guess_has_each_ghost_that_the_first_misplaces(film, first):
    reader = Reader("pixels")
    misses = []  # by step and ghost, for each guess
    for shot in film[first::4]:
        guessed = np.asarray(reader.follow(shot.frame, 4, shot.stick).games)["ghosts"]
        true = np.asarray(shot.state.games)["ghosts"][0]
        if shot.state.phase == Phase.PLAY and not shot.state.game.blue_ticks:
            misses += list((abs(guessed["x"] - true["x"]) + abs(guessed["y"] - true["y"]) > 4).T)
    by_first, by_all = np.sum([(each[0], each.all()) for each in misses], axis=0)
    assert by_all <= by_first / 4 < len(misses) / 100


@pytest.mark.parametrize("first", range(4))
def test_with_frame_skip_each_catch_counts_once_and_pauses_the_game(film, first):
    shares = judge(film[first::4], frames=4, steer=True)
    assert not short_of(shares, dict.fromkeys(("ghosts_eaten", "blue_ticks", "phase"), 0.995))


def test_dropped_and_repeated_frames(film):
    picks = np.random.default_rng(0).choice(4, 2500, p=[0.1, 0.75, 0.1, 0.05]).cumsum()
    assert not short_of(judge([film[pick] for pick in picks], steer=True), TARGETS | {"clock": 0.85})


@pytest.mark.parametrize("start", [700, 1000, 1500, 2301])
def test_joining_a_game(film, start):
    reader = Reader("pixels")
    judge(film[start : start + 40], reader=reader)
    assert not short_of(judge(film[start + 40 : start + 400], reader=reader), TARGETS | {"clock": 0.99})


def trailed(frame, last, _):
    return np.where((frame == palette.BACKGROUND).all(axis=2, keepdims=True), last, frame)


def torn(frame, last, rng):
    row = rng.integers(600)
    return np.concatenate([frame[:row], last[row:]])


def speckled(frame, _, rng):
    frame = frame.copy()
    frame[rng.integers(210, size=150), rng.integers(160, size=150)] = rng.choice(palette.PALETTE, 150)
    frame[rng.integers(172, size=12), :8] = palette.BLACK
    return frame


def shifted(frame, *_):
    return np.roll(frame, (1, -1), (0, 1))


@pytest.mark.parametrize("spoil", [trailed, torn, speckled, shifted])
def test_imperfect_frames(film, spoil):
    rng = np.random.default_rng(0)
    shots = [
        SimpleNamespace(**vars(shot) | {"frame": spoil(shot.frame, last.frame, rng)})
        for last, shot in pairwise(film[200:1000])
    ]
    assert not short_of(judge(shots, steer=True), dict.fromkeys(TARGETS, 0.96) | {"phase": 0.95})


def test_deaths_game_over_and_the_next_game(lost_game):
    reader = Reader("pixels")
    for _ in range(2):
        shares = judge(lost_game, reader=reader)
        assert not short_of(shares, TARGETS | {"lives": 1, "level": 1, "phase": 0.99})
        state = reader.follow(lost_game[-1].frame, 0)
        assert (state.phase, state.lives) == (Phase.OVER, 0)


def test_a_black_screen_ends_the_last_life(lost_game):
    reader = Reader("pixels")
    judge(lost_game[:-3], reader=reader)
    assert reader.read(BLACK).phase == Phase.OVER


@pytest.mark.parametrize("mode", [1, 2, 3])
def test_modes_with_fewer_ghosts(mode):
    shares = judge(shoot(load_rom(1000, mode=mode), random_actions(mode)[:700]))
    assert not short_of(shares, TARGETS | {"ghost_count": 1})


def test_every_maze_and_level_change():
    ale, reader = load_rom(1000), Reader("pixels")
    for level in range(1, 10):
        while (state := Reader("ram").read(ale.getRAM())).phase != Phase.PLAY or state.level < min(level, 8):
            ale.act(Action.NOOP)
            seen = reader.read(ale.getScreenRGB())
        assert (seen.level, seen.maze, seen.dots_left) == (level, state.maze, state.dots_left)
        assert (seen.dots, seen.pills, seen.game.fruit.kind) == (state.dots, state.pills, state.game.fruit.kind)
        # The dots stay on screen, so only the flashing walls and the fresh start tell of the new level.
        ale.setRAM(DOTS_EATEN, int(state.layout.dot_count) - 1)
        for address in range(59, 101):
            if not 83 <= address <= 85:  # her own row
                ale.setRAM(address, 0)
        while Reader("ram").read(ale.getRAM()).phase == Phase.PLAY:
            ale.act(Action.NOOP)
            reader.read(ale.getScreenRGB())


def test_the_score_rolls_over():
    ale = load_rom(1000)
    for address, digits in enumerate((0x81, 0x99, 0x99), SCORE):
        ale.setRAM(address, digits)
    ale.setRAM(LIVES, 3)
    reader, shots = Reader("pixels"), shoot(ale, [Action.LEFT] * 330)
    last = [reader.read(shot.frame) for shot in shots][-1]
    assert (last.score, last.lives) == (1_000_000 + shots[-1].state.score % 1_000_000, 4)


def test_frames_without_a_maze_leave_the_state_alone(film):
    reader = Reader("pixels")
    assert reader.read(BLACK).lives == 3 and not reader.sees_maze
    before = [reader.read(shot.frame) for shot in film[600:640]][-1].as_dict()
    noise = np.random.default_rng(0).integers(256, size=BLACK.shape, dtype=np.uint8)
    for frame in (BLACK, noise, BLACK + np.uint8(palette.BACKGROUND), BLACK + np.uint8(palette.WALLS[0])):
        assert reader.read(frame).as_dict() == before and not reader.sees_maze
    assert not short_of(judge(film[644:700], reader=reader), {"pacman_within_2": 1, "score": 1})
    assert reader.sees_maze


@given(seed=st.integers(0, 2**32))
def test_any_jumble_of_frames_gives_a_legal_state(film, seed):
    rng, reader = np.random.default_rng(seed), Reader("pixels")
    for index in rng.choice([1, 1, 1, 1, 9, -5, 700], 30).cumsum() + rng.integers(len(film)):
        frame = film[index % len(film)].frame.copy()
        for _ in range(rng.integers(4)):  # a patch of some other frame, sprites and all, in the wrong place
            top, other = rng.integers(190, size=2)
            frame[top : top + 14] = np.roll(
                film[rng.integers(len(film))].frame[other : other + 14], rng.integers(160), 1
            )
        state = reader.follow(frame, rng.integers(6), rng.integers(9))
        assert state.exits and state.dots_left == len(state.dots) + len(state.pills)
        for ghost in state.ghosts:
            assert state.layout.exits[ghost.y, ghost.x] or (82 <= ghost.x <= 94 and 50 < ghost.y <= 80)
            assert ghost.mode in Mode


@pytest.mark.parametrize("frame", [BLACK[..., 0], BLACK[:84, :84], BLACK / 255, np.zeros(128, np.uint8)])
def test_preprocessed_frames_are_refused(frame):
    with pytest.raises(InputError, match="getScreenRGB"):
        Reader("pixels").read(frame)


def test_the_command_reports_accuracy(fixtures):
    arguments = ["accuracy", str(fixtures / "21-levels.json"), "--json", "--max-frames"]
    report = json.loads(CliRunner().invoke(build(program=LAB), [*arguments, "1500"]).stdout)
    assert report["frames"] == 1500 and not short_of(report, TARGETS)
    too_short = CliRunner().invoke(build(program=LAB), [*arguments, "100"])
    assert isinstance(too_short.exception, InputError)


def test_a_scanner_sees_in_each_frame_what_a_new_one_would():
    """It looks again only at pixels that have changed."""
    ale, scanner, dice = load_rom(1000), Scanner(), np.random.default_rng(0)
    for step in range(60):
        for _ in range(11):
            ale.act(ACTIONS[step // 4 % 4])
        frame = ale.getScreenRGB()
        frame[tuple(dice.integers(frame.shape, size=(40, 3)).T)] ^= 128
        frame.flags.writeable = step % 2 == 0
        scanner.scan(frame if step % 7 else ~frame)
        scanner._seen = Observation.zeros()  # a sprite that isn't seen keeps its last place
        assert scanner.scan(frame).tobytes() == Scanner().scan(frame).tobytes()

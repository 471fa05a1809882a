"""The sharp measure: a whole game's score, estimated from four simulated levels without the luck of the fruit."""

from dataclasses import replace

from ..game.errors import InputError
from ..game.platforms import ATARI
from ..game.points import FRUIT_POINTS, FRUITS_A_LEVEL
from ..simulator.atari.rules import BANANA, LATE_LEVEL, start_level
from ..simulator.rules import new_game
from .emulators.simulator import Simulator
from .loop import Match
from .outcome import Ending, Outcome
from .referee import LevelAccount
from .setup import SIMULATOR, Setup

EARLY_LEVELS, LATE_LEVELS = LATE_LEVEL - 1, 3  # for each early level, a game has about three late ones
EARLY_FRUIT = FRUITS_A_LEVEL * FRUIT_POINTS.mean()
LATE_FRUIT = FRUITS_A_LEVEL * (FRUIT_POINTS.sum() + FRUIT_POINTS[BANANA]) / (len(FRUIT_POINTS) + 1)
LEVEL_FRAMES = 20_000  # after which a level is given up
KEPT_AFTER_DEATH = 0.95  # of the estimate. So few levels can't tell when her lives would run out


def sharpened(setup: Setup) -> Setup:
    if setup.game != ATARI.name or setup.source != "ram" or setup.mode or not setup.max_frames:
        raise InputError(
            "--sharp needs the 2600's usual game and a frame limit. Drop --game, --source, --mode or --max-frames 0."
        )
    return replace(setup, sharp=True, emulator=SIMULATOR)


def sharp_game(setup: Setup, seed: int) -> Outcome:
    """Its score is the estimate. The rest tells of the levels that were played."""
    levels = [1 + seed % EARLY_LEVELS, *(LATE_LEVEL + (seed + count) % 2 for count in range(LATE_LEVELS))]
    accounts = [_play_level(setup, level, len(levels) * seed + count) for count, level in enumerate(levels)]
    frames, cleared = sum(each.frames for each in accounts), sum(each.dots == each.most_dots for each in accounts)
    return Outcome(seed, estimated_score(accounts, setup.max_frames), frames, cleared, Ending.FRAME_LIMIT, accounts)


def estimated_score(accounts: list[LevelAccount], frames: int) -> int:
    """The first level stands for all the early ones, and the others give the rate for the rest of the frames."""
    early, *late = accounts
    early_frames = min(EARLY_LEVELS * early.frames, frames)
    early_rate = _points(early, EARLY_FRUIT) / early.frames
    late_rate = sum(_points(each, LATE_FRUIT) for each in late) / sum(each.frames for each in late)
    score = early_rate * early_frames + late_rate * (frames - early_frames)
    return round(score * KEPT_AFTER_DEATH ** sum(each.deaths for each in accounts))


def _points(account: LevelAccount, usual_fruit: float) -> float:
    """As if it had offered the usual fruit. Any that she missed still costs what it was worth."""
    return account.dots + account.ghosts + account.fruit - account.most_fruit + usual_fruit


def _play_level(setup: Setup, level: int, seed: int) -> LevelAccount:
    setup = replace(setup, emulator=SIMULATOR, max_frames=LEVEL_FRAMES)
    simulator = Simulator(setup)
    state = new_game(simulator.worlds, seed)
    start_level(state.game, simulator.worlds[0], level)
    simulator.resume(state)
    match = Match(setup, seed, simulator, setup.player())
    while state.level == level and not match.ending():
        match.step()
    return match.outcome().accounts[0]

"""Tests calibration, reading and play in generated windows, called looks: `python -m lab.calibration --help`."""

import json
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import typer

from wakka.bridge.ale import load_rom
from wakka.calibration.finder import find_maze
from wakka.calibration.profile import learn_profile
from wakka.game.state import Game, Phase
from wakka.perception import Reader
from wakka.perception.rectifier import Pixels
from wakka.play import Player
from wakka.play.recordings import Recording, load_actions

from .arcade import accuracy
from .arcade.artwork import artwork_in
from .arcade.traces import read_trace
from .looks import Look
from .pixel_accuracy import compare

FIRST_SEED = 2000  # the looks of lower seeds were used in development
SPAN = 36_000  # frames of a recording to draw on: eight levels, and so all four mazes
JOINING = 60  # frames that a reader is given to pick up a game in progress
CLAIMS = ("pacman_within_2", "ghost_within_3", "edible", "dots_left_within_1", "score")

Step = tuple[Pixels, Pixels]  # a frame and the RAM


class Screen:
    """A window that shows frames in one look and rectifies them again, once calibrated on the frame `first`."""

    def __init__(self, look: Look, first: Pixels) -> None:
        screenshot = look.screenshot(first)
        self._look = look
        self._before = None
        self.rectifier = learn_profile(screenshot, find_maze(screenshot)).rectifier()
        self.seconds = 0.0  # of CPU time, spent rectifying

    def show(self, frame: Pixels) -> Pixels:
        left, top, width, height = self.rectifier.region
        left, top = max(left - self._look.corner[0], 0), max(top - self._look.corner[1], 0)
        window = self._look.window(frame, self._before)
        self._before = frame
        grab = cv2.cvtColor(window[top : top + height, left : left + width], cv2.COLOR_RGB2BGRA)
        began = time.process_time()
        frame = self.rectifier.frame(grab)
        self.seconds += time.process_time() - began
        return frame


def find_box(look: Look, frame: Pixels) -> tuple[float, float]:
    """Return the worst edge's error in pixels, and the CPU seconds that calibrating took."""
    screenshot = look.screenshot(frame)
    began = time.process_time()
    profile = learn_profile(screenshot, find_maze(screenshot))
    return float(abs(np.subtract(profile.box, look.box)).max()), time.process_time() - began


def read_through(screen: Screen | None, steps: list[Step]) -> dict[str, float]:
    """Return the pixel reader's accuracy against RAM. With no screen, it reads ALE's own frames."""
    pixels = Reader("pixels")
    ram = Reader("ram")
    believed = Game.zeros(len(steps) - JOINING)
    true = Game.zeros(len(steps) - JOINING)
    for index, (frame, memory) in enumerate(steps, -JOINING):
        seen = pixels.follow(screen.show(frame) if screen else frame)
        known = ram.follow(memory)
        if index >= 0:
            believed[index] = seen.game
            true[index] = known.game
    shares = compare(believed, true)
    return {claim: shares[claim] for claim in CLAIMS}


def play_through(look: Look | None, seed: int, frames: int) -> int:
    ale = load_rom(seed)
    player = Player("influence", "pixels")
    referee = Reader("ram")
    ale.act(0)
    screen = Screen(look, ale.getScreenRGB()) if look else None
    while not ale.game_over() and ale.getFrameNumber() < frames:
        ale.act(player.act(screen.show(ale.getScreenRGB()) if screen else ale.getScreenRGB()))
    return referee.read(ale.getRAM()).score


def _stretches(recording: Recording, count: int, length: int) -> Iterator[list[Step]]:
    """Yield `count` stretches of `length` frames, evenly spaced through the recording."""
    ale = recording.start()
    actions = recording.frames()
    spacing = min(SPAN, recording.frame_count) // count
    for _ in range(count):
        for action in islice(actions, max(spacing - length, 0)):
            ale.act(action)
        steps = []
        for action in islice(actions, length):
            ale.act(action)
            steps.append((ale.getScreenRGB(), ale.getRAM()))
        yield steps


app = typer.Typer(add_completion=False)


@app.command()
def boxes(recording: Path, looks: int = 300, first_seed: int = FIRST_SEED) -> None:
    """Calibrate on one screenshot in each look. It is an error if a maze isn't found."""
    stretches = enumerate(_stretches(load_actions(recording), looks, 1), first_seed)
    errors, seconds = np.transpose([find_box(Look.random(seed), steps[0][0]) for seed, steps in stretches])
    _print({"error_pixels": _spread(errors), "cpu_seconds": _spread(seconds)})


@app.command()
def reading(recording: Path, looks: int = 24, frames: int = 900) -> None:
    """Calibrate on the recording's first frame, and then read a later stretch, usually in another maze."""
    source = load_actions(recording)
    shares = []
    plain = []
    costs = []
    first = source.start()
    first.act(0)
    for seed, steps in enumerate(_stretches(source, looks, frames), FIRST_SEED):
        screen = Screen(Look.random(seed), first.getScreenRGB())
        shares.append(list(read_through(screen, steps).values()))
        plain.append(list(read_through(None, steps).values()))
        costs.append(1000 * screen.seconds / len(steps))
    columns = {"ale": np.mean(plain, 0), "mean": np.mean(shares, 0), "worst": np.min(shares, 0)}
    table = {name: dict(zip(CLAIMS, column.round(4).tolist(), strict=True)) for name, column in columns.items()}
    _print({**table, "rectify_ms": _spread(np.array(costs))})


@app.command()
def play(looks: int = 12, frames: int = 3000) -> None:
    """Play one game in each look, and the same seed on ALE's own frames."""
    seeds = range(FIRST_SEED, FIRST_SEED + looks)
    scores = {
        "ale": [play_through(None, seed, frames) for seed in seeds],
        "looks": [play_through(Look.random(seed), seed, frames) for seed in seeds],
    }
    _print({name: {"mean": round(sum(games) / looks), "scores": games} for name, games in scores.items()})


@app.command()
def arcade(artwork: Path, traces: list[Path], looks: int = 24, frames: int = 400) -> None:
    """Calibrate on the arcade's screen and then read it. Each look shows a different stretch of the traces."""
    games = [read_trace(path).games for path in traces]
    errors = []
    readings = []
    plain = []
    for index in range(looks):
        whole = games[index % len(games)]
        look = Look.random(FIRST_SEED + index, "arcade")
        playing = np.flatnonzero(whole["phase"][:-frames] == Phase.PLAY)
        stretch = whole[playing[len(playing) * index // looks] :][:frames]
        pictures = list(accuracy.painted(stretch, artwork_in(artwork)))
        screen = Screen(look, pictures[0])
        errors.append(abs(np.subtract(screen.rectifier.box, look.box)).max())
        readings.append(accuracy.read(map(screen.show, pictures), stretch))
        plain.append(accuracy.read(pictures, stretch))
    shares = {"frames": accuracy.shares(plain), "looks": accuracy.shares(readings)}
    _print({"error_pixels": _spread(np.array(errors)), **shares})


def _spread(values: Pixels) -> dict[str, float]:
    return {"median": round(float(np.median(values)), 3), "max": round(float(values.max()), 3)}


def _print(figures: dict[str, dict]) -> None:
    print(json.dumps(figures))


if __name__ == "__main__":
    app()

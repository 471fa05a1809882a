import json
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import Image

from wakka.agents import Direction, Thoughts
from wakka.bridge.displays import virtual_display
from wakka.game.platforms import world_named
from wakka.play.loop import play_game
from wakka.play.outcome import Ending
from wakka.play.setup import Setup
from wakka.simulator.rules import new_game
from wakka.viewer.painters import BAR, Painter
from wakka.viewer.picture import draw

WAKKA = [sys.executable, "-c", "from wakka.cli.app import main; main()"]
PINCER = ("duel", "--ghosts", "pincer", "--agent", "paper", "--seed", 7, "--json")

# Left alone she runs past the turn to her dots. The ghosts are too far to come in time.
FORK = """\
##########################
##.#######################
##.#######################
#   P                  .G#
##########################
"""


def test_a_duel_is_the_simulated_game(cli):
    result = json.loads(cli(*PINCER)[1])
    outcome = play_game(Setup("arcade", sticky=0.0, ghosts="pincer", agent="paper", emulator="simulator"), 7)
    assert outcome.as_dict().items() <= result.items()
    assert outcome.ending == Ending.GAME_OVER


def test_a_filmed_duel(cli, tmp_path):
    result = json.loads(cli(*PINCER, "--max-frames", 9, "--video", tmp_path / "duel.gif")[1])
    assert (result["frames"], result["ending"]) == (9, Ending.FRAME_LIMIT)
    with Image.open(tmp_path / "duel.gif") as video:
        assert video.size == (992, 840)
        assert video.n_frames > 1


def test_the_picture_has_everyone_in_their_place():
    state = new_game(world_named("arcade"))
    picture = draw(Painter("arcade").paint(state, Direction.NONE, Thoughts(), "PAPER v 幽霊"))
    zoom = 3
    places = {(255, 238, 0): state.pacman, (0, 255, 255): state.ghosts[1][1:3], (255, 184, 81): state.ghosts[0][1:3]}
    for colour, (x, y) in places.items():
        rows, columns = np.nonzero((picture[: -BAR * zoom] == colour).all(2))
        assert (columns.mean() / zoom, rows.mean() / zoom - BAR) == pytest.approx((x, y), abs=2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--agent human", "needs a display"),
        ("--game atari --ghosts msa", "--game arcade"),
        ("--agent nobody", "no agent"),
    ],
)
def test_a_duel_that_cant_be_played(cli, options, message):
    code, _, errors = cli("duel", *options.split())
    assert code == 2 and message in errors


@pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs xvfb and xdotool")
@pytest.mark.parametrize(("key", "score", "ending"), [("Up", 20, "frame limit"), ("Escape", 0, "interrupted")])
@pytest.mark.long
def test_a_human_plays_with_real_keys(key, score, ending, tmp_path):
    (tmp_path / "fork.txt").write_text(FORK)
    command = [*WAKKA, "duel", "--agent", "human", "--ghosts", "msa", "--maze", tmp_path / "fork.txt", "--json"]
    with virtual_display(), subprocess.Popen([*command, "--max-frames", "305"], stdout=subprocess.PIPE) as game:
        try:
            # The game waits for a key, and SDL replaces its first window, so tap until the game ends.
            deadline = time.monotonic() + 180
            while game.poll() is None and time.monotonic() < deadline:
                subprocess.run(["xdotool", "key", key, "sleep", "0.3"], check=True, timeout=20)
            result = json.loads(game.communicate(timeout=1)[0])
        finally:
            game.kill()
    assert (game.returncode, result["score"], result["ending"]) == (0, score, ending)

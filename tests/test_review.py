"""Reviews: causes of death in scenes that have one right answer, and a blunder that is planted on the ROM."""

import base64
import io
import json
import re

import av
import pytest

from lab.planted import BLUNDER, planted_game
from wakka.evaluation.review.deaths import Cause, deaths_in
from wakka.game.arcade import parse_maze
from wakka.game.direction import Direction
from wakka.play.loop import Match
from wakka.play.recorder import Recorder
from wakka.play.replays import replay_of
from wakka.play.setup import Setup

# She starts leftward, into a dead end. The ghosts first go round the loop, or in the second maze follow her.
DEAD_END = """\
##########################
###########...........####
###########.#########.####
###########.#########.####
#              P  G      #
##########################
"""
LAST_TURN = """\
##########################
#              P G       #
###########.#########.####
###########.#########.####
###########...........####
##########################
"""


def death_after(maze, stick_at):
    setup = Setup("arcade", 900, sticky=0.0, agent="paper", emulator="simulator", maze=parse_maze(maze), human=True)
    emulator = setup.emulator_class(setup)
    emulator.start(0)
    match, recorder = Match(setup, 0, emulator, setup.player()), Recorder()
    while not match.ending():
        match.person.stick = stick_at(match.state.pacman[0] // 8)
        match.step([recorder])
    replay = replay_of(recorder.recording)
    replay.start()
    return deaths_in(replay)[0], recorder.recording


@pytest.mark.long
def test_a_trap_is_dated_from_when_she_could_no_longer_turn_back():
    death, recording = death_after(DEAD_END, lambda _: Direction.LEFT)
    assert (death.cause, death.better) == (Cause.TRAPPED, Direction.RIGHT)
    # The way out is 80 pixels off. She must leave in time to be there before the ghost that catches her.
    assert 80 < death.frame - death.trapped_from < 2 * 80
    recording.misread = [death.last_chance]
    replay = replay_of(recording)
    replay.start()
    assert deaths_in(replay)[0].cause == Cause.MISREAD_GHOST


@pytest.mark.long
@pytest.mark.parametrize(("down_from", "cause"), [(0, Cause.MISSED_TURN), (10, Cause.LATE_KEY)])
def test_a_turn_that_would_have_saved_her(down_from, cause):
    death, _ = death_after(LAST_TURN, lambda column: Direction.DOWN if column <= down_from else Direction.LEFT)
    assert (death.cause, death.turn) == (cause, Direction.DOWN)


@pytest.mark.long
def test_a_planted_blunder_heads_the_list_and_gets_a_clip(cli, tmp_path):
    planted, recording = planted_game(1001)
    recording.player = "<script>x</script>"
    recording.save(tmp_path / "a <b>.json")
    code, out, _ = cli("review", tmp_path / "a <b>.json", "--out", tmp_path / "review.html", "--json")
    review = json.loads(out)
    first = review["mistakes"][0]
    assert code == 0 and planted <= first["frame"] < planted + BLUNDER and first["points_lost"] > 3000
    assert planted < review["deaths"][0]["trapped_from"] <= review["deaths"][0]["frame"]
    page = (tmp_path / "review.html").read_text()
    assert "<script>" not in page and "<b>" not in page and str(tmp_path) not in page
    clips = re.findall(r'src="data:video/webm;base64,([^"]+)"', page)
    assert len(clips) == len(review["deaths"]) + len(review["mistakes"])
    assert len(list(av.open(io.BytesIO(base64.b64decode(clips[0]))).decode(video=0))) > 45

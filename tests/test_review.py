"""Reviews: causes of death in scenes that have one right answer, escapes on the ROM, videos, and the board."""

import json
from dataclasses import replace
from itertools import count

import av
import cv2
import numpy as np
import pytest
from browser import open_browser
from cabinet import Cabinet
from desktop import eventually, needs

from lab.escapes import aimless, clumsy_game, survives
from lab.planted import BLUNDER, planted_game
from wakka.evaluation.review import MOST_ROWS, Review, page_of, review
from wakka.evaluation.review.deaths import Cause, _rates_in, deaths_in
from wakka.evaluation.review.escapes import LATE, LEAST_HOLD, _draw_plans
from wakka.evaluation.review.mistakes import Doubt, Survey, _entrant
from wakka.evaluation.review.video import open_game
from wakka.game.arcade import parse_maze
from wakka.game.direction import Direction
from wakka.game.platforms import world_named
from wakka.game.state import Mode, Phase
from wakka.play.emulators import emulator_of, new_player
from wakka.play.emulators.replay import open_replay, replay_of
from wakka.play.loop import Match, play_game
from wakka.play.outcome import Protocol
from wakka.play.recorder import Recorder
from wakka.play.recordings import StateRecording, load_recording
from wakka.play.setup import Setup
from wakka.simulator import step
from wakka.simulator.rules import new_game

UP, RIGHT, DOWN, LEFT = list(Direction)[:4]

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


def recorded(stick_at, maze=None, frames=900):
    """A person's game in the simulated arcade, up to a little after the first death."""
    setup = Setup("arcade", frames, sticky=0.0, agent="paper", emulator="simulator", human=True)
    setup = replace(setup, maze=maze and parse_maze(maze))
    emulator = emulator_of(setup)(setup)
    emulator.start(0)
    match, recorder, dying = Match(setup, 0, emulator, new_player(setup)), Recorder(), 0
    while not match.ending() and dying < 40:
        match.person.stick = stick_at(match.state)
        match.step([recorder])
        dying += match.state.phase == Phase.DYING
    return recorder.recording


def started(recording):
    replay = replay_of(recording)
    replay.start()
    return replay


def deaths_of(recording):
    return deaths_in(started(recording))


@pytest.fixture(scope="module")
def clumsy():
    return clumsy_game(aimless, 1000)


def test_a_plan_has_few_keys_and_holds_each_long_enough_for_a_person():
    plans = _draw_plans(20, 4, None)
    holds = [np.diff([0, *np.flatnonzero(np.diff(plan)) + 1, 20]) for plan in plans]
    assert {len(each) for each in holds} == {1, 2, 3, 4}
    assert min(map(min, holds)) == LEAST_HOLD
    assert sum(len(each) == 1 for each in holds) == 4


@pytest.mark.long
def test_deaths_are_judged_at_the_rates_that_the_replay_shows():
    def stray_rate(ghosts):
        recorder = Recorder()
        play_game(Setup("arcade", 3000, agent="influence", emulator="simulator", ghosts=ghosts), 1000, [recorder])
        return _rates_in(started(recorder.recording)).stray

    assert stray_rate("erratic") > stray_rate("classic")


@pytest.mark.long
def test_a_trap_is_dated_from_when_she_could_no_longer_turn_back():
    """She paces up and down at the dead end."""
    recording = recorded(
        lambda state: RIGHT if state.pacman[0] < 16 + 12 * (state.heading == RIGHT) else LEFT, DEAD_END
    )
    (death,) = deaths_of(recording)
    assert death.cause == Cause.TRAPPED
    assert max(state.pacman[0] for state in death.escape.line) > 60
    # The way out is 80 pixels off. She must leave in time to be there before the ghost that catches her.
    assert 80 < death.frame - death.escape.frame < 3 * 80
    recording.misread = [death.frame - 10]
    assert deaths_of(recording)[0].cause == Cause.MISREAD_GHOST


@pytest.mark.long
@pytest.mark.parametrize(("down_from", "cause"), [(0, Cause.MISSED_TURN), (10, Cause.LATE_KEY)])
def test_a_turn_that_would_have_saved_her(down_from, cause):
    (death,) = deaths_of(recorded(lambda state: DOWN if state.pacman[0] // 8 <= down_from else LEFT, LAST_TURN))
    assert (death.cause, death.escape.way) == (cause, DOWN)


def staged(her, heading, red, blue_ticks, edible):
    """On the cartridge's rules, she holds one way. `red` is that ghost's place, heading and mode."""
    state = step(new_game(world_named("atari")), Direction.NONE, frames=270, seed=0)
    game, ghost = state.game, state.game.ghosts[3]
    game.pacman.x, game.pacman.y, game.pacman.heading = *her, heading
    ghost.x, ghost.y, ghost.heading, ghost.mode = red
    game.blue_ticks, ghost.edible = blue_ticks, edible
    recording = StateRecording(0, protocol=Protocol(game="atari"))
    for _ in range(150):
        recording.add(state.game, heading)
        state = step(state, heading, frames=1, seed=0)
    return recording


@pytest.mark.long
@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        (((50, 158), RIGHT, (110, 158, LEFT, Mode.CHASE), 0, False), Cause.WALKED_INTO_GHOST),
        (((50, 158), RIGHT, (110, 158, LEFT, Mode.CHASE), 4, True), Cause.BLUE_GHOST_TURNED_BACK),
        (((18, 158), LEFT, (66, 158, LEFT, Mode.CHASE), 0, False), Cause.STOOD_STILL),
        (((102, 50), LEFT, (88, 66, UP, Mode.LEAVING), 50, False), Cause.REVIVED_GHOST),
    ],
)
def test_the_causes_that_people_have(scene, cause):
    (death,) = deaths_of(staged(*scene))
    assert (death.cause, death.ghost) == (cause, "red")


@pytest.mark.long
def test_a_death_that_a_screen_showed_late_is_dated_from_the_touch():
    recording = staged((50, 158), RIGHT, (110, 158, LEFT, Mode.CHASE), 0, False)
    (true,) = deaths_of(recording)
    recording.block(0)["game"]["phase"][: true.frame + 59] = Phase.PLAY
    recording.protocol = Protocol(game="atari", source="screen")
    (seen,) = deaths_of(recording)
    assert (seen.cause, seen.frame) == (true.cause, pytest.approx(true.frame, abs=3))


@pytest.mark.long
def test_a_beginners_deaths_are_named_once_and_each_escape_works_on_the_rom(shared):
    path = shared / "cases" / "inputs" / "beginner.json"
    verdicts = review(open_replay(path))
    causes = [(death.frame, death.cause) for death in verdicts.deaths]
    assert causes == [(641, "stood still"), (2011, "walked into a ghost"), (2263, "walked into a ghost")]
    assert verdicts.deaths[0].escape.way == RIGHT
    for death in verdicts.deaths:
        assert not [mistake for mistake in verdicts.mistakes if death.frame - 120 <= mistake.frame <= death.frame]
        assert "You" in death.explanation() and "she" not in death.explanation().lower().split()
        for late in (0, LATE):
            assert survives(load_recording(path), death.escape, [late] * len(death.escape.moves), death.frame + 60)
    wrong = verdicts.deaths[0].escape._replace(moves=[(LEFT, 120)])
    assert not survives(load_recording(path), wrong, [0], 641 + 60)


@pytest.mark.long
def test_the_lab_counts_escapes_that_work(lab, monkeypatch):
    monkeypatch.setattr("lab.escapes.KINDS", (aimless,))
    code, out, _ = lab("escapes", "--seed", 1000, "--deaths", 3, "--json")
    figures = json.loads(out)
    assert (code, [figures[name] for name in ("deaths", "on_time", "late", "ragged")]) == (0, [3] * 4)


@pytest.mark.long
def test_a_death_that_a_saved_state_undid_is_not_reviewed():
    recording = recorded(lambda _: LEFT, DEAD_END)
    (death,) = deaths_of(recording)
    recording.protocol = replace(recording.protocol, jumps=((death.frame + 2, death.frame + 35),))
    assert deaths_of(recording) == []


@pytest.mark.long
def test_a_better_way_is_one_that_she_can_take(clumsy):
    replay = started(clumsy)
    assert _entrant(replay, Doubt(275, 1.0, RIGHT))
    assert not _entrant(replay, Doubt(275, 1.0, DOWN))


@pytest.mark.long
def test_a_planted_blunder_is_a_death_with_its_escape_and_no_mistake_besides():
    planted, recording = planted_game(1001)
    _, _, deaths, mistakes = review(replay_of(recording))
    assert planted < deaths[0].frame and deaths[0].escape.frame < planted + BLUNDER
    assert not [each for each in mistakes if planted <= each.frame < planted + BLUNDER]


@pytest.mark.long
def test_a_retry_says_what_to_achieve_and_whether_it_was(clumsy):
    def retry(frame, sticks):
        replay.seek(frame)
        replay.retry()
        asked = str(replay.goal)
        for stick in sticks:
            replay.hold(stick)
        return asked, replay.goal.met, str(replay.goal)

    death = deaths_of(clumsy)[0]
    replay, escape = started(clumsy), death.escape
    asked = f"Stay alive for {(death.frame + 60 - escape.frame) / 60:.1f} s."
    keys = [way for way, frames in escape.moves for _ in range(frames)]
    assert retry(escape.frame, keys) == (asked, True, "You did it: you got away.")
    assert retry(death.frame - 1, [Direction.NONE] * 9)[1:] == (False, "Not this time: you were caught.")
    assert retry(0, [LEFT] * 599)[1] is None
    assert retry(0, [RIGHT] * 600)[0].startswith("Beat ")
    assert replay.booked()["handling"]["goal"]["met"] == (replay.state.score > replay.goal.score)


# Videos.


def film(path, pictures, size=(576, 432), borders=(24, 96)):
    """As people record: every other frame, stretched, between borders, and compressed."""
    with av.open(str(path), "w") as video:
        width, height = np.add(size, 2 * np.array(borders[::-1])).tolist()
        stream = video.add_stream("libx264", 30, {"preset": "veryfast", "crf": "26"}, width=width, height=height)
        for picture in pictures:
            picture = np.pad(cv2.resize(picture, size), [(side, side) for side in (*borders, 0)], constant_values=30)
            video.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        video.mux(stream.encode())
    return path


@pytest.mark.long
def test_a_video_of_the_cartridge_is_reviewed_as_its_recording_is(clumsy, tmp_path):
    """It opens on something else, then the demo, and has a pause in it."""

    def pictures():
        yield from [np.zeros((210, 160, 3), np.uint8)] * 20
        ale = recording.start()
        ale.setRAM(123, 0)  # no spare lives and no points, as in the demo
        yield from (ale.getScreenRGB() for _ in range(30) if ale.act(0) + ale.act(0) == 0)
        ale = recording.start()
        for frame, action in enumerate(recording.frames()):
            ale.act(action)
            yield from [ale.getScreenRGB()] * (60 if frame == 401 else frame % 2)

    recording = clumsy.until(1000)
    (true,) = deaths_of(recording)
    replay = open_game(film(tmp_path / "game.mp4", pictures()))
    replay.start()
    (seen,) = deaths_in(replay)
    truth = started(recording)
    truth.seek(1000)
    assert (replay.recording.score, replay.recording.protocol.jumps) == (truth.state.score, ())
    assert (seen.ghost, seen.cause) == (true.ghost, true.cause)
    assert true.frame - 45 < seen.frame <= true.frame + 10  # it takes half a second to be sure of a new game


@pytest.mark.long
def test_a_video_of_the_arcade_is_reviewed_without_its_demo(shared, tmp_path):
    def pictures():
        for frame in count():
            cabinet.step({"5"} if 100 < frame < 110 else {"1", "left"})
            if cabinet.scene == "game" and cabinet.state.phase == Phase.DYING:
                dying.append(cabinet.state.copy())
            if len(dying) > 100:
                return
            yield from [cabinet.picture()] * (frame % 2)

    cabinet, dying = Cabinet(shared / "arcade" / "pictures", scene="demo"), []
    replay = open_game(film(tmp_path / "game.mkv", pictures(), size=(480, 560)))
    replay.start()
    (death,) = deaths_in(replay)
    assert (replay.setup.game, replay.recording.score, death.cause) == ("arcade", cabinet.score, Cause.STOOD_STILL)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "Can't read"),
        (b"", "not a video"),
        (b"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.ts\n#EXT-X-ENDLIST\n", "not a video"),
        ("grey", "No game was found"),
    ],
)
def test_a_video_that_shows_no_game_is_refused(cli, tmp_path, content, message):
    path = tmp_path / "game.mp4"
    if content == "grey":
        film(path, [np.full((9, 9, 3), 99, np.uint8)] * 3)
    elif content is not None:
        path.write_bytes(content)
    code, _, errors = cli("review", path)
    assert (code, message in errors) == (2, True)


# The board.


@pytest.mark.slow
@needs("chromium", "chromedriver")
def test_the_board_in_a_browser(clumsy, cli, tmp_path):
    def frame():
        return int(browser.value("find('#graph').ariaValueNow") or -1)

    def picture(figure):
        return browser.value(f"find('{figure} canvas').toDataURL()")

    path, board = tmp_path / "a <b> <!--<script>.json", tmp_path / "board.html"
    path.write_text(replace(clumsy, player="</script><i>x").as_text())
    verdicts = json.loads(cli("review", path, "--out", board, "--json")[1])
    death = verdicts["deaths"][0]
    starts = sorted(
        [each["escape"]["frame"] for each in verdicts["deaths"]] + [m["frame"] for m in verdicts["mistakes"]]
    )
    assert str(tmp_path) not in board.read_text("utf-8")
    with open_browser() as browser:
        browser.open(board, 1280, 800)
        eventually(lambda: frame() == starts[0])
        assert browser.value("[document.querySelectorAll('i').length, performance.getEntriesByType('resource')]") == [
            0,
            [],
        ]
        assert path.name in browser.value("find('#verdict code').textContent")
        for keys, expected in [(["down"], starts[1]), (["right"], starts[1] + 1), (["shift", "left"], starts[1] - 59)]:
            browser.press(*keys)
            assert frame() == expected

        browser.value("[...document.querySelectorAll('#remarks button')].find(b => b.innerText[0] == '×').click()")
        assert frame() == death["escape"]["frame"]
        assert death["cause"] in browser.value("find('#verdict b').textContent").lower()
        before = picture("#yours"), picture("#better")
        browser.press("space")
        eventually(lambda: frame() >= death["frame"] + 60 and browser.value("find('#play').textContent") == "Play")
        assert len({*before, picture("#yours"), picture("#better")}) == 4

        for width, pointer in ((1280, "mouse"), (360, "touch")):
            browser.open(board, width, 740, phone=pointer == "touch")
            eventually(lambda: frame() == starts[0])
            top = browser.value("find('#graph').offsetTop")
            browser.drag("#graph", 0.9, 0.7, 0.5, pointer=pointer)
            assert frame() == pytest.approx(verdicts["frames"] / 2, rel=0.02)
            browser.drag("#graph", 0.01, pointer=pointer)
            assert (frame(), browser.value("find('#better').hidden")) == (0, True)
            assert browser.value("find('#graph').offsetTop") == top
            assert browser.value("document.documentElement.scrollWidth") <= width
        assert browser.errors() == []


@pytest.mark.long
def test_the_page_of_the_longest_game_would_be_under_five_megabytes(fixtures, monkeypatch):
    """A good game's first levels stand for it, with one frame kept in five."""
    frames = 10_000
    rows = frames // 5 + 1
    replay = started(load_recording(fixtures / "21-levels.json").until(frames))
    monkeypatch.setattr("wakka.evaluation.review.MOST_ROWS", rows)
    html = page_of(Review(replay, Survey(frames=frames), [], []), fixtures).as_html()
    packed = json.loads(html.partition('application/json">')[2].partition("</script>")[0])["game"]
    assert len(packed) * MOST_ROWS / rows < 4_000_000

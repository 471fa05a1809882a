"""Games of the arcade in a made-up window, on a cabinet that keeps the board's ritual."""

from functools import cache

import pytest
from cabinet import BANNER, FIRST_DEMO, Cabinet
from computer import Computer

from wakka.bridge.emulators import MAME
from wakka.calibration.desktop import find_live_game
from wakka.game.errors import InputError
from wakka.game.state import Phase
from wakka.play.outcome import Ending
from wakka.screen import starting
from wakka.screen.opening import WindowOptions, wait_for_game
from wakka.screen.starting import start_game


@cache
def profile_for(pictures):
    with pytest.MonkeyPatch.context() as monkeypatch:
        return find_live_game(Computer(monkeypatch, Cabinet(pictures, scene="demo"))).profile


@pytest.fixture
def arcade(shared, monkeypatch):
    """Makes a computer that runs a cabinet with these switches, and gives it with its window."""
    pictures = shared / "arcade" / "pictures"

    def make(grab_seconds=0.016, **switches):
        profile = profile_for(pictures)
        computer = Computer(monkeypatch, Cabinet(pictures, **{"scene": "demo"} | switches), grab_seconds)
        return computer, computer.window(MAME, profile)

    return make


def assert_just_started(cabinet):
    assert cabinet.scene in ("player one", "ready")
    assert (cabinet.credits, cabinet.blue_maze) == (0, False)


@pytest.mark.parametrize("lives", [1, *(pytest.param(lives, marks=pytest.mark.long) for lives in (2, 3, 5))])
def test_one_coin_starts_a_game_with_any_lives_setting(arcade, lives):
    computer, window = arcade(lives=lives)
    start_game(window)
    assert_just_started(computer.machine)
    assert computer.pressed == ["5", "1"]


@pytest.mark.parametrize("grab_ms", [6, 7, 8, 9, 10, 40])
def test_ready_is_not_taken_for_a_frozen_game_however_long_a_grab_takes(arcade, grab_ms):
    computer, window = arcade(grab_ms / 1000, scene="player one")
    shots = 0
    while computer.now < 4:
        shots += bool(window.look())
        assert window.feed.trouble is None
    assert 15 <= shots <= 19  # 1UP's blinks, and little else


@pytest.mark.long
def test_the_game_is_found_and_started_from_power_on(arcade):
    computer, _ = arcade(scene="test")
    computer.search_seconds = 1.7
    found = wait_for_game(computer, computer, WindowOptions(game="arcade"), None, None, computer.stop, computer)
    assert (computer.frames > FIRST_DEMO, computer.pressed) == (True, [])
    computer.search_seconds = 0.5
    start_game(computer.window(MAME, found.profile))
    assert_just_started(computer.machine)


@pytest.mark.long
@pytest.mark.parametrize("scene", ["test", "title"])
def test_a_board_that_was_reset_gets_its_coin_only_once_the_red_ghost_is_out(arcade, scene):
    computer, window = arcade(scene=scene)
    start_game(window)
    assert_just_started(computer.machine)
    assert computer.pressed.count("5") == 1


@pytest.mark.long
@pytest.mark.parametrize(
    ("lost", "coins_a_credit", "coins"), [({1}, 1, 1), ({2}, 1, 1), (set(), 2, 2)], ids=["coin", "start", "two coins"]
)
def test_a_key_that_does_nothing_is_pressed_again_and_no_coin_is_wasted(arcade, lost, coins_a_credit, coins):
    computer, window = arcade(coins_a_credit=coins_a_credit)
    computer.arriving = lambda keys: frozenset() if len(computer.pressed) in lost else keys
    start_game(window)
    assert_just_started(computer.machine)
    assert computer.machine.coins == coins


@pytest.mark.long
def test_the_demo_is_never_taken_for_a_new_game_and_the_keys_are_named(arcade):
    computer, window = arcade(0.03, lives=1)
    computer.arriving = lambda _: frozenset()
    with pytest.raises(InputError, match=r"coin key '5' and the start key '1'.*--keys start=KEY,coin=KEY"):
        start_game(window)


def test_a_game_in_progress_that_never_ends_is_not_waited_for_for_ever(arcade, monkeypatch):
    monkeypatch.setattr(starting, "GAME_WAIT", 1)
    computer, window = arcade(scene="player one")
    computer.sleep(5)
    with pytest.raises(InputError, match="has not ended"):
        start_game(window)
    assert (computer.said, computer.pressed) == (["Waiting for the game in progress to end."], [])


@pytest.mark.long
def test_only_the_true_game_over_ends_a_game_and_the_next_one_starts(arcade):
    def mislead(picture):
        """GAME OVER for 19 frames, and later a dark screen as long as an intermission, all on her last life."""
        if cabinet.scene == "game" and 20 <= cabinet.age < 39:
            picture[BANNER] = banner
        if cabinet.scene == "game" and 80 <= cabinet.age < 200:
            picture[:] = 0
        return picture

    banner = arcade()[0].machine.picture()[BANNER]
    computer, window = arcade(lives=1, scene="player one")
    cabinet = computer.machine
    computer.paint = mislead
    phases = []
    game = computer.play(0, [lambda match: phases.append((cabinet.scene, match.state.phase))], window=window)
    assert ("game", Phase.OVER) in phases  # so the reader was taken in
    assert (game.ending, game.score) == (Ending.GAME_OVER, cabinet.score)
    assert cabinet.scene in ("game over", "title")
    start_game(window)
    assert_just_started(cabinet)

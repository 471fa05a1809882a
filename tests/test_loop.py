"""The one loop, and its compiled form."""

from dataclasses import FrozenInstanceError, replace

import pytest

from wakka.agents import Direction, make_agent
from wakka.agents.paper import Paper
from wakka.game.errors import InputError
from wakka.game.platforms import world_named
from wakka.play import StickyJoystick
from wakka.play.loop import CompiledMatch, Match, play_game
from wakka.play.outcome import Ending
from wakka.play.setup import SIMULATOR, Setup
from wakka.play.simulated import Conditions
from wakka.simulator.rules import new_game


def simulated(game="atari", agent="paper", **fields):
    return Setup(game, agent=agent, emulator=SIMULATOR, **fields)


def play_compiled(setup, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Match, "step", lambda *_: pytest.fail("the Python loop played"))
        return play_game(setup, 1000)


@pytest.mark.parametrize(
    "setup",
    [
        simulated(max_frames=9000),
        simulated(agent="influence", max_frames=3000, delay=5),
        simulated(agent="lookahead", max_frames=1500, delay=3),
        simulated("arcade", max_frames=3000, delay=2, ghosts="pincer"),
    ],
    ids=lambda setup: f"{setup.agent}-{setup.game}",
)
@pytest.mark.long
def test_the_compiled_loop_plays_the_python_loops_game(setup, monkeypatch):
    compiled = CompiledMatch(make_agent(setup.agent), new_game(world_named(setup.game), 1000), setup)

    def keep_step(match):
        compiled.play(1)
        assert compiled.state.as_dict() == match.state.as_dict()

    outcome = play_game(setup, 1000, [keep_step])
    assert outcome == compiled.outcome(1000) == play_compiled(setup, monkeypatch)
    assert outcome.score > 500


@pytest.mark.parametrize(
    ("fields", "ending"),
    [
        ({"max_frames": 0, "frame_skip": 4, "delay": 3}, Ending.GAME_OVER),
        ({"max_score": 700, "frame_skip": 7}, Ending.SCORE_LIMIT),
        ({"max_frames": 777, "delay": 6, "compensate": False}, Ending.FRAME_LIMIT),
        ({"max_frames": 900, "level": 9, "mode": 2}, Ending.FRAME_LIMIT),
    ],
    ids=str,
)
def test_the_compiled_loop_is_taken_whatever_the_setup(fields, ending, monkeypatch):
    setup = simulated(**fields)
    outcome = play_compiled(setup, monkeypatch)
    assert outcome == play_game(setup, 1000, [lambda _: None])
    assert outcome.ending == ending
    assert sum(level.dots + level.ghosts + level.fruit for level in outcome.accounts) == outcome.score > 0


def test_only_the_levels_that_she_played_count_as_cleared():
    outcome = play_game(simulated(agent="influence", level=5, max_frames=4000, mode=1), 1000)
    assert outcome.levels == len(outcome.accounts) - 1 > 0
    assert outcome.accounts[0].level == 5


class LimitHearer(Paper):
    heard = None

    def set_frame_limit(self, max_frames):
        LimitHearer.heard = max_frames


@pytest.mark.parametrize(("emulator", "spectators"), [("ale", []), (SIMULATOR, []), (SIMULATOR, [id])])
def test_every_path_tells_the_agent_its_frame_limit(emulator, spectators):
    LimitHearer.heard = None
    play_game(Setup(agent=LimitHearer, emulator=emulator, max_frames=7), 1000, spectators)
    assert LimitHearer.heard == 7


class Peeker:
    seen = set()  # noqa: RUF012

    def decide(self, state):
        self.seen.add(int(state.game.dice))
        return Direction.LEFT


@pytest.mark.parametrize("delay", [0, 4])
def test_an_agent_is_shown_dice_that_tell_nothing_of_the_seed(delay):
    true = set()
    Peeker.seen.clear()
    for seed in (1000, 1001):
        setup = simulated(agent=Peeker, max_frames=900, delay=delay)
        play_game(setup, seed, [lambda match: true.add(int(match.state.game.dice))])
    assert len(true) == 1800
    assert Peeker.seen and not Peeker.seen & true


def test_the_compiled_loop_hides_the_dice_too():
    """With other dice in the game, what the agent is shown and does is the same until a roll comes out otherwise."""
    setup = simulated(agent="influence", max_frames=10, sticky=0.0)
    shown = []
    for dice in (1, 2**40):
        state = new_game(world_named("atari"), 1000)
        state.game.dice = dice
        match = CompiledMatch(make_agent(setup.agent), state, setup)
        match.play(10)
        shown.append(match._shown.tobytes())
    assert shown[0] == shown[1]


@pytest.mark.parametrize("sticky", [0, 0.25, 1])
def test_a_sticky_joystick_stays_put_as_often_as_asked(sticky):
    joystick = StickyJoystick(sticky, seed=1000)
    position = Direction.NONE
    stayed = 0
    for _ in range(4000):
        wanted = Direction.LEFT if position == Direction.UP else Direction.UP
        before, position = position, joystick.move(wanted)
        assert position in (before, wanted)
        stayed += position == before
    assert stayed / 4000 == pytest.approx(sticky, rel=0.1)


def test_conditions_are_the_manuals_and_make_a_setup():
    conditions = Conditions("arcade", 600, 2, 0.5, "pincer", None, frame_skip=4, level=3)
    fields = {"max_frames": 600, "delay": 2, "sticky": 0.5, "ghosts": "pincer", "frame_skip": 4, "level": 3}
    assert conditions.setup(agent="paper") == simulated("arcade", **fields)
    with pytest.raises(FrozenInstanceError):
        conditions.delay = 0
    for other in ("mode", "params", "agent", "source", "emulator"):
        with pytest.raises(TypeError, match=other):
            replace(conditions, **{other: 1})


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"game": "nes"}, "no game called"),
        ({"ghosts": "msa"}, "own ghosts"),
        ({"game": "arcade", "ghosts": "nobody"}, "no team called"),
        ({"game": "arcade", "maze": "mine.txt"}, "rows"),
        ({"sticky": "a lot"}, "sticky"),
        ({"frame_skip": 0}, "frame_skip"),
        ({"max_frames": -1}, "max_frames"),
        ({"game": "arcade", "level": 10_000}, "level"),
    ],
    ids=str,
)
def test_conditions_that_cant_be_played_are_refused(fields, cause):
    with pytest.raises(InputError, match=cause):
        Conditions(**fields)

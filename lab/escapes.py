"""Checks the review's advice: clumsy players lose lives on the ROM, and each escape is tried with ale-py alone."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from itertools import count, islice
from random import Random
from typing import Any, NamedTuple

from wakka.bridge.ale import ACTIONS
from wakka.evaluation.review.deaths import Death, deaths_in
from wakka.evaluation.review.escapes import LATE, Escape
from wakka.game.direction import Direction
from wakka.game.game_state import GameState
from wakka.game.state import Phase
from wakka.game.world import FRAME_RATE
from wakka.perception import Reader
from wakka.play import Player
from wakka.play.emulators.replay import replay_of
from wakka.play.outcome import Protocol
from wakka.play.recordings import Recording, StateRecording

MOST_FRAMES = 8000  # in one game
SAME_DEATH = 30  # frames by which a death that is read from pictures may be off, and still be the same death

Hands = Callable[[GameState], Direction]  # a scripted clumsy player


def aimless(random: Random) -> Hands:
    """Return a player that holds one random key after another."""
    keys = (way for _ in count() for way in [Direction(random.randrange(4))] * random.randint(20, 70))
    return lambda _: next(keys)


def slow(random: Random) -> Hands:
    """Return a player that knows what to do, but does it a fifth of a second late."""
    player = Player("influence", source=None)
    on_the_way = deque([Direction.NONE] * random.randint(9, 15))

    def hands(state: GameState) -> Direction:
        on_the_way.append(player.steer(state))
        return on_the_way.popleft()

    return hands


def distracted(random: Random) -> Hands:
    """Return a player that plays well, but now and then lets go for a second or two."""
    player = Player("influence", source=None)
    spells = ([True] * random.randint(100, 300) + [False] * random.randint(60, 150) for _ in count())
    attention = (attends for spell in spells for attends in spell)
    return lambda state: [Direction.NONE, player.steer(state)][next(attention)]


def greedy(random: Random) -> Hands:
    """Return a player that heads for the nearest blue ghost, pill or dot, and ignores all danger."""
    likes_pills = random.random() < 0.7

    def hands(state: GameState) -> Direction:
        graph = state.graph
        here = graph.cell(*state.pacman)
        prey = [(ghost.x, ghost.y) for ghost in state.ghosts if ghost.edible]
        goals = [graph.cell(*place) for place in prey or (likes_pills and state.pills) or state.dots + state.pills]
        goal = min(set(goals) - {here}, key=lambda cell: graph.distances[here, cell], default=here)
        ways = graph.neighbours(here)
        return min(ways, key=lambda way: graph.distances[ways[way], goal])

    return hands


def fumbling(random: Random) -> Hands:
    """Return a player that plays passably, but presses a random key one time in five, and holds it for a moment."""
    player = Player("paper", source=None)
    wrong: list[Direction] = []
    meant = Direction.NONE

    def hands(state: GameState) -> Direction:
        nonlocal meant
        before, meant = meant, player.steer(state)
        if meant != before and not wrong and random.random() < 0.2:
            wrong.extend([Direction(random.randrange(4))] * random.randint(10, 30))
        return wrong.pop() if wrong else meant

    return hands


KINDS = (aimless, slow, distracted, greedy, fumbling)


def clumsy_game(kind: Callable[[Random], Hands], seed: int) -> Recording:
    random = Random(seed)
    hands = kind(random)
    recording = Recording(seed, sticky=0.0, player="human")
    ale = recording.start()
    reader = Reader("ram")
    first_keys = aimless(random)  # without sticky actions, a seed alone changes nothing
    for frame in range(MOST_FRAMES):
        state = reader.read(ale.getRAM())
        action = ACTIONS[(first_keys if frame < 6 * FRAME_RATE else hands)(state)]
        recording.add(action.value)
        recording.score += ale.act(action)
        if ale.game_over():
            break
    return recording


def as_watched(recording: Recording) -> StateRecording:
    """Return the game as a video would give it: read from 30 pictures a second, with no keys and no ROM."""
    watched = StateRecording(0, protocol=Protocol(game="atari", source="screen"))
    ale = recording.start()
    reader = Reader("pixels")
    state = reader.follow(ale.getScreenRGB())
    for frame, action in enumerate(recording.frames()):
        ale.act(action)
        if frame % 2:
            state = reader.follow(ale.getScreenRGB(), 2)
        watched.add(state.game, Direction.NONE)
    return watched


def survives(recording: Recording, escape: Escape, delays: Sequence[int], until: int) -> bool:
    """Tell whether Ms. Pac-Man lives to frame `until` on the ROM, when the escape's keys are late by `delays`."""
    actions = list(islice(recording.frames(), escape.frame + delays[0]))
    due = escape.frame
    for (way, frames), next_delay in zip(escape.moves, [*delays[1:], delays[-1]], strict=True):
        due += frames
        actions += [ACTIONS[way].value] * (due + next_delay - len(actions))
    ale = recording.start()
    reader = Reader("ram")
    for frame, action in enumerate(actions[:until]):
        ale.act(action)
        if frame >= escape.frame and reader.read(ale.getRAM()).phase == Phase.DYING:
            return False
    return len(actions) >= until


class Trial(NamedTuple):
    """One death, and the conditions under which the review's escape from it works."""

    kind: str
    seed: int
    frame: int
    cause: str
    has_escape: bool
    on_time: bool
    late: bool  # by a tenth of a second
    ragged: bool  # with each key late by a random time, up to that. The review never tried this on the ROM
    same_cause_from_pictures: bool
    has_escape_from_pictures: bool
    from_pictures: bool  # the escape that was found from pictures works, with ragged keys


def trials(kind: Callable[[Random], Hands], first_seed: int) -> Iterator[Trial]:
    """Yield a trial for each death in this player's games, without end."""
    for seed in count(first_seed):
        recording = clumsy_game(kind, seed)
        watched = _deaths(as_watched(recording))
        for death in _deaths(recording):
            seen = next((each for each in watched if abs(each.frame - death.frame) < SAME_DEATH), None)
            yield Trial(kind.__name__, seed, death.frame, death.cause, *_results(recording, death, seen))


def _deaths(recording: Recording | StateRecording) -> list[Death]:
    replay = replay_of(recording)
    replay.start()
    return deaths_in(replay)


def _results(recording: Recording, death: Death, seen: Death | None) -> tuple[bool, ...]:
    random = Random(death.frame)

    def works(escape: Escape | None, least: int, most: int) -> bool:
        delays = [random.randint(least, most) for _ in escape.moves] if escape else []
        return bool(escape and survives(recording, escape, delays, death.frame + FRAME_RATE))

    on_the_rom = (works(death.escape, *delays) for delays in ((0, 0), (LATE, LATE), (0, LATE)))
    pictured = seen and seen.escape
    same_cause = bool(seen and seen.cause == death.cause)
    return bool(death.escape), *on_the_rom, same_cause, bool(pictured), works(pictured, 0, LATE)


def counts(trials: Sequence[Trial]) -> dict[str, Any]:
    """Count the deaths, those that pass each test, and those of each cause."""
    totals = {name: sum(getattr(each, name) for each in trials) for name in Trial._fields[4:]}
    return {"deaths": len(trials)} | totals | dict(Counter(each.cause for each in trials).most_common())

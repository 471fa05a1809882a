"""`Timeline`: keeps a game in a window to its own time, though its emulator runs slow or loads a saved state."""

from collections import deque
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from ..bridge.emulators import takes_coins
from ..game.direction import Direction
from ..game.game_state import GameState, GhostState
from ..game.state import Mode, Phase
from ..simulator import step
from ..support.progress import notes
from .feed import LONGEST_GAP

# The speed is measured by how far the ghosts go in short stretches of play, against how far the rules take them.
STRETCH = range(12, 40)  # frames
MOST_UNSEEN = 6  # frames, beyond which the reader may lose a ghost
MOST_PIXELS_A_FRAME = 4  # a ghost that seems to have gone further has wrapped round, or was misread
NOISE = 16  # pixels by which the two sums may differ by chance
LEAST_VOTES = 5
MAJORITY = 0.75
MEMORY = 800  # pixels, after which both begin again
CARTRIDGE_TOLERANCE = 0.1
BOARD_TOLERANCE = 0.3  # its ghosts' speeds differ from level to level, and in copies of the game
SLOWEST, FASTEST = 0.1, 10.0

STEADY_READINGS = 30  # more than any misreading lasts
MOST_POINTS = 7000  # that a moment's play can bring
MOST_DOTS = 20  # that can seem to go at once, as when the reader takes up a game afresh
FRAMES_A_DOT = 6  # at the quickest
JUMPED = "The game jumped to another moment at frame {:,}, as when a saved state is loaded."


class Paced(Protocol):
    """A counter of a game's frames by the clock: a window's `Feed`, or the reader of a video."""

    game: str
    speed: float


@dataclass
class _Travel:
    """The pixels that ghosts were seen to go over some stretches, and those that they were due to."""

    seen: float = 0
    due: float = 0
    stretches: int = 0
    further: int = 0  # stretches in which the ghost went further than was due
    shorter: int = 0

    def add(self, seen: float, due: float) -> None:
        self.seen += seen
        self.due += due
        self.stretches += 1
        self.further += seen > due
        self.shorter += seen < due

    def is_unanimous(self) -> bool:
        """Tell whether nearly all stretches err the same way. A misplaced ghost that snaps back spoils only one."""
        return (self.further if self.seen > self.due else self.shorter) >= max(LEAST_VOTES, MAJORITY * self.stretches)

    def differs_by(self, share: float) -> bool:
        return self.due > NOISE and abs(self.seen - self.due) > NOISE + share * self.due


class _Progress(NamedTuple):
    frame: int
    score: int
    lives: int  # without one that is being lost
    dots_left: int


class Timeline:
    """One game's speed, and its jumps to other moments. It sets the feed's speed, by which frames are counted."""

    def __init__(self, feed: Paced) -> None:
        # A saved state that was loaded at the second frame of a pair undid those from the first on.
        self.jumps: list[tuple[int, int]] = []
        self._feed = feed
        self._tolerance = BOARD_TOLERANCE if takes_coins(feed.game) else CARTRIDGE_TOLERANCE
        self._frames = 0
        self._stretch: tuple[int, GameState] | None = None  # its first frame and state
        self._lately = _Travel()  # against the feed's speed
        self._overall = _Travel()  # against full speed
        self._told_of_speed = False
        self._lives = 0
        self._latest: deque[_Progress] = deque(maxlen=STEADY_READINGS)
        self._past: list[_Progress] = []  # each that the next `STEADY_READINGS` readings bore out

    @property
    def speed(self) -> float:
        """The emulator's mean speed in this game, which is 1 if it is as it should be."""
        differs = self._told_of_speed and self._overall.differs_by(self._tolerance)
        return round(self._overall.seen / self._overall.due, 2) if differs else 1.0

    @property
    def void(self) -> str | None:
        """The reason why the score can't be set beside others, if there is one."""
        if self.jumps:
            return JUMPED.format(self.jumps[0][1])
        return None if self.speed == 1 else f"The emulator ran at {self.speed:.0%} of the game's speed."

    def watch(self, state: GameState, frames: int) -> None:
        """Take in a state that was read this many frames after the last."""
        self._frames += frames
        self._measure_speed(state, frames)
        if state.phase in (Phase.PLAY, Phase.EATING):
            self._lives = state.lives
        elif state.phase != Phase.DYING:
            return
        lives = self._lives - (state.phase == Phase.DYING)
        self._latest.append(_Progress(self._frames, state.score, lives, state.dots_left))
        if len(self._latest) == STEADY_READINGS:
            self._follow_progress()

    def _measure_speed(self, state: GameState, since_last: int) -> None:
        if state.phase != Phase.PLAY or since_last > MOST_UNSEEN:
            self._stretch = None
            return
        if self._stretch:
            began, start = self._stretch
            frames = self._frames - began
            if frames < STRETCH.start:
                return
            if frames in STRETCH:
                self._add_stretch(start, state, frames)
        self._stretch = self._frames, state.copy()

    def _add_stretch(self, start: GameState, end: GameState, frames: int) -> None:
        by_the_rules = step(start, Direction.NONE, frames, seed=self._frames)
        if by_the_rules.phase != Phase.PLAY:
            return
        for first, seen, due in zip(start.ghosts, end.ghosts, by_the_rules.ghosts, strict=False):
            roams = all(ghost.mode <= Mode.CHASE and ghost.edible == first.edible for ghost in (first, seen, due))
            if roams and max(_gap(first, seen), _gap(first, due)) <= MOST_PIXELS_A_FRAME * frames:
                self._lately.add(_gap(first, seen), _gap(first, due))
                self._overall.add(_gap(first, seen), _gap(first, due) / self._feed.speed)
        lately = self._lately
        differs = lately.differs_by(self._tolerance) and lately.is_unanimous()
        if differs or (lately.due > MEMORY and self._feed.speed != 1):
            self._set_speed(self._feed.speed * lately.seen / lately.due)
        if differs or lately.due > MEMORY:
            self._lately = _Travel()

    def _set_speed(self, speed: float) -> None:
        self._feed.speed = 1.0 if abs(speed - 1) <= self._tolerance else min(max(speed, SLOWEST), FASTEST)
        if self._feed.speed != 1 and not self._told_of_speed:
            notes.print(f"The emulator runs at about {speed:.0%} of the game's speed. Frames are counted to match.")
            self._told_of_speed = True

    def _follow_progress(self) -> None:
        now, *later = latest = self._latest
        last = self._past[-1] if self._past else now
        lost_points = all(each.score < last.score for each in latest)
        gained_a_life = now.score <= last.score and all(each.lives > last.lives for each in latest)
        if lost_points or gained_a_life:
            while self._past and (self._past[-1].score > now.score or self._past[-1].lives < now.lives):
                last = self._past.pop()
            self._jump(last.frame, now)
        elif all(_is_beyond_reach(last, each) for each in latest):
            self._jump(now.frame, now)
        elif all(each.score >= now.score and each.lives <= now.lives for each in later):
            self._past.append(now)

    def _jump(self, undone_from: int, now: _Progress) -> None:
        if self.jumps and now.frame - self.jumps[-1][1] < STEADY_READINGS:  # the score and the lives change apart
            undone_from = min(undone_from, self.jumps.pop()[0])
        else:
            notes.print(JUMPED.format(now.frame))
        self.jumps.append((undone_from, now.frame))
        self._past.append(now)


def _gap(one: GhostState, other: GhostState) -> int:
    return abs(one.x - other.x) + abs(one.y - other.y)


def _is_beyond_reach(before: _Progress, after: _Progress) -> bool:
    """Tell whether play can't have got so far so soon. While the game is long out of view, anything may happen."""
    frames = after.frame - before.frame
    too_many_dots = before.dots_left - after.dots_left > MOST_DOTS + frames / FRAMES_A_DOT
    return frames < LONGEST_GAP and (after.score - before.score > MOST_POINTS or too_many_dots)

"""Whether a game's RAM reader, its pixel reader and the simulator tell the same story, on whatever really runs it."""

from collections import Counter, deque
from collections.abc import Iterator
from typing import Any

from ..bridge.checks import Check
from ..game.game_state import GameState, Point
from ..game.maze import NO_CELL
from ..game.points import DOT_POINTS
from ..game.state import Mode, Phase
from ..perception.reader import Reader
from ..perception.tracker import Tracker
from ..play.loop import Match

AHEAD = 30  # frames that the simulator predicts
LASTING = 3  # frames for which a claim must fail before that moment is kept for the report
# Each claim, and the share of its frames in which it must hold. The ghosts' random choices can't be predicted.
CLAIMS = {
    "RAM: she is in a corridor": 0.99,
    "RAM: an eaten dot scores": 0.95,
    "pixels: her, within 2 pixels": 0.95,
    "pixels: ghosts, within 3 pixels": 0.9,
    "pixels: which ghosts are blue": 0.95,
    "pixels: dots left and score": 0.9,
    "pixels: the level": 0.99,
    "simulator: her, half a second on": 0.9,
    "simulator: chasing ghosts, likewise": 0.8,
}

Moment = dict[str, Any]  # a frame's number, its memory as bytes, its picture, and what was read from them


class Agreement:
    """A spectator of games that are played from RAM with no sticky actions."""

    def __init__(self, game: str) -> None:
        self._game = game
        self._tried = Counter[str]()
        self._held = Counter[str]()
        self._failing = Counter[str]()
        self._moments: dict[str, Moment] = {}  # each claim's first lasting failure
        self.begin_game()

    def begin_game(self) -> None:
        self._pixels = Reader("pixels", self._game)
        self._tracker = Tracker()
        self._past = deque[GameState](maxlen=AHEAD)

    def __call__(self, match: Match) -> None:
        emulator = match.emulator
        true = match.state.copy()
        seen = self._pixels.follow(emulator.picture(), 1, emulator.stick)
        self._tracker.sent(emulator.stick)
        unbroken = len(self._past) == AHEAD and all(state.phase == Phase.PLAY for state in self._past)
        predicted = self._tracker.predict(self._past[0], AHEAD) if unbroken else None
        for claim, holds in self._judge(true, seen, predicted) if true.phase == Phase.PLAY else ():
            self._tried[claim] += 1
            self._held[claim] += holds
            self._failing[claim] = 0 if holds else self._failing[claim] + 1
            if self._failing[claim] == LASTING and claim not in self._moments:
                states = {"ram": true, "pixels": seen, "simulator": predicted}
                told = {name: state.as_dict() for name, state in states.items() if state}
                self._moments[claim] = {"frame": match.frames, "memory": bytes(emulator.observe())} | told
                self._moments[claim]["picture"] = emulator.picture()
        self._past.append(true)

    def _judge(self, true: GameState, seen: GameState, predicted: GameState | None) -> Iterator[tuple[str, bool]]:
        corridor, scores, her, ghosts, blue, counts, level, her_path, ghost_paths = CLAIMS
        x, y = true.pacman
        yield corridor, bool(true.layout.cell_at[y, x] != NO_CELL)
        if self._past and (last := self._past[-1]).dots_left != true.dots_left and last.phase == Phase.PLAY:
            yield scores, last.dots_left > true.dots_left and true.score >= last.score + DOT_POINTS
        yield her, _near(seen.pacman, true.pacman, 2)
        yield counts, abs(seen.dots_left - true.dots_left) <= 1 and seen.score == true.score
        yield level, seen.level == true.level
        for ours, real in zip(seen.ghosts, true.ghosts, strict=False):
            yield ghosts, _near(ours[1:3], real[1:3], 3)
            yield blue, ours.edible == real.edible
        if predicted:
            yield her_path, _near(predicted.pacman, true.pacman, 2)
            for then, ours, real in zip(self._past[0].ghosts, predicted.ghosts, true.ghosts, strict=True):
                if then.mode == real.mode == Mode.CHASE and not then.edible and not real.edible:
                    yield ghost_paths, _near(ours[1:3], real[1:3], 3)

    def checks(self, remedy: str) -> list[Check]:
        def check(claim: str, least: float) -> Check:
            tried = self._tried[claim]
            share = self._held[claim] / max(self._tried[claim], 1)
            detail = f"{share:.1%} of {tried:,}; {least:.0%} is needed." if tried else "It never came up."
            return Check(claim, share >= least, detail, None if share >= least else remedy)

        return [check(claim, least) for claim, least in CLAIMS.items()]

    def evidence(self) -> dict[str, Moment]:
        """Each claim's figures, and the first moment at which it failed for some frames running."""
        figures = {claim: {"held": self._held[claim], "of": self._tried[claim]} for claim in CLAIMS}
        return {claim: figures[claim] | self._moments.get(claim, {}) for claim in CLAIMS}


def _near(one: Point, other: Point, pixels: int) -> bool:
    return abs(one[0] - other[0]) <= pixels and abs(one[1] - other[1]) <= pixels

"""`wakka doctor --game arcade`: a check, on the user's ROM, that its memory, its pictures and our rules agree."""

import io
import json
import traceback
import zipfile
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count, takewhile
from pathlib import Path
from typing import Any

from PIL import Image

from ..bridge.checks import Check
from ..game.errors import InputError, check_range
from ..game.game_state import GameState, Point
from ..game.maze import NO_CELL
from ..game.state import Mode, Phase
from ..game.world import DOT_POINTS
from ..perception.reader import Reader
from ..perception.tracker import Tracker
from ..play.emulators.mame import Mame
from ..play.loop import Match, play_game
from ..play.provenance import versions
from ..play.setup import Setup
from ..simulator.arcade.levels import blue_time
from ..simulator.rules import advance
from ..support.files import FileKind, check_writable, whole, zip_of
from ..support.progress import progress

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
    """A spectator that counts how often the RAM reader, the pixel reader and the simulator agree.

    The games must be played from RAM, with no sticky actions.
    """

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
        """Return each claim's figures, and the first moment at which it failed for `LASTING` frames running."""
        figures = {claim: {"held": self._held[claim], "of": self._tried[claim]} for claim in CLAIMS}
        return {claim: figures[claim] | self._moments.get(claim, {}) for claim in CLAIMS}


def _near(one: Point, other: Point, pixels: int) -> bool:
    return abs(one[0] - other[0]) <= pixels and abs(one[1] - other[1]) <= pixels


KEEPS_RULES = "the board keeps our rules"
MEETINGS = "when play stops"
PAUSES = "the length of a pause"
AFTER_PAUSES = {Phase.EATING: "a catch", Phase.DYING: "a death", Phase.LEVEL_CHANGE: "a change of level"}

Values = dict[str, Any]  # by rule


def _in_play(state: GameState) -> Values:
    """Return what each rule of play decides. A rule comes before those that it would upset."""
    ghosts = list(zip(state.ghosts, state.game.ghosts, strict=True))
    out = [(ghost, own.arcade) for ghost, own in ghosts if ghost.mode <= Mode.CHASE or ghost.mode == Mode.EYES]
    return {
        MEETINGS: state.phase.name.lower(),
        "her steps": state.pacman,
        "the dots that she eats": state.dots_left,
        "when fruit is out": bool(state.fruit),
        "points and lives": (state.score, state.lives),
        "the blue time": (int(blue_time(state.game)) / 2, [ghost.name for ghost, _ in ghosts if ghost.edible]),
        "red's speed-ups": int(state.game.arcade.elroy),
        "the pen": {ghost.name: ghost.mode.name.lower() for ghost, _ in ghosts if ghost.mode > Mode.CHASE},
        "the ghosts' reversals": [ghost.name for ghost, own in ghosts if own.arcade.reversing],
        "the ghosts' steps": {ghost.name: (ghost.x, ghost.y) for ghost, _ in out},
        "the ghosts' turns": {ghost.name: "URDL "[own.turn] for ghost, own in out if not own.reversing},
    }


def _after_pause(state: GameState) -> Values:
    """Return what a pause decides. Eyes move during one, so they are left out."""
    if state.phase == Phase.OVER:
        return {"lives": 0}
    places = {"she": state.pacman} | {ghost.name: ghost[1:3] for ghost in state.ghosts if ghost.mode <= Mode.CHASE}
    return {"lives": state.lives, "level": state.level, "score": state.score, "dots left": state.dots_left} | places


class RuleWatch:
    """A spectator that names each of our rules that the board breaks, in games from RAM with no sticky actions.

    A simulated twin gets the same joystick. Memory may be a frame out of step, so a difference counts only if it lasts.
    """

    def __init__(self) -> None:
        self.breaches: dict[str, Moment] = {}  # each rule's first, in the order in which they came
        self._pauses = Counter[Phase]()
        self._games = 0
        self._twin: GameState | None = None
        self._pause: Phase | None = None  # one that the twin has played through, while the board is still in it
        self._doubt: Moment = {}  # the first of the differences that have been seen for `_differing` frames
        self._differing = 0

    def begin_game(self) -> None:
        self._games += 1
        self._twin = None

    def __call__(self, match: Match) -> None:
        board = match.state
        if self._twin and not self._pause:
            self._play(match, self._twin)
        elif board.phase == Phase.PLAY or (board.phase == Phase.OVER and match.ending()):
            if self._twin and self._pause:
                self._resume(match, self._twin, self._pause)
            self._twin = board.copy()
            self._pause = None
            self._differing = 0

    def check(self, remedy: str) -> Check:
        deaths, levels = self._pauses[Phase.DYING], self._pauses[Phase.LEVEL_CHANGE]
        if not self.breaches:
            return Check(KEEPS_RULES, True, f"Deaths seen: {deaths:,}. Changes of level: {levels:,}.")
        first, *later = self.breaches.values()
        detail = (
            "It first broke the rule for {rule}, on level {level}, in frame {frame:,} of game {game}. "
            "It had {board}, and we expected {expected}."
        ).format_map(first)
        others = "; ".join(breach["rule"] for breach in later)
        return Check(KEEPS_RULES, False, f"{detail} Later: {others}." if others else detail, remedy)

    def _play(self, match: Match, twin: GameState) -> None:
        board = match.state
        before = twin.copy()
        advance(twin.games, twin.worlds, int(match.emulator.stick), 1)
        if twin.phase == board.phase and twin.phase in AFTER_PAUSES:
            self._pause = twin.phase
            while twin.phase not in (Phase.PLAY, Phase.OVER):
                advance(twin.games, twin.worlds, int(match.emulator.stick), 1)
            return
        _borrow_chances(twin, before, board)
        theirs, ours = _in_play(board), _in_play(twin)
        rule = next((rule for rule in ours if ours[rule] != theirs[rule]), None)
        self._differing = self._differing + 1 if rule else 0
        if rule and self._differing == 1:
            self._doubt = self._moment(match, rule, theirs[rule], ours[rule])
        if self._differing == LASTING:
            self._note(self._doubt)
            self._twin = None

    def _resume(self, match: Match, twin: GameState, pause: Phase) -> None:
        """Judge the end of a pause. The board's may be longer than ours, as with an intermission."""
        board = match.state
        self._pauses[pause] += 1
        if board.game.ghosts_eaten > twin.game.ghosts_eaten:  # two catches ran together
            return
        theirs, ours = _after_pause(board), _after_pause(twin)
        if theirs != ours:
            self._note(self._moment(match, AFTER_PAUSES[pause], theirs, ours))
        elif board.phase == Phase.PLAY and (early := twin.game.clock - board.game.clock) > 1:
            self._note(self._moment(match, PAUSES, "resumed play", f"{early} more frames after {AFTER_PAUSES[pause]}"))

    def _moment(self, match: Match, rule: str, board: Any, expected: Any) -> Moment:
        if isinstance(board, dict):
            same = {key for key in board if board[key] == expected.get(key)}
            board, expected = (
                ", ".join(f"{key} {value}" for key, value in each.items() if key not in same) or "nothing"
                for each in (board, expected)
            )
        when = {"game": self._games, "frame": match.frames, "level": match.state.level}
        seen = {"memory": bytes(match.emulator.observe()), "picture": match.emulator.picture()}
        return {"rule": rule, "board": str(board), "expected": str(expected)} | when | seen

    def _note(self, breach: Moment) -> None:
        first = self.breaches.setdefault(breach["rule"], breach)
        first["times"] = first.get("times", 0) + 1


def _borrow_chances(twin: GameState, before: GameState, board: GameState) -> None:
    """Give the twin what no rule can foresee: random turns, the fruit's route, and the pen's rhythm."""
    ate_pill = twin.dots_left < before.dots_left and twin.pills != before.pills
    for ours, was, theirs in zip(twin.game.ghosts, before.game.ghosts, board.game.ghosts, strict=True):
        if ate_pill or was.edible or Mode.WANDER in (was.mode, ours.mode):
            ours.arcade.turn = theirs.arcade.turn
        if ours.mode == theirs.mode and ours.mode in (Mode.PEN, Mode.LEAVING):
            ours.x, ours.y, ours.heading = theirs.x, theirs.y, theirs.heading
    twin.game.arcade.pen_rests = board.game.arcade.pen_rests
    if twin.fruit and board.fruit:
        twin.game.fruit = board.game.fruit


FORMAT = 3
REPORT_FILE = FileKind("report on the arcade", zip_of("report.json"))
MINUTE = 3600  # frames
MOST_MINUTES = 24 * 60
FIRST_AGENT, LATER_AGENT = "influence", "lookahead"  # one soon shows deaths, and the other the late levels
LAST_FRAMES = 4  # of play, that the report keeps
STARTS = "a game starts"
RUNS = "the game runs"


def check_board(game: str, rom: Path, out: Path, minutes: int) -> list[Check]:
    """Play for `minutes` of the game's time. If any check fails, write a report to `out`."""
    frames = MINUTE * check_range("--minutes", minutes, 1, MOST_MINUTES)
    check_writable(out, REPORT_FILE)
    trial = _Trial(Setup(game, frames, sticky=0.0, agent=FIRST_AGENT, emulator="mame", rom=rom))
    send = f"Please send wakka's authors {out}, which holds none of your ROM."
    checks = trial.run(send)
    if not all(check.ok for check in checks):
        _write_report(out, {"checks": [check._asdict() for check in checks]} | trial.evidence())
    return checks


class _Trial:
    """Games in MAME, with the evidence that a report needs if one goes wrong."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._emulator = Mame(setup, witness=self._note_step)
        self._agreement = Agreement(setup.game)
        self._rules = RuleWatch()
        self._frames = 0  # of all games
        self._first_frame = 0  # of MAME's, in which the first game was played
        self._start: list[Moment] = []
        self._last_frames: deque[Moment] = deque(maxlen=LAST_FRAMES)
        self._traceback: str | None = None

    def run(self, remedy: str) -> list[Check]:
        fault = ""
        try:
            self._play()
        except KeyboardInterrupt:  # what has been seen so far is still reported
            if not self._frames:
                raise
        except Exception as error:  # a fault of wakka's own is just what the report is for
            fault = str(error) if isinstance(error, InputError) else f"wakka failed with {error!r}."
            self._traceback = traceback.format_exc().replace(str(Path.home()), "~")
        if not self._emulator.state:
            return [Check(STARTS, False, fault, remedy)]
        return [
            Check(STARTS, True, f"After {self._first_frame:,} frames."),
            Check(RUNS, not fault, fault or f"For {self._frames:,} frames, with no fault.", remedy if fault else None),
            self._rules.check(f"wakka has this wrong. {remedy}"),
            *self._agreement.checks(f"wakka has this wrong. {remedy}"),
        ]

    def evidence(self) -> dict[str, Any]:
        mame = getattr(self._emulator, "mame", None)
        return {
            "mame": mame and {"version": mame.version, "said": mame.said},
            "traceback": self._traceback,
            "start": self._start,
            "last_frames": list(self._last_frames),
            "broken_rules": list(self._rules.breaches.values()),
            "claims": self._agreement.evidence(),
        }

    def _play(self) -> None:
        """Play one game after another, until the time is up."""
        total = self._setup.max_frames
        with progress("Playing the game", total) as advance:
            spectators = [self._note_frame, self._rules, self._agreement, lambda _: advance()]
            for seed in takewhile(lambda _: self._frames < total, count()):
                self._start.clear()
                self._rules.begin_game()
                self._agreement.begin_game()
                setup = replace(
                    self._setup, max_frames=total - self._frames, agent=LATER_AGENT if seed else FIRST_AGENT
                )
                play_game(setup, seed, spectators, self._emulator)

    def _note_step(self, step: str) -> None:
        self._start.append({"step": step} | self._moment())

    def _note_frame(self, match: Match) -> None:
        self._first_frame = self._first_frame or self._emulator.mame.frames
        self._frames += 1
        self._last_frames.append(self._moment())

    def _moment(self) -> Moment:
        mame = self._emulator.mame
        moment: Moment = {"frame": mame.frames, "memory": mame.ram.tobytes()}
        with suppress(InputError):  # MAME has gone, which the next frame will report
            moment["picture"] = self._emulator.picture()
        return moment


def _write_report(path: Path, content: dict[str, Any]) -> None:
    """Write a zip of report.json and the pictures that it names."""
    with whole(path, REPORT_FILE) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as report:

        def stored(value: Any) -> str:
            if isinstance(value, bytes):
                return value.hex()
            name = f"{len(report.namelist()) + 1}.png"
            picture = io.BytesIO()
            Image.fromarray(value).save(picture, "PNG")
            report.writestr(name, picture.getvalue())
            return name

        report.writestr("report.json", json.dumps({"format": FORMAT, "versions": versions()} | content, default=stored))

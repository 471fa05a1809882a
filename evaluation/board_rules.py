"""Plays the simulator beside the arcade board, and names each rule that the board breaks."""

from collections import Counter
from typing import Any

from ..bridge.checks import Check
from ..game.game_state import GameState
from ..game.state import Mode, Phase
from ..play.loop import Match
from ..simulator.arcade.timers import blue_time
from ..simulator.rules import advance
from .agreement import LASTING, Moment

KEEPS_RULES = "the board keeps our rules"
MEETINGS = "when play stops"
PAUSES = "the length of a pause"
AFTER_PAUSES = {Phase.EATING: "a catch", Phase.DYING: "a death", Phase.LEVEL_CHANGE: "a change of level"}

Values = dict[str, Any]  # by rule


def _in_play(state: GameState) -> Values:
    """Returns what each rule of play decides. A rule comes before those that it would upset."""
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
    """Returns what a pause decides. Eyes move during one, so they are left out."""
    if state.phase == Phase.OVER:
        return {"lives": 0}
    places = {"she": state.pacman} | {ghost.name: ghost[1:3] for ghost in state.ghosts if ghost.mode <= Mode.CHASE}
    return {"lives": state.lives, "level": state.level, "score": state.score, "dots left": state.dots_left} | places


class RuleWatch:
    """A spectator of games that are played from memory, with no sticky actions.

    A simulated twin gets the same joystick. Memory may be a frame out of step, so a difference counts only if it lasts.
    """

    def __init__(self) -> None:
        self.breaches: dict[str, Moment] = {}  # each rule's first, in the order in which they came
        self._pauses = Counter[Phase]()
        self._games = 0
        self._twin: GameState | None = None
        self._pause: Phase | None = None  # which the twin has sat out, and the board has not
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
        """Judges the end of a pause. It may be longer than ours, as with an intermission."""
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
    """Gives the twin what no rule can foresee: random turns, the fruit's route, and the pen's rhythm."""
    ate_pill = twin.dots_left < before.dots_left and twin.pills != before.pills
    for ours, was, theirs in zip(twin.game.ghosts, before.game.ghosts, board.game.ghosts, strict=True):
        if ate_pill or was.edible or Mode.WANDER in (was.mode, ours.mode):
            ours.arcade.turn = theirs.arcade.turn
        if ours.mode == theirs.mode and ours.mode in (Mode.PEN, Mode.LEAVING):
            ours.x, ours.y, ours.heading = theirs.x, theirs.y, theirs.heading
    twin.game.arcade.pen_rests = board.game.arcade.pen_rests
    if twin.fruit and board.fruit:
        twin.game.fruit = board.game.fruit

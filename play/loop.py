"""`play_game`, and the loop behind it: any player, on any emulator, in front of any spectators."""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from contextlib import closing, nullcontext
from dataclasses import replace
from numbers import Real
from threading import Event
from typing import Any

from ..agents.agent import CompiledAgent, guesses_for, tell_frame_limit
from ..agents.registry import is_built_in
from ..bridge.signals import stop_requests
from ..game.direction import NONE, Direction
from ..game.game_state import GameState
from ..game.state import Game, Phase
from ..game.world import GHOST_COUNT
from .compiled_loop import OSCILLATION_FRAMES, History, play_until
from .emulators import Emulator, emulator_of, new_player
from .emulators.simulator import Simulator
from .outcome import HUMAN, Ending, Outcome, Protocol
from .player import Person, Player
from .provenance import protocol_of
from .setup import Setup

COMPILED_FRAMES = 500  # that the compiled loop plays in one call, during which Ctrl-C isn't heard
TOUCHED = "A person had the joystick, so this game is not the agent's."

# A spectator is called with the match after each frame, and may end it by raising.
Spectator = Callable[["Match"], object]


def play_game(
    setup: Setup, seed: int, spectators: Sequence[Spectator] = (), emulator: Emulator | None = None
) -> Outcome:
    """Play one game, on the setup's emulator unless another is given.

    A built-in agent's game in the simulator runs in the compiled loop if nobody watches. The outcome is the same.
    """
    (emulator or emulator_of(setup)).check(setup)
    with nullcontext(emulator) if emulator else emulator_of(setup).open(setup) as emulator:
        player = new_player(setup, emulator)
        with closing(emulator):
            emulator.start(seed)
            match = Match(setup, seed, emulator, player)
            # A subclass of the simulator may have methods of its own, which the compiled loop wouldn't call.
            if spectators or type(emulator) is not Simulator or not is_built_in(player.agent):
                return match.play(spectators)
            compiled = CompiledMatch(player.agent, emulator.state, setup)
            while compiled.play(COMPILED_FRAMES):
                pass
            return replace(compiled.outcome(seed), protocol=match.protocol)


class _BaseMatch:
    """A game under way, whichever loop plays it: when it ends, and with what outcome."""

    def __init__(self, setup: Setup, emulator: Emulator, player: Player | None) -> None:
        self.setup = setup
        self.emulator = emulator
        self.frames = 0
        self._player = player
        emulator.open_books(player)

    @property
    def state(self) -> GameState:
        """The true state. On a screen it is what the player last saw, so there is none before the first frame."""
        state = self.emulator.state or (self._player and self._player.seen)
        assert state
        return state

    def ending(self) -> Ending | None:
        """Return why the game has ended, if it has."""
        if not self.frames and not self.emulator.state:
            return None
        if ending := self.emulator.ending(self.state):
            return ending
        if 0 < self.setup.max_frames <= self.frames:
            return Ending.FRAME_LIMIT
        return Ending.SCORE_LIMIT if 0 < self.setup.max_score <= self.state.score else None

    def outcome(self, seed: int = 0) -> Outcome:
        """Return the outcome so far."""
        frames = self.setup.within_frame_limit(self.frames)  # dropped frames can carry a game past it
        levels = self.setup.levels_cleared(self.state)
        outcome = Outcome(seed, self.state.score, frames, levels, self.ending() or Ending.INTERRUPTED)
        return replace(outcome, **self.emulator.booked())


class Match(_BaseMatch):
    """One game, played frame by frame in Python, on an emulator that has started it."""

    def __init__(self, setup: Setup, seed: int, emulator: Emulator, player: Player) -> None:
        super().__init__(setup, emulator, player)
        self.seed = seed
        self.player = player
        self.person = Person(steers=setup.human)
        self._players: dict[str, None] = {}  # who has had the joystick, in order
        self._observations: deque[Any] = deque(maxlen=setup.delay + 1)  # the player is shown the oldest
        self._stick = Direction.NONE
        self._promised = protocol_of(setup)
        self._ghost_counts = Counter[int]()  # of the frames in play, since a screen can be misread in some
        self._first_level: int | None = None

    @property
    def played_by(self) -> str | None:
        """All who have had the joystick, as in "lookahead+human". It is None for a recording that doesn't say."""
        earlier = self.emulator.earlier_player
        return "+".join(dict.fromkeys(earlier.split("+") if earlier else ()) | self._players) or None

    @property
    def protocol(self) -> Protocol:
        """The agent and the conditions that have really played so far."""
        if self.setup.agent in self._players or not (self._players or self.setup.human):
            share = getattr(self.player.agent, "search_share", None)
            is_share = isinstance(share, Real) and 0 <= float(share) <= 1
            protocol = replace(self._promised, search_share=float(share or 0) if is_share else None)
        else:
            protocol = replace(self._promised, agent=HUMAN, params={}, agent_version=None)
        for ghost_count, _ in self._ghost_counts.most_common(1):
            protocol = replace(protocol, mode=ghost_count % GHOST_COUNT, level=self._first_level)
        return self.emulator.played(protocol)

    def play(self, spectators: Sequence[Spectator] = ()) -> Outcome:
        """Play to the end. After a request to stop, raise KeyboardInterrupt between two frames."""
        with stop_requests(Event()) as stop:
            while not self.ending():
                self.step(spectators)
                if stop.is_set():
                    raise KeyboardInterrupt
        return self.outcome()

    def step(self, spectators: Sequence[Spectator] = ()) -> None:
        """Play one frame: observe, decide, move the joystick, and show the spectators."""
        emulator = self.emulator
        if (observation := emulator.observe()) is None and emulator.real_time:
            return
        self._observations.append(observation)
        asked = emulator.asks_player
        if self.frames % self.setup.frame_skip == 0:
            if asked:
                self._stick = self.player.steer(self._observations[0], dropped=emulator.elapsed - 1)
            if self.person.steers:
                self._stick = self.person.stick
        emulator.stick = self._stick
        emulator.hold(self._stick)
        self.frames += emulator.elapsed
        emulator.book_frame()
        # ALE and the simulator start as they are told. Any other emulator has switches and saved states of its own.
        if not (emulator.replayable or self._promised.simulated) and self.state.phase == Phase.PLAY:
            self._ghost_counts[int(self.state.game.ghost_count)] += 1
            self._first_level = self._first_level or self.state.level
        if self.person.steers or emulator.obeys:
            self._players[HUMAN if self.person.steers else self.setup.agent] = None
        if asked and (self.person.steers or not emulator.obeys):
            self.player.overrule(emulator.stick)
        self.player.ponder()
        for spectator in spectators:
            spectator(self)

    def restart_at(self, frame: int) -> None:
        """Follow an emulator that has gone to another frame. What was played in between no longer counts."""
        self.frames = frame
        self.player.reset()
        self.person.steers = False
        self._players.clear()

    def outcome(self, seed: int | None = None) -> Outcome:
        outcome = replace(super().outcome(self.seed if seed is None else seed), protocol=self.protocol)
        if HUMAN in self._players:
            outcome.handling |= {"player": self.played_by, "void": TOUCHED}
        return outcome


class CompiledMatch(_BaseMatch):
    """A built-in agent's game in the simulator, from any state, played in the compiled loop some frames at a time."""

    def __init__(self, agent: CompiledAgent, state: GameState, setup: Setup) -> None:
        self.agent = agent
        tell_frame_limit(agent, setup.max_frames)
        self._simulator = Simulator(setup)
        self._simulator.resume(state)
        super().__init__(setup, self._simulator, None)
        self._histories = History.zeros()
        self.history = history = self._histories[0]
        history.delay = setup.delay
        history.predicted_frames = setup.delay if setup.compensate else 0
        history.frame_skip = setup.frame_skip
        history.max_score = setup.max_score
        history.last_reversal = -OSCILLATION_FRAMES - 1
        history.tracks[0].sticks[:] = NONE
        history.past[: setup.delay + 1] = state.game
        self._shown = Game.zeros(guesses_for(agent) if history.predicted_frames else 1)

    def play(self, frames: int) -> bool:
        """Play this many more frames, or to the end if that is sooner. Tell whether the game goes on."""
        simulator = self._simulator
        last_frame = self.setup.within_frame_limit(self.frames + frames)
        player = self.agent.states, self._histories, self._shown
        game = self.state.games, self.state.worlds, simulator.teams, simulator.joysticks
        while not play_until(last_frame, *player, *game, simulator.referee.ledgers):
            simulator.answer()
        self.frames = int(self.history.frames)
        return not self.ending()

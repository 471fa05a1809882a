"""One game against a team of ghosts, by an agent or by whoever is at the keyboard."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from ..agents.agent import Thoughts
from ..game.direction import Direction
from ..game.errors import InputError
from ..game.game_state import GameState
from ..game.state import Phase
from ..play.emulators.simulator import Simulator
from ..play.loop import Match, Spectator
from ..play.outcome import Outcome
from ..play.setup import SIMULATOR, Setup
from .cabinet import Cabinet
from .scene import FRAME_RATE, thoughts_in
from .video import open_video
from .window import Window, has_display, open_window

HUMAN = "human"
KEYS: dict[str, Direction] = {
    key: Direction(index % 4) for index, key in enumerate(("up", "right", "down", "left", "w", "d", "s", "a"))
}
CURTAIN = 2 * FRAME_RATE  # frames for which the end stays up
NAME_LENGTH = 11  # characters of each side's name that fit above the maze


class Human:
    """The last arrow pressed stays in force, so a turn can be tapped before its corner."""

    def __init__(self) -> None:
        self.stick = Direction.NONE

    def listen(self, window: Window) -> None:
        for key in window.pressed:
            self.stick = KEYS.get(key, self.stick)

    def decide(self, state: GameState) -> Direction:
        if state.phase in (Phase.DYING, Phase.LEVEL_CHANGE):
            self.stick = Direction.NONE
        return self.stick


def duel(
    setup: Setup, seed: int, watch: bool = False, video_path: Path | None = None, spectators: Sequence[Spectator] = ()
) -> Outcome:
    if setup.game == "atari":
        raise InputError("A duel is played in the arcade's mazes. Choose --game arcade or --game thesis.")
    names = (setup.agent.rpartition(":")[2].replace(HUMAN, "you"), Path(setup.ghosts).stem)
    cabinet = Cabinet(" v ".join(name[:NAME_LENGTH].upper() for name in names))
    setup = replace(setup, agent=f"{__name__}:Human" if setup.agent == HUMAN else setup.agent, emulator=SIMULATOR)
    player, simulator = setup.player(), Simulator(setup)
    simulator.start(seed)
    match, human = Match(setup, seed, simulator, player), player.agent if isinstance(player.agent, Human) else None
    if human and not has_display():
        raise InputError("--agent human needs a display for its window. Set DISPLAY, or choose an agent.")
    if not (watch or human or video_path):
        return match.play(spectators)
    with ExitStack() as stack:
        window = stack.enter_context(open_window(steering=bool(human))) if watch or human else None
        video = stack.enter_context(open_video(video_path)) if video_path else None

        def show(banner: str, thoughts: Thoughts, filmed: bool = True) -> None:
            scene = cabinet.shoot(match.state, simulator.stick, thoughts, banner)
            if video and filmed:
                video.show(scene)
            if window:
                window.show(scene)
                if human:
                    human.listen(window)

        if human:
            match.step(spectators)  # compiles now, not at the first key
        while human and human.stick == Direction.NONE:
            show("PRESS AN ARROW", Thoughts(), filmed=False)
        outcome = match.play([*spectators, lambda match: show("", thoughts_in(match))])
        for _ in range(CURTAIN):
            show("" if match.state.phase == Phase.OVER else "TIME UP", Thoughts())
    return outcome

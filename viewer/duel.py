"""A duel: one simulated game against a team of ghosts, by an agent or by whoever is at the keyboard."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..game.direction import Direction
from ..game.errors import InputError
from ..game.game_state import GameState
from ..game.state import Phase
from ..play.loop import Match, Spectator, play_game
from ..play.outcome import Ending, Outcome
from ..play.setup import SIMULATOR, Setup
from .scene import FRAME_RATE
from .spectators import Viewer, open_viewer
from .window import has_display

HUMAN = "human"  # as an --agent
KEYS = {
    "up": Direction.UP,
    "w": Direction.UP,
    "right": Direction.RIGHT,
    "d": Direction.RIGHT,
    "down": Direction.DOWN,
    "s": Direction.DOWN,
    "left": Direction.LEFT,
    "a": Direction.LEFT,
}
BANNERS = {Ending.GAME_OVER: "GAME OVER", Ending.LAST_LEVEL: "ALL CLEAR"}
LAST_SCENE_FRAMES = 2 * FRAME_RATE


class You:
    """The agent that follows the keys. The last one stays in force, so a turn can be tapped before its corner."""

    def __init__(self) -> None:
        self.stick = Direction.NONE

    def hear(self, keys: Sequence[str]) -> None:
        for key in keys:
            self.stick = KEYS.get(key, self.stick)

    def decide(self, state: GameState) -> Direction:
        if state.phase in (Phase.DYING, Phase.LEVEL_CHANGE):
            self.stick = Direction.NONE
        return self.stick


def agent_for(name: str) -> str:
    """A duel's --agent as a setup's."""
    return f"{__name__}:{You.__name__}" if name == HUMAN else name


def duel(
    setup: Setup, seed: int, watch: bool = False, video_path: Path | None = None, spectators: Sequence[Spectator] = ()
) -> Outcome:
    """`play_game` in the simulator. A human's game waits for the first key, and any game's end stays up a while."""
    setup = replace(setup, agent=agent_for(setup.agent), emulator=SIMULATOR)
    is_human = setup.agent == agent_for(HUMAN)
    if is_human and not has_display():
        raise InputError("--agent human needs a display for its window. Set DISPLAY, or choose an agent.")
    if not (watch or is_human or video_path):
        return play_game(setup, seed, spectators)
    with open_viewer(setup, watch or is_human, video_path, steering=is_human) as viewer:
        shown = [viewer, partial(_pass_on_keys, viewer), partial(_hold_last_scene, viewer)]
        return play_game(setup, seed, [*spectators, *shown])


def _pass_on_keys(viewer: Viewer, match: Match) -> None:
    human = match.player and match.player.agent
    if not (viewer.window and isinstance(human, You)):
        return
    human.hear(viewer.window.pressed)
    # The wait comes after the first frame, so that the kernels are compiled by the first key.
    while match.frames == 1 and human.stick == Direction.NONE:
        viewer.window.show(viewer.camera.shoot(match, "PRESS AN ARROW"))
        human.hear(viewer.window.pressed)


def _hold_last_scene(viewer: Viewer, match: Match) -> None:
    if ending := match.ending():
        for _ in range(LAST_SCENE_FRAMES):
            viewer(match, BANNERS.get(ending, "TIME UP"))

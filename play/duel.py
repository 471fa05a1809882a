"""One game against a team of ghosts, by an agent or by whoever is at the keyboard."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from ..agents.agent import Thoughts
from ..agents.registry import make_agent
from ..game.direction import Direction
from ..game.errors import InputError
from ..game.game_state import GameState
from ..game.platforms import world_named
from ..game.state import Phase
from ..simulator.rules import new_game
from .interrupt import noting_interrupts
from .loop import Ending, Outcome
from .simulated import Conditions, Match
from .teams import load_team
from .viewer.scene import thoughts_of
from .viewer.video import FRAME_RATE, Video, open_video
from .viewer.window import Window, has_display, open_window

if TYPE_CHECKING:
    from .viewer.cabinet import Cabinet

HUMAN = "human"
KEYS = {
    Direction.UP: ("K_UP", "K_w"),
    Direction.RIGHT: ("K_RIGHT", "K_d"),
    Direction.DOWN: ("K_DOWN", "K_s"),
    Direction.LEFT: ("K_LEFT", "K_a"),
}
CURTAIN = 2 * FRAME_RATE  # frames for which the end stays up
NAME_LENGTH = 11  # characters of each side's name that fit above the maze


class Human:
    """The last arrow pressed stays in force, so a turn can be tapped before its corner."""

    def __init__(self) -> None:
        self.stick, self.paused = Direction.NONE, True

    def listen(self, window: Window) -> None:
        pygame = window.pygame
        pressed = pygame.key.get_just_pressed()  # unlike get_pressed, it holds a tap shorter than a frame
        self.paused ^= pressed[pygame.K_p]
        for way, keys in KEYS.items():
            if any(pressed[getattr(pygame, key)] for key in keys):
                self.stick, self.paused = way, False

    def decide(self, state: GameState) -> Direction:
        if state.phase in (Phase.DYING, Phase.LEVEL_CHANGE):
            self.stick = Direction.NONE
        return self.stick


def duel(
    agent: str,
    params: Mapping[str, object],
    seed: int,
    conditions: Conditions,
    watch: bool = False,
    video_path: Path | None = None,
) -> Outcome:
    if conditions.game == "atari":
        raise InputError("A duel is played in the arcade's mazes. Choose --game arcade or --game thesis.")
    load_team(conditions.ghosts)
    state = new_game(world_named(conditions.game, conditions.maze), seed)
    if agent == HUMAN and not has_display():
        raise InputError("--agent human needs a display for its window. Set DISPLAY, or choose an agent.")
    match = Match(Human() if agent == HUMAN else make_agent(agent, params), state, conditions)
    with ExitStack() as stack:
        window = stack.enter_context(open_window()) if watch or agent == HUMAN else None
        video = stack.enter_context(open_video(video_path)) if video_path else None
        interrupted = stack.enter_context(noting_interrupts())
        if window or video:
            from .viewer.cabinet import Cabinet

            names = (agent.rpartition(":")[2].replace(HUMAN, "you"), Path(conditions.ghosts).stem)
            cabinet = Cabinet(" v ".join(name[:NAME_LENGTH].upper() for name in names))
            try:
                _stage(match, cabinet, window, video, interrupted)
            except KeyboardInterrupt as closed:
                interrupted.append(closed)
        else:
            while not interrupted and match.play(FRAME_RATE):
                pass
    score, frames, levels, over = match.result()
    stopped = Ending.FRAME_LIMIT if frames == conditions.max_frames else Ending.INTERRUPTED
    return Outcome(seed, score, frames, levels, Ending.GAME_OVER if over else stopped)


def _stage(match: Match, cabinet: "Cabinet", window: Window | None, video: Video | None, stop: list[object]) -> None:
    human = match.player if isinstance(match.player, Human) else None
    if window and human:
        window.pygame.display.set_caption("wakka (arrows or WASD to steer, P to pause, Esc to quit)")
        Match(Human(), match.state.copy(), match.conditions).play(1)  # compiles now, not at the first key
    going, curtain = True, CURTAIN
    while curtain and not stop:
        waiting = going and human and human.paused
        if not going:
            curtain -= 1
        elif not waiting:
            going = match.play(1)
        state = match.state
        banner = "PRESS AN ARROW" if waiting else "" if going or state.phase == Phase.OVER else "TIME UP"
        thoughts = thoughts_of(match.player, state) if going else Thoughts()
        scene = cabinet.shoot(state, Direction(match.console.stick), thoughts, banner)
        if video and not (waiting and video.shown):
            video.show(scene)
        if window:
            window.show(scene)
            if human:
                human.listen(window)

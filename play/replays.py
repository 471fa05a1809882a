"""Opens a recording of either kind as a `Replay`."""

from pathlib import Path

from ..game.errors import InputError
from ..game.platforms import PLATFORMS
from .emulators.ale_replay import AleReplay
from .emulators.replay import Replay
from .emulators.state_replay import StateReplay
from .recordings import Recording, StateRecording, load_recording
from .recordings.base import damaged
from .setup import SIMULATOR, Setup
from .teams import CLASSIC, TEAMS


def open_replay(path: Path, game: str | None = None, sound: bool = False) -> Replay:
    """A file can't make wakka import code, so the user must name any `game` that is their own."""
    recording = load_recording(path)
    if not recording.frame_count:
        raise damaged(path, "it holds no frame")
    played = recording.protocol.game
    if game not in (None, played):
        raise InputError(f"{path} is a game of {played}, not of {game}. Leave out --game.")
    if played not in PLATFORMS and not game:
        raise InputError(f"{path} is a game of {played}, which is not wakka's. To load that code, name it in --game.")
    return replay_of(recording, sound)


def replay_of(recording: Recording | StateRecording, sound: bool = False) -> Replay:
    """Its setup has the default agent. A team that isn't built in gives way to the game's own ghosts."""
    if isinstance(recording, Recording):
        return AleReplay(Setup(max_frames=0, sticky=recording.sticky, mode=recording.mode, sound=sound), recording)
    played = recording.protocol
    setup = Setup(
        str(played.game),
        max_frames=0,
        sticky=0.0,
        emulator=SIMULATOR,
        level=int(recording.block(0)[0].game.level),
        ghosts=str(played.ghosts) if played.ghosts in TEAMS else CLASSIC,
        maze=played.maze,
    )
    if setup.ghosts != CLASSIC:
        setup.emulator_class.check(setup)
    return StateReplay(setup, recording)

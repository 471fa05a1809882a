"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..agents.registry import BUILT_IN, load_params, raw_source_of
from ..bridge.ale import MAX_SEED, MODES
from ..perception.tracker import MAX_DELAY
from ..play.player import MAX_FRAME_SKIP
from ..play.setup import Setup

MAX_GAMES = 100_000

Agent = Annotated[str, Option(help=f"{', '.join(BUILT_IN)}, or your own as module:Class.")]
Game = Annotated[str, Option(help="atari, the 2600 cartridge; or arcade, the board in MAME, with --rom.")]
Rom = Annotated[Path | None, Option(metavar="PATH", help="Your own mspacman.zip, or the folder that holds it.")]
Source = Annotated[str, Option(help="What the agent is shown: ram, pixels or screen.")]
Seed = Annotated[int, Option(min=0, max=MAX_SEED, help="Seed of the sticky actions.")]
FirstSeed = Annotated[int, Option("--seed", min=0, max=MAX_SEED - MAX_GAMES, help="Seed of the first game.")]
Mode = Annotated[int, Option(min=MODES[0], max=MODES[-1], help="0 has four ghosts; 1, 2 and 3 have so many.")]
MaxFrames = Annotated[int, Option(min=0, help="Stop after so many frames; 0 for no limit.")]
MaxScore = Annotated[int, Option(min=0, help="Stop at this score; 0 for no limit.")]
Delay = Annotated[int, Option(min=0, max=MAX_DELAY, help="Show the agent observations so many frames old.")]
NoCompensation = Annotated[bool, Option("--no-compensation", help="Take old observations as current.")]
FrameSkip = Annotated[int, Option(min=1, max=MAX_FRAME_SKIP, help="Hold each action for so many frames.")]
Sticky = Annotated[float, Option(min=0, max=1, help="Chance that a frame repeats the last action.")]
ParamsFile = Annotated[Path | None, Option("--params", metavar="FILE", help="The agent's parameters, as TOML.")]
Record = Annotated[Path | None, Option(metavar="FILE", help="Save the game for wakka replay.")]
Video = Annotated[Path | None, Option(metavar="FILE", help="Save a video: .webm, .mp4 or a short .gif.")]
RecordFolder = Annotated[Path | None, Option(metavar="DIR", help="Save each game's recording here.")]
VideoFolder = Annotated[Path | None, Option(metavar="DIR", help="Save each game's video here.")]
VideoFrom = Annotated[int, Option(min=0, metavar="FRAME", help="Start the video at this frame.")]
Watch = Annotated[bool, Option("--watch", help="Show the game in a window, at its real speed.")]
Games = Annotated[int, Option(min=1, max=MAX_GAMES, help="How many games, on consecutive seeds.")]
Jobs = Annotated[int, Option(min=0, max=1024, help="Processes to use; 0 for one a core.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")]
Sharp = Annotated[bool, Option("--sharp", help="Estimate each score from four simulated levels, with less luck.")]


def make_setup(agent: str, params: Path | None, **conditions: object) -> Setup:
    """A checked setup: any mistake in it shows now, not in a worker."""
    if raw_source_of(agent) == "pixels" and conditions.get("source") == "ram":  # which is only the default
        conditions["source"] = "pixels"
    setup = Setup(agent=agent, params=load_params(agent, params), **conditions)  # pyright: ignore[reportArgumentType]
    setup.player()
    return setup

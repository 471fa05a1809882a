"""The options that several commands share, each declared once."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..agents.registry import BUILT_IN, DEFAULT_AGENT, load_params, raw_source_of
from ..bridge.ale import MAX_SEED, MODES, STICKY
from ..bridge.emulators import LAUNCHED
from ..game.errors import InputError
from ..game.platforms import MAX_FRAMES, PLATFORMS, platform_named
from ..perception.tracker import MAX_DELAY
from ..play.emulators import EMULATORS, emulator_of, playable
from ..play.outcome import HUMAN
from ..play.player import MAX_FRAME_SKIP
from ..play.provenance import files_of
from ..play.setup import DEFAULT_GAME, Setup
from ..play.teams import TEAMS
from ..support.files import protect
from ..viewer.spectators import EVERY_FRAME

MAX_GAMES = 100_000
MAX_JOBS = 1024
LAUNCHABLE = sorted({*EMULATORS, *LAUNCHED})


def _in_simulator(**details: Any) -> Any:
    return Option(rich_help_panel="In the simulator", **details)


def _from_screen(name: str, metavar: str, help: str) -> Any:
    return Option(name, metavar=metavar, help=help, rich_help_panel="From the screen")


# Who plays
Agent = Annotated[str, Option(help=f"{', '.join(BUILT_IN)}, or your own as module:Class. In play and duel, {HUMAN}.")]
ParamsFile = Annotated[Path | None, Option("--params", metavar="FILE", help="The agent's parameters, as TOML.")]
ShowParams = Annotated[bool, Option("--show-params", help="Only print them, with meanings and ranges, as such a file.")]

# What is played, and where
Protocol = Annotated[str | None, Option(metavar="v5", help="Play ALE/MsPacman-v5 as it comes, seed for seed.")]
Game = Annotated[str, Option(help=f"{', '.join(PLATFORMS)}, or your own as module:PLATFORM.")]
Rom = Annotated[Path | None, Option(metavar="PATH", help="For the arcade: your mspacman.zip, or its folder.")]
Launch = Annotated[
    str | None, Option(metavar="EMULATOR", help=f"Where to play: {', '.join(LAUNCHABLE)}, or your own as module:Class.")
]
Mode = Annotated[int, Option(min=MODES[0], max=MODES[-1], help="0 has four ghosts; 1, 2 and 3 have that many.")]
GHOSTS_HELP = f"{', '.join(TEAMS)}, a TOML file, or module:Class."
Ghosts = Annotated[str, _in_simulator(metavar="TEAM", help=GHOSTS_HELP)]
Teams = Annotated[list[str] | None, _in_simulator(metavar="TEAM", help=f"{GHOSTS_HELP} Repeat it for several.")]
MazeFile = Annotated[Path | None, _in_simulator(metavar="FILE", help="Play every level on your own maze.")]
Level = Annotated[int, _in_simulator(min=1, help="Start on this level.")]
MaxFrames = Annotated[int, Option(min=0, help="Stop after this many frames; 0 for no limit.")]
GamesMaxFrames = Annotated[
    int | None, Option(min=0, help=f"Stop after this many frames: {MAX_FRAMES:,}, or on the arcade 0, for no limit.")
]
MaxScore = Annotated[int, Option(min=0, help="Stop at this score; 0 for no limit.")]

# What the agent sees, and how its moves arrive
Source = Annotated[str | None, Option(help="What the agent is shown: ram (the default), pixels or screen.")]
Delay = Annotated[int, Option(min=0, max=MAX_DELAY, help="Show the agent observations this many frames old.")]
NoCompensation = Annotated[bool, Option("--no-compensation", help="Take old observations as current.")]
FrameSkip = Annotated[int, Option(min=1, max=MAX_FRAME_SKIP, help="Hold each action for this many frames.")]
STICKY_HELP = f"Chance that a frame repeats the last action: {STICKY} on the 2600, but 0 on the arcade or a screen."
Sticky = Annotated[float | None, Option(min=0, max=1, help=STICKY_HELP)]

# From the screen
KEYS_HELP = "For up, right, down, left, start, coin or stop; as in up=w,start=shift+enter."
ProfileFile = Annotated[Path | None, _from_screen("--profile", "FILE", "A profile from wakka calibrate.")]
Region = Annotated[str | None, _from_screen("--region", "LEFT,TOP,RIGHT,BOTTOM", "Look for the game only here.")]
KeyChanges = Annotated[str, _from_screen("--keys", "ROLE=KEY,...", KEYS_HELP)]

# How many games, and on which machines
Seed = Annotated[int, Option(min=0, max=MAX_SEED, help="Seed of the sticky actions, and of the simulator.")]
FirstSeed = Annotated[int, Option("--seed", min=0, max=MAX_SEED - MAX_GAMES, help="Seed of the first game.")]
Games = Annotated[int, Option(min=1, max=MAX_GAMES, help="How many games, on consecutive seeds.")]
Jobs = Annotated[int, Option(min=0, max=MAX_JOBS, help="Processes to use; 0 for one a core.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")]

# What is kept or shown
Tables = Annotated[
    list[Path] | None, Option(metavar="FILE", help="Also write the scores as .csv, .md or .tex. Repeat it for several.")
]
Record = Annotated[Path | None, Option(metavar="FILE", help="Save the game for wakka replay and wakka review.")]
RecordFolder = Annotated[Path | None, Option(metavar="DIR", help="Save each game's recording here.")]
Video = Annotated[Path | None, Option(metavar="FILE", help="Save a video: .webm, .mp4 or a short .gif.")]
VideoFolder = Annotated[Path | None, Option(metavar="DIR", help="Save each game's video here.")]
VideoFrom = Annotated[int, Option(min=0, metavar="FRAME", help="Start the video at this frame.")]
VideoTo = Annotated[int | None, Option(min=1, metavar="FRAME", help="End the video at this frame.")]
RecordedGame = Annotated[Path, Argument(metavar="FILE", help="A recording, or a video of a game.")]
OwnGame = Annotated[str | None, Option(metavar="MODULE:PLATFORM", help="If it is a game of your own platform.")]
Watch = Annotated[bool, Option("--watch", help="Show the game in a window, at its real speed.")]


def make_setup(agent: str, params: Path | None, **fields: Any) -> Setup:
    """Return a checked setup, so that a mistake shows now and not in a worker. Guard its files against outputs."""
    if agent == HUMAN:
        if not fields.get("human"):
            raise InputError("A person plays one game at a time. Use --agent human with wakka play or wakka duel.")
        agent = DEFAULT_AGENT  # for hints, and to hand over to
    game = fields.get("game", DEFAULT_GAME)
    if fields.get("max_frames") is None:
        fields["max_frames"] = platform_named(game).max_frames
    setup = Setup(agent=agent, params=load_params(agent, params, game), **fields)
    if setup.source == "ram" and raw_source_of(agent) == "pixels" and "pixels" in emulator_of(setup).sources:
        setup = replace(setup, source="pixels")
    protect(files_of(playable(setup)))
    return setup


def filmed_frames(first: int, last: int | None) -> range:
    if last is not None and last < first:
        raise InputError(f"The video would end at frame {last:,}, before its start at {first:,}. Raise --video-to.")
    return EVERY_FRAME[first : None if last is None else last + 1]


def check_rom(game: str, rom: Path | None, attaching: bool = False) -> None:
    """Refuse a ROM that is missing or needless. Someone `attaching` to a game that already runs needs none."""
    platform = platform_named(game)
    if not platform.readers:
        raise InputError(f"The game {game} is only simulated. Play it with --launch simulator, or wakka duel.")
    if platform.in_ale and rom:
        raise InputError("--rom is for the arcade board, and the 2600's comes with ale-py. Add --game arcade.")
    if not (platform.in_ale or rom or attaching):
        raise InputError(
            f"--game {game} needs your own ROM set: give --rom mspacman.zip. --launch simulator needs none."
        )

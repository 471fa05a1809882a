"""Platforms: each version of Ms. Pac-Man that can be played, where its parts are, and what it can do."""

from collections.abc import Callable, Mapping
from pkgutil import resolve_name
from types import MappingProxyType
from typing import Any, NamedTuple

from ..support.plug_ins import load_plug_in
from ..support.record import Records
from .arcade import Drawing
from .direction import PARTS, Direction, is_horizontal
from .errors import InputError

MAX_FRAMES = 108_000  # half an hour, as in ALE

# A class or function. Built-in ones are named as `module:name`, so that playing from RAM never imports OpenCV.
Part = str | Callable[..., Any]


class Viewport(NamedTuple):
    """How a game's coordinates fall on its frames, and how the viewer shows those."""

    offset: tuple[float, float] = (0, 0)  # from an actor's position to the centre of its sprite
    zoom: tuple[int, int] = (3, 3)
    floor: tuple[int, int, int] = (0, 0, 0)  # the corridors' colour
    rows: int | None = None  # the rows of a frame that are shown, from the top; None for all
    flicker: int = 1  # the frames over which every ghost is nearly always drawn at least once
    deflicker: Part = ""  # merges those frames into one, and gives a mask of its sprites


class Platform(NamedTuple):
    """One version of the game. Other code asks these fields what it can do, and never tests its name."""

    name: str
    rules_version: int  # raise it whenever a simulated game would go differently
    world_builder: Part  # takes a user's maze as well, if the platform is `customisable`
    readers: Mapping[str, Part] = MappingProxyType({})  # by source; without any, the game is only simulated
    readers_version: int = 1  # raise it whenever they would read a game differently
    viewport: Viewport = Viewport()
    rectifier: Part = ""  # has its screen's size, scenery and colours, and turns grabs into frames
    in_ale: bool = False  # ale-py has its ROM, so the user needs none
    customisable: bool = False  # its simulator takes other ghosts and mazes, as the arcade's does
    four_way: bool = False  # its joystick has no diagonals: only their sideways half counts
    max_frames: int = MAX_FRAMES  # where its games are cut off, unless another limit is given; 0 for never

    def directions_in(self, stick: int) -> list[Direction]:
        """Return the headings that this position of the joystick can give her."""
        sideways = [way for way in PARTS[stick] if is_horizontal(int(way))]
        return sideways if self.four_way and sideways else PARTS[stick]


ATARI = Platform(
    "atari",
    rules_version=2,
    world_builder="game.atari:atari_world",
    readers={"ram": "perception.atari.ram:RamReader", "pixels": "perception.atari.pixels:PixelReader"},
    readers_version=2,
    viewport=Viewport(
        offset=(-8, 6),
        zoom=(4, 2),
        floor=(0, 28, 136),
        rows=198,
        flicker=4,
        deflicker="viewer.cartridge:redraw_sprites",
    ),
    rectifier="perception.atari.rectifier:AtariRectifier",
    in_ale=True,
)
ARCADE = Platform(
    "arcade",
    rules_version=5,
    world_builder="game.arcade:arcade_world",
    readers={"ram": "perception.arcade.ram:ArcadeRamReader", "pixels": "perception.arcade.pixels:ArcadePixelReader"},
    readers_version=3,
    viewport=Viewport(offset=(0, 24)),
    rectifier="perception.arcade.rectifier:ArcadeRectifier",
    customisable=True,
    four_way=True,
    max_frames=0,
)
THESIS = ARCADE._replace(
    name="thesis",
    rules_version=4,
    world_builder="game.arcade:thesis_world",
    readers={},
    readers_version=1,
    rectifier="",
    max_frames=MAX_FRAMES,
)

PLATFORMS = {platform.name: platform for platform in (ATARI, ARCADE, THESIS)}


def platform_named(name: str) -> Platform:
    """Return a built-in platform, or a user's own that is named as `module:NAME`, under the name given here."""
    if name in PLATFORMS:
        return PLATFORMS[name]
    if ":" not in str(name):
        raise InputError(f"There is no game called {name!r}. Choose from {', '.join(PLATFORMS)}, or module:PLATFORM.")
    found = load_plug_in(name, "game")
    if not isinstance(found, Platform):
        raise InputError(f"{name!r} is not a game. It must be a wakka.game.platforms.Platform.")
    return found._replace(name=name)


def check_customisable(name: str, what: str) -> None:
    """Refuse a game that can't take a user's `what`: "ghosts" or "mazes"."""
    if not platform_named(name).customisable:
        others = " or ".join(platform.name for platform in PLATFORMS.values() if platform.customisable)
        raise InputError(f"The game {name} has its own {what} only. Choose --game {others}.")


def world_named(name: str, maze: Drawing | None = None) -> Records[Any]:
    """Return a platform's world. With `maze`, every level is played on that."""
    build = part(platform_named(name).world_builder)
    if not maze:
        return build()
    check_customisable(name, "mazes")
    return build(maze)


def part(given: Part) -> Any:
    """Return the class or function that a `Part` stands for, importing it from wakka if it is only named."""
    return resolve_name(f"wakka.{given}") if isinstance(given, str) else given

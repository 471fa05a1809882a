"""Platforms: each Ms. Pac-Man that wakka knows, and where its parts are."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any, NamedTuple

from ..support.record import Records
from .arcade import Drawing
from .errors import InputError


class Lens(NamedTuple):
    """How a game's coordinates fall on its frames, and how the viewer shows those."""

    offset: tuple[float, float]  # from an actor's position to the centre of its sprite
    zoom: tuple[int, int]
    floor: tuple[int, int, int]  # the corridors' colour
    rows: int | None = None  # below these there is nothing
    flicker: int = 1  # frames in which every ghost is nearly always drawn once


class Platform(NamedTuple):
    """Parts are named as `module:name`, not imported, so that playing from RAM never loads OpenCV."""

    name: str
    rules_version: int  # raise it whenever a simulated game would go differently
    world_builder: str
    readers: Mapping[str, str]  # by source
    lens: Lens
    rectifier: str = ""  # has its screen's size, scenery and colours, and turns grabs into frames


ATARI = Platform(
    "atari",
    rules_version=2,
    world_builder="game.atari:atari_world",
    readers={"ram": "perception.atari.ram:RamReader", "pixels": "perception.atari.pixels:PixelReader"},
    lens=Lens(offset=(-8, 6), zoom=(4, 2), floor=(0, 28, 136), rows=198, flicker=4),
    rectifier="perception.atari.grabs:AtariRectifier",
)
ARCADE = Platform(
    "arcade",
    rules_version=2,
    world_builder="game.arcade:arcade_world",
    readers={"ram": "perception.arcade.ram:RamReader", "pixels": "perception.arcade.pixels:PixelReader"},
    lens=Lens(offset=(0, 24), zoom=(3, 3), floor=(0, 0, 0)),
    rectifier="perception.arcade.grabs:ArcadeRectifier",
)
THESIS = ARCADE._replace(name="thesis", world_builder="game.arcade:thesis_world", readers={}, rectifier="")

PLATFORMS = {platform.name: platform for platform in (ATARI, ARCADE, THESIS)}


def platform_named(name: str) -> Platform:
    if name not in PLATFORMS:
        raise InputError(f"There is no game called {name!r}. Choose from {', '.join(PLATFORMS)}.")
    return PLATFORMS[name]


def world_named(name: str, maze: Drawing | None = None) -> Records[Any]:
    """`maze` is one to play on in place of the platform's own."""
    return part(platform_named(name).world_builder)(maze)


def part(path: str) -> Any:
    return resolve_name(f"wakka.{path}")

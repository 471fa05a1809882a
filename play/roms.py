"""Which games need a ROM of the user's own."""

from pathlib import Path

from ..game.errors import InputError
from ..game.platforms import platform_named


def check_rom(game: str, rom: Path | None, attaching: bool = False) -> None:
    """Refuses a ROM that is missing or needless. Someone `attaching` to a game that already runs needs none."""
    platform = platform_named(game)
    if not platform.readers:
        raise InputError(f"The game {game} is only simulated. Play it with --launch simulator, or wakka duel.")
    if platform.in_ale and rom:
        raise InputError("--rom is for the arcade board, and the 2600's comes with ale-py. Add --game arcade.")
    if not (platform.in_ale or rom or attaching):
        raise InputError(
            f"--game {game} needs your own ROM set: give --rom mspacman.zip. --launch simulator needs none."
        )

"""Why no game was found. Callers tell the causes apart by class, since some are worth waiting out."""

from ..game.errors import InputError

NO_GAME = (
    "No Ms. Pac-Man maze is in view. Show the game with its maze on screen, clear of other windows, "
    "and at least 160 pixels wide for the Atari 2600 or 224 for the arcade."
)
COVERED = "The game is partly covered. Bring its window to the front, with the score showing."
STILL = "The only maze in view is a still picture, or the game is paused. Let the game run."


class NoGameError(InputError):
    @classmethod
    def after_search(cls, in_region: bool) -> "NoGameError":
        return cls(f"{NO_GAME} Check --region too, or leave it out." if in_region else NO_GAME)


class CoveredError(InputError):
    pass


class OffScreenError(InputError):
    @classmethod
    def past(cls, edges: list[str]) -> "OffScreenError":
        return cls(
            f"The game is partly off screen, past the {' and '.join(edges)} edge. "
            "Move its window so that the maze and the score show on one monitor."
        )


class StillError(InputError):
    pass

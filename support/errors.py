"""The one exception that users are meant to see. They know it as `wakka.game.errors.InputError`."""


class InputError(ValueError):
    """Something the user can put right. The message names the cause and the remedy."""

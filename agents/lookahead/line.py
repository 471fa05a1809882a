"""A line: a sequence of moves, as the game that it leads to."""

from ...game.state import Game
from ...support.record import Bool, Float, Int8, Record
from .learnt.network import Summary


class Line(Record):
    summary: Summary
    game: Game
    earned: Float  # on the way, discounted
    value: Float  # that, and what the position promises
    trust: Float  # how likely the ghosts are to be where it has them
    pills: Int8  # eaten on the way
    nuance: Int8  # from 0 to 3. Lines that differ in it are not rivals for a place
    planned: Bool  # it follows the last plan

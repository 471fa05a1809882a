"""Writes the arcade board's 4,096 bytes of memory, from the published description and not from the reader's tables.

`from_row` takes a row of the remake's traces, and `from_state` a state of the simulator. Both give a game in progress.
"""

from functools import cache

import numpy as np

from wakka.game.arcade import drawing
from wakka.game.state import Mode, Phase
from wakka.simulator.arcade.levels import blue_time

COLOURS = ("red", "pink", "cyan", "orange")
HEADINGS = ("right", "down", "left", "up")
FRUIT = (100, 200, 500, 700, 1000, 2000, 5000)
DOT_COUNTS = (224, 244, 242, 238)  # by maze, pills included
STATES = {"intro": 0x0B, "play": 3, "eating": 3, "dying": 3, "level": 0x0E, "over": 8}
# By the first level that has them: hers, on a pill, Elroy 2, Elroy 1; then a ghost's plain, blue and in a tunnel.
PATTERNS = {
    1: "55555555 6AD56AD5 6AD56AD5 55555555 2AAA5555 24922492 22222222",
    2: "6AD56AD5 5AD6B5AD 5AD6B5AD 6AD56AD5 6AAAD555 24924925 24489122",
    5: "6D6D6D6D 6D6D6D6D 6DB6DB6D 6D6D6D6D 5AD6B5AD 25252525 24489122",
    21: "6AD56AD5 6AD56AD5 6DB6DB6D 6D6D6D6D 5AD6B5AD 24489122 24489122",
}


drawing_of = cache(drawing)


class Memory:
    """Indexed by the board's own addresses."""

    def __init__(self):
        self.bytes = np.zeros(4096, np.uint8)

    def __setitem__(self, address, values):
        values = values if isinstance(values, list | tuple) else [values]
        self.bytes[address - 0x4000 :][: len(values)] = [int(value) & 255 for value in values]

    def place(self, address, x, y):
        self[address] = int(y) + 8, 240 - int(x)

    def word(self, address, value):
        self[address] = int(value), int(value) >> 8

    def pattern(self, address, digits, rotation):
        bits = f"{int(digits, 16):032b}"
        high, low = divmod(int(bits[rotation:] + bits[:rotation], 2), 1 << 16)
        self.word(address, high)
        self.word(address + 2, low)


def maze_of(level):
    return 0 if level < 3 else 1 if level < 6 else 2 if (level - 6) % 8 < 4 else 3


def from_row(row, dots):
    """`dots` are the centres of the dots and pills left."""
    return _written(row, dots).bytes


def _written(row, dots):
    memory, level, score = Memory(), int(row["level"]), f"{int(row['score']) % 1_000_000:06}"
    rows = drawing_of(maze_of(level))
    memory.bytes[:0x400] = 0x40
    for x, y in dots:
        memory.bytes[0x3A1 - 32 * (x // 8) + y // 8] = 0x14 if rows[y // 8][x // 8] == "o" else 0x10
    memory[0x4E00], memory[0x4E04] = 3, STATES[row["phase"]]
    memory[0x4E0E] = DOT_COUNTS[maze_of(level)] - int(row["dots_left"])
    memory[0x4E13] = level - 1, int(row["spare_lives"]) + 1, max(int(row["spare_lives"]), 0)
    memory[0x4E80] = [int(score[place : place + 2], 16) for place in (4, 2, 0)]
    memory.place(0x4D08, row["x"], row["y"])
    memory[0x4D30], memory[0x4D9D], memory[0x4DA5] = HEADINGS.index(row["heading"]), 0xFF, row["phase"] == "dying"
    for slot, colour in enumerate(COLOURS):
        mode, blue = row[f"{colour}_mode"], int(row[f"{colour}_blue"])
        memory.place(0x4D00 + 2 * slot, row[f"{colour}_x"], row[f"{colour}_y"])
        memory[0x4D28 + slot] = memory[0x4D2C + slot] = HEADINGS.index(row[f"{colour}_heading"])
        memory[0x4DA0 + slot] = {"pen": 0, "leaving": 2 if int(row[f"{colour}_x"]) == 112 else 3}.get(mode, 1)
        memory[0x4DAC + slot] = {"eyes": 1, "entering": 2 if int(row[f"{colour}_x"]) == 112 else 3}.get(mode, 0)
        memory[0x4DA7 + slot] = blue or mode in ("eaten", "eyes", "entering")
        if mode == "eaten" and row["phase"] == "eating":
            memory[0x4DA4] = slot + 1
        elif mode == "eaten":
            memory[0x4DAC + slot] = 1
        if blue:
            memory[0x4DA6], memory[0x4DCB] = 1, 100
    if row["fruit_points"]:
        memory.place(0x4DD2, row["fruit_x"], row["fruit_y"])
        memory[0x4DD4] = 6 + FRUIT.index(int(row["fruit_points"]))
    return memory


def from_state(state):
    """With all that the board keeps unseen: patterns, counters, clocks and the turns already chosen."""
    game, ghosts = state.game, state.game.ghosts[::-1]
    memory = _written(_row_of(state), state.dots + state.pills)
    patterns = PATTERNS[max(level for level in PATTERNS if level <= state.level)].split()
    for which, rotation in enumerate([*game.pacman.arcade.rotations, *ghosts[0].arcade.rotations[:2:-1]]):
        memory.pattern(0x4D46 + 4 * which, patterns[which], rotation)
    for slot, ghost in enumerate(ghosts):
        for which in range(3):
            memory.pattern(0x4D56 + 12 * slot + 4 * which, patterns[4 + which], ghost.arcade.rotations[which])
        memory[0x4D2C + slot], memory[0x4DB1 + slot] = (ghost.arcade.turn - 1) % 4, ghost.arcade.reversing
    board = game.arcade
    memory[0x4E0F] = [ghost.arcade.dots for ghost in ghosts[1:]]
    memory[0x4E12], memory[0x4D9F] = board.shared_dots >= 0, max(board.shared_dots, 0)
    memory[0x4D9D], memory[0x4DD0], memory[0x4DA6] = game.pacman.chewing - 1, game.ghosts_eaten, game.blue_ticks > 0
    memory[0x4C86] = int(f"{(game.clock + board.beat) // 6 % 10}{(game.clock + board.beat) % 6}", 16)
    memory[0x4DB6] = board.elroy >= 1, board.elroy == 2
    memory[0x4DC1] = board.wave_clock >= (420 if state.level < 5 else 300)
    for address, value in ((0x4D97, board.idle), (0x4DC2, board.wave_clock), (0x4DCB, blue_time(game))):
        memory.word(address, value)
    return memory.bytes


def _row_of(state):
    game, phase = state.game, "level" if state.phase == Phase.LEVEL_CHANGE else state.phase.name.lower()
    row = {"phase": phase, "level": state.level, "score": state.score, "spare_lives": state.lives - 1}
    row |= {
        "dots_left": state.dots_left,
        "x": state.pacman[0],
        "y": state.pacman[1],
        "heading": state.heading.name.lower(),
    }
    for index, ghost in enumerate(state.ghosts):
        mode = "out" if ghost.mode <= Mode.CHASE else ghost.mode.name.lower()
        mode = "eaten" if state.phase == Phase.EATING and index == game.arcade.caught else mode
        told = {"x": ghost.x, "y": ghost.y, "heading": ghost.heading.name.lower(), "mode": mode, "blue": ghost.edible}
        row |= {f"{ghost.name}_{key}": value for key, value in told.items()}
    points = FRUIT[game.fruit.kind] if state.fruit else ""
    return row | {"fruit_x": game.fruit.x, "fruit_y": game.fruit.y, "fruit_points": points}

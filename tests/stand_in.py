"""A program of our own for MAME's `mspacman` board, in place of the game, which we can't have.

It goes through the game's ritual at the game's addresses, as a published listing describes them: the power-on test, the
attract mode and its demo, a coin, Start, READY, deaths, the ends of levels, intermissions and game over. It imports
nothing of the reader's. A `Ritual` holds the timings, so that tests can try boards on which the description is wrong.

It has no rules. Left and Right move her, Up scores 10 a frame, and all else happens when the ritual's plot says so.
She is a yellow square, the walls are blue, and the tile at row 5, column 3 of the maze is red.
"""

import zipfile
from dataclasses import dataclass
from typing import NamedTuple

import z80
from arcade_memory import DOT_COUNTS, FRUIT, drawing_of, maze_of
from z80 import Label, add, bit_clear, copy, equals, fill, jump, load, repeat, store, unless, when, word

SIZES = dict.fromkeys(("pacman.6e", "pacman.6f", "pacman.6h", "pacman.6j", "u6", "u7", "5e", "5f"), 4096)
SIZES |= {"u5": 2048, "82s123.7f": 32, "82s126.4a": 256, "82s126.1m": 256, "82s126.3m": 256}

# The hardware. A switch's bit is 0 while it is pressed.
CYCLES_A_FRAME = 50_688
IN0, IN1, DIP_SWITCHES = 0x5000, 0x5040, 0x5080
UP_BIT, LEFT_BIT, RIGHT_BIT, COIN_BIT = 0, 1, 2, 5  # of IN0
START_BIT = 5  # of IN1
INTERRUPTS_ON, COINS_ACCEPTED, WATCHDOG = 0x5000, 0x5006, 0x50C0
TILES, COLOURS, WORK_RAM, BANK_SIZE = 0x4000, 0x4400, 0x4C00, 0x400
HER_SPRITE, HER_SPRITE_PLACE = 0x4FF6, 0x5066
STACK = 0x4FC0
LIVES_SWITCH = {1: 0x00, 2: 0x04, 3: 0x08, 5: 0x0C}

# The game's memory.
LIFE_PAGE = 0x4D00  # cleared for each life and level
RED_Y, HER_Y, HER_X = 0x4D00, 0x4D08, 0x4D09
HER_HEADING, RED_STAGE, DYING = 0x4D30, 0x4DA0, 0x4DA5
FRUIT_PLACE, FRUIT_KIND = 0x4DD2, 0x4DD4
MODE, CREDIT_STATE, GAME_STATE = 0x4E00, 0x4E03, 0x4E04
DOTS_EATEN, LEVEL, LIVES, SPARE_LIVES = 0x4E0E, 0x4E13, 0x4E14, 0x4E15
BEAT = 0x4C86  # counts frames from 0 to 5. Most pauses end as it comes to 0
CREDITS, SCORE, IN_INTERMISSION = 0x4E6E, 0x4E80, 0x4F00
BLANK_TILE, WALL_TILE = 0x40, 0xC0
MAZE_TILES = {".": 0x10, "o": 0x14, "#": WALL_TILE, "=": WALL_TILE}
LEVELS_BEFORE_INTERMISSIONS = (2, 5, 9, 13, 17)

# The stand-in's own memory.
STICK = 0x4C00  # a copy of IN0
FRAMES = 0x4C02  # counts them, modulo 256
STARTED_AT = 0x4C03  # FRAMES when Start was taken
DICE = 0x4C04  # the R register then, on which the real game's random choices depend
BLUE_MAZE = 0x4C05  # 1 while a coin would be early enough to turn the real game's first maze blue
COINS = 0x4C06  # taken in all
COINS_OWED = 0x4C07  # before the next credit
COIN_UP, COIN_DOWN, START_DOWN = 0x4C08, 0x4C09, 0x4C0A  # for how many frames
SAVED = 0x4C0B

MAZES_IN_ROM, WALLS_IN_ROM = 0x2000, 0x3000  # with their dots, and without
MAZE_AREA = range(0x40, 0x3C0)  # of the tiles. Reading the last bytes of the ROM would turn decoding on
RED_TILE = 0x43A1 - 32 * 3 + 5
RED, YELLOW, BLUE = 1, 2, 3  # colour codes

DEATH = "death"
LEVEL_END = "level end"


class FruitEaten(NamedTuple):
    points: int
    scored_after: int = 0  # frames


class Glitch(NamedTuple):
    """A byte is wrong for one frame."""

    address: int
    value: int


@dataclass(frozen=True)
class Ritual:
    """How a board behaves. Times are in frames. The defaults are the listing's, where it says."""

    rom_check: int = 11
    ram_test_pass: float = 236 / 90  # 0 for no test
    masks: tuple[int, ...] = (0x0F, 0xF0)
    last_seed: int = 0x11  # of each mask's passes, which go FF, EE and so on
    grid: int = 45
    before_red: int = 100  # from the attract mode's start until red is on the marquee
    red_on_marquee: int = 0x94  # its Y
    before_demo: int = 1240  # from then
    demo: int = 900
    coin_press: int = 2
    coins_a_credit: int = 1
    before_start: int = 1  # from a credit until Start is read
    start_press: int = 1
    starting: int = 138  # from Start until the mode is that of a game
    lives: int = 3  # where the Lives switch stands, if MAME leaves it at its default
    first_level: int = 1
    ready: int = 120  # at the most, like `flashing`
    drawing: int = 5  # of those, in which the maze is drawn
    plot: tuple = ()  # DEATH, LEVEL_END, FruitEaten or Glitch. After the last, she dies until the game is over
    play: int = 1800  # before each event of the plot
    dying: int = 220
    flashing: int = 234
    intermission: int = 600
    level_lag: int = 1  # from the state of the next level until the level's number rises
    game_over: int = 120


PUBLISHED = Ritual()
QUICK = Ritual(rom_check=0, ram_test_pass=0, grid=0, before_red=1, starting=1, ready=3, drawing=0)


def write_rom_set(folder, ritual=QUICK, *, working=True, without=None):
    """Returns the path of a `mspacman.zip`. Unless `working`, it holds nothing but zeros."""
    code = z80.assemble(_program(ritual))
    assert len(code) <= MAZES_IN_ROM, "the plot is too long"
    tiles = bytearray(SIZES["5e"])
    tiles[16 * WALL_TILE : 16 * (WALL_TILE + 1)] = b"\xff" * 16
    contents = {
        "pacman.6e": code[:0x1000],
        "pacman.6f": code[0x1000:],
        "pacman.6h": b"".join(_maze_tiles(maze, ".o#=") for maze in range(4)),
        "pacman.6j": b"".join(_maze_tiles(maze, "#=") for maze in range(4)),
        "5e": bytes(tiles),
        "5f": bytes(64) + b"\xff" * 64,  # sprite 1 is solid
        "82s123.7f": bytes([0, 0x07, 0x3F, 0xC0]),  # black, red, yellow, blue
        "82s126.4a": b"".join(bytes([0, 0, 0, colour]) for colour in (0, RED, YELLOW, BLUE)),
    }
    with zipfile.ZipFile(folder / "mspacman.zip", "w") as archive:
        for name in SIZES.keys() - {without}:
            content = contents.get(name, b"") if working else b""
            archive.writestr(name, content.ljust(SIZES[name], b"\0"))
    return folder / "mspacman.zip"


def _maze_tiles(maze, drawn):
    tiles = bytearray([BLANK_TILE] * BANK_SIZE)
    for row, marks in enumerate(drawing_of(maze)):
        for column, mark in enumerate(marks):
            tiles[0x3A1 - 32 * column + row] = MAZE_TILES[mark] if mark in drawn else BLANK_TILE
    return bytes(tiles)


def _program(ritual):
    """The ritual runs from top to bottom, and waits for frames by halting until the interrupt."""
    power_on, interrupt, attract, credit = Label(), Label(), Label(), Label()
    vector = 0x44  # where the address of the interrupt's handler stands
    return [
        [z80.DI, [z80.NOP] * (vector - 4)],  # running through 0x38 turns the daughter board's decoding off
        [jump(power_on), z80.AddressOf(interrupt)],
        [interrupt, _interrupt(ritual)],
        [power_on, _busy(ritual.rom_check * CYCLES_A_FRAME), _ram_test(ritual)],
        [fill(WORK_RAM, BANK_SIZE, 0), store(COINS_OWED, ritual.coins_a_credit), _grid()],
        [z80.LD_SP_NN, word(STACK), z80.IM_2, z80.LD_A_N, 0, z80.LD_I_A, z80.LD_A_N, vector, z80.OUT_N, 0],
        [store(COINS_ACCEPTED, 1), store(INTERRUPTS_ON, 1), z80.EI, _wait(ritual.grid)],
        [attract, _attract_mode(ritual, credit), jump(attract)],
        [credit, _await_start(ritual), _game(ritual), jump(attract)],
    ]


def _wait(frames, *each_frame):
    return repeat(frames, z80.HALT, *each_frame)


def _wait_for_beat(frames):
    """Waits for the last beat that comes within so many frames."""
    again = Label()
    if frames < 6:
        return _wait(frames)
    return [_wait(frames - 6), again, z80.HALT, unless(equals(BEAT, 0), jump(again))]


def _busy(cycles):
    cycles_a_turn = 37
    return repeat(round(cycles / cycles_a_turn), store(WATCHDOG))


def _ram_test(ritual):
    """It keeps everything in registers, since it overwrites the stack."""
    banks = (WORK_RAM, TILES, COLOURS) if ritual.ram_test_pass else ()
    return [_passes(ritual, bank, mask) for bank in banks for mask in ritual.masks]


def _passes(ritual, bank, mask):
    """E is the seed, and C the value from which the next byte is made."""
    next_pass, next_row = Label(), Label()
    writing_cycles = 52_400
    write_byte = [z80.LD_A_C, z80.AND_N, mask, z80.STORE_AT_HL, z80.ADD_N, 0x33, z80.LD_C_A, z80.INC_HL]
    return [
        [z80.LD_E_N, 0xFF],
        [next_pass, z80.LD_HL_NN, word(bank), z80.LD_C_E],
        [next_row, z80.LD_B_N, 16, write_byte, z80.DJNZ_N, 256 - len(write_byte) - 2],
        [z80.LD_A_C, z80.ADD_A, z80.ADD_A, z80.ADD_C, z80.ADD_N, 0x31, z80.LD_C_A],
        [z80.LD_A_H, z80.CP_N, (bank + BANK_SIZE) >> 8, jump(next_row, z80.JP_NZ_NN)],
        _busy(ritual.ram_test_pass * CYCLES_A_FRAME - writing_cycles),
        [z80.LD_A_E, z80.SUB_N, 0x11, z80.LD_E_A, z80.CP_N, ritual.last_seed - 0x11, jump(next_pass, z80.JP_NZ_NN)],
    ]


def _grid():
    return [store(TILES, WALL_TILE, BLANK_TILE), copy(TILES, TILES + 2, BANK_SIZE - 2), fill(COLOURS, BANK_SIZE, BLUE)]


def _interrupt(ritual):
    """Once a frame. It uses no register but the accumulator."""
    return [
        [z80.PUSH_AF, store(WATCHDOG), store(INTERRUPTS_ON, 0)],
        [load(IN0), store(STICK), add(FRAMES, 1)],
        [add(BEAT, 1), when(equals(BEAT, 6), store(BEAT, 0))],
        unless(equals(MODE, 0), _read_coin(ritual)),
        store(HER_SPRITE, 1 << 2, YELLOW),
        [load(HER_X), z80.ADD_N, 7, store(HER_SPRITE_PLACE)],
        [load(HER_Y), z80.CPL, z80.ADD_N, 9, store(HER_SPRITE_PLACE + 1)],
        [store(INTERRUPTS_ON, 1), z80.POP_AF, z80.EI, z80.RET],
    ]


def _read_coin(ritual):
    """A coin counts when its switch has been up for two frames, and then down for long enough."""
    credit = [add(CREDITS, 1), store(COINS_OWED, ritual.coins_a_credit)]
    take_coin = [add(COINS, 1), add(COINS_OWED, -1), when(equals(COINS_OWED, 0), credit)]
    down = [_count(COIN_DOWN, 255), when(equals(COIN_DOWN, ritual.coin_press), when(equals(COIN_UP, 2), take_coin))]
    up = [unless(equals(COIN_DOWN, 0), store(COIN_UP, 0), store(COIN_DOWN, 0)), _count(COIN_UP, 2)]
    return [when(bit_clear(STICK, COIN_BIT), down), unless(bit_clear(STICK, COIN_BIT), up)]


def _count(address, most):
    return unless(equals(address, most), add(address, 1))


def _attract_mode(ritual, credit):
    """The demo differs from a game only in its mode."""

    def leave_on_credit():
        return unless(equals(CREDITS, 0), jump(credit))

    return [
        [store(MODE, 1), store(GAME_STATE, 0), fill(LIFE_PAGE, 256, 0), fill(TILES, BANK_SIZE, BLANK_TILE)],
        [store(BLUE_MAZE, 1), _wait(ritual.before_red, leave_on_credit())],
        [store(BLUE_MAZE, 0), store(RED_Y, ritual.red_on_marquee), _wait(ritual.before_demo, leave_on_credit())],
        [_draw_maze(1), _place_actors(), store(LEVEL, 0), store(LIVES, 1), store(GAME_STATE, 3)],
        _wait(ritual.demo, add(HER_X, 1), leave_on_credit()),
    ]


def _await_start(ritual):
    again = Label()
    read_switch = [load(DIP_SWITCHES), z80.AND_N, 0x0C, z80.XOR_N, LIVES_SWITCH[3] ^ LIVES_SWITCH[ritual.lives]]
    set_lives = [
        when([read_switch, z80.CP_N, bits], store(LIVES, lives), store(SPARE_LIVES, lives - 1))
        for lives, bits in LIVES_SWITCH.items()
    ]
    return [
        [store(MODE, 2), store(CREDIT_STATE, 0), store(GAME_STATE, 0)],
        [fill(LIFE_PAGE, 256, 0), fill(TILES, BANK_SIZE, BLANK_TILE), _wait(ritual.before_start)],
        [store(CREDIT_STATE, 1), store(START_DOWN, 0)],
        [again, z80.HALT, add(START_DOWN, 1), unless(bit_clear(IN1, START_BIT), store(START_DOWN, 0))],
        unless(equals(START_DOWN, ritual.start_press), jump(again)),
        [load(FRAMES), store(STARTED_AT), z80.LD_A_R, store(DICE)],
        [store(CREDIT_STATE, 2), add(CREDITS, -1), set_lives, store(SCORE, 0, 0, 0), store(DOTS_EATEN, 0)],
        [store(LEVEL, ritual.first_level - 1), _draw_maze(ritual.first_level), _wait(ritual.starting)],
    ]


def _game(ritual):
    over, last_lives = Label(), Label()
    level = ritual.first_level
    code = [store(MODE, 3), _ready(ritual, 0x00)]
    for event in ritual.plot:
        code.append(_play(ritual.play))
        if event == DEATH:
            code.append(_death(ritual, level, over))
        elif event == LEVEL_END:
            code.append(_level_end(ritual, level))
            level += 1
        else:
            code.append(_eat_fruit(event) if isinstance(event, FruitEaten) else _glitch(event))
    code += [last_lives, _play(ritual.play), _death(ritual, level, over), jump(last_lives)]
    return [code, over, _state(0x07), _state(0x08, ritual.game_over)]


def _state(state, frames=1):
    return [store(GAME_STATE, state), _wait(frames)]


def _ready(ritual, first_state, level=None):
    """Three states, and then play. In the second, the maze of any `level` is drawn."""
    drawing = ritual.drawing if level else 0
    return [
        [fill(LIFE_PAGE, 256, 0), _state(first_state), store(GAME_STATE, first_state + 1)],
        [_draw_maze(level, drawing) if level else [], _place_actors(), _wait(1)],
        [store(GAME_STATE, first_state + 2), _wait_for_beat(ritual.ready - 2 - drawing), store(GAME_STATE, 0x03)],
    ]


def _draw_maze(level, frames=0):
    """Wipes the maze, and draws it from the right: the walls in the first frames, and the dots in the last."""
    wipe = fill(TILES + MAZE_AREA.start, len(MAZE_AREA), BLANK_TILE)
    walls = _copy_maze(WALLS_IN_ROM, level, frames // 2)
    dots = _copy_maze(MAZES_IN_ROM, level, frames - frames // 2)
    return [[wipe, walls] if frames else [], dots, store(RED_TILE, WALL_TILE), store(RED_TILE + BANK_SIZE, RED)]


def _copy_maze(mazes, level, frames=0):
    size = -(-len(MAZE_AREA) // max(frames, 1))
    parts = [MAZE_AREA[first : first + size] for first in range(0, len(MAZE_AREA), size)]
    source = mazes + BANK_SIZE * maze_of(level)
    return [[copy(source + part.start, TILES + part.start, len(part)), _wait(min(frames, 1))] for part in parts]


def _place_actors():
    ghosts = store(RED_Y, 0x64, 0x80, 0x7C, 0x80, 0x7C, 0x90, 0x7C, 0x70)
    return [ghosts, store(RED_STAGE, 1), store(HER_Y, 0xC4, 0x80), store(HER_HEADING, 2)]


def _play(frames):
    return _wait(
        frames,
        when(bit_clear(STICK, LEFT_BIT), add(HER_X, 1)),
        when(bit_clear(STICK, RIGHT_BIT), add(HER_X, -1)),
        when(bit_clear(STICK, UP_BIT), _score(10)),
    )


def _score(points):
    """Adds them in binary-coded decimal."""
    digits = bytes.fromhex(f"{points:06}")[::-1]
    return [
        [load(SCORE + place), z80.ADC_N if place else z80.ADD_N, pair, z80.DAA, store(SCORE + place)]
        for place, pair in enumerate(digits)
    ]


def _death(ritual, level, over):
    return [
        [store(DYING, 1), _wait(ritual.dying), add(LIVES, -1), add(SPARE_LIVES, -1)],
        [_state(0x04), _state(0x05), _state(0x06)],
        [when(equals(LIVES, 0), jump(over)), _ready(ritual, 0x09, level)],
    ]


def _level_end(ritual, level):
    flashes = range(0x0E, 0x20)
    flash = max(ritual.flashing // 24, 1)  # the rest of the time comes before the first
    intermission = [store(IN_INTERMISSION, 1), _state(0x21, ritual.intermission), store(IN_INTERMISSION, 0)]
    return [
        [_copy_maze(WALLS_IN_ROM, level), store(DOTS_EATEN, DOT_COUNTS[maze_of(level)]), _state(0x0C)],
        _state(0x0D, max(ritual.flashing - 1 - flash * len(flashes) - 6, 1)),
        [fill(RED_Y, 8, 0), [_state(state, flash) for state in flashes]],
        [fill(TILES, BANK_SIZE, BLANK_TILE), store(GAME_STATE, 0x20), _wait_for_beat(6)],
        intermission if level in LEVELS_BEFORE_INTERMISSIONS else [],
        [_state(0x22, ritual.level_lag), add(LEVEL, 1), store(DOTS_EATEN, 0)],
        _ready(ritual, 0x23, level + 1),
    ]


def _eat_fruit(fruit):
    cherry = 6
    return [
        [store(FRUIT_PLACE, 0x94, 0x80), store(FRUIT_KIND, cherry + FRUIT.index(fruit.points)), _wait(10)],
        [store(FRUIT_KIND, 0), _wait(fruit.scored_after), _score(fruit.points)],
    ]


def _glitch(glitch):
    spoil = [load(glitch.address), store(SAVED), store(glitch.address, glitch.value)]
    return [spoil, _wait(1), load(SAVED), store(glitch.address)]

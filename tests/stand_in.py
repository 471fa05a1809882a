"""A program of our own for MAME's `mspacman` board, in place of the game, which we can't have.

It keeps the game's outer ritual at the game's addresses: the attract mode, a coin, Start, play and game over.
Left and Right move her, Up scores 10 a frame, and Down ends the game. It draws her as a solid yellow square, and one
solid red tile at row 5, column 3 of the maze. It is not the game, and it proves nothing about the game's memory.
"""

import zipfile

SIZES = dict.fromkeys(("pacman.6e", "pacman.6f", "pacman.6h", "pacman.6j", "u6", "u7", "5e", "5f"), 4096)
SIZES |= {"u5": 2048, "82s123.7f": 32, "82s126.4a": 256, "82s126.1m": 256, "82s126.3m": 256}
STICK, BUTTONS, FRAMES, STARTED_AT = 0x4C00, 0x4C01, 0x4C02, 0x4C03
TILE = 0x43A1 - 32 * 3 + 5
HER_X = 0x4D09


def load(address):
    return [0x3A, address & 255, address >> 8]


def store(address, value=None):
    return [*([] if value is None else [0x3E, value]), 0x32, address & 255, address >> 8]


def add(address, amount):
    return [*load(address), 0xC6, amount & 255, *store(address)]


def if_equal(address, value, *body):
    code = [byte for part in body for byte in part]
    return [*load(address), 0xFE, value, 0x20, len(code), *code]


def if_pressed(address, bit, *body):
    code = [byte for part in body for byte in part]
    return [*load(address), 0xE6, 1 << bit, 0x20, len(code), *code]


def program():
    handler_at, pointer_at = 0x80, 0x7E
    # Running through 0x38 turns the daughter board's decoding off.
    start = [0xF3, 0x31, 0xC0, 0x4F, 0xED, 0x5E, 0xAF, 0xED, 0x47, 0x3E, pointer_at, 0xD3, 0]
    start += [0] * (0x40 - len(start))
    start += [*store(0x5006, 1), *store(0x4E00, 1), *store(TILE, 1), *store(TILE + 0x400, 1), *store(0x5000, 1)]
    start += [0xFB, 0x76, 0x18, 0xFD]  # interrupts on, then halt for ever
    handler = [
        store(0x50C0), store(0x5000, 0),
        load(0x5000), store(STICK), load(0x5040), store(BUTTONS), add(FRAMES, 1),
        if_equal(FRAMES, 100, store(0x4D00, 0x64), store(0x4D01, 0x80)),
        if_equal(0x4E00, 1, if_equal(0x4D00, 0x64, if_pressed(STICK, 5, store(0x4E00, 2), store(0x4E03, 1)))),
        if_equal(0x4E00, 2, if_pressed(
            BUTTONS, 5, store(0x4E00, 3), store(0x4E04, 3), store(0x4E14, 3), store(0x4D08, 0xC4), store(HER_X, 0x80),
            load(FRAMES), store(STARTED_AT),
        )),
        if_equal(
            0x4E00, 3,
            if_pressed(STICK, 1, add(HER_X, 1)), if_pressed(STICK, 2, add(HER_X, -1)),
            if_pressed(STICK, 0, load(0x4E80), [0xC6, 0x10, 0x27], store(0x4E80)),  # 0x27 keeps it decimal
            if_pressed(STICK, 3, store(0x4E04, 7)),
        ),
        store(0x4FF6, 1 << 2), store(0x4FF7, 2), load(HER_X), [0xC6, 7], store(0x5066),
        load(0x4D08), [0x2F, 0xC6, 9], store(0x5067),
        store(0x5000, 1), [0xFB, 0xC9],
    ]  # fmt: skip
    return bytes(start).ljust(pointer_at, b"\0") + bytes([handler_at, 0, *(byte for part in handler for byte in part)])


def write_rom_set(folder, working=True, without=None):
    """Returns the path of a `mspacman.zip`. Unless `working`, it holds nothing but zeros."""
    contents = {
        "pacman.6e": program(),
        "5e": bytes(16) + b"\xff" * 16,  # tile 1
        "5f": bytes(64) + b"\xff" * 64,  # sprite 1
        "82s123.7f": bytes([0, 0x07, 0x3F]),  # black, red, yellow
        "82s126.4a": bytes([0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 2]),
    }
    with zipfile.ZipFile(folder / "mspacman.zip", "w") as archive:
        for name in SIZES.keys() - {without}:
            archive.writestr(name, (contents.get(name, b"") if working else b"").ljust(SIZES[name], b"\0"))
    return folder / "mspacman.zip"

"""A program that takes MAME's place in a window: our arcade simulator, drawn with the real artwork.

It keeps the board's ritual: GAME OVER in the attract mode, a black screen after a coin (5), and then Start (1).
"""

import os
import struct
import sys
import time
from itertools import count
from pathlib import Path

import numpy as np
import pygame
from arcade_memory import from_state

from lab.arcade.artwork import artwork_in
from lab.arcade.painter import Painter
from wakka.game.direction import Direction
from wakka.game.state import Phase
from wakka.play.emulators.simulator import Simulator
from wakka.play.setup import Setup

WAYS = {pygame.K_UP: "UP", pygame.K_RIGHT: "RIGHT", pygame.K_DOWN: "DOWN", pygame.K_LEFT: "LEFT"}


def new_game(artwork):
    board = Simulator(Setup("arcade", sticky=0))
    board.start(1000)
    board.hold(Direction.NONE)
    return board, Painter(artwork)


def run():
    artwork = artwork_in(Path(os.environ["WAKKA_SHARED"], "arcade", "pictures"))
    board, painter = new_game(artwork)
    board.state.game.phase, board.state.game.lives = Phase.OVER, 0
    painter.paint(board.state.games)
    pygame.display.init()
    window = pygame.display.set_mode(tuple(map(int, sys.argv[sys.argv.index("-resolution") + 1].split("x"))))
    pygame.display.set_caption("Ms. Pac-Man [mspacman] - MAME")
    credit, held, due = False, [], time.perf_counter()
    Path("ram").touch()
    for frame in count(1):
        over = board.state.phase == Phase.OVER
        for event in pygame.event.get([pygame.KEYDOWN, pygame.KEYUP]):
            held = [key for key in held if key != event.key]
            if event.type == pygame.KEYDOWN:
                held += [event.key] if event.key in WAYS else []
                credit |= event.key == pygame.K_5
                if event.key == pygame.K_1 and credit and over:
                    (board, painter), credit, over = new_game(artwork), False, False
        if over:
            board.state.game.clock += 1  # the pills blink
        else:
            board.hold(Direction[WAYS[held[-1]]] if held else Direction.NONE)
        if "-autoboot_script" in sys.argv:
            with open("ram", "r+b") as file:
                file.write(bytes(from_state(board.state)) + struct.pack("<q", frame))
        picture = np.zeros((288, 224, 3), np.uint8) if over and credit else painter.paint(board.state.games)
        source = pygame.image.frombuffer(picture.data, (224, 288), "RGB")
        pygame.transform.scale(source.convert(window), window.size, window)
        pygame.display.flip()
        due = max(due + 1 / 60.6, time.perf_counter() - 0.05)
        time.sleep(max(due - time.perf_counter(), 0))


if __name__ == "__main__":
    run()

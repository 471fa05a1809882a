"""An arcade cabinet's screen, from power-on to game over: our simulator's game, drawn with the real artwork.

What surrounds the game follows the board's published listing: the RAM test, the grid, the attract mode and its demo,
the coin switch, the prompt, PLAYER ONE, READY! and GAME OVER. Run as a program, it takes MAME's place in a window.
"""

import os
import struct
import sys
import time
from itertools import count
from pathlib import Path

import numpy as np

from lab.arcade.artwork import artwork_in
from lab.arcade.painter import Painter
from wakka.game.direction import Direction
from wakka.game.platforms import world_named
from wakka.game.state import Phase
from wakka.simulator.rules import advance, new_game

FRAME_RATE = 60.606
RED, YELLOW, CYAN, ORANGE, WHITE = (255, 0, 0), (255, 255, 0), (0, 255, 255), (255, 184, 81), (222, 222, 255)
INKS = np.array([(0, 0, 0), RED, (255, 184, 255), CYAN, ORANGE, YELLOW, (33, 33, 255), WHITE], np.uint8)

# How many frames each scene lasts. The others end by a key or a death.
LENGTHS = {"test": 248, "grid": 45, "title": 1340, "player one": 138, "ready": 120, "game over": 120}
NEXT = {"test": "grid", "grid": "title", "title": "demo", "player one": "ready", "ready": "game", "game over": "title"}
FIRST_DEMO = LENGTHS["test"] + LENGTHS["grid"] + LENGTHS["title"]  # 27 seconds after power-on
RED_APPEARS = 120  # frames into the title
BLINK = 16  # frames for which 1UP is on, and then off
BANNER = np.s_[160:168, 72:152]
STICK = {"up": Direction.UP, "right": Direction.RIGHT, "down": Direction.DOWN, "left": Direction.LEFT}


class Cabinet:
    """`lives` and `coins_a_credit` are its switches. `step` takes the keys that are down, by MAME's defaults."""

    frame_rate = FRAME_RATE

    def __init__(self, pictures, lives=3, coins_a_credit=1, scene="test"):
        self.artwork = artwork_in(pictures)
        self.lives = lives
        self.coins_a_credit = coins_a_credit
        self.frames = self.coins = self.games = 0
        self.score = 0  # the last game's, which stays up in the attract mode
        self.blue_maze = False  # the bug that a coin sets off before the red ghost has appeared
        self._coin_switch = [False] * 4
        self._enter(scene)

    @property
    def credits(self):
        return self.coins // self.coins_a_credit - self.games

    def step(self, keys):
        self.frames += 1
        self.age += 1
        self._read_coin("5" in keys)
        if self.scene in ("demo", "game"):
            self._play(keys)
        if self.age == LENGTHS.get(self.scene):
            self._enter(NEXT[self.scene])
        if self.scene in ("title", "demo") and self.credits:
            self.blue_maze |= self.scene == "title" and self.age < RED_APPEARS
            self._enter("prompt")
        elif self.scene == "prompt" and "1" in keys:
            self.games += 1
            self._enter("player one")

    def picture(self):
        if self.scene == "test":
            return self._ram_test()
        picture = np.zeros((288, 224, 3), np.uint8)
        if self.scene == "grid":
            picture[::16] = picture[15::16] = picture[:, ::16] = picture[:, 15::16] = WHITE
            return picture
        if self.scene == "title":
            picture[self.artwork.title > 0] = RED
            picture[88:90, 60 + self.age % 32 : 192 : 32] = WHITE  # the marquee's lights
        elif self.scene == "prompt":
            self._write(picture, "1 PLAYER ONLY", 8, 20, ORANGE)
        else:
            picture = self._maze()
        self._panels(picture)
        return picture

    def _enter(self, scene):
        self.scene = scene
        self.age = 0
        if scene in ("test", "title", "demo", "player one"):
            self.state = new_game(world_named("arcade"), 1000 + self.frames)
            self.state.game.lives = self.lives if scene == "player one" else 1
            self._painter = Painter(self.artwork)
        while scene in ("demo", "game") and self.state.phase == Phase.INTRO:
            advance(self.state.games, self.state.worlds, int(Direction.NONE), 1)

    def _read_coin(self, down):
        """A coin needs two frames up and then two down, and none is read during the power-on test."""
        self._coin_switch = [*self._coin_switch[1:], down]
        self.coins += self._coin_switch == [False, False, True, True] and self.scene not in ("test", "grid")

    def _play(self, keys):
        if self.scene == "demo":
            stick = Direction((3 + self.age // 50) % 4)
        else:
            stick = next((STICK[key] for key in ("left", "right", "up", "down") if key in keys), Direction.NONE)
        advance(self.state.games, self.state.worlds, int(stick), 1)
        if self.scene == "game":
            self.score = self.state.score
        if self.state.phase == Phase.OVER:
            self._enter("game over" if self.scene == "game" else "title")

    def _ram_test(self):
        """Each pass fills the screen with other tiles, and stays for 2.6 frames."""
        tiles = np.array([*self.artwork.characters.values()])
        chosen = (np.arange(36 * 28) * 0x33 + 0x11 * int(self.age / 2.6)).reshape(36, 28)
        inks = tiles[chosen % len(tiles)] * (chosen % len(INKS))[..., None, None]
        return INKS[inks.swapaxes(1, 2).reshape(288, 224)]

    def _maze(self):
        shown = self.state.copy()
        game = shown.game
        if self.scene == "demo":
            game.score = self.score
        if self.scene == "player one":
            game.phase = Phase.OVER  # for which the painter draws no sprites
        if self.scene == "ready":
            game.clock = 80  # past the painter's own PLAYER ONE. Nothing moves
        picture = self._painter.paint(shown.games)
        if self.scene == "player one":
            picture[BANNER] = 0
            self._write(picture, "PLAYER ONE", 9, 14, CYAN)
            self._write(picture, "READY!", 11, 20, YELLOW)
        if self.scene == "demo":
            self._write(picture, "GAME  OVER", 9, 20, RED)
        return picture

    def _panels(self, picture):
        in_game = self.scene in ("player one", "ready", "game")
        picture[:8, 24:48] = picture[272:, :96] = 0
        if not in_game or self.frames // BLINK % 2:
            self._write(picture, "1UP", 3, 0, WHITE)
        if not in_game:
            self._write(picture, f"CREDIT  {self.credits}", 2, 35, WHITE)
            return
        for life in range(self.state.lives - (self.scene != "player one")):
            picture[272:, 16 * (life + 1) :][:, :16][self.artwork.life > 0] = YELLOW

    def _write(self, picture, text, column, row, colour):
        """Under any sprites."""
        for left, character in zip(count(8 * column, 8), text):
            tile = picture[8 * row : 8 * row + 8, left : left + 8]
            tile[self.artwork.characters[character] & ~tile.any(2)] = colour


def run():
    """It opens at the demo, which saves each test the half minute from power-on."""
    import pygame
    from arcade_memory import from_state

    cabinet = Cabinet(Path(os.environ["WAKKA_SHARED"], "arcade", "pictures"), scene="demo")
    cabinet.picture()
    pygame.display.init()
    size = sys.argv[sys.argv.index("-resolution") + 1]
    window = pygame.display.set_mode(tuple(map(int, size.split("x"))))
    pygame.display.set_caption("Ms. Pac-Man [mspacman] - MAME")
    keys = set()
    due = time.perf_counter()
    Path("ram").touch()
    while True:
        for event in pygame.event.get([pygame.KEYDOWN, pygame.KEYUP]):
            (keys.add if event.type == pygame.KEYDOWN else keys.discard)(pygame.key.name(event.key))
        cabinet.step(keys)
        if "-autoboot_script" in sys.argv:
            with open("ram", "r+b") as file:
                file.write(bytes(from_state(cabinet.state)) + struct.pack("<q", cabinet.frames))
        source = pygame.image.frombuffer(cabinet.picture().tobytes(), (224, 288), "RGB")
        pygame.transform.scale(source.convert(window), window.size, window)
        pygame.display.flip()
        due = max(due + 1 / FRAME_RATE, time.perf_counter() - 0.05)
        time.sleep(max(due - time.perf_counter(), 0))


if __name__ == "__main__":
    run()

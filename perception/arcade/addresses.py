"""Every address of the arcade board that wakka knows, as an offset into the 4,096 bytes from 0x4000.

They come from a published listing of the program, and have not been checked against the real one. Words are low byte
first, places are Y and then X, and ghosts go red, pink, cyan, orange. The random state at 0x4DC9 and the fruit's route
at 0x4C40 to 0x4C43 are left out on purpose: a player can't see them.
"""

RAM_START, RAM_SHAPE = 0x4000, (0x1000,)
WORK_RAM = 0xC00

# The screen. A maze's row r and column c are at MAZE_TILES - 32c + r.
MAZE_TILES, MAZE_COLOURS = 0x3A1, 0x7A1
DOT_TILE, PILL_TILE, SLOW_BIT = 0x10, 0x14, 0x40

GHOST_PLACES, PACMAN_PLACE = 0xD00, 0xD08  # 0, 0 when taken off the screen
GHOST_HEADINGS, GHOST_TURNS, PACMAN_HEADING = 0xD28, 0xD2C, 0xD30  # 0 is right, and so on clockwise
# Step patterns are two words, the high one first. She has two; each ghost has three: plain, blue and tunnel.
PACMAN_PATTERNS, ELROY_2_PATTERN, ELROY_PATTERN, GHOST_PATTERNS = 0xD46, 0xD4E, 0xD52, 0xD56
IDLE = 0xD97  # a word: frames since the last dot
CHEWING = 0xD9D  # half frames, less one
SHARED_DOTS = 0xD9F
GHOST_STAGES = 0xDA0  # 0 in the pen, 1 out, 2 and 3 leaving
GHOST_MET = 0xDA4  # from 1, while play is frozen
DYING = 0xDA5
ON_PILL, GHOSTS_BLUE = 0xDA6, 0xDA7  # the blue flags stay set on eyes
GHOSTS_DEAD = 0xDAC  # 0 alive, 1 eyes, 2 and 3 entering the pen
GHOSTS_REVERSING = 0xDB1
ELROY, ELROY_2 = 0xDB6, 0xDB7
CHASING, WAVE_CLOCK = 0xDC1, 0xDC2  # the second is a word
BLUE_TIME = 0xDCB  # a word: half frames
GHOSTS_EATEN = 0xDD0
FRUIT_PLACE, FRUIT_KIND = 0xDD2, 0xDD4
CHERRY = 6  # the first kind; 0 is no fruit

MODE, GAME_STATE = 0xE00, 0xE04
STARTING, ATTRACT, HAS_CREDIT, IN_GAME = range(4)  # modes
# Each of the game's states lasts up to the next one named here. The attract mode's demo uses them too.
FIRST_READY, PLAYING, LIFE_ENDS, GAME_OVER, READY, LEVEL_CLEARED, NEXT_LEVEL = 0x00, 0x03, 0x04, 0x07, 0x09, 0x0C, 0x22

DOTS_EATEN = 0xE0E
PEN_DOTS = 0xE0F  # pink's, cyan's and orange's
SHARING_DOTS = 0xE12
LEVEL = 0xE13  # from 0
LIVES = 0xE14  # with the one in play
CREDITS = 0xE6E  # BCD; 0xFF in free play
SCORE = 0xE80  # three bytes of BCD, low first

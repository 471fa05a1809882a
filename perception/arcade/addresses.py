"""Every address of the arcade board that wakka knows, as an offset into the 4,096 bytes from 0x4000.

They come from a published listing of the program, and have not been checked against the real one. Words are low byte
first, places are Y and then X, and ghosts go red, pink, cyan, orange. The random state at 0x4DC9 and the fruit's route
at 0x4C40 to 0x4C43 are left out on purpose: a player can't see them.
"""

RAM_START = 0x4000
RAM_SHAPE = (0x1000,)
WORK_RAM = 0xC00

# The screen. A maze's row r and column c are at MAZE_TILES - 32c + r.
MAZE_TILES = 0x3A1
MAZE_COLOURS = 0x7A1
DOT_TILE = 0x10
PILL_TILE = 0x14
SLOW_BIT = 0x40

BEAT = 0xC86  # its low half counts the frames of the six-frame clock

GHOST_PLACES, PACMAN_PLACE = 0xD00, 0xD08  # 0, 0 when taken off the screen
GHOST_HEADINGS, GHOST_TURNS, PACMAN_HEADING = 0xD28, 0xD2C, 0xD30  # 0 is right, and so on clockwise
# Step patterns are two words, the high one first. Ms. Pac-Man has two, and a ghost three: plain, blue and tunnel.
PACMAN_PATTERNS = 0xD46
ELROY_2_PATTERN = 0xD4E
ELROY_PATTERN = 0xD52
GHOST_PATTERNS = 0xD56
IDLE = 0xD97  # a word: frames since the last dot
CHEWING = 0xD9D  # half frames, less one
SHARED_DOTS = 0xD9F
GHOST_STAGES = 0xDA0  # 0 in the pen, 1 out, 2 and 3 leaving
GHOST_MET = 0xDA4  # from 1, while play is frozen
DYING = 0xDA5
ON_PILL = 0xDA6
GHOSTS_BLUE = 0xDA7  # these flags stay set on eyes
GHOSTS_DEAD = 0xDAC  # 0 alive, 1 eyes, 2 and 3 entering the pen
GHOSTS_REVERSING = 0xDB1
ELROY = 0xDB6
ELROY_2 = 0xDB7
CHASING = 0xDC1
WAVE_CLOCK = 0xDC2  # a word
BLUE_TIME = 0xDCB  # a word: half frames
GHOSTS_EATEN = 0xDD0
FRUIT_PLACE = 0xDD2
FRUIT_KIND = 0xDD4
CHERRY = 6  # the first kind; 0 is no fruit

MODE = 0xE00
GAME_STATE = 0xE04
STARTING, ATTRACT, HAS_CREDIT, IN_GAME = range(4)  # modes
# Each of the game's states lasts up to the next one named here. The attract mode's demo uses them too.
PLAYING = 0x03  # before this, the game's first READY
LIFE_ENDS = 0x04
GAME_OVER = 0x07
READY = 0x09
LEVEL_CLEARED = 0x0C
NEXT_LEVEL = 0x22

DOTS_EATEN = 0xE0E
PEN_DOTS = 0xE0F  # pink's, cyan's and orange's
SHARING_DOTS = 0xE12
LEVEL = 0xE13  # from 0
LIVES = 0xE14  # with the one in play
SCORE = 0xE80  # three bytes of BCD, low first

"""Every colour that the game draws, as ALE shows it, in RGB."""

Colour = tuple[int, int, int]

BLACK = (0, 0, 0)  # round the maze, behind the score
BACKGROUND = (0, 28, 136)
WALLS = ((228, 111, 111), (101, 111, 228), (170, 170, 170), (110, 156, 66))  # by maze; dots and pills too
WHITE = (214, 214, 214)  # blue ghosts as their time runs out, and the walls between levels
PACMAN = (210, 164, 74)
GHOSTS = ((180, 122, 48), (84, 184, 153), (198, 89, 179), (200, 72, 72))  # orange, cyan, pink, red; eyes too
BLUE_GHOST = (66, 114, 194)
SCORE = (195, 144, 61)
LIVES = (187, 187, 53)

CHERRY = (184, 50, 50)
ORANGE = (198, 108, 58)
PRETZEL = (162, 162, 42)
# By kind: cherry, strawberry, orange, pretzel, apple, pear, banana.
FRUITS = (CHERRY, CHERRY, ORANGE, PRETZEL, CHERRY, WALLS[3], SCORE)

# Each colour once.
PALETTE: tuple[Colour, ...] = (
    *(BLACK, BACKGROUND, *WALLS, WHITE, PACMAN, *GHOSTS, BLUE_GHOST),
    *(SCORE, LIVES, CHERRY, ORANGE, PRETZEL),
)

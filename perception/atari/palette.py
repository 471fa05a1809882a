"""Every colour that the 2600's game draws, as ALE shows it, in RGB."""

Colour = tuple[int, int, int]

BLACK = (0, 0, 0)  # round the maze, behind the score
BACKGROUND = (0, 28, 136)
WALLS = ((228, 111, 111), (101, 111, 228), (170, 170, 170), (110, 156, 66))  # by maze; dots and pills too
WHITE = (214, 214, 214)  # blue ghosts as their time runs out, and the walls between levels
PACMAN = (210, 164, 74)
GHOSTS = ((180, 122, 48), (84, 184, 153), (198, 89, 179), (200, 72, 72))  # orange, cyan, pink, red; eyes too
BLUE_GHOST = (66, 114, 194)

# Each colour once, in the order of their inks, and by the name that a calibration profile stores it under.
COLOURS = {
    "black": BLACK,
    "background": BACKGROUND,
    **{f"maze {maze}": colour for maze, colour in enumerate(WALLS)},
    "white": WHITE,
    "pacman": PACMAN,
    **dict(zip(("orange ghost", "cyan ghost", "pink ghost", "red ghost"), GHOSTS, strict=True)),
    "blue ghost": BLUE_GHOST,
    "score": (195, 144, 61),
    "lives": (187, 187, 53),
    "cherry": (184, 50, 50),
    "orange": (198, 108, 58),
    "pretzel": (162, 162, 42),
}
PALETTE: tuple[Colour, ...] = tuple(COLOURS.values())
# By kind: cherry, strawberry, orange, pretzel, apple, pear, banana.
FRUITS = tuple(COLOURS[name] for name in ("cherry", "cherry", "orange", "pretzel", "cherry", "maze 3", "score"))

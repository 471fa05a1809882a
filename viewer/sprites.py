"""The simulated arcade's actors, drawn from shapes."""

from functools import cache

from PIL import Image, ImageDraw, ImageOps

from ..game.direction import Direction

SIDE = 15
CENTRE = 7
LOOKS = {Direction.UP: (0, -1), Direction.RIGHT: (1, 0), Direction.DOWN: (0, 1), Direction.LEFT: (-1, 0)}
BODIES = {
    "red": "#ff2020",
    "pink": "#ffb8ff",
    "cyan": "#00ffff",
    "orange": "#ffb851",
    "blue": "#2838ff",
    "white": "#dedeff",
}
FRUITS = ("#ff2020", "#ff3060", "#ffa030", "#c08040", "#e01010", "#50e050", "#ffff40")  # cherry to banana
CLEAR = (0, 0, 0, 0)


def stamp(picture: Image.Image, sprite: Image.Image, x: int, y: int) -> None:
    picture.paste(sprite, (x - CENTRE, y - CENTRE), sprite)


def _blank() -> tuple[Image.Image, ImageDraw.ImageDraw]:
    sprite = Image.new("RGBA", (SIDE, SIDE))
    return sprite, ImageDraw.Draw(sprite)


@cache
def pacman(heading: Direction, gape: int, radius: int = 6) -> Image.Image:
    """`gape` is half her mouth's angle, in degrees."""
    sprite, pen = _blank()
    low, high = CENTRE - radius, CENTRE + radius
    pen.pieslice((low, low, high, high), gape, -gape, "#ffee00")
    if radius > 3:
        pen.rectangle((low - 1, low + 2, low + 1, low + 4), "#ff2020")  # her bow
        pen.rectangle((low + 2, low - 1, low + 4, low + 1), "#ff2020")
        pen.rectangle((low + 1, low + 1, low + 2, low + 2), "#2838ff")
    if radius > 5:
        pen.rectangle((6, 4, 7, 4), "#101030")
    if heading == Direction.LEFT:
        return ImageOps.mirror(sprite)
    return sprite.rotate(90 * (Direction.RIGHT - heading))


@cache
def ghost(look: str, heading: Direction, ripple: int) -> Image.Image:
    """`look` is one of `BODIES`, or "eyes"."""
    sprite, pen = _blank()
    if look in BODIES:
        pen.ellipse((0, 0, 13, 13), BODIES[look])
        pen.rectangle((0, 7, 13, 13), BODIES[look])
        for x in (0, 4, 9, 13) if ripple else (2, 6, 7, 11):
            pen.point([(x, 12), (x - 1, 13), (x, 13), (x + 1, 13)], CLEAR)
    if look in ("blue", "white"):
        face = "#ffd0c0" if look == "blue" else "#ff2020"
        pen.rectangle((4, 4, 5, 5), face)
        pen.rectangle((8, 4, 9, 5), face)
        pen.point([(x, 8 + (x + 1) // 2 % 2) for x in range(2, 12)], face)
        return sprite
    across, upright = LOOKS[heading]
    for x in (2 + across, 8 + across):
        y = 3 + upright
        pen.ellipse((x, y, x + 3, y + 4), "#ffffff")
        x, y = x + 1 + across, y + 2 + upright - (upright < 0)
        pen.rectangle((x, y, x + 1, y + 1), "#2030ff")
    return sprite


@cache
def fruit(kind: int) -> Image.Image:
    sprite, pen = _blank()
    colour = FRUITS[kind]
    if kind == 0:
        pen.line([(4, 7), (11, 1), (10, 8)], "#c08040")
        pen.ellipse((1, 6, 6, 11), colour)
        pen.ellipse((7, 8, 12, 13), colour)
    elif kind == 3:
        for box in ((0, 2, 8, 10), (6, 2, 14, 10), (3, 6, 11, 13)):
            pen.ellipse(box, outline=colour, width=2)
    elif kind == 6:
        pen.arc((-6, -6, 12, 12), -10, 95, colour, 4)
    else:
        pen.ellipse((2, 3, 12, 13), colour)
        pen.line([(7, 4), (7, 2), (10, 1)], "#30c030", 2)
        pen.point([(4, 6), (5, 5)], "#ffffff")
    return sprite

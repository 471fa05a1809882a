import json
import struct
import subprocess
import sys
import zlib
from dataclasses import replace
from itertools import cycle, pairwise
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image

from lab.calibration import Screen, find_box, read_through
from lab.looks import Look, Scanlines
from wakka.bridge.ale import load_rom
from wakka.bridge.grabber import Area
from wakka.calibration.desktop import find_live_game
from wakka.calibration.finder import find_maze, find_mazes, parse_region
from wakka.calibration.pictures import read_screenshot
from wakka.calibration.profile import Profile, learn_profile
from wakka.game.errors import InputError
from wakka.game.state import Phase
from wakka.perception import Reader
from wakka.perception.atari.palette import COLOURS, PALETTE, WALLS, WHITE
from wakka.perception.atari.pixels.scanner import Scanner
from wakka.perception.atari.rectifier.scenery import dot_places, walls
from wakka.perception.pixels import UNKNOWN

PLAIN = Look()
TINTED = Look(hue=12, saturation=0.8, gamma=1.15, gains=(0.9, 1.0, 0.85), stripes=True, size=(555, 467))
TELEVISION = Look(
    hue=-8, bleed=1.4, scanlines=Scanlines(0.3), phosphor=0.5, stripes=True, scaling="linear", size=(640, 441)
)


@pytest.fixture(scope="module")
def frames(fixtures):
    """ALE's, `[maze, moment]`: the start, blue ghosts, flashing ghosts, fruit."""
    return read_screenshot(fixtures / "calibration/frames.png").reshape(4, 210, 4, 160, 3).swapaxes(1, 2).copy()


@pytest.fixture(scope="module")
def desktop(frames):
    return PLAIN.screenshot(frames[0, 0])


@pytest.fixture(scope="module")
def profile(desktop):
    return learn_profile(desktop, find_maze(desktop))


def grab(image, region):
    left, top, width, height = region
    return cv2.cvtColor(image[top : top + height, left : left + width], cv2.COLOR_RGB2BGRA)


def calibrate(*arguments):
    command = [sys.executable, "-c", "from wakka.cli.app import main; main()", "calibrate", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("maze", range(4))
def test_the_walls_are_the_roms(frames, maze):
    drawn = (frames[maze, 0, :172] == WALLS[maze]).all(2)
    assert not ((drawn != walls()[maze, :172]) & ~dot_places()[:172]).any()


@pytest.mark.parametrize("name", ["aspect-corrected.webp", "tv-filter.webp", "phosphor.webp"])
def test_finds_stella(fixtures, name):
    boxes = json.loads((fixtures / "calibration/maze-boxes.json").read_text())
    assert find_maze(read_screenshot(fixtures / "calibration" / name)).box == pytest.approx(boxes[name], abs=0.5)


@pytest.mark.parametrize("seed", range(8))
def test_finds_any_maze_in_any_look(frames, seed):
    error, _ = find_box(Look.random(seed), frames[seed % 4, seed // 2])
    assert error < 1


def test_finds_a_cleared_maze_while_it_flashes(frames):
    frame = frames[2, 0].copy()
    frame[:172][dot_places()[:172]] = frame[4, 5]
    frame[walls()[2]] = WHITE
    screen = Screen(TINTED, frame)
    assert screen.rectifier.box == pytest.approx(TINTED.box, abs=1)
    assert (screen.show(frame)[walls()[2]] == WHITE).all()


def test_two_candidates_are_both_named_and_a_region_chooses(fixtures):
    image = read_screenshot(fixtures / "calibration/still-picture-beside-game.webp")
    game, picture = find_mazes(image)
    with pytest.raises(InputError, match=f"2 candidate mazes.*--region {game} or --region {picture}"):
        find_maze(image)
    assert find_maze(image, parse_region(str(game))).box == pytest.approx((20, 50.26, 660, 410.26), abs=0.5)


def test_a_half_hidden_game_is_still_a_rival_to_a_picture(desktop):
    hidden = desktop.copy()
    hidden[:200, :250] = 255
    with pytest.raises(InputError, match=r"2 candidate mazes.*partly hidden"):
        find_maze(np.hstack([hidden, desktop]))


def test_no_game(desktop):
    for image in (PLAIN.clutter_alone(), np.zeros((1, 1, 3), np.uint8)):
        assert find_mazes(image) == []
    with pytest.raises(InputError):
        find_maze(desktop[::-1])
    with pytest.raises(InputError, match=r"No Ms. Pac-Man maze.*--region"):
        find_maze(desktop, (0, 0, 50, 50))


@pytest.mark.parametrize(
    ("corner", "edge"), [((-5, 70), "left"), ((500, 70), "right"), ((90, -120), "top"), ((90, 240), "bottom")]
)
def test_partly_off_screen(frames, corner, edge):
    with pytest.raises(InputError, match=f"off screen, past the {edge} edge"):
        find_maze(replace(PLAIN, corner=corner).screenshot(frames[1, 0]))


@pytest.mark.parametrize(
    ("part", "colour"),
    [
        (np.s_[150:300, 250:400], (255, 255, 255)),
        (np.s_[:200, :250], WALLS[0]),
        (np.s_[300:, 400:], (0, 28, 136)),
        (np.s_[416:, :], (240, 240, 240)),
    ],
)
def test_partly_covered(desktop, part, colour):
    image = desktop.copy()
    image[part] = colour
    with pytest.raises(InputError, match="partly covered"):
        find_maze(image)


@pytest.mark.parametrize("look", [PLAIN, TINTED])
def test_a_sharp_screen_is_rectified_to_ales_very_frames_in_mazes_not_yet_seen(frames, look):
    screen = Screen(look, frames[0, 0])
    for frame in frames.reshape(-1, 210, 160, 3):
        for _ in range(32):  # time for a lesson
            shown = screen.show(frame)
        assert (shown != frame).any(2)[:, 8:].sum() <= 4  # stripes hide what is further left


@pytest.fixture(scope="module")
def steps():
    ale, steps = load_rom(1000), []
    for count in range(560):
        ale.act(4 if count < 400 else 2)
        steps += [(ale.getScreenRGB(), ale.getRAM())] * (count > 260)
    return steps


@pytest.mark.long
def test_a_television_can_be_read(frames, steps):
    screen = Screen(TELEVISION, frames[3, 0])
    assert min(read_through(screen, steps).values()) > 0.95
    assert set(map(tuple, screen.show(steps[-1][0]).reshape(-1, 3).tolist())) <= set(PALETTE)
    assert not screen.rectifier.blends


@pytest.mark.long
def test_frames_mixed_with_the_one_before_are_parted_again(steps):
    mixed = [(before // 2 + frame // 2, ram) for (before, _), (frame, ram) in pairwise(steps)]
    screen = Screen(PLAIN, mixed[0][0])
    assert min(read_through(screen, mixed[:-40]).values()) > 0.97
    assert screen.rectifier.blends
    wrong = [
        (screen.show(one[0]) != true[0])[:172].any(2).sum() for one, true in zip(mixed[-40:], steps[-40:], strict=True)
    ]
    assert np.mean(wrong) < 10


MAME_COLOURS = {  # as version 0.251 shows them
    "background": (0, 15, 94),
    "maze 0": (249, 157, 187),
    "score": (202, 146, 66),
    "lives": (179, 161, 44),
    "cherry": (147, 48, 81),
    "pacman": (235, 180, 103),
    "orange ghost": (168, 110, 26),
    "cyan ghost": (91, 186, 149),
    "pink ghost": (204, 119, 198),
    "red ghost": (182, 86, 118),
}


def as_in_mame(count):
    """The first frames of a game, in MAME's colours and each mixed with the one before."""
    ale, frames = load_rom(1000), []
    colours = np.zeros((256, 256, 3), np.uint16)  # by red and green, which tell these apart
    for name, colour in MAME_COLOURS.items():
        colours[COLOURS[name][:2]] = colour
    for _ in range(count + 20):
        ale.act(0)
        red, green, _ = ale.getScreenRGB().transpose(2, 0, 1)
        frames.append(colours[red, green])
    return [((before + frame) // 2).astype(np.uint8) for before, frame in pairwise(frames[19:])]


@pytest.mark.parametrize("first", range(3))  # the ghosts in the pen take turns
def test_two_ghosts_mixed_in_the_pen_are_not_learnt_as_a_third(first):
    pictures = as_in_mame(90)[first:]
    screen, reader = Screen(PLAIN, pictures[0]), Reader("pixels")
    assert screen.rectifier.palette["red ghost"] == MAME_COLOURS["red ghost"]
    shown = [screen.show(picture) for picture in pictures]
    assert {reader.follow(frame).phase for frame in shown[32:]} == {Phase.INTRO}


def test_on_a_screen_that_mixes_frames_colours_are_learnt_and_not_merely_predicted():
    pictures = as_in_mame(640)
    screen = Screen(PLAIN, pictures[0])
    for picture in pictures[200:]:
        screen.show(picture)
    assert screen.rectifier.blends
    ghosts = {name: colour for name, colour in screen.rectifier.palette.items() if "ghost" in name}
    assert ghosts == {name: MAME_COLOURS[name] for name in ("red ghost", "orange ghost", "cyan ghost")}  # seen unmixed


@pytest.mark.parametrize("gamma", [0.4, 0.6, 1.7])
@pytest.mark.parametrize("maze", range(4))
def test_walls_are_not_taken_for_the_white_flash_however_pale(frames, maze, gamma):
    palette = Screen(replace(PLAIN, gamma=gamma), frames[maze, 0]).rectifier.palette
    assert f"maze {maze}" in palette and "white" not in palette


def test_mames_pink_wall_is_learnt_as_a_wall(shared):
    image = read_screenshot(shared / "cases/mame-2600.png")
    palette = learn_profile(image, find_maze(image)).palette
    assert palette["maze 0"] == (249, 157, 187)
    assert not palette.keys() & {"white", "blue ghost"}  # nor its half-drawn cyan ghost as a blue one


def test_a_game_on_overlapping_monitors_is_one_game(frames):
    pictures = cycle([cv2.cvtColor(PLAIN.screenshot(frame), cv2.COLOR_RGB2BGRA) for frame in frames[0, :3]])
    grabber = SimpleNamespace(
        monitors=lambda: [Area(0, 0, 800, 600), Area(0, 0, 800, 600), Area(40, 30, 700, 560)],
        grab=lambda area: next(pictures)[area.top : area.bottom, area.left : area.right],
    )
    assert find_live_game(grabber).profile.box == pytest.approx(PLAIN.box, abs=0.5)


def test_retina_and_a_monitor_left_of_the_origin(desktop, frames):
    profile = learn_profile(desktop, find_maze(desktop), origin=(-400, -300), scale=2)
    assert profile.box == pytest.approx((-355, -264, -115, -93), abs=0.1)
    rectifier = profile.rectifier()
    left, top, width, height = rectifier.region
    doubled = grab(desktop, (2 * (left + 400), 2 * (top + 300), 2 * width, 2 * height))
    assert (rectifier.frame(doubled) == frames[0, 0]).all()


@pytest.mark.parametrize(
    "change", [{"corner": (93, 70)}, {"corner": (90, 68)}, {"corner": (300, 150)}, {"size": (490, 430)}]
)
def test_a_moved_or_resized_window_is_noticed(desktop, profile, frames, change):
    rectifier = profile.rectifier()
    rectifier.frame(grab(desktop, rectifier.region))
    assert rectifier.found
    frame = rectifier.frame(grab(replace(PLAIN, **change).screenshot(frames[0, 0]), rectifier.region))
    assert not rectifier.found
    assert not frame.any()


def test_a_covering_window_is_noticed_and_teaches_no_colours(desktop, profile):
    rectifier, covered = profile.rectifier(), desktop.copy()
    covered[150:270, 250:400] = 200
    rectifier.frame(grab(covered, rectifier.region))
    assert (rectifier.found, rectifier.palette) == (False, profile.palette)


def test_a_profile_survives_saving_and_notepad(profile, tmp_path):
    path = tmp_path / "new/profile.json"
    profile.save(path)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert Profile.load(path) == profile


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 3, "viewport": 1}, "not format 3"),
        ({"game": "nes"}, "atari or arcade"),
        ({"game": "arcade"}, "no colour called"),
        ({"box": [9, 9, 0, 0]}, "box"),
        ({"box": [0, 0, float("nan"), 99]}, "box"),
        ({"palette": {"mauve": [1, 2, 3]}}, "mauve"),
        ({"palette": {"black": [0, 0, 999]}}, "palette"),
        ({"key_delay_ms": -1}, "key_delay_ms"),
    ],
)
def test_a_bad_profile_names_its_fault(profile, tmp_path, change, cause):
    (path := tmp_path / "profile.json").write_text(json.dumps(profile.model_dump() | change))
    with pytest.raises(InputError, match=f"{cause}.*wakka calibrate"):
        Profile.load(path)


@given(content=st.binary(max_size=40), kept=st.integers(0, 150))
def test_a_damaged_file_gets_a_message(profile, fixtures, tmp_path_factory, content, kept):
    path = tmp_path_factory.getbasetemp() / "damaged"
    for good, read in (
        (profile.model_dump_json().encode(), Profile.load),
        ((fixtures / "calibration/frames.png").read_bytes(), read_screenshot),
    ):
        path.write_bytes(good[:kept] + content)
        with pytest.raises(InputError, match=r"is corrupt|not an image|not UTF-8"):
            read(path)


@pytest.mark.parametrize("side", [7_000, 100_000])
def test_a_huge_image_is_refused_by_its_header(fixtures, tmp_path, side):
    png = bytearray((fixtures / "calibration/frames.png").read_bytes())
    png[16:24] = struct.pack(">II", side, side)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    (path := tmp_path / "huge.png").write_bytes(png)
    with pytest.raises(InputError, match="too large"):
        read_screenshot(path)


@pytest.mark.parametrize(("mode", "suffix"), [("RGBA", "png"), ("P", "gif"), ("RGB", "jpg")])
def test_screenshots_as_people_save_them(desktop, tmp_path, mode, suffix):
    Image.fromarray(desktop).convert(mode, palette=Image.Palette.ADAPTIVE).save(path := tmp_path / f"shot é.{suffix}")
    assert find_maze(read_screenshot(path)).box == pytest.approx(PLAIN.box, abs=0.5)


@pytest.mark.parametrize(
    ("orientation", "turn"),
    [(2, Image.Transpose.FLIP_LEFT_RIGHT), (3, Image.Transpose.ROTATE_180), (6, Image.Transpose.ROTATE_90)],
)
def test_a_picture_that_is_marked_as_turned_is_read_upright(desktop, tmp_path, orientation, turn):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    Image.fromarray(desktop).transpose(turn).save(path := tmp_path / "turned.jpg", exif=exif)
    assert find_maze(read_screenshot(path)).box == pytest.approx(PLAIN.box, abs=0.5)


@given(st.text("0123456789,-. einfa[]", max_size=20))
def test_a_region_is_a_rectangle_or_a_message(text):
    try:
        left, top, right, bottom = parse_region(text)
    except InputError as error:
        assert "LEFT,TOP,RIGHT,BOTTOM" in str(error)
    else:
        assert left < right and top < bottom


def test_a_printed_box_is_a_region():
    assert parse_region("[-151.0, 345.26, 791, 705]") == (-151, 345.26, 791, 705)


def test_the_command(desktop, tmp_path):
    Image.fromarray(desktop).save(image := tmp_path / "shot.png")
    result = json.loads(calibrate("--image", image, "--profile", tmp_path / "mine.json", "--json").stdout)
    assert result["maze_box"] == pytest.approx(PLAIN.box, abs=0.1)
    assert Profile.load(tmp_path / "mine.json").box == tuple(result["maze_box"])
    assert tuple(read_screenshot(tmp_path / "mine-found.png")[72, 300]) == (0, 255, 0)

    refused = calibrate("--image", image, "--profile", image)
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "overwrite" in refused.stderr
    assert (read_screenshot(image) == desktop).all()


@pytest.mark.parametrize("share", [0.5, 0.7])
def test_a_score_blended_from_two_frames_is_passed_over(steps, share):
    frames, scanner = [frame for frame, _ in steps], Scanner()
    changes = [pair for pair in pairwise(frames) if (pair[0][184:] != pair[1][184:]).any()]
    assert len(changes) > 3
    for before, after in changes:
        blend = np.maximum(np.minimum(before, after), share * np.maximum(before, after)).astype(np.uint8)
        blend[:184] = after[:184]
        assert scanner.scan(blend)[0].score == UNKNOWN
        assert scanner.scan(after)[0].score > 0


def test_a_blended_score_in_a_published_data_set_does_not_stick(shared):
    reader = Reader("pixels")
    scores = [reader.read(read_screenshot(shared / f"cases/blended/{index}.png")).score for index in range(6)]
    assert scores == [33820, 33820, 33820, 34220, 34220, 34220]

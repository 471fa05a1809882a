"""The board's rules, one at a time, with the values that its published listing gives."""

from collections import Counter

import numpy as np
import pytest

from wakka.game.arcade import parse_maze
from wakka.game.direction import DOWN, DOWN_LEFT, DOWN_RIGHT, LEFT, NONE, RIGHT, UP, UP_LEFT, UP_RIGHT
from wakka.game.platforms import ARCADE, world_named
from wakka.game.state import Game, Mode, Phase
from wakka.simulator.arcade.fruit import release_fruit, see_fruit
from wakka.simulator.arcade.ghosts import CYAN, ORANGE, PINK, RED, classic_turn, is_in_tunnel, target
from wakka.simulator.arcade.levels import blue_time, is_flashing, maze_of_level, set_blue_time
from wakka.simulator.arcade.rules import start_level, start_life
from wakka.simulator.rules import advance, blue_pace, ghost_pace, new_game, pacman_pace


def playing(game="arcade", ghosts=4, level=1, dots=True, maze=None):
    state = new_game(world_named(game, maze), 1, ghosts)
    start_level(state.game, state.worlds[0], level)
    state.game.phase, state.game.pacman.chewing = Phase.PLAY, 0
    if not dots:
        state.game.dots[:] = 0
    return state


def hidden(state):
    """With her where no ghost comes."""
    state.game.pacman.x, state.game.pacman.y = 4, 4
    return state


def run(state, stick, frames):
    advance(state.games, state.worlds, stick, frames)


def frames_until(state, done, stick=NONE, limit=3000):
    for frame in range(limit):
        if done():
            return frame
        run(state, stick, 1)
    return None


def put(actor, column, row, heading):
    actor.x, actor.y, actor.heading = 8 * column + 4, 8 * row + 4, heading


def let_out(state, index, column, row, heading):
    ghost = state.game.ghosts[index]
    put(ghost, column, row, heading)
    ghost.mode, ghost.arcade.turn = Mode.CHASE, NONE
    return ghost


def test_a_game_is_small_enough_to_copy_freely():
    assert Game.dtype.itemsize <= 256  # four cache lines


def test_the_order_of_mazes():
    assert [maze_of_level(level) for level in range(1, 23)] == [0] * 2 + [1] * 3 + ([2] * 4 + [3] * 4) * 2 + [2]


@pytest.mark.parametrize(
    ("game", "level", "plain", "on_pill"),
    [
        ("arcade", 1, 16, 18),
        ("arcade", 2, 18, 19),
        ("arcade", 20, 20, 20),
        ("arcade", 21, 18, 18),
        ("thesis", 5, 16, 16),
    ],
)
def test_her_pixels_in_16_frames(game, level, plain, on_pill):
    for halves, pixels in ((0, plain), (100, on_pill)):
        state = playing(game, 0, level, dots=False)
        set_blue_time(state.game, halves)
        put(state.game.pacman, 10, 11, RIGHT)
        run(state, RIGHT, 16)
        assert state.pacman == (84 + pixels, 92)


@pytest.mark.parametrize(("row", "halves"), [(5, 2), (2, 7)])
def test_a_dot_and_a_pill_stop_her(row, halves):
    state = playing(ghosts=0)
    put(state.game.pacman, 3 if row == 5 else 1, row - 1, DOWN)
    state.game.pacman.y += 3
    run(state, DOWN, 1)
    assert (state.pacman[1], state.game.pacman.chewing) == (8 * row, halves)


@pytest.mark.parametrize(
    ("game", "path"),
    [("arcade", [(104, 188), (103, 189), (102, 190), (101, 191), (100, 192), (100, 193)]),
     ("thesis", [(104, 188), (103, 188), (102, 188), (101, 188), (100, 188), (100, 189)])],
)  # fmt: skip
def test_only_on_the_board_she_cuts_corners(game, path):
    state = playing(game, 0, dots=False)
    assert state.pacman == (112, 188)
    run(state, DOWN, 7)
    assert [run(state, DOWN, 1) or state.pacman for _ in path] == path


def test_a_tunnel_leads_off_the_screen_and_wraps_at_256():
    state = playing(ghosts=0, dots=False)
    put(state.game.pacman, 0, 8, LEFT)
    assert [run(state, UP, 1) or state.pacman[0] for _ in range(40)] == [*range(3, -16, -1), *range(240, 219, -1)]


@pytest.mark.parametrize(
    ("game", "level", "row", "column", "pixels"),
    [("arcade", 1, 8, 2, 8), ("arcade", 3, 1, 5, 9), ("arcade", 4, 1, 5, 17),
     ("arcade", 1, 8, -1, 15), ("thesis", 1, 8, 2, 16)],
)  # fmt: skip
def test_tunnels_slow_ghosts_only_in_view_and_up_to_level_3(game, level, row, column, pixels):
    state = playing(game, 1, level)
    ghost = let_out(state, ORANGE, column, row, LEFT)
    run(state, NONE, 16)
    assert (8 * column + 4 - ghost.x) % 256 == pixels


def test_level_3s_upper_tunnel_has_seven_slow_tiles_a_side():
    state = playing(level=3)
    ghosts = (let_out(state, ORANGE, column, 1, LEFT) for column in range(28))
    slow = [ghost.x // 8 for ghost in ghosts if is_in_tunnel(state.game, state.worlds[0], ghost)]
    assert slow == [*range(7), *range(21, 28)]


def test_each_ghosts_target():
    state = playing()
    game, world = state.game, state.worlds[0]
    put(game.pacman, 10, 20, RIGHT)
    for index, row in ((RED, 18), (PINK, 5), (CYAN, 5), (ORANGE, 12)):
        let_out(state, index, 6 if index == RED else 10, row, UP)
    game.ghosts[RED].y -= 1  # so its next tile is in row 17
    assert [target(game, world, ghost) for ghost in (RED, PINK, CYAN, ORANGE)] == [
        (10, 20),
        (14, 20),
        (18, 23),
        (10, 20),
    ]
    game.pacman.heading = game.ghosts[ORANGE].heading = UP
    game.ghosts[ORANGE].y += 8
    assert [target(game, world, ghost) for ghost in (PINK, ORANGE)] == [(6, 16), (0, 31)]


@pytest.mark.parametrize(("level", "low_left"), [(1, (0, 31)), (6, (14, 31))])
def test_the_openings_targets(level, low_left):
    state = playing(level=level)
    targets = [{target(state.game, state.worlds[0], index) for _ in range(60)} for index in (ORANGE, CYAN, RED)]
    assert targets == [{(0, 31)}, {(27, 31)}, {low_left, (27, 31), (2, -4), (25, -4)}]


def test_a_ghost_keeps_the_turn_that_it_chose_a_tile_before():
    state = playing(ghosts=1, dots=False)
    ghost = let_out(state, ORANGE, 5, 4, RIGHT)
    put(state.game.pacman, 6, 29, DOWN)
    run(state, NONE, 3)
    put(state.game.pacman, 26, 4, RIGHT)
    run(state, NONE, 9)
    assert (ghost.x, ghost.heading) == (52, DOWN)


def test_a_blue_ghost_goes_clockwise_from_a_drawn_way():
    state = playing()
    let_out(state, RED, 3, 4, RIGHT).edible = True  # it may go right or down
    ways = Counter(classic_turn(state.game, state.worlds[0], state.layout, RED) for _ in range(800))
    assert (ways[RIGHT] / 800, ways[DOWN] / 800) == pytest.approx((0.75, 0.25), abs=0.05)


def test_a_ghost_entering_the_third_maze_passes_its_first_turning():
    state = playing(ghosts=1, level=6, dots=False)
    ghost = let_out(state, ORANGE, -1, 9, RIGHT)
    put(state.game.pacman, 1, 29, DOWN)
    run(state, NONE, 20)
    assert ghost.x > 12


@pytest.mark.parametrize(("level", "frames"), [(1, [420, 1620]), (5, [300, 1500])])
def test_ghosts_turn_back_twice_and_never_scatter_again(level, frames):
    state = hidden(playing(level=level))
    red, reversals, modes = state.game.ghosts[RED], [], set()
    for frame in range(1, 2400):
        pending = red.arcade.reversing
        run(state, NONE, 1)
        reversals += [frame] * int(red.arcade.reversing > pending)
        modes.add((frame >= frames[0], red.mode))
    assert (reversals, modes) == (frames, {(False, Mode.WANDER), (True, Mode.CHASE)})


@pytest.mark.parametrize(("level", "eaten", "elroy"), [(1, 223, 0), (2, 213, 0), (2, 214, 1), (5, 223, 1), (5, 224, 2)])
def test_elroy_counts_from_244_waits_for_orange_and_chases_in_the_opening(level, eaten, elroy):
    state = hidden(playing(level=level))
    start_life(state.game, state.worlds[0])
    hidden(state).game.phase, state.game.dots_left = Phase.PLAY, state.dots_left - eaten
    run(state, NONE, 9)
    assert state.game.arcade.elroy == 0
    let_out(state, ORANGE, 9, 11, LEFT)
    run(state, NONE, 1)
    assert (state.game.arcade.elroy, state.ghosts[RED].mode) == (elroy, Mode.CHASE if elroy else Mode.WANDER)


@pytest.mark.parametrize(
    ("level", "died", "dots"),
    [(1, False, [0, 30, 90]), (2, False, [0, 0, 50]), (3, False, [0, 0, 0]), (3, True, [7, 17, 32])],
)
def test_dots_free_pink_cyan_and_orange(level, died, dots):
    state = playing(level=level)
    if died:
        start_life(state.game, state.worlds[0])
        state.game.phase = Phase.PLAY
    full, freed = state.dots_left, {}
    for x, y in state.dots[:95]:
        run(hidden(state), NONE, 2)
        freed = {index: full - state.dots_left for index in range(RED) if state.ghosts[index].mode != Mode.PEN} | freed
        state.game.pacman.x, state.game.pacman.y, state.game.pacman.chewing = x, y, 0
        state.game.ghosts[RED].mode, state.game.ghosts["x"][list(freed)] = Mode.EYES, -12
        run(state, NONE, 1)
    assert [freed[index] for index in (PINK, CYAN, ORANGE)] == dots


@pytest.mark.parametrize(("level", "frames"), [(1, 240), (5, 180)])
def test_so_does_going_without_them(level, frames):
    state = playing(level=level)
    start_life(state.game, state.worlds[0])
    hidden(state).game.phase = Phase.PLAY
    waits = [frames_until(state, lambda index=index: state.ghosts[index].mode != Mode.PEN) for index in (PINK, CYAN)]
    assert waits == [frames, frames]


@pytest.mark.parametrize(("game", "passes"), [("arcade", 1), ("thesis", 0)])
def test_two_that_swap_tiles_at_once_pass_through(game, passes):
    passed = 0
    for gap in range(9, 25):
        state = playing(game, 1, dots=False)
        ghost = let_out(state, ORANGE, 13, 4, LEFT)
        ghost.x, ghost.arcade.rotations[0] = 112, 16  # where it steps as she does
        state.game.pacman.x, state.game.pacman.y, state.game.pacman.heading = 112 - gap, 36, RIGHT
        run(state, RIGHT, 15)
        passed += state.phase == Phase.PLAY
    assert min(passed, 1) == passes
    assert passed <= 1


def test_a_pill_turns_ghosts_blue_and_an_eaten_one_comes_back():
    state = playing(ghosts=1)
    put(state.game.pacman, 1, 2, DOWN)
    ghost = let_out(state, ORANGE, 1, 3, DOWN)
    ghost.y += 5
    run(state, DOWN, 1)
    assert (state.score, blue_time(state.game), ghost.edible, ghost.arcade.reversing) == (50, 719, True, True)
    ghost.arcade.dots, modes = 60, []
    while not modes or modes[-1] > Mode.CHASE or ghost.edible:
        run(state, DOWN, 1)
        modes.append(ghost.mode)
    assert list(dict.fromkeys(modes)) == [Mode.CHASE, Mode.EYES, Mode.ENTERING, Mode.LEAVING, Mode.SCATTER]
    assert (state.score, state.lives) == (50 + 200 + 20, 3)


def test_a_pill_with_no_blue_time_still_turns_them_back():
    state = playing(level=19)
    state.game.pacman.x, state.game.pacman.y = state.pills[0]
    run(state, NONE, 1)
    assert (state.score, state.ghosts[RED].edible, state.game.ghosts[RED].arcade.reversing) == (50, False, True)


def eating_a_pill(level, seed=0):
    """She eats it in the second half of the next frame."""
    state = playing(level=level)
    state.game.pacman.x, state.game.pacman.y = state.pills[0]
    state.game.pacman.chewing, state.game.pacman.arcade.rotations[0], state.game.dice = 1, 1, seed
    return state


def test_a_pill_with_no_blue_time_lasts_half_a_frame_in_which_ghosts_are_slow_and_choose_at_random():
    turns = Counter()
    for seed in range(40):
        state = eating_a_pill(21, seed)
        red = let_out(state, RED, 13, 17, RIGHT)  # it turns back, and chooses for a junction
        red.arcade.rotations[:2] = 0, 2  # no step in the first half; and a blue one in the second
        run(state, NONE, 1)
        assert (state.score, state.blue_frames, red.edible, red.x) == (50, 0, False, 107)
        assert list(red.arcade.rotations[:2]) == [1, 3]
        turns[red.arcade.turn] += 1
    assert len(turns) == 2


@pytest.mark.parametrize(
    ("halves", "edible", "phase"), [(100, False, Phase.DYING), (100, True, Phase.EATING), (0, False, Phase.PLAY)]
)
def test_on_a_pill_she_meets_a_ghost_that_is_rising_through_the_gate(halves, edible, phase):
    state = playing(dots=False)
    set_blue_time(state.game, halves)
    state.game.pacman.x, state.game.pacman.y = 114, 92
    red = state.game.ghosts[RED]
    red.y, red.heading, red.mode, red.edible = 95, UP, Mode.LEAVING, edible
    run(state, NONE, 1)
    assert state.phase == phase
    if edible:
        assert frames_until(state, lambda: red.mode == Mode.ENTERING) < 64


@pytest.mark.parametrize("clock", range(6))
def test_pauses_end_on_the_six_frame_clock(clock):
    state = playing(dots=False)
    set_blue_time(state.game, 100)
    let_out(state, RED, 13, 23, LEFT).edible = True
    state.game.clock = 599 + clock
    run(state, NONE, 1)
    assert frames_until(state, lambda: state.phase == Phase.PLAY) == 60 - clock
    run(state, NONE, clock)
    start_life(state.game, state.worlds[0])
    assert frames_until(state, lambda: state.phase == Phase.PLAY) == 120 - clock


@pytest.mark.parametrize(("game", "x"), [("arcade", 112), ("thesis", 111)])
def test_on_the_board_she_waits_out_a_lifes_first_half_frame(game, x):
    state = new_game(world_named(game))
    frames_until(state, lambda: state.phase == Phase.PLAY)
    run(state, LEFT, 1)
    assert state.pacman[0] == x


def test_cyan_takes_the_pens_middle_for_red_until_he_is_out():
    state = playing()
    put(state.game.pacman, 10, 20, RIGHT)
    let_out(state, CYAN, 10, 5, UP)
    red = state.game.ghosts[RED]
    red.y, red.heading, red.mode = 97, UP, Mode.LEAVING
    assert target(state.game, state.worlds[0], CYAN) == (2 * 12 - 13, 2 * 20 - 14)


def test_a_catch_freezes_all_but_earlier_eyes():
    state = playing(dots=False)
    set_blue_time(state.game, 100)
    let_out(state, PINK, 1, 29, RIGHT).mode = Mode.EYES
    caught = let_out(state, RED, 13, 23, LEFT)
    caught.edible, state.game.clock = True, 5
    run(state, NONE, 1)
    assert frames_until(state, lambda: state.phase == Phase.PLAY) == 60
    assert (blue_time(state.game), caught.x, caught.y) == (100, 108, 188)
    assert state.layout.travel[state.layout.cell_at[236, 12], state.layout.cell_at[state.ghosts[PINK][2:0:-1]]] > 100


@pytest.mark.parametrize(
    ("level", "frames", "left"),
    [(1, 360, 122), (2, 300, 118), (3, 240, 128), (4, 180, 124), (5, 120, 120), (9, 60, 60)],
)
def test_flashes_are_counted_from_the_pill(level, frames, left):
    state = eating_a_pill(level)
    white = [run(state, NONE, 1) or (hidden(state) and is_flashing(state.game)) for _ in range(frames + 9)]
    assert white == [False] * (frames - left) + [frame // 14 % 2 == 0 for frame in range(left)] + [False] * 9


@pytest.mark.parametrize("level", [1, 3, 6, 10, None])
def test_eyes_get_home_from_anywhere(level):
    maze = (
        None
        if level
        else parse_maze("##########\n~...##...~\n#.#.G..#.#\n#.#.==.#.#\n#.####.#.#\n#P.....#o#\n##########")
    )
    state = hidden(playing(ghosts=1, level=level or 1, maze=maze))
    for cell, heading in np.argwhere(state.layout.neighbour[: state.layout.cell_count] >= 0)[:: 3 if level else 1]:
        ghost = let_out(state, ORANGE, state.layout.cell_x[cell] // 8, state.layout.cell_y[cell] // 8, heading ^ 2)
        ghost.mode, state.game.phase, state.game.wait, state.game.arcade.caught = Mode.EYES, Phase.EATING, 100, RED
        run(state, NONE, 400)
        assert ghost.mode in (Mode.PEN, Mode.LEAVING)  # the no-dot timer may have freed it


def test_the_pauses_and_three_lives():
    state, stretches = new_game(world_named("arcade"), 1), []
    while (phase := state.phase) != Phase.OVER:
        stretches.append((state.lives, phase, frames_until(state, lambda phase=phase: state.phase != phase)))
    began = np.cumsum([frames for *_, frames in stretches])[2::3]
    assert [stretch for stretch in stretches if stretch[1] != Phase.PLAY] == [
        (lives, phase, frames)
        for lives, ready in ((3, 258), (2, 120 - began[0] % 6), (1, 120 - began[1] % 6))
        for phase, frames in ((Phase.INTRO, ready), (Phase.DYING, 220))
    ]
    state = playing(ghosts=0)
    state.game.dots_left = 1
    frames_until(state, lambda: state.phase == Phase.LEVEL_CHANGE)
    began = state.game.clock
    assert frames_until(state, lambda: state.level == 2) == 234 - began % 6


def test_late_fruit_is_drawn_anew_and_takes_any_of_its_routes():
    state, kinds, lives = hidden(playing(ghosts=0, level=11)), Counter(), set()
    for turn in range(3200):
        release_fruit(state.game, state.worlds[0])
        kinds[state.game.fruit.kind] += 1 / 100
        if turn < 120:
            run(state, NONE, 16 * 120)
            lives.add(int(state.game.fruit.legs))
            assert not state.fruit
    assert [kinds[kind] for kind in range(7)] == pytest.approx([5, 5, 5, 5, 4, 4, 4], abs=0.45)
    assert lives == set(state.worlds[0].fruit_legs[state.maze])


@pytest.mark.parametrize(
    ("stick", "sideways"), [(UP_LEFT, LEFT), (UP_RIGHT, RIGHT), (DOWN_LEFT, LEFT), (DOWN_RIGHT, RIGHT)]
)
def test_a_diagonal_is_its_sideways_half(stick, sideways):
    """From every cell and heading, including those where only its upright half is open."""
    for cell, heading in np.argwhere(playing().layout.neighbour >= 0):
        ends = []
        for held in (stick, sideways):
            state = playing(ghosts=0, dots=False)
            put(state.game.pacman, *state.graph.places[cell] // 8, heading)
            run(state, held, 6)
            ends.append((state.pacman, state.heading))
        assert ends[0] == ends[1]
    assert ARCADE.directions_in(stick) == [sideways]


@pytest.mark.parametrize(
    ("game", "level", "elroy", "hers", "reds", "blues"),
    [("arcade", 1, 0, 16, 15, 10), ("arcade", 4, 1, 18, 18, 11), ("arcade", 4, 2, 18, 19, 11),
     ("arcade", 20, 0, 20, 19, 12), ("arcade", 21, 0, 18, 19, 9), ("arcade", 21, 2, 18, 21, 9),
     ("thesis", 21, 0, 16, 16, 16)],
)  # fmt: skip
def test_paces_follow_the_level_and_elroy(game, level, elroy, hers, reds, blues):
    state = playing(game, level=level)
    now = state.game, state.worlds[0]
    others = ghost_pace(*now, PINK)
    assert others == ghost_pace(*now, RED)
    state.game.arcade.elroy = elroy
    paces = pacman_pace(*now), ghost_pace(*now, RED), blue_pace(*now), ghost_pace(*now, PINK)
    assert paces == pytest.approx((16 / hers, hers / reds, hers / blues, others))


@pytest.mark.parametrize("one_still_blue", [False, True])
def test_a_pill_ends_once_all_four_are_eaten_and_home(one_still_blue):
    state = hidden(playing())
    set_blue_time(state.game, 720)
    for index in range(4):
        let_out(state, index, 9 + index, 11, RIGHT).mode = Mode.EYES
    if one_still_blue:
        let_out(state, RED, 1, 29, RIGHT).edible = True
    while any(ghost.mode >= Mode.EYES for ghost in state.ghosts):
        assert state.blue_frames
        run(state, NONE, 1)
    assert bool(state.blue_frames) == one_still_blue


def test_the_no_dot_timer_runs_through_a_catch():
    state = playing(dots=False)
    set_blue_time(state.game, 720)
    let_out(state, RED, 13, 23, LEFT).edible = True
    assert frames_until(state, lambda: state.ghosts[CYAN].mode != Mode.PEN) == 240
    assert state.score == 200


@pytest.mark.parametrize(("stick", "points"), [(UP, 0), (RIGHT, 100)])
def test_she_catches_fruit_only_with_a_step(stick, points):
    state = playing(ghosts=0, dots=False)
    put(state.game.pacman, 13, 11, UP)  # against a wall, on the way round the pen
    see_fruit(state.game, state.worlds[0], 108, 92)
    run(state, stick, 2)
    assert state.score == points


def points_for_a_step(column, row, heading, across, down):
    """She takes one step from a tile's centre, which leaves the fruit so far to her right and below her."""
    state = playing(ghosts=0, dots=False)
    put(state.game.pacman, column, row, heading)
    state.game.pacman.arcade.rotations[0] = 1
    x, y = state.pacman
    see_fruit(state.game, state.worlds[0], x + (1 if heading == RIGHT else -1) + across, y + down)
    run(state, heading, 1)
    return state.score


def test_the_reach_for_fruit_is_lopsided():
    assert [across for across in range(-5, 6) if points_for_a_step(13, 11, RIGHT, across, 0)] == [*range(-3, 3)]
    assert [down for down in range(-5, 6) if points_for_a_step(13, 11, RIGHT, 0, down)] == [*range(-2, 4)]


@pytest.mark.parametrize("heading", [LEFT, RIGHT])
def test_a_step_from_an_outermost_column_catches_nothing(heading):
    assert [points_for_a_step(column, 8, heading, 0, 0) for column in (0, 1, 26, 27)] == [0, 100, 100, 0]


def test_a_dot_at_the_edge_of_a_users_maze_is_eaten():
    state = playing(ghosts=0, maze=parse_maze("P#G#\n.#.#\n...#"))
    run(state, DOWN, 12)
    assert state.score == 10


def test_two_seconds_after_a_catch_the_next_fruit_is_removed():
    state = playing(ghosts=0, dots=False)
    put(state.game.pacman, 13, 11, RIGHT)
    see_fruit(state.game, state.worlds[0], 109, 92)
    run(state, RIGHT, 1)
    release_fruit(state.game, state.worlds[0])
    assert (state.score, frames_until(hidden(state), lambda: not state.fruit)) == (100, 119)


def test_fruit_idles_a_frame_at_each_of_its_three_starts():
    state = playing(ghosts=0)
    state.game.pacman.x, state.game.pacman.y = state.dots[0]
    state.game.dots_left -= 63
    frames_until(state, lambda: state.fruit)
    frames = frames_until(hidden(state), lambda: not state.fruit)
    assert frames == 16 * int(state.game.fruit.legs) + 3

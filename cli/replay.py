"""`wakka replay` and `wakka review`: a recorded game, played back or gone through."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..evaluation.documents import PAGE_FILE
from ..evaluation.outputs import Outputs
from ..evaluation.review import page_of, review
from ..evaluation.review.video import open_game
from ..game.errors import InputError
from ..play.emulators.replay import Goal
from ..play.loop import Match
from ..play.outcome import Ending, Outcome
from ..support.files import check_writable
from ..support.progress import notes
from ..viewer.controls import frames_to_advise
from ..viewer.spectators import EVERY_FRAME, Showing
from ..viewer.window import has_display
from . import options
from .output import JsonOption, results, show
from .terminal import commentary


def replay_command(
    file: options.RecordedGame,
    watch: options.Watch = False,
    retry: Annotated[int | None, Option(min=0, metavar="FRAME", help="Take the joystick from this frame.")] = None,
    record: Annotated[Path | None, Option(metavar="FILE", help="Save the last retry as a game.")] = None,
    video: options.Video = None,
    video_from: options.VideoFrom = 0,
    video_to: options.VideoTo = None,
    game: options.OwnGame = None,
    json: JsonOption = False,
) -> None:
    """Play a recording back with the agent's map, or retry it. A game in ALE has its score checked on the ROM."""
    showing = Showing(watch or retry is not None, video, options.filmed_frames(video_from, video_to), retry_from=retry)
    replay = open_game(file, game, sound=showing.is_wanted)
    if retry is not None and retry >= replay.length:
        raise InputError(f"{file} has only {replay.length:,} frames. Lower --retry.")
    if retry is not None and not has_display():
        raise InputError("--retry needs a display for its window. Set DISPLAY.")
    if record and not showing.watch:
        raise InputError("--record saves a retry, which needs a window. Add --retry FRAME or --watch.")
    if showing.is_wanted:
        replay.advised = EVERY_FRAME if showing.watch else frames_to_advise(showing.filmed)
    matched = False

    def check(outcome: Outcome) -> None:
        nonlocal matched
        if replay.obeys or outcome.ending == Ending.INTERRUPTED:
            return
        if outcome.score != replay.recording.score:
            raise InputError(
                f"{file} claims a score of {replay.recording.score:,}, but its game scores {outcome.score:,}. "
                f"It was altered{', or made with another version of ale-py' * replay.replayable}."
            )
        matched = replay.replayable  # states prove nothing

    told: tuple[Goal | None, bool | None] = (None, None)

    def tell_of_goal(_: Match) -> None:
        nonlocal told
        if (goal := replay.goal) and (goal is not told[0] or goal.met != told[1]):
            notes.print(str(goal))
            told = goal, goal.met

    with commentary(json, check) as commentator:
        Outputs(record, showing).play(replay.setup, replay.recording.seed, [commentator, tell_of_goal], replay)
    if matched and not json:
        results.print("The score matches the recording.")


def review_command(
    file: options.RecordedGame,
    out: Annotated[Path | None, Option(metavar="PAGE.html", help="Write an analysis board, for a browser.")] = None,
    game: options.OwnGame = None,
    json: JsonOption = False,
) -> None:
    """Go through a game: why each life was lost, how to escape, and which other moves cost the most."""
    if out:
        check_writable(out, PAGE_FILE)
    verdicts = review(open_game(file, game))
    show(json, verdicts.as_dict(), verdicts.paragraphs(file))
    if out:
        page_of(verdicts, file).write(out)
        notes.print(f"The page is {out}.")

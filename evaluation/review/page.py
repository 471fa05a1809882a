"""A review as one page: a graph of the game, and a clip of each moment."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from ...play.emulators.replay import Replay
from ...support.progress import progress
from ...viewer.scene import FRAME_RATE
from ..report import Page, new_plot
from . import Review
from .clips import film, scenes_of
from .playouts import LIFE
from .wording import NO_DEATHS, NO_MISTAKES, deaths_table, mistakes_table, retry_command, summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LEAD_IN = 3 * FRAME_RATE // 2
AFTER_MISTAKE = FRAME_RATE
AFTER_DEATH = FRAME_RATE // 4
MOST_DEATHS = 20  # that get a clip
MOST_MISTAKES = 5

BLUE = "#1f5fbf"
RED = "#c62828"
GREY = "#777777"


def page_of(review: Review, replay: Replay, file: Path) -> Page:
    file = Path(file.name)  # a page gets shared, and the user's folders are their own
    page = Page(f"Review of {file}")
    page.text(summary(review, replay))
    page.plot(_graph(review), "The score, the expected score and the danger through the game")
    page.text(
        "The expected score is what the agent would have at the level's end, if it took over. "
        "Danger is the chance that wandering at random would kill her within two seconds."
    )
    deaths = review.deaths[:MOST_DEATHS]
    mistakes = review.mistakes[:MOST_MISTAKES]
    with progress("Clips", len(deaths) + len(mistakes)) as advance:

        def show(title: str, explanation: str, frame: int, last: int) -> None:
            page.heading(title, level=3)
            page.text(f"{explanation} To try it yourself, run:")
            page.command(retry_command(file, frame))
            page.clip(*_clip(replay, frame, last), title)
            advance()

        page.heading("Deaths")
        if deaths:
            page.table(deaths_table(review))
        else:
            page.text(NO_DEATHS)
        for death in deaths:
            title = f"Frame {death.frame:,}: {death.cause}"
            show(title, death.explanation(), death.last_chance, death.frame + AFTER_DEATH)

        page.heading("The costliest moves")
        page.text(f"Each loss is measured by having the agent play on from both moves. A life counts {LIFE:,} points.")
        if mistakes:
            page.table(mistakes_table(review))
        else:
            page.text(NO_MISTAKES)
        for mistake in mistakes:
            title = f"Frame {mistake.frame:,}: {mistake.points_lost:,} points"
            show(title, mistake.explanation(), mistake.frame, mistake.frame + AFTER_MISTAKE)
    return page


def _clip(replay: Replay, frame: int, last: int) -> tuple[bytes, bytes]:
    """As WebM, and the moment itself as JPEG."""
    import cv2

    from ...viewer.panel import compose

    scenes = scenes_of(replay, frame - LEAD_IN, last)
    with TemporaryDirectory() as folder:
        path = Path(folder, "clip.webm")
        film(scenes, path)
        clip = path.read_bytes()
    moment = min(scenes, key=lambda scene: abs(scene.frame - frame - 1))  # it has the map for the move
    return clip, cv2.imencode(".jpg", cv2.cvtColor(compose(moment), cv2.COLOR_RGB2BGR))[1].tobytes()


def _graph(review: Review) -> "Figure":
    figure, (points, danger) = new_plot(2, columns=1)
    figure.set_size_inches(9, 5)
    samples = review.survey.samples
    frames = [sample.frame for sample in samples]
    points.plot(frames, [sample.expected for sample in samples], color=BLUE, label="Expected at the level's end")
    points.plot(frames, [sample.score for sample in samples], color=GREY, label="Score")
    points.set(ylabel="Points")
    danger.fill_between(frames, [100 * sample.danger for sample in samples], color=RED, alpha=0.4, linewidth=0)
    danger.set(xlabel="Frame", ylabel="Danger, %", ylim=(0, 100))
    danger.sharex(points)
    for label, moments, marker, colour in (("Death", review.deaths, "X", RED), ("Mistake", review.mistakes, "v", BLUE)):
        if moments:
            height = [0.96 if label == "Death" else 0.89] * len(moments)
            place = {"transform": points.get_xaxis_transform(), "color": colour, "label": label}
            points.plot([moment.frame for moment in moments], height, marker, **place)
    points.margins(y=0.2)
    points.set_ylim(bottom=0)
    figure.legend(loc="outside upper center", ncols=4, frameon=False)
    return figure

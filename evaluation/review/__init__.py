"""The review of a game: why she died, and which moves cost the most."""

from typing import Any, NamedTuple

from ...play.emulators.replay import Replay
from .deaths import Death, deaths_in
from .mistakes import Mistake, mistakes_in
from .survey import Survey, survey_of


class Review(NamedTuple):
    survey: Survey
    deaths: list[Death]
    mistakes: list[Mistake]  # the costliest first

    def as_dict(self) -> dict[str, Any]:
        return {
            "score": self.survey.score,
            "frames": self.survey.frames,
            "deaths": [death.as_dict() for death in self.deaths],
            "mistakes": [mistake.as_dict() for mistake in self.mistakes],
        }


def review(replay: Replay) -> Review:
    survey = survey_of(replay)
    deaths = deaths_in(replay)
    return Review(survey, deaths, mistakes_in(replay, survey, deaths))

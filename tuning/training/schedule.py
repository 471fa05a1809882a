"""What each round of a training is like."""

from dataclasses import asdict, dataclass
from math import ceil
from typing import NamedTuple

from ...game.errors import InputError, check_range


class Stage(NamedTuple):
    share: float  # of the rounds
    batches: float  # as a share of `Training.batches`, so that a round with a search takes about as long
    rate: float  # as a share of `Training.rate`
    width: int  # of the search; 0 for none
    depth: int
    steps: tuple[float, float]  # of the descent, at its start and its end


# She never finds out how to gather the ghosts unless waiting is cheap at first.
STAGES = (
    Stage(0.15, 1, 0.4, 0, 0, (7e-4, 7e-4)),
    Stage(0.15, 1, 0.65, 0, 0, (7e-4, 3e-4)),
    Stage(0.40, 0.2, 0.95, 6, 14, (3e-4, 1.2e-4)),
    Stage(0.30, 0.08, 1, 12, 26, (1.2e-4, 1e-5)),
)


class Round(NamedTuple):
    """One round's part of a stage."""

    batches: int
    rate: float
    width: int
    depth: int
    step: float


@dataclass(frozen=True)
class Training:
    """Everything that decides the weights. The defaults made those that wakka ships."""

    rounds: int = 160
    batches: int = 2000  # in a round without a search, for each learner
    learners: int = 2  # each plays a round by itself, and their weights are averaged
    rate: float = 2.0  # the price of a frame in the last stage, in points
    seed: int = 0

    def __post_init__(self) -> None:
        for name, most in (("rounds", 10_000), ("batches", 100_000), ("learners", 64)):
            check_range(f"--{name}", getattr(self, name), 1, most)
        check_range("--seed", self.seed, 0, 10**9)
        if not 0 < self.rate <= 10:
            raise InputError(f"--rate is {self.rate}. It must be above 0 and at most 10.")

    @property
    def command(self) -> str:
        return "wakka train " + " ".join(f"--{name} {value}" for name, value in asdict(self).items())

    def round(self, number: int) -> Round:
        gone = (number + 0.5) / self.rounds
        for stage in STAGES:
            if gone < stage.share:
                step = stage.steps[0] + (stage.steps[1] - stage.steps[0]) * gone / stage.share
                return Round(ceil(self.batches * stage.batches), self.rate * stage.rate, stage.width, stage.depth, step)
            gone -= stage.share
        raise AssertionError

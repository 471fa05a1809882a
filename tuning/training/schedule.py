"""The recipes of training, and what each round of one is like."""

from dataclasses import asdict, dataclass, replace
from math import ceil
from typing import NamedTuple, Self

from ...game.errors import InputError, check_range


class Stage(NamedTuple):
    share: float  # of the rounds
    batches: float  # as a share of `Training.batches`, so that a round with a larger search takes about as long
    rate: float  # as a share of `Training.rate`
    death_price: float
    width: int  # of the search
    depth: int
    steps: tuple[float, float]  # of the descent, at its start and its end


class Recipe(NamedTuple):
    """The way in which one game is learnt."""

    rounds: int
    batches: int
    rate: float
    stages: tuple[Stage, ...]
    first_late_level: int
    plan_life: int  # the most moves between searches
    trust: float  # the search's discount on what follows a move
    dot_bonus: float
    trace: float  # λ: how much of the next position's error this one takes on
    importance: tuple[float, ...]  # of each head's error


# Ms. Pac-Man never finds out how to gather the ghosts unless waiting is cheap at first.
RECIPES = {
    "atari": Recipe(
        rounds=1250,
        batches=1000,
        rate=2.2,
        stages=(
            Stage(0.02, 1, 0.4, 1000, 4, 12, (8e-4, 7e-4)),
            Stage(0.13, 0.78, 0.55, 1000, 6, 12, (7e-4, 5e-4)),
            Stage(0.35, 0.63, 0.8, 1000, 8, 12, (5e-4, 2.5e-4)),
            Stage(0.30, 0.33, 0.9, 1000, 12, 16, (2.5e-4, 1e-4)),
            Stage(0.20, 0.2, 1, 1000, 16, 20, (1e-4, 1e-5)),
        ),
        first_late_level=8,
        plan_life=6,
        trust=1.0,
        dot_bonus=0,
        trace=0.88,
        importance=(0.1, 1.0, 1.0, 1.0, 0.5),
    ),
    "arcade": Recipe(
        rounds=1250,
        batches=1000,
        rate=0.5,
        stages=(
            Stage(0.05, 1, 0.6, 2500, 3, 6, (6e-4, 5e-4)),
            Stage(0.25, 1, 0.8, 3500, 3, 6, (5e-4, 3e-4)),
            Stage(0.40, 0.75, 1, 5000, 4, 8, (3e-4, 1.2e-4)),
            Stage(0.30, 0.55, 1, 5000, 5, 10, (1.2e-4, 1e-5)),
        ),
        first_late_level=19,
        plan_life=4,
        trust=0.97,
        dot_bonus=10,
        trace=0.7,
        importance=(0.1, 0.7, 0.5, 0.4, 2.0),
    ),
}


class Round(NamedTuple):
    """One round's part of a stage."""

    game: str
    batches: int
    rate: float
    death_price: float
    width: int
    depth: int
    step: float


@dataclass(frozen=True)
class Training:
    """The options of a training, which are all that decides its weights."""

    rounds: int
    batches: int  # in a round of the first stage, for each learner
    learners: int  # each plays a round by itself, and their weights are averaged
    rate: float  # the price of a frame in the last stage, in points
    seed: int
    game: str

    def __post_init__(self) -> None:
        for name, most in (("rounds", 10_000), ("batches", 100_000), ("learners", 64)):
            check_range(f"--{name}", getattr(self, name), 1, most)
        check_range("--seed", self.seed, 0, 10**9)
        if not 0 < self.rate <= 10:
            raise InputError(f"--rate is {self.rate}. It must be above 0 and at most 10.")

    @classmethod
    def of(cls, game: str, **given: float | None) -> Self:
        """Return the game's own recipe, but for whatever is given."""
        if game not in RECIPES:
            raise InputError(f"There is no training for {game!r}. Choose --game {' or '.join(RECIPES)}.")
        recipe = RECIPES[game]
        usual = cls(recipe.rounds, recipe.batches, learners=2, rate=recipe.rate, seed=0, game=game)
        return replace(usual, **{name: value for name, value in given.items() if value is not None})

    @property
    def command(self) -> str:
        return "wakka train " + " ".join(f"--{name} {value}" for name, value in asdict(self).items())

    def round(self, number: int) -> Round:
        recipe = RECIPES[self.game]
        stage, gone = _stage_at(recipe.stages, (number + 0.5) / self.rounds)
        first_step, last_step = stage.steps
        return Round(
            game=self.game,
            batches=ceil(self.batches * stage.batches),
            rate=self.rate * stage.rate,
            death_price=stage.death_price,
            width=stage.width,
            depth=stage.depth,
            step=first_step + (last_step - first_step) * gone,
        )


def _stage_at(stages: tuple[Stage, ...], gone: float) -> tuple[Stage, float]:
    """Return the stage that is on after this share of a training, and the share of it that has gone."""
    for stage in stages[:-1]:
        if gone < stage.share:
            return stage, gone / stage.share
        gone -= stage.share
    return stages[-1], gone / stages[-1].share

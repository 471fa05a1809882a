"""Two setups on the same seeds."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from .evaluation import across_cores, summarise
from .loop import Ending, Outcome, Setup, play_game
from .statistics import estimate


def compare(
    first: Setup, second: Setup, seeds: Sequence[int], jobs: int = 0, finished: Callable[[], object] = lambda: None
) -> dict[str, Any]:
    """The second's lead over the first, on the seeds that both finished: all of them, unless Ctrl-C came."""
    pairs = []
    with suppress(KeyboardInterrupt):
        for pair in across_cores(_play_pair, [(first, second, seed) for seed in seeds], jobs):
            pairs.append(pair)
            finished()
    pairs.sort(key=lambda pair: pair[0].seed)
    differences = [other.score - one.score for one, other in pairs]
    lead = estimate(differences) if pairs else None
    return {
        "difference": lead and lead.mean,
        "ci95": lead and [lead.low, lead.high],
        "differences": differences,
        "first": summarise([one for one, _ in pairs]),
        "second": summarise([other for _, other in pairs]),
    }


def _play_pair(first: Setup, second: Setup, seed: int) -> list[Outcome]:
    pair = []
    for setup in (first, second):
        pair.append(play_game(setup, seed))
        if pair[-1].ending == Ending.INTERRUPTED:
            raise KeyboardInterrupt
    return pair

"""`GameLog`: many games, each kept on disk as it ends, so that a stopped run need not play it again."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ..evaluation.games import run_games
from ..evaluation.parallel import Workers
from ..game.errors import InputError
from ..play.loop import play_game
from ..play.setup import Setup, versions_of
from ..support.files import FileKind, check_format, check_replaceable, read_text, starts_with, write_text

FORMAT = 1
HEADING = "wakka's log of games, format "
LOG_FILE = FileKind("log of games", starts_with(f'"{HEADING}'.encode()))
MAX_BYTES = 200_000_000
FINGERPRINT_LENGTH = 16  # hexadecimal digits

Play = Callable[[Setup, int], Any]  # plays a setup on a seed, and returns JSON values
GameKey = tuple[str, int]  # a fingerprint of all else that decides a result, and a seed


def score_of(setup: Setup, seed: int) -> int:
    return play_game(setup, seed).score


class GameLog:
    """A file of JSON lines: a heading, and then [fingerprint, seed, result] for each game.

    The fingerprint covers the setup and its versions, so a result is reused only for the very same game.
    """

    def __init__(self, path: Path, workers: Workers) -> None:
        check_replaceable(path, LOG_FILE)
        self.workers = workers
        self._path = path
        self._release = version("wakka")
        self._kept = dict(self._read()) if self._begun() else {}

    def play_all(
        self,
        setups: Sequence[Setup],
        seeds: Sequence[int],
        label: str | None,
        play: Play = score_of,
        finished: Callable[[int, list[Any]], object] = lambda *_: None,
    ) -> list[list[Any]]:
        """Plays each setup on each seed, unless that game is kept. Returns the results by setup, and then by seed.

        `finished` is given a setup's index and its results as soon as it has them all. `label` is for the progress bar.
        """
        fingerprints = [self._fingerprint(setup, play) for setup in setups]
        missing = [
            (index, seed)
            for index, fingerprint in enumerate(fingerprints)
            for seed in seeds
            if (fingerprint, seed) not in self._kept
        ]
        games_left = Counter(index for index, _ in missing)

        def results_of(index: int) -> list[Any]:
            return [self._kept[fingerprints[index], seed] for seed in seeds]

        def keep(place: int, result: Any) -> None:
            index, seed = missing[place]
            self._append((fingerprints[index], seed), result)
            games_left[index] -= 1
            if not games_left[index]:
                finished(index, results_of(index))

        for index in range(len(setups)):
            if not games_left[index]:
                finished(index, results_of(index))
        if missing:
            self._begin()
            games = [(setups[index], seed) for index, seed in missing]
            with run_games(games, self.workers, play, finished=keep, label=label):
                pass  # each was kept as it ended
        return [results_of(index) for index in range(len(setups))]

    def clear(self) -> None:
        """Deletes the log, once its results are stored elsewhere."""
        self._kept.clear()
        self._path.unlink(missing_ok=True)

    def _begun(self) -> bool:
        return self._path.exists() and self._path.stat().st_size > 0

    def _begin(self) -> None:
        if not self._begun():
            write_text(self._path, json.dumps(f"{HEADING}{FORMAT}"), LOG_FILE)

    def _fingerprint(self, setup: Setup, play: Play) -> str:
        deciders = repr((setup, versions_of(setup), play.__name__, self._release))
        return sha256(deciders.encode()).hexdigest()[:FINGERPRINT_LENGTH]

    def _append(self, key: GameKey, result: Any) -> None:
        try:
            with open(self._path, "a", encoding="utf-8") as file:
                # The line break comes first, so that a line which a kill cut short can't spoil the next.
                file.write("\n" + json.dumps([*key, result]))
        except OSError as error:
            raise InputError(f"Can't write {self._path}: {error.strerror}. Put that right and run again.") from None
        self._kept[key] = result

    def _read(self) -> Iterator[tuple[GameKey, Any]]:
        heading, *lines = read_text(self._path, LOG_FILE.name, MAX_BYTES).splitlines()
        check_format(self._path, heading.strip('"').removeprefix(HEADING), FORMAT)
        for line in lines:
            with suppress(ValueError, TypeError, RecursionError):  # that game is played again
                fingerprint, seed, result = json.loads(line)
                yield (str(fingerprint), int(seed)), result

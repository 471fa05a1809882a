"""What a long run keeps in its folder: a report and its attachments, a lock, and a log of games to resume from."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zlib import crc32

from filelock import FileLock, Timeout

from ..game.errors import InputError
from ..play.loop import play_game
from ..play.provenance import versions_of
from ..play.setup import Setup
from ..support.files import (
    IN_OWN_FOLDER,
    FileKind,
    check_format,
    check_replaceable,
    check_writable,
    free_name,
    make_folder,
    read_text,
    starts_with,
    whole,
    write_text,
)
from ..support.progress import notes
from .documents import CHECKSUM, CHECKSUMS, PAGE_FILE, Page
from .games import run_games
from .workers import Workers


class ReportFolder:
    """Where a report will go. Make it before the work: it refuses at once to overwrite anything but an earlier report.

    `names` are those of all the files that the page might have attached, or glob patterns for them.
    """

    def __init__(self, folder: Path, names: Sequence[str], page_name: str = "report.html") -> None:
        self._folder = folder
        self._names = names
        self._page = folder / page_name
        make_folder(folder)
        check_writable(self._page, PAGE_FILE)
        if strangers := self._present() - self._earlier_attachments():
            raise InputError(
                f"The report could overwrite {min(strangers)}, which is not as wakka wrote it. "
                "Choose another folder, or move that file."
            )
        for path in self._present():
            check_writable(path, IN_OWN_FOLDER)

    def write(self, page: Page, stopped: bool = False) -> Path:
        """Returns the page's path. The report of a stopped run goes in a subfolder, rather than over an earlier one."""
        earlier = self._earlier_attachments()
        folder = self._folder
        if (stopped and self._page.exists()) or self._present() - earlier:
            folder = free_name(self._page.with_suffix(""), "partial" if stopped else "new")
            make_folder(folder)
            notes.print(f"The files in {self._folder} are left as they were. This run's are in {folder}.")
        else:
            self._set_aside({path for path in earlier if path.name not in page.attachments})
        for name, content in page.attachments.items():
            with whole(folder / name, IN_OWN_FOLDER) as draft:
                draft.write_bytes(content)
        write_text(folder / self._page.name, page.as_html(), PAGE_FILE)
        return folder / self._page.name

    def _present(self) -> set[Path]:
        return {path for name in self._names for path in self._folder.glob(name) if path.exists()}

    def _earlier_attachments(self) -> set[Path]:
        """The files that the folder's page vouches for. Pages from before version 0.3 have no checksums."""
        if not self._page.is_file() or not PAGE_FILE.recognises(self._page):
            return set()
        if not (listed := CHECKSUMS.search(self._page.read_bytes())):
            return self._present()
        checksums = {name.decode(): int(checksum) for name, checksum in CHECKSUM.findall(listed[1])}
        named = (path for path in self._folder.iterdir() if path.name in checksums and path.is_file())
        return {path for path in named if crc32(path.read_bytes()) == checksums[path.name]}

    def _set_aside(self, leftovers: set[Path]) -> None:
        """Moves an earlier report's other files into a subfolder, where nobody will take them for this report's."""
        if not leftovers:
            return
        folder = free_name(self._page.with_suffix(""), "earlier")
        make_folder(folder)
        for path in leftovers:
            path.rename(folder / path.name)


def locked(folder: Path) -> AbstractContextManager[Any]:
    """Sole use of a folder. The system frees the lock if the process dies."""
    try:
        return FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another run is using {folder}. Wait for it, or choose another folder.") from None


# `GameLog`: many games, each kept on disk as it ends, so that a stopped run need not play it again.

LOG_FORMAT = 1
HEADING = "wakka's log of games, format "
LOG_FILE = FileKind("log of games", starts_with(f'"{HEADING}'.encode()))
MAX_LOG_BYTES = 200_000_000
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
            write_text(self._path, json.dumps(f"{HEADING}{LOG_FORMAT}"), LOG_FILE)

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
        heading, *lines = read_text(self._path, LOG_FILE.name, MAX_LOG_BYTES).splitlines()
        check_format(self._path, heading.strip('"').removeprefix(HEADING), LOG_FORMAT)
        for line in lines:
            with suppress(ValueError, TypeError, RecursionError):  # that game is played again
                fingerprint, seed, result = json.loads(line)
                yield (str(fingerprint), int(seed)), result

"""`RunFolder`, the folder in which a run keeps its files, and `Log`, the kind of file from which a run resumes."""

import json
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from hashlib import sha256
from importlib.metadata import version
from itertools import count, product
from pathlib import Path
from typing import Any, Self
from zlib import crc32

from ..game.errors import InputError
from ..play.loop import play_game
from ..play.provenance import versions_of
from ..play.setup import Setup
from ..support import files
from ..support.progress import notes
from .documents import PAGE_FILE, Document, file_content
from .games import run_games
from .workers import Workers

LOCK = ".lock"  # the system frees it if the process that holds it dies
EARLIER = "earlier"  # the subfolder that has a numbered folder for each run that was set aside
CHECKSUMS = re.compile(rb"<!-- attachments (.*) -->")
CHECKSUM = re.compile(rb'"([\w .-]+)": (\d{1,10})')

MAX_LOG_BYTES = 200_000_000
LOG_FORMAT = 1
LOG_HEADING = "wakka's log of games, format "
GAME_LOG = files.FileKind("log of games", files.starts_with(f'"{LOG_HEADING}'.encode()))
FINGERPRINT_LENGTH = 16  # hexadecimal digits

Play = Callable[[Setup, int], Any]  # plays a setup on a seed, and returns JSON values


class RunFolder:
    """A run's folder. Its `manifest` is the file that says which run that is, and `names` are the run's other files.

    Make one before the work: it refuses at once a folder in which the run would replace someone else's files.
    Within a `with` block, no other run can use the folder.
    """

    def __init__(self, path: Path, manifest: str, names: Sequence[str]) -> None:
        self.path = path
        self.manifest = path / manifest
        self._names = names
        self.check()
        files.make_folder(path)

    def __enter__(self) -> Self:
        from filelock import FileLock, Timeout  # slow to import, and a single game needs none

        with files.writing(self.path / LOCK):
            try:
                self._lock = FileLock(self.path / LOCK).acquire(blocking=False).lock
            except Timeout:
                raise InputError(f"Another run is using {self.path}. Wait for it, or choose another folder.") from None
        stems = {Path(name).stem for name in (self.manifest, *self._names)}
        files.drop_drafts(self.path, stems.__contains__)
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def present(self, more: Iterable[str] = ()) -> list[Path]:
        """Return the files that exist under the run's names, or under `more`."""
        return [self.path / name for name in (*self._names, *more) if os.path.exists(self.path / name)]

    def check(self) -> None:
        """Refuse a folder that has results and no manifest, as they are someone else's."""
        if (found := self.present()) and not self.manifest.exists():
            raise InputError(f"{self.path} holds a {found[0].name} that is not this run's. Choose another folder.")

    def set_aside(self, paths: Sequence[Path]) -> Path:
        """Move these files, in order, into the first numbered folder that has none of their names, and return it."""
        folders = (self.path / EARLIER / str(number) for number in count(1))
        folder = next(each for each in folders if not any(os.path.lexists(each / path.name) for path in paths))
        for path in paths:
            files.check_not_input(path)
        files.make_folder(folder)
        for path in paths:
            with files.writing(folder / path.name):
                path.rename(folder / path.name)
        return folder


class ReportFolder(RunFolder):
    """The folder of a page and its files. The page is the manifest, and ends with a checksum of each file."""

    def __init__(self, path: Path, names: Sequence[str]) -> None:
        super().__init__(path, "report.html", names)

    def check(self) -> None:
        files.check_replaceable(self.manifest, PAGE_FILE)
        if strangers := set(self.present()) - self._vouched_for():
            raise InputError(
                f"The report could overwrite {min(strangers)}, which is not as wakka wrote it. "
                "Choose another folder, or move that file."
            )
        for path in self.present():
            files.check_replaceable(path, files.IN_OWN_FOLDER)

    def write(self, document: Document, stopped: bool = False) -> Path:
        """Write the report, and return its page's path.

        It goes in a subfolder if it would replace a user's file, or if its run was `stopped` and a report is there.
        """
        contents = {name: file_content(content) for name, content in document.files.items()}
        earlier = self._vouched_for()
        folder = self.path
        if (stopped and self.manifest.exists()) or set(self.present(contents)) - earlier:
            folder = files.free_name(self.manifest.with_suffix(""), "partial" if stopped else "new")
            files.make_folder(folder)
            notes.print(f"The files in {self.path} are left as they were. This run's are in {folder}.")
        elif leftovers := [path for path in earlier if path.name not in contents]:
            self.set_aside(leftovers)  # or they would be taken for this report's
        for name, content in contents.items():
            files.write_bytes(folder / name, content)
        checksums = json.dumps({name: crc32(content) for name, content in contents.items()})
        files.write_text(folder / self.manifest.name, document.as_html(f"<!-- attachments {checksums} -->"), PAGE_FILE)
        return folder / self.manifest.name

    def _vouched_for(self) -> set[Path]:
        """Return the files that are still as the folder's page lists them."""
        if not os.path.isfile(self.manifest) or not PAGE_FILE.recognises(self.manifest):
            return set()
        if not (listed := CHECKSUMS.search(self.manifest.read_bytes())):  # a page from before version 0.3
            return set(self.present())
        checksums = {self.path / name.decode(): int(checksum) for name, checksum in CHECKSUM.findall(listed[1])}
        return {path for path in checksums if os.path.isfile(path) and crc32(path.read_bytes()) == checksums[path]}


class Log:
    """A file that grows a line at a time. A line counts only once it is ended, so a kill can't leave a wrong number."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def lines(self) -> list[str]:
        text = files.read_text(self.path, "run's log", MAX_LOG_BYTES) if self.path.exists() else ""
        return text.rpartition("\n")[0].splitlines()

    def begin(self, lines: Iterable[str]) -> None:
        """Write the file anew. Call this before `append`, which would otherwise continue a half-written line."""
        files.write_text(self.path, "".join(f"{line}\n" for line in lines))

    def append(self, line: str, sync: bool = False) -> None:
        """Add a line. With `sync`, wait until it would outlast a power cut."""
        with files.writing(self.path), open(self.path, "ab") as file:
            file.write(f"{line}\n".encode())
            if sync:
                file.flush()
                os.fsync(file.fileno())


def score_of(setup: Setup, seed: int) -> int:
    return play_game(setup, seed).score


class GameLog(Log):
    """A log of JSON lines: a heading, and then [fingerprint, seed, result] for each game.

    The fingerprint covers the setup and its versions, so a result is reused only for the very same game.
    """

    def __init__(self, path: Path, workers: Workers) -> None:
        super().__init__(path)
        files.check_replaceable(path, GAME_LOG)
        self.workers = workers
        self._release = version("wakka")
        self._kept: dict[tuple[str, int], Any] = {}
        if lines := self.lines():
            files.check_format(path, lines[0].strip('"').removeprefix(LOG_HEADING), LOG_FORMAT)
        for line in lines[1:]:
            with suppress(ValueError, TypeError, RecursionError):  # that game is played again
                fingerprint, seed, result = json.loads(line)
                self._kept[str(fingerprint), int(seed)] = result

    def play_all(
        self,
        setups: Sequence[Setup],
        seeds: Sequence[int],
        label: str | None,
        play: Play = score_of,
        finished: Callable[[int, list[Any]], object] = lambda *_: None,
    ) -> list[list[Any]]:
        """Play each setup on each seed, unless the log has that game. Return the results by setup, then by seed.

        `finished` is given a setup's index and its results as soon as it has them all. `label` is for the progress bar.
        """
        fingerprints = [self._fingerprint(setup, play) for setup in setups]
        wanted = product(range(len(setups)), seeds)
        missing = [(index, seed) for index, seed in wanted if (fingerprints[index], seed) not in self._kept]
        games_left = Counter(index for index, _ in missing)

        def results_of(index: int) -> list[Any]:
            return [self._kept[fingerprints[index], seed] for seed in seeds]

        def keep(place: int, result: Any) -> None:
            index, seed = missing[place]
            self._append(fingerprints[index], seed, result)
            games_left[index] -= 1
            if not games_left[index]:
                finished(index, results_of(index))

        for index in range(len(setups)):
            if not games_left[index]:
                finished(index, results_of(index))
        if missing:
            self.begin(self.lines() or [f'"{LOG_HEADING}{LOG_FORMAT}"'])
            games = [(setups[index], seed) for index, seed in missing]
            with run_games(games, self.workers, play, finished=keep, label=label):
                pass  # each was kept as it ended
        return [results_of(index) for index in range(len(setups))]

    def clear(self) -> None:
        """Delete the log, once its results are stored elsewhere."""
        self._kept.clear()
        self.path.unlink(missing_ok=True)

    def _fingerprint(self, setup: Setup, play: Play) -> str:
        deciders = repr((setup, versions_of(setup), play.__name__, self._release))
        return sha256(deciders.encode()).hexdigest()[:FINGERPRINT_LENGTH]

    def _append(self, fingerprint: str, seed: int, result: Any) -> None:
        self.append(json.dumps([fingerprint, seed, result]))
        self._kept[fingerprint, seed] = result

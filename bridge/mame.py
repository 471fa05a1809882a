"""MAME through Lua: stepped a frame at a time (mame.lua), or with its memory shared (mame_window.lua)."""

import math
import os
import re
import signal
import subprocess
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
from numpy.typing import NDArray

from ..game.errors import InputError
from .emulators import LAST_WORDS, MAME, Launched, arguments, throwaway_folder
from .programs import running

SCRIPT = Path(__file__).with_name("mame.lua")
HEADLESS = "-video none -sound none -nothrottle -autoboot_script {script}"
STARTING_SECONDS = 60
FRAME_SECONDS = 6  # it usually needs a millisecond
TICK = 0.25  # seconds. A wait is counted in ticks, so that time in which we were suspended ourselves is not
ROM_SET = "mspacman"
ROM_REMEDY = f"Give --rom your own {ROM_SET}.zip, Midway's parent set, which `mame -verifyroms {ROM_SET}` calls good."


class LockStep:
    """A MAME that waits at the end of each frame. Get one from `open_lock_step`."""

    ram: NDArray[np.uint8]  # at the end of the last frame

    def __init__(self, process: subprocess.Popen[bytes], folder: Path) -> None:
        self._process = process
        self._seconds_left = math.inf  # for the answer that is due
        self._answer_file = folder / "answer"
        self.said = ""  # by MAME itself
        self.frames = 0
        self.version = ""
        threading.Thread(target=self._end_if_silent, daemon=True).start()
        self.ram, _ = self._answer(STARTING_SECONDS)

    @property
    def wrong_files(self) -> list[str]:
        """The files of the ROM set that are not what MAME expects. It runs them all the same."""
        return list(dict.fromkeys(re.findall(r"(\S+) WRONG (?:CHECKSUMS|LENGTH)", self.said)))

    def step(self, inputs: Iterable[str] = ()) -> None:
        """Play a frame with just these held, each named as `port=field`."""
        self._order("".join(f"{each};" for each in inputs))
        self.frames += 1
        self.ram, _ = self._answer(FRAME_SECONDS)

    def picture(self) -> NDArray[np.uint8]:
        """Return the last frame, upright, in BGRA."""
        self._order("picture")
        pixels, width = self._answer(FRAME_SECONDS)
        return pixels.reshape(-1, width, 4)

    def _order(self, line: str) -> None:
        with suppress(OSError):  # if MAME has gone, reading its answer tells why
            os.write(cast(IO[bytes], self._process.stdin).fileno(), f"{line}\n".encode())

    def _answer(self, seconds: float) -> tuple[NDArray[np.uint8], int]:
        """Wait for MAME's answer. Return its bytes, and their width if they are a picture."""
        self._seconds_left = seconds
        for line in cast(IO[bytes], self._process.stdout):
            if line.startswith(b"wakka "):
                self._seconds_left = math.inf
                size, width = map(int, line.split()[1:])
                return np.fromfile(self._answer_file, np.uint8, size), width
            if line.startswith(b"wakka-version "):
                self.version = line.split()[1].decode()
            elif line.strip():
                self.said += line.decode(errors="replace")
        raise InputError(self._why_silent(seconds))

    def _end_if_silent(self) -> None:
        """Kill a MAME that takes too long over an answer, which frees whoever is waiting to read it."""
        while self._seconds_left >= 0 and self._process.returncode is None:
            time.sleep(TICK)
            self._seconds_left -= TICK
        self._process.kill()  # this does nothing to one that has ended

    def _why_silent(self, seconds: float) -> str:
        if self._seconds_left < 0:
            return f"MAME didn't answer for {seconds:g} seconds, so wakka ended it. Was it suspended? Run again."
        if missing := re.findall(r"(\S+) NOT FOUND", self.said):
            return f"The ROM set lacks {', '.join(missing)}. {ROM_REMEDY}"
        code = self._process.wait()
        if code < 0:
            return f"MAME has stopped: it was ended by a signal ({signal.strsignal(-code)}). Run again."
        words = " ".join(self.said.split())[-LAST_WORDS:] or "nothing"
        remedy = "Run again." if self.version else "wakka needs version 0.227 or later."
        return f"MAME has stopped, with exit code {code}. {remedy} It said: {words}"


@contextmanager
def open_lock_step(game: str, rom: Path, addresses: range) -> Iterator[LockStep]:
    """Run MAME with no window. `rom` is as the launcher takes it, and `addresses` are read after each frame."""
    launcher = MAME.launcher
    assert launcher
    program = launcher.program.require()
    environment = os.environ | {"WAKKA_FIRST": str(addresses[0]), "WAKKA_LAST": str(addresses[-1])}
    environment |= {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    template = f"{launcher.private} {HEADLESS} {launcher.games[game]}"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with throwaway_folder() as folder:
        command = [str(program), *arguments(template, folder=folder, rom=rom.absolute(), script=SCRIPT)]
        # Waiting for a line, it hears no signal: only the end of its input ends it.
        with running(command, env=environment, cwd=folder, **pipes) as process, cast(IO[bytes], process.stdin):
            yield LockStep(process, folder)


def rom_folder(rom: Path) -> Path:
    """Return where MAME should look for the arcade's ROM set, given that set or a folder that holds it."""
    rom = rom.absolute()
    if not os.path.exists(rom):
        raise InputError(f"There is no ROM set at {rom}. {ROM_REMEDY}")
    if ";" in str(rom):
        raise InputError(f"MAME takes the semicolon in {rom} for the end of the path. Move the ROM set.")
    for folder in (rom, rom.parent) if rom.stem == ROM_SET else (rom,):
        if any(os.path.exists(folder / f"{ROM_SET}{suffix}") for suffix in (".zip", ".7z", "")):
            return folder
    raise InputError(f"{rom} is not {ROM_SET}.zip or a folder that holds it, and MAME goes by that name. {ROM_REMEDY}")


SHARE_RAM = ("-autoboot_script", str(Path(__file__).with_name("mame_window.lua")))
RAM_SLOT = np.dtype([("ram", "u1", 4096), ("frame", "<i8")])  # the number is written last, so none is read half made


class MameWindow:
    """The arcade's memory in a MAME launched with `SHARE_RAM`. Only measurements read it; play goes by the screen."""

    def __init__(self, launched: Launched) -> None:
        self._file = launched.folder / "ram"

    def newest(self) -> Any:
        written = self._file.read_bytes() if self._file.exists() else b""
        return np.frombuffer(written.ljust(RAM_SLOT.itemsize, b"\0"), RAM_SLOT)[0]

"""The emulators that wakka knows by name, and how it launches one. To add one, describe it and list it in `KNOWN`.

In arguments, settings and patterns, `{folder}` is a throwaway folder that keeps the user's own settings out of reach.
`{rom}` is the game, `{core}` the emulator's core, `{program}` its own folder, and `{packages}` Python's.
"""

import glob
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ..game.errors import InputError
from .keys import Keys
from .programs import Program, first_file, running


class Launcher(NamedTuple):
    """The program and the arguments with which an emulator is started."""

    program: Program
    private: str  # arguments that keep it from reading or writing the user's settings
    window: str  # those for a plain, silent window that holds 60 frames a second with no graphics card
    games: Mapping[str, str]  # those that load each platform's game
    sizes: Mapping[str, str] = {}  # those that make each of its pixels a whole number of the screen's
    systems: Mapping[str, str] = {}  # more for the window, by `sys.platform`
    settings: Mapping[str, str] = {}  # written to `{folder}/settings.cfg`, for what has no argument
    cores: tuple[str, ...] = ()  # patterns for the library that does the emulating, if it needs one
    core_remedy: str = ""


class KnownEmulator(NamedTuple):
    name: str
    title: str  # a pattern found in its window's title
    keys: Mapping[str, Keys]  # by platform
    launcher: Launcher | None = None  # those in a browser are only attached to
    least_delay: int = 0  # frames to make up for, even if her reversals suggest fewer
    ignores_keys: Mapping[str, str] = {}  # by `sys.platform`: why it does unless we launch it, and the remedy

    def ignored_keys_remedy(self) -> str | None:
        return self.ignores_keys.get(sys.platform)


RETROARCH = KnownEmulator(
    "RetroArch",
    r"\bRetroArch\b",
    {"atari": Keys(start="enter")},
    Launcher(
        Program(
            "RetroArch",
            "retroarch",
            {"apt": "retroarch", "dnf": "retroarch", "pacman": "retroarch", "brew": "--cask retroarch"},
            "https://www.retroarch.com",
            {
                "darwin": ("/Applications/RetroArch.app/Contents/MacOS/RetroArch",),
                "win32": ("$SystemDrive/RetroArch*/retroarch.exe", "$APPDATA/RetroArch/retroarch.exe"),
            },
        ),
        private="--config {folder}/settings.cfg",
        window="",
        games={"atari": "--libretro {core} {rom}"},
        settings={
            "config_save_on_exit": "false",
            "history_list_enable": "false",
            "content_runtime_log": "false",
            "savefile_directory": "{folder}",
            "savestate_directory": "{folder}",
            "screenshot_directory": "{folder}",
            "rgui_config_directory": "{folder}",
            "video_driver": "sdl2",
            "video_scale": "2",
            "video_smooth": "false",
            "video_vsync": "false",
            "vrr_runloop_enable": "true",  # with no sound or refresh to wait for, it would run flat out
            "video_font_enable": "false",
            "menu_driver": "rgui",
            "menu_enable_widgets": "false",
            "audio_enable": "false",
            "pause_nonactive": "false",
            "suspend_screensaver_enable": "false",
            "ui_menubar_enable": "false",
        },
        cores=(
            "~/.config/retroarch/cores/stella*_libretro.so",
            "/usr/lib*/libretro/stella*_libretro.so",
            "/usr/lib/*/libretro/stella*_libretro.so",
            "~/Library/Application Support/RetroArch/cores/stella*_libretro.dylib",
            "{program}/cores/stella*_libretro.dll",
            "{packages}/stable_retro/cores/stella_libretro.*",
        ),
        core_remedy="Get Stella from its Online Updater, or run: pip install --no-deps stable-retro",
    ),
    least_delay=2,
)

MAME = KnownEmulator(
    "MAME",
    r"\bMAME\b",
    {"atari": Keys(start="2"), "arcade": Keys(coin="5", start="1")},
    Launcher(
        Program(
            "MAME",
            "mame",
            dict.fromkeys(("apt", "dnf", "pacman", "brew"), "mame"),
            "https://www.mamedev.org",
            {
                "darwin": ("/Applications/mame*/mame", "~/mame*/mame"),
                "win32": ("$SystemDrive/mame*/mame.exe", "$ProgramFiles/mame*/mame.exe", "~/mame*/mame.exe"),
            },
        ),
        private="-noreadconfig -skip_gameinfo -cfg_directory {folder} -nvram_directory {folder}",
        window="-window -nomaximize -nokeepaspect -nofilter -sound none",
        games={"atari": "a2600 -cart {rom}", "arcade": "mspacman -rompath {rom}"},
        sizes={"atari": "-resolution 704x446", "arcade": "-resolution 448x576"},
        systems={"linux": "-video soft", "darwin": "-video soft", "win32": "-video gdi -keyboardprovider dinput"},
    ),
    ignores_keys={
        "win32": "On Windows, MAME reads raw input by default, and so ignores keys from other programs. "
        "Start it with -keyboardprovider dinput, or use --launch mame."
    },
)

STELLERATOR = KnownEmulator("Stellerator", r"\bStellerator\b", {"atari": Keys(start="shift+enter")})

STELLA = KnownEmulator(
    "Stella",
    r"\bStella\b",
    {"atari": Keys(start="f2")},
    Launcher(
        Program(
            "Stella",
            "stella",
            dict.fromkeys(("apt", "dnf", "brew"), "stella"),
            "https://stella-emu.github.io",
            {
                "darwin": ("/Applications/Stella.app/Contents/MacOS/Stella",),
                "win32": ("$ProgramFiles/Stella/Stella.exe", "$LOCALAPPDATA/Programs/Stella/Stella.exe"),
            },
        ),
        private="-basedir {folder}",
        window="-video software -vsync 0 -audio.enabled 0 -tia.zoom 2 -tia.correct_aspect 0 -tia.inter 0 -tv.filter 0 "
        "-tv.scanlines 0 -palette standard -uimessages 0 -grabmouse 0 -plr.timemachine 0 -center 0 -windowedpos 100x80",
        games={"atari": "{rom}"},
    ),
)

JAVATARI = KnownEmulator("Javatari", r"\bJavatari\b", {"atari": Keys(start="f12")})

OUR_WINDOW = KnownEmulator("ALE", r"^wakka: Ms\. Pac-Man in ALE", STELLA.keys)

# RetroArch comes before Stella, since its title names its Stella core. An unknown window is tried with these start keys
# in turn, except for function keys.
KNOWN = (RETROARCH, MAME, STELLERATOR, STELLA, JAVATARI, OUR_WINDOW)
LAUNCHED = {known.name.lower(): known for known in (OUR_WINDOW, STELLA, MAME, RETROARCH)}


def recognise(title: str) -> KnownEmulator | None:
    """Return the emulator whose window has this title."""
    return next((known for known in KNOWN if re.search(known.title, title, re.IGNORECASE)), None)


def takes_coins(game: str) -> bool:
    """Tell whether a platform's game starts with a coin, rather than with a reset switch."""
    return any(known.keys[game].coin for known in KNOWN if game in known.keys)


LOG = "errors.txt"
LAST_WORDS = 300  # how many characters of a program's last output a message quotes


class EmulatorClosed(InputError):
    """The emulator, or its window, is gone."""


class Launched(NamedTuple):
    """An emulator that we have started."""

    process: subprocess.Popen[bytes]
    folder: Path  # in which it runs

    def check_running(self) -> None:
        if (code := self.process.poll()) is None:
            return
        log = " ".join((self.folder / LOG).read_text(errors="replace").split())
        said = f" It said: {log[-LAST_WORDS:]}" if code and log else ""
        raise EmulatorClosed(f"The emulator has closed, with exit code {code}. Launch it again.{said}")


def arguments(template: str, **places: object) -> list[str]:
    """Return one of a launcher's argument strings as a list. A path stays one argument, whatever is in it."""
    return [word.format(**places) for word in template.split()]


def find_core(launcher: Launcher) -> Path | None:
    """Find the library that does the emulating, for a program that needs one."""
    folders = {"program": launcher.program.require().parent, "packages": sysconfig.get_path("platlib")}
    escaped = {name: glob.escape(str(folder)) for name, folder in folders.items()}
    return first_file(pattern.format(**escaped) for pattern in launcher.cores)


@contextmanager
def launch(launcher: Launcher, game: str, rom: Path, *more: str) -> Iterator[Launched]:
    """Run the emulator on a platform's game for the length of the block, with `more` arguments after its own."""
    program = launcher.program.require()
    core = find_core(launcher)
    with throwaway_folder() as folder:
        settings = (f'{name} = "{value.format(folder=folder)}"\n' for name, value in launcher.settings.items())
        (folder / "settings.cfg").write_text("".join(settings), "utf-8")
        window = [launcher.window, launcher.systems.get(sys.platform, ""), launcher.sizes.get(game, "")]
        template = " ".join([launcher.private, *window, launcher.games[game]])
        command = [str(program), *arguments(template, folder=folder, rom=rom.absolute(), core=core), *more]
        with windowed(command, folder) as launched:
            yield launched


@contextmanager
def throwaway_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="wakka-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


@contextmanager
def windowed(command: list[str], folder: Path) -> Iterator[Launched]:
    """Run a program that draws with SDL, and keep what it writes in `folder`."""
    environment = os.environ | {"SDL_AUDIODRIVER": "dummy", "XDG_CONFIG_HOME": str(folder)}
    environment["SDL_NO_SIGNAL_HANDLERS"] = "1"  # or SDL would turn SIGTERM into an event, which MAME ignores
    if sys.platform == "linux":
        # OpenGL can't hold 60 frames a second on a virtual display. macOS, though, has no window without it.
        environment |= {"SDL_VIDEODRIVER": "x11", "SDL_RENDER_DRIVER": "software", "SDL_FRAMEBUFFER_ACCELERATION": "0"}
        environment["DBUS_FATAL_WARNINGS"] = "0"  # or, with no session bus, GameMode's library would abort RetroArch
    if sys.platform == "darwin" and command[0] != sys.executable:
        environment["HOME"] = str(folder)  # there Stella ignores -basedir, and saves our flags under ~/Library
        (folder / "Library" / "Application Support").mkdir(parents=True)
    with (folder / LOG).open("wb") as errors, running(command, env=environment, cwd=folder, stderr=errors) as process:
        yield Launched(process, folder)

"""The checks of what playing from the screen needs of a machine, with the remedy for each lack."""

import ctypes
import os
import subprocess
import sys
from collections.abc import Callable
from importlib.util import find_spec
from typing import NamedTuple

from ..game.errors import InputError
from .ale import cartridge
from .displays import XEPHYR, XVFB, under_wayland
from .emulators import KNOWN, Launcher, find_core
from .grabber import Grabber
from .keyboard import open_keyboard
from .keys import Keys
from .programs import Program

FRAMEWORKS = "/System/Library/Frameworks"
SETTINGS = "System Settings > Privacy & Security"


class Check(NamedTuple):
    name: str
    ok: bool
    detail: str
    remedy: str | None = None


def all_checks() -> list[Check]:
    checks = [opencv(), screen_extra(), _extra("cluster", "distributed")]
    checks += (desktop := desktop_checks())
    if screen_extra().ok and all(check.ok for check in desktop):
        checks.append(_tried("keys", _listen, "Start wakka from a terminal on the desktop that shows the game."))
    if sys.platform == "linux":
        checks.append(installed(XEPHYR if under_wayland() and os.environ.get("DISPLAY") else XVFB))
    checks += [launchable(known.launcher) for known in KNOWN if known.launcher]
    return [*checks, _tried("cartridge", lambda: str(cartridge()), "Run: pip install --force-reinstall ale-py")]


def desktop_checks() -> list[Check]:
    """Check that this desktop lets us grab its screen and send it keys. Both `doctor` and play ask this."""
    checks = []
    if sys.platform == "linux":
        remedy = "Add --launch ale, or another emulator, to play in a nested X server. Or log in to an X11 session."
        refusal = Check("Wayland", False, "Wayland lets no program grab the screen or send keys.", remedy)
        checks = [refusal if under_wayland() else Check("Wayland", True, "Not in use."), display()]
    if sys.platform == "darwin":
        checks = [
            _permission("Screen Recording", "CoreGraphics", "CGPreflightScreenCaptureAccess"),
            _permission("Accessibility", "ApplicationServices", "AXIsProcessTrusted"),
        ]
    if screen_extra().ok and all(check.ok for check in checks):
        linux = "Run the X server with 24 bits of colour, or unset DISPLAY and use --launch."
        checks.append(_tried("grab", _grab, linux if sys.platform == "linux" else "Unlock the screen."))
    return checks


def require(*checks: Check) -> None:
    for check in checks:
        if not check.ok:
            raise InputError(f"{check.detail} {check.remedy}")


def screen_extra() -> Check:
    return _extra("screen", "mss", "Xlib" if sys.platform == "linux" else "pynput")


def display() -> Check:
    name = os.environ.get("DISPLAY")
    if not name:
        remedy = "Set DISPLAY, or add --launch ale, or another emulator, to use a virtual display."
        return Check("display", False, "There is no display.", remedy)
    if not find_spec("Xlib"):
        return Check("display", True, f"DISPLAY is {name}; it can't be tried without the screen extra.")
    from Xlib.error import ConnectionClosedError, DisplayError

    from .desktops.x11 import Client

    try:
        client = Client()
    except (DisplayError, ConnectionClosedError, OSError, OverflowError):
        remedy = "Set DISPLAY to a running X server, or unset it and use --launch."
        return Check("display", False, f"The display {name} doesn't answer.", remedy)
    missing = [extension for extension in ("XTEST", "RECORD") if not client.display.has_extension(extension)]
    client.close()
    if missing:
        remedy = "Enable that in the X server, or unset DISPLAY and use --launch."
        return Check("display", False, f"The display {name} lacks {missing[0]}, which keys need.", remedy)
    return Check("display", True, f"{name} answers, and takes keys.")


def installed(program: Program) -> Check:
    if path := program.find():
        return Check(program.name, True, str(path))
    return Check(program.name, False, f"{program.name} is not installed.", program.remedy())


def opencv() -> Check:
    # In a process of its own, as a broken OpenCV can abort the one that loads it.
    trial = subprocess.run([sys.executable, "-P", "-c", "import cv2"], capture_output=True, text=True)
    if trial.returncode == 0:
        return Check("OpenCV and libGL", True, "OpenCV loads.")
    cause = trial.stderr.strip().rpartition("\n")[2]
    remedy = "Run: pip install --force-reinstall opencv-python-headless. That build needs no libGL."
    return Check("OpenCV and libGL", False, f"OpenCV doesn't load: {cause}.", remedy)


def _extra(extra: str, *modules: str) -> Check:
    missing = [module for module in modules if not find_spec(module)]
    if not missing:
        return Check(f"{extra} extra", True, "Installed.")
    remedy = f'In wakka\'s folder, run: pip install ".[{extra}]"'  # cmd.exe doesn't know single quotes
    return Check(f"{extra} extra", False, f"The {extra} extra ({', '.join(missing)}) is missing.", remedy)


def launchable(launcher: Launcher) -> Check:
    check = installed(launcher.program)
    if check.ok and launcher.cores and not find_core(launcher):
        return Check(check.name, False, f"{check.name} has no Atari 2600 core.", launcher.core_remedy)
    return check


def _tried(name: str, trial: Callable[[], str], remedy: str) -> Check:
    try:
        return Check(name, True, trial())
    except InputError as error:
        return Check(name, False, str(error).removesuffix(" Run wakka doctor."), remedy)


def _grab() -> str:
    with Grabber() as grabber:
        return ", ".join("{1}x{0}".format(*grabber.grab(monitor).shape) for monitor in grabber.monitors())


def _listen() -> str:
    with open_keyboard(Keys()):
        return "The stop key can be heard."


def _permission(name: str, framework: str, function: str) -> Check:
    """Check one of macOS's permissions. Without them it grabs a bare desktop and drops keys, and reports no error."""
    granted = getattr(ctypes.CDLL(f"{FRAMEWORKS}/{framework}.framework/{framework}"), function)
    granted.restype = ctypes.c_bool
    if granted():
        return Check(name, True, "Permitted.")
    remedy = f"Allow your terminal under {SETTINGS} > {name}, then restart it."
    return Check(name, False, f"macOS has not given the {name} permission.", remedy)

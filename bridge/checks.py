"""What playing from the screen needs of a machine, and the remedy for each lack."""

import ctypes
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from typing import NamedTuple

from ..game.errors import InputError
from . import stella, xvfb

FRAMEWORKS = "/System/Library/Frameworks"
SETTINGS = "System Settings > Privacy & Security"


class Check(NamedTuple):
    name: str
    ok: bool
    detail: str
    remedy: str | None = None


def all_checks() -> list[Check]:
    checks = [opencv(), screen_extra(), _extra("cluster", "distributed"), *desktop_checks()]
    if sys.platform == "linux":
        checks.append(_program("Xvfb", xvfb.REMEDY))
    return [*checks, _program("stella", stella.REMEDY)]


def desktop_checks() -> list[Check]:
    """Whether this desktop lets us grab its screen and send it keys."""
    if sys.platform == "darwin":
        return [
            _permission("Screen Recording", "CoreGraphics", "CGPreflightScreenCaptureAccess"),
            _permission("Accessibility", "ApplicationServices", "AXIsProcessTrusted"),
        ]
    return [wayland(), display()] if sys.platform == "linux" else []


def require(*checks: Check) -> None:
    for check in checks:
        if not check.ok:
            raise InputError(f"{check.detail} {check.remedy}")


def needs_virtual_display() -> bool:
    return sys.platform == "linux" and not (os.environ.get("DISPLAY") and wayland().ok)


def screen_extra() -> Check:
    return _extra("screen", "mss", "pynput")


def wayland() -> Check:
    if os.environ.get("WAYLAND_DISPLAY") or os.environ.get("XDG_SESSION_TYPE") == "wayland":
        remedy = "Log in to an X11 session, or add --launch ale or --launch stella to use a virtual display."
        return Check("Wayland", False, "Wayland lets no program grab the screen or send keys.", remedy)
    return Check("Wayland", True, "Not in use.")


def display() -> Check:
    name = os.environ.get("DISPLAY")
    if not name:
        remedy = "Set DISPLAY, or add --launch ale or --launch stella to use a virtual display."
        return Check("display", False, "There is no display.", remedy)
    if not find_spec("Xlib"):
        return Check("display", True, f"DISPLAY is {name}; it can't be tried without the screen extra.")
    from Xlib.display import Display
    from Xlib.error import ConnectionClosedError, DisplayError

    try:
        connection = Display()
    except (DisplayError, ConnectionClosedError, OSError, OverflowError):
        remedy = "Set DISPLAY to a running X server, or unset it and use --launch."
        return Check("display", False, f"The display {name} doesn't answer.", remedy)
    missing = [extension for extension in ("XTEST", "RECORD") if not connection.has_extension(extension)]
    connection.close()
    if missing:
        remedy = "Enable that in the X server, or unset DISPLAY and use --launch."
        return Check("display", False, f"The display {name} lacks {missing[0]}, which keys need.", remedy)
    return Check("display", True, f"{name} answers, and takes keys.")


def opencv() -> Check:
    # In a process of its own, as a broken OpenCV can abort the one that loads it.
    trial = subprocess.run([sys.executable, "-c", "import cv2"], capture_output=True, text=True)
    if trial.returncode == 0:
        return Check("OpenCV and libGL", True, "OpenCV loads.")
    cause = trial.stderr.strip().rpartition("\n")[2]
    remedy = "Run: pip install --force-reinstall opencv-python-headless. That build needs no libGL."
    return Check("OpenCV and libGL", False, f"OpenCV doesn't load: {cause}.", remedy)


def _extra(extra: str, *modules: str) -> Check:
    missing = [module for module in modules if not find_spec(module)]
    if not missing:
        return Check(f"{extra} extra", True, "Installed.")
    remedy = f"In wakka's folder, run: pip install '.[{extra}]'."
    if "pynput" in missing and sys.platform == "linux":
        remedy += " That needs a C compiler: sudo apt install gcc python3-dev."
    return Check(f"{extra} extra", False, f"The {extra} extra ({', '.join(missing)}) is missing.", remedy)


def _program(name: str, remedy: str) -> Check:
    path = shutil.which(name)
    title = name.capitalize()
    return Check(title, True, path) if path else Check(title, False, f"{title} is not installed.", remedy)


def _permission(name: str, framework: str, function: str) -> Check:
    """Without these, macOS grabs a bare desktop and drops keys, and reports no error."""
    granted = getattr(ctypes.CDLL(f"{FRAMEWORKS}/{framework}.framework/{framework}"), function)
    granted.restype = ctypes.c_bool
    if granted():
        return Check(name, True, "Permitted.")
    remedy = f"Allow your terminal under {SETTINGS} > {name}, then restart it."
    return Check(name, False, f"macOS has not given the {name} permission.", remedy)

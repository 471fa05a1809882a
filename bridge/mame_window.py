"""The arcade's memory while MAME runs it in a window. Only measurements read it; play goes by the screen."""

from pathlib import Path
from typing import Any

import numpy as np

from .launch import Launched

SHARE_RAM = ("-autoboot_script", str(Path(__file__).with_suffix(".lua")))
SLOT = np.dtype([("ram", "u1", 4096), ("frame", "<i8")])  # the number is written last, so none is read half made


class MameWindow:
    """MAME must have been launched with `SHARE_RAM`."""

    def __init__(self, launched: Launched) -> None:
        self._file = launched.folder / "ram"

    def newest(self) -> Any:
        written = self._file.read_bytes() if self._file.exists() else b""
        return np.frombuffer(written.ljust(SLOT.itemsize, b"\0"), SLOT)[0]

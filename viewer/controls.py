"""The keys that change how a game is shown."""

from dataclasses import dataclass

SPEEDS = (0.125, 0.25, 0.5, 1, 2, 4, 8)
SWITCHES = {"p": "paused", "f": "full_screen", "o": "overlays", "m": "muted", "h": "legend"}
# By pygame's names. On many keyboards + shares a key with =, and the keypad's have brackets.
SHIFTS = {"-": -1, "[-]": -1, "+": 1, "=": 1, "[+]": 1}
SHIFT = "shift+"  # before the name of a key that was pressed with it

KeyRow = tuple[tuple[str, str], ...]  # keys and their meanings, for the legend


@dataclass
class Controls:
    paused: bool = False
    full_screen: bool = False
    overlays: bool = True
    muted: bool = False
    legend: bool = True
    speed: float = 1
    steps: int = 0  # frames still to let through a pause
    cause: int = 0  # presses of C. The floor shows the whole map, and then each cause in turn

    def press(self, key: str) -> None:
        key = key.removeprefix(SHIFT)
        if key in ("escape", "q"):
            raise SystemExit(0)  # a quit that was asked for is no failure
        if key in SWITCHES:
            setattr(self, SWITCHES[key], not getattr(self, SWITCHES[key]))
        elif key in SHIFTS:
            self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + SHIFTS[key], 0), len(SPEEDS) - 1)]
        elif key == "c":
            self.cause += 1
        elif key == "n":
            self.steps += self.paused
            self.paused = True

    def cause_among(self, causes: list[str]) -> str | None:
        """The one that the floor shows, or None for the whole map."""
        return [None, *causes][self.cause % (len(causes) + 1)]

    def holds_the_game(self) -> bool:
        """Whether to stay on this frame. Asking uses up a step."""
        stepping = self.steps > 0
        self.steps = max(self.steps - 1, 0)
        return self.paused and not stepping

    def status(self) -> str:
        states = (("paused", self.paused), (f"speed {self.speed:g}x", self.speed != 1), ("muted", self.muted))
        return ", ".join(words for words, holds in states if holds)
